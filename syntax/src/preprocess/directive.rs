//! Reads one directive, and picks the code that carries it out.

use super::conditional::Group;
use super::include::Search;
use super::{Note, Preprocessor, Token, spell};
use crate::{FileRange, Name, Span, SyntaxKind, literal};

impl Preprocessor<'_> {
    /// Carries out the directive whose `#` was just passed. Returns what becomes of the lines
    /// after it.
    pub(super) fn directive(&mut self, hash: FileRange) -> Group {
        let line = self.rest_of_line();
        let Some((name, rest)) = line.split_first() else {
            return Group::Active;
        };

        let span = self.span(hash).cover(&line[line.len() - 1].span);
        if !self.is_in_header() {
            self.anchor = span.range;
        }
        self.spend(line.len());
        self.work.start_call();
        self.expansions.object_like_call = None;

        match name.text.as_str() {
            "if" | "ifdef" | "ifndef" => return self.first_group(&name.text, rest, &span),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                return self.next_group(&name.text, rest, &span);
            }
            "define" => self.define(rest, &span),
            "undef" => self.undefine(rest, &span),
            "include" => self.include(rest, Search::FromStart, &span),
            "include_next" => self.include(rest, Search::Next, &span),
            "error" => self.error(&span, format!("#error {}", spell(rest))),
            "warning" => self.warn(&span, format!("#warning {}", spell(rest))),
            "pragma" => self.pragma(rest, &span),
            "line" => self.set_line(rest, &span),
            // `# 12 "main.c"` is how `gcc -E` writes a `#line`.
            _ if name.kind == SyntaxKind::Number => self.set_line(&line, &span),
            "ident" | "sccs" => {}
            other => self.error(&span, format!("`#{other}` is not a directive")),
        }
        Group::Active
    }

    /// The first of `tokens`, if it can be the name of a macro. If not, reports that.
    pub(super) fn macro_name<'t>(&mut self, tokens: &'t [Token], span: &Span) -> Option<&'t Token> {
        match tokens.first() {
            Some(name) if name.kind.is_word() && name.text != "defined" => Some(name),
            _ => {
                self.error(span, "expected the name of a macro");
                None
            }
        }
    }

    /// Warns of tokens after the end of a directive, as in `#ifdef A && B`. A header gets no
    /// warning, because the user may not be able to change it.
    pub(super) fn ignore_extra(&mut self, directive: &str, extra: &[Token]) {
        if let Some(first) = extra.first()
            && first.span.is_plain()
        {
            let span = first.span.clone().cover(&extra[extra.len() - 1].span);
            self.warn(&span, format!("`#{directive}` ignores `{}`", spell(extra)));
        }
    }

    /// `#line NUMBER STRING?`
    fn set_line(&mut self, tokens: &[Token], span: &Span) {
        let tokens = self.expand_all(tokens.to_vec());
        let line = tokens
            .first()
            .and_then(|token| token.text.parse::<u32>().ok());
        let Some(line) = line else {
            self.error(span, "`#line` needs a decimal line number");
            return;
        };

        if let Some(token) = tokens.get(1) {
            let Some(name) = file_name(token) else {
                self.error(span, "`#line` takes a file's name as a plain string");
                return;
            };
            self.source().file_name = Some(name);
        }

        // The number is for the next line, and `line_of` counts from zero.
        let source = self.source();
        let next_line = source.text.line_of(source.at) + 2;
        source.line_shift = i64::from(line) - i64::from(next_line);
        self.notes.push((self.anchor, Note::ReadsLine));
    }
}

/// The value of the string in a `#line`.
fn file_name(token: &Token) -> Option<Name> {
    if !token.text.starts_with('"') {
        return None;
    }

    let (prefix, body) = literal::split_quoted(&token.text)?;
    let mut units = Vec::new();
    literal::unescape(body, prefix, &mut units).ok()?;

    let bytes: Vec<_> = units.iter().map(|&unit| unit as u8).collect();
    Some(String::from_utf8_lossy(&bytes).into())
}
