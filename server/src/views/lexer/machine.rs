//! An automaton as its views show it, and the choice of states from one that is too big to draw.

use std::collections::VecDeque;

use glassc_automata::regular::{ByteSet, Dfa, RuleId};

use super::focus::Focus;
use super::{picture, table};
use crate::views::Output;

/// A bigger automaton is drawn only in part.
const MAX_DRAWN_STATES: usize = 60;
/// The size of that part.
const NEIGHBOURHOOD: usize = 30;
/// Of a longer list of states, only the first ones are written.
const MAX_LISTED: usize = 24;

pub(super) struct Machine<'a> {
    /// Such as "NFA".
    pub(super) kind: &'static str,
    /// Such as "Thompson's construction".
    pub(super) algorithm: &'static str,
    /// The heading over what the states stand for, if they stand for anything.
    pub(super) meaning_title: &'static str,
    /// What a state stands for. It is asked only for the states that are shown.
    pub(super) meaning: &'a dyn Fn(usize) -> String,
    /// The classes of bytes, which are the columns of its table.
    pub(super) classes: Vec<ByteSet>,
    pub(super) states: Vec<State>,
    pub(super) starts: &'a [usize],
}

pub(super) struct State {
    pub(super) name: String,
    pub(super) moves: Vec<Move>,
    /// The rule that wins here.
    pub(super) accepts: Option<RuleId>,
    /// The rule that it links to.
    pub(super) rule: Option<RuleId>,
    /// Whether the scanner may be on its way through the rule under the cursor.
    pub(super) is_near: bool,
}

pub(super) struct Move {
    /// `None` for ε.
    pub(super) on: Option<ByteSet>,
    pub(super) to: usize,
}

/// A state that is shown.
pub(super) struct Shown {
    pub(super) state: usize,
    /// The label of its start arrow.
    pub(super) start: Option<String>,
}

impl Move {
    pub(super) fn label(&self) -> String {
        self.on.map_or("ε".into(), |bytes| bytes.to_string())
    }
}

pub(super) fn moves_of(dfa: &Dfa, state: usize) -> Vec<Move> {
    let edges = dfa.edges(state).into_iter();
    edges
        .map(|(to, bytes)| Move {
            on: Some(bytes),
            to,
        })
        .collect()
}

/// `{A,B,C}`
pub(super) fn set_of(names: impl ExactSizeIterator<Item = String>) -> String {
    let hidden = names.len().saturating_sub(MAX_LISTED);
    let mut names: Vec<_> = names.take(MAX_LISTED).collect();
    if hidden > 0 {
        names.push(format!("… {hidden} more"));
    }
    format!("{{{}}}", names.join(","))
}

impl Machine<'_> {
    pub(super) fn heading(&self, focus: &Focus) -> Output {
        let count = self.states.len();
        let noun = if count == 1 { "state" } else { "states" };
        let heading = format!(
            "{} of {}, by {}: {count} {noun}",
            self.kind,
            focus.title(),
            self.algorithm
        );

        let mut output = Output::default();
        output.push(heading, focus.lone_pattern());
        output.summary.insert("states", count);
        output
    }

    /// Adds the table and the picture. With no rule to be near, the table has every state.
    pub(super) fn write(&self, focus: &Focus, output: &mut Output) {
        let all: Vec<_> = (0..self.states.len()).collect();
        let is_big = all.len() > MAX_DRAWN_STATES;
        let drawn = if is_big {
            self.neighbourhood(focus)
        } else {
            all.clone()
        };

        let mut caption = format!("{} of {}", self.kind, focus.title());
        let mut listed = &all;
        if is_big {
            let place = focus
                .near
                .map_or("the start".into(), |rule| focus.label(rule));
            caption += &format!(
                ": {} of its {} states, near {place}",
                drawn.len(),
                all.len()
            );
        }
        if is_big && focus.near.is_some() {
            listed = &drawn;
            output.start_paragraph(format!("{caption}."));
        }

        output.push_blank();
        let first_row = table::write(self, focus, &self.shown(focus, listed), output);
        let line_of = |state: usize| first_row + listed.partition_point(|&other| other < state);
        output.graph = Some(picture::draw(
            self,
            focus,
            caption,
            &self.shown(focus, &drawn),
            &line_of,
        ));
    }

    /// Minimisation can merge several start states into one.
    fn shown(&self, focus: &Focus, states: &[usize]) -> Vec<Shown> {
        let mut labels = vec![Vec::new(); self.states.len()];
        for (&start, label) in self.starts.iter().zip(focus.start_labels()) {
            labels[start].push(label);
        }

        let shown = |&state: &usize| Shown {
            state,
            start: (!labels[state].is_empty()).then(|| labels[state].join(" ")),
        };
        states.iter().map(shown).collect()
    }

    /// The first states of a search from the start through the states of the rule.
    /// They are in increasing order.
    fn neighbourhood(&self, focus: &Focus) -> Vec<usize> {
        let is_wanted = |state: usize| focus.near.is_none() || self.states[state].is_near;
        let leads_on = |&start: &usize| {
            self.states[start]
                .moves
                .iter()
                .any(|step| is_wanted(step.to))
        };

        let mut chosen = Vec::new();
        let mut queue: VecDeque<_> = self.starts.iter().copied().filter(leads_on).collect();
        if queue.is_empty() || focus.near.is_none() {
            queue = self.starts.iter().copied().take(1).collect();
        }

        while let Some(state) = queue.pop_front().filter(|_| chosen.len() < NEIGHBOURHOOD) {
            if !chosen.contains(&state) {
                chosen.push(state);
                let targets = self.states[state].moves.iter().map(|step| step.to);
                queue.extend(targets.filter(|&target| is_wanted(target)));
            }
        }

        chosen.sort_unstable();
        chosen
    }
}
