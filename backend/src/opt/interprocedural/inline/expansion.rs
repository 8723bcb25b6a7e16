//! Replaces calls with copies of their callees.
//!
//! The block is split at the call, and the copy goes between the two pieces:
//!
//! ```text
//! B0: ...                     B0: ...
//!     r = call @g(a)              parameter = a
//!     rest                        goto B1
//!                             B1: the body of g, with `goto B2` for each `return`
//!                             B2: r = phi(what each `return` gave)
//!                                 rest
//! ```

use std::{iter, mem};

use cranelift_entity::{EntityRef, SecondaryMap};
use glassc_hir::NodeId;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::analysis::Point;
use crate::ir::{
    Base, BasicBlock, Block, Call, Callee, Exit, Function, Global, GlobalInfo, Inst, Op, Operand,
    Origin, Reg, RegInfo, Slot, SlotInfo, Variable,
};
use crate::opt::rewrite::edges;

/// `chosen` has the body to put at each call.
pub(super) fn expand(
    function: &mut Function,
    chosen: &FxHashMap<Point, &Function>,
    inlined_calls: &mut Vec<NodeId>,
) {
    let old_blocks: Vec<_> = function.blocks.keys().collect();
    let mut caller = Caller::new(function, inlined_calls);

    let mut last_pieces = SecondaryMap::<Block, Option<Block>>::new();
    for &block in &old_blocks {
        last_pieces[block] = Some(caller.expand_calls_in(block, chosen));
    }

    // The edges that left a block leave its last piece, and the phis must say so.
    for block in old_blocks {
        for (_, sources) in function.blocks[block].phis_mut() {
            for (from, _) in sources {
                *from = last_pieces[*from].unwrap_or(*from);
            }
        }
    }

    // Nothing reaches the piece after a callee that never returns.
    edges::prune(function);
}

struct Caller<'a> {
    function: &'a mut Function,
    globals_by_name: FxHashMap<SmolStr, Global>,
    /// For each entry of [`Function::inlined`], the call that brought it in.
    inlined_calls: &'a mut Vec<NodeId>,
}

impl<'a> Caller<'a> {
    fn new(function: &'a mut Function, inlined_calls: &'a mut Vec<NodeId>) -> Self {
        let globals_by_name = function
            .globals
            .iter()
            .map(|(global, info)| (info.name.clone(), global))
            .collect();

        Self {
            function,
            globals_by_name,
            inlined_calls,
        }
    }

    /// Returns the last piece of the block, which has its exit.
    fn expand_calls_in(&mut self, block: Block, chosen: &FxHashMap<Point, &Function>) -> Block {
        let insts = mem::take(&mut self.function.blocks[block].insts);

        let mut piece = block;
        for (index, inst) in insts.into_iter().enumerate() {
            if let Op::Call(call) = &inst.op
                && let Some(callee) = chosen.get(&Point { block, index })
            {
                piece = self.expand_call(piece, call, inst.origin, callee);
            } else {
                self.function.blocks[piece].insts.push(inst);
            }
        }
        piece
    }

    /// Makes `from` lead into a copy of the callee. Returns the block after the copy, which takes
    /// over the exit of `from`.
    fn expand_call(
        &mut self,
        from: Block,
        call: &Call,
        origin: Origin,
        callee: &Function,
    ) -> Block {
        let mut copier = self.copier_for(callee, origin);
        let entry = copier.block(Function::ENTRY);
        let result_phis = copier.copy_body(call, origin);

        for (&parameter, &src) in callee.parameters.iter().zip(&call.arguments) {
            let dst = copier.reg(parameter);
            let op = Op::Copy { dst, src };
            copier.caller.blocks[from].insts.push(Inst { op, origin });
        }

        let before = &mut self.function.blocks[from];
        let after = BasicBlock {
            insts: result_phis,
            exit: mem::replace(&mut before.exit, Exit::Jump(entry)),
            exit_origin: mem::replace(&mut before.exit_origin, origin),
        };
        self.function.blocks.push(after)
    }

    /// Gives the caller the globals and the slots that a copy of the callee needs.
    fn copier_for<'c>(&'c mut self, callee: &'c Function, call: Origin) -> Copier<'c> {
        let inlined = self.list_inlined(call, callee);

        let mut globals = Vec::with_capacity(callee.globals.len());
        for info in callee.globals.values() {
            globals.push(self.import_global(info));
        }

        let first_slot = self.function.slots.len();
        for slot in callee.slots.values() {
            self.function.slots.push(SlotInfo {
                variable: slot.variable.as_ref().map(inlined_variable),
                ..*slot
            });
        }

        Copier {
            first_block: self.function.blocks.len(),
            caller: self.function,
            callee,
            regs: FxHashMap::default(),
            globals,
            first_slot,
            inlined,
        }
    }

