//! The live ranges of chosen registers in SSA form (Appel, section 19.6).
//!
//! A register has one definition, so no dataflow analysis is needed: a walk goes back from each use
//! until it meets the definition. The instructions of the whole function are numbered in a row, and
//! a range is a set of intervals of those *positions*.
//!
//! ```text
//! 1: a = load [p]         a: 1..2
//! 2: b = add a, 1         b: 2..3, which does not overlap `a`
//! 3: return b
//! ```

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::mem;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::ir::{Block, Function, Operand, Reg};
use crate::opt::rewrite::edges::PhiMove;

/// The walks get this many steps for each instruction. A register whose range is not found by then
/// keeps its copies.
const WORK_PER_INSTRUCTION: usize = 64;
/// The steps that even the smallest function gets.
const FREE_WORK: usize = 200_000;

type Position = u32;

/// The end of each interval, under its start. The start is included, and the end is not.
#[derive(Default)]
pub(super) struct LiveRange(BTreeMap<Position, Position>);

impl LiveRange {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        if self.0.len() > other.0.len() {
            return other.overlaps(self);
        }

        self.0.iter().any(|(&start, &end)| {
            let last_before_end = other.0.range(..end).next_back();
            last_before_end.is_some_and(|(_, &other_end)| other_end > start)
        })
    }

    /// The smaller range is added to the larger, so that many merges stay cheap.
    pub(super) fn union(self, mut other: Self) -> Self {
        if self.0.len() > other.0.len() {
            return other.union(self);
        }

        other.0.extend(self.0);
        other
    }
}

/// The ranges of as many of `wanted` as the work allows, from the first on.
pub(super) fn find(
    function: &Function,
    cfg: &Cfg,
    moves: &SecondaryMap<Block, Vec<PhiMove>>,
    wanted: &[Reg],
) -> FxHashMap<Reg, LiveRange> {
    let mut finder = Finder {
        cfg,
        mentions: SecondaryMap::new(),
        spans: SecondaryMap::new(),
        work_left: FREE_WORK + WORK_PER_INSTRUCTION * function.size(),
    };
    for &reg in wanted {
        finder.mentions[reg].is_wanted = true;
    }
    finder.number_instructions(function, moves);

    let mut ranges = FxHashMap::default();
    for &reg in wanted {
        // A register that is listed twice has no mentions left the second time.
        let mentions = mem::take(&mut finder.mentions[reg]);
        let Some(definition) = mentions.definition else {
            continue;
        };

        let Some(range) = finder.walk_back(mentions.uses, definition) else {
            break;
        };
        ranges.insert(reg, range);
    }
    ranges
}

struct Finder<'a> {
    cfg: &'a Cfg,
    mentions: SecondaryMap<Reg, Mentions>,
    spans: SecondaryMap<Block, Span>,
    work_left: usize,
}

/// Where a register is defined and used.
#[derive(Clone, Default)]
struct Mentions {
    /// Uses are recorded only if this is set.
    is_wanted: bool,
    definition: Option<Site>,
    uses: Vec<Site>,
}

#[derive(Clone, Copy)]
struct Site {
    block: Block,
    position: Position,
}

/// The positions of a block's phis, which share one, and of its exit.
#[derive(Clone, Copy, Default)]
struct Span {
    start: Position,
    end: Position,
}

impl Finder<'_> {
    fn number_instructions(
        &mut self,
        function: &Function,
        moves: &SecondaryMap<Block, Vec<PhiMove>>,
    ) {
        let mut here = Site {
            block: Function::ENTRY,
            position: 0,
        };
        for &parameter in &function.parameters {
            self.mentions[parameter].definition = Some(here);
        }

        for (block, code) in &function.blocks {
            here.block = block;
            self.spans[block].start = here.position;

            for inst in &code.insts {
                if !inst.op.is_phi() {
                    here.position += 1;
                    inst.op.for_each_use(|&reg| self.add_use(reg, here));
                }
                for &reg in inst.op.defs() {
                    self.mentions[reg].definition = Some(here);
                }
            }

            // The phis of the successors read their sources at the exit.
            here.position += 1;
            code.exit.for_each_use(|&reg| self.add_use(reg, here));
            for phi_move in &moves[block] {
                if let Operand::Reg(source) = phi_move.source {
                    self.add_use(source, here);
                }
            }
            self.spans[block].end = here.position;
        }
    }

    fn add_use(&mut self, reg: Reg, site: Site) {
        if self.mentions[reg].is_wanted {
            self.mentions[reg].uses.push(site);
        }
    }

    /// Returns `None` if the work runs out.
    fn walk_back(&mut self, uses: Vec<Site>, definition: Site) -> Option<LiveRange> {
        // Even a value that nothing reads overwrites its register.
        let mut intervals = BTreeMap::from([(definition.position, definition.position + 1)]);

        let mut worklist = uses;
        while let Some(Site { block, position }) = worklist.pop() {
            self.work_left = self.work_left.checked_sub(1)?;

            let start = if block == definition.block {
                definition.position
            } else {
                self.spans[block].start
            };

            match intervals.entry(start) {
                Entry::Occupied(mut end) => *end.get_mut() = position.max(*end.get()),
                // The register is live into this block, and so out of each predecessor.
                Entry::Vacant(end) => {
                    end.insert(position);
                    let predecessors = self.cfg.predecessors(block).iter();
                    worklist.extend(predecessors.map(|&from| self.exit_of(from)));
                }
            }
        }
        Some(LiveRange(intervals))
    }

    fn exit_of(&self, block: Block) -> Site {
        let position = self.spans[block].end;
        Site { block, position }
    }
}
