//! Distinct names. A source may have many variables that are called `i`, but a function in either
//! IR has one name space for all its blocks.

use rustc_hash::FxHashMap;

use super::program::{Function, Op};

pub(super) struct Names<'a> {
    /// What stands between a name and the number that sets it apart.
    separator: char,
    /// Each name that is taken, with the last number that has been tried after it.
    taken: FxHashMap<String, u32>,
    outer: Option<&'a Names<'a>>,
}

impl<'a> Names<'a> {
    /// The names of `outer` count as taken.
    pub(super) fn new(separator: char, outer: Option<&'a Self>) -> Self {
        Self {
            separator,
            taken: FxHashMap::default(),
            outer,
        }
    }

    /// `wanted` if that is free, and else one such as `wanted_2`.
    pub(super) fn fresh(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while self.is_taken(&name) {
            let number = self.taken.entry(wanted.clone()).or_insert(1);
            *number += 1;
            name = format!("{wanted}{}{number}", self.separator);
        }

        self.taken.insert(name.clone(), 1);
        name
    }

    fn is_taken(&self, name: &str) -> bool {
        self.taken.contains_key(name) || self.outer.is_some_and(|outer| outer.is_taken(name))
    }
}

/// The number of each temporary, in the order of the text. `alias_of` finds the instructions that
/// are not written, since they only give another temporary a second name.
pub(super) fn number_temporaries(
    function: &Function,
    alias_of: impl Fn(&Op) -> Option<usize>,
) -> Vec<usize> {
    let mut numbers = vec![0; function.temporary_count];
    let mut count = 0;

    for inst in function.blocks.iter().flat_map(|block| &block.insts) {
        let Some((temporary, _)) = inst.result else {
            continue;
        };

        if let Some(original) = alias_of(&inst.op) {
            numbers[temporary] = numbers[original];
        } else {
            numbers[temporary] = count;
            count += 1;
        }
    }
    numbers
}
