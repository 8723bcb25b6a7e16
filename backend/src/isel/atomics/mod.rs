//! Atomic operations. The instructions for each memory order are those of the table "Mappings from
//! C/C++ primitives to RISC-V primitives" in the RISC-V manual.
//!
//! ```before
//! function f(p: i64, q: i64) -> i32 {
//! B0:
//!   x = call @__atomic_load_4(p, 2)
//!   old = call @__atomic_fetch_add_4(q, x, 5)
//!   return old
//! }
//! ```
//! ```after
//! B0:
//!   mv      p, a0
//!   mv      q, a1
//!   lw      v0, 0(p)
//!   asm.in
//!   fence   r, rw
//!   asm.out
//!   mv      x, v0
//!   mv      t0, q
//!   mv      t1, x
//!   asm.in  t0, t1
//!   amoadd.w.aqrl t2, t1, (t0)
//!   asm.out t2
//!   mv      v1, t2
//!   mv      old, v1
//!   mv      a0, old
//!   ret
//! ```
//!
//! - A load or a store is a plain one between fences. That needs no extension.
//! - Most other operations are one *AMO* (atomic memory operation) of the A extension.
//! - The rest are loops of `lr` and `sc`, which [`loops`] writes.
//! - A byte or a half is changed inside its aligned word: see [`subword`].
//!
//! The special instructions are written as inline assembly is. So their operands get physical
//! registers here, and no later stage can move them, or put spill code between an `lr` and its
//! `sc`.

mod loops;
mod sequence;
mod subword;

use glassc_hir::Extension;
use glassc_hir::atomic::{Operation, Order, SizedFunction, Update};

use self::sequence::Sequence;
use super::memory::AddressMode;
use super::operands::integer_constant;
use super::{Selector, ZERO};
use crate::ir::{self, Operand};
use crate::machine::{Opcode, Reg};

/// The memory that one of the special instructions works on.
#[derive(Clone, Copy)]
struct Cell {
    address: Reg,
    /// 4 or 8.
    bytes: u64,
    order: Order,
}

impl Cell {
    /// The letter that gives an instruction its width.
    fn width(self) -> char {
        if self.bytes == 8 { 'd' } else { 'w' }
    }
}

impl Selector<'_> {
    pub(super) fn has_instructions_for(&self, function: SizedFunction) -> bool {
        let is_plain_access = matches!(function.operation, Operation::Load | Operation::Store);
        let has_extension = self.options.machine.has(Extension::A);
        function.bytes <= self.word.bytes() && (is_plain_access || has_extension)
    }

    pub(super) fn atomic(
        &mut self,
        SizedFunction { operation, bytes }: SizedFunction,
        arguments: &[Operand],
        result: Option<ir::Reg>,
    ) {
        let address = self.value(arguments[0]);
        let mut order = known_order(arguments[arguments.len() - 1]);
        if operation == Operation::CompareExchange {
            order = order.join(known_order(arguments[3]));
        }
        if !order.suits(operation) {
            order = Order::SequentiallyConsistent;
        }

        let cell = Cell {
            address,
            bytes,
            order,
        };
        let value = match operation {
            Operation::Load => self.atomic_load(cell),
            Operation::Store => {
                let value = self.value(arguments[1]);
                self.atomic_store(cell, value);
                ZERO
            }
            Operation::Exchange => self.read_modify_write(cell, None, arguments[1]),
            Operation::Fetch(update) => self.read_modify_write(cell, Some(update), arguments[1]),
            Operation::CompareExchange => {
                let expected = self.value(arguments[1]);
                let desired = self.value(arguments[2]);
                match bytes {
                    1 | 2 => self.compare_exchange_subword(cell, expected, desired),
                    _ => self.compare_exchange(cell, expected, desired),
                }
            }
        };

        if let Some(result) = result {
            let rd = self.reg(result);
            self.move_reg(self.word, rd, value);
        }
    }

    pub(super) fn thread_fence(&mut self, order: Operand) {
        match known_order(order) {
            Order::Relaxed => {}
            Order::Acquire => self.fence("fence r, rw"),
            Order::Release => self.fence("fence rw, w"),
            Order::AcquireRelease => self.fence("fence.tso"),
            Order::SequentiallyConsistent => self.fence("fence rw, rw"),
        }
    }

    fn fence(&mut self, instruction: &str) {
        let mut sequence = Sequence::default();
        sequence.push(instruction);
        self.emit_sequence(sequence);
    }

    fn atomic_load(&mut self, cell: Cell) -> Reg {
        if cell.order == Order::SequentiallyConsistent {
            self.fence("fence rw, rw");
        }
        let value = self.load_unsigned(cell.address, cell.bytes);
        if cell.order != Order::Relaxed {
            self.fence("fence r, rw");
        }
        value
    }

    fn atomic_store(&mut self, cell: Cell, value: Reg) {
        if cell.order != Order::Relaxed {
            self.fence("fence rw, w");
        }
        let mode = AddressMode::register(cell.address, 0);
        self.store_to(store_opcode(cell.bytes), value, mode);
    }

    /// A word is sign-extended, as `lr.w` does it, and as a register always holds 32 bits.
    fn load_unsigned(&mut self, address: Reg, bytes: u64) -> Reg {
        let opcode = match bytes {
            1 => Opcode::Lbu,
            2 => Opcode::Lhu,
            4 => Opcode::Lw,
            _ => Opcode::Ld,
        };

        let value = self.temporary(self.word);
        self.load_from(opcode, value, AddressMode::register(address, 0));
        value
    }

    /// An update, or with `None` an exchange. It gives the old value.
    fn read_modify_write(&mut self, cell: Cell, update: Option<Update>, operand: Operand) -> Reg {
        let operand = self.value(operand);
        if cell.bytes < 4 {
            return self.update_subword(cell, update, operand);
        }

        match update {
            None => self.amo(cell, "swap", operand),
            Some(Update::Add) => self.amo(cell, "add", operand),
            Some(Update::And) => self.amo(cell, "and", operand),
            Some(Update::Or) => self.amo(cell, "or", operand),
            Some(Update::Xor) => self.amo(cell, "xor", operand),
            Some(Update::Subtract) => {
                let negated = self.compute(Opcode::Neg, operand, ZERO);
                self.amo(cell, "add", negated)
            }
            Some(Update::Nand) => self.update_in_loop(cell, update, operand, None),
        }
    }

    fn amo(&mut self, cell: Cell, operation: &str, operand: Reg) -> Reg {
        let ordering = match cell.order {
            Order::Relaxed => "",
            Order::Acquire => ".aq",
            Order::Release => ".rl",
            Order::AcquireRelease | Order::SequentiallyConsistent => ".aqrl",
        };
        let width = cell.width();

        let mut sequence = Sequence::default();
        let address = sequence.input(cell.address);
        let operand = sequence.input(operand);
        let old = sequence.scratch();
        sequence.push(&format!(
            "amo{operation}.{width}{ordering} {old}, {operand}, ({address})"
        ));

        self.emit_sequence(sequence);
        self.take_output(old)
    }
}

/// An order that is only known when the program runs may be the strongest.
fn known_order(order: Operand) -> Order {
    integer_constant(order)
        .and_then(|number| Order::numbered(number.into()))
        .unwrap_or(Order::SequentiallyConsistent)
}

fn store_opcode(bytes: u64) -> Opcode {
    match bytes {
        1 => Opcode::Sb,
        2 => Opcode::Sh,
        4 => Opcode::Sw,
        _ => Opcode::Sd,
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
