//! Looks for an order of operands that changes a program's result.
//!
//! A *suspect* is an ambiguity that the first run has met. There are two rounds:
//!
//! 1. All suspects take their first other order together, then their second, and so on. For a long
//!    program these few runs are all that can be afforded.
//! 2. Each suspect takes its orders alone, since two changes may cancel each other.
//!
//! A program is refused only with a witness: a run whose result differs.

use glassc_backend::fairness::{self, Ambiguity, Order};
use glassc_backend::interpret::Site;
use glassc_backend::ir::Origin;
use glassc_hir::NodeId;
use rustc_hash::FxHashSet;

use super::{Choice, FairRun, Objection, Referee};
use crate::run::problem::Problem;

/// How many basic blocks the further runs may enter together.
const STEP_BUDGET: u64 = 1 << 25;
/// So many are made whatever they cost. They cover all the orders of three steps.
const LEAST_RUNS: u64 = 5;
/// Linking an instruction takes as long as running this many blocks.
const STEPS_PER_INSTRUCTION: u64 = 16;
/// In another order, a run that is this many times longer is taken never to end.
const MOST_SLOWDOWN: u64 = 1000;
/// How much of an operand a message quotes.
const QUOTED_CHARACTERS: usize = 40;

struct Suspect {
    ambiguity: Ambiguity,
    orders: Vec<Order>,
}

/// Gives whether every order was tried.
pub(super) fn compare(
    referee: &mut Referee<'_>,
    first: &FairRun,
    executed: &FxHashSet<Site>,
) -> Result<bool, Objection> {
    let mut suspects = Vec::new();
    let mut is_complete = true;

    for ambiguity in fairness::ambiguities(&referee.procedures) {
        let has_run = |&node: &NodeId| executed.contains(&site(&ambiguity, node));
        if let Some(change) = ambiguity.unsequenced.filter(has_run) {
            return Err(unsequenced(referee, site(&ambiguity, change)));
        }

        if ambiguity.writers.iter().any(has_run) {
            let (orders, has_all) = ambiguity.other_orders();
            is_complete &= has_all;
            suspects.push(Suspect { ambiguity, orders });
        }
    }

    let instructions = referee.functions.iter().flat_map(|code| code.insts());
    let cost = first.steps + STEPS_PER_INSTRUCTION * instructions.count() as u64;
    let runs = (STEP_BUDGET / cost).max(LEAST_RUNS) as usize;
    referee.rules.steps = (referee.rules.steps).min(MOST_SLOWDOWN.saturating_mul(first.steps));

    for choices in together(&suspects).chain(alone(&suspects)).take(runs) {
        if let Some(change) = change(referee, first, &choices) {
            return Err(blame(referee, first, &choices, change));
        }
    }
    Ok(is_complete && most_orders(&suspects) <= runs)
}

fn most_orders(suspects: &[Suspect]) -> usize {
    let counts = suspects.iter().map(|suspect| suspect.orders.len());
    counts.max().unwrap_or(0)
}

fn together(suspects: &[Suspect]) -> impl Iterator<Item = Vec<Choice<'_>>> {
    (0..most_orders(suspects)).map(|number| {
        let choices = suspects.iter().filter_map(|suspect| {
            let order = suspect.orders.get(number)?;
            Some((&suspect.ambiguity, order))
        });
        choices.collect()
    })
}

/// Leaves out the runs that [`together`] has made with one suspect.
fn alone(suspects: &[Suspect]) -> impl Iterator<Item = Vec<Choice<'_>>> {
    let groups = together(suspects).filter(|choices| choices.len() > 1);
    groups.flatten().map(|choice| vec![choice])
}

/// How the run with these choices differs from the first, if it does.
fn change(referee: &mut Referee<'_>, first: &FairRun, choices: &[Choice<'_>]) -> Option<String> {
    match referee.run(choices, None) {
        Ok(run) if run.output != first.output => Some("the output is different".into()),
        Ok(run) if run.status != first.status => Some(format!(
            "the exit status is {} and not {}",
            run.status, first.status
        )),
        Ok(_) => None,
        Err(Objection::Unfair(problem)) => Some(format!("the run fails ({})", problem.message)),
        Err(Objection::CannotRun(_)) => Some("other code is reached".into()),
        Err(Objection::TooLong | Objection::TooMuchOutput) => {
            Some("the program does not end in time".into())
        }
    }
}

/// Finds the choice that makes the difference, by bisection: the first `harmless` choices change
/// nothing, and the first `harmful` do.
fn blame(
    referee: &mut Referee<'_>,
    first: &FairRun,
    choices: &[Choice<'_>],
    mut difference: String,
) -> Objection {
    let mut harmless: usize = 0;
    let mut harmful = choices.len();
    while harmful - harmless > 1 {
        let middle = harmless.midpoint(harmful);
        match change(referee, first, &choices[..middle]) {
            Some(found) => (harmful, difference) = (middle, found),
            None => harmless = middle,
        }
    }

    let (ambiguity, order) = choices[harmless];
    let exchange = ambiguity.first_exchange(order);
    let [early, late] =
        (exchange.expect("it is not glassc's own order")).map(|node| site(ambiguity, node));

    let message = format!(
        "the result depends on the order of evaluation: {} may come before {}, and then {difference}",
        quoted(referee, early),
        earlier(quoted(referee, late), quoted(referee, early)),
    );
    let files = &referee.session.files;
    Objection::Unfair(Problem::at(files, "evaluation-order", message, early))
}

/// How a message calls the operand `late`, which may be spelled as `early` is.
fn earlier(late: String, early: String) -> String {
    if late == early {
        format!("the other {late}")
    } else {
        late
    }
}

fn unsequenced(referee: &Referee<'_>, change: Site) -> Objection {
    let message = format!(
        "the result depends on the order of evaluation: {} changes what the same expression uses elsewhere",
        quoted(referee, change)
    );
    let files = &referee.session.files;
    Objection::Unfair(Problem::at(files, "evaluation-order", message, change))
}

fn site(ambiguity: &Ambiguity, node: NodeId) -> Site {
    Site {
        function: ambiguity.function,
        origin: Origin { node, inlined: 0 },
    }
}

/// The source at a site, on one line.
fn quoted(referee: &Referee<'_>, site: Site) -> String {
    let file = &referee.session.files.0[0];
    let span = file.parts.span(site.function, site.origin);
    let source = match &span.header {
        Some((header, range)) => &header.text[range.bytes()],
        None => &file.source.unit.text(file.source.db)[span.range.bytes()],
    };

    let line = Vec::from_iter(source.split_whitespace()).join(" ");
    match line.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("`{}...`", &line[..end]),
        None => format!("`{line}`"),
    }
}
