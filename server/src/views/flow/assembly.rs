//! The `cfg` and `live` views of a file of assembly. A row is a statement as it is written.

use std::ops::Range;

use glassc_backend::analysis::{Cfg, Dominators, Loops};
use glassc_backend::ir::Block;
use glassc_backend::machine::RegSet;
use glassc_simulator::assembler::{Function, Target};
use glassc_simulator::isa;
use glassc_syntax::FileRange;
use salsa::Database;

use super::blocks::{self, BlockText};
use super::dataflow::MAX_CODE_WIDTH;
use super::facts::Detail;
use super::problem::Problem;
use super::sets::SetWriter;
use super::{boxes, cfg, picture};
use crate::graph::{EdgeKind, Graph};
use crate::languages::assembly::blocks::{Condition, FlowGraph};
use crate::languages::assembly::liveness::Liveness;
use crate::languages::assembly::{AssemblyFile, file_range};
use crate::run::Profile;
use crate::views::columns::{column_width, padded};
use crate::views::render::append;
use crate::views::{Line, Output, Refusal, Request, View};

pub(crate) const VIEWS: &[View] = &[
    View::of_file("cfg", "Control-flow graph", |request| {
        show_each(request, Routine::control_flow)
    })
    .in_language("ir")
    .with_graph(),
    View::of_file("live", "Live registers", |request| {
        show_each(request, Routine::live_registers)
    })
    .in_language("ir")
    .with_graph(),
];

/// One function of the file.
struct Routine<'a> {
    request: &'a Request<'a>,
    file: AssemblyFile<'a>,
    index: usize,
    function: &'a Function,
    graph: &'a FlowGraph,
    cfg: Cfg,
    sets: SetWriter,
}

/// Shows the subject, or else all functions. One with errors is a line that says so.
fn show_each<'a>(
    request: &'a Request<'a>,
    show: fn(&Routine<'a>) -> Output,
) -> Result<Output, Refusal> {
    check(request)?;
    let file = AssemblyFile::new(request.file());
    let doubts = file.doubtful_ranges();

    let mut whole = Output {
        graph: Some(Graph::default()),
        ..Output::default()
    };
    let mut refusal = Some("the file has no instructions".to_owned());
    let mut shows_any = false;

    for (index, subject) in file.subjects().into_iter().enumerate() {
        if request.subject.as_ref().is_some_and(|it| *it != subject) {
            continue;
        }
        if !whole.lines.is_empty() {
            whole.push_blank();
        }

        let FileRange { start, end } = subject.range;
        if doubts.iter().any(|it| it.start < end && start < it.end) {
            let reason = format!("`{}` has lines that cannot be assembled", subject.name);
            whole.push(format!("; {reason}"), Some(subject.range));
            refusal = Some(reason);
        } else if request.subject.is_some() {
            return Ok(show(&Routine::new(request, file, index)));
        } else {
            append(&mut whole, show(&Routine::new(request, file, index)));
            shows_any = true;
        }
    }

    match refusal {
        Some(reason) if !shows_any => Err(Refusal::Program(reason)),
        _ => Ok(whole),
    }
}

fn check(request: &Request) -> Result<(), Refusal> {
    let message = match request.overlay {
        None | Some("live") if !request.rounds => return Ok(()),
        None | Some("live") => "the solver's rounds are not shown for assembly",
        Some(_) => "the only overlay for assembly is `live`",
    };
    Err(Refusal::BadRequest(message.into()))
}

impl<'a> Routine<'a> {
    fn new(request: &'a Request<'a>, file: AssemblyFile<'a>, index: usize) -> Self {
        let graph = &file.graphs()[index];
        Self {
            request,
            file,
            index,
            function: &file.functions()[index],
            graph,
            cfg: graph.cfg(),
            sets: SetWriter::for_size(graph.blocks.len()),
        }
    }

