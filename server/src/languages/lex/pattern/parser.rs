//! Parses an expanded pattern, by recursive descent.
//!
//! ```text
//! pattern  = "^"? union ("/" union | "$")?
//! union    = series ("|" series)*
//! series   = (atom | repetition)+          a repetition applies to what stands before it
//! atom     = character | string | "." | classes | "(" union ")"
//! classes  = class (("{-}" | "{+}") class)*
//! ```

use glassc_automata::regular::{ByteSet, Regex};
use glassc_hir::Code;

use super::characters::{self, Class, cases_of, unescape};
use super::expansion::Piece;
use super::{MAX_DEPTH, Pattern, PatternReader};
use crate::codes::lexers::SURPRISING_PATTERN;
use crate::languages::Diagnostic;
use crate::languages::lex::tree::Kind;

type Parsed<T> = Result<T, Diagnostic>;

pub(super) fn parse(reader: &mut PatternReader<'_>, pieces: &[Piece]) -> Parsed<Pattern> {
    let mut parser = Parser {
        reader,
        pieces,
        next: 0,
        depth: 0,
    };

    let needs_line_start = parser.eat(Kind::Caret).is_some();
    let regex = parser.union()?;
    let trailing = if parser.eat(Kind::Slash).is_some() {
        Some(parser.union()?)
    } else {
        parser.eat(Kind::Dollar).map(|_| Regex::byte(b'\n'))
    };

    match parser.peek() {
        Some(piece) => Err(parser.unexpected(piece)),
        None => Ok(Pattern {
            regex,
            trailing,
            needs_line_start,
        }),
    }
}

struct Parser<'p, 'a> {
    reader: &'p mut PatternReader<'a>,
    /// There is at least one.
    pieces: &'p [Piece],
    next: usize,
    /// How many parentheses are open.
    depth: usize,
}

