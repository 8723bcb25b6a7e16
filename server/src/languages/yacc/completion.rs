//! Completion in a yacc file: directives, options, types, symbols, and the values of an action.

use glassc_syntax::FileRange;

use super::directives::{self, DIRECTIVES, Directive};
use super::lexer::continues_name;
use super::options::VARIABLES;
use super::references::spell_target;
use crate::ide::completion::{Completions, Item};
use crate::ide::outline::Kind as Icon;
use crate::languages::c_text::{self, Piece};
use crate::languages::grammar::GrammarFile;
use crate::languages::grammar::completion::{item, ranked, symbols};
use crate::languages::grammar::hover::summary;
use crate::languages::grammar::reading::{Class, Target};
use crate::languages::grammar::tree::{Kind, Token};

pub(super) fn completions(file: GrammarFile, offset: u32) -> Option<Completions> {
    let text = file.text();
    let before: Vec<Token> = file
        .tree()
        .tokens()
        .take_while(|token| token.range.start < offset)
        .collect();
    let current = before.last().copied();

    match current.map(|token| token.kind) {
        Some(Kind::Code | Kind::Predicate) if current?.range.end > offset => {
            return in_action(file, current?.range, offset);
        }
        Some(Kind::Code | Kind::Predicate | Kind::Prologue | Kind::Epilogue) => return None,
        Some(Kind::Comment | Kind::String | Kind::Character | Kind::Label | Kind::Number) => {
            return None;
        }
        _ => {}
    }

    let word = word_before(text, offset, continues_name);
    let with_sign = FileRange::new(word.start.saturating_sub(1), offset);
    let is_among_rules = before.iter().any(|token| token.kind == Kind::Separator);

    let (range, items) = match text[..word.start as usize].chars().next_back() {
        Some('%') if current?.kind == Kind::Separator => return None,
        Some('%') => (with_sign, directive_items(is_among_rules)),
        Some('<') => (word, type_items(file)),
        _ => (word, argument_items(file, &before, word.start)),
    };
    Some(ranked(text, range, items))
}

fn word_before(text: &str, offset: u32, belongs: fn(char) -> bool) -> FileRange {
    let start = text[..offset as usize].trim_end_matches(belongs).len();
    FileRange::new(start as u32, offset)
}

fn directive_items(is_among_rules: bool) -> Vec<Item> {
    let fits = |directive: Directive| {
        if is_among_rules {
            directive.fits_in_rule() || directive.fits_between_rules()
        } else {
            !directive.is_only_for_rules()
        }
    };

    let mut entries: Vec<_> = DIRECTIVES
        .iter()
        .filter(|entry| fits(entry.directive))
        .collect();
    entries.sort_by_key(|entry| !entry.directive.is_only_for_rules());
    entries
        .iter()
        .map(|entry| item(entry.name, Icon::Keyword, entry.meaning))
        .collect()
}

/// The members of the `%union`, and the types that symbols already have.
fn type_items(file: GrammarFile) -> Vec<Item> {
    let text = file.text();
    let tokens: Vec<Token> = file
        .tree()
        .tokens()
        .filter(|token| !token.kind.is_trivia())
        .collect();
    let symbols = file.reading().symbols.iter();
    let mut names: Vec<&str> = symbols.filter_map(|symbol| symbol.type_name()).collect();

    for from_union in tokens.split(|token| &text[token.range] == "%union").skip(1) {
        if let Some(body) = from_union
            .iter()
            .take(2)
            .find(|token| token.kind == Kind::Code)
        {
            names.extend(members(text, body.range));
        }
    }

    names.sort_unstable();
    names.dedup();
    names
        .into_iter()
        .map(|name| item(name, Icon::Type, ""))
        .collect()
}

/// The last word before each `;`, `,` or `[` that is directly inside the braces.
fn members(text: &str, body: FileRange) -> Vec<&str> {
    let mut members = Vec::new();
    let mut depth = 0;
    let mut word = None;

    for (piece, range) in c_text::pieces(text, body) {
        match piece {
            Piece::Sign(b'{' | b'<') => depth += 1,
            Piece::Sign(b'}' | b'>') => depth -= 1,
            Piece::Sign(b';' | b',' | b'[') if depth == 1 => members.extend(word.take()),
            Piece::Sign(b']') => word = None,
            Piece::Word => word = Some(&text[range]),
            _ => {}
        }
    }
    members
}

