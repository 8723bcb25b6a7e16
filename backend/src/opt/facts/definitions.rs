//! Finds the registers that are already as SSA form wants them: assigned once, before every use on every path.

use cranelift_entity::SecondaryMap;

use crate::analysis::Dominators;
use crate::ir::{Block, Function, Op, Operand, Reg};

#[derive(Clone, Copy, Default)]
struct Definition {
    /// The first that comes up in a preorder of the dominator tree.
    first: Option<Block>,
    is_repeated: bool,
    /// Whether some use, or some other definition, can be reached without passing the first.
    can_be_bypassed: bool,
}

pub(crate) struct Definitions(SecondaryMap<Reg, Definition>);

impl Definitions {
    pub(crate) fn new(function: &Function, dominators: &Dominators) -> Self {
        let mut all = SecondaryMap::<Reg, Definition>::with_capacity(function.regs.len());
        function
            .parameters
            .iter()
            .for_each(|&reg| all[reg].first = Some(Function::ENTRY));
        let mention = |it: &mut Definition, block| {
            it.can_be_bypassed |= !it
                .first
                .is_some_and(|first| first == block || dominators.dominates(first, block));
        };
        let mut on_edges = Vec::new();
        for &block in dominators.preorder() {
            for inst in &function.blocks[block].insts {
                match &inst.op {
                    Op::Phi { sources, .. } => on_edges.extend(sources),
                    op => op.for_each_use(|&reg| mention(&mut all[reg], block)),
                }
                for &reg in inst.op.defs() {
                    let it = &mut all[reg];
                    it.is_repeated = it.first.is_some();
                    it.first.get_or_insert(block);
                    mention(it, block);
                }
            }
            function.blocks[block]
                .exit
                .for_each_use(|&reg| mention(&mut all[reg], block));
        }
        for (from, source) in on_edges {
            if let Operand::Reg(reg) = source {
                mention(&mut all[reg], from);
            }
        }
        Self(all)
    }

    /// The block of a definition that every use and every other definition comes after.
    pub(crate) fn scope(&self, reg: Reg) -> Option<Block> {
        self.0[reg].first.filter(|_| !self.0[reg].can_be_bypassed)
    }

    /// The block of the register's one definition, if that dominates all its uses.
    pub(crate) fn only(&self, reg: Reg) -> Option<Block> {
        self.scope(reg).filter(|_| !self.0[reg].is_repeated)
    }
}
