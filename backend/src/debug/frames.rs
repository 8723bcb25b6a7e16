//! Call frame information (DWARF 4, section 6.4): how to find the caller from each instruction.
//!
//! The *canonical frame address* (CFA) is the value that `sp` had on entry. A debugger needs to
//! know how to compute it, and at which distance from it each register is saved.
//!
//! ```before
//! B0:
//!     beqz    a0, B2 else B1
//! B1:
//!     call    g {a0}
//!     ret     {a0}
//! B2:
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     beqz    a0, B2
//! B1:
//!     addi    sp, sp, -16
//!     .cfi_def_cfa sp, 16
//!     sd      ra, 8(sp)
//!     .cfi_offset ra, -8
//!     call    g {a0}
//!     ld      ra, 8(sp)
//!     .cfi_restore ra
//!     addi    sp, sp, 16
//!     .cfi_def_cfa sp, 0
//!     ret     {a0}
//! B2:
//!     ret     {a0}
//! ```
//!
//! The directives hold from line to line, but a frame follows the jumps. So this first runs the
//! finished code symbolically, to find the frame at each instruction. Then it writes the difference
//! between each line and the line before.

use std::collections::VecDeque;

use super::flow::Flow;
use crate::codegen::Entry;
use crate::emit::directive;
use crate::machine::{Format, Function, Imm, Inst, Opcode, Reg, RegSet, SlotRole};

/// For each instruction of `entries`, the directives that go before it.
pub(crate) fn frame_directives(function: &Function, entries: &[Entry]) -> Vec<Vec<String>> {
    let layout = Layout::of(function);
    let states = states(function, entries, &layout);

    let mut all = Vec::new();
    let mut previous = State::ON_ENTRY;
    for (entry, state) in entries.iter().zip(states) {
        if let Entry::Inst(_) = entry {
            let state = state.unwrap_or(previous);
            all.push(state.directives_after(&previous, &layout));
            previous = state;
        }
    }
    all
}

/// The state before each entry. `None` where no path leads.
fn states(function: &Function, entries: &[Entry], layout: &Layout) -> Vec<Option<State>> {
    let flow = Flow::new(function, entries);
    let mut states = vec![None; entries.len()];
    let mut worklist = VecDeque::from([(0, State::ON_ENTRY)]);
    while let Some((position, before)) = worklist.pop_front() {
        let Some(unvisited @ None) = states.get_mut(position) else {
            continue;
        };
        *unvisited = Some(before);

        let after = match &entries[position] {
            Entry::Label(_) => before,
            Entry::Inst(inst) => before.after(inst, layout),
        };
        for next in flow.successors(position) {
            // A call that never returns seems to go on into the next block, which may have no
            // frame. So the paths without a frame are followed first.
            if after == State::ON_ENTRY {
                worklist.push_front((next, after));
            } else {
                worklist.push_back((next, after));
            }
        }
    }
    states
}

/// What is fixed for the whole function.
struct Layout {
    /// For each register that the prologue saves, the distance of its slot from the CFA.
    saves: [Option<i64>; Reg::PHYSICAL],
    has_frame_pointer: bool,
}

impl Layout {
    fn of(function: &Function) -> Self {
        let mut saves = [None; Reg::PHYSICAL];
        for slot in function.slots.values() {
            if let SlotRole::Saved(reg) = slot.role {
                saves[reg.index()] = slot.offset;
            }
        }

        Self {
            saves,
            has_frame_pointer: function.has_frame_pointer,
        }
    }
}

/// What is known at one instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
struct State {
    /// The distance of `sp` from the CFA. `alloca` makes it unknown.
    stack_pointer: Option<i64>,
    /// The same for `s0`, while that is the frame pointer.
    frame_pointer: Option<i64>,
    /// The registers whose values from the caller are in their slots.
    saved: RegSet,
    /// What the instruction before has loaded, if it is an `li`. A large frame is made with one.
    constant: Option<i64>,
}

impl State {
    const ON_ENTRY: Self = Self {
        stack_pointer: Some(0),
        frame_pointer: None,
        saved: RegSet::EMPTY,
        constant: None,
    };

