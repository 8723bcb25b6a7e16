//! The control-flow graph, as boxes for a terminal and as a graph to draw, with or without dataflow facts.

use glassc_backend::Level;
use glassc_backend::analysis::{Cfg, Dominators, Loops};
use glassc_backend::ir::{Block, Exit, Function, Names};
use glassc_hir::Item;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::dataflow::Problem;
use super::facts::Facts;
use super::sets::{SetWriter, column_width, padded};
use super::subject::{Stage, Subject};
use crate::graph::{Edge, EdgeKind, Graph, Node, Tint};
use crate::run::Profile;
use crate::views::{Line, Output, Refusal, Request};

/// A set is wrapped to about this many columns.
const SET_WIDTH: usize = 52;
/// In a picture, longer lines and longer blocks are cut.
const MAX_WIDTH: usize = 100;
const MAX_CODE_ROWS: usize = 60;
/// In the text, a box stands in by its loop depth, up to this one.
const MAX_INDENT: u32 = 8;

pub(super) struct Drawing<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) names: Names<'a>,
    pub(super) cfg: Cfg,
    pub(super) sets: SetWriter,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    InAndOut,
    /// With `gen` and `kill`.
    Equations,
}

/// All that is shown of a block.
pub(super) struct BlockText {
    title: String,
    loop_depth: u32,
    heat: Option<Tint>,
    is_reached: bool,
    pub(super) above: Vec<String>,
    pub(super) code: Vec<Line>,
    pub(super) below: Vec<String>,
    edges: Vec<Edge>,
}

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let overlay = request.overlay.map(Problem::named).transpose()?;
    let subject = Subject::new(request, item, Stage::Optimised)?;
    let drawing = Drawing::new(&subject);
    let facts = overlay.map(|problem| problem.facts(request, &drawing));
    let mut blocks = drawing.blocks(facts.as_ref().map(|facts| (facts, Detail::InAndOut)));
    if let Some(profile) = request.profile {
        add_heat(
            &mut blocks,
            profile,
            request
                .pass
                .map_or(request.level == Level::O0, |pass| pass == "lower"),
        );
    }

    let mut output = Output {
        lines: vec![subject.title(&drawing.names)],
        graph: None,
    };
    overlay
        .iter()
        .for_each(|problem| output.push(format!("; with {}", problem.title()), None));
    let mut starts = Vec::new();
    for (id, block) in drawing.cfg.blocks().zip(&blocks) {
        output.push("", None);
        starts.push(output.lines.len());
        drawing.write_box(id, block, &mut output);
    }
    drawing.sets.explain_cuts(&mut output);
    output.graph = Some(drawing.graph(overlay, blocks, starts));
    Ok(output)
}

/// Adds a run's count to each title, and a tint on a logarithmic scale. The run counted the source, so the counts
/// are only estimates once the optimiser has moved and copied code.
fn add_heat(blocks: &mut [BlockText], profile: &Profile, is_exact: bool) {
    let counts: Vec<_> = blocks
        .iter()
        .map(|block| profile.count(block.code.iter().filter_map(|line| line.source)))
        .collect();
    let level = |count: u64| (count as f64).ln_1p();
    let hottest = level(counts.iter().flatten().copied().fold(1, u64::max));
    for (block, count) in blocks.iter_mut().zip(counts) {
        let Some(count) = count else { continue };
        block.title += &format!(
            " {}{}",
            if is_exact && profile.is_exact() {
                ""
            } else {
                "≈"
            },
            Profile::label(count)
        );
        block.heat = Some(if count == 0 {
            Tint::Excluded
        } else {
            Tint::Heat((100.0 * level(count) / hottest) as u8)
        });
    }
}

impl<'a> Drawing<'a> {
    pub(super) fn new(subject: &'a Subject<'a>) -> Self {
        let function = &subject.function;
        Self {
            subject,
            names: Names::new(function),
            cfg: Cfg::new(function),
            sets: SetWriter::new(function),
        }
    }

    pub(super) fn blocks(&self, facts: Option<(&Facts, Detail)>) -> Vec<BlockText> {
        let loops = Loops::new(&self.cfg, &Dominators::new(&self.cfg));
        let describe = |block: Block| {
            let title = match (loops.with_header(block), loops.depth(block)) {
                _ if block == Function::ENTRY => format!("{block} (entry)"),
                (None, _) => block.to_string(),
                (_, 1) => format!("{block} (loop header)"),
                (_, depth) => format!("{block} (loop header, depth {depth})"),
            };
            let mut text = BlockText {
                title,
                loop_depth: loops.depth(block),
                heat: None,
                is_reached: self.cfg.is_reachable(block),
                above: Vec::new(),
                code: self.subject.code(&self.names, block),
                below: Vec::new(),
                edges: self.edges(block),
            };
            if let Some((facts, detail)) = facts {
                let facts = &facts.blocks[index(block)];
                if detail == Detail::Equations {
                    text.above = vec![
                        format!("gen  {}", facts.generated),
                        format!("kill {}", facts.killed),
                    ];
                }
                text.above.push(format!("in   {}", facts.at_entry));
                text.below.push(format!("out  {}", facts.at_exit));
                text.is_reached = facts.is_reached;
                text.code
                    .iter_mut()
                    .zip(&facts.labels)
                    .for_each(|(line, label)| line.text.insert_str(0, label));
            }
            text
        };
        self.cfg.blocks().map(describe).collect()
    }

