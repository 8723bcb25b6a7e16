//! C's types. A type knows its own size and alignment on the target for which it was made.
//!
//! ```c
//! const int *rows[3];   // Array(Pointer(const Int), Known(3)): 24 bytes on rv64, 12 on rv32
//! ```
//!
//! A [`Ty`] never changes, and cloning one copies only a pointer. This file has the data and the
//! simple questions about it.
//!
//! - `arithmetic`: the integer and floating types.
//! - `target`: makes the types whose size depends on the target.
//! - `derived`: makes one type from another, such as its array or its `const` version.
//! - `layout`: the offsets of the fields of a struct or a union.
//! - `compatibility`: whether two declarations agree, and what they say together.
//! - `display`: writes a type as C does.
//!
//! Types and layouts refer to each other, since a struct's fields have types.

mod arithmetic;
mod compatibility;
mod derived;
mod display;
pub(crate) mod layout;
mod target;

use std::sync::Arc;

pub use arithmetic::{FloatKind, IntKind};
use glassc_syntax::Name;
use layout::{Field, Members, Record};
pub(crate) use target::Types;

use crate::ids::{LocalId, Place};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ty(Arc<Data>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Data {
    kind: TyKind,
    qualifiers: Qualifiers,
    spelling: Spelling,
    /// In bytes. See [`Ty::size`].
    size: Option<u64>,
    align: u64,
    /// See [`Ty::bit_width`].
    bit_width: Option<u8>,
    /// Whether it is `char` under `-fsigned-char`. That is still another type than `signed char`.
    is_signed_plain_char: bool,
    enumeration: Option<Enumeration>,
    /// For a struct or a union that the checker has defined.
    members: Option<Arc<Members>>,
    /// For a union with the attribute `transparent_union`.
    is_transparent: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TyKind {
    /// The type of something whose error has been reported. It causes no further errors.
    Error,
    Void,
    Int(IntKind),
    Float(FloatKind),
    /// Behind a pointer a record has no definition, which keeps recursive types finite.
    Pointer(Ty),
    Array(Ty, Length),
    Function(Signature),
    /// A struct or a union, with its definition if it is complete.
    Record(RecordId, Option<Arc<Record>>),
}

/// The length of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Known(u64),
    /// As in `int a[]`.
    Unknown,
    /// As in `int a[n]`. A hidden local holds the length, except in a prototype, where it is never
    /// evaluated.
    Variable(Option<LocalId>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub result: Ty,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
    /// False for C's `f()`, which says nothing of the arguments.
    pub is_prototype: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: Option<Name>,
    pub ty: Ty,
}

/// Names a struct or a union in a way that edits elsewhere do not change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RecordId {
    /// The tag, or for a record without one the name of its item.
    pub(crate) name: Name,
    /// Tells apart the records that have one name.
    pub(crate) number: u32,
    /// Whether it is declared inside a function.
    pub(crate) is_local: bool,
    pub(crate) has_tag: bool,
    pub(crate) is_union: bool,
}

impl RecordId {
    pub fn tag(&self) -> Option<&str> {
        self.has_tag.then_some(&self.name)
    }

    pub fn is_union(&self) -> bool {
        self.is_union
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Qualifiers {
    pub(crate) is_const: bool,
    pub(crate) is_volatile: bool,
    pub(crate) is_atomic: bool,
}

impl Qualifiers {
    pub(crate) const CONST: Self = Self {
        is_const: true,
        is_volatile: false,
        is_atomic: false,
    };

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            is_const: self.is_const || other.is_const,
            is_volatile: self.is_volatile || other.is_volatile,
            is_atomic: self.is_atomic || other.is_atomic,
        }
    }
}

/// How the user wrote the type. It shows in messages and changes no meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Spelling {
    Plain,
    /// A typedef name.
    Alias(Name),
    /// A pointer that was declared as an array parameter.
    ArrayParameter,
}