impl<'a> Parser<'_, 'a> {
    fn peek(&self) -> Option<Piece> {
        self.pieces.get(self.next).copied()
    }

    fn eat(&mut self, kind: Kind) -> Option<Piece> {
        let piece = self.peek().filter(|piece| piece.kind == kind)?;
        self.next += 1;
        Some(piece)
    }

    fn text(&self, piece: Piece) -> &'a str {
        &self.reader.text[piece.range]
    }

    fn union(&mut self) -> Parsed<Regex> {
        let mut alternatives = vec![self.series()?];
        while self.eat(Kind::Bar).is_some() {
            alternatives.push(self.series()?);
        }

        Ok(match alternatives.len() {
            1 => alternatives.remove(0),
            _ => Regex::Union(alternatives),
        })
    }

    fn series(&mut self) -> Parsed<Regex> {
        let mut parts = Vec::new();
        while let Some(piece) = self.peek() {
            match piece.kind {
                Kind::Bar | Kind::Close | Kind::Slash | Kind::Dollar => break,
                Kind::Star | Kind::Plus | Kind::Question | Kind::Count => {
                    self.repetition(piece, &mut parts)?;
                }
                _ => self.atom(piece, &mut parts)?,
            }
        }

        match parts.len() {
            0 => Err(self.missing_operand()),
            1 => Ok(parts.remove(0)),
            _ => Ok(Regex::Concatenation(parts)),
        }
    }

    /// Repeats the last of `parts`. In the old lex and in POSIX, a count repeats them all.
    fn repetition(&mut self, piece: Piece, parts: &mut Vec<Regex>) -> Parsed<()> {
        let Some(mut inner) = parts.pop() else {
            return Err(self.unexpected(piece));
        };
        if piece.kind == Kind::Count && self.reader.options.counts_whole_series {
            parts.push(inner);
            inner = Regex::Concatenation(std::mem::take(parts));
        }
        if height(&inner) > MAX_DEPTH {
            return Err(too_deep(piece));
        }

        let before = self.pieces[self.next - 1];
        if before.kind == Kind::Character && !self.text(before).is_ascii() {
            let message = "flex repeats only the last byte of this character; put it in quotes";
            self.warn(before, message);
        }
        self.next += 1;

        let inner = Box::new(inner);
        parts.push(match piece.kind {
            Kind::Star => Regex::Star(inner),
            Kind::Plus => Regex::Plus(inner),
            Kind::Question => counted(inner, 0, Some(1)),
            _ => count(inner, self.text(piece)).map_err(|message| error(piece, message))?,
        });
        Ok(())
    }

    /// Adds several parts for a character of several bytes.
    fn atom(&mut self, piece: Piece, parts: &mut Vec<Regex>) -> Parsed<()> {
        self.next += 1;
        let text = self.text(piece);

        match piece.kind {
            Kind::Character => parts.extend(self.literal(piece, text)?),
            Kind::String => {
                let bytes = self.literal(piece, &text[1..text.len() - 1])?;
                parts.push(Regex::Concatenation(bytes));
            }
            Kind::Dot if piece.flags.dot_matches_all => parts.push(Regex::Set(ByteSet::ALL)),
            Kind::Dot => parts.push(Regex::Set(!ByteSet::of(b'\n'))),
            Kind::Class => parts.push(Regex::Set(self.classes(piece)?)),
            Kind::Open => parts.push(self.group(piece)?),
            _ => return Err(self.unexpected(piece)),
        }
        Ok(())
    }

    fn literal(&self, piece: Piece, text: &str) -> Parsed<Vec<Regex>> {
        let bytes = unescape(text);
        self.check_seven_bits(piece, &bytes)?;

        let set = |byte| Regex::Set(cases_of(byte, piece.flags.ignores_case));
        Ok(bytes.into_iter().map(set).collect())
    }

    fn check_seven_bits(&self, piece: Piece, bytes: &[u8]) -> Parsed<()> {
        if self.reader.options.has_seven_bits && !bytes.is_ascii() {
            return Err(error(piece, "a byte above 127 needs `%option 8bit`"));
        }
        Ok(())
    }

    fn group(&mut self, opening: Piece) -> Parsed<Regex> {
        if self.depth >= MAX_DEPTH {
            return Err(too_deep(opening));
        }
        if self.reader.options.counts_whole_series && self.text(opening).starts_with("(?") {
            return Err(error(
                opening,
                "the old lex and POSIX have no flags in a pattern",
            ));
        }

        self.depth += 1;
        let inner = self.union()?;
        self.depth -= 1;

        // A parenthesis that stands for the end of a definition closes only that definition.
        let is_written = |piece: Piece| !self.text(piece).starts_with('{');
        match self.peek() {
            Some(piece) if piece.kind != Kind::Close => Err(self.unexpected(piece)),
            Some(piece) if is_written(piece) && !is_written(opening) => Err(self.unexpected(piece)),
            Some(piece) if is_written(piece) == is_written(opening) => {
                self.next += 1;
                Ok(inner)
            }
            _ => Err(error(
                opening,
                "this `(` has no `)`; a space ends a pattern",
            )),
        }
    }

    fn classes(&mut self, first: Piece) -> Parsed<ByteSet> {
        let mut left = self.class(first)?;
        while let Some(operator) = self
            .eat(Kind::ClassUnion)
            .or_else(|| self.eat(Kind::ClassDifference))
        {
            let next = self.eat(Kind::Class);
            let right = self.class(next.ok_or_else(|| self.unexpected(operator))?)?;

            let members = if operator.kind == Kind::ClassDifference {
                matched_by(&left) - matched_by(&right)
            } else {
                if left.is_negated || right.is_negated {
                    self.warn(operator, "flex 2.6 ignores the `^` of a class beside `{+}`");
                }
                left.members | right.members
            };
            left = Class {
                members,
                is_negated: false,
            };
        }
        Ok(matched_by(&left))
    }

    fn class(&mut self, piece: Piece) -> Parsed<Class> {
        let text = self.text(piece);
        self.check_seven_bits(piece, &unescape(text))?;
        if !text.is_ascii() {
            let message = "a class matches one byte, and a character beyond ASCII has several; \
                           write such characters with `|` between them";
            self.warn(piece, message);
        }
        characters::class(text, piece.flags.ignores_case).map_err(|message| error(piece, message))
    }

    fn warn(&mut self, piece: Piece, message: &str) {
        let warning = Diagnostic::new(SURPRISING_PATTERN, piece.range, message);
        self.reader.warnings.push(warning);
    }

    /// For a place where a series is empty.
    fn missing_operand(&self) -> Diagnostic {
        let before = self.next.checked_sub(1).map(|index| self.pieces[index]);
        let Some(before) = before else {
            return self.unexpected(self.pieces[0]);
        };

        let sign = self.text(before);
        let message = format!("expected a pattern after `{sign}`; to match it, write `\"{sign}\"`");
        error(before, message)
    }

    fn unexpected(&self, piece: Piece) -> Diagnostic {
        let text = self.text(piece);
        let is_inner = self.next > 0;
        let problem = match piece.kind {
            Kind::Broken => return error(piece, broken_message(text)),
            Kind::EndOfFile => return error(piece, "`<<EOF>>` must be the whole pattern"),
            Kind::ClassDifference | Kind::ClassUnion => "must stand between two classes",
            Kind::Close => "has no `(`",
            Kind::Caret => "can only start a rule",
            Kind::Slash | Kind::Dollar if is_inner => {
                "starts a trailing context, which a rule has only once, \
                 and not in parentheses or in a definition"
            }
            _ => "needs a pattern before it",
        };
        error(
            piece,
            format!("`{text}` {problem}; to match it, write `\"{text}\"`"),
        )
    }
}