    fn after(self, inst: &Inst, layout: &Layout) -> Self {
        let mut after = Self {
            constant: None,
            ..self
        };

        let is_own_slot = |reg: Reg| {
            let slot = layout.saves[reg.index()];
            slot.is_some() && slot == self.address(inst)
        };
        match (inst.op.format(), inst.imm) {
            (Format::Store, _) if is_own_slot(inst.rs2) => after.saved |= RegSet::of(inst.rs2),
            (Format::Load, _) if is_own_slot(inst.rd) => {
                after.saved = self.saved - RegSet::of(inst.rd);
            }
            (_, Imm::Int(value)) if inst.op == Opcode::Li => after.constant = Some(value),
            _ => {}
        }

        if inst.rd == Reg::SP {
            after.stack_pointer = self.result(inst);
        } else if inst.rd == Reg::FP && layout.has_frame_pointer {
            after.frame_pointer = self.result(inst);
        }
        after
    }

    /// The distance from the CFA of what `reg` points to, if that is known.
    fn distance(&self, reg: Reg) -> Option<i64> {
        match reg {
            Reg::SP => self.stack_pointer,
            Reg::FP => self.frame_pointer,
            _ => None,
        }
    }

    /// The same for `rs1` plus the immediate.
    fn address(&self, inst: &Inst) -> Option<i64> {
        let Imm::Int(offset) = inst.imm else {
            return None;
        };
        Some(self.distance(inst.rs1)? + offset)
    }

    /// The same for what the instruction computes.
    fn result(&self, inst: &Inst) -> Option<i64> {
        match inst.op {
            Opcode::Addi => self.address(inst),
            Opcode::Mv => self.distance(inst.rs1),
            Opcode::Add => Some(self.distance(inst.rs1)? + self.constant?),
            _ => None,
        }
    }

    /// A register, and what to add to it to get the CFA.
    fn rule(&self) -> Option<(Reg, i64)> {
        let from = |reg| Some((reg, -self.distance(reg)?));
        from(Reg::FP).or(from(Reg::SP))
    }

    fn directives_after(&self, previous: &Self, layout: &Layout) -> Vec<String> {
        let mut lines = Vec::new();
        if self.rule() != previous.rule()
            && let Some((reg, offset)) = self.rule()
        {
            lines.push(directive(".cfi_def_cfa", format_args!("{reg}, {offset}")));
        }

        for reg in (self.saved - previous.saved).iter() {
            let offset = layout.saves[reg.index()].expect("a saved register has a slot");
            lines.push(directive(".cfi_offset", format_args!("{reg}, {offset}")));
        }
        for reg in (previous.saved - self.saved).iter() {
            lines.push(directive(".cfi_restore", reg));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use glassc_hir::{CodeOptions, Target};

    use super::frame_directives;
    use crate::codegen::Entry;
    use crate::codegen::testing::{flatten_in_order, parse, print_entries_of};
    use crate::{Level, doc_examples, frame};

    fn with_directives(text: &str) -> String {
        let mut function = parse(text);
        frame::build(&mut function, CodeOptions::of(Target::Rv64), Level::O2);
        let entries = flatten_in_order(&mut function);

        let mut directives = frame_directives(&function, &entries).into_iter();
        let mut listing = String::new();
        for entry in entries {
            if let Entry::Inst(_) = entry {
                listing.extend(
                    directives
                        .next()
                        .unwrap()
                        .iter()
                        .flat_map(|line| [line, "\n"]),
                );
            }
            listing += &print_entries_of(&function, &[entry]);
        }
        listing
    }

    #[test]
    fn the_example_is_true() {
        doc_examples::check(file!(), with_directives);
    }

    #[test]
    fn a_call_that_never_returns_passes_no_frame_to_the_next_block() {
        let text = "B0:
                beqz a0, B2 else B1
            B1:
                call abort
                unreachable
            B2:
                ret";
        expect![[r#"
            B0:
                beqz    a0, B2
            B1:
                addi    sp, sp, -16
                .cfi_def_cfa sp, 16
                sd      ra, 8(sp)
                .cfi_offset ra, -8
                call    abort
            B2:
                .cfi_def_cfa sp, 0
                .cfi_restore ra
                ret
        "#]]
        .assert_eq(&with_directives(text));
    }
}
