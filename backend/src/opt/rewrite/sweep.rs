//! Mark and sweep: removes the instructions on which nothing useful depends.
//!
//! The roots are the exits and the instructions that must stay. Marking follows each register that
//! they read to all its definitions, and so on. This also finds a counter that only feeds itself,
//! which liveness cannot, since such a counter is live all around its loop.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::ir::{Function, Op, Reg};

/// Removes the instructions that `may_go`, unless one that stays depends on them.
pub(crate) fn sweep(function: &mut Function, may_go: impl Fn(&Op) -> bool) {
    let is_needed = mark(function, &may_go);

    for block in function.blocks.values_mut() {
        block.insts.retain_mut(|inst| {
            let is_read = inst.op.defs().iter().any(|reg| is_needed[reg.index()]);

            // A call that stays for its effects need not deliver a result.
            if !is_read && let Op::Call(call) = &mut inst.op {
                call.results.clear();
            }
            is_read || !may_go(&inst.op)
        });
    }
}

/// For each register, whether a root depends on it.
fn mark(function: &Function, may_go: impl Fn(&Op) -> bool) -> Vec<bool> {
    let mut definitions = DefinitionLists::new(function);
    let mut worklist = Vec::new();

    for block in function.blocks.values() {
        for inst in &block.insts {
            if may_go(&inst.op) {
                definitions.add(&inst.op);
            } else {
                inst.op.for_each_use(|&reg| worklist.push(reg));
            }
        }
        block.exit.for_each_use(|&reg| worklist.push(reg));
    }

    let mut is_needed = vec![false; function.regs.len()];
    while let Some(reg) = worklist.pop() {
        is_needed[reg.index()] = true;

        while let Some(definition) = definitions.take_one(reg) {
            definition.for_each_use(|&reg| worklist.push(reg));
        }
    }
    is_needed
}

/// Each register's definitions, as linked lists in one vector, which saves an allocation for each.
struct DefinitionLists<'a> {
    heads: SecondaryMap<Reg, Option<u32>>,
    links: Vec<Link<'a>>,
}

struct Link<'a> {
    op: &'a Op,
    next: Option<u32>,
}

impl<'a> DefinitionLists<'a> {
    fn new(function: &Function) -> Self {
        Self {
            heads: SecondaryMap::with_capacity(function.regs.len()),
            links: Vec::with_capacity(function.regs.len()),
        }
    }

    fn add(&mut self, op: &'a Op) {
        for &reg in op.defs() {
            let next = self.heads[reg].replace(self.links.len() as u32);
            self.links.push(Link { op, next });
        }
    }

    /// Removes a definition from the register's list, so that each is visited once.
    fn take_one(&mut self, reg: Reg) -> Option<&'a Op> {
        let link = &self.links[self.heads[reg]? as usize];
        self.heads[reg] = link.next;
        Some(link.op)
    }
}
