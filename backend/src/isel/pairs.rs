//! 64-bit integers on RV32, as pairs of registers with the low half first. libgcc divides them, and converts
//! them to and from floats.
//!
//! A result is built in new registers and then moved, because its destination may also be an operand.

use super::{Selector, ZERO, integer_constant};
use crate::ir::{self, BinaryOp, Operand, UnaryOp};
use crate::machine::Opcode::{self, *};
use crate::machine::{Imm, Reg, SlotRole, Type};

type Pair = [Reg; 2];

impl Selector<'_> {
    pub(super) fn pair(&mut self, operand: Operand) -> Pair {
        match operand {
            Operand::Reg(reg) => {
                let low = self.reg(reg);
                [low, Reg::new(low.index() + 1)]
            }
            Operand::Const(constant) => [
                self.integer(constant.bits),
                self.integer(constant.bits >> 32),
            ],
        }
    }

    pub(super) fn set_pair(&mut self, dst: ir::Reg, value: Pair) {
        for (to, from) in self.pair(Operand::Reg(dst)).into_iter().zip(value) {
            self.move_reg(Type::I32, to, from);
        }
    }

    pub(super) fn copy_pair(&mut self, dst: ir::Reg, src: Operand) {
        let value = self.pair(src);
        self.set_pair(dst, value);
    }

    pub(super) fn unary_pair(&mut self, dst: ir::Reg, op: UnaryOp, src: Operand) {
        let is_double = [self.source.regs[dst].ty, self.source.type_of(src)].contains(&Type::F64);
        let routine = match op {
            UnaryOp::SignedToFloat => ["__floatdisf", "__floatdidf"],
            UnaryOp::UnsignedToFloat => ["__floatundisf", "__floatundidf"],
            UnaryOp::FloatToSigned => ["__fixsfdi", "__fixdfdi"],
            UnaryOp::FloatToUnsigned => ["__fixunssfdi", "__fixunsdfdi"],
            _ => return self.unary_pair_inline(dst, op, src),
        };
        self.call_routine(routine[usize::from(is_double)], vec![src], dst);
    }

    fn unary_pair_inline(&mut self, dst: ir::Reg, op: UnaryOp, src: Operand) {
        let (rd, parts) = (self.reg(dst), self.parts(src));
        let value = match (op, &parts[..]) {
            (UnaryOp::Truncate, &[low, _]) => return self.move_reg(Type::I32, rd, low),
            (UnaryOp::Reinterpret, &[low, high]) => return self.join_double(rd, [low, high]),
            (UnaryOp::Reinterpret, &[double]) => self.split_double(double),
            (UnaryOp::SignExtend, &[low]) => [low, self.with_immediate(Srai, low, 31)],
            (UnaryOp::ZeroExtend, &[low]) => [low, ZERO],
            (UnaryOp::Neg, &[low, high]) => self.subtract([ZERO; 2], [low, high]),
            (UnaryOp::Not, &[low, high]) => [low, high].map(|half| self.compute(Not, half, ZERO)),
            _ => unreachable!("{op:?} does not take or give an I64"),
        };
        self.set_pair(dst, value);
    }

    pub(super) fn binary_pair(
        &mut self,
        dst: ir::Reg,
        op: BinaryOp,
        left: Operand,
        right: Operand,
    ) {
        let routine = match op {
            BinaryOp::Div => "__divdi3",
            BinaryOp::DivUnsigned => "__udivdi3",
            BinaryOp::Rem => "__moddi3",
            BinaryOp::RemUnsigned => "__umoddi3",
            _ => {
                let value = self.binary_pair_inline(op, left, right);
                return self.set_pair(dst, value);
            }
        };
        self.call_routine(routine, vec![left, right], dst);
    }

    fn binary_pair_inline(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Pair {
        let a = self.pair(left);
        if let (BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned, Some(count)) =
            (op, integer_constant(right))
        {
            return self.shift_by_constant(op, a, count & 63);
        }
        let b = self.pair(right);
        match op {
            BinaryOp::Add | BinaryOp::Offset => self.add(a, b),
            BinaryOp::Sub => self.subtract(a, b),
            BinaryOp::And => [0, 1].map(|half| self.compute(And, a[half], b[half])),
            BinaryOp::Or => [0, 1].map(|half| self.compute(Or, a[half], b[half])),
            BinaryOp::Xor => [0, 1].map(|half| self.compute(Xor, a[half], b[half])),
            BinaryOp::Mul => {
                let [low, carry] = self.product(a[0], b[0]);
                let (first, second) =
                    (self.compute(Mul, a[0], b[1]), self.compute(Mul, a[1], b[0]));
                let crossed = self.compute(Add, first, second);
                [low, self.compute(Add, carry, crossed)]
            }
            BinaryOp::MulHighUnsigned => self.high_product(a, b),
            BinaryOp::MulHigh => {
                // A negative factor, read as unsigned, adds the other factor to the upper half.
                let unsigned = self.high_product(a, b);
                [(a, b), (b, a)]
                    .into_iter()
                    .fold(unsigned, |high, (factor, other)| {
                        let sign = self.with_immediate(Srai, factor[1], 31);
                        let excess = other.map(|half| self.compute(And, half, sign));
                        self.subtract(high, excess)
                    })
            }
            _ => self.shift(op, a, b[0]),
        }
    }

    fn add(&mut self, a: Pair, b: Pair) -> Pair {
        let low = self.compute(Add, a[0], b[0]);
        let (carry, high) = (self.compute(Sltu, low, a[0]), self.compute(Add, a[1], b[1]));
        [low, self.compute(Add, high, carry)]
    }

    fn subtract(&mut self, a: Pair, b: Pair) -> Pair {
        let (borrow, high) = (
            self.compute(Sltu, a[0], b[0]),
            self.compute(Sub, a[1], b[1]),
        );
        [
            self.compute(Sub, a[0], b[0]),
            self.compute(Sub, high, borrow),
        ]
    }

    fn product(&mut self, a: Reg, b: Reg) -> Pair {
        [self.compute(Mul, a, b), self.compute(Mulhu, a, b)]
    }

    /// Long multiplication with 32-bit digits. No partial sum overflows.
    fn high_product(&mut self, a: Pair, b: Pair) -> Pair {
        let mut column = |x, y, carried| {
            let product = self.product(x, y);
            self.add(product, [carried, ZERO])
        };
        let lowest = column(a[0], b[0], ZERO);
        let first = column(a[1], b[0], lowest[1]);
        let second = column(a[0], b[1], first[0]);
        let highest = column(a[1], b[1], first[1]);
        self.add(highest, [second[1], ZERO])
    }

    fn shift_by_constant(&mut self, op: BinaryOp, value: Pair, count: i64) -> Pair {
        let shift = Shift::new(op, value);
        if count == 0 {
            return value;
        }
        let moved = self.with_immediate(shift.giving.1, shift.giver, count & 31);
        if count >= 32 {
            let fill = self.shifted_out(op, value);
            return shift.arrange(fill, moved);
        }
        let kept = self.with_immediate(shift.taking.1, shift.taker, count);
        let crossing = self.with_immediate(shift.crossing.1, shift.giver, 32 - count);
        shift.arrange(moved, self.compute(Or, kept, crossing))
    }

    /// Computes the result for a count below 32 and for one above, and picks by a mask, without a branch.
    fn shift(&mut self, op: BinaryOp, value: Pair, count: Reg) -> Pair {
        let shift = Shift::new(op, value);
        let moved = self.compute(shift.giving.0, shift.giver, count);
        let kept = self.compute(shift.taking.0, shift.taker, count);
        // 32 − count is taken as 1 + (31 − count), which is right for a count of 0 too.
        let (once, rest) = (
            self.with_immediate(shift.crossing.1, shift.giver, 1),
            self.compute(Not, count, ZERO),
        );
        let crossing = self.compute(shift.crossing.0, once, rest);
        let (joined, fill) = (
            self.compute(Or, kept, crossing),
            self.shifted_out(op, value),
        );
        let raised = self.with_immediate(Slli, count, 26);
        let is_far = self.with_immediate(Srai, raised, 31);
        let mut pick = |near, far| {
            let difference = self.compute(Xor, near, far);
            let change = self.compute(And, difference, is_far);
            self.compute(Xor, near, change)
        };
        shift.arrange(pick(moved, fill), pick(joined, moved))
    }

    /// What is left in a half whose own bits have all gone.
    fn shifted_out(&mut self, op: BinaryOp, value: Pair) -> Reg {
        if op == BinaryOp::Shr {
            self.with_immediate(Srai, value[1], 31)
        } else {
            ZERO
        }
    }

    /// `less` is `slt` or `sltu`. The low halves decide only between equal high ones, and have no sign.
    pub(super) fn less_pair(&mut self, rd: Reg, less: Opcode, left: Operand, right: Operand) {
        let (a, b) = (self.pair(left), self.pair(right));
        let (low_is_less, high_is_greater) = (
            self.compute(Sltu, a[0], b[0]),
            self.compute(less, b[1], a[1]),
        );
        let (by_low, by_high) = (
            self.compute(Sltu, high_is_greater, low_is_less),
            self.compute(less, a[1], b[1]),
        );
        self.set(Or, rd, by_high, by_low);
    }

    /// RV32 has no move between a `double` and integer registers, so the bits go through memory.
    fn transfer(&mut self, offset: i32) -> Imm {
        let slot = self
            .transfer_slot
            .get_or_insert_with(|| self.function.new_slot(8, SlotRole::Local, None));
        Imm::Slot(*slot, offset)
    }

    pub(super) fn split_double(&mut self, double: Reg) -> Pair {
        let whole = self.transfer(0);
        self.emit(Fsd, [ZERO, Reg::SP, double], whole);
        [0, 4].map(|offset| {
            let (half, place) = (self.temporary(Type::I32), self.transfer(offset));
            self.emit(Lw, [half, Reg::SP, ZERO], place);
            half
        })
    }

    pub(super) fn join_double(&mut self, rd: Reg, halves: Pair) {
        for (half, offset) in halves.into_iter().zip([0, 4]) {
            let place = self.transfer(offset);
            self.emit(Sw, [ZERO, Reg::SP, half], place);
        }
        let whole = self.transfer(0);
        self.emit(Fld, [rd, Reg::SP, ZERO], whole);
    }
}

/// In a shift, bits cross from one half, the giver, to the other. Each opcode comes with its immediate form.
struct Shift {
    is_left: bool,
    giver: Reg,
    taker: Reg,
    giving: (Opcode, Opcode),
    taking: (Opcode, Opcode),
    crossing: (Opcode, Opcode),
}

impl Shift {
    fn new(op: BinaryOp, [low, high]: Pair) -> Self {
        let (left, right) = ((Sll, Slli), (Srl, Srli));
        if op == BinaryOp::Shl {
            return Self {
                is_left: true,
                giver: low,
                taker: high,
                giving: left,
                taking: left,
                crossing: right,
            };
        }
        let giving = if op == BinaryOp::Shr {
            (Sra, Srai)
        } else {
            right
        };
        Self {
            is_left: false,
            giver: high,
            taker: low,
            giving,
            taking: right,
            crossing: left,
        }
    }

    fn arrange(&self, giver: Reg, taker: Reg) -> Pair {
        if self.is_left {
            [giver, taker]
        } else {
            [taker, giver]
        }
    }
}
