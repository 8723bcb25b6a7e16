//! Tries the rename on copies. In every reading the tokens must stay as they are but for the name,
//! each must mean what it did, and no error may be new.

use glassc_hir::{NodeId, Severity};
use glassc_syntax::{Macro, Span, SyntaxKind, SyntaxToken, tokenize};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Refusal;
use super::bindings::{Binding, bindings, tokens};
use super::choice::Choice;
use super::project::Project;
use super::source::{Change, Source};
use super::survey::{Reading, Survey};
use crate::ide::File;

/// A node, in terms that hold for both copies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    item: usize,
    id: NodeId,
}

/// What is wrong, and where it is in one of the copies.
struct Fault {
    span: Span,
    /// The words before the line's number, and those after it.
    what: String,
    why: String,
}

/// One reading of a source, before and after the rename.
struct Trial<'a> {
    project: &'a Project,
    source: &'a Source,
    before: File<'a>,
    after: File<'a>,
}

pub(super) fn check(project: &Project, surveys: &[Survey], choice: &Choice) -> Result<(), Refusal> {
    let check_survey = |survey: &&Survey| {
        let read: FxHashSet<_> = survey.files().iter().map(|file| &file.path).collect();
        let spots = choice.spots.iter().filter(|spot| read.contains(&spot.path));
        let edits: Vec<_> = spots
            .map(|spot| Change {
                spot: spot.clone(),
                text: project.new.to_string(),
            })
            .collect();

        let mut readings = survey.readings.iter();
        readings.find_map(|reading| try_reading(project, &survey.source, reading, &edits))
    };

    let affected = choice.affected(surveys);
    let refusal = affected.par_iter().find_map_first(check_survey);
    refusal.map_or(Ok(()), Err)
}

fn try_reading(
    project: &Project,
    source: &Source,
    reading: &Reading,
    edits: &[Change],
) -> Option<Refusal> {
    let changes = [&reading.changes, edits].concat();

    project.compile(source, &reading.changes, |before| {
        project.compile(source, &changes, |after| {
            let trial = Trial {
                project,
                source,
                before,
                after,
            };
            trial.first_fault()
        })
    })
}

impl Trial<'_> {
    fn first_fault(&self) -> Option<Refusal> {
        if let Some(fault) = self.changed_token() {
            return Some(self.explain(self.before, fault));
        }
        if self.source.is_assembly() {
            return None;
        }

        let names = [self.project.old.as_str(), self.project.new.as_str()];
        let before = bindings(self.before, &names);
        let after = bindings(self.after, &names);
        let fault = self
            .new_syntax_error()
            .or_else(|| self.new_error(&before, &after))
            .or_else(|| self.changed_meaning(&before, &after))?;
        Some(self.explain(self.after, fault))
    }

    fn explain(&self, file: File, fault: Fault) -> Refusal {
        let Fault { span, what, why } = fault;
        let spot = self.source.spot(&span);
        let text = span.header.as_ref().map(|(header, _)| &*header.text);
        let line = text.unwrap_or(file.text()).line_of(spot.range.start) + 1;

        let reason = format!("{what} on line {line}{why}");
        if spot.path == self.project.home.path() {
            reason
        } else {
            format!("in {}, {reason}", self.project.name_of(&spot.path))
        }
    }

    fn changed_token(&self) -> Option<Fault> {
        let old = self.project.old.as_str();
        let new = self.project.new.as_str();
        let mut later = tokens(self.after);
        let mut last = None;

        for token in tokens(self.before) {
            let next = later.next();
            let was = token.text();
            let is = next.as_ref().map_or("", |next| next.text());
            let is_renamed = was == old && is == new;
            if was != is && !is_renamed && !self.is_assertion_message(&token) {
                let span = self.before.parse().span(token.text_range());
                let what = if is.contains(new) && was.contains(old) {
                    format!("a macro makes `{was}` out of `{old}`")
                } else {
                    format!("`{was}` would become `{is}`")
                };
                let why = ", so the program would change".into();
                return Some(Fault { span, what, why });
            }
            last = Some(token);
        }

        later.next()?;
        let span = last.map(|token| self.before.parse().span(token.text_range()));
        Some(Fault {
            span: span.unwrap_or_default(),
            what: "more code would follow that".into(),
            why: String::new(),
        })
    }

    /// The message of a failed assertion quotes the source, so it should follow a rename.
    fn is_assertion_message(&self, token: &SyntaxToken) -> bool {
        let parse = self.before.parse();
        let expansion = parse.span(token.text_range()).expansion;
        let Some((definition, site)) = expansion.and_then(|id| parse.macro_definition(id)) else {
            return false;
        };

        let is_the_librarys = self.source.library.holds(&self.source.spot(&site).path);
        token.kind() == SyntaxKind::String && (is_the_librarys || is_assertion(definition))
    }

    fn new_syntax_error(&self) -> Option<Fault> {
        let mut known = self.before.parse().errors();
        let count = self.before.parse().errors().count();
        if self.after.parse().errors().count() <= count {
            return None;
        }

        let mut errors = self.after.parse().errors();
        let error = errors.find(|error| known.next().is_none_or(|old| old.kind != error.kind))?;
        Some(self.clash(error.span, &error.message))
    }

    fn new_error(&self, before: &[Binding], after: &[Binding]) -> Option<Fault> {
        let known: FxHashSet<_> = errors(self.before, before).map(|(node, _)| node).collect();
        let (node, message) = errors(self.after, after).find(|(node, _)| !known.contains(node))?;

        let item = self.after.items()[node.item];
        let span = glassc_hir::source_map(self.after.db, item).span(node.id);
        Some(self.clash(span, message))
    }

    fn clash(&self, span: Span, message: &str) -> Fault {
        Fault {
            span,
            what: format!("`{}` would clash", self.project.new),
            why: format!(": {message}"),
        }
    }

    fn changed_meaning(&self, before: &[Binding], after: &[Binding]) -> Option<Fault> {
        let pairs = declarations(self.before, before).zip(declarations(self.after, after));
        let (binding, _) = after.iter().zip(pairs).find(|(_, (was, is))| was != is)?;

        Some(Fault {
            span: self.after.parse().span(binding.token.text_range()),
            what: format!("`{}`", binding.token.text()),
            why: " would then mean another declaration".into(),
        })
    }
}

