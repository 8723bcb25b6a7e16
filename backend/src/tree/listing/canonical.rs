//! Writes canonical trees, and the rewrites that made them.

use super::Listing;
use super::spelling::{Spelling, one_line};
use crate::tree::canonical::{Canonical, Rule};
use crate::tree::commute::Verdict;
use crate::tree::frame::Frame;
use crate::tree::language::Exp;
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
            let text = format!("  {}", describe(&rewrite.rule, frame));
            listing.push(text, rewrite.source);
        }
        listing
    }
}

fn describe(rule: &Rule, frame: &Frame) -> String {
    match rule {
        Rule::LiftCall { function, temp } => {
            let function = quote(function, frame);
            let temp = &frame.temps[*temp].name;
            format!("lift     CALL({function}, ...) is moved to {temp}")
        }
        Rule::Merge => "merge    an ESEQ inside an ESEQ becomes one".into(),
        Rule::Hoist { parent } => format!("hoist    the statements of an ESEQ leave the {parent}"),
        Rule::Commute { operand, verdict } => {
            let operand = quote(operand, frame);
            let reason = reason(*verdict, frame);
            format!("commute  {operand} commutes with the statements to its right: {reason}")
        }
        Rule::Save {
            operand,
            verdict,
            temp,
        } => {
            let operand = quote(operand, frame);
            let temp = &frame.temps[*temp].name;
            let reason = reason(*verdict, frame);
            format!(
                "save     {operand} does not commute with the statements to its right: {reason}; \
                 it is moved to {temp}"
            )
        }
    }
}

fn reason(verdict: Verdict, frame: &Frame) -> String {
    match verdict {
        Verdict::Constant => "it is a constant".into(),
        Verdict::Untouched => "they write nothing that it reads".into(),
        Verdict::TempIsWritten(temp) => format!("they write {}", frame.temps[temp].name),
        Verdict::MemoryIsWritten => "they may write memory".into(),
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
