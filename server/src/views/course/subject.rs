//! The program that a course's format is asked to express, and the links from its lines to the source.

use glassc_backend::course::{Inexpressible, Line, Source};
use glassc_backend::queries::middle::ir;
use glassc_hir::{Item, functions, nested_functions};
use glassc_syntax::FileRange;

use crate::run::Parts;
use crate::views::{Output, Refusal, Request};

pub(super) struct Subject<'a, 'db> {
    request: &'a Request<'db>,
    /// What a message calls the format.
    format: &'a str,
    pub(super) parts: Parts<'db>,
}

impl<'a, 'db> Subject<'a, 'db> {
    /// Refuses what no format can express.
    pub(super) fn new(request: &'a Request<'db>, format: &'a str) -> Result<Self, Refusal> {
        let Request { db, unit, .. } = *request;

        refuse_errors(request)?;
        if request.function.is_none() && !glassc_hir::file_assembly(db, unit).is_empty() {
            let message = format!("{format} cannot express inline assembly");
            return Err(Refusal::Program(message));
        }
        refuse_nested_functions(request, format)?;

        Ok(Self {
            request,
            format,
            parts: Parts::gather(db, unit, ir),
        })
    }

    /// The position of the one function that is asked for.
    pub(super) fn only(&self) -> Option<usize> {
        let function = self.request.function?;
        self.parts.items.iter().position(|&item| item == function)
    }

    /// Counted from 1.
    pub(super) fn line_of(&self, source: Source) -> u32 {
        let text = self.request.unit.text(self.request.db);
        let range = self.range_of(source);
        range.map_or(0, |range| text.line_of(range.start) + 1)
    }

    fn range_of(&self, source: Source) -> Option<FileRange> {
        let Request { db, unit, .. } = *self.request;
        match source {
            Source::Declaration(place) => place.span(db, unit).map(|span| span.range),
            Source::Code(function, origin) => Some(self.parts.span(function, origin).range),
        }
    }

    pub(super) fn present(
        &self,
        written: Result<Vec<Line>, Inexpressible>,
    ) -> Result<Output, Refusal> {
        let lines = written.map_err(|Inexpressible { what, source }| {
            let line = self.line_of(source);
            Refusal::Program(format!(
                "line {line}: {} cannot express {what}",
                self.format
            ))
        })?;

        let mut output = Output::default();
        for line in lines {
            output.push(
                line.text,
                line.source.and_then(|source| self.range_of(source)),
            );
        }
        Ok(output)
    }
}

/// Every function that is shown must be free of errors.
fn refuse_errors(request: &Request<'_>) -> Result<(), Refusal> {
    let db = request.db;
    let is_shown = |item: Item<'_>| request.function.is_none_or(|function| function == item);

    for item in functions(db, request.unit) {
        if is_shown(item) && ir(db, item).is_none() {
            return Err(Refusal::has_errors(db, item));
        }
    }
    Ok(())
}

/// These formats have no way to reach another function's frame.
fn refuse_nested_functions(request: &Request<'_>, name: &str) -> Result<(), Refusal> {
    let Request { db, unit, .. } = *request;
    let is_shown =
        |item: &Item<'_>| (request.function).is_none_or(|function| function.outermost(db) == *item);

    let mut shown = functions(db, unit).filter(is_shown);
    let Some(nested) = shown.find_map(|item| nested_functions(db, item).first()) else {
        return Ok(());
    };

    let line = unit.text(db).line_of(nested.span(db).range.start) + 1;
    let message = format!("line {line}: {name} cannot express a nested function");
    Err(Refusal::Program(message))
}
