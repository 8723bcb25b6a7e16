//! Makes one type from another: its array, its `const` version, its typedef, and so on.

use std::sync::Arc;

use glassc_syntax::Name;

use super::layout::{Members, Record};
use super::{Data, Enumeration, Length, Qualifiers, RecordId, Signature, Spelling, Ty, TyKind};

/// The size of the largest object. The distance between two of its bytes must fit in 63 bits.
const MAX_SIZE: u64 = i64::MAX as u64;

impl Ty {
    /// A copy of the type, with one change.
    pub(super) fn changed(&self, change: impl FnOnce(&mut Data)) -> Self {
        let mut data = (*self.0).clone();
        change(&mut data);
        Self(Arc::new(data))
    }

    /// `None` if the size does not fit in 63 bits.
    pub(crate) fn array(element: Ty, length: Length) -> Option<Self> {
        let size = match (element.size(), length) {
            (Some(element_size), Length::Known(length)) => Some(element_size.checked_mul(length)?),
            _ => None,
        };
        if size.is_some_and(|size| size > MAX_SIZE) {
            return None;
        }

        let align = element.align();
        Some(Self::new(TyKind::Array(element, length), size, align))
    }

    pub(crate) fn function(signature: Signature) -> Self {
        Self::new(TyKind::Function(signature), None, 1)
    }

    /// A struct or a union that is not defined yet.
    pub(crate) fn record(id: RecordId) -> Self {
        Self::new(TyKind::Record(id, None), None, 1)
    }

    /// The same record type with its definition, or without it.
    pub fn defined_as(&self, record: Option<Arc<Record>>) -> Self {
        let TyKind::Record(id, _) = self.kind() else {
            return self.clone();
        };
        self.changed(|data| {
            data.size = record.as_ref().map(|record| record.size);
            data.align = record
                .as_ref()
                .map_or(1, |record| record.align.max(data.align));
            data.kind = TyKind::Record(id.clone(), record);
            data.members = None;
        })
    }

    pub(crate) fn with_members(&self, members: Members) -> Self {
        self.changed(|data| data.members = Some(Arc::new(members)))
    }

    pub(crate) fn made_transparent(&self) -> Self {
        self.changed(|data| data.is_transparent = true)
    }

    /// This struct, union or enum as it is written, with the definition that `defined` has.
    pub(crate) fn completed_by(&self, defined: &Self) -> Self {
        defined.changed(|data| {
            data.qualifiers = self.0.qualifiers;
            data.spelling = self.0.spelling.clone();
            if self.awaited_enum().is_none() {
                data.align = data.align.max(self.0.align);
            }
        })
    }

    pub(crate) fn as_enum(&self, enumeration: Enumeration) -> Self {
        self.changed(|data| data.enumeration = Some(enumeration))
    }

    /// The type of the value of a bit-field that is declared with this type.
    pub(crate) fn narrowed(&self, width: u8) -> Self {
        if self.is_bool() || u32::from(width) == self.precision() {
            return self.clone();
        }
        self.changed(|data| data.bit_width = Some(width))
    }

    /// The type with all the bits of its size.
    pub(crate) fn widened(&self) -> Self {
        match self.bit_width() {
            Some(_) => self.changed(|data| data.bit_width = None),
            None => self.clone(),
        }
    }

    /// The type with more qualifiers. Those of an array go to its elements (C17 6.7.3).
    pub(crate) fn qualified(&self, more: Qualifiers) -> Self {
        if self.qualifiers().union(more) == self.qualifiers() {
            return self.clone();
        }

        match self.kind() {
            TyKind::Array(element, length) => {
                self.changed(|data| data.kind = TyKind::Array(element.qualified(more), *length))
            }
            _ => self.changed(|data| data.qualifiers = data.qualifiers.union(more)),
        }
    }

    /// The type without `const`, `volatile` and `_Atomic`.
    pub fn unqualified(&self) -> Self {
        if self.qualifiers() == Qualifiers::default() {
            return self.clone();
        }

        match self.kind() {
            TyKind::Array(element, length) => {
                self.changed(|data| data.kind = TyKind::Array(element.unqualified(), *length))
            }
            _ => self.changed(|data| data.qualifiers = Qualifiers::default()),
        }
    }

    /// The type under a typedef name.
    pub(crate) fn aliased(&self, name: Name) -> Self {
        self.changed(|data| data.spelling = Spelling::Alias(name))
    }

    pub(crate) fn as_array_parameter(&self) -> Self {
        self.changed(|data| data.spelling = Spelling::ArrayParameter)
    }

    pub(crate) fn aligned(&self, align: u64) -> Self {
        self.changed(|data| data.align = align)
    }

    /// The type without its typedef name.
    pub fn unaliased(&self) -> Self {
        self.changed(|data| data.spelling = Spelling::Plain)
    }
}
