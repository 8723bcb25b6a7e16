//! The part of a file that a view is about: a function, or a rule of a grammar or a lexer.

use glassc_hir::{Db, Item};
use glassc_syntax::{FileRange, Text};

use super::{Refusal, Request};
use crate::suggestion;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Subject {
    pub(crate) name: String,
    pub(crate) range: FileRange,
}

/// How the user points at a subject.
#[derive(Clone, Copy)]
pub(crate) enum Focus<'a> {
    Cursor(u32),
    Name(&'a str),
}

impl Subject {
    pub(crate) fn of_function(db: &dyn Db, function: Item<'_>) -> Self {
        Self {
            name: function.name(db).to_string(),
            range: function.span(db).range,
        }
    }
}

impl Request<'_> {
    /// The request for one of `subjects`. A cursor outside them all means the whole file.
    pub(crate) fn focused(self, subjects: Vec<Subject>, focus: Focus) -> Result<Self, Refusal> {
        let (cursor, subject) = match focus {
            Focus::Cursor(offset) => (offset, at(&subjects, self.file().text(), offset)),
            Focus::Name(name) => {
                let subject = called(&subjects, name)?;
                (subject.range.start, Some(subject))
            }
        };

        Ok(Self {
            cursor: Some(cursor),
            subject: subject.cloned(),
            ..self
        })
    }
}

/// The subject around the cursor, or else the first one on its line.
fn at<'s>(subjects: &'s [Subject], text: &Text, offset: u32) -> Option<&'s Subject> {
    let line = text.line(text.line_of(offset));
    let is_around = |subject: &&Subject| subject.range.touches(offset);
    let is_on_line =
        |subject: &&Subject| subject.range.start <= line.end && line.start < subject.range.end;

    let around = subjects.iter().rfind(is_around);
    around.or_else(|| subjects.iter().find(is_on_line))
}

fn called<'s>(subjects: &'s [Subject], name: &str) -> Result<&'s Subject, Refusal> {
    if let Some(subject) = subjects.iter().find(|subject| subject.name == name) {
        return Ok(subject);
    }

    let mut message = format!("the file has no rule `{name}`");
    let names = subjects.iter().map(|subject| subject.name.as_str());
    if let Some(similar) = suggestion::closest(name, names) {
        message += &format!("; did you mean `{similar}`?");
    }
    Err(Refusal::BadRequest(message))
}
