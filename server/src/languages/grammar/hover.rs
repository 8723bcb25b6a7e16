//! Hover: a symbol's class, type, precedence, FIRST and FOLLOW, and what a `$n` stands for.

use glassc_automata::context_free::{Associativity, Grammar, Nonterminal, TerminalSet};

use super::reading::{
    Alternative, Class, Declared, Element, Origin, SymbolId, Target, ValueReference,
};
use super::{GrammarFile, Notation};
use crate::ide::documentation::fenced;
use crate::ide::hover::Hover;

/// A set or a list of alternatives is cut after so many.
const MAX_TERMINALS: usize = 60;
const MAX_ALTERNATIVES: usize = 12;

pub(in crate::languages) fn hover(file: GrammarFile, offset: u32) -> Option<Hover> {
    let reading = file.reading();
    if let Some(mention) = reading.mention_at(offset) {
        return Some(Hover {
            range: mention.range,
            parts: describe(file, mention.symbol),
        });
    }

    let (alternative, reference) = reading.reference_at(offset)?;
    Some(Hover {
        range: reference.range,
        parts: vec![block(&describe_reference(file, alternative, reference)?)],
    })
}

/// Paragraphs of Markdown.
pub(in crate::languages) fn describe(file: GrammarFile, symbol: SymbolId) -> Vec<String> {
    let declared = &file.reading()[symbol];
    let mut facts = vec![summary(file.notation(), declared)];
    facts.extend(precedence(declared));
    let mut parts = vec![block(&facts.join("\n"))];

    if let Some(numbering) = file.numbering()
        && let Some(nonterminal) = numbering.nonterminal(symbol)
    {
        parts.extend(first_and_follow(file, nonterminal).map(|sets| block(&sets)));
        parts.extend(productions(&numbering.grammar, nonterminal).map(|rule| block(&rule)));
    }
    parts
}

/// `token NUM "number" = 300, of type <int>`
pub(in crate::languages) fn summary(notation: Notation, declared: &Declared) -> String {
    let class = match (declared.class, notation) {
        (Class::Token, Notation::Yacc) => "token",
        (Class::Token, Notation::Textbook) if declared.is_end_marker() => "end marker",
        (Class::Token, Notation::Textbook) => "terminal",
        (Class::Nonterminal, _) => "nonterminal",
        (Class::Undefined, _) => "undefined symbol",
    };

    let mut summary = format!("{class} {}", declared.name);
    if let Some(alias) = &declared.alias {
        summary += &format!(" {alias}");
    }
    if let Some(number) = declared.number.filter(|_| declared.origin == Origin::Name) {
        summary += &format!(" = {}", number.value);
    }
    if let Some(name) = declared.type_name() {
        summary += &format!(", of type <{name}>");
    }
    summary
}

fn precedence(declared: &Declared) -> Option<String> {
    let precedence = declared.precedence?.value;
    let associativity = match precedence.associativity {
        Associativity::Left => "left-associative",
        Associativity::Right => "right-associative",
        Associativity::NonAssociative => "non-associative",
        Associativity::Unspecified => "without associativity",
    };
    Some(format!("precedence {}, {associativity}", precedence.level))
}

fn first_and_follow(file: GrammarFile, nonterminal: Nonterminal) -> Option<String> {
    let grammar = file.grammar()?;
    let sets = file.sets()?;
    let name = grammar.name(nonterminal);

    let first = spell_set(grammar, sets.first(nonterminal), sets.nullable(nonterminal));
    let follow = spell_set(grammar, sets.follow(nonterminal), false);
    Some(format!(
        "FIRST({name})  = {first}\nFOLLOW({name}) = {follow}"
    ))
}

fn spell_set(grammar: &Grammar, set: &TerminalSet, has_epsilon: bool) -> String {
    let mut names: Vec<String> = set
        .iter()
        .map(|terminal| grammar.name(terminal).to_owned())
        .collect();
    cut(&mut names, MAX_TERMINALS);
    names.extend(has_epsilon.then(|| "ε".to_owned()));

    if names.is_empty() {
        return "{ }".into();
    }
    format!("{{ {} }}", names.join(", "))
}

fn productions(grammar: &Grammar, nonterminal: Nonterminal) -> Option<String> {
    let alternatives = grammar.alternatives(nonterminal).iter();
    let mut bodies: Vec<String> = alternatives
        .map(|&id| grammar.spell(&grammar.production(id).body))
        .collect();
    cut(&mut bodies, MAX_ALTERNATIVES);

    let name = grammar.name(nonterminal);
    let separator = format!("\n{} | ", " ".repeat(name.chars().count()));
    (!bodies.is_empty()).then(|| format!("{name} → {}", bodies.join(&separator)))
}

fn cut(entries: &mut Vec<String>, limit: usize) {
    if entries.len() > limit {
        let rest = entries.len() - limit;
        entries.truncate(limit);
        entries.push(format!("… {rest} more"));
    }
}

/// What the reference stands for, and the rule with that symbol marked.
fn describe_reference(
    file: GrammarFile,
    alternative: &Alternative,
    reference: &ValueReference,
) -> Option<String> {
    let reading = file.reading();
    let text = file.text();
    let spelling = &text[reference.range];
    let what = if reference.is_location {
        "location"
    } else {
        "value"
    };

    let target = reference.target?;
    let Some(element) = reading.element_for(alternative, target) else {
        return Some(format!(
            "{spelling} is the {what} of a symbol below this rule on the parser's stack"
        ));
    };

    let declared = &reading[element.symbol];
    let name = match declared.origin {
        Origin::Added if target == Target::Result => "this action",
        Origin::Added => "a mid-rule action",
        _ => &declared.name,
    };
    let mut sentence = format!("{spelling} is the {what} of {name}");
    let value_type = reference.tag.map(|tag| &text[tag]).or(declared.type_name());
    if let Some(value_type) = value_type.filter(|_| !reference.is_location) {
        sentence += &format!(", of type <{value_type}>");
    }

    let owner = reading.owner_of(alternative);
    let spell = |own: &Element| {
        let name = match reading[own.symbol].origin {
            Origin::Added => "{…}",
            _ => &text[own.range],
        };
        if own.range == element.range {
            format!("«{name}»")
        } else {
            name.to_owned()
        }
    };
    let body: Vec<String> = owner.body.iter().map(spell).collect();
    Some(format!(
        "{sentence}\n{}: {}",
        spell(&reading.rule_of(owner)?.head),
        body.join(" ")
    ))
}

fn block(text: &str) -> String {
    fenced("text", text)
}
