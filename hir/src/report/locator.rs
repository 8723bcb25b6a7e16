//! Turns a finding or a syntax error into a diagnostic, which has a range in the user's file.
//!
//! A mistake in a header is shown at the `#include`, and a mistake in a macro's body at the call.
//! A related place then leads to where the mistake is written.

use glassc_syntax::{Edit, ErrorKind, Parse, Span, SyntaxError, SyntaxKind, TreeOffset};

use crate::db::{Db, Unit};
use crate::diagnostic::{Code, Diagnostic, Finding, Location};
use crate::ids::{NodeId, Place};
use crate::incremental::parse;
use crate::lints::{Lint, Piece, Repair};

pub(super) struct Locator<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) unit: Unit,
    /// The tree of the present text.
    pub(super) parse: &'db Parse,
}

impl<'db> Locator<'db> {
    pub(super) fn new(db: &'db dyn Db, unit: Unit) -> Self {
        Self {
            db,
            unit,
            parse: parse(db, unit),
        }
    }

    pub(super) fn finding(&self, span: Span, finding: &Finding) -> Diagnostic {
        let mut message = finding.message.clone();
        let mut related = Vec::new();

        if let Some((header, range)) = &span.header {
            let file = header.path.file_name().unwrap_or_default().display();
            let line = header.text.line_of(range.start) + 1;
            message = format!("in {file}:{line}: {message}");
            related.push((Location::from(span.clone()), finding.message.clone()));
        }

        if let Some(expansion) = span.expansion
            && let Some((definition, site)) = self.parse.macro_definition(expansion)
        {
            let name = &definition.name;
            let note = format!("this comes from the macro `{name}`, which is defined here");
            related.push((site.into(), note));
        }

        for (place, note) in &finding.related {
            if let Some(span) = self.span_of(*place) {
                related.push((span.into(), note.clone()));
            }
        }

        Diagnostic {
            code: finding.code,
            severity: finding.severity,
            message,
            range: span.range,
            related,
            fix: None,
        }
    }

    /// `None` if the slip is in a macro's body. `item` is where the lint's item starts.
    pub(super) fn lint(&self, lint: &Lint, item: TreeOffset) -> Option<Diagnostic> {
        let slip = lint.slip.map(|slip| slip + item);
        if slip.is_some_and(|slip| !self.parse.span(slip).is_plain()) {
            return None;
        }

        let mut diagnostic = self.finding(self.parse.span(lint.range + item), &lint.finding);
        if let Some(repair) = &lint.repair {
            // An edit inside a macro's call might change other uses of the macro or its argument.
            let must_be_written = slip.unwrap_or(repair.range + item);
            let is_in_macro = self.parse.is_spliced(must_be_written);
            diagnostic.fix = self.edit(repair, item).filter(|_| !is_in_macro);
        }
        Some(diagnostic)
    }

    /// `None` if all that it replaces comes from a macro or a header.
    fn edit(&self, repair: &Repair, item: TreeOffset) -> Option<Edit> {
        let replaced = self.parse.span(repair.range + item);
        if !replaced.is_plain() {
            return None;
        }

        let mut text = String::new();
        for piece in &repair.pieces {
            text += match piece {
                Piece::New(new) => new,
                Piece::Kept(range) => &self.parse.text()[self.parse.span(*range + item).range],
            };
        }
        let range = replaced.range;
        Some(Edit { range, text })
    }

    /// A diagnostic with the usual severity of its code.
    pub(super) fn diagnostic(&self, span: Span, code: Code, message: &str) -> Diagnostic {
        self.finding(span, &Finding::new(code, NodeId::default(), message))
    }

    pub(super) fn syntax_error(&self, error: &SyntaxError) -> Diagnostic {
        Diagnostic {
            fix: error.fix.clone(),
            ..self.diagnostic(error.span.clone(), code_of(error), &error.message)
        }
    }

    pub(super) fn span_of(&self, place: Place) -> Option<Span> {
        place.span(self.db, self.unit)
    }
}

fn code_of(error: &SyntaxError) -> Code {
    match error.kind {
        ErrorKind::Syntax if is_misspelt_specifier(error) => Code::Undeclared,
        ErrorKind::Syntax => Code::Syntax,
        ErrorKind::BadCharacter => Code::BadCharacter,
        ErrorKind::TooDeep => Code::TooDeep,
        ErrorKind::TooLarge => Code::TooLarge,
        ErrorKind::Preprocessor => Code::Preprocessor,
        ErrorKind::MissingHeader => Code::MissingHeader,
        ErrorKind::PreprocessorWarning => Code::PreprocessorWarning,
    }
}

/// The parser repairs `itn n;` to `int n;`. To the user, `itn` is a type that is not declared.
fn is_misspelt_specifier(error: &SyntaxError) -> bool {
    let Some(fix) = &error.fix else {
        return false;
    };
    SyntaxKind::keyword(&fix.text).is_some_and(SyntaxKind::is_specifier)
}
