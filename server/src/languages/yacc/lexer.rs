//! The tokens of a yacc file. A piece of C code is one token.

use glassc_hir::Code;
use glassc_syntax::FileRange;

use crate::languages::Diagnostic;
use crate::languages::c_text::{self, Piece};
use crate::languages::grammar::tree::{Kind, Token};

/// Each unclosed `{` costs a search to the end of the file. After so many, searches stop early.
const MAX_FAILED_SEARCHES: usize = 16;

pub(super) struct Lexed {
    pub(super) tokens: Vec<Token>,
    pub(super) errors: Vec<Diagnostic>,
}

pub(super) fn tokenize(text: &str) -> Lexed {
    let mut lexer = Lexer {
        text,
        start: 0,
        section: Section::Declarations,
        failed_searches: 0,
        tokens: Vec::new(),
        errors: Vec::new(),
    };

    while let Some(first) = lexer.rest().chars().next() {
        let (kind, length) = lexer.next_token(first);
        lexer.push(kind, length);
    }
    Lexed {
        tokens: lexer.tokens,
        errors: lexer.errors,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Declarations,
    Rules,
    Epilogue,
}

struct Lexer<'t> {
    text: &'t str,
    /// Where the next token starts.
    start: usize,
    section: Section,
    failed_searches: usize,
    tokens: Vec<Token>,
    errors: Vec<Diagnostic>,
}

