//! Each dataflow analysis against a search of the paths that define it.

use std::cell::Cell;
use std::collections::BTreeSet;

use cranelift_entity::EntityRef;
use fastrand::Rng;

use super::random::{REGS, closure, for_random_functions};
use crate::analysis::*;
use crate::ir::{BasicBlock, Block, Exit, Function, Op, Operand, Reg};

const START: Point = Point {
    block: Function::ENTRY,
    index: 0,
};

fn op_at(function: &Function, point: Point) -> Option<&Op> {
    function.blocks[point.block]
        .insts
        .get(point.index)
        .map(|inst| &inst.op)
}

fn after(function: &Function, point: Point) -> Vec<Point> {
    match op_at(function, point) {
        Some(_) => vec![Point {
            index: point.index + 1,
            ..point
        }],
        None => function.blocks[point.block]
            .exit
            .successors()
            .iter()
            .map(|&block| Point { block, index: 0 })
            .collect(),
    }
}

/// The points that a path from `starts` arrives at, if it ends at an operation that `stops` it.
fn paths(
    function: &Function,
    starts: impl IntoIterator<Item = Point>,
    stops: impl Fn(&Op) -> bool,
) -> BTreeSet<Point> {
    closure(starts, |point| {
        if op_at(function, point).is_some_and(&stops) {
            vec![]
        } else {
            after(function, point)
        }
    })
}

fn reads(function: &Function, point: Point, reg: Reg) -> bool {
    match op_at(function, point) {
        Some(op) => op.uses().contains(&reg),
        None => function.blocks[point.block].exit.uses().contains(&reg),
    }
}

/// Checks each fact at each reachable point, and each block against its `gen` and `kill`.
fn compare<F, P>(cfg: &Cfg, problem: &GenKill<F>, expected: impl Fn(F) -> P)
where
    F: Copy + Eq + std::hash::Hash + std::fmt::Debug,
    P: Fn(Point) -> bool,
{
    let solution = solve(cfg, problem, &|| ());
    for &fact in problem.facts() {
        let holds_at = expected(fact);
        for &block in cfg.reverse_postorder() {
            problem.replay(&solution, block, |point, set| {
                assert_eq!(
                    problem.holds(fact, set),
                    holds_at(point),
                    "{fact:?} at {point:?}"
                );
            });
        }
    }

    for &block in cfg.reverse_postorder() {
        let (input, output) = match problem.direction() {
            Direction::Forward => (solution.at_entry(block), solution.at_exit(block)),
            Direction::Backward => (solution.at_exit(block), solution.at_entry(block)),
        };
        let (generated, killed) = problem.gen_and_kill(block);

        let mut expected = input.clone();
        expected.difference_with(&killed);
        expected.union_with(&generated);
        assert_eq!(*output, expected);
    }
}

/// The points that no path arrives at without the fact.
fn on_every_path<G: Fn(&Op) -> bool, K: Fn(&Op) -> bool>(
    function: &Function,
    generates: G,
    kills: K,
) -> impl Fn(Point) -> bool + use<G, K> {
    let killers = paths(function, [START], |_| false)
        .into_iter()
        .filter(|&point| op_at(function, point).is_some_and(&kills));
    let starts = killers
        .flat_map(|point| after(function, point))
        .chain([START]);
    let without = paths(function, starts, |op| generates(op) && !kills(op));
    move |point| !without.contains(&point)
}

#[test]
fn a_register_is_live_if_a_path_reads_it_before_writing_it() {
    for_random_functions(|function, cfg| {
        compare(cfg, &live_variables(function), |reg| {
            move |point| {
                let ahead = paths(function, after(function, point), |op| {
                    op.defs().contains(&reg)
                });
                ahead.into_iter().any(|point| reads(function, point, reg))
            }
        });
    });
}

#[test]
fn a_definition_reaches_as_far_as_a_path_without_another() {
    for_random_functions(|function, cfg| {
        compare(
            cfg,
            &reaching_definitions(function, |_| true),
            |Definition { reg, point }| {
                let mut starts = point.map_or(vec![START], |point| after(function, point));
                starts.retain(|start| cfg.is_reachable(start.block));
                let reached = paths(function, starts, |op| op.defs().contains(&reg));
                move |point| reached.contains(&point)
            },
        );
    });
}

#[test]
fn an_expression_is_available_if_no_path_lacks_it() {
    for_random_functions(|function, cfg| {
        let available = available_expressions(function, |_| true);

        compare(cfg, &available, |expression| {
            let Expression::Binary(_, left, right) = expression else {
                unreachable!("the functions only add")
            };
            let computes = move |op: &Op| Expression::of(function, op) == Some(expression);
            let kills = move |op: &Op| [left, right].contains(&Operand::Reg(op.defs()[0]));
            on_every_path(function, computes, kills)
        });
    });
}

#[test]
fn a_copy_is_available_if_no_path_lacks_it() {
    for_random_functions(|function, cfg| {
        let available = available_copies(function);

        compare(cfg, &available, |AvailableCopy { dst, src }| {
            let is_copy = move |op: &Op| {
                *op == Op::Copy {
                    dst,
                    src: src.into(),
                }
            };
            let kills = move |op: &Op| !is_copy(op) && [dst, src].contains(&op.defs()[0]);
            on_every_path(function, is_copy, kills)
        });
    });
}

#[test]
fn constants_hold_on_every_run() {
    let claims = Cell::new(0);

    for_random_functions(|function, cfg| {
        let solution = solve(cfg, &ConstantPropagation::new(function), &|| ());

        for seed in 0..8 {
            let mut machine = Machine::new(&mut Rng::with_seed(seed));
            let mut block = Function::ENTRY;

            for _ in 0..30 {
                let known = solution.at_entry(block).as_ref().expect("a run got here");
                for (reg, constant) in known.iter() {
                    assert_eq!(constant.bits, machine.value(reg.into()).into());
                    claims.set(claims.get() + 1);
                }

                match machine.run(&function.blocks[block]) {
                    Some(next) => block = next,
                    None => break,
                }
            }
        }
    });
    assert!(claims.get() > 10_000);
}

/// Runs the blocks of a random function.
struct Machine {
    regs: [i32; REGS],
}

impl Machine {
    fn new(rng: &mut Rng) -> Self {
        Self {
            regs: std::array::from_fn(|_| rng.i32(-2..3)),
        }
    }

    fn value(&self, operand: Operand) -> i32 {
        match operand {
            Operand::Reg(reg) => self.regs[reg.index()],
            Operand::Const(constant) => constant.bits as i32,
        }
    }

    /// Gives the next block, unless this one returns.
    fn run(&mut self, block: &BasicBlock) -> Option<Block> {
        for inst in &block.insts {
            self.regs[inst.op.defs()[0].index()] = match inst.op {
                Op::Copy { src, .. } => self.value(src),
                Op::Binary { left, right, .. } => self.value(left).wrapping_add(self.value(right)),
                _ => unreachable!("the functions only copy and add"),
            };
        }

        match block.exit {
            Exit::Branch {
                left, right, then, ..
            } if self.value(left) < self.value(right) => Some(then),
            Exit::Branch {
                otherwise: next, ..
            }
            | Exit::Jump(next) => Some(next),
            _ => None,
        }
    }
}