fn broken_message(text: &str) -> &'static str {
    match text.as_bytes() {
        [b'"', ..] => "this string has no closing `\"`; to match a quote, write `\\\"`",
        [b'[', ..] => "this class has no `]`; to match a bracket, write `\"[\"`",
        [b'{', ..] => {
            "expected `{NAME}` or a count such as `{2,5}`; to match a brace, write `\"{\"`"
        }
        [b'}', ..] => "this `}` has no `{`; to match it, write `\"}\"`",
        [b'(', b'?'] => "expected flags from `isx` and a colon, as in `(?i:…)`",
        _ => "this comment has no end",
    }
}

fn error(piece: Piece, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, piece.range, message)
}

fn too_deep(piece: Piece) -> Diagnostic {
    let message = format!("this pattern is nested more than {MAX_DEPTH} deep");
    Diagnostic::new(Code::TooDeep, piece.range, message)
}

fn matched_by(class: &Class) -> ByteSet {
    if class.is_negated {
        !class.members
    } else {
        class.members
    }
}

/// `text` is `{2}`, `{2,}` or `{2,5}`.
fn count(inner: Box<Regex>, text: &str) -> Result<Regex, &'static str> {
    let number = |digits: &str| digits.parse().unwrap_or(usize::MAX);
    let (min, max) = match text[1..text.len() - 1].split(',').collect::<Vec<_>>()[..] {
        [exact] => (number(exact), Some(number(exact))),
        [min, ""] => (number(min), None),
        [min, max] => (number(min), Some(number(max))),
        _ => return Err("a count has at most one comma, as in `{2,5}`"),
    };

    match max {
        Some(max) if min > max => Err("the first number of a count cannot be the larger one"),
        Some(0) => Err("flex takes no count of 0"),
        None if min == 0 => Err("flex takes no `{0,}`; write `*`"),
        _ => Ok(counted(inner, min, max)),
    }
}

fn counted(inner: Box<Regex>, min: usize, max: Option<usize>) -> Regex {
    Regex::Repeat { inner, min, max }
}

fn height(regex: &Regex) -> usize {
    let parts = match regex {
        Regex::Concatenation(parts) | Regex::Union(parts) => &parts[..],
        Regex::Star(inner) | Regex::Plus(inner) | Regex::Repeat { inner, .. } => {
            std::slice::from_ref(&**inner)
        }
        _ => &[],
    };
    1 + parts.iter().map(height).max().unwrap_or(0)
}
