//! The first section of a lex file: definitions, start conditions, options and C code.

use glassc_syntax::FileRange;

use super::{BLANKS, Reader, is_line_end, name_length};
use crate::languages::lex::tree::Kind;

/// The old lex took the sizes of its tables, as in `%e 2000`. flex passes over them.
const TABLE_SIZES: [char; 8] = ['a', 'c', 'e', 'k', 'n', 'o', 'p', 'r'];

impl Reader<'_> {
    /// Reads the section and its `%%`. False if the file has no `%%`.
    pub(super) fn definitions(&mut self) -> bool {
        let mut follows_mistake = false;
        while !self.is_done() && !self.is_at_separator() {
            if self.take_line_end() {
                continue;
            }

            // Bad lines in a row are likely one mistake, such as C code with no `%{` before it.
            let known = self.diagnostics.len();
            self.definition_line();
            let is_mistake = self.diagnostics.len() > known;
            self.diagnostics
                .truncate(known + usize::from(!follows_mistake));
            follows_mistake = is_mistake;
        }

        if self.is_at_separator() {
            self.take_line(Kind::Separator);
            return true;
        }
        if self.rest().is_empty() {
            self.report_missing_separator();
        }
        false
    }

    /// The first bad line is probably the first rule.
    fn report_missing_separator(&mut self) {
        let first_mistake = self.diagnostics.first().map(|mistake| mistake.range);
        let end = FileRange::empty(self.text.trim_end().len() as u32);

        self.diagnostics.clear();
        self.error(
            first_mistake.unwrap_or(end),
            "a lexer needs a line `%%` before its rules",
        );
    }

    fn definition_line(&mut self) {
        let line = self.line();
        if line.starts_with(BLANKS) {
            self.take_line(Kind::Code);
        } else if line.starts_with("/*") {
            self.take_comment();
        } else if line.starts_with('%') {
            self.directive(&line.to_ascii_lowercase());
        } else if is_line_directive(line) {
            self.take_line(Kind::Directive);
        } else if name_length(line) > 0 {
            self.definition();
        } else if line.starts_with("//") {
            self.skip_line("lex has no `//` comments; write `/* … */`");
        } else {
            self.skip_line(
                "expected a definition or a `%` directive; C code belongs between `%{` and `%}`, \
                 and rules belong after `%%`",
            );
        }

        if !self.is_at_line_start() && !self.take_line_end() {
            self.take_blanks();
            self.skip_line("flex takes nothing more on this line, not even a comment");
        }
    }

    /// `line` is in lower case, since flex ignores the case of a directive.
    fn directive(&mut self, line: &str) {
        if line.starts_with("%{") {
            self.code_block();
        } else if line.starts_with("%top") {
            self.top_block();
        } else if line.starts_with("%option") {
            self.options();
        } else if line.starts_with("%s") || line.starts_with("%x") {
            self.conditions();
        } else if line.starts_with("%pointer") || line.starts_with("%array") || is_table_size(line)
        {
            self.take_line(Kind::Directive);
        } else if line.starts_with("%}") {
            self.skip_line("this `%}` has no `%{` at the start of a line before it");
        } else {
            let directive = &self.line()[..1 + name_length(&line[1..])];
            self.skip_line(format!("flex has no directive `{directive}`"));
        }
    }

    fn code_block(&mut self) {
        let opening = self.ahead(2);
        self.take_line(Kind::Directive);

        if let Some(length) = self.distance_to_line("%}") {
            self.take(Kind::Code, length);
            self.take_line(Kind::Directive);
        } else {
            self.error(opening, "this `%{` has no `%}` at the start of a line");
            self.take(Kind::Code, self.distance_to_section_end());
        }
    }

    /// `%top{`, and C code up to the matching brace. flex counts the braces in strings too.
    fn top_block(&mut self) {
        let opening = self.ahead(self.line().len());
        if self.line()["%top".len()..].trim_matches(BLANKS) != "{" {
            self.error(opening, "`%top{` must stand on a line of its own");
            if !self.line().contains('{') || self.line().contains('}') {
                return self.take_line(Kind::Skipped);
            }
        }
        self.take_line(Kind::Directive);

        let mut depth = 1;
        let closes = |byte: u8| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        };
        if let Some(length) = self.rest().bytes().position(closes) {
            self.take(Kind::Code, length);
            self.take(Kind::Directive, 1);
        } else {
            self.error(opening, "this `%top{` has no `}`");
            self.take(Kind::Code, self.distance_to_section_end());
        }
    }

    /// `%option noyywrap prefix="calc"`. The names are checked later.
    fn options(&mut self) {
        self.open(Kind::Options);
        self.take(Kind::Directive, "%option".len());

        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+".contains(byte);
        loop {
            self.take_blanks();
            let rest = self.rest();
            let word = rest.bytes().take_while(is_in_word).count();

            if word > 0 {
                self.take(Kind::Name, word);
            } else if rest.starts_with('=') {
                self.take(Kind::Sign, 1);
            } else if rest.starts_with('"')
                && let Some(length) = rest[1..].find(['"', '\n'])
                && rest[1 + length..].starts_with('"')
            {
                self.take(Kind::Value, length + 2);
            } else {
                break;
            }
        }

        if !is_line_end(self.rest()) {
            self.skip_line("expected an option; only spaces may stand between options");
        }
        self.close();
    }

    /// `%x COMMENT STRING`. Any word that starts with `%s` or `%x` will do, such as `%start`.
    fn conditions(&mut self) {
        let directive = self.ahead(2 + name_length(&self.rest()[2..]));
        self.open(Kind::Conditions);
        self.take(Kind::Directive, directive.bytes().len());

        self.take_blanks();
        if is_line_end(self.rest()) {
            self.error(
                directive,
                "expected the name of a start condition after this",
            );
        }

        // The names after a wrong comma are still declared, so that their uses are no mistakes.
        while !is_line_end(self.rest()) {
            match name_length(self.rest()) {
                0 if self.rest().starts_with(',') => {
                    self.error(self.ahead(1), "only spaces may stand between these names");
                    self.take(Kind::Skipped, 1);
                }
                0 => self.skip_line("expected the name of a start condition"),
                length => self.take(Kind::Name, length),
            }
            self.take_blanks();
        }
        self.close();
    }

    /// `DIGIT [0-9]`. The pattern is all the rest of the line.
    fn definition(&mut self) {
        let name = self.ahead(name_length(self.rest()));
        self.open(Kind::Definition);
        self.take(Kind::Name, name.bytes().len());
        self.take_blanks();

        let end = self.offset + self.line().trim_end_matches(BLANKS).len();
        if end == self.offset {
            let message = format!("`{}` needs a pattern on the same line", &self.text[name]);
            self.error(name, message);
        } else {
            self.open(Kind::Pattern);
            while self.offset < end {
                self.take_pattern_tokens(end);
                if self.offset < end {
                    self.take_blanks();
                }
            }
            self.close();
        }
        self.close();
    }
}

/// `#line 12 "scanner.l"`
fn is_line_directive(line: &str) -> bool {
    let after_hash = line.strip_prefix('#').unwrap_or_default();
    let after_word = after_hash.trim_start_matches(BLANKS).strip_prefix("line");
    after_word.is_some_and(|rest| rest.starts_with(BLANKS))
}

fn is_table_size(line: &str) -> bool {
    line[1..].strip_prefix(TABLE_SIZES).is_some_and(|rest| {
        let size = rest.trim_end_matches(BLANKS);
        rest.starts_with(BLANKS) || size.bytes().all(|byte| byte.is_ascii_digit())
    })
}
