//! Calls whose result is returned at once.
//!
//! A function that calls itself so becomes a loop. That works too if the result is first added to or multiplied by
//! something: an accumulator collects those operands. Any other such call reuses the frame.

use smallvec::SmallVec;

use crate::ir::{BasicBlock, BinaryOp, Block, Call, Callee, Exit, Function, Inst, Op, Operand};
use crate::opt::facts::alias::{Aliases, Root};
use crate::opt::facts::program::Isolated;
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass, ssa};

pub(crate) const TAIL_RECURSION: Pass = Pass::new("tail-recursion", remove_recursion);

pub(crate) const TAIL_CALLS: Pass = Pass::new("tail-calls", reuse_frame);

const ARGUMENT_REGISTERS: u64 = 8;
/// How many blocks of nothing but phis may lie between a call and the `return`.
const LONGEST_WAY: usize = 8;

struct Site {
    block: Block,
    call: Box<Call>,
    /// What is done to the result before it is returned.
    pending: Option<(BinaryOp, Operand)>,
}

impl Site {
    fn at(function: &Function, block: Block) -> Option<Self> {
        let (call, pending, result) = match &function.blocks[block].insts[..] {
            [
                ..,
                Inst {
                    op: Op::Call(call), ..
                },
            ] => (call, None, &call.results[..]),
            [
                ..,
                Inst {
                    op: Op::Call(call), ..
                },
                Inst {
                    op:
                        Op::Binary {
                            dst,
                            op,
                            left,
                            right,
                        },
                    ..
                },
            ] => {
                let result = Operand::Reg(*call.results.first()?);
                let other = if *left == result { *right } else { *left };
                let is_associative = matches!(op, BinaryOp::Add | BinaryOp::Mul)
                    && !function.regs[*dst].ty.is_float();
                (is_associative && (*left == result) != (*right == result)).then_some(())?;
                (call, Some((*op, other)), std::slice::from_ref(dst))
            }
            _ => return None,
        };
        let returned = returned_after(function, block)?;
        let is_passed_on = returned.is_empty()
            || returned
                .iter()
                .copied()
                .eq(result.iter().map(|&reg| reg.into()));
        is_passed_on.then(|| Self {
            block,
            call: call.clone(),
            pending: pending.filter(|_| !returned.is_empty()),
        })
    }

    /// Takes the call and what follows it out of the block.
    fn cut(&self, function: &mut Function, exit: Exit) {
        let block = &mut function.blocks[self.block];
        while let Some(inst) = block.insts.pop() {
            if matches!(inst.op, Op::Call(_)) {
                (block.exit, block.exit_origin) = (exit, inst.origin);
                return;
            }
        }
    }
}

/// What the function returns if it does nothing else after this block.
fn returned_after(function: &Function, block: Block) -> Option<SmallVec<[Operand; 2]>> {
    let mut path = vec![block];
    let mut values = loop {
        match &function.blocks[path[path.len() - 1]].exit {
            Exit::Return(values) => break values.clone(),
            &Exit::Jump(next)
                if path.len() < LONGEST_WAY
                    && function.blocks[next].insts.iter().all(|it| it.op.is_phi()) =>
            {
                path.push(next)
            }
            _ => return None,
        }
    };
    for edge in path.windows(2).rev() {
        for value in &mut values {
            let phi = function.blocks[edge[1]]
                .insts
                .iter()
                .find(|phi| *value == phi.op.defs()[0].into());
            if let Some(Op::Phi { sources, .. }) = phi.map(|phi| &phi.op) {
                *value = edges::source_from(sources, edge[0])?;
            }
        }
    }
    Some(values)
}

