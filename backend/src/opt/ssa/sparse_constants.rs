//! Sparse conditional constant propagation, after Wegman and Zadeck.
//!
//! Every register starts as unseen and every block as unreachable. A value only ever falls, to a constant and then to
//! varying, and each fall revisits just the register's uses. A phi hears only from edges that can be taken.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Block, Const, Exit, Function, Op, Operand, Reg};
use crate::opt::rewrite::algebra;
use crate::opt::rewrite::edges::{self, PhiMove};
use crate::opt::rewrite::exits;
use crate::opt::{Context, Pass};

pub(crate) const SPARSE_CONSTANTS: Pass = Pass::new("sparse-constants", run);

#[derive(Clone, Copy, Default, PartialEq)]
enum Lattice<T> {
    #[default]
    Unseen,
    Only(T),
    Varying,
}

impl<T: Copy + PartialEq> Lattice<T> {
    /// Tells whether that was a change.
    fn meet(&mut self, other: Self) -> bool {
        let falls = other != Self::Unseen && other != *self && *self != Self::Varying;
        if falls {
            *self = if *self == Self::Unseen {
                other
            } else {
                Self::Varying
            };
        }
        falls
    }
}

#[derive(Clone, Copy)]
enum Work<'a> {
    Op(&'a Op),
    Move(&'a PhiMove),
    Exit,
}

fn run(function: &mut Function, _: &mut Context<'_>) {
    let values = solve(function);
    let value = |reg: Reg| known(&values, reg);
    for block in function.blocks.values_mut() {
        let phis = block.phi_count();
        for inst in &mut block.insts {
            match *inst.op.defs() {
                [dst] if value(dst) != dst.into() => {
                    inst.op = Op::Copy {
                        dst,
                        src: value(dst),
                    }
                }
                _ => inst.op.substitute(value),
            }
        }
        block.insts[..phis].sort_by_key(|inst| !inst.op.is_phi());
        block.exit.substitute(value);
    }
    exits::remove_unreachable(function);
}

fn known(values: &SecondaryMap<Reg, Lattice<Const>>, reg: Reg) -> Operand {
    if let Lattice::Only(value) = values[reg] {
        value.into()
    } else {
        reg.into()
    }
}

fn solve(function: &Function) -> SecondaryMap<Reg, Lattice<Const>> {
    let moves = edges::phi_moves(function);
    let work_in = |block: Block| {
        let ops = function.blocks[block]
            .insts
            .iter()
            .filter(|inst| !inst.op.is_phi())
            .map(|inst| Work::Op(&inst.op));
        ops.chain([Work::Exit]).map(move |work| (block, work))
    };
    let mut values = SecondaryMap::<Reg, Lattice<Const>>::with_capacity(function.regs.len());
    function
        .parameters
        .iter()
        .for_each(|&reg| values[reg] = Lattice::Varying);
    // Only a use that has seen a constant has anything left to learn.
    let mut watchers = SecondaryMap::<Reg, SmallVec<[(Block, Work<'_>); 1]>>::new();
    let (mut targets, mut is_reached) = (
        SecondaryMap::<Block, Lattice<Block>>::new(),
        SecondaryMap::<Block, bool>::new(),
    );
    let mut worklist: Vec<_> = work_in(Function::ENTRY)
        .rev()
        .map(|it| (it, true))
        .collect();
    while let Some(((block, work), is_first)) = worklist.pop() {
        let mut watch = |&reg: &Reg| {
            if is_first && values[reg] != Lattice::Varying {
                watchers[reg].push((block, work));
            }
        };
        let of = |operand| {
            if let Operand::Const(value) = operand {
                Lattice::Only(value)
            } else {
                Lattice::Varying
            }
        };
        let (defs, value) = match work {
            Work::Op(op) => {
                op.for_each_use(watch);
                let value = match *op {
                    Op::Copy { .. }
                    | Op::Unary { .. }
                    | Op::Binary { .. }
                    | Op::Compare { .. }
                    | Op::Forget(_) => {
                        let (mut op, ty) = (op.clone(), function.regs[op.defs()[0]].ty);
                        op.substitute(|reg| known(&values, reg));
                        if let Op::Copy { src, .. } = op {
                            of(src)
                        } else {
                            algebra::folded(&op, ty).map_or(Lattice::Varying, Lattice::Only)
                        }
                    }
                    _ => Lattice::Varying,
                };
                (op.defs(), value)
            }
            Work::Move(it) => {
                it.source.as_reg().iter().for_each(&mut watch);
                (
                    std::slice::from_ref(&it.dst),
                    it.source.as_reg().map_or(of(it.source), |reg| values[reg]),
                )
            }
            Work::Exit => {
                let mut exit: Exit = function.blocks[block].exit.clone();
                exit.for_each_use(watch);
                exit.substitute(|reg| known(&values, reg));
                if targets[block].meet(
                    exits::known_target(function, &exit).map_or(Lattice::Varying, Lattice::Only),
                ) {
                    let is_taken =
                        |to: Block| [Lattice::Varying, Lattice::Only(to)].contains(&targets[block]);
                    for to in exit.successors().into_iter().filter(|&to| is_taken(to)) {
                        if !std::mem::replace(&mut is_reached[to], true) {
                            worklist.extend(work_in(to).rev().map(|it| (it, true)));
                        }
                    }
                    // These are taken first, so every register has a value before anything reads it.
                    worklist.extend(
                        moves[block]
                            .iter()
                            .filter(|it| is_taken(it.to))
                            .map(|it| ((block, Work::Move(it)), true)),
                    );
                }
                continue;
            }
        };
        for &reg in defs {
            if values[reg].meet(value) {
                worklist.extend(watchers[reg].iter().map(|&it| (it, false)));
            }
        }
    }
    values
}
