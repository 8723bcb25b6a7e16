//! The outline of a grammar: its declared tokens and its rules.

use super::GrammarFile;
use super::reading::{Class, Declared, Origin, Role};
use crate::ide::outline::{Entry, Kind};
use crate::views::Subject;

pub(in crate::languages) fn outline(file: GrammarFile) -> Vec<Entry> {
    let reading = file.reading();
    let entry = |declared: &Declared, range, whole| Entry {
        name: declared.name.as_str().into(),
        kind: kind_of(declared),
        detail: declared
            .type_name()
            .map(|name| format!("<{name}>"))
            .unwrap_or_default(),
        range,
        whole,
        children: Vec::new(),
    };

    let mut entries = Vec::new();
    for mention in reading
        .mentions
        .iter()
        .filter(|mention| mention.role == Role::Definition)
    {
        let declared = &reading[mention.symbol];
        if declared.class == Class::Token
            && declared.origin == Origin::Name
            && declared.range == mention.range
        {
            entries.push(entry(declared, mention.range, mention.range));
        }
    }
    for rule in &reading.rules {
        entries.push(entry(
            &reading[rule.head.symbol],
            rule.head.range,
            rule.range,
        ));
    }

    entries.sort_by_key(|entry| entry.range);
    entries
}

/// The rules, as what a view can be about.
pub(in crate::languages) fn subjects(file: GrammarFile) -> Vec<Subject> {
    let reading = file.reading();
    let rules = reading.rules.iter();
    rules
        .map(|rule| Subject {
            name: reading[rule.head.symbol].name.clone(),
            range: rule.range,
        })
        .collect()
}

/// The icon and the colour of a symbol. A nonterminal is much like a function of the parser.
pub(in crate::languages) fn kind_of(declared: &Declared) -> Kind {
    match declared.class {
        Class::Token => Kind::Enumerator,
        Class::Nonterminal | Class::Undefined => Kind::Function,
    }
}
