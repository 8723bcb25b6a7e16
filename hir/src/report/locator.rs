//! Turns a finding or a syntax error into a diagnostic, which has a range in the user's file.
//!
//! A mistake in a header is shown at the `#include`, and a mistake in a macro's body at the call.
//! A related place then leads to where the mistake is written.

use glassc_syntax::{ErrorKind, Parse, Span, SyntaxError, SyntaxKind};

use crate::db::{Db, Unit};
use crate::diagnostic::{Code, Diagnostic, Finding, Location};
use crate::ids::{NodeId, Place};
use crate::incremental::parse;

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
