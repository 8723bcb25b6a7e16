//! SSA construction, after Cytron, Ferrante, Rosen, Wegman and Zadeck.
//!
//! A register gets a phi at the iterated dominance frontier of its definitions. A walk down the dominator tree then
//! gives each definition a register of its own, and each use the nearest definition above it.
//!
//! The function may have phis already, and registers that are in order are left alone. So a pass may copy blocks or
//! assign a register twice, and come here to have the form mended.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::analysis::{Cfg, Dominators};
use crate::ir::{Access, Address, Base, Block, Function, Inst, Op, Operand, Reg, SlotInfo};
use crate::opt::Pass;
use crate::opt::facts::definitions::Definitions;
use crate::opt::rewrite::edges;
use crate::opt::rewrite::sweep::sweep;

pub(crate) const ENTER_SSA: Pass = Pass::new("ssa", |function, _| construct(function));

/// Phis can outnumber the instructions quadratically. They get this much work for each instruction, and the
/// registers that would need more are kept in the frame.
const WORK_PER_INSTRUCTION: usize = 32;
const FREE_WORK: usize = 100_000;

/// Puts the function in pruned SSA form.
pub fn construct(function: &mut Function) {
    edges::prune(function);
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let definitions = Definitions::new(function, &dominators);
    let is_variable = |reg: Reg| definitions.only(reg).is_none();
    let undefined = place_phis(function, &cfg, &dominators, &definitions);
    let origin = function.origin;
    let forgotten = undefined.into_iter().map(|reg| Inst {
        op: Op::Forget(Base::Reg(reg)),
        origin,
    });
    function.blocks[Function::ENTRY]
        .insts
        .splice(0..0, forgotten);
    rename(function, &dominators, is_variable);
    sweep(function, |op| matches!(op, Op::Phi { .. } | Op::Forget(_)));
}

#[derive(Clone, Default)]
struct Variable {
    /// The blocks that assign it, and whether each does so in a phi.
    sites: SmallVec<[(Block, bool); 2]>,
    /// Whether some block reads a value that it has not assigned itself.
    crosses_blocks: bool,
}

fn variables(function: &Function, definitions: &Definitions) -> SecondaryMap<Reg, Variable> {
    let mut variables = SecondaryMap::<Reg, Variable>::new();
    let is_variable = |reg: &&Reg| definitions.only(**reg).is_none();
    function
        .parameters
        .iter()
        .filter(is_variable)
        .for_each(|&reg| variables[reg].sites.push((Function::ENTRY, false)));
    for (id, block) in &function.blocks {
        let read = |variables: &mut SecondaryMap<Reg, Variable>, reg: &Reg, on_edge: bool| {
            if is_variable(&reg) {
                let variable = &mut variables[*reg];
                variable.crosses_blocks |=
                    on_edge || variable.sites.last().is_none_or(|site| site.0 != id);
            }
        };
        for inst in &block.insts {
            inst.op
                .for_each_use(|reg| read(&mut variables, reg, inst.op.is_phi()));
            for &reg in inst.op.defs().iter().filter(is_variable) {
                if variables[reg].sites.last().is_none_or(|site| site.0 != id) {
                    variables[reg].sites.push((id, inst.op.is_phi()));
                }
            }
        }
        block
            .exit
            .for_each_use(|reg| read(&mut variables, reg, false));
    }
    variables
}

/// Each new phi assigns and reads the register's old name. Returns the registers that may be read unassigned.
fn place_phis(
    function: &mut Function,
    cfg: &Cfg,
    dominators: &Dominators,
    definitions: &Definitions,
) -> Vec<Reg> {
    let (variables, frontiers) = (variables(function, definitions), dominators.frontiers(cfg));
    let mut budget = FREE_WORK + WORK_PER_INSTRUCTION * function.size();
    let (mut has_phi, mut phis) = (
        SecondaryMap::<Block, Option<Reg>>::new(),
        SecondaryMap::<Block, Vec<Reg>>::new(),
    );
    let (mut undefined, mut homes) = (Vec::new(), SecondaryMap::<Reg, Option<Address>>::new());
    for (reg, variable) in variables.iter().filter(|(_, it)| it.crosses_blocks) {
        let scope = definitions.scope(reg);
        // Outside the part that its first definition dominates, the register is dead.
        let in_scope = |join: &&Block| {
            scope.is_none_or(|scope| scope != **join && dominators.dominates(scope, **join))
        };
        variable
            .sites
            .iter()
            .filter(|site| site.1)
            .for_each(|site| has_phi[site.0] = Some(reg));
        let (mut worklist, mut joins): (Vec<_>, _) = (
            variable.sites.iter().map(|site| site.0).collect(),
            Vec::new(),
        );
        while let Some(block) = worklist.pop().filter(|_| budget > 0) {
            let frontier = &frontiers[block.as_u32() as usize];
            budget = budget.saturating_sub(frontier.len());
            for &join in frontier.iter().filter(in_scope) {
                if has_phi[join].replace(reg) != Some(reg) {
                    budget = budget.saturating_sub(cfg.predecessors(join).len());
                    joins.push(join);
                    worklist.push(join);
                }
            }
        }
        if budget == 0 {
            let info = &function.regs[reg];
            let slot = SlotInfo {
                size: info.ty.bytes(),
                align: info.ty.bytes(),
                variable: info.variable.clone(),
            };
            homes[reg] = Some(Address::new(Base::Slot(function.slots.push(slot))));
        } else {
            joins.into_iter().for_each(|join| phis[join].push(reg));
            undefined.extend(scope.is_none().then_some(reg));
        }
    }
    if budget == 0 {
        keep_in_frame(function, &homes);
    }
    for (id, regs) in phis.iter().filter(|(_, regs)| !regs.is_empty()) {
        let block = &mut function.blocks[id];
        let origin = block
            .insts
            .first()
            .map_or(block.exit_origin, |inst| inst.origin);
        let phi = |dst: Reg| Op::Phi {
            dst,
            sources: cfg
                .predecessors(id)
                .iter()
                .map(|&from| (from, dst.into()))
                .collect(),
        };
        block.insts.splice(
            0..0,
            regs.iter().map(|&reg| Inst {
                op: phi(reg),
                origin,
            }),
        );
    }
    undefined
}

