//! Inlining: puts a copy of the callee's body in place of a call.
//!
//! The callee has had its own calls inlined already. Calls in the deepest loops are served first, until the caller has
//! grown by its allowance. A small recursive function also takes in copies of itself.

use std::cmp::Reverse;

use cranelift_entity::{EntityRef, SecondaryMap};
use glassc_hir::NodeId;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::analysis::{Cfg, Dominators, Loops, Point};
use crate::ir::{
    Base, BasicBlock, Block, Call, Callee, Exit, Function, Global, Inst, Op, Operand, Origin, Reg,
    Slot, Variable,
};
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass};

pub(crate) const INLINING: Pass = Pass::new("inlining", run);

/// In instructions: the largest callee at all, and the largest at a call that runs once.
pub(crate) const LARGEST_CALLEE: usize = 200;
const LARGEST_COLD_CALLEE: usize = 30;
/// What a caller may grow by, beside its own size.
const ALLOWANCE: usize = 800;
/// The bytes that callees may add to a frame, and to one that recursion multiplies.
const FRAME_ALLOWANCE: u64 = 1536;
const RECURSIVE_FRAME_ALLOWANCE: u64 = 64;
/// A recursive function takes in copies of itself this many levels deep, while it stays below this size.
const RECURSION_LEVELS: usize = 3;
const LARGEST_RECURSION: usize = 160;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let program = context.program;
    let is_recursive = |name: &SmolStr| program.function(name).is_some_and(|it| it.is_recursive);
    let mut sites = direct_calls(function);
    sites.retain(|(.., name)| program.function(name).is_some());
    if sites.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let (loops, repeats) = (
        Loops::new(&cfg, &Dominators::new(&cfg)),
        is_recursive(&function.name),
    );
    sites.sort_by_key(|(point, ..)| Reverse(loops.depth(point.block)));
    let mut is_address = SecondaryMap::<Reg, bool>::new();
    function
        .insts()
        .filter(|it| matches!(it.op, Op::AddressOf { .. }))
        .for_each(|it| is_address[it.op.defs()[0]] = true);

    let (mut room, mut frame_room) = (
        ALLOWANCE + function.size(),
        if repeats {
            RECURSIVE_FRAME_ALLOWANCE
        } else {
            FRAME_ALLOWANCE
        },
    );
    let mut chosen = FxHashMap::default();
    for (point, call, name) in sites {
        let Point { block, index } = point;
        let origin = function.blocks[block].insts[index].origin;
        let Some(callee) = program
            .inline_body(name)
            .filter(|callee| callee.accepts(function, call))
        else {
            if is_recursive(name) && *name != function.name {
                context.remark(origin, "not inlined: recursive");
            } else if program.function(name).is_some_and(|it| it.may_be_inlined) {
                context.remark(origin, "not inlined: too large");
            }
            continue;
        };
        // A constant or the address of a known object tells the copy something that the callee cannot know.
        let informs = call
            .arguments
            .iter()
            .any(|argument| argument.as_reg().is_none_or(|reg| is_address[reg]));
        let is_cold = matches!(function.blocks[block].exit, Exit::Unreachable)
            || !(repeats || informs || loops.depth(block) > 0);
        if is_cold && callee.size() > LARGEST_COLD_CALLEE {
            context.remark(origin, "not inlined: too large for a call outside loops");
        } else if callee.size() > room || frame_size(callee) > frame_room {
            context.remark(origin, "not inlined: the caller has grown enough");
        } else {
            (room, frame_room) = (room - callee.size(), frame_room - frame_size(callee));
            context.remark(origin, format!("inlined `{name}`"));
            chosen.insert(point, callee);
        }
    }
    expand(function, &chosen, &mut context.inlined_calls);
    if repeats {
        unfold_recursion(function, context);
    }
}

fn direct_calls(function: &Function) -> Vec<(Point, &Call, &SmolStr)> {
    let mut calls = Vec::new();
    for (block, code) in &function.blocks {
        for (index, inst) in code.insts.iter().enumerate() {
            if let Op::Call(call) = &inst.op
                && let Callee::Direct(global) = call.callee
            {
                calls.push((
                    Point { block, index },
                    &**call,
                    &function.globals[global].name,
                ));
            }
        }
    }
    calls
}

fn frame_size(function: &Function) -> u64 {
    function.slots.values().map(|slot| slot.size).sum()
}

fn unfold_recursion(function: &mut Function, context: &mut Context<'_>) {
    let body = function.clone();
    for level in 0..RECURSION_LEVELS {
        let mut sites = direct_calls(function);
        sites.retain(|(_, call, name)| **name == body.name && body.accepts(function, call));
        let fits = function.size() + sites.len() * body.size() <= LARGEST_RECURSION
            && frame_size(&body) == 0
            && body.has_fixed_frame();
        for (point, ..) in sites.iter().filter(|_| level == 0) {
            let text = if fits {
                format!("inlined `{}` into itself", body.name)
            } else {
                "not inlined: recursive".into()
            };
            context.remark(function.blocks[point.block].insts[point.index].origin, text);
        }
        if !fits {
            return;
        }
        let chosen = sites
            .into_iter()
            .map(|(point, ..)| (point, &body))
            .collect();
        expand(function, &chosen, &mut context.inlined_calls);
    }
}

