//! Hover: the shortest matches of a pattern or a definition, and what a start condition is.

use glassc_automata::regular::{self, Regex, escape};

use super::names::{self, NameKind};
use super::outline::part_at;
use super::queries::{self, Part};
use crate::ide::File;
use crate::ide::documentation::fenced;
use crate::ide::hover::Hover;

const EXAMPLES: usize = 5;
const MAX_EXAMPLE_BYTES: usize = 200;

pub(super) fn hover(file: File, offset: u32) -> Option<Hover> {
    if let Some(mention) = names::mention_at(file, offset) {
        let name = &file.text()[mention.range];
        let parts = match mention.kind {
            NameKind::Definition => definition(file, name)?,
            NameKind::Condition => condition(file, name)?,
        };
        let range = mention.range;
        return Some(Hover { range, parts });
    }

    let specification = queries::specification(file.db, file.source());
    let part = part_at(specification, offset)?;
    let range = specification.pattern_range(part)?;
    range.touches(offset).then(|| Hover {
        range,
        parts: examples(file, part),
    })
}

fn definition(file: File, name: &str) -> Option<Vec<String>> {
    let definitions = &queries::specification(file.db, file.source()).definitions;
    let index = definitions
        .iter()
        .position(|definition| file.text()[definition.name] == *name)?;

    let mut parts = vec![fenced("lex", &file.text()[definitions[index].range])];
    parts.extend(examples(file, Part::Definition(index)));
    Some(parts)
}

fn condition(file: File, name: &str) -> Option<Vec<String>> {
    let specification = queries::specification(file.db, file.source());
    let number = specification.condition_named(name)?;
    let rules = specification.patterns.rules.iter();
    let active = rules
        .filter(|rule| rule.conditions.contains(&number))
        .count();

    let meaning = if number == 0 {
        "The start condition in which the scanner starts."
    } else if specification.conditions[number].is_exclusive {
        "An exclusive start condition: only the rules that name it are active."
    } else {
        "An inclusive start condition: the rules that name no condition are active too."
    };
    let total = specification.rules.len();
    Some(vec![
        meaning.into(),
        format!("Active rules: {active} of {total}."),
    ])
}

fn examples(file: File, part: Part) -> Vec<String> {
    let Some(rule) = queries::patterns(file.db, file.source(), part)
        .rules
        .first()
    else {
        return Vec::new();
    };

    let mut parts = Vec::from_iter(shortest("Shortest matches", &rule.pattern));
    if let Some(trailing) = &rule.trailing {
        parts.extend(shortest("Only before a text such as", &trailing.pattern));
    }
    parts
}

fn shortest(title: &str, regex: &Regex) -> Option<String> {
    let nfa = regular::thompson(regex).ok()?;
    let matches = regular::shortest_matches(&nfa, EXAMPLES, MAX_EXAMPLE_BYTES);
    if matches.is_empty() {
        return Some(format!(
            "It matches no text of up to {MAX_EXAMPLE_BYTES} bytes."
        ));
    }

    let quoted = |text: &Vec<u8>| format!("\"{}\"", escape(text).replace('"', "\\\""));
    let lines: Vec<_> = matches.iter().map(quoted).collect();
    Some(format!("{title}:\n{}", fenced("text", &lines.join("\n"))))
}