    fn edges(&self, block: Block) -> Vec<Edge> {
        let edge = |to: Block, label: String, kind| {
            let closes_cycle = self.cfg.position(to) <= self.cfg.position(block);
            Edge {
                from: index(block),
                to: index(to),
                label,
                kind: if closes_cycle { EdgeKind::Back } else { kind },
            }
        };
        match self.subject.function.blocks[block].exit {
            Exit::Branch {
                then, otherwise, ..
            } => {
                vec![
                    edge(then, "true".into(), EdgeKind::True),
                    edge(otherwise, "false".into(), EdgeKind::False),
                ]
            }
            Exit::Table { ref targets, .. } => {
                let mut entries = FxHashMap::<Block, Vec<usize>>::default();
                targets
                    .iter()
                    .enumerate()
                    .for_each(|(entry, &to)| entries.entry(to).or_default().push(entry));
                let label = |to| match entries[&to][..] {
                    [only] => only.to_string(),
                    ref several => format!("{},…", several[0]),
                };
                self.cfg
                    .successors(block)
                    .iter()
                    .map(|&to| edge(to, label(to), EdgeKind::Plain))
                    .collect()
            }
            _ => self
                .cfg
                .successors(block)
                .iter()
                .map(|&to| edge(to, String::new(), EdgeKind::Plain))
                .collect(),
        }
    }

    fn write_box(&self, id: Block, block: &BlockText, output: &mut Output) {
        let indent = "    ".repeat(block.loop_depth.min(MAX_INDENT) as usize);
        let title = match self.cfg.predecessors(id) {
            from @ [_, _, ..] => format!(
                "{} ← {}",
                block.title,
                self.sets.write(from).trim_matches(['{', '}'])
            ),
            _ => block.title.clone(),
        };
        let (above, below) = (wrapped(&block.above), wrapped(&block.below));
        let rows = above.iter().chain(&block.code).chain(&below);
        let width = column_width(rows.map(|row| &row.text), MAX_WIDTH)
            .max(title.width().min(MAX_WIDTH) + 2)
            .max(24);
        let rule = |length: usize| "─".repeat(length);

        output.push(
            format!(
                "{indent}┌─ {title} {}┐",
                rule(width.saturating_sub(title.width() + 1))
            ),
            self.subject.start_of(id),
        );
        for (number, rows) in [&above, &block.code, &below]
            .into_iter()
            .filter(|rows| !rows.is_empty())
            .enumerate()
        {
            if number > 0 {
                output.push(format!("{indent}├{}┤", rule(width + 2)), None);
            }
            for row in rows.iter() {
                let text = format!("{indent}│ {} │", padded(&row.text, width));
                output.lines.push(row.with_text(text));
            }
        }
        output.push(
            format!(
                "{indent}└{}{}┘",
                if block.edges.is_empty() { '─' } else { '┬' },
                rule(width + 1)
            ),
            None,
        );
        let exit = block.code.last().and_then(|row| row.source);
        for (number, edge) in block.edges.iter().enumerate() {
            let corner = if number + 1 == block.edges.len() {
                '└'
            } else {
                '├'
            };
            let label = if edge.label.is_empty() {
                String::new()
            } else {
                format!(" {} ", edge.label)
            };
            let remark = if edge.kind == EdgeKind::Back {
                " (back edge)"
            } else {
                ""
            };
            let to = Block::from_u32(edge.to as u32);
            output.push(format!("{indent} {corner}─{label}→ {to}{remark}"), exit);
        }
    }

    /// `starts` has the line of the view's text at which each block starts.
    pub(super) fn graph(
        &self,
        problem: Option<Problem>,
        blocks: Vec<BlockText>,
        starts: Vec<usize>,
    ) -> Graph {
        let mut graph = Graph::captioned(shortened(
            self.subject
                .caption(problem.map_or("control flow", Problem::title)),
        ));
        for ((id, mut block), line) in self.cfg.blocks().zip(blocks).zip(starts) {
            if block.code.len() > MAX_CODE_ROWS {
                let hidden = MAX_CODE_ROWS / 2..block.code.len() - MAX_CODE_ROWS / 3;
                let note = Line::new(format!("… {} more instructions", hidden.len()), None);
                block.code.splice(hidden, [note]);
            }
            let (source, above, below) = (
                self.subject.start_of(id),
                wrapped(&block.above),
                wrapped(&block.below),
            );
            let facts = (above.len(), below.len());
            let code = block.code.into_iter().map(|line| Line {
                text: shortened(line.text),
                ..line
            });
            let rows = [Line::new(block.title, source)]
                .into_iter()
                .chain(above)
                .chain(code)
                .chain(below)
                .collect();
            let tint = match block.loop_depth {
                _ if !block.is_reached => Some(Tint::Excluded),
                depth => (depth > 0).then_some(Tint::Loop(depth)),
            };
            graph.nodes.push(Node {
                id: id.to_string(),
                line,
                source,
                rows,
                facts,
                tint: block.heat.or(tint),
            });
            graph.edges.append(&mut block.edges);
        }
        graph
    }
}

pub(super) fn index(block: Block) -> usize {
    block.as_u32() as usize
}

pub(super) fn shortened(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_WIDTH) {
        text.replace_range(end.., "…");
    }
    text
}

/// Breaks each set between its members, and lines the rest up under the first.
pub(super) fn wrapped(sets: &[String]) -> Vec<Line> {
    let mut rows: Vec<String> = Vec::new();
    for set in sets {
        let indent = " ".repeat(set.find('{').map_or(0, |brace| brace + 1));
        for (number, member) in set.split_inclusive(", ").enumerate() {
            match rows.last_mut() {
                Some(row) if number > 0 && row.width() + member.width() <= SET_WIDTH => {
                    *row += member
                }
                _ => rows.push(if number > 0 {
                    indent.clone() + member
                } else {
                    member.into()
                }),
            }
        }
    }
    rows.into_iter()
        .map(|row| Line::new(row.trim_end(), None))
        .collect()
}
