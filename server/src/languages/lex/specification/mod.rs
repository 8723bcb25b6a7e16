//! What a lex file says: its definitions, its start conditions, and each rule with its pattern as
//! a regular expression.

mod rules;

use glassc_automata::regular::{self, RuleId, RuleSet, TrailingContext};
use glassc_hir::{Code, Severity};
use glassc_syntax::FileRange;
use rustc_hash::{FxHashMap, FxHashSet};

use super::options::{self, Options};
use super::pattern::{Pattern, PatternReader};
use super::queries::Part;
use super::tree::{Kind, Node, Tree, child, own_tokens, range_of};
use crate::languages::Diagnostic;
use crate::suggestion;

/// flex keeps a definition in a buffer of a fixed size.
const MAX_DEFINITION_BYTES: usize = 2047;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Specification {
    pub(super) options: Options,
    pub(crate) definitions: Vec<Definition>,
    /// `INITIAL` comes first.
    pub(crate) conditions: Vec<Condition>,
    /// In step with the rules of `patterns`. A rule with a mistake is in neither.
    pub(crate) rules: Vec<Rule>,
    pub(super) patterns: RuleSet,
    /// The `<<EOF>>` rules.
    pub(super) end_rules: Vec<Rule>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Definition {
    pub(crate) name: FileRange,
    pub(crate) pattern: Option<FileRange>,
    pub(crate) range: FileRange,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Condition {
    pub(crate) name: String,
    /// `None` for `INITIAL`.
    pub(super) range: Option<FileRange>,
    /// `%x`: only the rules that name it are active in it.
    pub(super) is_exclusive: bool,
    /// An index into [`Specification::end_rules`].
    pub(super) end_rule: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rule {
    pub(crate) range: FileRange,
    pub(crate) pattern: FileRange,
    /// The C code that it runs. After a `|`, that is the code of a later rule.
    pub(super) action: Option<FileRange>,
    /// Whether it names a start condition that does not exist.
    pub(super) has_unknown_condition: bool,
}

impl Specification {
    pub(super) fn new(text: &str, tree: &Tree) -> Self {
        let root = tree.root();
        let mut diagnostics = Vec::new();
        let options = options::read(text, &root, &mut diagnostics);
        let definitions = definitions(text, &root, &mut diagnostics);
        let conditions = conditions(text, &root, &mut diagnostics);

        let declared = Self {
            conditions,
            diagnostics,
            ..Self::default()
        };
        let reader = pattern_reader(text, &options, &definitions);

        let mut specification = rules::add_all(declared, text, &root, reader);
        specification.options = options;
        specification.definitions = definitions;
        specification
    }

    pub(crate) fn rule(&self, rule: RuleId) -> &Rule {
        &self.rules[rule.0]
    }

    pub(crate) fn pattern_range(&self, part: Part) -> Option<FileRange> {
        match part {
            Part::Whole => None,
            Part::Rule(rule) => Some(self.rule(rule).pattern),
            Part::Definition(index) => self.definitions[index].pattern,
        }
    }

    pub(super) fn condition_named(&self, name: &str) -> Option<usize> {
        let mut conditions = self.conditions.iter();
        conditions.position(|condition| condition.name == name)
    }

    /// A definition's pattern, as if it were a rule. `None` if it has a mistake.
    pub(super) fn pattern_of(&self, text: &str, definition: &Definition) -> Option<regular::Rule> {
        let mut reader = pattern_reader(text, &self.options, &self.definitions);
        let pattern = reader.read(definition.pattern?).ok()?;
        Some(automaton_rule(pattern, vec![0], false))
    }
}

fn pattern_reader<'a>(
    text: &'a str,
    options: &'a Options,
    definitions: &[Definition],
) -> PatternReader<'a> {
    let entry = |definition: &Definition| (&text[definition.name], definition.pattern);
    PatternReader::new(text, options, definitions.iter().map(entry).collect())
}

fn automaton_rule(
    pattern: Pattern,
    conditions: Vec<usize>,
    always_searches: bool,
) -> regular::Rule {
    regular::Rule {
        pattern: pattern.regex,
        trailing: pattern.trailing.map(|pattern| TrailingContext {
            pattern,
            always_searches,
        }),
        needs_line_start: pattern.needs_line_start,
        conditions,
    }
}

/// flex prints a message for such a mistake, but it still writes the scanner.
pub(super) fn tolerated(code: Code, range: FileRange, message: impl Into<String>) -> Diagnostic {
    Diagnostic {
        severity: Severity::Warning,
        ..Diagnostic::new(code, range, message)
    }
}

fn definitions(text: &str, root: &Node, diagnostics: &mut Vec<Diagnostic>) -> Vec<Definition> {
    let mut definitions = Vec::new();
    let mut first_of = FxHashMap::default();
    for node in root
        .children()
        .filter(|node| node.kind() == Kind::Definition)
    {
        let name = own_tokens(&node, Kind::Name).next().unwrap_or_default();
        let pattern = child(&node, Kind::Pattern).as_ref().map(range_of);

        let first = *first_of.entry(&text[name]).or_insert(name);
        if first != name {
            let message = format!("`{}` is defined twice", &text[name]);
            let twice = Diagnostic::new(Code::Redefined, name, message);
            diagnostics.push(twice.see(first, "the first definition"));
            continue;
        }
        if pattern.is_some_and(|pattern| pattern.bytes().len() > MAX_DEFINITION_BYTES) {
            let message =
                format!("flex takes no definition of more than {MAX_DEFINITION_BYTES} bytes");
            diagnostics.push(Diagnostic::new(Code::TooLarge, name, message));
        }

        definitions.push(Definition {
            name,
            pattern,
            range: range_of(&node),
        });
    }
    definitions
}

fn conditions(text: &str, root: &Node, diagnostics: &mut Vec<Diagnostic>) -> Vec<Condition> {
    let condition = |name: &str, range, is_exclusive| Condition {
        name: name.into(),
        range,
        is_exclusive,
        end_rule: None,
    };

    let mut conditions = vec![condition("INITIAL", None, false)];
    let mut known = FxHashSet::from_iter(["INITIAL"]);
    for node in root
        .children()
        .filter(|node| node.kind() == Kind::Conditions)
    {
        let is_exclusive = text[range_of(&node)][1..].starts_with(['x', 'X']);
        for range in own_tokens(&node, Kind::Name) {
            let name = &text[range];
            if known.insert(name) {
                conditions.push(condition(name, Some(range), is_exclusive));
            } else {
                let message = format!("the start condition `{name}` exists already");
                diagnostics.push(tolerated(Code::Redefined, range, message));
            }
        }
    }
    conditions
}

pub(super) fn unknown_condition(
    specification: &Specification,
    text: &str,
    range: FileRange,
) -> Diagnostic {
    let name = &text[range];
    let known = specification.conditions.iter();
    let advice = match suggestion::closest(name, known.map(|condition| condition.name.as_str())) {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => format!("declare it with `%x {name}`"),
    };
    tolerated(
        Code::Undeclared,
        range,
        format!("there is no start condition `{name}`; {advice}"),
    )
}