/// There are none if the callee might be handed a pointer into the frame.
fn sites(function: &Function, is_wanted: impl Fn(&Site) -> bool) -> Vec<Site> {
    let sites: Vec<_> = function
        .blocks
        .keys()
        .filter_map(|block| Site::at(function, block))
        .filter(is_wanted)
        .collect();
    let needs_frame = || {
        let aliases = Aliases::new(function, &Isolated);
        function
            .slots
            .keys()
            .any(|slot| aliases.escapes(Root::Slot(slot)))
            || !function.has_fixed_frame()
    };
    if sites.is_empty() || needs_frame() {
        Vec::new()
    } else {
        sites
    }
}

fn remove_recursion(function: &mut Function, context: &mut Context<'_>) {
    let is_self = |call: &Call| matches!(call.callee, Callee::Direct(it) if function.globals[it].name == function.name);
    let mut sites = sites(function, |site| {
        is_self(&site.call) && function.accepts(function, &site.call)
    });
    let operator = sites.iter().find_map(|site| site.pending).map(|(op, _)| op);
    sites.retain(|site| site.pending.is_none_or(|(op, _)| Some(op) == operator));
    if sites.is_empty() {
        return;
    }
    // The entry may have no predecessor, so its code moves to the top of the loop.
    let (top, origin) = (function.blocks.next_key(), function.origin);
    let accumulator = operator.map(|op| (op, function.temporary(function.results[0])));
    for site in &sites {
        site.cut(function, Exit::Jump(top));
        let mut code = Emitter::new(function, function.blocks[site.block].exit_origin);
        context.remark(code.origin, "tail recursion became a loop");
        if let (Some((op, dst)), Some((_, right))) = (accumulator, site.pending) {
            code.push(Op::Binary {
                dst,
                op,
                left: dst.into(),
                right,
            });
        }
        let parameters = code.function.parameters.clone();
        let saved: Vec<_> = parameters
            .iter()
            .map(|&reg| code.function.version_of(reg))
            .collect();
        saved
            .iter()
            .zip(&site.call.arguments)
            .for_each(|(&dst, &src)| code.push(Op::Copy { dst, src }));
        parameters.iter().zip(saved).for_each(|(&dst, src)| {
            code.push(Op::Copy {
                dst,
                src: src.into(),
            })
        });
        code.append_to(site.block);
    }
    let body = std::mem::replace(
        &mut function.blocks[Function::ENTRY],
        BasicBlock::empty(Exit::Jump(top), origin),
    );
    function.blocks.push(body);
    for (from, _) in function
        .blocks
        .values_mut()
        .flat_map(BasicBlock::phis_mut)
        .flat_map(|(_, sources)| sources)
    {
        *from = if *from == Function::ENTRY { top } else { *from };
    }
    if let Some((op, total)) = accumulator {
        let neutral = Operand::int(function.results[0], (op == BinaryOp::Mul).into());
        function.blocks[Function::ENTRY].insts.push(Inst {
            op: Op::Copy {
                dst: total,
                src: neutral,
            },
            origin,
        });
        for block in function.blocks.values_mut() {
            if let Exit::Return(values) = &mut block.exit
                && let Some(value) = values.first_mut()
            {
                let right = std::mem::replace(value, total.into());
                block.insts.push(Inst {
                    op: Op::Binary {
                        dst: total,
                        op,
                        left: total.into(),
                        right,
                    },
                    origin: block.exit_origin,
                });
            }
        }
    }
    ssa::construct(function);
}

fn reuse_frame(function: &mut Function, context: &mut Context<'_>) {
    let word = function.target.word_bytes();
    // A variadic pair of registers may need one more, to start at an even number.
    let registers = |&argument: &Operand| {
        if function.type_of(argument).bytes() > word {
            3
        } else {
            1
        }
    };
    let fits =
        |call: &Call| call.arguments.iter().map(registers).sum::<u64>() <= ARGUMENT_REGISTERS;
    for mut site in sites(function, |site| site.pending.is_none() && fits(&site.call)) {
        site.call.results.clear();
        site.cut(function, Exit::TailCall(site.call.clone()));
        context.remark(function.blocks[site.block].exit_origin, "tail call");
    }
    edges::prune(function);
}