    fn control_flow(&self) -> Output {
        let mut blocks = self.blocks();
        let mut what = "control flow";
        if self.request.overlay.is_some() {
            what = "live registers";
            self.add_liveness(&mut blocks, Detail::InAndOut);
        }
        if let Some(profile) = self.request.profile {
            self.add_counts(&mut blocks, profile);
        }

        let mut output = self.heading(what);
        for block in &mut blocks {
            output.push_blank();
            block.line = output.lines.len();
            boxes::write(&self.cfg, &self.sets, block, &mut output);
        }
        self.with_picture(output, what, blocks)
    }

    /// A run counts lines, so the counts are only estimates if two blocks share a line.
    fn add_counts(&self, blocks: &mut [BlockText], profile: &Profile) {
        let text = self.request.file().text();
        let offset = |at: usize| self.function.instructions[at].range.start as u32;
        let line = |at: usize| text.line_of(offset(at));

        let starts = || self.graph.blocks.iter().map(|block| block.steps.start);
        let shares_lines = starts().skip(1).any(|at| line(at) == line(at - 1));
        let counts = starts().map(|at| profile.count_on_line(offset(at)));
        cfg::write_counts(
            blocks,
            counts.collect(),
            profile.is_exact() && !shares_lines,
        );
    }

    fn live_registers(&self) -> Output {
        let mut blocks = self.blocks();
        let after = self.add_liveness(&mut blocks, Detail::WithWorking);

        let what = "live registers";
        let mut output = self.heading(what);
        output.push(format!("; {}", Problem::Live.equations()), None);
        output.push("; Beside each instruction is what is live after it.", None);
        output.push(
            "; Only the registers that this function names are shown.",
            None,
        );

        let code = blocks.iter().flat_map(|block| &block.code);
        let width = column_width(code.map(|line| &line.text), MAX_CODE_WIDTH);
        for (block, after) in blocks.iter_mut().zip(after) {
            output.push_blank();
            block.line = output.lines.len();
            output.push(block.title.clone(), block.source);

            let set = |set: &String| Line::new(format!("  {set}"), None);
            output
                .lines
                .extend(block.working.iter().chain(&block.above).map(set));
            for (line, live) in block.code.iter().zip(after) {
                let text = format!("    {}  {live}", padded(&line.text, width));
                output.lines.push(line.with_text(text));
            }
            output.lines.extend(block.below.iter().map(set));
        }
        self.with_picture(output, what, blocks)
    }

    fn heading(&self, what: &str) -> Output {
        let title = format!("{}:  ; {what}", self.function.name);
        Output::text(vec![Line::new(
            title,
            Some(file_range(&self.function.head)),
        )])
    }

    fn with_picture(&self, mut output: Output, what: &str, blocks: Vec<BlockText>) -> Output {
        self.sets.explain_cuts(&mut output);
        let caption = format!("{}: {what}", self.function.name);
        output.graph = Some(picture::captioned(caption, blocks));
        output
    }

    fn blocks(&self) -> Vec<BlockText> {
        let loops = Loops::new(&self.cfg, &Dominators::new(&self.cfg));
        let describe = |block| {
            let first = &self.function.instructions[self.graph.block(block).steps.start];
            let title = blocks::title(block, &self.cfg, &loops);
            let edges = self.graph.block(block).edges.iter();

            BlockText {
                block,
                title: match &first.label {
                    Some(label) => format!("{title}  {label}:"),
                    None => title,
                },
                source: Some(file_range(&first.range)),
                loop_depth: loops.depth(block),
                is_reached: self.cfg.is_reachable(block),
                heat: None,
                working: Vec::new(),
                above: Vec::new(),
                code: self.code(block),
                below: Vec::new(),
                edges: (edges.map(|&(to, condition)| {
                    let (label, kind) = style(condition);
                    blocks::edge(&self.cfg, block, to, label, kind)
                }))
                .collect(),
                line: 0,
            }
        };
        self.cfg.blocks().map(describe).collect()
    }

