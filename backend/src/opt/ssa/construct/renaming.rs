//! Renaming: gives each definition of a variable a register of its own, called a *version*, and
//! makes each use read the nearest definition above it in the dominator tree.
//!
//! ```text
//! x = 1                   x = 1
//! x = add x, 2            x.1 = add x, 2
//! return x                return x.1
//! ```
//!
//! The textbook recurses down the tree with a stack for each variable. This walks the tree's
//! preorder with one stack for all, so that a deep tree cannot overflow the machine's stack.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};

use crate::analysis::Dominators;
use crate::ir::{Function, Op, Operand, Reg, RegInfo};
use crate::opt::facts::definitions::Definitions;
use crate::opt::rewrite::edges::{self, PhiMove};

pub(super) fn rename(function: &mut Function, dominators: &Dominators, definitions: &Definitions) {
    let moves = edges::phi_moves(function);
    let mut versions = Versions::default();
    for &parameter in &function.parameters {
        versions.names_taken.insert(parameter);
    }

    for &block in dominators.preorder() {
        versions.enter(dominators.depth(block));

        let code = &mut function.blocks[block];
        for inst in &mut code.insts {
            if !inst.op.is_phi() {
                inst.op.for_each_use_mut(|reg| versions.rename_use(reg));
            }
            for reg in inst.op.defs_mut() {
                if definitions.only(*reg).is_none() {
                    *reg = versions.define(*reg, &mut function.regs);
                }
            }
        }
        code.exit.for_each_use_mut(|reg| versions.rename_use(reg));

        // The phis of the successors read their sources here, at the end of this block.
        for phi_move in &moves[block] {
            versions.rename_phi_source(phi_move, function);
        }
    }
}

#[derive(Default)]
struct Versions {
    /// The version of each variable that reaches this point. `None` stands for its old name.
    current: SecondaryMap<Reg, Option<Reg>>,
    /// The variables whose old names are in use. The first definition keeps the old name.
    names_taken: EntitySet<Reg>,
    shadowed: Vec<Shadowed>,
    /// The depth of the current block in the dominator tree.
    depth: usize,
}

/// A version that a definition hides, until the walk leaves the blocks that it dominates.
struct Shadowed {
    /// The depth of the definition's block.
    depth: usize,
    variable: Reg,
    version: Option<Reg>,
}

impl Versions {
    /// Moves on to a block at `depth`, and forgets the definitions that do not dominate it.
    fn enter(&mut self, depth: usize) {
        while let Some(shadowed) = self.shadowed.pop_if(|shadowed| shadowed.depth >= depth) {
            self.current[shadowed.variable] = shadowed.version;
        }
        self.depth = depth;
    }

    /// Returns the version for a new definition of `variable`.
    fn define(&mut self, variable: Reg, regs: &mut PrimaryMap<Reg, RegInfo>) -> Reg {
        let is_first = self.names_taken.insert(variable);
        let version = if is_first {
            variable
        } else {
            regs.push(regs[variable].clone())
        };

        self.shadowed.push(Shadowed {
            depth: self.depth,
            variable,
            version: self.current[variable],
        });
        self.current[variable] = Some(version);
        version
    }

    fn rename_use(&self, reg: &mut Reg) {
        if let Some(version) = self.current[*reg] {
            *reg = version;
        }
    }

    fn rename_phi_source(&self, phi_move: &PhiMove, function: &mut Function) {
        let phi = &mut function.blocks[phi_move.to].insts[phi_move.phi];

        if let Op::Phi { sources, .. } = &mut phi.op
            && let (_, Operand::Reg(source)) = &mut sources[phi_move.position]
        {
            self.rename_use(source);
        }
    }
}
