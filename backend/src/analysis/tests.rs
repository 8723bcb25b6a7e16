//! The analyses against their definitions in terms of paths, on random graphs.

use std::collections::BTreeSet;

use cranelift_entity::{EntityRef, PrimaryMap};
use fastrand::Rng;
use glassc_hir::Target;

use super::*;
use crate::ir::{BasicBlock, BinaryOp, Const, Exit, Inst, Origin, RegInfo, Test, Type};

const REGS: usize = 4;

/// Its jumps go anywhere, so many have irreducible loops, endless loops and unreachable blocks.
fn random_function(rng: &mut Rng) -> Function {
    let count = rng.usize(2..10);
    let reg = |rng: &mut Rng| Reg::new(rng.usize(..REGS));
    let operand = |rng: &mut Rng| {
        if rng.bool() {
            Operand::Reg(reg(rng))
        } else {
            Operand::Const(Const {
                ty: Type::I32,
                bits: rng.i64(0..2),
            })
        }
    };
    let target = |rng: &mut Rng| Block::new(rng.usize(1..count));
    let mut blocks = PrimaryMap::new();
    for _ in 0..count {
        let inst = |rng: &mut Rng| match rng.bool() {
            true => Op::Copy {
                dst: reg(rng),
                src: operand(rng),
            },
            false => Op::Binary {
                dst: reg(rng),
                op: BinaryOp::Add,
                left: operand(rng),
                right: operand(rng),
            },
        };
        let insts = (0..rng.usize(..4))
            .map(|_| Inst {
                op: inst(rng),
                origin: Origin::default(),
            })
            .collect();
        let exit = match rng.usize(..8) {
            0 => Exit::Return([operand(rng)].into_iter().collect()),
            1..3 => Exit::Jump(target(rng)),
            _ => {
                let (left, right) = (operand(rng), operand(rng));
                Exit::Branch {
                    test: Test::Lt,
                    left,
                    right,
                    then: target(rng),
                    otherwise: target(rng),
                }
            }
        };
        blocks.push(BasicBlock {
            insts,
            exit,
            exit_origin: Origin::default(),
        });
    }
    Function {
        name: "f".into(),
        target: Target::Rv64,
        parameters: vec![Reg::new(0)],
        variadic: false,
        results: [Type::I32].into_iter().collect(),
        regs: (0..REGS)
            .map(|_| RegInfo {
                ty: Type::I32,
                variable: None,
            })
            .collect(),
        slots: PrimaryMap::new(),
        globals: PrimaryMap::new(),
        blocks,
        origin: Origin::default(),
        inlined: Vec::new(),
    }
}

fn for_random_functions(check: impl Fn(&Function, &Cfg)) {
    for seed in 0..400 {
        let function = random_function(&mut Rng::with_seed(seed));
        check(&function, &Cfg::new(&function));
    }
}

/// Everything that can be reached from `starts`, themselves included.
fn closure<T: Ord + Copy>(
    starts: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> Vec<T>,
) -> BTreeSet<T> {
    let (mut seen, mut stack) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(item) = stack.pop() {
        if seen.insert(item) {
            stack.extend(next(item));
        }
    }
    seen
}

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

/// The points that a path from `starts` arrives at, if it cannot get past an operation that `stops` it.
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
    let mut found = false;
    match op_at(function, point) {
        Some(op) => op.for_each_use(|&used| found |= used == reg),
        None => function.blocks[point.block]
            .exit
            .for_each_use(|&used| found |= used == reg),
    }
    found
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
        let mut ends = [
            solution.at_entry(block).clone(),
            solution.at_exit(block).clone(),
        ];
        if problem.direction() == Direction::Backward {
            ends.reverse();
        }
        let (generated, killed) = problem.gen_and_kill(block);
        ends[0].difference_with(&killed);
        ends[0].union_with(&generated);
        assert_eq!(ends[0], ends[1]);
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
        .filter(|&it| op_at(function, it).is_some_and(&kills));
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
fn expressions_and_copies_are_available_if_no_path_lacks_them() {
    for_random_functions(|function, cfg| {
        compare(
            cfg,
            &available_expressions(function, |_| true),
            |expression| {
                let Expression::Binary(_, left, right) = expression else {
                    unreachable!()
                };
                let kills = move |op: &Op| [left, right].contains(&Operand::Reg(op.defs()[0]));
                on_every_path(
                    function,
                    move |op| Expression::of(function, op) == Some(expression),
                    kills,
                )
            },
        );
        compare(
            cfg,
            &available_copies(function),
            |AvailableCopy { dst, src }| {
                let is_copy = move |op: &Op| {
                    *op == Op::Copy {
                        dst,
                        src: Operand::Reg(src),
                    }
                };
                on_every_path(function, is_copy, move |op| {
                    !is_copy(op) && [dst, src].contains(&op.defs()[0])
                })
            },
        );
    });
}

