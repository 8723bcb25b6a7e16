//! Constant propagation: the registers that hold one known value on every path that can be taken.
//!
//! A register is a constant or it varies, and where paths join it stays a constant only if they agree. No fact flows
//! along an edge that a constant condition rules out: this is Wegman and Zadeck's conditional constant propagation. A
//! register that has no value yet counts as varying.

use cranelift_entity::EntityRef;

use super::shared_vec::{Merge, SharedVec};
use super::{Analysis, Direction, PhiMoves, phi_moves};
use crate::ir::{Block, Const, Exit, Function, Op, Operand, Reg, Type};

/// The registers with a known value at one point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constants(SharedVec<Option<Const>>);

impl Constants {
    pub fn value(&self, operand: Operand) -> Option<Const> {
        match operand {
            Operand::Reg(reg) => self.0.get(reg.index()),
            Operand::Const(constant) => Some(constant),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Reg, Const)> {
        self.0
            .iter()
            .filter_map(|(index, value)| Some((Reg::new(index), value?)))
    }

    /// The value that the operation would assign here, if that is known.
    pub fn evaluate(&self, function: &Function, op: &Op) -> Option<Const> {
        match *op {
            Op::Copy { src, .. } => self.value(src),
            Op::Unary { dst, op, src } => {
                Some(op.evaluate(self.value(src)?, function.regs[dst].ty))
            }
            Op::Binary {
                op, left, right, ..
            } => op.evaluate(self.value(left)?, self.value(right)?),
            Op::Compare {
                test, left, right, ..
            } => Some(Const {
                ty: Type::I32,
                bits: test.evaluate(self.value(left)?, self.value(right)?).into(),
            }),
            // It was assigned on the edge.
            Op::Phi { dst, .. } => self.value(Operand::Reg(dst)),
            _ => None,
        }
    }

    /// Moves past one instruction.
    pub fn step(&mut self, function: &Function, op: &Op) {
        let value = self.evaluate(function, op);
        op.defs().iter().for_each(|&reg| self.set(reg, value));
    }

    pub fn set(&mut self, reg: Reg, value: Option<Const>) {
        self.0.update(reg.index(), |_| value);
    }

    /// Where a branch or a jump table goes from here, if that is known.
    pub fn taken(&self, exit: &Exit) -> Option<Block> {
        match *exit {
            Exit::Branch {
                test,
                left,
                right,
                then,
                otherwise,
            } => Some(if test.evaluate(self.value(left)?, self.value(right)?) {
                then
            } else {
                otherwise
            }),
            Exit::Table { index, ref targets } => targets
                .get(usize::try_from(self.value(index)?.bits).ok()?)
                .copied(),
            _ => None,
        }
    }
}

pub struct ConstantPropagation<'a> {
    function: &'a Function,
    phi_moves: PhiMoves,
}

impl<'a> ConstantPropagation<'a> {
    pub fn new(function: &'a Function) -> Self {
        Self {
            function,
            phi_moves: phi_moves(function),
        }
    }
}

impl Analysis for ConstantPropagation<'_> {
    /// `None` where control never arrives.
    type Fact = Option<Constants>;

    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn top(&self) -> Self::Fact {
        None
    }

    fn boundary(&self) -> Self::Fact {
        Some(Constants(SharedVec::new(self.function.regs.len())))
    }

    fn meet(&self, fact: &mut Self::Fact, other: &Self::Fact) {
        match (fact.as_mut(), other) {
            (Some(known), Some(other)) => known
                .0
                .merge(&other.0, Merge::Intersection, |a, b| a.filter(|_| a == b)),
            (None, _) => fact.clone_from(other),
            (_, None) => {}
        }
    }

    fn transfer(&self, block: Block, fact: &mut Self::Fact) {
        if let Some(known) = fact {
            self.function.blocks[block]
                .insts
                .iter()
                .for_each(|inst| known.step(self.function, &inst.op));
        }
    }

    fn transfer_edge(&self, from: Block, to: Block, fact: &mut Self::Fact) {
        let Some(known) = fact else { return };
        if known
            .taken(&self.function.blocks[from].exit)
            .is_some_and(|target| target != to)
        {
            *fact = None;
        } else if let Some(moves) = self.phi_moves.get(&(from, to)) {
            let before = known.clone();
            moves
                .iter()
                .for_each(|&(dst, source)| known.set(dst, before.value(source)));
        }
    }

    fn cost(&self, block: Block) -> usize {
        self.function.blocks[block].insts.len() + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{BinaryOp::*, Test, Type::*, UnaryOp::*};

    fn int(value: i32) -> Const {
        Const::new(I32, value.into())
    }

    fn long(value: i64) -> Const {
        Const::new(I64, value)
    }

    fn single(value: f32) -> Const {
        Const::new(F32, value.to_bits().into())
    }

    #[test]
    fn integers_wrap_and_divide_as_the_m_extension_says() {
        let cases = [
            (Add, i32::MAX, 1, i32::MIN),
            (Div, -7, 2, -3),
            (Rem, -7, 2, -1),
            (Div, i32::MIN, -1, i32::MIN),
            (Rem, i32::MIN, -1, 0),
            (DivUnsigned, -2, 2, i32::MAX),
            (MulHigh, -1, -1, 0),
            (MulHighUnsigned, -1, -1, -2),
            (Shl, 1, 33, 2),
            (Shr, -8, 1, -4),
            (ShrUnsigned, -8, -1, 1),
        ];
        for (op, a, b, expected) in cases {
            assert_eq!(
                op.evaluate(int(a), int(b)),
                Some(int(expected)),
                "{a} {op:?} {b}"
            );
        }
        assert_eq!(Div.evaluate(long(i64::MIN), long(-1)), Some(long(i64::MIN)));
        assert_eq!(Shl.evaluate(long(1), long(33)), Some(long(1 << 33)));
        assert!(Test::LtUnsigned.evaluate(int(1), int(-1)) && !Test::Lt.evaluate(int(1), int(-1)));
    }

    #[test]
    fn conversions_saturate_and_round_once() {
        assert_eq!(FloatToSigned.evaluate(single(f32::NAN), I32), int(i32::MAX));
        assert_eq!(FloatToSigned.evaluate(single(-1e20), I64), long(i64::MIN));
        assert_eq!(FloatToSigned.evaluate(single(-2.9), I32), int(-2));
        assert_eq!(FloatToUnsigned.evaluate(single(-2.9), I32), int(0));
        assert_eq!(FloatToUnsigned.evaluate(single(1e20), I32), int(-1));
        assert_eq!(
            UnsignedToFloat.evaluate(int(-1), F32),
            single(4_294_967_296.0)
        );
        assert_eq!(
            SignedToFloat.evaluate(long((1 << 60) + (1 << 36) + 1), F32),
            single(((1i64 << 60) + (1 << 37)) as f32)
        );
        assert_eq!(ZeroExtend.evaluate(int(-1), I64), long(0xffff_ffff));
        assert_eq!(Reinterpret.evaluate(single(-0.0), I32), int(i32::MIN));
    }

    #[test]
    fn a_nan_is_canonical_and_unordered() {
        let nan = Div.evaluate(single(0.0), single(-0.0)).unwrap();
        assert_eq!(nan.bits, 0x7fc0_0000);
        assert_eq!(Neg.evaluate(nan, F32).bits, 0xffc0_0000);
        assert!(
            Test::Ne.evaluate(nan, nan)
                && !Test::Eq.evaluate(nan, nan)
                && !Test::Ge.evaluate(nan, nan)
        );
        assert!(Test::Eq.evaluate(single(0.0), single(-0.0)));
    }
}
