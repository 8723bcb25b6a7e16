//! Describes each basic block of a function: its title, its code and its outgoing edges.
//!
//! A view may add to the description, such as dataflow facts or the counts of a run.

use glassc_backend::analysis::{Cfg, Dominators, Loops};
use glassc_backend::ir::{Block, Exit, Function, Names};
use glassc_syntax::FileRange;
use rustc_hash::FxHashMap;

use super::sets::SetWriter;
use super::subject::Subject;
use crate::graph::{Edge, EdgeKind, Tint};
use crate::views::Line;

/// A function, with what every view of its control flow needs.
pub(super) struct Flow<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) names: Names<'a>,
    pub(super) cfg: Cfg,
    pub(super) sets: SetWriter,
}

/// All that is shown of a block.
pub(super) struct BlockText {
    pub(super) block: Block,
    pub(super) title: String,
    pub(super) source: Option<FileRange>,
    pub(super) loop_depth: u32,
    pub(super) is_reached: bool,
    /// How often the block ran, if the program was profiled.
    pub(super) heat: Option<Tint>,
    /// What a dataflow view works the block's sets out from, such as `gen` and `kill`.
    pub(super) working: Vec<String>,
    /// The sets that stand above the code.
    pub(super) above: Vec<String>,
    pub(super) code: Vec<Line>,
    /// The sets that stand below the code.
    pub(super) below: Vec<String>,
    pub(super) edges: Vec<Edge>,
    /// The line of the view's text at which the block starts. It is set when the block is written.
    pub(super) line: usize,
}

/// The block's position in any list that has an entry for each block.
pub(super) fn index(block: Block) -> usize {
    block.as_u32() as usize
}

impl<'a> Flow<'a> {
    pub(super) fn new(subject: &'a Subject<'a>) -> Self {
        let function = &subject.function;
        Self {
            subject,
            names: Names::new(function),
            cfg: Cfg::new(function),
            sets: SetWriter::new(function),
        }
    }

    pub(super) fn function(&self) -> &'a Function {
        &self.subject.function
    }

    pub(super) fn blocks(&self) -> Vec<BlockText> {
        let loops = Loops::new(&self.cfg, &Dominators::new(&self.cfg));
        let describe = |block| BlockText {
            block,
            title: title(block, &self.cfg, &loops),
            source: self.subject.start_of(block),
            loop_depth: loops.depth(block),
            is_reached: self.cfg.is_reachable(block),
            heat: None,
            working: Vec::new(),
            above: Vec::new(),
            code: self.subject.code(&self.names, block),
            below: Vec::new(),
            edges: self.edges(block),
            line: 0,
        };
        self.cfg.blocks().map(describe).collect()
    }

    fn edges(&self, from: Block) -> Vec<Edge> {
        let successors = self.cfg.successors(from).iter();
        match self.function().blocks[from].exit {
            Exit::Branch {
                then, otherwise, ..
            } => vec![
                edge(&self.cfg, from, then, "true", EdgeKind::True),
                edge(&self.cfg, from, otherwise, "false", EdgeKind::False),
            ],
            Exit::Table { ref targets, .. } => {
                let labels = table_labels(targets);
                successors
                    .map(|&to| edge(&self.cfg, from, to, &labels[&to], EdgeKind::Plain))
                    .collect()
            }
            _ => successors
                .map(|&to| edge(&self.cfg, from, to, "", EdgeKind::Plain))
                .collect(),
        }
    }
}

pub(super) fn edge(cfg: &Cfg, from: Block, to: Block, label: &str, kind: EdgeKind) -> Edge {
    // In reverse postorder, only an edge that closes a cycle does not lead forward.
    let closes_cycle = cfg.is_reachable(from) && cfg.position(to) <= cfg.position(from);
    Edge {
        from: index(from),
        to: index(to),
        label: label.into(),
        kind: if closes_cycle { EdgeKind::Back } else { kind },
    }
}

pub(super) fn title(block: Block, cfg: &Cfg, loops: &Loops) -> String {
    if block == Function::ENTRY {
        return format!("{block} (entry)");
    }
    if !cfg.is_reachable(block) {
        return format!("{block} (unreachable)");
    }
    if loops.with_header(block).is_none() {
        return block.to_string();
    }

    match loops.depth(block) {
        1 => format!("{block} (loop header)"),
        depth => format!("{block} (loop header, depth {depth})"),
    }
}

/// Labels each target of a jump table with its first entry: `3`, or `3,…` if it has several.
fn table_labels(targets: &[Block]) -> FxHashMap<Block, String> {
    let mut entries = FxHashMap::<Block, Vec<usize>>::default();
    for (entry, &target) in targets.iter().enumerate() {
        entries.entry(target).or_default().push(entry);
    }

    let mut labels = FxHashMap::default();
    for (target, entries) in entries {
        let more = if entries.len() > 1 { ",…" } else { "" };
        labels.insert(target, format!("{}{more}", entries[0]));
    }
    labels
}
