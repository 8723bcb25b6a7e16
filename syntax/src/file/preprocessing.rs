//! What a parse knows of the preprocessor's work: directives, macros and headers.
//!
//! An editor asks this to grey out an `#if 0`, to go from a macro's use to its `#define`, and to
//! open the header that an `#include` names.

use std::sync::Arc;

use super::Parse;
use super::chunk::PlacedChunk;
use crate::preprocess::{Lookup, Note, WEAK_PREFIX};
use crate::{FileRange, Header, Inclusion, Macro, MacroId, Span};

impl Parse {
    pub(super) fn notes(&self) -> impl Iterator<Item = (FileRange, &Note)> {
        self.chunks.iter().flat_map(PlacedChunk::notes)
    }

    /// The notes of the chunks that have one which [looks outside](Note::looks_outside).
    pub(super) fn outside_notes(&self) -> impl Iterator<Item = (FileRange, &Note)> {
        let indices = self.with_outside_notes.iter();
        indices.flat_map(|&index| self.chunks[index].notes())
    }

    fn ranges_with_note(&self, wanted: Note) -> impl Iterator<Item = FileRange> {
        self.notes()
            .filter(move |(_, note)| **note == wanted)
            .map(|(range, _)| range)
    }

    /// The directives in the file itself.
    pub fn directives(&self) -> impl Iterator<Item = FileRange> {
        self.ranges_with_note(Note::Directive)
    }

    /// The lines that an `#if` skips.
    pub fn inactive_regions(&self) -> impl Iterator<Item = FileRange> {
        self.ranges_with_note(Note::Inactive)
    }

    /// Each header that was found, with the `#include` in the file that led to it, and whether it
    /// did so directly. The range is empty for a header that is read before the file.
    pub fn headers(&self) -> impl Iterator<Item = (FileRange, &Arc<Header>, bool)> {
        self.outside_notes().filter_map(|(range, note)| match note {
            Note::Includes(include, Lookup::Found(header)) => {
                Some((range, header, include.from.is_none()))
            }
            _ => None,
        })
    }

    /// Where the text before the file includes it, if it does.
    pub fn inclusion(&self) -> Option<Inclusion> {
        self.chunks[0].notes().find_map(|(_, note)| match note {
            Note::Included(inclusion) => Some(*inclusion),
            _ => None,
        })
    }

    fn macro_with_id(&self, id: MacroId) -> Option<&Macro> {
        self.macros.with_id(id.0)?.value.as_deref()
    }

    /// Whether the file itself defines the macro.
    pub fn is_own_macro(&self, id: MacroId) -> bool {
        self.macro_with_id(id)
            .is_some_and(|definition| definition.header.is_none())
    }

    /// A macro, and where its `#define` spells its name.
    pub fn macro_definition(&self, id: MacroId) -> Option<(&Macro, Span)> {
        let definition = self.macro_with_id(id)?;
        let span = match &definition.header {
            Some(_) => Span {
                header: definition.header.clone(),
                ..Span::default()
            },
            None => Span::plain(self.ranges_with_note(Note::Defines(id)).next()?),
        };
        Some((definition, span))
    }

    /// Where each `#define` of `name` spells it.
    pub fn macro_definitions(&self, name: &str) -> impl Iterator<Item = Span> {
        let events = self.macros.events.iter();
        events
            .filter(move |event| event.name == name)
            .filter_map(|event| self.macro_definition(MacroId(event.id)))
            .map(|(_, span)| span)
    }

    /// Every macro that a header defines, and where its `#define` spells its name.
    pub fn macros_of_headers(&self) -> impl Iterator<Item = (&Macro, Span)> {
        let ids = self.macros.events.iter().map(|event| MacroId(event.id));
        ids.filter(|&id| !self.is_own_macro(id))
            .filter_map(|id| self.macro_definition(id))
    }

    /// Each place in the file that names a macro, and whether it is the definition.
    pub fn macro_mentions(&self) -> impl Iterator<Item = (FileRange, MacroId, bool)> {
        self.chunks.iter().flat_map(macro_mentions_in)
    }

    /// Those of [`Self::macro_mentions`] that lie in the chunk that holds `offset`.
    pub fn macro_mentions_near(
        &self,
        offset: u32,
    ) -> impl Iterator<Item = (FileRange, MacroId, bool)> {
        macro_mentions_in(self.chunk_in_file(offset))
    }

    /// The macros that are defined at the end of the chunk that holds `offset`.
    pub fn macros_at(&self, offset: u32) -> impl Iterator<Item = (MacroId, &Macro)> {
        let epoch = self.chunk_in_file(offset).epochs_at_end().macros;

        // The names that start with `#` belong to pragmas.
        self.macros
            .in_force(epoch)
            .filter(|event| !event.name.starts_with('#'))
            .filter_map(|event| Some((MacroId(event.id), event.value.as_deref()?)))
    }

    /// The names that `#pragma weak` mentions.
    pub fn weak_symbols(&self) -> impl Iterator<Item = &str> {
        let events = self.macros.events.iter();
        events.filter_map(|event| event.name.strip_prefix(WEAK_PREFIX))
    }
}

fn macro_mentions_in(chunk: &PlacedChunk) -> impl Iterator<Item = (FileRange, MacroId, bool)> {
    chunk.notes().filter_map(|(range, note)| match *note {
        Note::Defines(id) => Some((range, id, true)),
        Note::Uses(id) => Some((range, id, false)),
        _ => None,
    })
}