/// What can stand at `start`, after the tokens `before`.
fn argument_items(file: GrammarFile, before: &[Token], start: u32) -> Vec<Item> {
    let text = file.text();
    let earlier = before
        .iter()
        .rev()
        .filter(|token| !token.kind.is_trivia() && token.range.start < start);
    let opens = |kind| {
        matches!(
            kind,
            Kind::Directive | Kind::Arrow | Kind::Bar | Kind::Semicolon | Kind::Separator
        )
    };

    let arguments: Vec<&str> = earlier
        .clone()
        .take_while(|token| !opens(token.kind))
        .map(|token| &text[token.range])
        .collect();
    let opener = earlier.clone().find(|token| opens(token.kind));
    let directive = opener
        .and_then(|token| directives::lookup(&text[token.range]))
        .map(|entry| entry.directive);
    let is_in_body = opener.is_some_and(|token| matches!(token.kind, Kind::Arrow | Kind::Bar));

    match (directive, &arguments[..]) {
        (Some(Directive::Define), []) => VARIABLES
            .iter()
            .map(|variable| item(variable.name, Icon::Field, ""))
            .collect(),
        (Some(Directive::Define), [name]) => option_values(name),
        (Some(Directive::Code), []) => ["requires", "provides", "top"]
            .map(|place| item(place, Icon::Keyword, ""))
            .into(),
        (Some(Directive::Prec), []) => symbols(file, |symbol| symbol.precedence.is_some()),
        (Some(Directive::Precedence(_)), _) => symbols(file, |symbol| symbol.class == Class::Token),
        (Some(Directive::Start), _) => symbols(file, |symbol| symbol.class == Class::Nonterminal),
        (Some(Directive::Type | Directive::SymbolCode), _) => symbols(file, |_| true),
        _ if is_in_body || directive == Some(Directive::Prec) => {
            let mut items = symbols(file, |_| true);
            items.push(item(
                "error",
                Icon::Keyword,
                "where the parser recovers from a syntax error",
            ));
            items
        }
        _ => undefined_names(file, start),
    }
}

fn option_values(name: &str) -> Vec<Item> {
    let variables = VARIABLES.iter().filter(|variable| variable.name == name);
    let values = variables.flat_map(|variable| variable.values);
    let plain = values.filter(|value| !value.is_empty() && value.chars().all(continues_name));
    plain.map(|value| item(value, Icon::Keyword, "")).collect()
}

/// The names that still need a rule or a `%token`.
fn undefined_names(file: GrammarFile, start: u32) -> Vec<Item> {
    let symbols = file.reading().symbols.iter();
    let undefined =
        symbols.filter(|symbol| symbol.class == Class::Undefined && symbol.range.start != start);
    undefined
        .map(|symbol| item(&symbol.name, Icon::Function, "used, but not defined"))
        .collect()
}

/// After a `$`, the values that the action can use. The rest of an action is C, and gets nothing.
fn in_action(file: GrammarFile, action: FileRange, offset: u32) -> Option<Completions> {
    let text = file.text();
    let word = word_before(text, offset, |letter| {
        letter.is_ascii_alphanumeric() || letter == '_'
    });
    let (piece, _) = c_text::pieces(text, action).find(|(_, range)| range.end >= offset)?;
    if !matches!(piece, Piece::Word | Piece::Sign(_)) {
        return None;
    }

    let before = &text[..word.start as usize];
    if before.ends_with("$<") {
        return Some(ranked(text, word, type_items(file)));
    }
    if !before.ends_with('$') || before.ends_with("$$") {
        return None;
    }
    Some(ranked(
        text,
        FileRange::new(word.start - 1, offset),
        value_items(file, action)?,
    ))
}

fn value_items(file: GrammarFile, action: FileRange) -> Option<Vec<Item>> {
    let reading = file.reading();
    let mut alternatives = reading.alternatives.iter();
    let alternative =
        alternatives.find(|own| own.action.as_ref().is_some_and(|own| own.range == action))?;

    let count = reading.visible_from(alternative).len() as i32;
    let mut items = Vec::new();
    for target in [Target::Result]
        .into_iter()
        .chain((1..=count).map(Target::Position))
    {
        let element = reading.element_for(alternative, target)?;
        let detail = summary(file.notation(), &reading[element.symbol]);

        items.push(item(&spell_target(target), Icon::Parameter, &detail));
        if let Some(label) = element.label {
            items.push(item(
                &format!("${}", &file.text()[label]),
                Icon::Parameter,
                detail,
            ));
        }
    }
    Some(items)
}
