//! The directives that choose the section.

use rustc_hash::FxHashMap;

use crate::assembler::Assembler;
use crate::assembler::cursor::Cursor;
use crate::assembler::diagnostic::{Code, Parsed, fault};
use crate::assembler::lexer::TokenKind;
use crate::assembler::sections::{Section, SectionKind};

/// RARS takes an address where GNU as takes the number of a subsection.
const MAX_SUBSECTION: i64 = 8192;

/// A subsection is a section of its own. Its name has this, and then its number.
const SUBSECTION_MARK: char = ' ';

#[derive(Default)]
pub(in crate::assembler) struct Sections {
    pub(in crate::assembler) all: Vec<Section>,
    pub(in crate::assembler) current: usize,
    by_name: FxHashMap<String, usize>,
    previous: usize,
    /// The current and the previous section at each `.pushsection`.
    saved: Vec<(usize, usize)>,
}

impl Sections {
    pub(in crate::assembler) fn find_or_add(
        &mut self,
        name: &str,
        kind: SectionKind,
    ) -> &mut Section {
        let index = *self.by_name.entry(name.into()).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(Section::new(index, name.into(), kind));
        }
        &mut self.all[index]
    }

    pub(in crate::assembler) fn switch_to(&mut self, name: &str, kind: SectionKind) {
        self.previous = self.current;
        self.current = self.find_or_add(name, kind).end.section;
    }
}

impl Assembler<'_> {
    pub(super) fn standard_section(&mut self, name: &str, cursor: &mut Cursor) -> Parsed {
        let name = if cursor.is_at_end() {
            name.into()
        } else {
            self.subsection_name(name, cursor)?
        };
        self.sections.switch_to(&name, SectionKind::of(&name, ""));
        Ok(())
    }

    /// `.section NAME, "FLAGS", @TYPE`
    pub(super) fn section_directive(&mut self, cursor: &mut Cursor) -> Parsed {
        let word = cursor.word();
        let name = word.trim_matches('"');
        if name.is_empty() {
            return cursor.expected(Code::Syntax, "the name of a section");
        }

        let flags = cursor
            .take_rest()
            .iter()
            .find(|token| token.kind == TokenKind::String);
        self.sections.switch_to(
            name,
            SectionKind::of(name, flags.map_or("", |flags| flags.text)),
        );
        Ok(())
    }

    pub(super) fn push_section(&mut self, cursor: &mut Cursor) -> Parsed {
        self.sections
            .saved
            .push((self.sections.current, self.sections.previous));
        self.section_directive(cursor)
    }

    pub(super) fn pop_section(&mut self, cursor: &mut Cursor) -> Parsed {
        let Some(saved) = self.sections.saved.pop() else {
            return fault(
                Code::Syntax,
                cursor.whole(),
                "this has no `.pushsection` before it",
            );
        };
        (self.sections.current, self.sections.previous) = saved;
        Ok(())
    }

    pub(super) fn previous_section(&mut self) -> Parsed {
        std::mem::swap(&mut self.sections.current, &mut self.sections.previous);
        Ok(())
    }

    pub(super) fn subsection(&mut self, cursor: &mut Cursor) -> Parsed {
        let (name, kind) = (self.section().name.clone(), self.section().kind);
        let parent = name.split(SUBSECTION_MARK).next().unwrap_or_default();

        let name = self.subsection_name(parent, cursor)?;
        self.sections.switch_to(&name, kind);
        Ok(())
    }

    fn subsection_name(&mut self, parent: &str, cursor: &mut Cursor) -> Parsed<String> {
        match self.constant(cursor)? {
            0 => Ok(parent.into()),
            number @ 1..=MAX_SUBSECTION => Ok(format!("{parent}{SUBSECTION_MARK}{number}")),
            _ => fault(
                Code::Unsupported,
                cursor.whole(),
                "a section at a fixed address is not supported; leave the address out",
            ),
        }
    }
}
