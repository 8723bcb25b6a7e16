//! White space that the program can see. The formatter keeps it.
//!
//! ```c
//! #ifdef TRACE
//! #define SHOW(e) puts(#e)
//! #endif
//! SHOW(1+2);       // prints "1+2", so it does not become `1 + 2`
//! return __LINE__; // no line before this one is added or removed
//! ```

use glassc_syntax::SyntaxKind::{Ident, LParen, MacroCall, Name, RParen};
use glassc_syntax::{FileRange, SyntaxNode};
use rustc_hash::FxHashSet;

use super::plan::{Atom, Gap, Place, count_newlines, has_newline};
use crate::ide::File;
use crate::ide::scan::{Macros, Scan, Token};

pub(super) struct Protection {
    /// The arguments that may become strings, in order and apart.
    quoted: Vec<FileRange>,
    /// The line breaks before this offset stay.
    lines_until: Option<u32>,
}

impl Protection {
    pub(super) fn of(file: File) -> Self {
        let scan = Scan::new(file.unit.text(file.db).clone());
        let macros = Macros::of(file, &scan);
        let line_number = macros.last_line_number(&scan);

        Self {
            quoted: quoted_arguments(file, &scan, &macros),
            lines_until: line_number.map(|word| end_of_use(file, word)),
        }
    }

    fn is_quoted(&self, atom: &Atom) -> bool {
        let start = atom.range.start;
        let next = self.quoted.partition_point(|range| range.end <= start);
        self.quoted
            .get(next)
            .is_some_and(|range| range.start < start)
    }

    fn keeps_lines(&self, atom: &Atom) -> bool {
        self.lines_until.is_some_and(|end| atom.range.start < end)
    }

    /// Takes from the layout the choices that it must not make.
    pub(super) fn constrain(&self, atoms: &mut [Atom], text: &str) {
        for atom in atoms.iter_mut().skip(1) {
            let before = &text[atom.before];

            if self.keeps_lines(atom) {
                atom.must_break = has_newline(before);
                if !atom.must_break {
                    atom.is_spaced |= atom.starts_line();
                    atom.gap = Gap::Glue;
                }
            }

            if self.is_quoted(atom) {
                atom.is_spaced = !before.is_empty();
                if before.is_empty() {
                    atom.must_break = false;
                    atom.gap = Gap::Glue;
                }
            }
        }
    }

    /// Gives back the blank lines that the layout has dropped.
    pub(super) fn restore(&self, atoms: &[Atom], places: &mut [Place], text: &str) {
        for (atom, place) in atoms.iter().zip(places) {
            if self.keeps_lines(atom) {
                place.newlines = count_newlines(&text[atom.before]);
            }
        }
    }
}

/// The end of the word, or of the macro call that it is in.
fn end_of_use(file: File, word: FileRange) -> u32 {
    let token = file.parse().token_at(word.start);
    let whole = token.map_or(word, |token| file.range_of(token.text_range()));
    whole.end.max(word.end)
}

/// From the first token to the last of the arguments of each call that may quote them.
fn quoted_arguments(file: File, scan: &Scan, macros: &Macros) -> Vec<FileRange> {
    let quoting = macros.quoting();
    let ending = file.path().and_then(|path| path.extension());
    let may_lack_macros = macros.has_unseen_header || ending.is_some_and(|ending| ending == "h");
    let known = may_lack_macros.then(|| known_names(file, macros));
    let may_quote = |name: &str| {
        let is_unknown = known.as_ref().is_some_and(|known| !known.contains(name));
        quoting.contains(name) || (is_unknown && !name.starts_with("__builtin_"))
    };

    let tokens = scan.code();
    let mut quoted = Vec::new();
    let mut open = None;
    let mut depth = 0;
    for &[previous, token] in tokens.array_windows() {
        match token.kind {
            LParen if open.is_some() => depth += 1,
            LParen if previous.kind == Ident && may_quote(&scan.spelling(previous)) => {
                open = Some(token.range.end);
            }
            RParen if depth > 0 => depth -= 1,
            RParen => {
                if let Some(start) = open.take() {
                    quoted.push(FileRange::new(start, previous.range.end.max(start)));
                }
            }
            _ => {}
        }
    }

    quoted.extend(calls_passing(file, scan, &tokens, &quoting));
    joined(quoted, file.text())
}

/// The macro calls that have a quoting macro among their arguments, as `APPLY(SHOW, 1+2)` has.
fn calls_passing(
    file: File,
    scan: &Scan,
    tokens: &[Token],
    quoting: &FxHashSet<glassc_syntax::Name>,
) -> Vec<FileRange> {
    let passed = tokens.array_windows().filter(|&&[word, next]| {
        word.kind == Ident && next.kind != LParen && quoting.contains(&*scan.spelling(word))
    });

    passed
        .filter_map(|[word, _]| file.parse().token_at(word.range.start))
        .filter(|token| token.kind() == MacroCall)
        .map(|token| file.range_of(token.text_range()))
        .collect()
}

/// Sorts the ranges, joins those that overlap, and leaves out the white space at their starts.
fn joined(mut ranges: Vec<FileRange>, text: &str) -> Vec<FileRange> {
    ranges.sort_unstable();

    let mut apart = Vec::<FileRange>::new();
    for range in ranges {
        let start = range.end - text[range].trim_start().len() as u32;
        match apart.last_mut() {
            Some(last) if start < last.end => last.end = last.end.max(range.end),
            _ => apart.push(FileRange::new(start, range.end)),
        }
    }
    apart
}

/// The names that the file declares, or defines as macros in every configuration.
fn known_names(file: File, macros: &Macros) -> FxHashSet<String> {
    let nodes = file.parse().syntax().descendants();
    let declared = nodes.filter(|node| node.kind() == Name);
    let text_of = |node: SyntaxNode| node.text().to_string();

    let varying = macros.varying();
    let defined = file.parse().macros_at(file.text().len() as u32);
    let fixed = defined
        .map(|(_, definition)| &definition.name)
        .filter(|name| !varying.contains(*name));

    let mut known: FxHashSet<_> = declared.map(text_of).collect();
    known.extend(fixed.map(|name| name.to_string()));
    known
}
