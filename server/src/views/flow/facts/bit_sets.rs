//! Describes the problems that have `gen` and `kill` sets. They differ only in what a fact is:
//!
//! ```text
//! live         a
//! reaching     d4:a
//! available    a % b
//! copies       a = b
//! ```

use std::hash::Hash;

use glassc_backend::analysis::{
    self, Analysis, AvailableCopy, BitSet, Definition, Direction, Expression, GenKill, Point,
};
use glassc_backend::ir::{BinaryOp, Names};

use super::solver::{Solved, Solver};
use super::{BlockFacts, Facts};

pub(super) fn live(solver: &Solver<'_>) -> Facts {
    let names = &solver.flow.names;
    let problem = analysis::live_variables(solver.flow.function());
    describe(solver, &problem, |_, reg| names.reg(reg).into())
}

pub(super) fn available(solver: &Solver<'_>) -> Facts {
    let names = &solver.flow.names;
    let problem = analysis::available_expressions(solver.flow.function(), |_| true);
    describe(solver, &problem, |_, expression| infix(names, expression))
}

pub(super) fn copies(solver: &Solver<'_>) -> Facts {
    let names = &solver.flow.names;
    let problem = analysis::available_copies(solver.flow.function());
    describe(solver, &problem, |_, AvailableCopy { dst, src }| {
        format!("{} = {}", names.reg(dst), names.reg(src))
    })
}

pub(super) fn reaching(solver: &Solver<'_>) -> Facts {
    let names = &solver.flow.names;
    let function = solver.flow.function();
    let problem = analysis::reaching_definitions(function, solver.notable_registers());
    let mut facts = describe(solver, &problem, |number, definition| {
        format!("d{}:{}", number + 1, names.reg(definition.reg))
    });

    // Each instruction is labelled with the numbers of its definitions.
    for ((block, data), block_facts) in function.blocks.iter().zip(&mut facts.blocks) {
        for (index, inst) in data.insts.iter().enumerate() {
            let point = Some(Point { block, index });
            let mut label = String::new();
            for &reg in inst.op.defs() {
                if let Some(number) = problem.number(Definition { reg, point }) {
                    label += &format!("d{}: ", number + 1);
                }
            }
            block_facts.labels.push(label);
        }
    }
    facts
}

/// `name` gives the text of a fact from its number and the fact itself.
fn describe<F: Copy + Eq + Hash>(
    solver: &Solver<'_>,
    problem: &GenKill<F>,
    name: impl Fn(usize, F) -> String,
) -> Facts {
    let flow = solver.flow;
    let numbered = problem.facts().iter().enumerate();
    let names: Vec<_> = numbered.map(|(number, &fact)| name(number, fact)).collect();
    let write = |set: &BitSet| flow.sets.write(set.ones().map(|number| &names[number]));

    let Solved { solution, steps } = solver.solve(problem, write);

    let mut blocks = Vec::new();
    for block in flow.cfg.blocks() {
        (solver.checkpoint)();

        // The first set that flows into an instruction is the block's `in` if the problem goes
        // forward, and its `out` if not. Each of the others holds after one instruction.
        let mut flowing_in = Vec::new();
        problem.replay(&solution, block, |_, set| flowing_in.push(write(set)));
        let mut after = flowing_in.split_off(1);
        if problem.direction() == Direction::Backward {
            after.reverse();
        }
        after.push(write(solution.at_exit(block)));

        let (generated, killed) = problem.gen_and_kill(block);
        blocks.push(BlockFacts {
            working: vec![
                format!("gen  {}", write(&generated)),
                format!("kill {}", write(&killed)),
            ],
            at_entry: write(solution.at_entry(block)),
            at_exit: write(solution.at_exit(block)),
            beside: after,
            labels: Vec::new(),
            is_reached: flow.cfg.is_reachable(block),
        });
    }
    Facts { blocks, steps }
}

/// Writes `a + b` for `add a, b`. In a set, the comma would look like the end of the member.
fn infix(names: &Names<'_>, expression: Expression) -> String {
    let binary = |left, operator: &str, right| {
        format!(
            "{} {operator} {}",
            names.operand(left),
            names.operand(right)
        )
    };

    match expression {
        Expression::Unary(op, operand, _) => format!("{op} {}", names.operand(operand)),
        Expression::AddressOf(address) => format!("address {}", names.address(address)),
        Expression::Load(_, address) => format!("load {}", names.address(address)),
        Expression::Compare(test, left, right) => binary(left, test.spelling(), right),
        Expression::Binary(op, left, right) => binary(left, operator(op), right),
    }
}

/// C's operator, where it has one of its own.
fn operator(op: BinaryOp) -> &'static str {
    match op {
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
    }
}
