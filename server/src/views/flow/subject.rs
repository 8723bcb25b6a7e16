//! The IR that a view shows: a function after one of the passes, and the way back to its source.

use std::borrow::Cow;

use glassc_backend::ir::{Block, Function, Names};
use glassc_backend::queries::middle;
use glassc_backend::{Level, opt};
use glassc_hir::Item;
use glassc_syntax::FileRange;

use crate::views::{Line, Origins, Refusal, Request};

/// What a view shows if the request names no pass.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// As the source has it, so that an analysis can be checked by hand.
    Lowered,
    Optimised,
}

pub(super) struct Subject<'db> {
    pub(super) function: Cow<'db, Function>,
    pub(super) origins: Origins<'db>,
    /// Which version of the function it is, since blocks are numbered anew by the passes.
    pub(super) stage: String,
}

/// The position among the level's passes of the one that the request names, if it names one.
pub(super) fn requested_pass(request: &Request<'_>) -> Result<Option<usize>, Refusal> {
    let Some(pass) = request.pass else {
        return Ok(None);
    };
    let names = opt::pass_names(request.level);
    let unknown = || {
        format!(
            "there is no pass `{pass}` at -{:?}; the passes are {}",
            request.level,
            names.join(", ")
        )
    };
    names
        .iter()
        .position(|&name| name == pass)
        .map(Some)
        .ok_or_else(|| Refusal::BadRequest(unknown()))
}

impl<'db> Subject<'db> {
    pub(super) fn new(
        request: &Request<'db>,
        item: Item<'db>,
        default: Stage,
    ) -> Result<Self, Refusal> {
        let Request { db, level, .. } = *request;
        let pass = requested_pass(request)?;
        let function = match (pass, default) {
            (Some(0), _) | (None, Stage::Lowered) => {
                middle::ir(db, item).as_ref().map(Cow::Borrowed)
            }
            (None, Stage::Optimised) => middle::optimised(db, item, level).map(Cow::Borrowed),
            (Some(pass), _) => middle::stages(db, item, level)
                .map(|mut stages| Cow::Owned(stages.swap_remove(pass).1)),
        };
        let stage = match (pass, default) {
            (Some(1..), _) => format!("after {}", request.pass.unwrap_or_default()),
            (None, Stage::Optimised) if level > Level::O0 => format!("at -{level:?}"),
            _ => "unoptimised".into(),
        };
        Ok(Self {
            stage,
            ..Self::of(
                request,
                item,
                function.ok_or_else(|| Refusal::has_errors(db, item))?,
            )
        })
    }

    pub(super) fn of(
        request: &Request<'db>,
        item: Item<'db>,
        function: Cow<'db, Function>,
    ) -> Self {
        Self {
            origins: Origins::new(request.db, item, &function.inlined),
            function,
            stage: String::new(),
        }
    }

    pub(super) fn listing(&self) -> Vec<Line> {
        let lines = Names::new(&self.function).lines().into_iter();
        lines
            .map(|line| match line.origin {
                Some(origin) => self.origins.line(line.text, origin),
                None => Line::new(line.text, None),
            })
            .collect()
    }

    /// A line that leads to the function's name.
    pub(super) fn heading(&self, text: String) -> Line {
        Line::new(text, self.origins.range(self.function.origin))
    }

    /// The function's header, and its stage as a comment.
    pub(super) fn title(&self, names: &Names<'_>) -> Line {
        self.heading(format!("{}  ; {}", names.header(), self.stage))
    }

    /// For a picture of `what`.
    pub(super) fn caption(&self, what: &str) -> String {
        format!("{}: {what}, {}", self.function.name, self.stage)
    }

    /// The block's instructions, and then its exit.
    pub(super) fn code(&self, names: &Names<'_>, block: Block) -> Vec<Line> {
        let block = &self.function.blocks[block];
        let insts = block
            .insts
            .iter()
            .map(|inst| (names.op(&inst.op), inst.origin));
        let all = insts.chain([(names.exit(&block.exit), block.exit_origin)]);
        all.map(|(text, origin)| self.origins.line(text, origin))
            .collect()
    }

    /// The source of the first thing that the block does.
    pub(super) fn start_of(&self, block: Block) -> Option<FileRange> {
        let block = &self.function.blocks[block];
        self.origins.range(
            block
                .insts
                .get(block.phi_count())
                .map_or(block.exit_origin, |inst| inst.origin),
        )
    }
}
