//! Writes canonical trees, and the rewrites that made them.

use super::Listing;
use super::spelling::{Spelling, one_line};
use crate::tree::canonical::{Canonical, Rule};
use crate::tree::commute::Verdict;
use crate::tree::frame::Frame;
use crate::tree::language::{Exp, Temp};
use crate::tree::nodes::Node;

/// A longer operand is named by its root alone.
const QUOTE_WIDTH: usize = 48;

impl Listing {
    pub(in crate::tree) fn of_canonical(frame: &Frame, canonical: &Canonical) -> Self {
        let mut listing = Self::headed(frame);
        listing.push_statements(&canonical.statements, frame);

        if !canonical.rewrites.is_empty() {
            listing.start_section("rewrites");
        }
        for rewrite in &canonical.rewrites {
            listing.push(
                format!("  {}", action(&rewrite.rule, frame)),
                rewrite.source,
            );

            if let Rule::Save { verdict, .. } | Rule::Commute { verdict, .. } = rewrite.rule {
                let text = format!("           since {}", reason(verdict, frame));
                listing.push(text, rewrite.source);
            }
        }
        listing
    }
}

fn action(rule: &Rule, frame: &Frame) -> String {
    let name = |temp: &Temp| &frame.temps[*temp].name;

    match rule {
        Rule::LiftCall { function, temp } => {
            let function = quote(function, frame);
            format!("lift     the CALL of {function} is moved to {}", name(temp))
        }
        Rule::Merge => "merge    an ESEQ inside an ESEQ becomes one".into(),
        Rule::Hoist { parent } => format!("hoist    the statements of an ESEQ leave the {parent}"),
        Rule::Commute { operand, .. } => {
            let operand = quote(operand, frame);
            format!("commute  {operand} commutes with the statements to its right,")
        }
        Rule::Save { operand, temp, .. } => {
            let operand = quote(operand, frame);
            let temp = name(temp);
            format!("save     {operand} is moved to {temp}: it does not commute,")
        }
    }
}

fn reason(verdict: Verdict, frame: &Frame) -> String {
    match verdict {
        Verdict::Constant => "it is a constant".into(),
        Verdict::Untouched => "they write nothing that it reads".into(),
        Verdict::TempIsWritten(temp) => format!(
            "the statements to its right write {}",
            frame.temps[temp].name
        ),
        Verdict::MemoryIsWritten => "the statements to its right may write memory".into(),
    }
}

fn quote(exp: &Exp, frame: &Frame) -> String {
    let node = Node::Exp(exp);
    let spelling = Spelling::of(node, frame);
    if node.children().is_empty() {
        return spelling.title();
    }

    one_line(node, frame, QUOTE_WIDTH).unwrap_or_else(|| spelling.opening() + "...)")
}