/// The first declaration of what each binding means.
fn declarations(file: File, bindings: &[Binding]) -> impl Iterator<Item = Option<Node>> {
    let items = file.items();
    let positions: FxHashMap<_, _> = items.iter().map(|item| item.id()).zip(0..).collect();

    let declaration = |binding: &Binding| {
        let place = binding.symbol?.place?;
        Some(Node {
            item: *positions.get(&place.item)?,
            id: place.node,
        })
    };
    let nodes: Vec<_> = bindings.iter().map(declaration).collect();
    nodes.into_iter()
}

/// The errors of the items that hold one of the bindings.
fn errors<'db>(file: File<'db>, bindings: &[Binding]) -> impl Iterator<Item = (Node, &'db str)> {
    let starts = bindings
        .iter()
        .map(|found| found.token.text_range().start());
    let mut positions: Vec<_> = starts
        .filter_map(|start| file.parse().item_before(start))
        .collect();
    positions.dedup();

    positions.into_iter().flat_map(move |item| {
        let facts = file.facts(file.items()[item]);
        let findings = facts.into_iter().flat_map(|facts| &facts.findings);
        findings
            .filter(|finding| finding.severity == Severity::Error)
            .map(move |finding| {
                let id = finding.node;
                (Node { item, id }, finding.message.as_str())
            })
    })
}

/// Whether the macro quotes an argument only once it has found it false, as in `if (!(e))
/// fail(#e)`.
fn is_assertion(definition: &Macro) -> bool {
    let text = definition.to_string();
    let spelled = tokenize(&text).filter(|(kind, _)| !kind.is_trivia());
    let words: Vec<_> = spelled
        .map(|(_, range)| &text[range.bytes()])
        .skip(1)
        .collect();

    let is_tested_before = |end: usize| {
        let Some(&quoted) = words.get(end + 1) else {
            return false;
        };
        (0..end).any(|start| match words[start..end] {
            ["!", "(", tested, ")", ..] | ["(", tested, ")", "?" | "||", ..] => tested == quoted,
            _ => false,
        })
    };
    let mut quotes = (0..words.len()).filter(|&position| words[position] == "#");
    quotes.clone().count() > 0 && quotes.all(is_tested_before)
}