/// What tells an enum from the integer type that it is stored as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Enumeration {
    /// GNU C lets a tag be used before its list. Until then the type is taken for `unsigned int`.
    Awaited(Name),
    Defined(Arc<EnumDefinition>),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct EnumDefinition {
    pub(crate) place: Place,
    pub(crate) enumerators: Vec<NamedValue>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct NamedValue {
    pub(crate) name: Name,
    pub(crate) value: i128,
}

impl Ty {
    fn new(kind: TyKind, size: Option<u64>, align: u64) -> Self {
        Self(Arc::new(Data {
            kind,
            qualifiers: Qualifiers::default(),
            spelling: Spelling::Plain,
            size,
            align,
            bit_width: None,
            is_signed_plain_char: false,
            enumeration: None,
            members: None,
            is_transparent: false,
        }))
    }

    pub fn kind(&self) -> &TyKind {
        &self.0.kind
    }

    /// `None` for an incomplete type, a function and an array of variable length.
    pub fn size(&self) -> Option<u64> {
        self.0.size
    }

    /// As in gcc, an atomic object that has the size of some integer is aligned like that integer.
    pub fn align(&self) -> u64 {
        match self.size() {
            Some(size @ (2 | 4 | 8 | 16)) if self.is_atomic() => self.0.align.max(size),
            _ => self.0.align,
        }
    }

    /// An array has the qualifiers of its elements.
    pub(crate) fn qualifiers(&self) -> Qualifiers {
        self.innermost().0.qualifiers
    }

    /// The type of the elements, through every dimension.
    pub fn innermost(&self) -> &Self {
        let mut ty = self;
        while let TyKind::Array(element, _) = ty.kind() {
            ty = element;
        }
        ty
    }

    pub fn is_const(&self) -> bool {
        self.qualifiers().is_const
    }

    pub fn is_volatile(&self) -> bool {
        self.qualifiers().is_volatile
    }

    /// Whether it is `volatile`, or has a member at any depth that is.
    pub fn has_volatile_part(&self) -> bool {
        let members = self.innermost().members();
        self.is_volatile() || members.is_some_and(|members| members.has_volatile)
    }

    /// An array is never atomic, though its elements may be.
    pub fn is_atomic(&self) -> bool {
        self.0.qualifiers.is_atomic
    }

    /// Whether something other than this thread may see or cause a change: it is `volatile` or
    /// atomic.
    pub fn is_shared(&self) -> bool {
        self.is_volatile() || self.is_atomic()
    }

    pub fn is_error(&self) -> bool {
        matches!(self.kind(), TyKind::Error)
    }

    /// For an error type that stands for something unsupported, its name.
    pub(crate) fn unsupported_part(&self) -> Option<&Name> {
        match (self.kind(), &self.0.spelling) {
            (TyKind::Error, Spelling::Alias(name)) => Some(name),
            _ => None,
        }
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind(), TyKind::Void)
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.kind(), TyKind::Int(_))
    }

    pub fn is_wide_integer(&self) -> bool {
        matches!(
            self.kind(),
            TyKind::Int(IntKind::Int128 | IntKind::UnsignedInt128)
        )
    }

    pub fn is_bool(&self) -> bool {
        matches!(self.kind(), TyKind::Int(IntKind::Bool))
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.kind(), TyKind::Int(kind) if kind.is_signed()) || self.0.is_signed_plain_char
    }

    pub fn is_float(&self) -> bool {
        matches!(self.kind(), TyKind::Float(_))
    }

    pub fn is_arithmetic(&self) -> bool {
        self.is_integer() || self.is_float()
    }

    pub fn is_scalar(&self) -> bool {
        self.is_arithmetic() || self.pointee().is_some()
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind(), TyKind::Array(..))
    }

    pub fn is_array_parameter(&self) -> bool {
        self.0.spelling == Spelling::ArrayParameter
    }

    pub fn pointee(&self) -> Option<&Self> {
        match self.kind() {
            TyKind::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    pub fn signature(&self) -> Option<&Signature> {
        match self.kind() {
            TyKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// The fields of a complete struct or union.
    pub fn definition(&self) -> Option<&Arc<Record>> {
        match self.kind() {
            TyKind::Record(_, record) => record.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn members(&self) -> Option<&Members> {
        self.0.members.as_deref()
    }

    /// The tag of an enum whose list has not been seen.
    pub(crate) fn awaited_enum(&self) -> Option<&Name> {
        match &self.0.enumeration {
            Some(Enumeration::Awaited(tag)) => Some(tag),
            _ => None,
        }
    }

    /// Empty for any type but an enum.
    pub(crate) fn enumerators(&self) -> &[NamedValue] {
        match &self.0.enumeration {
            Some(Enumeration::Defined(definition)) => &definition.enumerators,
            _ => &[],
        }
    }

    /// The members of a transparent union. Empty for any other type.
    pub(crate) fn transparent_members(&self) -> &[Field] {
        match self.definition() {
            Some(union) if self.0.is_transparent => &union.fields,
            _ => &[],
        }
    }

    pub fn is_enum(&self) -> bool {
        self.0.enumeration.is_some()
    }

    /// As in gcc, the value of a bit-field has an integer type of the field's own width, which has
    /// no name in C. It is promoted to `int` if that holds it. If not, arithmetic on it wraps at
    /// this width.
    pub fn bit_width(&self) -> Option<u8> {
        self.0.bit_width
    }

    /// The number of bits in an integer or a pointer.
    pub(crate) fn precision(&self) -> u32 {
        let whole = 8 * self.size().unwrap_or(8).min(16) as u32;
        self.bit_width().map_or(whole, u32::from)
    }

    /// Whether the size is known only when the program runs.
    pub fn has_variable_size(&self) -> bool {
        match self.kind() {
            TyKind::Array(_, Length::Variable(_)) => true,
            TyKind::Array(element, Length::Known(_)) => element.has_variable_size(),
            _ => false,
        }
    }

    /// Whether a variable length is a part of the type, even behind a pointer.
    pub(crate) fn is_variably_modified(&self) -> bool {
        match self.kind() {
            TyKind::Array(_, Length::Variable(_)) => true,
            TyKind::Array(inner, _) | TyKind::Pointer(inner) => inner.is_variably_modified(),
            TyKind::Function(signature) => signature.result.is_variably_modified(),
            _ => false,
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        let has_size = self.size().is_some() && self.awaited_enum().is_none();
        has_size || self.has_variable_size() || self.is_error()
    }
}