/// Loads the registers before each use and stores them after each definition. The accesses are volatile, so that no
/// later pass brings the phis back.
fn keep_in_frame(function: &mut Function, homes: &SecondaryMap<Reg, Option<Address>>) {
    let (moves, regs) = (edges::phi_moves(function), &function.regs);
    let load = |dst: Reg| {
        Some(Op::Load {
            dst,
            access: Access::Whole(regs[dst].ty),
            address: homes[dst]?,
            volatile: true,
        })
    };
    let store = |&reg: &Reg| {
        Some(Op::Store {
            value: reg.into(),
            access: Access::Whole(regs[reg].ty),
            address: homes[reg]?,
            volatile: true,
        })
    };
    for (id, block) in &mut function.blocks {
        let (rest, origin) = (block.insts.split_off(block.phi_count()), block.exit_origin);
        let parameters = function.parameters.iter().filter(|_| id == Function::ENTRY);
        let arriving: Vec<_> = parameters
            .chain(block.insts.iter().flat_map(|phi| phi.op.defs()))
            .filter_map(store)
            .collect();
        let mut push = |op, origin| {
            block
                .insts
                .extend(Option::map(op, |op| Inst { op, origin }))
        };
        arriving.into_iter().for_each(|op| push(Some(op), origin));
        for Inst { op, origin } in rest {
            op.for_each_use(|&reg| push(load(reg), origin));
            let stores: SmallVec<[_; 2]> = op.defs().iter().map(store).collect();
            [Some(op)]
                .into_iter()
                .chain(stores)
                .for_each(|op| push(op, origin));
        }
        block.exit.for_each_use(|&reg| push(load(reg), origin));
        moves[id]
            .iter()
            .for_each(|it| push(it.source.as_reg().and_then(load), origin));
    }
}

fn rename(function: &mut Function, dominators: &Dominators, is_variable: impl Fn(Reg) -> bool) {
    let moves = edges::phi_moves(function);
    let mut current = SecondaryMap::<Reg, Option<Reg>>::new();
    // The first definition keeps the old name.
    let mut is_taken = SecondaryMap::<Reg, bool>::new();
    function
        .parameters
        .iter()
        .for_each(|&reg| is_taken[reg] = true);
    // What to put back on leaving the block at each depth.
    let mut shadowed: Vec<(usize, Reg, Option<Reg>)> = Vec::new();
    for &id in dominators.preorder() {
        let depth = dominators.depth(id);
        while let Some((_, reg, outer)) = shadowed.pop_if(|it| it.0 >= depth) {
            current[reg] = outer;
        }
        let block = &mut function.blocks[id];
        for inst in &mut block.insts {
            if !inst.op.is_phi() {
                inst.op
                    .for_each_use_mut(|reg| *reg = current[*reg].unwrap_or(*reg));
            }
            for reg in inst
                .op
                .defs_mut()
                .iter_mut()
                .filter(|reg| is_variable(**reg))
            {
                let variable = *reg;
                if std::mem::replace(&mut is_taken[variable], true) {
                    *reg = function.regs.push(function.regs[variable].clone());
                }
                shadowed.push((depth, variable, current[variable].replace(*reg)));
            }
        }
        block
            .exit
            .for_each_use_mut(|reg| *reg = current[*reg].unwrap_or(*reg));
        for it in &moves[id] {
            if let Some(version) = it.source.as_reg().and_then(|reg| current[reg])
                && let Op::Phi { sources, .. } = &mut function.blocks[it.to].insts[it.phi].op
            {
                sources[it.position].1 = Operand::Reg(version);
            }
        }
    }
}
