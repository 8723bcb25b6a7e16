//! The `asm` view: what the backend's driver writes, with each line linked to its source.

mod explain;
mod listing;

use glassc_backend::driver::{self, Choices, Piece};
use glassc_hir::{Database, ItemId, Unit};

pub(crate) use self::explain::{explain, explain_diff};
use self::listing::Listing;
use crate::config::RegisterLimit;
use crate::views::{Line, Output, Refusal, Request};

/// The lines of one [`Piece`].
struct Paragraph {
    lines: Vec<Line>,
    subject: Subject,
}

enum Subject {
    Function(ItemId),
    BrokenFunction(Refusal),
    /// A variable, or directives.
    Other,
}

pub(super) fn show(request: &Request<'_>) -> Result<Output, Refusal> {
    let mut lines = Vec::new();
    for paragraph in paragraphs(request)? {
        if !lines.is_empty() {
            lines.push(Line::new(String::new(), None));
        }
        lines.extend(paragraph.lines);
    }
    Ok(Output::text(lines))
}

/// A function with errors is a comment among the others. If none has code, the view is refused.
fn paragraphs(request: &Request<'_>) -> Result<Vec<Paragraph>, Refusal> {
    let &Request {
        db, unit, source, ..
    } = request;
    let choices = Choices::new(request.level, RegisterLimit::allowed(request.registers));
    let source = source.then_some(choices);

    let mut paragraphs = match request.function {
        Some(item) => driver::function(db, item, choices, |db, piece| {
            present(db, unit, piece, source)
        }),
        None => driver::file(db, unit, choices, |db, piece| {
            present(db, unit, piece, source)
        }),
    };

    let has_code = |paragraph: &Paragraph| matches!(paragraph.subject, Subject::Function(_));
    if !paragraphs.iter().any(has_code) {
        for paragraph in &mut paragraphs {
            if let Subject::BrokenFunction(refusal) =
                std::mem::replace(&mut paragraph.subject, Subject::Other)
            {
                return Err(refusal);
            }
        }
    }
    Ok(paragraphs)
}

fn present<'a>(
    db: &'a Database,
    unit: Unit,
    piece: Piece<'a>,
    with_source: Option<Choices>,
) -> Paragraph {
    match piece {
        Piece::Function { item, code, lines } => {
            let rows = Listing::new(db, item, code, with_source).rows(lines);
            Paragraph {
                lines: rows.into_iter().map(|row| row.line).collect(),
                subject: Subject::Function(item.id()),
            }
        }
        Piece::BrokenFunction(item) => {
            let refusal = Refusal::has_errors(db, item);
            let (Refusal::Program(reason) | Refusal::BadRequest(reason)) = &refusal;
            Paragraph {
                lines: vec![Line::new(format!("# {reason}"), Some(item.span(db).range))],
                subject: Subject::BrokenFunction(refusal),
            }
        }
        Piece::Variable { object, lines } => {
            let source = object.place.span(db, unit).map(|span| span.range);
            Paragraph {
                lines: lines
                    .into_iter()
                    .map(|text| Line::new(text, source))
                    .collect(),
                subject: Subject::Other,
            }
        }
        Piece::Directives(lines) => Paragraph {
            lines: lines
                .into_iter()
                .map(|text| Line::new(text, None))
                .collect(),
            subject: Subject::Other,
        },
    }
}