#[test]
fn constants_hold_on_every_run() {
    let claims = std::cell::Cell::new(0);
    for_random_functions(|function, cfg| {
        let solution = solve(cfg, &ConstantPropagation::new(function), &|| ());
        for seed in 0..8 {
            let mut rng = Rng::with_seed(seed);
            let mut values = [(); REGS].map(|()| rng.i32(-2..3));
            let value = |values: &[i32], operand| match operand {
                Operand::Reg(reg) => values[reg.index()],
                Operand::Const(constant) => constant.bits as i32,
            };
            let mut block = Function::ENTRY;
            for _ in 0..30 {
                for (reg, constant) in solution
                    .at_entry(block)
                    .as_ref()
                    .expect("a run got here")
                    .iter()
                {
                    assert_eq!(constant.bits, values[reg.index()].into());
                    claims.set(claims.get() + 1);
                }
                for inst in &function.blocks[block].insts {
                    values[inst.op.defs()[0].index()] = match inst.op {
                        Op::Copy { src, .. } => value(&values, src),
                        Op::Binary { left, right, .. } => {
                            value(&values, left).wrapping_add(value(&values, right))
                        }
                        _ => unreachable!(),
                    };
                }
                block = match function.blocks[block].exit {
                    Exit::Branch {
                        left, right, then, ..
                    } if value(&values, left) < value(&values, right) => then,
                    Exit::Branch {
                        otherwise: next, ..
                    }
                    | Exit::Jump(next) => next,
                    _ => break,
                };
            }
        }
    });
    assert!(claims.get() > 10_000);
}

#[test]
fn dominators_frontiers_and_loops_meet_their_definitions() {
    for_random_functions(|_, cfg| {
        let dominators = Dominators::new(cfg);
        let (frontiers, loops) = (dominators.frontiers(cfg), Loops::new(cfg, &dominators));
        let dominates = |a, b| {
            let avoiding = closure([Function::ENTRY], |it| {
                if it == a {
                    vec![]
                } else {
                    cfg.successors(it).to_vec()
                }
            });
            cfg.is_reachable(b) && (a == b || !avoiding.contains(&b))
        };
        let mut depths = vec![0; cfg.block_count()];
        for a in cfg.blocks() {
            for b in cfg.blocks() {
                assert_eq!(dominators.dominates(a, b), dominates(a, b), "{a} over {b}");
                let ends = cfg.predecessors(b).iter().any(|&it| dominates(a, it))
                    && (a == b || !dominates(a, b));
                assert_eq!(
                    frontiers[a.index()].contains(&b),
                    ends,
                    "{b} in the frontier of {a}"
                );
            }
            let latches = cfg
                .predecessors(a)
                .iter()
                .copied()
                .filter(|&from| dominates(a, from));
            let mut body = closure(latches, |it| {
                if it == a {
                    vec![]
                } else {
                    cfg.predecessors(it).to_vec()
                }
            });
            body.retain(|&block| cfg.is_reachable(block));
            let id = loops.with_header(a);
            assert_eq!(
                id.map_or(BTreeSet::new(), |id| loops
                    .blocks(id)
                    .iter()
                    .copied()
                    .collect()),
                body
            );
            assert!(id.is_none_or(|id| {
                cfg.blocks()
                    .all(|it| loops.contains(id, it) == body.contains(&it))
            }));
            body.iter().for_each(|block| depths[block.index()] += 1);
        }
        assert_eq!(
            Vec::from_iter(cfg.blocks().map(|block| loops.depth(block))),
            depths
        );
    });
}

#[test]
fn a_deep_nest_of_loops_needs_no_deep_stack() {
    // Block i heads a loop whose latch is block `last + 1 - i`.
    let last = 40_000;
    let cfg = Cfg::from_successors(last + 2, |block: Block| {
        let index = block.index();
        let back = (index > last / 2 && index <= last).then(|| last + 1 - index);
        back.into_iter()
            .chain((index <= last).then_some(index + 1))
            .map(Block::new)
    });
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    assert_eq!(loops.depth(Block::new(last / 2)), 20_000);
}

