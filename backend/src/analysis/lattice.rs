//! Constant propagation as the Dragon book has it (section 9.4), for the `constants` view.
//!
//! Each register has a value in this lattice, and where paths join, the values meet:
//!
//! ```text
//!         UNDEF             UNDEF ∧ v = v      no path has assigned it yet
//!   … -1    0    1 …        c ∧ c = c          one constant
//!          NAC              c ∧ d = NAC        not a constant
//! ```
//!
//! The optimiser's analysis, in `constants`, is more careful: it takes UNDEF for NAC. This one asks it
//! which edges can be taken. To decide that here would not be monotone, as a condition may be UNDEF.

use std::fmt;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::shared_vec::{Merge, SharedVec};
use super::{Analysis, Cfg, ConstantPropagation, Direction, PhiMoves, phi_moves, solve};
use crate::Checkpoint;
use crate::ir::{Block, Const, Function, Op, Operand, Reg, Type};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LatticeValue {
    #[default]
    Undef,
    Constant(Const),
    Nac,
}

use self::LatticeValue::{Constant, Nac, Undef};

impl LatticeValue {
    pub fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Undef, value) | (value, Undef) => value,
            _ if self == other => self,
            _ => Nac,
        }
    }

    /// The result of an operation. `evaluate` gives none for a division by zero.
    fn combine(self, other: Self, evaluate: impl Fn(Const, Const) -> Option<Const>) -> Self {
        match (self, other) {
            (Constant(left), Constant(right)) => evaluate(left, right).map_or(Nac, Constant),
            (Nac, _) | (_, Nac) => Nac,
            _ => Undef,
        }
    }
}

impl fmt::Display for LatticeValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Undef => f.write_str("UNDEF"),
            Constant(value) => value.fmt(f),
            Nac => f.write_str("NAC"),
        }
    }
}

/// The value of each register at one point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LatticeMap(SharedVec<LatticeValue>);

impl LatticeMap {
    pub fn value(&self, operand: Operand) -> LatticeValue {
        match operand {
            Operand::Reg(reg) => self.0.get(reg.index()),
            Operand::Const(constant) => Constant(constant),
        }
    }

    /// Moves past one instruction.
    pub fn step(&mut self, function: &Function, op: &Op) {
        let value = self.evaluate(function, op);
        for &reg in op.defs() {
            self.set(reg, value);
        }
    }

    fn set(&mut self, reg: Reg, value: LatticeValue) {
        self.0.update(reg.index(), |_| value);
    }

    fn evaluate(&self, function: &Function, op: &Op) -> LatticeValue {
        match *op {
            Op::Copy { src, .. } => self.value(src),
            Op::Unary { dst, op, src } => match self.value(src) {
                Constant(value) => Constant(op.evaluate(value, function.regs[dst].ty)),
                unknown => unknown,
            },
            Op::Binary {
                op, left, right, ..
            } => {
                let evaluate = |left, right| op.evaluate(left, right);
                self.value(left).combine(self.value(right), evaluate)
            }
            Op::Compare {
                test, left, right, ..
            } => {
                let evaluate =
                    |left, right| Some(Const::new(Type::I32, test.evaluate(left, right).into()));
                self.value(left).combine(self.value(right), evaluate)
            }
            // It was assigned on the edge.
            Op::Phi { dst, .. } => self.value(dst.into()),
            _ => Nac,
        }
    }
}

pub struct ConstantLattice<'a> {
    function: &'a Function,
    phi_moves: PhiMoves,
    /// For each block whose exit has a constant condition, the one block that it goes to.
    only_successors: FxHashMap<Block, Block>,
}

impl<'a> ConstantLattice<'a> {
    pub fn new(function: &'a Function, cfg: &Cfg, checkpoint: Checkpoint<'_>) -> Self {
        let careful = solve(cfg, &ConstantPropagation::new(function), checkpoint);
        let only_successor = |block: Block| {
            let known = careful.at_exit(block).as_ref()?;
            Some((block, known.taken(&function.blocks[block].exit)?))
        };

        Self {
            function,
            phi_moves: phi_moves(function),
            only_successors: cfg.blocks().filter_map(only_successor).collect(),
        }
    }

    /// Where the block always goes, if its exit has a constant condition.
    pub fn only_successor(&self, block: Block) -> Option<Block> {
        self.only_successors.get(&block).copied()
    }
}

impl Analysis for ConstantLattice<'_> {
    /// `None` where control never arrives.
    type Fact = Option<LatticeMap>;

    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn top(&self) -> Self::Fact {
        None
    }

    fn boundary(&self) -> Self::Fact {
        let mut values = LatticeMap(SharedVec::new(self.function.regs.len()));
        for &parameter in &self.function.parameters {
            values.set(parameter, Nac);
        }
        Some(values)
    }

    fn meet(&self, fact: &mut Self::Fact, other: &Self::Fact) {
        match (fact.as_mut(), other) {
            (_, None) => {}
            (None, _) => fact.clone_from(other),
            (Some(values), Some(other)) => {
                values.0.merge(&other.0, Merge::Union, LatticeValue::meet);
            }
        }
    }

    fn transfer(&self, block: Block, fact: &mut Self::Fact) {
        let Some(values) = fact else { return };

        for inst in &self.function.blocks[block].insts {
            values.step(self.function, &inst.op);
        }
    }

    fn transfer_edge(&self, from: Block, to: Block, fact: &mut Self::Fact) {
        if self.only_successor(from).is_some_and(|only| only != to) {
            *fact = None;
        }

        // The phis of a block all read before any of them writes.
        if let Some(values) = fact
            && let Some(moves) = self.phi_moves.get(&(from, to))
        {
            let before = values.clone();
            for &(dst, source) in moves {
                values.set(dst, before.value(source));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{self, Names};

    /// The values at the end of the last block.
    fn last_values(text: &str) -> String {
        let function = ir::parse(text).unwrap();
        let cfg = Cfg::new(&function);
        let solution = solve(&cfg, &ConstantLattice::new(&function, &cfg, &|| ()), &|| ());
        let last = cfg.blocks().last().unwrap();
        let values = solution.at_exit(last).as_ref().unwrap();

        let names = Names::new(&function);
        let fact = |reg: Reg| format!("{}={}", names.reg(reg), values.value(reg.into()));
        function.regs.keys().map(fact).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn values_meet_as_in_the_book() {
        let text = "function f(n) -> i32 {
            B0:
              same = 1
              other = 2
              if n != 0 goto B1 else B2
            B1:
              same = 1
              other = 3
              once = 4
              goto B2
            B2:
              sum = add once, same
              bad = div same, 0
              return sum
            }";
        let expected = "n=NAC same=1 other=NAC once=4 sum=5 bad=NAC";
        assert_eq!(last_values(text), expected);
    }

    #[test]
    fn nothing_flows_along_an_edge_that_is_ruled_out() {
        let text = "function f() -> i32 {
            B0:
              x = 1
              if x != 1 goto B1 else B2
            B1:
              x = 2
              y = 3
              goto B2
            B2:
              z = add y, x
              return x
            }";
        assert_eq!(last_values(text), "x=1 y=UNDEF z=UNDEF");
    }
}
