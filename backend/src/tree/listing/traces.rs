//! Writes the basic blocks, their traces, and the code in that order.

use super::Listing;
use crate::tree::basic_blocks::Block;
use crate::tree::frame::Frame;
use crate::tree::traces::{RepairKind, Schedule};

impl Listing {
    pub(in crate::tree) fn of_traces(
        frame: &Frame,
        blocks: &[Block],
        schedule: &Schedule<'_>,
    ) -> Self {
        let mut listing = Self::headed(frame);

        listing.start_section("basic blocks");
        for block in blocks {
            listing.push_statements(&block.statements, frame);
            listing.push_statements(std::slice::from_ref(&block.jump), frame);
        }

        listing.start_section("traces");
        for trace in &schedule.traces {
            let labels: Vec<_> = trace.iter().map(|block| block.label.to_string()).collect();
            let source = trace[0].statements[0].source;
            listing.push(format!("  {}", labels.join(" ")), source);
        }

        if !schedule.repairs.is_empty() {
            listing.start_section("changed jumps");
        }
        for repair in &schedule.repairs {
            let text = format!("  {}: {}", repair.block, describe(&repair.kind));
            listing.push(text, repair.source);
        }

        listing.start_section("in the order of the traces");
        listing.push_statements(&schedule.statements, frame);
        listing
    }
}

fn describe(repair: &RepairKind) -> String {
    match repair {
        RepairKind::JumpRemoved => "the JUMP is removed, since its target follows".into(),
        RepairKind::Negated => "the CJUMP is negated, since its true label follows".into(),
        RepairKind::NewFalseLabel(label) => {
            format!("the CJUMP gets the new false label {label}, which jumps to the old one")
        }
    }
}
