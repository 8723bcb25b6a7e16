//! Decides which values share a base, and where that base is built.

use glassc_hir::Goal;

use super::REACH;
use super::candidates::Candidate;
use crate::analysis::Dominators;
use crate::codegen::bits::Position;
use crate::machine::frequency::Frequencies;
use crate::machine::{Function, gain};

/// The short loads and stores need offsets that are multiples of their size.
const BASE_ALIGN: i64 = 8;

const MOST_BASES_ACROSS_CALLS: usize = 3;
/// What it costs to save and restore one more register.
const SAVE_BYTES: f64 = 6.0;
const SAVE_CYCLES: f64 = 3.0;

/// A group that gains nothing is split at most this often, which keeps the stage linear.
const MOST_SPLITS: u32 = 6;

/// Candidates that share one base.
pub(super) struct Group {
    pub(super) members: Vec<Candidate>,
    pub(super) base: i64,
    /// The base is built before this instruction.
    pub(super) position: Position,
    gain: f64,
}

pub(super) struct Planner<'a> {
    pub(super) function: &'a Function,
    pub(super) dominators: Dominators,
    pub(super) frequencies: Frequencies,
    pub(super) goal: Goal,
}

impl Planner<'_> {
    /// The candidates are sorted by family, and then by value.
    pub(super) fn plan(&self, mut candidates: &[Candidate]) -> Vec<Group> {
        let mut choices = Vec::new();
        while let Some(first) = candidates.first() {
            let is_in_reach = |other: &&Candidate| {
                other.family == first.family
                    && other.highest.abs_diff(first.lowest) <= (REACH - BASE_ALIGN) as u64
            };
            let count = candidates.iter().take_while(is_in_reach).count();

            let (neighbours, rest) = candidates.split_at(count.max(1));
            if neighbours.len() > 1 {
                choices.push(self.choices(neighbours));
            }
            candidates = rest;
        }

        choices.sort_by(|a, b| b.advantage.total_cmp(&a.advantage));
        let mut groups = Vec::new();
        for (rank, choice) in choices.into_iter().enumerate() {
            if rank < MOST_BASES_ACROSS_CALLS && choice.advantage > 0.0 {
                groups.push(choice.across_calls);
            } else {
                groups.extend(choice.between_calls);
            }
        }
        groups
    }

    fn choices(&self, neighbours: &[Candidate]) -> Choices {
        let mut by_stretch = neighbours.to_vec();
        by_stretch.sort_by_key(|candidate| candidate.stretch);

        let mut between_calls = Vec::new();
        for members in by_stretch.chunk_by(|a, b| a.stretch == b.stretch) {
            self.group_or_split(members, MOST_SPLITS, &mut between_calls);
        }

        let across_calls = self.group(neighbours);
        let gain_between: f64 = between_calls.iter().map(|group| group.gain).sum();
        Choices {
            advantage: across_calls.gain - gain(self.goal, SAVE_BYTES, SAVE_CYCLES) - gain_between,
            across_calls,
            between_calls,
        }
    }

    fn group_or_split(&self, members: &[Candidate], splits: u32, groups: &mut Vec<Group>) {
        if members.len() < 2 {
            return;
        }
        let group = self.group(members);
        if group.gain > 0.0 {
            groups.push(group);
            return;
        }

        let Some(splits) = splits.checked_sub(1) else {
            return;
        };
        let mut rest = group.members;
        for &child in self.dominators.children(group.position.block) {
            let is_below = |it: &mut Candidate| self.dominators.dominates(child, it.position.block);
            let below: Vec<_> = rest.extract_if(.., is_below).collect();
            self.group_or_split(&below, splits, groups);
        }
    }

    fn group(&self, members: &[Candidate]) -> Group {
        let base = choose_base(members);
        let position = self.common_dominator(members);

        let [bytes, cycles] = members[0].cost();
        let frequency = self.frequencies[position.block];
        let mut total = -gain(self.goal, bytes, cycles * frequency);
        for member in members {
            let [bytes, cycles] = member.saving(base);
            let frequency = self.frequencies[member.position.block];
            total += gain(self.goal, bytes, cycles * frequency);
        }

        Group {
            members: members.to_vec(),
            base,
            position,
            gain: total,
        }
    }

    /// The last place that comes before all the members on every path.
    fn common_dominator(&self, members: &[Candidate]) -> Position {
        let mut block = members[0].position.block;
        for member in members {
            while !self.dominators.dominates(block, member.position.block) {
                let parent = self.dominators.immediate(block);
                block = parent.expect("the entry dominates every block");
            }
        }

        let index = self.function.blocks[block].insts.len() - 1;
        let positions = members.iter().map(|member| member.position);
        let first = positions.filter(|position| position.block == block).min();
        first.unwrap_or(Position { block, index })
    }
}

/// The two ways to share some neighbouring values.
struct Choices {
    across_calls: Group,
    between_calls: Vec<Group>,
    /// How much more the first gains than the second.
    advantage: f64,
}

/// The lowest value that is needed, so that all offsets are positive, as the short forms ask.
fn choose_base(members: &[Candidate]) -> i64 {
    let lowest = members.iter().map(|member| member.lowest).min();
    let lowest = lowest.expect("a group has members");

    let needs_alignment = |member: &Candidate| {
        member.folds() && member.uses.wide_accesses > 0 && (member.lowest - lowest) % 4 != 0
    };
    if members.iter().any(needs_alignment) {
        lowest - lowest.rem_euclid(BASE_ALIGN)
    } else {
        lowest
    }
}
