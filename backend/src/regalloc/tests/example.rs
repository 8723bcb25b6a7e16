//! Runs the worked example at the top of `regalloc/mod.rs`.

use crate::codegen::testing::{name, parse, print};
use crate::doc_examples;
use crate::machine::{Function, RegSet};
use crate::regalloc::{Rule, Step, Trace, allocate};

#[test]
fn the_example_is_true() {
    doc_examples::check("backend/src/regalloc/mod.rs", |text| {
        let mut function = parse(text);
        let mut trace = Trace::default();
        allocate(&mut function, RegSet::limited(3), Some(&mut trace), &|| ());

        let mut story = String::new();
        for (number, round) in (1..).zip(&trace.rounds) {
            story += &format!("Round {number}\n");
            for &step in &round.steps {
                story += &format!("    {}\n", describe(&function, step));
            }
            story.push('\n');
        }
        story + &print(&function)
    });
}

fn describe(function: &Function, step: Step) -> String {
    let name = |reg| name(function, reg);

    match step {
        Step::Simplify { node, degree, k } => {
            format!("simplify {}: degree {degree}, K = {k}", name(node))
        }
        Step::Coalesce { kept, merged, rule } => {
            let test = if rule == Rule::George {
                "George"
            } else {
                "Briggs"
            };
            format!(
                "coalesce {} into {}, by {test}'s test",
                name(merged),
                name(kept)
            )
        }
        Step::Constrained { ends: [a, b] } => {
            format!(
                "keep the move between {} and {}, which interfere",
                name(a),
                name(b)
            )
        }
        Step::Freeze { node } => format!("freeze {}", name(node)),
        Step::PotentialSpill { node, cost, degree } => {
            format!(
                "select {} as a possible spill: cost {cost}, degree {degree}",
                name(node)
            )
        }
        Step::Select { node, choice } => match choice.register() {
            Some(colour) => format!("assign {colour} to {}", name(node)),
            None => format!("spill {}", name(node)),
        },
    }
}