#[test]
fn bit_sets_behave_as_sets() {
    for (seed, capacity) in (0..).zip([1, 64, 65, 1024, 1025, 20_000]) {
        let mut rng = Rng::with_seed(seed);
        let mut sets = vec![(BitSet::new(capacity), BTreeSet::new()); 3];
        assert!(BitSet::full(capacity).ones().eq(0..capacity));
        for _ in 0..1000 {
            let (other, other_model) = sets[rng.usize(..3)].clone();
            let (set, model) = &mut sets[rng.usize(..3)];
            let number = rng.usize(..capacity);
            match rng.usize(..12) {
                0 => {
                    set.intersect_with(&other);
                    *model = &*model & &other_model;
                }
                1 => {
                    set.difference_with(&other);
                    *model = &*model - &other_model;
                }
                2..5 => {
                    set.union_with(&other);
                    *model = &*model | &other_model;
                }
                5..7 => set.remove(model.pop_first().unwrap_or(number)),
                _ => {
                    set.insert(number);
                    model.insert(number);
                }
            }
            assert!(set.ones().eq(model.iter().copied()));
            assert_eq!(
                (set.is_empty(), set.contains(number)),
                (model.is_empty(), model.contains(&number))
            );
            assert_eq!(*set == other, *model == other_model);
        }
    }
}

/// For each block after the entry, the numbers of the facts at its start and at its end, counted from 1.
fn numbered<F: Copy + Eq + std::hash::Hash>(
    function: &Function,
    problem: &GenKill<F>,
) -> Vec<[String; 2]> {
    let solution = solve(&Cfg::new(function), problem, &|| ());
    let text = |set: &BitSet| set.ones().map(|number| (number + 1).to_string()).collect();
    function
        .blocks
        .keys()
        .skip(1)
        .map(|block| [solution.at_entry(block), solution.at_exit(block)].map(text))
        .collect()
}

#[test]
fn reaching_definitions_of_a_loop_worked_by_hand() {
    let text = "function f(m, n) {
        B0:\n goto B1
        B1:\n i = sub m, 1\n j = n\n a = 1\n goto B2
        B2:\n i = add i, 1\n j = sub j, 1\n if i < j goto B3 else B4
        B3:\n a = 2\n goto B4
        B4:\n i = 3\n if j > 0 goto B2 else B5
        B5:\n return
    }";
    let function = crate::ir::parse(text).unwrap();
    let reaching = reaching_definitions(&function, |reg| !function.parameters.contains(&reg));
    let expected = [
        ["", "123"],
        ["123567", "3456"],
        ["3456", "456"],
        ["3456", "3567"],
        ["3567", "3567"],
    ];
    assert_eq!(numbered(&function, &reaching), expected);
}

#[test]
fn a_store_kills_loads_but_not_arithmetic() {
    let text = "function f(p: i64, a) {
        B0:\n x = load [p]\n y = mul a, 2\n goto B1
        B1:\n if x < y goto B2 else B3
        B2:\n store [p], a\n x = add x, 1\n goto B1
        B3:\n return
    }";
    let function = crate::ir::parse(text).unwrap();
    assert_eq!(
        numbered(&function, &available_expressions(&function, |_| true)),
        [["2", "2"]; 3]
    );
}

#[test]
fn phis_act_on_their_edges() {
    let text = "function f(n) {
        B0:\n goto B1
        B1:\n k = phi(B0: 1, B4: m)\n if k == 1 goto B2 else B3
        B2:\n if n > 0 goto B4 else B5
        B3:\n goto B4
        B4:\n m = phi(B2: k, B3: 2)\n goto B1
        B5:\n return
    }";
    let function = crate::ir::parse(text).unwrap();
    let live = [["1", "12"], ["12", "12"], ["1", "1"], ["1", "13"], ["", ""]];
    assert_eq!(numbered(&function, &live_variables(&function)), live);

    let constants = solve(
        &Cfg::new(&function),
        &ConstantPropagation::new(&function),
        &|| (),
    );
    assert_eq!(*constants.at_entry(Block::new(3)), None);
    let at_end = constants.at_exit(Block::new(4)).as_ref().unwrap();
    assert_eq!(
        Vec::from_iter(at_end.iter().map(|(reg, value)| (reg.index(), value.bits))),
        [(1, 1), (2, 1)]
    );
}
