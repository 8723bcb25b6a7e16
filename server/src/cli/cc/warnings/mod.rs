//! Decides which of glassc's warnings a command shows, and which of those are errors.
//!
//! A build that passes with `gcc -Wall -Werror` must pass with glassc too. So a warning is shown
//! only if the flags turn on gcc's warning of the same kind, and `-Werror` promotes it only if gcc
//! would surely give it.
//!
//! - `names`: gcc's name for each of glassc's warnings, and the groups such as `-Wall`.
//! - `flags`: what the `-W` flags and `#pragma GCC diagnostic` have said.

mod flags;
mod names;

use glassc_hir::{Diagnostic, Severity};
use glassc_syntax::Pragma;

pub(super) use self::flags::WarningFlags;
use self::names::Kind;

/// The diagnostics to show, each with its final severity. Both lists are in the order of the text.
pub(super) fn judge<'a>(
    found: Vec<Diagnostic>,
    flags: &WarningFlags,
    pragmas: impl FnOnce() -> &'a [Pragma],
) -> Vec<Diagnostic> {
    // Finding the pragmas takes another run of the preprocessor.
    let needs_pragmas = found
        .iter()
        .any(|diagnostic| Kind::of(diagnostic).is_some_and(|kind| flags.severity(&kind).is_some()));
    let pragmas = if needs_pragmas { pragmas() } else { &[] };
    let mut pragmas = pragmas.iter().peekable();

    let mut scopes = Scopes {
        current: flags.clone(),
        pushed: Vec::new(),
        command_line: flags,
    };
    let mut shown = Vec::new();
    for diagnostic in found {
        let start = diagnostic.range.start;
        while let Some(pragma) = pragmas.next_if(|pragma| pragma.offset <= start) {
            scopes.obey(pragma);
        }
        shown.extend(judged(diagnostic, &scopes.current));
    }
    shown
}

fn judged(mut diagnostic: Diagnostic, flags: &WarningFlags) -> Option<Diagnostic> {
    if diagnostic.severity == Severity::Error {
        return Some(diagnostic);
    }

    let kind = Kind::of(&diagnostic)?;
    diagnostic.severity = flags.severity(&kind)?;
    diagnostic.message += &match (kind.name, diagnostic.severity) {
        (Some(name), Severity::Error) => format!(" [-Werror={name}]"),
        (Some(name), _) => format!(" [-W{name}]"),
        (None, Severity::Error) => " [-Werror]".into(),
        (None, _) => String::new(),
    };
    Some(diagnostic)
}

/// The flags as the pragmas so far have changed them.
struct Scopes<'a> {
    current: WarningFlags,
    pushed: Vec<WarningFlags>,
    command_line: &'a WarningFlags,
}

impl Scopes<'_> {
    fn obey(&mut self, pragma: &Pragma) {
        let words: Vec<_> = pragma.words.iter().map(|word| word.as_str()).collect();

        match words[..] {
            ["GCC", "diagnostic", "push"] => self.pushed.push(self.current.clone()),
            ["GCC", "diagnostic", "pop"] => {
                let earlier = self.pushed.pop();
                self.current = earlier.unwrap_or_else(|| self.command_line.clone());
            }
            ["GCC", "diagnostic", action, quoted] => {
                if let Some(name) = quoted.trim_matches('"').strip_prefix("-W") {
                    self.current.obey_pragma(action, name);
                }
            }
            _ => {}
        }
    }
}
