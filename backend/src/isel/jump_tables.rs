//! The jump through a table, which a dense `switch` becomes.
//!
//! Each entry is the distance from the table to a block, in four bytes. A distance needs no
//! relocation when the program is loaded, as an address would.
//!
//! ```before
//! function f(index: i64) -> i32 {
//! B0:
//!   table index goto B1, B2, B1
//! B1:
//!   return 10
//! B2:
//!   return 20
//! }
//! ```
//! ```after
//! B0:
//!   mv      index, a0
//!   lla     v0, .L.table.f.0
//!   slli    v1, index, 2
//!   add     v2, v0, v1
//!   lw      v3, 0(v2)
//!   add     v4, v0, v3
//!   jr      v4
//! B1:
//!   li      a0, 10
//!   ret
//! B2:
//!   li      a0, 20
//!   ret
//! ```

use super::{Selector, ZERO};
use crate::ir::Operand;
use crate::machine::{Block, Imm, Opcode};

const ENTRY_BYTES: u64 = 4;

impl Selector<'_> {
    pub(super) fn jump_table(&mut self, index: Operand, targets: &[Block]) {
        let table = Imm::Table(self.function.tables.len() as u32);
        self.function.tables.push(targets.to_vec());

        let index = self.value(index);
        let start = self.temporary(self.word);
        self.emit(Opcode::Lla, [start, ZERO, ZERO], table);

        let offset = self.compute_immediate(Opcode::Slli, index, ENTRY_BYTES.ilog2().into());
        let entry = self.compute(Opcode::Add, start, offset);
        let distance = self.compute_immediate(Opcode::Lw, entry, 0);

        let target = self.compute(Opcode::Add, start, distance);
        self.emit(Opcode::Jr, [ZERO, target, ZERO], table);
    }
}

#[cfg(test)]
mod tests {
    use crate::isel::testing::check_example;

    #[test]
    fn example() {
        check_example(file!());
    }
}
