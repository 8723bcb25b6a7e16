//! A bottom-up merge sort that asks its caller for one comparison at a time.
//!
//! `qsort` needs this, since each comparison is a call into the program. The sort moves only the
//! positions of the elements. It is stable, as glibc's is.
//!
//! ```text
//! width 1    [c] [a] [d] [b]
//! width 2    [a c] [b d]
//! width 4    [a b c d]
//! ```

use std::ops::Range;

pub(super) struct MergeSort {
    /// The positions of the elements, in sorted runs of `width`.
    order: Vec<u64>,
    width: usize,
    /// The runs of twice that width, as far as they have been made.
    merged: Vec<u64>,
    /// What is left, in `order`, of the two runs that are being merged.
    left: Range<usize>,
    right: Range<usize>,
}

impl MergeSort {
    pub(super) fn new(count: usize) -> Self {
        Self {
            order: (0..count as u64).collect(),
            width: 1,
            merged: Vec::new(),
            left: 0..0,
            right: 0..0,
        }
    }

    /// The positions of the next two elements to compare, or `None` once the order is complete.
    pub(super) fn question(&mut self) -> Option<[u64; 2]> {
        let count = self.order.len();
        while self.left.is_empty() || self.right.is_empty() {
            // When one run is used up, the rest of the other needs no comparison.
            for index in self.left.by_ref().chain(&mut self.right) {
                self.merged.push(self.order[index]);
            }

            if self.merged.len() == count {
                self.order = std::mem::take(&mut self.merged);
                self.width *= 2;
            }
            if self.width >= count {
                return None;
            }

            let start = self.merged.len();
            let middle = count.min(start + self.width);
            let end = count.min(middle + self.width);
            self.left = start..middle;
            self.right = middle..end;
        }
        Some([self.order[self.left.start], self.order[self.right.start]])
    }

    /// Takes what the comparison function returned for the last question.
    pub(super) fn answer(&mut self, comparison: i32) {
        let smaller = if comparison > 0 {
            &mut self.right
        } else {
            &mut self.left
        };
        if let Some(index) = smaller.next() {
            self.merged.push(self.order[index]);
        }
    }

    /// The old position of each element, once there are no more questions.
    pub(super) fn order(&self) -> &[u64] {
        &self.order
    }
}

#[cfg(test)]
mod tests {
    use super::MergeSort;

    #[test]
    fn equal_elements_keep_their_order() {
        let keys = [3, 1, 3, 2, 1];
        let mut sort = MergeSort::new(keys.len());
        while let Some([left, right]) = sort.question() {
            sort.answer(keys[left as usize] - keys[right as usize]);
        }
        assert_eq!(sort.order(), [1, 4, 3, 0, 2]);
    }
}
