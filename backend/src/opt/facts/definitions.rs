//! Finds the registers that are already as SSA form wants them: assigned once, before every use on
//! every path.
//!
//! ```text
//! B0: a = 1                       `a`: its only definition is in B0
//!     b = 1                       `b`: two definitions, but all of it lies below the one in B0
//!     if n != 0 goto B1 else B2
//! B1: b = 2
//!     c = 2                       `c`: one definition, but B2 can be reached without it
//!     goto B2
//! B2: call @f(a, b, c)
//! ```

use cranelift_entity::SecondaryMap;

use crate::analysis::Dominators;
use crate::ir::{Block, Function, Op, Operand, Reg};

pub(crate) struct Definitions(SecondaryMap<Reg, Definition>);

impl Definitions {
    pub(crate) fn new(function: &Function, dominators: &Dominators) -> Self {
        let mut regs = SecondaryMap::<Reg, Definition>::with_capacity(function.regs.len());
        for &parameter in &function.parameters {
            regs[parameter].first = Some(Function::ENTRY);
        }

        let mut phi_sources = Vec::new();
        for &block in dominators.preorder() {
            let code = &function.blocks[block];
            for inst in &code.insts {
                match &inst.op {
                    Op::Phi { sources, .. } => phi_sources.extend(sources),
                    op => op.for_each_use(|&reg| regs[reg].mention_in(block, dominators)),
                }
                for &reg in inst.op.defs() {
                    regs[reg].assign_in(block, dominators);
                }
            }
            code.exit
                .for_each_use(|&reg| regs[reg].mention_in(block, dominators));
        }

        // A phi reads each source at the end of a predecessor, which may come later in the walk.
        for (predecessor, source) in phi_sources {
            if let Operand::Reg(reg) = source {
                regs[reg].mention_in(predecessor, dominators);
            }
        }
        Self(regs)
    }

    /// The block of a definition that dominates every use and every other definition.
    pub(crate) fn scope(&self, reg: Reg) -> Option<Block> {
        let definition = self.0[reg];
        definition.first.filter(|_| !definition.can_be_bypassed)
    }

    /// The block of the register's one definition, if that dominates all its uses.
    pub(crate) fn only(&self, reg: Reg) -> Option<Block> {
        self.scope(reg).filter(|_| !self.0[reg].is_repeated)
    }
}

/// What the walk has seen of one register.
#[derive(Clone, Copy, Default)]
struct Definition {
    /// The block of the first definition in a preorder of the dominator tree.
    first: Option<Block>,
    is_repeated: bool,
    /// Whether some use, or some other definition, can be reached without passing the first.
    can_be_bypassed: bool,
}

impl Definition {
    fn assign_in(&mut self, block: Block, dominators: &Dominators) {
        match self.first {
            Some(_) => self.is_repeated = true,
            None => self.first = Some(block),
        }
        self.mention_in(block, dominators);
    }

    fn mention_in(&mut self, block: Block, dominators: &Dominators) {
        let is_dominated = self
            .first
            .is_some_and(|first| first == block || dominators.dominates(first, block));
        self.can_be_bypassed |= !is_dominated;
    }
}
