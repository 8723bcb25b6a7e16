//! Expressions and texts for the tests, and a matcher that uses no automaton.

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::str::Bytes;

use fastrand::Rng;

use super::{Dfa, Regex, RuleId};

/// Reads letters, parentheses, `|`, `*`, `+` and `?`.
pub(super) fn regex(text: &str) -> Regex {
    union(&mut text.bytes().peekable())
}

/// Reads up to the end of the text, or past the next unmatched `)`.
fn union(bytes: &mut Peekable<Bytes<'_>>) -> Regex {
    let mut alternatives = vec![concatenation(bytes)];
    while bytes.next() == Some(b'|') {
        alternatives.push(concatenation(bytes));
    }

    match alternatives.len() {
        1 => alternatives.remove(0),
        _ => Regex::Union(alternatives),
    }
}

fn concatenation(bytes: &mut Peekable<Bytes<'_>>) -> Regex {
    let mut parts = Vec::new();
    while let Some(byte) = bytes.next_if(|byte| !b"|)".contains(byte)) {
        let part = match byte {
            b'(' => union(bytes),
            b'*' => Regex::Star(Box::new(parts.pop().unwrap())),
            b'+' => Regex::Plus(Box::new(parts.pop().unwrap())),
            b'?' => counted(parts.pop().unwrap(), 0, Some(1)),
            _ => Regex::byte(byte),
        };
        parts.push(part);
    }
    Regex::Concatenation(parts)
}

pub(super) fn repeat(inner: Regex, count: usize) -> Regex {
    counted(inner, count, Some(count))
}

fn counted(inner: Regex, min: usize, max: Option<usize>) -> Regex {
    let inner = Box::new(inner);
    Regex::Repeat { inner, min, max }
}

/// An expression over `a` and `b`.
pub(super) fn random_regex(seed: u64) -> Regex {
    random_part(&mut Rng::with_seed(seed), 3)
}

fn random_part(rng: &mut Rng, depth: usize) -> Regex {
    if depth == 0 {
        let both = Regex::Set([b'a', b'b'].into_iter().collect());
        let leaves = [Regex::byte(b'a'), Regex::byte(b'b'), both, Regex::Empty];
        return rng.choice(leaves).unwrap();
    }

    let count = rng.usize(1..4);
    let mut parts: Vec<_> = (0..count).map(|_| random_part(rng, depth - 1)).collect();
    let min = rng.usize(..3);
    match rng.u8(..9) {
        0 => Regex::Star(Box::new(parts.remove(0))),
        1 => Regex::Plus(Box::new(parts.remove(0))),
        2 => counted(parts.remove(0), min, None),
        3 => counted(parts.remove(0), min, Some(min + rng.usize(..3))),
        4 | 5 => Regex::Union(parts),
        _ => Regex::Concatenation(parts),
    }
}

/// Every text of up to five letters `a` and `b`.
pub(super) fn short_texts() -> impl Iterator<Item = Vec<u8>> {
    (0..=5).flat_map(|length| {
        let letter = |bits: usize, place: usize| b"ab"[(bits >> place) & 1];
        (0..1 << length).map(move |bits| (0..length).map(|place| letter(bits, place)).collect())
    })
}

/// The rule that wins for the whole of `text`.
pub(super) fn winner(dfa: &Dfa, text: &[u8]) -> Option<RuleId> {
    let step = |state, &byte| dfa.step(state, byte);
    let last = text.iter().try_fold(dfa.starts()[0], step)?;
    dfa.states()[last].winner()
}

pub(super) fn matches_by_definition(regex: &Regex, text: &[u8]) -> bool {
    ends(regex, text, BTreeSet::from([0])).contains(&text.len())
}

/// Where a match can end that begins at one of `starts`.
fn ends(regex: &Regex, text: &[u8], starts: BTreeSet<usize>) -> BTreeSet<usize> {
    let repeated = |inner: &Regex, min: usize, max: Option<usize>| {
        let rounds = std::iter::successors(Some(starts.clone()), |reached| {
            Some(ends(inner, text, reached.clone()))
        });
        let max = max.unwrap_or(min + text.len());
        rounds.take(max + 1).skip(min).flatten().collect()
    };

    match regex {
        Regex::Empty => starts,
        Regex::Set(set) => {
            let fits = |&start: &usize| text.get(start).is_some_and(|&byte| set.contains(byte));
            starts
                .into_iter()
                .filter(fits)
                .map(|start| start + 1)
                .collect()
        }
        Regex::Concatenation(parts) => {
            let after = |starts, part| ends(part, text, starts);
            parts.iter().fold(starts, after)
        }
        Regex::Union(parts) => {
            let after = |part| ends(part, text, starts.clone());
            parts.iter().flat_map(after).collect()
        }
        Regex::Star(inner) => repeated(inner, 0, None),
        Regex::Plus(inner) => repeated(inner, 1, None),
        Regex::Repeat { inner, min, max } => repeated(inner, *min, *max),
    }
}
