//! Sizes the gaps in the sections, which gives every label its offset.
//!
//! A branch reaches 4 KiB. As in GNU as, one that must go further, or to another section or file,
//! becomes the opposite branch over a jump:
//!
//! ```text
//! beq a0, a1, far   →   bne a0, a1, .+8;  j far
//! ```
//!
//! That moves the code after it, which can put other branches out of reach. So all branches start
//! short, and the sizes are worked out again until none grows.

use super::Assembler;
use super::diagnostic::{Code, Severity};
use super::fixup::Field;
use super::object::Instruction;
use super::sections::{Gap, GapKind, Run, SectionKind};
use super::symbols::Binding;
use crate::image::Image;
use crate::isa::{OPPOSITE_BRANCH, Operand, encode};

impl Assembler<'_> {
    pub(super) fn lay_out(&mut self) {
        for section in 0..self.sections.all.len() {
            self.size_gaps(section);
            while self.lengthen_branches(section) {
                self.size_gaps(section);
            }

            for gap in self.sections.all[section].gaps.clone() {
                self.fill_gap(gap);
            }
        }

        let sections = &self.sections.all;
        self.instructions.sort_by_key(|instruction| {
            let at = instruction.at;
            (at.section, sections[at.section].offset(at))
        });
    }

    fn size_gaps(&mut self, section: usize) {
        let section = &mut self.sections.all[section];
        let mut total = 0;

        for index in 0..section.gaps.len() {
            let start = section.offset(section.gaps[index].at);
            let gap = &mut section.gaps[index];
            match gap.kind {
                GapKind::Align {
                    alignment, most, ..
                } => {
                    let padding = start.next_multiple_of(alignment) - start;
                    gap.size = if padding <= most { padding } else { 0 };
                }
                GapKind::Org { offset, .. } => gap.size = offset.saturating_sub(start),
                GapKind::Branch { .. } => {}
            }

            total += gap.size;
            gap.total = total;
        }
    }

    /// Returns whether any branch has grown.
    fn lengthen_branches(&mut self, section: usize) -> bool {
        let reach = Operand::BranchTarget.range(self.xlen);
        let mut has_grown = false;

        for index in 0..self.sections.all[section].gaps.len() {
            if let Gap {
                kind: GapKind::Branch { fixup, .. },
                size: 0,
                ..
            } = self.sections.all[section].gaps[index]
                && !self
                    .distance(fixup)
                    .is_some_and(|distance| reach.contains(&distance))
            {
                self.sections.all[section].gaps[index].size = 4;
                has_grown = true;
            }
        }
        has_grown
    }

    /// How far a branch goes, if it stays in its section.
    fn distance(&self, fixup: usize) -> Option<i64> {
        let fixup = &self.fixups[fixup];
        let (target, addend) = self.symbols.position_of(fixup.value)?;
        let is_weak = self.symbols.all[fixup.value.symbol?.index()].binding == Binding::Weak;
        if is_weak || target.section != fixup.at.section {
            return None;
        }

        let section = &self.sections.all[target.section];
        Some((section.offset(target) as i64 - section.offset(fixup.at) as i64).wrapping_add(addend))
    }

    fn fill_gap(&mut self, gap: Gap) {
        let section = &mut self.sections.all[gap.at.section];
        let start = section.offset(gap.at);

        match gap.kind {
            GapKind::Org { offset, .. } if offset < start => {
                let message = format!(
                    "this moves back to offset {offset}, but the section already has {start} bytes"
                );
                self.report(Severity::Error, Code::ImmediateRange, gap.span, message);
            }
            _ if gap.size == 0 => {}
            GapKind::Branch { instruction, fixup } => self.make_far(instruction, fixup, gap),
            GapKind::Align {
                fill: Some(fill @ 1..),
                ..
            }
            | GapKind::Org {
                fill: Some(fill @ 1..),
                ..
            } => match self.budget.checked_sub(gap.size as usize) {
                Some(left) => {
                    self.budget = left;
                    section.runs.push(Run {
                        at: gap.at,
                        bytes: vec![fill; gap.size as usize],
                    });
                }
                None => self.report(
                    Severity::Error,
                    Code::TooLarge,
                    gap.span,
                    "this is too much padding".into(),
                ),
            },
            // Code may run through padding, though not through pages of it.
            GapKind::Align { fill: None, .. }
                if section.kind == SectionKind::Code && gap.size <= Image::PAGE_SIZE =>
            {
                for offset in (gap.size % 4..gap.size).step_by(4) {
                    self.instructions.push(Instruction {
                        at: gap.at.plus(offset),
                        word: encode("nop", &[]),
                        span: gap.span,
                    });
                }
            }
            GapKind::Align { .. } | GapKind::Org { .. } => {}
        }
    }

    fn make_far(&mut self, instruction: usize, fixup: usize, gap: Gap) {
        let Gap { at, span, .. } = gap;
        if let Some(distance) = self.distance(fixup) {
            let message = format!(
                "the target is {distance} bytes away, and a branch reaches 4096; as in GNU as, this becomes the opposite branch over a `j`"
            );
            self.report(
                Severity::Hint,
                Code::FarBranch,
                self.fixups[fixup].span,
                message,
            );
        }

        let branch = &mut self.instructions[instruction];
        branch.word = (branch.word ^ OPPOSITE_BRANCH) | Operand::BranchTarget.encode(8);
        self.instructions.push(Instruction {
            at,
            word: encode("j", &[]),
            span,
        });

        let fixup = &mut self.fixups[fixup];
        fixup.at = at;
        fixup.field = Field::Whole(Operand::JumpTarget);
    }
}

#[cfg(test)]
mod tests {
    use crate::image::Xlen;
    use crate::isa::{Transfer, decode};
    use crate::linker::build;

    #[test]
    fn branches_that_push_each_other_out_of_reach_still_find_their_labels() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mut near = |label: i32| label + rng.i32(700..1100) * [-1, 1][rng.usize(..2)];
        let targets: Vec<_> = (0..3000).map(|it| near(it).clamp(0, 2999)).collect();
        let line = |(label, target)| format!("L{label}: bltu a0, a1, L{target}\n");
        let text: String = targets.iter().enumerate().map(line).collect();

        let image = build(&[("a.s", &text)], Xlen::Rv64).unwrap();
        let code = image.code().unwrap();
        let step = |address: u64| {
            let bytes = code.bytes[(address - code.address) as usize..].first_chunk();
            let decoded = decode(u32::from_le_bytes(*bytes.unwrap()), Xlen::Rv64).unwrap();
            match decoded.transfer() {
                _ if decoded.mnemonic() == "bgeu" => None,
                Transfer::Branch(distance) | Transfer::Jump { distance, .. } => {
                    address.checked_add_signed(distance)
                }
                other => panic!("{other:?}"),
            }
        };

        for (label, &target) in image.symbols.iter().zip(&targets) {
            let reached = step(label.address).or_else(|| step(label.address + 4));
            assert_eq!(reached, Some(image.symbols[target as usize].address));
        }
        assert!((3100..5900).contains(&image.lines.len()));
    }
}