    fn import_global(&mut self, info: &GlobalInfo) -> Global {
        let known = self.globals_by_name.entry(info.name.clone());

        // A string is emitted with the function that uses it, so the caller needs its own.
        *known.or_insert_with(|| match &info.bytes {
            Some(bytes) => self.function.private_constant(bytes.clone()),
            None => self.function.globals.push(info.clone()),
        })
    }

    /// Lists the functions that a copy of the callee holds code of. Returns what each
    /// [`Origin::inlined`] of the callee becomes in the copy.
    fn list_inlined(&mut self, call: Origin, callee: &Function) -> Vec<u32> {
        // A call in inlined code counts as the call that brought that code in.
        let own_call = match call.inlined.checked_sub(1) {
            Some(entry) => self.inlined_calls[entry as usize],
            None => call.node,
        };

        let mut entries = FxHashMap::default();
        let mut numbers = Vec::new();
        for name in iter::once(&callee.name).chain(&callee.inlined) {
            let number = entries.entry(name).or_insert_with(|| {
                self.function.inlined.push(name.clone());
                self.inlined_calls.push(own_call);
                self.function.inlined.len() as u32
            });
            numbers.push(*number);
        }
        numbers
    }
}

/// Makes one copy of a callee. It maps each of the callee's numbers to one of the caller's.
struct Copier<'a> {
    caller: &'a mut Function,
    callee: &'a Function,
    /// Filled as the registers are met, so that those the callee does not use are not copied.
    regs: FxHashMap<Reg, Reg>,
    globals: Vec<Global>,
    /// The callee's slots and blocks keep their order, and are numbered from these.
    first_slot: usize,
    first_block: usize,
    /// What each [`Origin::inlined`] becomes.
    inlined: Vec<u32>,
}

impl Copier<'_> {
    /// Adds the callee's blocks to the caller. Each `return` jumps to the block that will be added
    /// next. Returns the phis for that block, one for each result of the call.
    fn copy_body(&mut self, call: &Call, origin: Origin) -> Vec<Inst> {
        let after = Block::new(self.first_block + self.callee.blocks.len());
        let mut results = vec![Vec::new(); call.results.len()];

        for original in self.callee.blocks.values() {
            let mut copy = self.copy_block(original);

            if let Exit::Return(values) = &copy.exit {
                for (position, sources) in results.iter_mut().enumerate() {
                    // A C function may end without the value that it should return.
                    let missing = Operand::int(self.callee.results[position], 0);
                    let value = values.get(position).copied().unwrap_or(missing);
                    sources.push((self.caller.blocks.next_key(), value));
                }
                copy.exit = Exit::Jump(after);
            }
            self.caller.blocks.push(copy);
        }

        let mut phis = Vec::new();
        for (&dst, sources) in call.results.iter().zip(results) {
            let op = Op::Phi { dst, sources };
            phis.push(Inst { op, origin });
        }
        phis
    }

    fn copy_block(&mut self, original: &BasicBlock) -> BasicBlock {
        let mut copy = original.clone();

        for inst in &mut copy.insts {
            inst.origin = self.origin(inst.origin);
            self.renumber(&mut inst.op);
        }

        copy.exit_origin = self.origin(copy.exit_origin);
        copy.exit.for_each_use_mut(|reg| *reg = self.reg(*reg));
        copy.exit.for_each_successor_mut(|to| *to = self.block(*to));
        copy
    }

    fn renumber(&mut self, op: &mut Op) {
        op.for_each_use_mut(|reg| *reg = self.reg(*reg));
        for reg in op.defs_mut() {
            *reg = self.reg(*reg);
        }

        op.for_each_address_mut(|address| match &mut address.base {
            Base::Slot(slot) => *slot = Slot::new(self.first_slot + slot.index()),
            Base::Global(global) => *global = self.globals[global.index()],
            Base::Reg(_) => {}
        });

        match op {
            Op::Call(call) => {
                if let Callee::Direct(global) = &mut call.callee {
                    *global = self.globals[global.index()];
                }
            }
            Op::Phi { sources, .. } => {
                for (from, _) in sources {
                    *from = self.block(*from);
                }
            }
            _ => {}
        }
    }

    fn reg(&mut self, reg: Reg) -> Reg {
        *self.regs.entry(reg).or_insert_with(|| {
            let info = &self.callee.regs[reg];
            self.caller.regs.push(RegInfo {
                ty: info.ty,
                variable: info.variable.as_ref().map(inlined_variable),
            })
        })
    }

    fn block(&self, block: Block) -> Block {
        Block::new(self.first_block + block.index())
    }

    fn origin(&self, origin: Origin) -> Origin {
        Origin {
            inlined: self.inlined[origin.inlined as usize],
            ..origin
        }
    }
}

/// A variable of the callee keeps its name, but is no local of the caller.
fn inlined_variable(variable: &Variable) -> Variable {
    Variable {
        name: variable.name.clone(),
        local: None,
    }
}