/// Splits the blocks at the chosen calls, and puts the callees between the pieces.
fn expand(
    function: &mut Function,
    chosen: &FxHashMap<Point, &Function>,
    inlined_calls: &mut Vec<NodeId>,
) {
    let (blocks, mut last_pieces) = (
        function.blocks.keys(),
        SecondaryMap::<Block, Option<Block>>::new(),
    );
    let globals = function
        .globals
        .iter()
        .map(|(global, info)| (info.name.clone(), global))
        .collect();
    let mut caller = Caller {
        function,
        globals,
        inlined_calls,
    };
    for block in blocks {
        let mut piece = block;
        for (index, inst) in std::mem::take(&mut caller.function.blocks[block].insts)
            .into_iter()
            .enumerate()
        {
            match (&inst.op, chosen.get(&Point { block, index })) {
                (Op::Call(call), Some(callee)) => {
                    piece = caller.insert(piece, call, inst.origin, callee)
                }
                _ => caller.function.blocks[piece].insts.push(inst),
            }
        }
        last_pieces[block] = Some(piece);
    }
    for (id, block) in function.blocks.iter_mut() {
        for (from, _) in block
            .phis_mut()
            .flat_map(|(_, sources)| sources)
            .filter(|_| last_pieces[id].is_some())
        {
            *from = last_pieces[*from].unwrap_or(*from);
        }
    }
    edges::prune(function);
}

struct Caller<'a> {
    function: &'a mut Function,
    globals: FxHashMap<SmolStr, Global>,
    /// For each entry of [`Function::inlined`], the call that brought it in.
    inlined_calls: &'a mut Vec<NodeId>,
}

impl Caller<'_> {
    /// Lists the functions that a copy of the callee holds code of. Returns what each [`Origin::inlined`] of the callee
    /// becomes in the copy.
    fn list_inlined(&mut self, call: Origin, callee: &Function) -> Vec<u32> {
        // A call in inlined code counts as the call that brought that code in.
        let own_call = match call.inlined.checked_sub(1) {
            Some(entry) => self.inlined_calls[entry as usize],
            None => call.node,
        };

        let mut entries = FxHashMap::default();
        let mut numbers = Vec::new();
        for name in std::iter::once(&callee.name).chain(&callee.inlined) {
            numbers.push(*entries.entry(name).or_insert_with(|| {
                self.function.inlined.push(name.clone());
                self.inlined_calls.push(own_call);
                self.function.inlined.len() as u32
            }));
        }
        numbers
    }

    /// Makes `from` lead into a copy of the callee. Returns the block after it, which takes over the exit of `from`.
    fn insert(&mut self, from: Block, call: &Call, origin: Origin, callee: &Function) -> Block {
        let sources = self.list_inlined(origin, callee);
        let Self {
            function, globals, ..
        } = self;
        let foreign =
            |variable: &Option<Variable>| variable.clone().map(|it| Variable { local: None, ..it });
        let mut import = |global: Global| {
            let info = &callee.globals[global];
            *globals
                .entry(info.name.clone())
                .or_insert_with(|| match info.bytes.clone() {
                    Some(bytes) => function.private_constant(bytes),
                    None => function.globals.push(info.clone()),
                })
        };
        let globals: Vec<_> = callee.globals.keys().map(&mut import).collect();
        let (first_slot, first_block) = (function.slots.len(), function.blocks.len());
        for slot in callee.slots.values() {
            function.slots.push(crate::ir::SlotInfo {
                variable: foreign(&slot.variable),
                ..*slot
            });
        }
        let mut regs = FxHashMap::default();
        let mut rename = |reg: &mut Reg| {
            let info = &callee.regs[*reg];
            let new = || {
                function.regs.push(crate::ir::RegInfo {
                    ty: info.ty,
                    variable: foreign(&info.variable),
                })
            };
            *reg = *regs.entry(*reg).or_insert_with(new);
        };
        let moved = |block: &mut Block| *block = Block::new(first_block + block.index());
        let relocate = |origin: &mut Origin| origin.inlined = sources[origin.inlined as usize];
        let after = Block::new(first_block + callee.blocks.len());
        let mut results: Vec<_> = call.results.iter().map(|_| Vec::new()).collect();

        for mut block in callee.blocks.values().cloned() {
            for Inst { op, origin } in &mut block.insts {
                relocate(origin);
                op.for_each_use_mut(&mut rename);
                op.defs_mut().iter_mut().for_each(&mut rename);
                op.for_each_address_mut(|address| match &mut address.base {
                    Base::Slot(slot) => *slot = Slot::new(first_slot + slot.index()),
                    Base::Global(global) => *global = globals[global.index()],
                    Base::Reg(_) => {}
                });
                if let Op::Call(call) = op
                    && let Callee::Direct(global) = &mut call.callee
                {
                    *global = globals[global.index()];
                }
            }
            block
                .phis_mut()
                .flat_map(|(_, sources)| sources)
                .for_each(|(from, _)| moved(from));
            relocate(&mut block.exit_origin);
            block.exit.for_each_use_mut(&mut rename);
            block.exit.for_each_successor_mut(moved);
            if let Exit::Return(values) = &block.exit {
                for (position, sources) in results.iter_mut().enumerate() {
                    let value = values
                        .get(position)
                        .copied()
                        .unwrap_or(Operand::int(callee.results[position], 0));
                    sources.push((function.blocks.next_key(), value));
                }
                block.exit = Exit::Jump(after);
            }
            function.blocks.push(block);
        }
        let before = &mut function.blocks[from];
        for (mut dst, &src) in callee.parameters.iter().copied().zip(&call.arguments) {
            rename(&mut dst);
            before.insts.push(Inst {
                op: Op::Copy { dst, src },
                origin,
            });
        }
        let exit = std::mem::replace(&mut before.exit, Exit::Jump(Block::new(first_block)));
        let exit_origin = std::mem::replace(&mut before.exit_origin, origin);
        let phis = call
            .results
            .iter()
            .zip(results)
            .map(|(&dst, sources)| Inst {
                op: Op::Phi { dst, sources },
                origin,
            });
        function.blocks.push(BasicBlock {
            insts: phis.collect(),
            exit,
            exit_origin,
        })
    }
}
