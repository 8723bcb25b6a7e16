//! The state of a library function that waits for a callback.
//!
//! `qsort` cannot simply call the program's comparison function and wait on the host's stack: the
//! run may pause in that function, or leave it by `longjmp`. So `qsort` saves its state as a task,
//! and the task is resumed with each result.

use super::merge_sort::MergeSort;
use crate::interpret::value::Value;

pub(super) enum Task {
    /// `exit` is calling the `atexit` handlers.
    Exit {
        status: i32,
    },
    Sort(Array, MergeSort),
    Search(Array, BinarySearch),
}

/// The array that `qsort` or `bsearch` was given.
#[derive(Clone, Copy)]
pub(super) struct Array {
    pub(super) start: Value,
    pub(super) element_size: u64,
    /// The program's function that compares two elements.
    pub(super) compare: Value,
}

impl Array {
    /// The address of an element.
    pub(super) fn element(self, index: u64) -> Value {
        self.start
            .plus(index.wrapping_mul(self.element_size) as i64)
    }
}

/// A search for `key` among the elements `low..high`.
pub(super) struct BinarySearch {
    pub(super) key: Value,
    pub(super) low: u64,
    pub(super) high: u64,
}

impl BinarySearch {
    pub(super) fn middle(&self) -> u64 {
        self.low.midpoint(self.high)
    }
}
