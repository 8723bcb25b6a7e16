//! Copy propagation after allocation: until one of its registers is written, both ends of a move
//! hold the same value, and an instruction may read either.
//!
//! A parameter that must outlive a call moves to a callee-saved register at once. But until that
//! call it is still where it came:
//!
//! ```before
//! B0:
//!     mv      s2, a0
//!     lw      a1, 0(s2)
//!     mv      a0, s2
//!     call    g {a0, a1}
//!     mv      a0, s2
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     mv      s2, a0
//!     lw      a1, 0(a0)
//!     call    g {a0, a1}
//!     mv      a0, s2
//!     ret     {a0}
//! ```
//!
//! A move that nothing reads any more stays, for `peephole` to find.

use cranelift_entity::SecondaryMap;
use glassc_hir::Target;

use crate::machine::{Block, Format, Function, Inst, Opcode, Reg, RegSet};

pub(super) fn run(function: &mut Function) {
    let cfg = function.cfg();
    let mut at_end = SecondaryMap::<Block, Copies>::new();

    // A back edge has no copies yet, so a loop starts with none.
    for &block in cfg.reverse_postorder() {
        let incoming = cfg.predecessors(block).iter().map(|&it| at_end[it].clone());
        let mut copies = incoming.reduce(Copies::intersection).unwrap_or_default();

        function.blocks[block].insts.retain_mut(|inst| {
            copies.choose_operands(inst, function.target);

            let is_needless = inst.op == Opcode::Mv && copies.original(inst.rd) == inst.rs1;
            if !is_needless {
                copies.step(inst);
            }
            !is_needless
        });
        at_end[block] = copies;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Move {
    to: Reg,
    from: Reg,
}

/// The moves whose ends are still equal. No register is the destination of two.
#[derive(Clone, Default)]
struct Copies(Vec<Move>);

impl Copies {
    fn original(&self, reg: Reg) -> Reg {
        let copy = self.0.iter().find(|copy| copy.to == reg);
        copy.map_or(reg, |copy| copy.from)
    }

    /// The registers that hold the value of `reg`, the original first.
    fn holders(&self, reg: Reg) -> impl Iterator<Item = Reg> {
        let original = self.original(reg);
        let copies = self.0.iter().filter(move |copy| copy.from == original);
        std::iter::once(original).chain(copies.map(|copy| copy.to))
    }

    /// Reads each operand where the instruction is shortest, or else in the original.
    fn choose_operands(&self, inst: &mut Inst, target: Target) {
        let can_read_elsewhere = match inst.op.format() {
            // The predictor takes a call through `t0` for a return.
            Format::Register => inst.op == Opcode::Jalr && self.original(inst.rs1) != Reg::T0,
            _ => inst.address_temporary().is_none(),
        };
        if self.0.is_empty() || !can_read_elsewhere {
            return;
        }

        let old = *inst;
        let with_rs1 = |rs1| {
            self.holders(old.rs2)
                .map(move |rs2| Inst { rs1, rs2, ..old })
        };
        let choices = self.holders(old.rs1).flat_map(with_rs1);
        *inst = choices.min_by_key(|it| it.bytes(target)).unwrap_or(old);
    }

    fn step(&mut self, inst: &Inst) {
        let written = inst.defs().physical;
        self.0
            .retain(|copy| !written.contains(copy.to) && !written.contains(copy.from));

        let [to, from, _] = inst.operands();
        let is_allocatable = |reg| RegSet::ALLOCATABLE.contains(reg);
        if inst.op == Opcode::Mv && is_allocatable(to) && is_allocatable(from) {
            self.0.push(Move { to, from });
        }
    }

    fn intersection(mut self, other: Self) -> Self {
        self.0.retain(|copy| other.0.contains(copy));
        self
    }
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
    fn a_copy_must_hold_on_every_path() {
        check_unchanged(
            run,
            "B0:
                mv s2, a0
                beqz a1, B1 else B2
            B1:
                li a0, 1
                j B2
            B2:
                mv a0, s2
                ret {a0}",
        );
    }

    #[test]
    fn a_loop_may_change_the_original() {
        check_unchanged(
            run,
            "B0:
                mv t0, a0
                j B1
            B1:
                add a0, a0, t0
                j B1",
        );
    }
}
