//! Writes rewritten rules in the notation and the style of the file.

use glassc_automata::context_free::rewrite::{Part, Rewrite, Rule as NewRule};
use glassc_syntax::{Edit, FileRange, Text};
use rustc_hash::FxHashSet;

use super::scheme::Scheme;
use crate::languages::grammar::reading::Rule;
use crate::languages::grammar::tree::Kind;
use crate::languages::grammar::{GrammarFile, Notation};

/// `E'`, `<list'>` or `list_rest` for each new nonterminal.
pub(super) fn new_names(file: GrammarFile, scheme: &Scheme, rewrite: &Rewrite) -> Vec<String> {
    let symbols = file.reading().symbols.iter();
    let mut taken: FxHashSet<String> = symbols.map(|symbol| symbol.name.clone()).collect();

    let mut names = Vec::new();
    for &origin in rewrite.origins() {
        let old = scheme.grammar.name(origin);
        let candidates = (1..).map(|attempt| match (file.notation(), old.strip_suffix('>')) {
            (Notation::Yacc, _) if attempt == 1 => format!("{old}_rest"),
            (Notation::Yacc, _) => format!("{old}_rest{attempt}"),
            (Notation::Textbook, Some(open)) => format!("{open}{}>", "'".repeat(attempt)),
            (Notation::Textbook, None) => format!("{old}{}", "'".repeat(attempt)),
        });
        names.extend(candidates.filter(|name| taken.insert(name.clone())).take(1));
    }
    names
}

/// A nonterminal's new rules take the place of its first old one. Its other old rules go.
pub(super) fn edits(
    file: GrammarFile,
    scheme: &Scheme,
    rewrite: &Rewrite,
    names: &[String],
) -> Vec<Edit> {
    let writer = Writer {
        file,
        scheme,
        names,
    };
    let owner_of = |rule: &NewRule| match rule.head {
        Part::Old(symbol) => symbol.nonterminal(),
        Part::New(number) => Some(rewrite.origins()[number]),
    };

    let mut written = FxHashSet::default();
    let mut edits = Vec::new();
    for old in &file.reading().rules {
        let head = scheme.nonterminal(old.head.symbol);
        let new: Vec<&NewRule> = rewrite
            .rules()
            .iter()
            .filter(|rule| owner_of(rule) == head)
            .collect();

        if !new.is_empty() && written.insert(head) {
            edits.push(writer.replace(old, &new));
        } else if !new.is_empty() {
            edits.push(writer.remove(old));
        }
    }
    edits
}

struct Writer<'a> {
    file: GrammarFile<'a>,
    scheme: &'a Scheme,
    names: &'a [String],
}

impl Writer<'_> {
    fn replace(&self, old: &Rule, new: &[&NewRule]) -> Edit {
        let text = self.file.text();
        let line_break = line_break_at(text, old.range.start);
        let is_long = text.line_of(old.range.start) < text.line_of(old.range.end);

        let mut paragraphs = self.comments_in(old.range);
        for rule in new {
            paragraphs.push(match self.file.notation() {
                Notation::Yacc => self.yacc_rule(rule, is_long.then_some(&line_break)),
                Notation::Textbook => {
                    self.textbook_rule(rule, &text[old.arrow], is_long.then_some(&line_break))
                }
            });
        }

        Edit {
            range: old.range,
            text: paragraphs.join(&line_break),
        }
    }

    /// Removes the rule with its line, if nothing else is on that. Its comments stay.
    fn remove(&self, old: &Rule) -> Edit {
        let text = self.file.text();
        let comments = self.comments_in(old.range);
        let first_line = text.line(text.line_of(old.range.start));
        let last_line = text.line_of(old.range.end);

        let before = &text[FileRange::new(first_line.start, old.range.start)];
        let after = &text[FileRange::new(old.range.end, text.line(last_line).end)];
        let is_numbered = self.file.notation() == Notation::Textbook && !before.contains("*/");
        let start = if is_numbered || before.trim().is_empty() {
            first_line.start
        } else {
            old.range.start
        };

        if comments.is_empty() && start == first_line.start && after.trim().is_empty() {
            let range = FileRange::new(start, text.line(last_line + 1).start);
            return Edit {
                range,
                text: String::new(),
            };
        }
        let line_break = line_break_at(text, start);
        Edit {
            range: FileRange::new(start, old.range.end),
            text: comments
                .iter()
                .map(|comment| format!("{comment}{line_break}"))
                .collect(),
        }
    }

    /// The comments inside an old rule, which go above the new ones.
    fn comments_in(&self, range: FileRange) -> Vec<String> {
        let tokens = self.file.tree().tokens();
        let comments =
            tokens.filter(|token| token.kind == Kind::Comment && range.contains(token.range));
        comments
            .map(|comment| self.file.text()[comment.range].to_owned())
            .collect()
    }

    /// With a `line_break`, each alternative gets a line.
    fn textbook_rule(&self, rule: &NewRule, arrow: &str, line_break: Option<&String>) -> String {
        let head = self.spell(rule.head);
        let epsilon = if arrow.is_ascii() && self.file.text().is_ascii() {
            "epsilon"
        } else {
            "ε"
        };

        let bar = match line_break {
            Some(line_break) => {
                let width = head.chars().count() + arrow.chars().count();
                format!("{line_break}{}| ", " ".repeat(width))
            }
            None => " | ".to_owned(),
        };
        format!("{head} {arrow} {}", self.bodies(rule, epsilon).join(&bar))
    }

    fn yacc_rule(&self, rule: &NewRule, line_break: Option<&String>) -> String {
        let head = self.spell(rule.head);
        let bodies = self.bodies(rule, "%empty");

        match line_break {
            Some(line_break) => {
                let indented = format!("{line_break}    ");
                format!(
                    "{head}{indented}: {}{indented};",
                    bodies.join(&format!("{indented}| "))
                )
            }
            None => format!("{head}: {} ;", bodies.join(" | ")),
        }
    }

    fn bodies(&self, rule: &NewRule, empty: &str) -> Vec<String> {
        let body = |parts: &Vec<Part>| {
            let spelled: Vec<&str> = parts.iter().map(|&part| self.spell(part)).collect();
            if spelled.is_empty() {
                empty.to_owned()
            } else {
                spelled.join(" ")
            }
        };
        rule.bodies.iter().map(body).collect()
    }

    fn spell(&self, part: Part) -> &str {
        match part {
            Part::Old(symbol) => &self.file.text()[self.scheme.spelling(symbol)],
            Part::New(number) => &self.names[number],
        }
    }
}

/// The file's line ending, and then the indentation of the line at `offset`.
pub(in crate::languages) fn line_break_at(text: &Text, offset: u32) -> String {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let line = &text[text.line(text.line_of(offset))];
    let indentation = line.len() - line.trim_start_matches([' ', '\t']).len();
    format!("{ending}{}", &line[..indentation])
}
