//! Leads from a function's instructions back to places in the file.
//!
//! An instruction has an [`Origin`]: a node of the syntax tree, and the function whose tree that
//! is. For inlined code, that function is the callee.

use glassc_backend::ir::Origin;
use glassc_backend::queries::middle;
use glassc_hir::{Db, Item, NodeId, SourceMap};
use glassc_syntax::{FileRange, Name, Span, Text};

use super::Line;

pub(crate) struct Origins<'db> {
    /// The function's own map, then that of each inlined function.
    maps: Vec<Option<SourceMap<'db>>>,
    /// The call that brought in each inlined function.
    calls: &'db [NodeId],
}

impl<'db> Origins<'db> {
    /// `inlined` is [`glassc_backend::ir::Function::inlined`].
    pub(crate) fn new(db: &'db dyn Db, function: Item<'db>, inlined: &[Name]) -> Self {
        let mut maps = vec![Some(glassc_hir::source_map(db, function))];
        for name in inlined {
            let callee = glassc_hir::function_named(db, function.unit(db), name);
            maps.push(callee.map(|callee| glassc_hir::source_map(db, callee)));
        }

        // Asking for the calls runs `-O2`, which a view at another level must not do.
        let calls = match inlined {
            [] => &[],
            _ => middle::inlined_calls(db, function),
        };
        Self { maps, calls }
    }

    /// The text that an instruction was made from. For code that is inlined from a header, it is the
    /// call.
    pub(crate) fn range(&self, origin: Origin) -> Option<FileRange> {
        Some(self.range_in_file(origin, &self.span(origin)?))
    }

    fn span(&self, origin: Origin) -> Option<Span> {
        let map = self.maps.get(origin.inlined as usize)?.as_ref()?;
        Some(map.span(origin.node))
    }

    fn range_in_file(&self, origin: Origin, span: &Span) -> FileRange {
        let call = span.header.as_ref().and_then(|_| self.call(origin));
        call.unwrap_or(span.range)
    }

    /// The call that an inlined instruction stands for.
    pub(crate) fn call(&self, origin: Origin) -> Option<FileRange> {
        let entry = origin.inlined.checked_sub(1)?;
        self.node(*self.calls.get(entry as usize)?)
    }

    /// A line of a view that shows an instruction with this origin.
    pub(crate) fn line(&self, text: String, origin: Origin) -> Line {
        let Some(span) = self.span(origin) else {
            return Line::new(text, None);
        };

        Line {
            text,
            source: Some(self.range_in_file(origin, &span)),
            call: self.call(origin),
            header: span.header.is_some().then(|| span.into()),
        }
    }

    /// The line on which an origin stands, counted from 1.
    pub(crate) fn line_number(&self, text: &Text, origin: Origin) -> u32 {
        self.range(origin)
            .map_or(0, |range| text.line_of(range.start) + 1)
    }

    /// The text of a node of the function itself.
    pub(crate) fn node(&self, node: NodeId) -> Option<FileRange> {
        self.range(Origin { node, inlined: 0 })
    }
}
