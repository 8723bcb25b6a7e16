//! What an initialiser has given so far, as a tree with the shape of the object.
//!
//! ```text
//! struct { int a[3]; union { short all; char byte[2]; } u; } s = {.a[2] = 7, .u.all = 5, .u.byte[1] = 1};
//!
//! s ┬ 0 (a) ─ 2 ─ 7
//!   └ 1 (u) ─ 1 (byte) ─ 1 ─ 1       `all` is gone: a union holds one member
//! ```
//!
//! Only the parts that are given are stored, so `int a[50000000] = {1}` has one.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::typed::{ExprId, InitPart};
use crate::{Length, Ty, TyKind};

#[derive(Clone)]
pub(super) enum Given {
    /// A scalar, or a whole struct or union.
    Value(ExprId),
    /// By the index of the element, or the position of the field. The elements of a range share theirs.
    Parts(Rc<BTreeMap<u64, Given>>),
}

/// An aggregate, and which of its elements or members is next.
pub(super) struct Cursor {
    pub(super) whole: Ty,
    /// Less than `index` only in the range `[first ... index]`.
    first: u64,
    index: u64,
}

impl Cursor {
    pub(super) fn new(whole: Ty) -> Self {
        Self {
            whole,
            first: 0,
            index: 0,
        }
    }

    pub(super) fn select(&mut self, first: u64, last: u64) {
        self.first = first;
        self.index = last;
    }

    /// How many elements or members are selected.
    pub(super) fn selected(&self) -> u64 {
        self.index - self.first + 1
    }

    /// After a range, the values go on from its last element.
    pub(super) fn end_range(&mut self) {
        self.first = self.index;
    }

    /// The type of the next part, if there is one. Bit-fields that only pad are passed over.
    pub(super) fn current(&mut self) -> Option<Ty> {
        match self.whole.kind() {
            TyKind::Array(_, Length::Known(length)) if self.index >= *length => return None,
            TyKind::Array(element, _) => return Some(element.clone()),
            _ => {}
        }

        loop {
            let field = self.whole.definition()?.fields.get(self.index as usize)?;
            if field.name.is_some() || field.bits.is_none() {
                return Some(field.ty.clone());
            }
            self.select(self.index + 1, self.index + 1);
        }
    }

    pub(super) fn advance(&mut self) {
        let next = match self.whole.definition() {
            Some(record) if record.is_union => record.fields.len() as u64,
            _ => self.index + 1,
        };
        self.select(next, next);
    }

    fn is_union(&self) -> bool {
        self.whole
            .definition()
            .is_some_and(|record| record.is_union)
    }
}

/// The values of a flexible array member, which lie past the end of their struct.
pub(super) struct Tail {
    pub(super) bytes: u64,
    /// Whether no other part of the object follows it.
    pub(super) is_last: bool,
}

impl Given {
    pub(super) fn nothing() -> Self {
        Self::Parts(Rc::default())
    }

    /// Replaces the parts that `path` selects. The value of a struct that holds one of them is lost, and returned.
    pub(super) fn set(&mut self, path: &[Cursor], new: &Self) -> Option<ExprId> {
        let Some((cursor, inner)) = path.split_first() else {
            *self = new.clone();
            return None;
        };

        let parts = match self {
            Self::Parts(parts) => Rc::make_mut(parts),
            &mut Self::Value(whole) => {
                *self = Self::nothing();
                self.set(path, new);
                return Some(whole);
            }
        };
        if cursor.is_union() {
            parts.retain(|&member, _| member == cursor.index);
        }

        let mut lost = None;
        for index in cursor.first..=cursor.index {
            if inner.is_empty() {
                parts.insert(index, new.clone());
            } else {
                let part = parts.entry(index).or_insert_with(Self::nothing);
                lost = part.set(inner, new).or(lost);
            }
        }
        lost
    }

    /// The number of values, in which a pair of empty braces counts as one.
    pub(super) fn weight(&self) -> u64 {
        match self {
            Self::Value(_) => 1,
            Self::Parts(parts) => parts.values().map(Self::weight).sum::<u64>().max(1),
        }
    }

    /// How many elements of an array were reached.
    pub(super) fn length(&self) -> u64 {
        match self {
            Self::Value(_) => 1,
            Self::Parts(parts) => parts.last_key_value().map_or(0, |(last, _)| last + 1),
        }
    }

    /// The flexible array members that have values, in an object of type `ty`.
    pub(super) fn find_tails(&self, ty: &Ty, is_last: bool, tails: &mut Vec<Tail>) {
        let Self::Parts(parts) = self else { return };

        if let TyKind::Array(element, length) = ty.kind() {
            if *length == Length::Unknown && !parts.is_empty() {
                let bytes = self.length().saturating_mul(element.size().unwrap_or(0));
                tails.push(Tail { bytes, is_last });
            }
            for part in parts.values() {
                part.find_tails(element, false, tails);
            }
        } else if let Some(record) = ty.definition() {
            for (&position, part) in parts.iter() {
                let position = position as usize;
                let ends_record = record.is_union || position + 1 == record.fields.len();
                part.find_tails(&record.fields[position].ty, is_last && ends_record, tails);
            }
        }
    }

    /// Appends the values of the object of type `ty` that lies at `offset`, in the order of their places.
    pub(super) fn flatten(&self, ty: &Ty, offset: u64, out: &mut Vec<InitPart>) {
        let parts = match self {
            Self::Parts(parts) => parts,
            &Self::Value(value) => {
                let bits = None;
                return out.push(InitPart {
                    offset,
                    bits,
                    value,
                });
            }
        };

        for (&index, part) in parts.iter() {
            if let TyKind::Array(element, _) = ty.kind() {
                part.flatten(element, offset + index * element.size().unwrap_or(0), out);
            } else if let Some(record) = ty.definition() {
                let field = &record.fields[index as usize];
                let offset = offset + field.offset;
                match (part, field.bits) {
                    (&Self::Value(value), bits) => out.push(InitPart {
                        offset,
                        bits,
                        value,
                    }),
                    _ => part.flatten(&field.ty, offset, out),
                }
            }
        }
    }
}