impl<'t> Lexer<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.start..]
    }

    fn range(&self, length: usize) -> FileRange {
        FileRange::new(self.start as u32, (self.start + length) as u32)
    }

    fn report(&mut self, code: Code, length: usize, message: impl Into<String>) {
        let error = Diagnostic::new(code, self.range(length), message);
        self.errors.push(error);
    }

    fn push(&mut self, kind: Kind, length: usize) {
        self.section = match (kind, self.section) {
            (Kind::Separator, Section::Declarations) => Section::Rules,
            (Kind::Separator, _) => Section::Epilogue,
            // The first `%%` is missing, which the parser reports.
            (Kind::Arrow, Section::Declarations) if self.follows_head() => Section::Rules,
            (_, section) => section,
        };

        let range = self.range(length);
        self.tokens.push(Token { kind, range });
        self.start += length;
    }

    fn follows_head(&self) -> bool {
        let previous = self.tokens.iter().rfind(|token| !token.kind.is_trivia());
        previous.is_some_and(|name| name.kind == Kind::Name && starts_line(self.text, name.range))
    }

    /// The kind and the length of the token that starts with `first`.
    fn next_token(&mut self, first: char) -> (Kind, usize) {
        let rest = self.rest();
        if self.section == Section::Epilogue {
            return (Kind::Epilogue, rest.len());
        }

        match first {
            '\u{feff}' if self.start == 0 => (Kind::Whitespace, first.len_utf8()),
            _ if is_space(first) => (Kind::Whitespace, length_while(rest, is_space)),
            '/' if rest.starts_with("//") => (Kind::Comment, line_length(rest)),
            '/' if rest.starts_with("/*") => self.block_comment(),
            '#' if is_line_directive(rest) => (Kind::Comment, line_length(rest)),
            '%' => self.percent(),
            '{' => (Kind::Code, self.braced_code(0)),
            '\'' => self.literal(Kind::Character),
            '"' => self.literal(Kind::String),
            '_' if rest.starts_with("_(\"") => self.translatable_string(),
            '<' => self.tag(),
            '[' => self.label(),
            ':' => (Kind::Arrow, 1),
            '|' => (Kind::Bar, 1),
            ';' => (Kind::Semicolon, 1),
            '=' => (Kind::Equals, 1),
            ',' => (Kind::Comma, 1),
            '0'..='9' => (Kind::Number, length_while(rest, continues_name)),
            _ if starts_name(first) => (Kind::Name, length_while(rest, continues_name)),
            _ => self.stray(first),
        }
    }

    fn block_comment(&mut self) -> (Kind, usize) {
        let rest = self.rest();
        match rest[2..].find("*/") {
            Some(length) => (Kind::Comment, length + 4),
            None => {
                self.report(Code::Syntax, 2, "this comment has no `*/`");
                (Kind::Unknown, rest.len())
            }
        }
    }

    fn percent(&mut self) -> (Kind, usize) {
        let rest = self.rest();
        let predicate = rest.strip_prefix("%?").map(str::trim_ascii_start);

        if rest.starts_with("%%") {
            (Kind::Separator, 2)
        } else if rest.starts_with("%{") {
            (Kind::Prologue, self.prologue())
        } else if let Some(code) = predicate.filter(|code| code.starts_with('{')) {
            (Kind::Predicate, self.braced_code(rest.len() - code.len()))
        } else if rest[1..].starts_with(starts_name) {
            (
                Kind::Directive,
                1 + length_while(&rest[1..], continues_name),
            )
        } else {
            (Kind::Unknown, 1)
        }
    }

    fn prologue(&mut self) -> usize {
        let rest = self.rest();
        if self.failed_searches < MAX_FAILED_SEARCHES {
            let mut pieces = c_text::pieces(rest, FileRange::new(2, rest.len() as u32));
            let is_end = |&(piece, range): &(Piece, FileRange)| {
                piece == Piece::Sign(b'%') && rest[range.end as usize..].starts_with('}')
            };
            if let Some((_, percent)) = pieces.find(is_end) {
                return percent.end as usize + 1;
            }
        }

        self.failed_searches += 1;
        self.report(Code::Syntax, 2, "this `%{` has no `%}`");
        let length = length_before_line(rest, |line| line.starts_with('%'));
        match rest[length..].trim_ascii_start().strip_prefix("%}") {
            Some(after) => rest.len() - after.len(),
            None => length,
        }
    }

    /// The length of a token whose `{` is at `brace`.
    fn braced_code(&mut self, brace: usize) -> usize {
        let rest = self.rest();
        let guess = || brace + length_before_line(&rest[brace..], looks_like_grammar);
        let searched = if self.failed_searches < MAX_FAILED_SEARCHES {
            rest
        } else {
            &rest[..guess()]
        };

        closing_brace(searched, brace).unwrap_or_else(|| {
            self.failed_searches += 1;
            self.report(Code::Syntax, brace + 1, "this `{` has no `}`");
            guess()
        })
    }

    fn literal(&mut self, kind: Kind) -> (Kind, usize) {
        let rest = self.rest();
        if let Some((Piece::Literal, length)) = c_text::piece_at(rest, 0) {
            return (kind, length);
        }

        let length = length_while(rest, |character| !is_space(character));
        let message = format!("this `{}` is not closed on its line", &rest[..1]);
        self.report(Code::Syntax, length, message);
        (Kind::Unknown, length)
    }

    /// `_("number")`
    fn translatable_string(&self) -> (Kind, usize) {
        let rest = self.rest();
        match c_text::piece_at(rest, 2) {
            Some((Piece::Literal, end)) if rest[end..].starts_with(')') => (Kind::String, end + 1),
            _ => (Kind::Name, 1),
        }
    }

    /// `<int>`, or `<std::vector<int>>`.
    fn tag(&mut self) -> (Kind, usize) {
        let rest = self.rest();
        let mut depth = 0;
        let mut is_on_later_line = false;

        for (offset, byte) in rest.bytes().enumerate() {
            match byte {
                b'<' => depth += 1,
                b'>' if rest[..offset].ends_with('-') => {}
                b'>' if depth == 1 => return (Kind::Tag, offset + 1),
                b'>' => depth -= 1,
                b'\n' => is_on_later_line = true,
                // No type goes on like this, so the `>` is missing.
                b'%' | b'{' | b';' | b'\'' | b'|' if is_on_later_line => {
                    return self.unclosed_tag(offset);
                }
                _ => {}
            }
        }
        self.unclosed_tag(rest.len())
    }

    /// Takes the run of `<` and the word after it. `searched` is how far no `>` was found.
    fn unclosed_tag(&mut self, searched: usize) -> (Kind, usize) {
        let searched = &self.rest()[..searched];
        let last_opening = searched.rfind('<').unwrap_or(0) + 1;
        let length = last_opening + length_while(&searched[last_opening..], continues_name);
        (Kind::Unknown, length)
    }

    /// `[name]`
    fn label(&self) -> (Kind, usize) {
        let rest = self.rest();
        let name = rest[1..].trim_ascii_start();
        let after = name.trim_start_matches(continues_name).trim_ascii_start();

        match after.strip_prefix(']') {
            Some(after) if name.starts_with(starts_name) => (Kind::Label, rest.len() - after.len()),
            _ => (Kind::Unknown, 1),
        }
    }

    /// A full-width sign is reported, and then read as the sign that it looks like.
    fn stray(&mut self, character: char) -> (Kind, usize) {
        let length = character.len_utf8();
        let (kind, meant) = match character {
            '：' => (Kind::Arrow, "`:`"),
            '｜' => (Kind::Bar, "`|`"),
            '；' => (Kind::Semicolon, "`;`"),
            '\u{3000}' | '\u{a0}' => (Kind::Whitespace, "a space"),
            _ => return (Kind::Unknown, length),
        };

        let message = format!("`{character}` only looks like {meant}");
        self.report(Code::BadCharacter, length, message);
        (kind, length)
    }
}

