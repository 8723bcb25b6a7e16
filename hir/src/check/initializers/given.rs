//! What an initialiser has given so far, as a tree with the shape of the object.
//!
//! ```text
//! struct { int a[3]; union { short all; char byte[2]; } u; } s =
//!     {.a[2] = 7, .u.all = 5, .u.byte[1] = 1};
//!
//! s ┬ 0 (a) ─ 2 ─ 7
//!   └ 1 (u) ─ 1 (byte) ─ 1 ─ 1       `all` is gone: a union holds one member
//! ```
//!
//! Only the parts that are given are stored, so `int a[50000000] = {1}` has one.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::cursor::Cursor;
use crate::typed::{ExprId, InitPart};
use crate::{Length, Ty, TyKind};

#[derive(Clone)]
pub(crate) enum Given {
    /// A scalar, or a whole struct or union.
    Value(ExprId),
    /// By the index of the element, or the position of the field. The elements of a range share
    /// one subtree.
    Parts(Rc<BTreeMap<u64, Given>>),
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

    /// Replaces the parts that `path` selects.
    ///
    /// If one of them lies in a struct that was given as a whole, that value is lost, and returned.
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
            parts.retain(|member, _| cursor.selection().contains(member));
        }

        let mut lost = None;
        for index in cursor.selection() {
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

    /// Finds the flexible array members that have values, in a part of type `ty`. `is_last` says
    /// that nothing in the whole object follows this part.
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

    /// Appends the values of the part of type `ty` that lies at `offset`, in the order of their
    /// offsets.
    pub(super) fn flatten(&self, ty: &Ty, offset: u64, out: &mut Vec<InitPart>) {
        let parts = match *self {
            Self::Parts(ref parts) => parts,
            Self::Value(value) => {
                out.push(InitPart {
                    offset,
                    bits: None,
                    value,
                });
                return;
            }
        };

        for (&index, part) in parts.iter() {
            if let TyKind::Array(element, _) = ty.kind() {
                part.flatten(element, offset + index * element.size().unwrap_or(0), out);
            } else if let Some(record) = ty.definition() {
                let field = &record.fields[index as usize];
                let offset = offset + field.offset;
                match *part {
                    Self::Value(value) => out.push(InitPart {
                        offset,
                        bits: field.bits,
                        value,
                    }),
                    Self::Parts(_) => part.flatten(&field.ty, offset, out),
                }
            }
        }
    }
}
