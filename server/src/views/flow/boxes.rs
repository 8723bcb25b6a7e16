//! Writes a basic block as a box of text, with its outgoing edges below it.
//!
//! ```text
//! ┌─ B1 (loop header) ← B0, B2 ─┐
//! │ in   {a, b}                 │
//! ├─────────────────────────────┤
//! │ if b != 0 goto B2 else B3   │
//! └┬────────────────────────────┘
//!  ├─ true → B2
//!  └─ false → B3
//! ```

use glassc_backend::analysis::Cfg;
use glassc_backend::ir::Block;
use unicode_width::UnicodeWidthStr;

use super::blocks::BlockText;
use super::sets::{SetWriter, wrapped};
use crate::graph::EdgeKind;
use crate::views::Output;
use crate::views::columns::{column_width, padded};

const MIN_WIDTH: usize = 24;
/// A longer line sticks out of its box.
const MAX_WIDTH: usize = 100;
/// A box is indented by its loop depth, up to this one.
const MAX_DEPTH: u32 = 8;

pub(super) fn write(cfg: &Cfg, sets: &SetWriter, block: &BlockText, output: &mut Output) {
    let indent = "    ".repeat(block.loop_depth.min(MAX_DEPTH) as usize);
    write_box(&title(cfg, sets, block), block, &indent, output);
    write_edges(block, &indent, output);
}

/// Where several edges join, the title names the predecessors.
fn title(cfg: &Cfg, sets: &SetWriter, block: &BlockText) -> String {
    let predecessors = cfg.predecessors(block.block);
    if predecessors.len() < 2 {
        return block.title.clone();
    }

    let set = sets.write(predecessors);
    format!("{} ← {}", block.title, set.trim_matches(['{', '}']))
}

fn write_box(title: &str, block: &BlockText, indent: &str, output: &mut Output) {
    let above = wrapped(&block.above);
    let below = wrapped(&block.below);
    let mut sections = vec![&above, &block.code, &below];
    sections.retain(|rows| !rows.is_empty());

    let texts = sections.iter().copied().flatten().map(|row| &row.text);
    let title_width = title.width().min(MAX_WIDTH) + 2;
    let width = column_width(texts, MAX_WIDTH)
        .max(title_width)
        .max(MIN_WIDTH);

    let after_title = rule(width.saturating_sub(title.width() + 1));
    output.push(format!("{indent}┌─ {title} {after_title}┐"), block.source);

    for (number, rows) in sections.into_iter().enumerate() {
        if number > 0 {
            output.push(format!("{indent}├{}┤", rule(width + 2)), None);
        }
        for row in rows {
            let text = format!("{indent}│ {} │", padded(&row.text, width));
            output.lines.push(row.with_text(text));
        }
    }

    let port = if block.edges.is_empty() { '─' } else { '┬' };
    output.push(format!("{indent}└{port}{}┘", rule(width + 1)), None);
}

fn rule(length: usize) -> String {
    "─".repeat(length)
}

/// Each edge leads to the source of the block's exit.
fn write_edges(block: &BlockText, indent: &str, output: &mut Output) {
    let exit_source = block.code.last().and_then(|exit| exit.source);

    for (number, edge) in block.edges.iter().enumerate() {
        let is_last = number + 1 == block.edges.len();
        let corner = if is_last { '└' } else { '├' };

        let mut text = format!("{indent} {corner}─");
        if !edge.label.is_empty() {
            text += &format!(" {} ", edge.label);
        }
        text += &format!("→ {}", Block::from_u32(edge.to as u32));
        if edge.kind == EdgeKind::Back {
            text += " (back edge)";
        }
        output.push(text, exit_source);
    }
}
