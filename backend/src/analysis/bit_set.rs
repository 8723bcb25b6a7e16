//! A bit set that is free to copy. An operation on two sets costs only what they differ by.

use super::shared_vec::{Merge, SharedVec};

const WORD: usize = u64::BITS as usize;

/// Sets that are combined or compared must have been made with one capacity.
#[derive(Clone, PartialEq, Eq)]
pub struct BitSet(SharedVec<u64>);

impl BitSet {
    /// The empty set, with room for the numbers below `capacity`.
    pub fn new(capacity: usize) -> Self {
        Self(SharedVec::new(capacity.div_ceil(WORD)))
    }

    pub fn full(capacity: usize) -> Self {
        let mut set = Self::new(capacity);
        for first in (0..capacity).step_by(WORD) {
            let unused_bits = WORD.saturating_sub(capacity - first);
            set.0.update(first / WORD, |_| u64::MAX >> unused_bits);
        }
        set
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_all_default()
    }

    pub fn len(&self) -> usize {
        self.0
            .iter()
            .map(|(_, word)| word.count_ones() as usize)
            .sum()
    }

    pub fn contains(&self, number: usize) -> bool {
        self.0.get(number / WORD) >> (number % WORD) & 1 == 1
    }

    pub fn insert(&mut self, number: usize) {
        self.0
            .update(number / WORD, |word| word | 1 << (number % WORD));
    }

    pub fn remove(&mut self, number: usize) {
        self.0
            .update(number / WORD, |word| word & !(1 << (number % WORD)));
    }

    pub fn union_with(&mut self, other: &Self) {
        self.0.merge(&other.0, Merge::Union, |a, b| a | b);
    }

    pub fn intersect_with(&mut self, other: &Self) {
        self.0.merge(&other.0, Merge::Intersection, |a, b| a & b);
    }

    pub fn difference_with(&mut self, other: &Self) {
        self.0.merge(&other.0, Merge::Difference, |a, b| a & !b);
    }

    /// The members, in order.
    pub fn ones(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|(index, word)| {
            let without_lowest = |&word: &u64| Some(word & (word - 1)).filter(|&rest| rest != 0);
            std::iter::successors(Some(word), without_lowest)
                .map(move |rest| index * WORD + rest.trailing_zeros() as usize)
        })
    }
}

impl std::fmt::Debug for BitSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.ones()).finish()
    }
}
