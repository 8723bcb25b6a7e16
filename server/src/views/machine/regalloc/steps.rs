//! The steps that the allocator took in one round, each with its reason.
//!
//! ```text
//! may spill  m  every node is significant, and cost 3 for degree 3 is the cheapest
//! simplify   p  degree 2 < 3, the registers that it may get
//! ```

use glassc_backend::machine::Reg;
use glassc_backend::regalloc::{Choice, Round, Rule, Step};

use crate::views::Output;
use crate::views::columns::Table;
use crate::views::machine::allocation::Allocation;

struct Explanation {
    action: &'static str,
    node: Reg,
    reason: String,
}

pub(super) fn write(allocation: &Allocation<'_>, round: &Round, output: &mut Output) {
    let mut table = Table::new();
    for &step in &round.steps {
        let Explanation {
            action,
            node,
            reason,
        } = explain(allocation, step);

        let cells = [action.into(), allocation.name(node).into(), reason];
        table.push(cells, allocation.source(node));
    }
    table.write(output);
}

fn explain(allocation: &Allocation<'_>, step: Step) -> Explanation {
    match step {
        Step::Simplify { node, degree, k } => Explanation {
            action: "simplify",
            node,
            reason: format!("degree {degree} < {k}, the registers that it may get"),
        },
        Step::Coalesce { kept, merged, rule } => Explanation {
            action: "coalesce",
            node: merged,
            reason: why_coalesced(allocation.name(kept), rule),
        },
        Step::Constrained { ends: [kept, node] } => Explanation {
            action: "keep move",
            node,
            reason: why_constrained(allocation, kept),
        },
        Step::Freeze { node } => Explanation {
            action: "freeze",
            node,
            reason: "nothing can be simplified or safely coalesced, so its moves stay".into(),
        },
        Step::PotentialSpill { node, cost, degree } => Explanation {
            action: "may spill",
            node,
            reason: format!(
                "every node is significant, and cost {cost} for degree {degree} is the cheapest"
            ),
        },
        Step::Select { node, choice } => Explanation {
            action: choice.register().map_or("spill", |_| "select"),
            node,
            reason: why_chosen(choice),
        },
    }
}

fn why_coalesced(kept: &str, rule: Rule) -> String {
    match rule {
        Rule::Briggs { significant, k } => format!(
            "into {kept}, by Briggs: the pair's significant neighbours, {significant}, \
             are fewer than {k}"
        ),
        Rule::George => format!(
            "into {kept}, by George: each significant neighbour already interferes with {kept}"
        ),
    }
}

/// Why a move to or from `other` cannot be coalesced.
fn why_constrained(allocation: &Allocation<'_>, other: Reg) -> String {
    if other.is_virtual() {
        format!("it interferes with {}", allocation.name(other))
    } else {
        format!("{other} is not among the registers that it may get")
    }
}

fn why_chosen(choice: Choice) -> String {
    match choice {
        Choice::Partner(reg) => format!("{reg}, as at the other end of one of its moves"),
        Choice::Free(reg) => format!("{reg}, which no neighbour has"),
        Choice::NewlySaved(reg) => {
            format!("{reg}, which the function must now save: nothing cheaper is free")
        }
        Choice::NotWorthSaving => "that costs less than saving one more register".into(),
        Choice::NoneLeft => "no register is left for it".into(),
    }
}
