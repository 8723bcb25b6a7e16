//! The steps that the allocator took in one round, each with its reason in the textbook's words.
//!
//! ```text
//! 4  may spill  m  every degree is K = 3 or more, and it is the cheapest: cost 3 for …
//! 5  simplify   p  degree 2 < K = 3
//! ```
//!
//! The allocator counts in another way. For a node with two precoloured neighbours, it lowers K by two.
//! The book keeps K, and adds two to the degree. The tests come out the same, and this file converts.

use glassc_backend::machine::Reg;
use glassc_backend::regalloc::{Choice, Round, Rule, Step};

use crate::views::Output;
use crate::views::columns::Table;
use crate::views::machine::allocation::Allocation;

pub(super) struct Explanation {
    pub(super) action: &'static str,
    /// Building the graph concerns no node.
    pub(super) node: Option<Reg>,
    pub(super) reason: String,
}

pub(super) fn write(
    allocation: &Allocation<'_>,
    round: &Round,
    first_step: usize,
    output: &mut Output,
) {
    let mut table = Table::new();
    for taken in 0..=round.steps.len() {
        let Explanation {
            action,
            node,
            reason,
        } = explain(allocation, round, taken);

        let number = format!("{:3}", first_step + taken);
        let name = node.map_or("", |node| allocation.name(node));
        let source = node.and_then(|node| allocation.source(node));
        table.push([number, action.into(), name.into(), reason], source);
    }
    table.write(output);
}

/// The last of the first `taken` steps. Before any, the graph is built.
pub(super) fn explain(allocation: &Allocation<'_>, round: &Round, taken: usize) -> Explanation {
    let Some(&step) = round.steps[..taken].last() else {
        return Explanation {
            action: "build",
            node: None,
            reason: "two values interfere if one is set while the other is live".into(),
        };
    };

    let (action, node) = match step {
        Step::Simplify { node, .. } => ("simplify", node),
        Step::Coalesce { merged, .. } => ("coalesce", merged),
        Step::Constrained { ends: [_, node] } => ("keep move", node),
        Step::Freeze { node } => ("freeze", node),
        Step::PotentialSpill { node, .. } => ("may spill", node),
        Step::Select { node, choice } => (choice.register().map_or("spill", |_| "select"), node),
    };
    Explanation {
        action,
        node: Some(node),
        reason: reason(allocation, step, node),
    }
}

fn reason(allocation: &Allocation<'_>, step: Step, node: Reg) -> String {
    let colours = allocation.colours_for(node);
    let k = colours.len();

    match step {
        Step::Simplify {
            degree, k: own_k, ..
        } => format!("degree {} < K = {k}", degree + k - own_k),
        Step::Coalesce { kept, rule, .. } => {
            why_coalesced(allocation.name(kept), allocation.name(node), rule, k)
        }
        Step::Constrained { ends: [other, _] } if other.is_virtual() || colours.contains(other) => {
            format!("it interferes with {}", allocation.name(other))
        }
        Step::Constrained { ends: [other, _] } => format!("{other} is not one of the K registers"),
        Step::Freeze { .. } => {
            "nothing can be simplified or safely coalesced, so its moves stay".into()
        }
        Step::PotentialSpill { cost, degree, .. } => format!(
            "every degree is K = {k} or more, and it is the cheapest: cost {cost} for {}",
            counted(degree, "neighbouring value")
        ),
        Step::Select { choice, .. } => why_chosen(choice),
    }
}

fn why_coalesced(kept: &str, merged: &str, rule: Rule, k: usize) -> String {
    match rule {
        // A precoloured node is always of significant degree.
        Rule::Briggs {
            significant,
            k: own_k,
        } => format!(
            "into {kept}, by Briggs: the merged node has {} of significant degree, fewer than K = {k}",
            counted(significant + k - own_k, "neighbour")
        ),
        Rule::George => format!(
            "into {kept}, by George: each neighbour of {merged} interferes with {kept} or has degree < K"
        ),
    }
}

fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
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