pub(super) fn starts_name(character: char) -> bool {
    character.is_ascii_alphabetic() || matches!(character, '_' | '.')
}

pub(super) fn continues_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '-')
}

/// Whether `range` starts in the first column.
pub(super) fn starts_line(text: &str, range: FileRange) -> bool {
    let before = &text[..range.start as usize];
    before.is_empty() || before.ends_with(['\n', '\r', '\u{feff}'])
}

fn is_space(character: char) -> bool {
    character.is_ascii_whitespace() || character == '\x0b'
}

fn length_while(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(belongs).len()
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// `#line 12 "file"`, which generators write.
fn is_line_directive(text: &str) -> bool {
    let number = text.strip_prefix("#line ");
    number.is_some_and(|number| number.starts_with(|digit: char| digit.is_ascii_digit()))
}

/// The offset after the `}` that closes the `{` at `brace`. `<%` and `%>` count as braces.
fn closing_brace(text: &str, brace: usize) -> Option<usize> {
    let mut depth = 0;
    let mut offset = brace;

    while let Some((piece, mut end)) = c_text::piece_at(text, offset) {
        match (piece, text.as_bytes().get(end)) {
            (Piece::Sign(b'{'), _) | (Piece::Sign(b'<'), Some(b'%')) => depth += 1,
            (Piece::Sign(b'<'), Some(b'<')) => end += 1,
            (Piece::Sign(b'%'), Some(b'>')) => depth -= 1,
            (Piece::Sign(b'}'), _) if depth <= 1 => return Some(end),
            (Piece::Sign(b'}'), _) => depth -= 1,
            _ => {}
        }
        offset = end;
    }
    None
}

/// How much of `text` comes before the first later line that `is_wanted`, less white space.
fn length_before_line(text: &str, is_wanted: impl Fn(&str) -> bool) -> usize {
    let mut line_starts = text.match_indices('\n').map(|(offset, _)| offset + 1);
    let found = line_starts.find(|&start| is_wanted(&text[start..]));
    text[..found.unwrap_or(text.len())].trim_ascii_end().len()
}

/// Whether a line is more likely a part of the grammar than of an unclosed action.
fn looks_like_grammar(line: &str) -> bool {
    let content = line.trim_start_matches([' ', '\t']);
    let after_name = line.trim_start_matches(continues_name);
    let is_head = line.starts_with(starts_name) && after_name.trim_ascii_start().starts_with(':');

    is_head
        || content.starts_with(['%', ';'])
        || content.starts_with('|') && !content.starts_with("||")
}
