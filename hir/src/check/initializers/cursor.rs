//! A position in an array, a struct or a union that is being initialised.
//!
//! The standard calls the aggregate the *current object*. A cursor selects one element or member of
//! it, or all the elements of GNU C's `[first ... last]`.

use std::ops::RangeInclusive;

use crate::{Length, Ty, TyKind};

/// An aggregate, and which of its elements or members is next.
pub(super) struct Cursor {
    pub(super) whole: Ty,
    /// Less than `last` only in a range.
    first: u64,
    last: u64,
}

impl Cursor {
    pub(super) fn new(whole: Ty) -> Self {
        Self {
            whole,
            first: 0,
            last: 0,
        }
    }

    pub(super) fn select(&mut self, first: u64, last: u64) {
        self.first = first;
        self.last = last;
    }

    pub(super) fn select_one(&mut self, index: u64) {
        self.select(index, index);
    }

    /// The selected indices of elements, or the selected position of a field.
    pub(super) fn selection(&self) -> RangeInclusive<u64> {
        self.first..=self.last
    }

    /// How many elements or members are selected.
    pub(super) fn selected(&self) -> u64 {
        self.last - self.first + 1
    }

    /// After a range, the values go on from its last element.
    pub(super) fn end_range(&mut self) {
        self.first = self.last;
    }

    /// The type of the next part, if there is one. Bit-fields that only pad are passed over.
    pub(super) fn current(&mut self) -> Option<Ty> {
        match self.whole.kind() {
            TyKind::Array(_, Length::Known(length)) if self.last >= *length => return None,
            TyKind::Array(element, _) => return Some(element.clone()),
            _ => {}
        }

        loop {
            let field = self.whole.definition()?.fields.get(self.last as usize)?;
            if field.name.is_some() || field.bits.is_none() {
                return Some(field.ty.clone());
            }
            self.select_one(self.last + 1);
        }
    }

    /// Moves to the next part. A union is full after one value.
    pub(super) fn advance(&mut self) {
        let next = match self.whole.definition() {
            Some(record) if record.is_union => record.fields.len() as u64,
            _ => self.last + 1,
        };
        self.select_one(next);
    }

    pub(super) fn is_union(&self) -> bool {
        self.whole
            .definition()
            .is_some_and(|record| record.is_union)
    }
}
