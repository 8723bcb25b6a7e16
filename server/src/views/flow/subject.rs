//! The IR that a view shows: a function after one of the passes, and the way back to its source.

use std::borrow::Cow;

use glassc_backend::Level;
use glassc_backend::ir::{Block, Function, Names};
use glassc_backend::queries::middle;
use glassc_hir::Item;
use glassc_syntax::FileRange;

use super::versions::{self, pass_names, requested_pass};
use crate::views::{Line, Origins, Refusal, Request};

/// One version of a function's IR.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// As the source has it, but for its dead blocks, so that an analysis can be checked by hand.
    Lowered,
    /// After the pass at this position.
    After(usize),
    /// After all the passes of the level.
    Optimised,
}

pub(super) struct Subject<'db> {
    pub(super) function: Cow<'db, Function>,
    origins: Origins<'db>,
    /// The stage in words. A view states it, because the passes renumber the blocks.
    stage: String,
}

impl<'db> Subject<'db> {
    /// The function after the pass that the request names, or else at the stage `default`.
    pub(super) fn new(
        request: &Request<'db>,
        item: Item<'db>,
        default: Stage,
    ) -> Result<Self, Refusal> {
        let Request { db, level, .. } = *request;
        let stage = requested_pass(request, &pass_names(level))?.map_or(default, Stage::After);

        let function = match stage {
            Stage::Lowered => middle::ir(db, item).as_ref().map(Cow::Borrowed),
            Stage::Optimised => middle::optimised(db, item, level).map(Cow::Borrowed),
            Stage::After(position) => {
                let all = versions::all(db, item, level);
                all.map(|mut all| Cow::Owned(all.swap_remove(position)))
            }
        };
        let function = function.ok_or_else(|| Refusal::has_errors(db, item))?;

        let mut subject = Self::of(request, item, function);
        subject.stage = match stage {
            Stage::After(_) => format!("after {}", request.pass.unwrap_or_default()),
            Stage::Optimised if level > Level::O0 => format!("at -{level:?}"),
            Stage::Optimised | Stage::Lowered => "unoptimised".into(),
        };
        Ok(subject)
    }

    /// For a version of the function that the caller already has. Its stage has no name.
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

    /// The whole function, as the `ir` view has it.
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

    /// The caption for a picture of `what`.
    pub(super) fn caption(&self, what: &str) -> String {
        format!("{}: {what}, {}", self.function.name, self.stage)
    }

    /// The block's instructions, and then its exit.
    pub(super) fn code(&self, names: &Names<'_>, block: Block) -> Vec<Line> {
        let block = &self.function.blocks[block];

        let mut lines = Vec::new();
        for inst in &block.insts {
            lines.push(self.origins.line(names.op(&inst.op), inst.origin));
        }
        lines.push(
            self.origins
                .line(names.exit(&block.exit), block.exit_origin),
        );
        lines
    }

    /// The source of the first thing that the block does after its phis.
    pub(super) fn start_of(&self, block: Block) -> Option<FileRange> {
        let block = &self.function.blocks[block];
        let origin = match block.insts.get(block.phi_count()) {
            Some(inst) => inst.origin,
            None => block.exit_origin,
        };
        self.origins.range(origin)
    }
}
