//! The five dataflow views: each block's sets, the facts after each instruction, and the solver's rounds.

use glassc_hir::Item;
use salsa::Database;

use super::cfg::{Detail, Drawing};
use super::facts::{Describer, Facts};
use super::sets::{column_width, padded};
use super::subject::{Stage, Subject};
use crate::views::{Output, Refusal, Request};

#[derive(Clone, Copy)]
pub(super) enum Problem {
    Live,
    Reaching,
    Available,
    Copies,
    Constants,
}

impl Problem {
    const ALL: [Self; 5] = [
        Self::Live,
        Self::Reaching,
        Self::Available,
        Self::Copies,
        Self::Constants,
    ];

    pub(super) fn named(name: &str) -> Result<Self, Refusal> {
        let names = Self::ALL.map(|problem| problem.words().0);
        let unknown = || {
            Refusal::BadRequest(format!(
                "there is no overlay `{name}`; the overlays are {}",
                names.join(", ")
            ))
        };
        Self::ALL
            .into_iter()
            .find(|problem| problem.words().0 == name)
            .ok_or_else(unknown)
    }

    /// The view's name, what it shows, and its equations.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        const ON_EVERY_PATH: &str = "in = ⋂ out of the predecessors, out = gen ∪ (in − kill)";
        match self {
            Self::Live => (
                "live",
                "live variables",
                "out = ⋃ in of the successors, in = gen ∪ (out − kill)",
            ),
            Self::Reaching => (
                "reaching",
                "reaching definitions",
                "in = ⋃ out of the predecessors, out = gen ∪ (in − kill)",
            ),
            Self::Available => ("available", "available expressions", ON_EVERY_PATH),
            Self::Copies => ("copies", "available copies", ON_EVERY_PATH),
            Self::Constants => (
                "constants",
                "constants",
                "in = ⋂ out over the edges that can be taken, out = gen ∪ (in − kill)",
            ),
        }
    }

    pub(super) fn title(self) -> &'static str {
        self.words().1
    }

    pub(super) fn facts(self, request: &Request<'_>, drawing: &Drawing<'_>) -> Facts {
        let Drawing {
            subject,
            names,
            cfg,
            sets,
        } = drawing;
        let checkpoint = &|| request.db.unwind_if_revision_cancelled();
        Describer {
            function: &subject.function,
            names,
            cfg,
            sets,
            with_steps: request.rounds,
            checkpoint,
        }
        .describe(self)
    }
}

pub(super) fn show<'db>(
    request: &Request<'db>,
    item: Item<'db>,
    problem: Problem,
) -> Result<Output, Refusal> {
    let subject = Subject::new(request, item, Stage::Lowered)?;
    let drawing = Drawing::new(&subject);
    let Drawing {
        names, cfg, sets, ..
    } = &drawing;
    let facts = problem.facts(request, &drawing);

    let mut output = Output {
        lines: vec![subject.title(names)],
        graph: None,
    };
    output.push(
        format!("; {}: {}", problem.title(), problem.words().2),
        None,
    );
    output.push("; Beside each instruction is what holds after it.", None);
    let blocks = drawing.blocks(Some((&facts, Detail::Equations)));
    let width = column_width(
        blocks
            .iter()
            .flat_map(|block| &block.code)
            .map(|line| &line.text),
        48,
    );
    let mut starts = Vec::new();
    for ((id, block), facts) in cfg.blocks().zip(&blocks).zip(&facts.blocks) {
        output.push("", None);
        starts.push(output.lines.len());
        output.push(format!("{id}:"), subject.start_of(id));
        block
            .above
            .iter()
            .for_each(|set| output.push(format!("  {set}"), None));
        for (line, after) in block
            .code
            .iter()
            .zip(facts.after.iter().chain([&facts.at_exit]))
        {
            let text = format!("    {}  {after}", padded(&line.text, width));
            output.lines.push(line.with_text(text));
        }
        block
            .below
            .iter()
            .for_each(|set| output.push(format!("  {set}"), None));
    }
    if request.rounds {
        rounds(&facts, &subject, &mut output);
    }
    sets.explain_cuts(&mut output);
    output.graph = Some(drawing.graph(Some(problem), blocks, starts));
    Ok(output)
}

fn rounds(facts: &Facts, subject: &Subject<'_>, output: &mut Output) {
    for round in facts.steps.chunk_by(|a, b| a.round == b.round) {
        output.push("", None);
        output.push(format!("round {}:", round[0].round), None);
        for step in round {
            let sets = step.sets.as_deref().unwrap_or("no change");
            output.push(
                format!("  {:4} {sets}", step.block.to_string()),
                subject.start_of(step.block),
            );
        }
    }
    output.push("", None);
    if facts.steps.len() < facts.step_count {
        output.push(
            format!(
                "; {} more steps are left out.",
                facts.step_count - facts.steps.len()
            ),
            None,
        );
    }
    output.push(
        "; Fixed point: no block has a neighbour that changed since its last visit.",
        None,
    );
}
