//! Constant propagation: the registers that hold one known value on every path that can be taken.
//!
//! A register is a constant or it varies. Where paths join, it stays a constant only if they agree.
//! A register that has no value yet counts as varying.
//!
//! No fact flows along an edge that a constant condition rules out. So in `x = 1; if (x != 1) x =
//! 2; return x`, the result is 1. This is Wegman and Zadeck's conditional constant propagation
//! ("Constant propagation with conditional branches", 1991).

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
            } => {
                let holds = test.evaluate(self.value(left)?, self.value(right)?);
                Some(Const::new(Type::I32, holds.into()))
            }
            // It was assigned on the edge.
            Op::Phi { dst, .. } => self.value(Operand::Reg(dst)),
            _ => None,
        }
    }

    /// Moves past one instruction.
    pub fn step(&mut self, function: &Function, op: &Op) {
        let value = self.evaluate(function, op);
        for &reg in op.defs() {
            self.set(reg, value);
        }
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
            } => {
                let holds = test.evaluate(self.value(left)?, self.value(right)?);
                Some(if holds { then } else { otherwise })
            }
            Exit::Table { index, ref targets } => {
                let index = usize::try_from(self.value(index)?.bits).ok()?;
                targets.get(index).copied()
            }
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
        let Some(other) = other else { return };
        let Some(known) = fact else {
            *fact = Some(other.clone());
            return;
        };

        let agreed = |left, right| if left == right { left } else { None };
        known.0.merge(&other.0, Merge::Intersection, agreed);
    }

    fn transfer(&self, block: Block, fact: &mut Self::Fact) {
        let Some(known) = fact else { return };

        for inst in &self.function.blocks[block].insts {
            known.step(self.function, &inst.op);
        }
    }

    fn transfer_edge(&self, from: Block, to: Block, fact: &mut Self::Fact) {
        let Some(known) = fact else { return };

        let taken = known.taken(&self.function.blocks[from].exit);
        if taken.is_some_and(|target| target != to) {
            *fact = None;
            return;
        }

        // The phis of a block all read before any of them writes.
        if let Some(moves) = self.phi_moves.get(&(from, to)) {
            let before = known.clone();
            for &(dst, source) in moves {
                known.set(dst, before.value(source));
            }
        }
    }

    fn cost(&self, block: Block) -> usize {
        self.function.blocks[block].insts.len() + 1
    }
}
