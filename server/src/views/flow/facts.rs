//! Solves a dataflow problem, and puts its facts into words.

use std::hash::Hash;
use std::ops::ControlFlow;

use glassc_backend::Checkpoint;
use glassc_backend::analysis::{
    self, Analysis, AvailableCopy, BitSet, Cfg, ConstantPropagation, Constants, Definition,
    Direction, Expression, GenKill, Solution,
};
use glassc_backend::ir::{BinaryOp, Block, Function, Names, Op, Reg};
use rustc_hash::FxHashSet;

use super::dataflow::Problem;
use super::sets::SetWriter;

const MAX_STEPS_SHOWN: usize = 2000;

#[derive(Default)]
pub(super) struct Facts {
    /// In the order of the function's blocks.
    pub(super) blocks: Vec<BlockFacts>,
    /// The first of the solver's steps, if they were asked for.
    pub(super) steps: Vec<Step>,
    pub(super) step_count: usize,
}

pub(super) struct BlockFacts {
    pub(super) generated: String,
    pub(super) killed: String,
    pub(super) at_entry: String,
    pub(super) at_exit: String,
    /// For each instruction, what holds after it.
    pub(super) after: Vec<String>,
    /// For each instruction, the name by which facts refer to it. Empty if they refer to none.
    pub(super) labels: Vec<String>,
    pub(super) is_reached: bool,
}

pub(super) struct Step {
    pub(super) round: usize,
    pub(super) block: Block,
    /// The sets in the order in which they are computed, or `None` if neither changed.
    pub(super) sets: Option<String>,
}

pub(super) struct Describer<'a> {
    pub(super) function: &'a Function,
    pub(super) names: &'a Names<'a>,
    pub(super) cfg: &'a Cfg,
    pub(super) sets: &'a SetWriter,
    pub(super) with_steps: bool,
    pub(super) checkpoint: Checkpoint<'a>,
}

