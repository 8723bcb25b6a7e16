//! Phi placement: a variable gets a phi at the iterated dominance frontier of its definitions.
//!
//! The dominance frontier of a block is where its paths meet paths that avoid it, so that is where
//! its definition meets others. A phi is a definition too, and so the step repeats.
//!
//! ```text
//! B0: x = 1; if c goto B1 else B2
//! B1: x = 2; goto B2                  the frontier of B1 is {B2}
//! B2: x = phi(B0: x, B1: x)           renaming will tell these three apart
//! ```
//!
//! A variable that no block reads before assigning it needs no phi, and is skipped (semi-pruned
//! form, after Briggs, Cooper, Harvey and Simpson).

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::frame::Homes;
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Function, Inst, Op, Reg};
use crate::opt::facts::definitions::Definitions;

/// The phis can grow with the square of the function's size. Their placement gets this much work
/// for each instruction, and the variables that would need more are kept in the frame.
const WORK_PER_INSTRUCTION: usize = 32;
/// The work that even the smallest function gets.
const FREE_WORK: usize = 100_000;

/// Returns the variables that may be read before they are assigned.
pub(super) fn place_phis(
    function: &mut Function,
    cfg: &Cfg,
    dominators: &Dominators,
    definitions: &Definitions,
) -> Vec<Reg> {
    let variables = Variables::find(function, definitions);
    let mut placer = Placer {
        cfg,
        dominators,
        frontiers: dominators.frontiers(cfg),
        last_phi: SecondaryMap::new(),
        work_left: FREE_WORK + WORK_PER_INSTRUCTION * function.size(),
    };

    let mut phis = SecondaryMap::<Block, Vec<Reg>>::new();
    let mut homes = Homes::default();
    let mut maybe_unassigned = Vec::new();
    for (reg, variable) in variables.that_cross_blocks() {
        let scope = definitions.scope(reg);
        let Some(joins) = placer.iterated_frontier(reg, variable, scope) else {
            homes.add(reg, function);
            continue;
        };

        for join in joins {
            phis[join].push(reg);
        }
        if scope.is_none() {
            maybe_unassigned.push(reg);
        }
    }

    homes.insert_loads_and_stores(function);
    for (block, variables) in phis.iter() {
        insert_phis(function, cfg, block, variables);
    }
    maybe_unassigned
}

/// Each new phi assigns and reads the variable's old name.
fn insert_phis(function: &mut Function, cfg: &Cfg, block: Block, variables: &[Reg]) {
    let code = &mut function.blocks[block];
    let origin = match code.insts.first() {
        Some(first) => first.origin,
        None => code.exit_origin,
    };

    let phis = variables.iter().map(|&dst| {
        let predecessors = cfg.predecessors(block).iter();
        let sources = predecessors.map(|&from| (from, dst.into())).collect();
        let op = Op::Phi { dst, sources };
        Inst { op, origin }
    });
    code.insts.splice(0..0, phis);
}

struct Placer<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    frontiers: Vec<Vec<Block>>,
    /// The last variable that got a phi in each block. The variables are handled one at a time, so
    /// this tells whether the current one has a phi there, and it never needs clearing.
    last_phi: SecondaryMap<Block, Option<Reg>>,
    work_left: usize,
}

impl Placer<'_> {
    /// The blocks where `reg` needs a new phi, or `None` if the work has run out. `scope` is the
    /// block of a definition that dominates every other mention, if there is one.
    fn iterated_frontier(
        &mut self,
        reg: Reg,
        variable: &Variable,
        scope: Option<Block>,
    ) -> Option<Vec<Block>> {
        let mut worklist = Vec::with_capacity(variable.sites.len());
        for site in &variable.sites {
            worklist.push(site.block);
            if site.is_phi {
                self.last_phi[site.block] = Some(reg);
            }
        }

        let mut joins = Vec::new();
        while self.work_left > 0
            && let Some(block) = worklist.pop()
        {
            let frontier = &self.frontiers[block.index()];
            let mut work = frontier.len();

            for &join in frontier {
                if self.may_be_live_into(join, scope) && self.last_phi[join] != Some(reg) {
                    self.last_phi[join] = Some(reg);
                    joins.push(join);
                    worklist.push(join);
                    work += self.cfg.predecessors(join).len();
                }
            }
            self.work_left = self.work_left.saturating_sub(work);
        }

        (self.work_left > 0).then_some(joins)
    }

    /// A variable is dead outside the blocks that its scope strictly dominates.
    fn may_be_live_into(&self, block: Block, scope: Option<Block>) -> bool {
        scope.is_none_or(|scope| scope != block && self.dominators.dominates(scope, block))
    }
}

/// Where each variable is assigned and read.
struct Variables<'a> {
    definitions: &'a Definitions,
    all: SecondaryMap<Reg, Variable>,
}

#[derive(Clone, Default)]
struct Variable {
    sites: SmallVec<[Site; 2]>,
    /// Whether some block reads a value that it has not assigned itself.
    crosses_blocks: bool,
}

/// A block that assigns a variable.
#[derive(Clone, Copy)]
struct Site {
    block: Block,
    /// Whether the block has a phi for the variable already.
    is_phi: bool,
}

impl<'a> Variables<'a> {
    fn find(function: &Function, definitions: &'a Definitions) -> Self {
        let mut variables = Self {
            definitions,
            all: SecondaryMap::new(),
        };
        for &parameter in &function.parameters {
            let site = Site {
                block: Function::ENTRY,
                is_phi: false,
            };
            variables.assign(parameter, site);
        }

        for (block, code) in &function.blocks {
            for inst in &code.insts {
                let is_phi = inst.op.is_phi();
                if is_phi {
                    inst.op.for_each_use(|&reg| variables.read_on_edge(reg));
                } else {
                    inst.op.for_each_use(|&reg| variables.read_in(block, reg));
                }

                for &reg in inst.op.defs() {
                    variables.assign(reg, Site { block, is_phi });
                }
            }
            code.exit.for_each_use(|&reg| variables.read_in(block, reg));
        }
        variables
    }

    fn that_cross_blocks(&self) -> impl Iterator<Item = (Reg, &Variable)> {
        let all = self.all.iter();
        all.filter(|(_, variable)| variable.crosses_blocks)
    }

    fn assign(&mut self, reg: Reg, site: Site) {
        if self.is_variable(reg) && !self.has_been_assigned_in(site.block, reg) {
            self.all[reg].sites.push(site);
        }
    }

    fn read_in(&mut self, block: Block, reg: Reg) {
        if self.is_variable(reg) && !self.has_been_assigned_in(block, reg) {
            self.all[reg].crosses_blocks = true;
        }
    }

    fn read_on_edge(&mut self, reg: Reg) {
        if self.is_variable(reg) {
            self.all[reg].crosses_blocks = true;
        }
    }

    fn is_variable(&self, reg: Reg) -> bool {
        self.definitions.only(reg).is_none()
    }

    /// `block` is the one that is being scanned, so only the last site can be in it.
    fn has_been_assigned_in(&self, block: Block, reg: Reg) -> bool {
        let last_site = self.all[reg].sites.last();
        last_site.is_some_and(|site| site.block == block)
    }
}
