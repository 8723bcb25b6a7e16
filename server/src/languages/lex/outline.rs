//! The parts of a lex file: for its outline, its folds, its selections and its views.

use glassc_automata::regular::RuleId;
use glassc_syntax::FileRange;

use super::actions::{Ending, TokenKind};
use super::names::NameKind;
use super::queries::{self, Part};
use super::specification::Specification;
use super::tree::{Kind, Node, Token, child, own_tokens, range_of};
use crate::ide::File;
use crate::ide::outline::{self, Entry};
use crate::ide::structure::{Fold, FoldKind};
use crate::views::Subject;

/// A longer pattern or text is cut, in characters.
const MAX_LABEL_LENGTH: usize = 40;
/// The protocol nests one level of JSON for each selection, and a client's parser has a limit.
const MAX_SELECTIONS: usize = 32;

/// On one line, and of a length that fits in a message.
pub(crate) fn shortened(text: &str) -> String {
    let mut kept: String = text.chars().take(MAX_LABEL_LENGTH).collect();
    if kept.len() < text.len() {
        kept.push('…');
    }
    kept.replace('\r', "").replace(['\n', '\t'], " ")
}

/// The token that a rule returns, or else its pattern.
pub(crate) fn rule_label(file: File, rule: RuleId) -> String {
    let is_number = |name: &str| name.starts_with(|first: char| first.is_ascii_digit());
    match &queries::actions(file.db, file.source()).of_rules[rule.0].ending {
        Ending::Return(TokenKind::Named(name)) if !is_number(name) => shortened(name),
        _ => shortened(
            &file.text()[queries::specification(file.db, file.source())
                .rule(rule)
                .pattern],
        ),
    }
}

/// The rule or the definition around `offset`.
pub(crate) fn part_at(specification: &Specification, offset: u32) -> Option<Part> {
    let mut rules = specification.rules.iter();
    let mut definitions = specification.definitions.iter();

    let rule = rules.position(|rule| rule.range.touches(offset));
    let definition = definitions.position(|definition| definition.range.touches(offset));
    rule.map(RuleId)
        .map(Part::Rule)
        .or(definition.map(Part::Definition))
}

/// A rule is known by its pattern, as it is written.
pub(super) fn subjects(file: File) -> Vec<Subject> {
    let specification = queries::specification(file.db, file.source());
    let subject = |name: FileRange, range| Subject {
        name: file.text()[name].into(),
        range,
    };

    let definitions = specification.definitions.iter();
    let definitions = definitions.map(|definition| subject(definition.name, definition.range));
    let rules = specification
        .rules
        .iter()
        .map(|rule| subject(rule.pattern, rule.range));
    definitions.chain(rules).collect()
}

pub(super) fn outline(file: File) -> Vec<Entry> {
    entries_in(file, &queries::tree(file.db, file.source()).root())
}

fn entries_in(file: File, parent: &Node) -> Vec<Entry> {
    let text = file.text();
    let mut entries = Vec::new();
    for node in parent.children() {
        let pattern = child(&node, Kind::Pattern).as_ref().map(range_of);
        let entry = |range: FileRange, kind, detail: &str| Entry {
            name: shortened(&text[range]).into(),
            kind,
            detail: shortened(detail),
            range,
            whole: range_of(&node),
            children: Vec::new(),
        };

        match node.kind() {
            Kind::Definition => entries.extend(own_tokens(&node, Kind::Name).map(|name| {
                entry(
                    name,
                    NameKind::Definition.icon(),
                    &text[pattern.unwrap_or_default()],
                )
            })),
            Kind::Conditions => entries.extend(own_tokens(&node, Kind::Name).map(|name| Entry {
                whole: name,
                ..entry(name, NameKind::Condition.icon(), "start condition")
            })),
            Kind::Rule => {
                let head = FileRange::new(
                    range_of(&node).start,
                    pattern.unwrap_or(range_of(&node)).end,
                );
                let action = own_tokens(&node, Kind::Action).next().unwrap_or_default();
                let words: Vec<_> = text[action].split_whitespace().collect();
                entries.push(entry(head, outline::Kind::Function, &words.join(" ")));
            }
            Kind::Scope => {
                let list = child(&node, Kind::ConditionList).as_ref().map(range_of);
                let head = list
                    .or(own_tokens(&node, Kind::Sign).next())
                    .unwrap_or_default();
                entries.push(Entry {
                    children: entries_in(file, &node),
                    ..entry(head, NameKind::Condition.icon(), "")
                });
            }
            _ => {}
        }
    }

    entries.retain(|entry| !entry.name.is_empty());
    entries
}

pub(super) fn folds(file: File) -> Vec<Fold> {
    let text = file.text();
    let tree = queries::tree(file.db, file.source());
    let fold = |range: FileRange, kind| {
        let last = text.line_of(range.start + text[range].trim_end().len() as u32);

        // A closing brace on a line of its own stays in sight.
        let is_closing_line = text[text.line(last)].trim() == "}";
        Fold {
            first: text.line_of(range.start),
            last: last.saturating_sub(is_closing_line.into()),
            kind,
        }
    };

    let mut folds = Vec::new();
    for element in tree.root().descendants_with_tokens() {
        let range = element.text_range();
        let range = FileRange::new(range.start().into(), range.end().into());
        match element.kind() {
            Kind::Comment => folds.push(fold(range, FoldKind::Comment)),
            Kind::Scope | Kind::Rule | Kind::Code | Kind::EntryCode => {
                folds.push(fold(range, FoldKind::Code))
            }
            _ => {}
        }
    }

    folds.retain(|fold| fold.first < fold.last);
    folds.dedup_by_key(|fold| fold.first);
    folds
}

/// The token at `offset`, its pattern, its rule, its scope, and the file.
pub(super) fn selections(file: File, offset: u32) -> Vec<FileRange> {
    let root = queries::tree(file.db, file.source()).root();
    let touching = root.token_at_offset(offset.into());
    let Some(token) = touching.max_by_key(|token| token.kind() != Kind::Whitespace) else {
        return vec![FileRange::empty(offset)];
    };

    let mut ranges = vec![Token::from(token.clone()).range];
    ranges.extend(
        token
            .parent_ancestors()
            .take(MAX_SELECTIONS)
            .map(|node| range_of(&node)),
    );
    ranges.dedup();
    ranges
}