impl Describer<'_> {
    pub(super) fn describe(&self, problem: Problem) -> Facts {
        let (function, names) = (self.function, self.names);
        match problem {
            Problem::Live => self.gen_kill(&analysis::live_variables(function), |_, reg| {
                names.reg(reg).into()
            }),
            Problem::Reaching => self.reaching(),
            Problem::Available => self.gen_kill(
                &analysis::available_expressions(function, |_| true),
                |_, it| infix(names, it),
            ),
            Problem::Copies => self.gen_kill(
                &analysis::available_copies(function),
                |_, AvailableCopy { dst, src }| format!("{} = {}", names.reg(dst), names.reg(src)),
            ),
            Problem::Constants => self.constants(),
        }
    }

    /// Variables, and the temporaries that outlast their block. Facts about the rest would bury those.
    fn notable_registers(&self) -> impl Fn(Reg) -> bool {
        let live = analysis::live_variables(self.function);
        let solution = analysis::solve(self.cfg, &live, self.checkpoint);
        let mut crossing = live.top();
        self.cfg
            .blocks()
            .for_each(|block| crossing.union_with(solution.at_exit(block)));
        move |reg| self.function.regs[reg].variable.is_some() || live.holds(reg, &crossing)
    }

    fn solve<A: Analysis>(
        &self,
        analysis: &A,
        write: impl Fn(&A::Fact) -> String,
    ) -> (Solution<A::Fact>, Facts) {
        let mut facts = Facts::default();
        let solution = analysis::solve_watched(self.cfg, analysis, |visit| {
            (self.checkpoint)();
            facts.step_count += 1;
            if self.with_steps && facts.steps.len() < MAX_STEPS_SHOWN {
                let sets = visit.changed.then(|| match analysis.direction() {
                    Direction::Forward => {
                        format!("in {}  out {}", write(visit.at_entry), write(visit.at_exit))
                    }
                    Direction::Backward => {
                        format!("out {}  in {}", write(visit.at_exit), write(visit.at_entry))
                    }
                });
                facts.steps.push(Step {
                    round: visit.round,
                    block: visit.block,
                    sets,
                });
            }
            ControlFlow::Continue(())
        });
        (solution.expect("nothing stops the solver"), facts)
    }

    fn gen_kill<F: Copy + Eq + Hash>(
        &self,
        problem: &GenKill<F>,
        name: impl Fn(usize, F) -> String,
    ) -> Facts {
        let names: Vec<_> = problem
            .facts()
            .iter()
            .enumerate()
            .map(|(number, &fact)| name(number, fact))
            .collect();
        let write = |set: &BitSet| self.sets.write(set.ones().map(|number| &names[number]));
        let (solution, facts) = self.solve(problem, write);
        let describe = |block| {
            (self.checkpoint)();
            let mut flowing_in = Vec::new();
            problem.replay(&solution, block, |_, set| flowing_in.push(write(set)));
            // Going forward, the first set is the block's `in`. Going backward, it is its `out`.
            let mut after = flowing_in.split_off(1);
            if problem.direction() == Direction::Backward {
                after.reverse();
            }
            let (generated, killed) = problem.gen_and_kill(block);
            BlockFacts {
                generated: write(&generated),
                killed: write(&killed),
                at_entry: write(solution.at_entry(block)),
                at_exit: write(solution.at_exit(block)),
                after,
                labels: Vec::new(),
                is_reached: self.cfg.is_reachable(block),
            }
        };
        Facts {
            blocks: self.cfg.blocks().map(describe).collect(),
            ..facts
        }
    }

    fn reaching(&self) -> Facts {
        let problem = analysis::reaching_definitions(self.function, self.notable_registers());
        let mut facts = self.gen_kill(&problem, |number, it| {
            format!("d{}:{}", number + 1, self.names.reg(it.reg))
        });
        for ((block, data), facts) in self.function.blocks.iter().zip(&mut facts.blocks) {
            for (index, inst) in data.insts.iter().enumerate() {
                let point = Some(analysis::Point { block, index });
                let numbers = inst
                    .op
                    .defs()
                    .iter()
                    .filter_map(|&reg| problem.number(Definition { reg, point }));
                facts
                    .labels
                    .push(numbers.map(|number| format!("d{}: ", number + 1)).collect());
            }
        }
        facts
    }

    fn constants(&self) -> Facts {
        let is_notable = self.notable_registers();
        let pair = |(reg, value)| format!("{} = {value}", self.names.reg(reg));
        let write_with = |known: Option<&Constants>, also: &[Reg]| {
            let Some(known) = known else {
                return "unreachable".into();
            };
            // The search for notable registers has a limit too.
            let mut rest = known.iter();
            let first = rest.by_ref().take(8 * self.sets.limit);
            let shown: Vec<_> = first
                .filter(|(reg, _)| is_notable(*reg) || also.contains(reg))
                .collect();
            self.sets
                .write_some(shown.into_iter().map(pair), rest.next().is_some())
        };
        let write = |known: &Option<Constants>| write_with(known.as_ref(), &[]);
        let (solution, facts) = self.solve(&ConstantPropagation::new(self.function), write);
        let describe = |block| {
            (self.checkpoint)();
            let ops = || {
                self.function.blocks[block]
                    .insts
                    .iter()
                    .map(|inst| &inst.op)
            };
            let mut known = solution.at_entry(block).clone();
            let step = |op: &Op| {
                known
                    .iter_mut()
                    .for_each(|known| known.step(self.function, op));
                write_with(known.as_ref(), op.defs())
            };
            let after = ops().map(step).collect();
            let mut seen = FxHashSet::default();
            let assigned: Vec<Reg> = ops()
                .flat_map(Op::defs)
                .copied()
                .filter(|&it| is_notable(it) && seen.insert(it))
                .collect();
            let value = |reg: Reg| known.as_ref()?.value(reg.into());
            BlockFacts {
                generated: self.sets.write(
                    assigned
                        .iter()
                        .filter_map(|&reg| Some(pair((reg, value(reg)?)))),
                ),
                killed: self
                    .sets
                    .write(assigned.iter().map(|&reg| self.names.reg(reg))),
                at_entry: write(solution.at_entry(block)),
                at_exit: write(&known),
                after,
                labels: Vec::new(),
                is_reached: known.is_some(),
            }
        };
        Facts {
            blocks: self.cfg.blocks().map(describe).collect(),
            ..facts
        }
    }
}

/// An expression without a comma, which in a set would look like its end.
fn infix(names: &Names<'_>, expression: Expression) -> String {
    let (left, operator, right) = match expression {
        Expression::Unary(op, operand, _) => return format!("{op} {}", names.operand(operand)),
        Expression::AddressOf(address) => return format!("address {}", names.address(address)),
        Expression::Load(_, address) => return format!("load {}", names.address(address)),
        Expression::Compare(test, left, right) => (left, test.spelling(), right),
        Expression::Binary(op, left, right) => {
            let operator = match op {
                BinaryOp::Add | BinaryOp::Offset => "+",
                BinaryOp::Sub => "-",
                BinaryOp::Mul => "*",
                BinaryOp::Div => "/",
                BinaryOp::Rem => "%",
                BinaryOp::And => "&",
                BinaryOp::Or => "|",
                BinaryOp::Xor => "^",
                BinaryOp::Shl => "<<",
                BinaryOp::Shr => ">>",
                _ => op.spelling(),
            };
            (left, operator, right)
        }
    };
    format!(
        "{} {operator} {}",
        names.operand(left),
        names.operand(right)
    )
}
