//! Compatible types and composite types (C17 6.2.7).
//!
//! ```c
//! extern int table[];
//! extern int table[8];    // compatible with the first; their composite is `int[8]`
//! extern int table[9];    // not compatible with that
//! ```
//!
//! The error type is compatible with every type, so that one mistake gives one error.

use super::{Enumeration, FloatKind, Length, Signature, Ty, TyKind};

const INT_BYTES: u64 = 4;

impl Ty {
    /// Whether the types are compatible, qualifiers included.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        if self.is_error() || other.is_error() {
            return true;
        }
        self.qualifiers() == other.qualifiers() && self.matches_unqualified(other)
    }

    /// Whether the types are compatible apart from their own qualifiers.
    pub fn matches_unqualified(&self, other: &Self) -> bool {
        match (self.kind(), other.kind()) {
            (TyKind::Error, _) | (_, TyKind::Error) => true,
            (TyKind::Pointer(a), TyKind::Pointer(b)) => a.matches(b),
            (TyKind::Array(_, Length::Known(a)), TyKind::Array(_, Length::Known(b))) if a != b => {
                false
            }
            (TyKind::Array(a, _), TyKind::Array(b, _)) => a.matches_unqualified(b),
            (TyKind::Function(a), TyKind::Function(b)) => a.matches(b),
            (TyKind::Record(a, _), TyKind::Record(b, _)) => a == b,
            (TyKind::Int(_), TyKind::Int(_)) => self.matches_integer(other),
            (a, b) => a == b,
        }
    }

    /// An enum is compatible with the integer type that stores it, but not with another enum.
    fn matches_integer(&self, other: &Self) -> bool {
        if self.bit_width() != other.bit_width() {
            return false;
        }

        let have_same_kind = self.kind() == other.kind();
        match (&self.0.enumeration, &other.0.enumeration) {
            (Some(Enumeration::Defined(a)), Some(Enumeration::Defined(b))) => {
                a == b && have_same_kind
            }
            // The list of one has not been seen, so its integer type is not known yet.
            (Some(_), Some(_)) => true,
            _ => have_same_kind,
        }
    }

    /// Whether a typedef of one type may be repeated with the other. For that they must be
    /// compatible, and their arrays must have the same lengths.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let mut mine = self;
        let mut theirs = other;

        loop {
            match (mine.kind(), theirs.kind()) {
                (TyKind::Array(_, a), TyKind::Array(_, b)) if a != b => return false,
                (TyKind::Array(a, _), TyKind::Array(b, _))
                | (TyKind::Pointer(a), TyKind::Pointer(b)) => {
                    mine = a;
                    theirs = b;
                }
                _ => return self.matches(other),
            }
        }
    }

    /// This type with what the compatible type `other` adds: lengths and prototypes, at any depth.
    pub(crate) fn composite(&self, other: &Self) -> Self {
        let kind = match (self.kind(), other.kind()) {
            (TyKind::Pointer(a), TyKind::Pointer(b)) => TyKind::Pointer(a.composite(b)),
            (TyKind::Function(a), TyKind::Function(b)) => TyKind::Function(a.composite(b)),
            (TyKind::Array(a, a_length), TyKind::Array(b, b_length)) => {
                TyKind::Array(a.composite(b), a_length.composite(*b_length))
            }
            _ => return self.clone(),
        };
        if kind == *self.kind() {
            return self.clone();
        }

        match kind {
            // A new length gives the array a new size.
            TyKind::Array(element, length) => {
                Self::array(element, length).unwrap_or_else(|| self.clone())
            }
            _ => self.changed(|data| data.kind = kind),
        }
    }
}

impl Length {
    /// The length that says more.
    fn composite(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Known(_)) => other,
            _ => self,
        }
    }
}

impl Signature {
    /// C17 6.7.6.3.
    fn matches(&self, other: &Self) -> bool {
        if !self.result.matches_unqualified(&other.result) {
            return false;
        }
        if !self.is_prototype || !other.is_prototype {
            return self.takes_promoted_arguments() && other.takes_promoted_arguments();
        }

        let mut pairs = self.parameters.iter().zip(&other.parameters);
        self.variadic == other.variadic
            && self.parameters.len() == other.parameters.len()
            && pairs.all(|(a, b)| parameters_match(&a.ty, &b.ty))
    }

    /// Whether the function can be called without a prototype. Such a call promotes its arguments,
    /// so no parameter may be a `char`, a `short` or a `float`.
    fn takes_promoted_arguments(&self) -> bool {
        if !self.is_prototype {
            return true;
        }
        !self.variadic
            && self
                .parameters
                .iter()
                .all(|parameter| is_promoted(&parameter.ty))
    }

    fn composite(&self, other: &Self) -> Self {
        let mut composite = if other.is_prototype && !self.is_prototype {
            other.clone()
        } else {
            self.clone()
        };

        composite.result = self.result.composite(&other.result);
        for (mine, theirs) in composite.parameters.iter_mut().zip(&other.parameters) {
            mine.ty = mine.ty.composite(&theirs.ty);
        }
        composite
    }
}

/// A transparent union matches each of its members too.
fn parameters_match(a: &Ty, b: &Ty) -> bool {
    let has_member = |union: &Ty, other: &Ty| {
        let mut members = union.transparent_members().iter();
        members.any(|member| member.ty.matches_unqualified(other))
    };
    a.matches_unqualified(b) || has_member(a, b) || has_member(b, a)
}

/// Whether the default argument promotions leave the type as it is.
fn is_promoted(ty: &Ty) -> bool {
    match ty.kind() {
        TyKind::Int(_) => ty.size() >= Some(INT_BYTES),
        TyKind::Float(kind) => *kind != FloatKind::Float,
        _ => true,
    }
}