    /// The instructions of each row. A statement is one row, unless a jump divides it, as one in a
    /// macro can. Then each of its instructions is one.
    fn rows(&self, block: Block) -> Vec<Range<usize>> {
        let steps = self.graph.block(block).steps.clone();
        let instructions = &self.function.instructions[steps.clone()];

        let mut rows = Vec::new();
        let mut start = steps.start;
        for statement in instructions.chunk_by(|one, next| one.range == next.range) {
            let row = start..start + statement.len();
            start = row.end;
            if self.is_statement(&row) {
                rows.push(row);
            } else {
                rows.extend(row.map(|at| at..at + 1));
            }
        }
        rows
    }

    fn is_statement(&self, row: &Range<usize>) -> bool {
        let range = |at: usize| Some(&self.function.instructions.get(at)?.range);
        let own = range(row.start);
        row.start.checked_sub(1).and_then(range) != own && range(row.end) != own
    }

    fn code(&self, block: Block) -> Vec<Line> {
        let line = |row: Range<usize>| {
            let range = &self.function.instructions[row.start].range;
            let words = self.file.text()[range.clone()].split_whitespace();
            let written = || words.collect::<Vec<_>>().join(" ");

            let text = match self.is_statement(&row) {
                true => None,
                false => self.disassembly(row.start),
            };
            Line::new(text.unwrap_or_else(written), Some(file_range(range)))
        };
        self.rows(block).into_iter().map(line).collect()
    }

    fn disassembly(&self, at: usize) -> Option<String> {
        let instruction = &self.function.instructions[at];
        let decoded = isa::decode(instruction.word, self.file.object().xlen())?;
        let name = match &instruction.target {
            Some(Target::Symbol(name)) => Some(name.as_str()),
            Some(Target::Code {
                function,
                instruction,
            }) => (self.file.functions()[*function].instructions[*instruction].label).as_deref(),
            _ => None,
        };

        Some(match name {
            _ if instruction.is_final => {
                decoded.text(|distance| name.map_or(format!(".{distance:+}"), String::from))
            }
            Some(name) => format!("{} … {name}", decoded.mnemonic()),
            None => format!("{} …", decoded.mnemonic()),
        })
    }

    /// Adds the sets of each block. Returns what is live after each row of each block.
    fn add_liveness(&self, blocks: &mut [BlockText], detail: Detail) -> Vec<Vec<String>> {
        let liveness = Liveness::new(self.file.graphs(), self.file.summaries(), self.index);
        let checkpoint = || self.request.db.unwind_if_revision_cancelled();
        let solution = liveness.solve(&self.cfg, &checkpoint);
        let named = liveness.named();
        let write = |set: RegSet| self.sets.write((set & named).iter());

        let mut after_rows = Vec::new();
        for text in blocks {
            let block = text.block;
            let mut live = *solution.at_exit(block) | liveness.needed_outside(block);
            text.below.push(format!("out  {}", write(live)));

            let mut after = Vec::new();
            let (mut generated, mut killed) = (RegSet::EMPTY, RegSet::EMPTY);
            for row in self.rows(block).into_iter().rev() {
                after.push(write(live));
                for step in self.graph.steps[row].iter().rev() {
                    live = liveness.before(step, live);
                    generated = liveness.before(step, generated);
                    killed |= liveness.writes(step);
                }
            }
            after.reverse();
            after_rows.push(after);

            if detail == Detail::WithWorking {
                text.working.push(format!("gen  {}", write(generated)));
                text.working.push(format!("kill {}", write(killed)));
            }
            text.above.push(format!("in   {}", write(live)));
        }
        after_rows
    }
}

fn style(condition: Condition) -> (&'static str, EdgeKind) {
    match condition {
        Condition::Always => ("", EdgeKind::Plain),
        Condition::Taken => ("true", EdgeKind::True),
        Condition::NotTaken => ("false", EdgeKind::False),
    }
}
