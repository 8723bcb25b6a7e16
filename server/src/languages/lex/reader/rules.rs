//! The second section of a lex file: the rules.

use glassc_hir::Code;
use glassc_syntax::FileRange;

use super::action::{self, Unclosed};
use super::{BLANKS, Reader, first_line, indentation, is_line_end, name_length};
use crate::languages::Diagnostic;
use crate::languages::lex::pattern::{MAX_DEPTH, Tokenizer};
use crate::languages::lex::tree::Kind;

impl Reader<'_> {
    pub(super) fn rules(&mut self) {
        self.entry_code();

        // The `{` of each scope that is open.
        let mut scopes = Vec::new();
        while self.skip_to_rule() {
            if !scopes.is_empty() && self.rest().starts_with('}') {
                self.take_brace_of_scope();
                self.close();
                scopes.pop();
                self.stray_code();
            } else if scopes.len() < MAX_DEPTH {
                scopes.extend(self.rule_or_scope());
            } else {
                let message = format!("scopes are nested more than {MAX_DEPTH} deep");
                let too_deep = Diagnostic::new(Code::TooDeep, self.ahead(0), message);
                self.diagnostics.push(too_deep);
                self.take(Kind::Skipped, self.distance_to_section_end());
                for _ in scopes.drain(..) {
                    self.close();
                }
            }
        }

        for opening in scopes {
            self.error(opening, "this `{` has no `}`");
            self.close();
        }
    }

    /// Before the first rule, each indented line is C code.
    fn entry_code(&mut self) {
        while !self.is_done() {
            if self.take_line_end() {
                continue;
            }

            if self.rest().starts_with(BLANKS) {
                self.take_line(Kind::EntryCode);
            } else if self.rest().starts_with("%{") {
                self.entry_block();
            } else if self.rest().starts_with("%}") {
                self.take_line(Kind::Directive);
            } else {
                return;
            }
        }
    }

    fn entry_block(&mut self) {
        let opening = self.ahead(2);
        self.take(Kind::Directive, 2);

        let length = self.distance_to_line("%}").unwrap_or_else(|| {
            self.warn(
                opening,
                "this `%{` has no `%}` at the start of a line, so all the rest is C code",
            );
            self.rest().len()
        });
        self.take(Kind::EntryCode, length);
    }

    /// Passes over empty lines, comments and C code. False at the end of the section.
    fn skip_to_rule(&mut self) -> bool {
        while !self.is_done() && !self.is_at_separator() {
            if self.take_line_end() {
                continue;
            }
            if !self.is_at_line_start() {
                return true;
            }

            let is_indented = self.rest().starts_with(BLANKS);
            self.take_blanks();
            if self.rest().starts_with("%{") {
                self.percent_block(Kind::Code);
            } else if self.rest().starts_with("/*") && is_indented {
                self.stray_code();
            } else if self.rest().starts_with("/*") {
                self.error(self.ahead(2), "a comment among the rules must be indented");
                self.take_comment();
                self.take_line(Kind::Skipped);
            } else if self.rest().starts_with("//") {
                self.skip_line("lex has no `//` comments; write `/* … */`, and indent it");
            } else {
                return true;
            }
        }
        false
    }

    /// Returns the `{` of a scope, whose node stays open.
    fn rule_or_scope(&mut self) -> Option<FileRange> {
        let start = self.green.checkpoint();
        let before = self.text[self.start..self.offset].trim_end_matches(BLANKS);
        let is_first_on_line = before.ends_with('\n');

        let has_conditions = self.rest().starts_with('<') && !self.is_at(Kind::EndOfFile);
        if is_first_on_line && has_conditions && !self.conditions_of_rule() {
            return None;
        }

        if self.is_at_scope() {
            let opening = self.ahead(1);
            self.green.start_node_at(start, Kind::Scope.into());
            self.take_brace_of_scope();
            self.stray_code();
            return Some(opening);
        }

        self.green.start_node_at(start, Kind::Rule.into());
        self.open(Kind::Pattern);
        self.take_pattern_tokens(self.text.len());
        self.close();
        self.action();
        self.close();
        None
    }

    fn take_brace_of_scope(&mut self) {
        self.take(Kind::Sign, 1);

        let is_before_space = self.rest().starts_with([' ', '\t', '\r', '\n']);
        if let Some(bar) = self.open_bar.take_if(|_| is_before_space) {
            self.error(
                bar,
                "flex cannot share an action across the brace of a scope",
            );
        }
    }

    fn is_at(&self, kind: Kind) -> bool {
        let mut tokens = Tokenizer::new(self.text, self.ahead(self.rest().len()));
        tokens.next().is_some_and(|token| token.kind == kind)
    }

    /// Whether it is at a `{` that starts no token of a pattern.
    fn is_at_scope(&self) -> bool {
        self.rest().starts_with('{') && self.is_at(Kind::Broken)
    }

    /// Reads `<A,B>`, and goes on to what it applies to. False if there is nothing of the kind.
    fn conditions_of_rule(&mut self) -> bool {
        let start = self.offset as u32;
        self.open(Kind::ConditionList);
        let is_whole = self.condition_list();
        self.close();
        if !is_whole {
            return self.skip_bad_condition_list();
        }

        if !self.rest().starts_with(BLANKS) && !is_line_end(self.rest()) {
            return true;
        }

        // flex takes the rest of the line for C code, and gives the list to the next rule.
        let list = FileRange::new(start, self.offset as u32);
        let known = self.diagnostics.len();
        self.stray_code();
        if self.skip_to_rule() && !self.rest().starts_with(['<', '}']) {
            return true;
        }

        self.diagnostics.truncate(known);
        self.error(
            list,
            "a pattern or a `{` must follow this, with no space before it",
        );
        false
    }

    fn condition_list(&mut self) -> bool {
        self.take(Kind::Sign, 1);
        if self.rest().starts_with("*>") {
            self.take(Kind::Star, 1);
        } else {
            loop {
                self.take_line_breaks();
                match name_length(self.rest()) {
                    0 => return false,
                    length => self.take(Kind::Name, length),
                }

                self.take_line_breaks();
                if !self.rest().starts_with(',') {
                    break;
                }
                self.take(Kind::Sign, 1);
            }
        }

        let is_closed = self.rest().starts_with('>');
        self.take(Kind::Sign, usize::from(is_closed));
        is_closed
    }

    /// A list of start conditions may go on in the next line.
    fn take_line_breaks(&mut self) {
        while !self.rest().is_empty() && self.take_line_end() {
            self.take_blanks();
        }
    }

    /// True if the list has a `>` after all, and so a rule or a scope follows.
    fn skip_bad_condition_list(&mut self) -> bool {
        let wrong = self.line().chars().next().map_or(0, char::len_utf8);
        self.error(
            self.ahead(wrong),
            "expected start conditions, as in `<A,B>`, with no spaces; to match `<`, write `\"<\"`",
        );

        let is_in_list = |next: char| next.is_ascii_alphanumeric() || "_-,* \t".contains(next);
        let after = self.line().trim_start_matches(is_in_list);
        let goes_on = after.starts_with('>') && after.len() > 1 && !after[1..].starts_with(BLANKS);
        if goes_on {
            self.take(Kind::Skipped, self.line().len() - after.len() + 1);
        } else {
            self.take(
                Kind::Skipped,
                action::guessed_length(self.rest(), self.indentation()),
            );
        }
        goes_on
    }

    fn action(&mut self) {
        self.open_bar = None;
        if is_line_end(self.rest().trim_start_matches(BLANKS)) {
            return;
        }

        self.take_blanks();
        if self.rest().starts_with('|') {
            self.open_bar = Some(self.ahead(1));
            self.take(Kind::SameAction, 1);
            self.take_line(Kind::Comment);
        } else if self.rest().starts_with("%{") {
            self.percent_block(Kind::Action);
        } else {
            let length = self.action_length();
            self.take(Kind::Action, length);
        }
    }

    /// Where no rule is open, flex still reads the text after a blank as an action.
    fn stray_code(&mut self) {
        if !self.rest().starts_with(BLANKS) && !self.rest().starts_with("/*") {
            return;
        }

        self.take_blanks();
        let length = match action::length(self.rest()) {
            Err(Unclosed::Quote(offset)) => offset + first_line(&self.rest()[offset..]).len(),
            _ => self.action_length(),
        };
        if self.rest().starts_with("/*") || self.rest().starts_with("//") {
            return self.take(Kind::Comment, length);
        }

        if length > 0 {
            let message =
                "flex reads this as C code and not as a rule, because of the space before it";
            self.warn(self.ahead(self.line().len()), message);
        }
        self.take(Kind::Code, length);
    }

    fn action_length(&mut self) -> usize {
        action::length(self.rest()).unwrap_or_else(|unclosed| {
            let (offset, message) = match unclosed {
                Unclosed::Brace(offset) => (offset, "this `{` has no `}`"),
                Unclosed::Comment(offset) => (offset, "this comment has no `*/`"),
                Unclosed::Quote(offset) => (
                    offset,
                    "this quote is not closed; for flex it counts even after `//`",
                ),
            };
            let start = (self.offset + offset) as u32;
            self.error(FileRange::new(start, start + 1), message);
            action::guessed_length(self.rest(), self.indentation())
        })
    }

    /// `%{ … %}` among the rules. Its `%}` may stand anywhere in a line.
    fn percent_block(&mut self, kind: Kind) {
        let opening = self.ahead(2);
        self.take(Kind::Directive, 2);

        if let Some(length) = self.rest().find("%}") {
            self.take(kind, length);
            self.take_line(Kind::Directive);
        } else {
            self.error(opening, "this `%{` has no `%}`");
            self.take(
                kind,
                action::guessed_length(self.rest(), self.indentation()),
            );
        }
    }

    /// That of the line that the reader is in.
    fn indentation(&self) -> usize {
        let line_start = self.text[..self.offset]
            .rfind('\n')
            .map_or(0, |end| end + 1);
        indentation(first_line(&self.text[line_start..]))
    }
}
