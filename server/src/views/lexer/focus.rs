//! What an automaton's view is about: one pattern, or the whole lexer around one rule.

use glassc_automata::regular::{Entry, RuleId};
use glassc_syntax::FileRange;

use crate::ide::File;
use crate::languages::lex::{self, Part, Specification};
use crate::views::Request;

/// With `rule`, the rule under the cursor gets an automaton of its own. With `lexer`, the
/// automaton is the whole lexer's, and a big one shows the states near that rule.
pub(super) const METHODS: &[&str] = &["rule", "lexer"];

pub(super) struct Focus<'db> {
    pub(super) file: File<'db>,
    pub(super) part: Part,
    /// The rule under the cursor, if `part` is the whole lexer.
    pub(super) near: Option<RuleId>,
    specification: &'db Specification,
}

impl<'db> Focus<'db> {
    pub(super) fn of(request: &Request<'db>) -> Self {
        let file = request.file();
        let specification = lex::specification_of(file.db, file.source());
        let subject = request.subject.as_ref();
        let chosen = subject.and_then(|subject| lex::part_at(specification, subject.range.start));

        let is_one_rule =
            specification.rules.len() == 1 && lex::check_whole(file.db, file.source()).is_ok();

        let (part, near) = match (request.method, chosen) {
            (Some("lexer"), Some(Part::Rule(rule))) => (Part::Whole, Some(rule)),
            (None | Some("rule"), None) if is_one_rule => (Part::Rule(RuleId(0)), None),
            (Some("lexer"), _) | (_, None) => (Part::Whole, None),
            (_, Some(part)) => (part, None),
        };
        Self {
            file,
            part,
            near,
            specification,
        }
    }

    /// The pattern of an automaton that has only one.
    pub(super) fn lone_pattern(&self) -> Option<FileRange> {
        match (self.part, &self.specification.rules[..]) {
            (Part::Whole, [only]) => Some(only.pattern),
            _ => self.specification.pattern_range(self.part),
        }
    }

    /// What the automaton is of.
    pub(super) fn title(&self) -> String {
        match self.lone_pattern() {
            Some(pattern) => lex::shortened(&self.file.text()[pattern]),
            None => "the lexer".into(),
        }
    }

    /// Where a state of `rule` leads.
    pub(super) fn source(&self, rule: Option<RuleId>) -> Option<FileRange> {
        let own = || Some(self.specification.rule(rule?).pattern);
        self.lone_pattern().or_else(own)
    }

    /// What tells a rule from the others. A lone rule needs nothing.
    pub(super) fn label(&self, rule: RuleId) -> String {
        match self.lone_pattern() {
            Some(_) => String::new(),
            None => lex::rule_label(self.file, rule),
        }
    }

    /// The label of the arrow at each start state.
    pub(super) fn start_labels(&self) -> Vec<String> {
        let entries = lex::patterns(self.file.db, self.file.source(), self.part).entries();
        let label = |entry: &Entry| {
            let name = &self.specification.conditions[entry.condition].name;
            format!("<{name}>{}", if entry.at_line_start { "^" } else { "" })
        };

        match entries[..] {
            [_] => vec!["start".into()],
            _ => entries.iter().map(label).collect(),
        }
    }
}
