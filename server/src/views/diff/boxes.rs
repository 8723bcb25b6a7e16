//! Pairs the blocks of two control-flow graphs that are drawn as boxes of text.
//!
//! Any two boxes share their frames, and most share a `goto`. So boxes are paired by their other
//! instructions first. Lines then match only inside a pair, and any other box goes or comes whole.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::common_lines;
use crate::views::Line;

/// What a line belongs to. Only lines with the same owner can match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Owner {
    Nothing,
    /// The box with this number in the new version, or its partner.
    New(usize),
    /// An old box that has no partner.
    Old(usize),
}

pub(super) struct Boxes {
    /// The first line of each.
    pub(super) titles: Vec<usize>,
    /// For each line, the number of its box. The blank line above a box belongs to it.
    numbers: Vec<Option<usize>>,
    /// The [`gist`] of each instruction that tells a box from the others, and the number of that box.
    gists: Vec<String>,
    gist_owners: Vec<usize>,
}

impl Boxes {
    pub(super) fn new(lines: &[Line]) -> Self {
        let mut boxes = Self {
            titles: Vec::new(),
            numbers: vec![None; lines.len()],
            gists: Vec::new(),
            gist_owners: Vec::new(),
        };

        for (title, line) in lines.iter().enumerate() {
            if line.text.trim_start().starts_with("┌─ B") {
                let rows = lines[title..].iter().map(|line| line.text.as_str());
                let rows: Vec<_> = rows.take_while(|row| !row.is_empty()).collect();
                boxes.add(title, &rows);
            }
        }
        boxes
    }

    fn add(&mut self, title: usize, rows: &[&str]) {
        let number = self.titles.len();
        self.titles.push(title);
        self.numbers[title.saturating_sub(1)..title + rows.len()].fill(Some(number));

        let mut code: Vec<_> = rows.iter().filter_map(|row| instruction(row)).collect();
        if matches!(code[..], [_, .., last] if last.starts_with("goto ")) {
            code.pop();
        }
        for instruction in code {
            self.gists.push(gist(instruction));
            self.gist_owners.push(number);
        }
    }

    /// For each of these boxes, its partner among the `new` ones. Each shared instruction is a vote.
    pub(super) fn partners(&self, new: &Self) -> Vec<Option<usize>> {
        let mut votes = FxHashMap::<(usize, usize), usize>::default();
        for shared in common_lines(&self.gists, &new.gists) {
            let pair = (self.gist_owners[shared.old], new.gist_owners[shared.new]);
            *votes.entry(pair).or_default() += 1;
        }

        let mut ranking: Vec<_> = votes.into_iter().collect();
        ranking.sort_by_key(|&(pair, votes)| (Reverse(votes), pair));

        let mut partners = vec![None; self.titles.len()];
        let mut is_taken = vec![false; new.titles.len()];
        for ((was, is), _) in ranking {
            if partners[was].is_none() && !is_taken[is] {
                partners[was] = Some(is);
                is_taken[is] = true;
            }
        }
        partners
    }

    /// For each line. `of_box` is given the number of a box.
    pub(super) fn owners(&self, of_box: impl Fn(usize) -> Owner) -> Vec<Owner> {
        let owner = |number: &Option<usize>| number.map_or(Owner::Nothing, &of_box);
        self.numbers.iter().map(owner).collect()
    }
}

/// The text of a row, unless it is part of the frame or of a set of facts.
fn instruction(row: &str) -> Option<&str> {
    let text = row.trim_start().strip_prefix("│ ")?;
    let is_fact = [" ", "in   ", "out  "]
        .iter()
        .any(|start| text.starts_with(start));
    (!is_fact).then(|| text.trim_end_matches([' ', '│']))
}

/// What an instruction keeps through a small edit: its words. `if i < 9` is like `if i.1 <= 10`.
/// A temporary has no word, so with one the signs count too.
fn gist(instruction: &str) -> String {
    let has_temporary = instruction.contains('%');
    let counts =
        |letter: &char| letter.is_alphabetic() || (has_temporary && "%<=>!".contains(*letter));
    instruction.chars().filter(counts).collect()
}

/// Takes away what depends on the width of a box and on its loop depth.
pub(super) fn unpad(shape: &mut [&str]) {
    if let Some(first) = shape.first_mut() {
        *first = first.trim_start();
    }
    if let Some(last) = shape.last_mut() {
        *last = last.trim_end_matches([' ', '─', '│', '┐', '┤', '┘']);
    }
}
