//! Finds a cheaper way to the 64-bit numbers for which `li` takes many instructions.
//!
//! A number that starts with zeros may be a short negative one, shifted right. Any other is loaded
//! from memory. This waits until after allocation, which can rematerialise only a `li`.
//!
//! ```before
//! B0:
//!     li      a0, 4294967295
//!     li      a1, 6364136223846793005
//!     ret     {a0, a1}
//! ```
//! ```after
//! B0:
//!     li      a0, -1
//!     srli    a0, a0, 32
//!     ld      a1, .L.data.f.0
//!     ret     {a0, a1}
//! ```

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use crate::ir::GlobalInfo;
use crate::machine::size::Expansion;
use crate::machine::{Function, Global, Imm, Inst, Opcode, Reg};

/// A load takes two instructions and three cycles, and its number 8 bytes of data.
const MOST_INSTRUCTIONS: u32 = 4;

pub(super) fn run(function: &mut Function) {
    let mut pool = FxHashMap::default();

    for block in function.blocks.keys() {
        let mut insts = Vec::new();
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            match inst.number() {
                Some(value) if inst.op == Opcode::Li && i32::try_from(value).is_err() => {
                    build(function, inst, value, &mut pool, &mut insts);
                }
                _ => insts.push(inst),
            }
        }
        function.blocks[block].insts = insts;
    }
}

fn build(
    function: &mut Function,
    li: Inst,
    value: i64,
    pool: &mut FxHashMap<i64, Global>,
    out: &mut Vec<Inst>,
) {
    let length = |value| Expansion::of_li(value).instructions;
    let zeros = value.leading_zeros();
    let raised = !(!value << zeros);

    if length(raised) + 1 < length(value) && length(raised) < MOST_INSTRUCTIONS {
        let imm = Imm::Int(raised);
        out.push(Inst { imm, ..li });
        out.push(Inst {
            op: Opcode::Srli,
            rs1: li.rd,
            imm: Imm::Int(zeros.into()),
            ..li
        });
    } else if length(value) > MOST_INSTRUCTIONS {
        let global = *pool
            .entry(value)
            .or_insert_with(|| add_data(function, value));
        out.push(Inst {
            op: Opcode::Ld,
            rs1: Reg::ZERO,
            imm: Imm::Global(global, 0),
            ..li
        });
    } else {
        out.push(li);
    }
}

fn add_data(function: &mut Function, value: i64) -> Global {
    function.globals.push(GlobalInfo {
        name: format_smolstr!(".L.data.{}.{}", function.name, function.globals.len()),
        is_defined: true,
        is_read_only: true,
        bytes: Some(value.to_le_bytes().into()),
    })
}

#[cfg(test)]
mod tests {
    use super::run;
    use crate::codegen::testing::{check_example, check_unchanged};

    #[test]
    fn the_example_is_true() {
        check_example(file!(), run);
    }

    #[test]
    fn a_shifted_small_number_stays() {
        check_unchanged(
            run,
            "B0:
                li a0, 1099511627776
                ret {a0}",
        );
    }
}
