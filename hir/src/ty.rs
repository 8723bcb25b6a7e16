//! C's types. A type knows its own size and alignment on the target for which it was made.

use std::fmt;
use std::sync::Arc;

use glassc_syntax::Name;

use crate::layout::Members;
use crate::typed::LocalId;
use crate::{Place, Record, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum IntKind {
    Bool,
    /// Plain `char` is unsigned on RISC-V.
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    /// GNU C has these on rv64.
    Int128,
    UnsignedInt128,
}

impl IntKind {
    const ALL: [(Self, &str); 14] = [
        (Self::Bool, "_Bool"),
        (Self::Char, "char"),
        (Self::SignedChar, "signed char"),
        (Self::UnsignedChar, "unsigned char"),
        (Self::Short, "short"),
        (Self::UnsignedShort, "unsigned short"),
        (Self::Int, "int"),
        (Self::Unsigned, "unsigned int"),
        (Self::Long, "long"),
        (Self::UnsignedLong, "unsigned long"),
        (Self::LongLong, "long long"),
        (Self::UnsignedLongLong, "unsigned long long"),
        (Self::Int128, "__int128"),
        (Self::UnsignedInt128, "unsigned __int128"),
    ];

    pub fn is_signed(self) -> bool {
        matches!(
            self,
            Self::SignedChar | Self::Short | Self::Int | Self::Long | Self::LongLong | Self::Int128
        )
    }

    pub(crate) fn unsigned(self) -> Self {
        if self.is_signed() {
            Self::ALL[self as usize + 1].0
        } else {
            self
        }
    }

    fn bytes(self, target: Target) -> u64 {
        match self {
            Self::Bool | Self::Char | Self::SignedChar | Self::UnsignedChar => 1,
            Self::Short | Self::UnsignedShort => 2,
            Self::Int | Self::Unsigned => 4,
            Self::Long | Self::UnsignedLong => target.word_bytes(),
            Self::LongLong | Self::UnsignedLongLong => 8,
            Self::Int128 | Self::UnsignedInt128 => 16,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FloatKind {
    Float,
    Double,
    LongDouble,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Known(u64),
    Unknown,
    /// A hidden local holds it. In a prototype, where it is never evaluated, none does.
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
    pub(crate) number: u32,
    pub(crate) is_local: bool,
    pub(crate) has_tag: bool,
    pub(crate) is_union: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TyKind {
    /// The type of something that has been reported. Nothing more is said about it.
    Error,
    Void,
    Int(IntKind),
    Float(FloatKind),
    /// Behind a pointer a record has no definition, which keeps recursive types finite.
    Pointer(Ty),
    Array(Ty, Length),
    Function(Signature),
    Record(RecordId, Option<Arc<Record>>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Qualifiers {
    pub(crate) is_const: bool,
    pub(crate) is_volatile: bool,
}

impl Qualifiers {
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            is_const: self.is_const || other.is_const,
            is_volatile: self.is_volatile || other.is_volatile,
        }
    }
}

/// How the user wrote the type. It shows in messages and changes no meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Spelling {
    Plain,
    Alias(Name),
    /// A pointer that was declared as an array parameter.
    ArrayParameter,
}

/// What tells an enum from the integer type that it is stored as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Enumeration {
    /// GNU C lets a tag be used before its list. Until then the type is taken for `unsigned int`.
    Awaited(Name),
    Defined(Place),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Data {
    kind: TyKind,
    qualifiers: Qualifiers,
    spelling: Spelling,
    size: Option<u64>,
    align: u64,
    /// See [`Ty::bit_width`].
    bit_width: Option<u8>,
    enumeration: Option<Enumeration>,
    /// For a struct or a union that the checker has defined.
    members: Option<Arc<Members>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ty(Arc<Data>);

impl Ty {
    fn new(kind: TyKind, size: Option<u64>, align: u64) -> Self {
        Self(Arc::new(Data {
            kind,
            qualifiers: Qualifiers::default(),
            spelling: Spelling::Plain,
            size,
            align,
            bit_width: None,
            enumeration: None,
            members: None,
        }))
    }

    fn changed(&self, change: impl FnOnce(&mut Data)) -> Self {
        let mut data = (*self.0).clone();
        change(&mut data);
        Self(Arc::new(data))
    }

    /// `None` if the size does not fit in 63 bits.
    pub(crate) fn array(element: Ty, length: Length) -> Option<Self> {
        let size = match (element.size(), length) {
            (Some(size), Length::Known(length)) => Some(
                size.checked_mul(length)
                    .filter(|&size| size <= i64::MAX as u64)?,
            ),
            _ => None,
        };
        Some(Self::new(
            TyKind::Array(element.clone(), length),
            size,
            element.align(),
        ))
    }

    pub(crate) fn function(signature: Signature) -> Self {
        Self::new(TyKind::Function(signature), None, 1)
    }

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

    pub(crate) fn members(&self) -> Option<&Members> {
        self.0.members.as_deref()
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

    /// The tag of an enum whose list has not been seen.
    pub(crate) fn awaited_enum(&self) -> Option<&Name> {
        match &self.0.enumeration {
            Some(Enumeration::Awaited(tag)) => Some(tag),
            _ => None,
        }
    }

    pub(crate) fn is_enum(&self) -> bool {
        self.0.enumeration.is_some()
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

    /// As in gcc, the value of a bit-field has an integer type of the field's own width, which has no name in C.
    /// It is promoted to `int` if that holds it. If not, arithmetic on it wraps at this width.
    pub fn bit_width(&self) -> Option<u8> {
        self.0.bit_width
    }

    /// The number of bits in an integer or a pointer.
    pub(crate) fn precision(&self) -> u32 {
        let whole = 8 * self.size().unwrap_or(8).min(16) as u32;
        self.bit_width().map_or(whole, u32::from)
    }

    pub(crate) fn qualified(&self, more: Qualifiers) -> Self {
        match self.kind() {
            _ if self.qualifiers().union(more) == self.qualifiers() => self.clone(),
            TyKind::Array(element, length) => {
                self.changed(|data| data.kind = TyKind::Array(element.qualified(more), *length))
            }
            _ => self.changed(|data| data.qualifiers = data.qualifiers.union(more)),
        }
    }

    pub fn unqualified(&self) -> Self {
        match self.kind() {
            _ if self.qualifiers() == Qualifiers::default() => self.clone(),
            TyKind::Array(element, length) => {
                self.changed(|data| data.kind = TyKind::Array(element.unqualified(), *length))
            }
            _ => self.changed(|data| data.qualifiers = Qualifiers::default()),
        }
    }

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

    pub fn kind(&self) -> &TyKind {
        &self.0.kind
    }

    /// `None` for an incomplete type, a function and an array of variable length.
    pub fn size(&self) -> Option<u64> {
        self.0.size
    }

    pub fn align(&self) -> u64 {
        self.0.align
    }

    /// An array has those of its elements.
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
        matches!(self.kind(), TyKind::Int(kind) if kind.is_signed())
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
        if let TyKind::Pointer(pointee) = self.kind() {
            Some(pointee)
        } else {
            None
        }
    }

    pub fn signature(&self) -> Option<&Signature> {
        if let TyKind::Function(signature) = self.kind() {
            Some(signature)
        } else {
            None
        }
    }

    pub fn definition(&self) -> Option<&Arc<Record>> {
        if let TyKind::Record(_, record) = self.kind() {
            record.as_ref()
        } else {
            None
        }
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

    /// This type with what the compatible type `other` adds: lengths and prototypes, at any depth (C17 6.2.7).
    pub(crate) fn composite(&self, other: &Self) -> Self {
        let kind = match (self.kind(), other.kind()) {
            (TyKind::Pointer(mine), TyKind::Pointer(theirs)) => {
                TyKind::Pointer(mine.composite(theirs))
            }
            (TyKind::Function(mine), TyKind::Function(theirs)) => {
                TyKind::Function(mine.composite(theirs))
            }
            (TyKind::Array(mine, own), TyKind::Array(theirs, given)) => {
                let length = match (own, given) {
                    (Length::Unknown, _) | (_, Length::Known(_)) => *given,
                    _ => *own,
                };
                TyKind::Array(mine.composite(theirs), length)
            }
            _ => return self.clone(),
        };

        match kind {
            _ if kind == *self.kind() => self.clone(),
            TyKind::Array(element, length) => {
                Self::array(element, length).unwrap_or_else(|| self.clone())
            }
            _ => self.changed(|data| data.kind = kind),
        }
    }

    /// Whether the types are compatible (C17 6.2.7), qualifiers included.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        self.is_error()
            || other.is_error()
            || (self.qualifiers() == other.qualifiers() && self.matches_unqualified(other))
    }

    /// Whether a typedef of one type may be repeated with the other: they are compatible, with the same lengths.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let (mut mine, mut theirs) = (self, other);
        loop {
            (mine, theirs) = match (mine.kind(), theirs.kind()) {
                (TyKind::Array(_, own), TyKind::Array(_, given)) if own != given => return false,
                (TyKind::Array(a, _), TyKind::Array(b, _))
                | (TyKind::Pointer(a), TyKind::Pointer(b)) => (a, b),
                _ => return self.matches(other),
            };
        }
    }

    /// Whether the types are compatible but for their own qualifiers.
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
            (TyKind::Int(a), TyKind::Int(b)) => match (&self.0.enumeration, &other.0.enumeration) {
                _ if self.bit_width() != other.bit_width() => false,
                (Some(Enumeration::Defined(mine)), Some(Enumeration::Defined(theirs))) => {
                    mine == theirs && a == b
                }
                // One of them is still awaited, so its integer type says nothing.
                (Some(_), Some(_)) => true,
                _ => a == b,
            },
            (a, b) => a == b,
        }
    }

    /// The type as C declares `name` with it, such as `int (*name)[3]`.
    pub fn declaration(&self, name: &str) -> String {
        let (mut ty, mut inner) = (self, name.to_owned());
        let base = loop {
            let Qualifiers {
                is_const,
                is_volatile,
            } = ty.0.qualifiers;
            let qualifiers = [
                ["", "const "][usize::from(is_const)],
                ["", "volatile "][usize::from(is_volatile)],
            ]
            .concat();
            let grouped = |inner: &str| {
                if inner.starts_with('*') {
                    format!("({inner})")
                } else {
                    inner.into()
                }
            };
            (ty, inner) = match (ty.kind(), &ty.0.spelling) {
                (_, Spelling::Alias(alias)) => break qualifiers + alias,
                (TyKind::Pointer(to), Spelling::ArrayParameter) => (to, grouped(&inner) + "[]"),
                (TyKind::Pointer(to), _) => (to, format!("*{qualifiers}{inner}").trim_end().into()),
                (TyKind::Array(of, Length::Known(length)), _) => {
                    (of, format!("{}[{length}]", grouped(&inner)))
                }
                (TyKind::Array(of, Length::Unknown), _) => (of, grouped(&inner) + "[]"),
                (TyKind::Array(of, Length::Variable(_)), _) => (of, grouped(&inner) + "[*]"),
                (TyKind::Function(it), _) => (
                    &it.result,
                    format!("{}({})", grouped(&inner), it.parameter_texts().join(", ")),
                ),
                (TyKind::Error, _) => break "?".into(),
                (TyKind::Void, _) => break qualifiers + "void",
                (TyKind::Int(kind), _) => break qualifiers + IntKind::ALL[*kind as usize].1,
                (TyKind::Float(kind), _) => {
                    break qualifiers + ["float", "double", "long double"][*kind as usize];
                }
                (TyKind::Record(id, _), _) => {
                    let keyword = if id.is_union { "union" } else { "struct" };
                    break format!(
                        "{qualifiers}{keyword} {}",
                        if id.has_tag { &id.name } else { "{...}" }
                    );
                }
            };
        };
        if inner.is_empty() || inner.starts_with('[') {
            base + &inner
        } else {
            format!("{base} {inner}")
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.declaration(""))
    }
}

impl Parameter {
    /// Without the underscores that keep a library's names clear of its users' macros.
    pub fn readable_name(&self) -> Option<&str> {
        self.name
            .as_deref()
            .map(|name| name.strip_prefix("__").unwrap_or(name))
    }
}

impl Signature {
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

    fn matches(&self, other: &Self) -> bool {
        let (mine, theirs) = (&self.parameters, &other.parameters);
        // A call without a prototype promotes its arguments, so the other side must not want narrow ones.
        let is_promoted = |it: &Parameter| {
            !it.ty.is_arithmetic()
                || (it.ty.size() >= Some(4) && *it.ty.kind() != TyKind::Float(FloatKind::Float))
        };
        let takes_promoted =
            |it: &Self| !it.is_prototype || (!it.variadic && it.parameters.iter().all(is_promoted));
        self.result.matches_unqualified(&other.result)
            && if self.is_prototype && other.is_prototype {
                (self.variadic, mine.len()) == (other.variadic, theirs.len())
                    && mine
                        .iter()
                        .zip(theirs)
                        .all(|(a, b)| a.ty.matches_unqualified(&b.ty))
            } else {
                takes_promoted(self) && takes_promoted(other)
            }
    }

    /// Each parameter as it would be declared, and `...` if more may follow.
    pub fn parameter_texts(&self) -> Vec<String> {
        let texts = self
            .parameters
            .iter()
            .map(|it| it.ty.declaration(it.readable_name().unwrap_or_default()));
        texts.chain(self.variadic.then(|| "...".into())).collect()
    }
}

/// Makes the types whose size depends on the target, and shares the simple ones.
pub(crate) struct Types {
    pub(crate) target: Target,
    pub(crate) error: Ty,
    pub(crate) void: Ty,
    integers: [std::cell::OnceCell<Ty>; IntKind::ALL.len()],
    floats: [std::cell::OnceCell<Ty>; 3],
}

impl Types {
    pub(crate) fn new(target: Target) -> Self {
        let (error, void) = (
            Ty::new(TyKind::Error, None, 1),
            Ty::new(TyKind::Void, None, 1),
        );
        Self {
            target,
            error,
            void,
            integers: Default::default(),
            floats: Default::default(),
        }
    }

    pub(crate) fn integer(&self, kind: IntKind) -> Ty {
        let bytes = kind.bytes(self.target);
        self.integers[kind as usize]
            .get_or_init(|| Ty::new(TyKind::Int(kind), Some(bytes), bytes))
            .clone()
    }

    pub(crate) fn float(&self, kind: FloatKind) -> Ty {
        let bytes = 4 << kind as u64;
        self.floats[kind as usize]
            .get_or_init(|| Ty::new(TyKind::Float(kind), Some(bytes), bytes))
            .clone()
    }

    pub(crate) fn int(&self) -> Ty {
        self.integer(IntKind::Int)
    }

    /// What `sizeof`, `typeof` and `_Generic` see of the value of a bit-field: the least integer that holds it.
    pub(crate) fn of_own_width(&self, ty: &Ty) -> Ty {
        let Some(width) = ty.bit_width() else {
            return ty.clone();
        };

        let kind = match width {
            0..=8 => IntKind::SignedChar,
            9..=16 => IntKind::Short,
            17..=32 => IntKind::Int,
            _ => IntKind::LongLong,
        };
        let kind = if ty.is_signed() {
            kind
        } else {
            kind.unsigned()
        };
        self.integer(kind).narrowed(width)
    }

    /// `ptrdiff_t`.
    pub(crate) fn difference(&self) -> Ty {
        self.integer(if self.target == Target::Rv64 {
            IntKind::Long
        } else {
            IntKind::Int
        })
    }

    /// `size_t`.
    pub(crate) fn size(&self) -> Ty {
        self.integer(if self.target == Target::Rv64 {
            IntKind::UnsignedLong
        } else {
            IntKind::Unsigned
        })
    }

    pub(crate) fn pointer(&self, to: &Ty) -> Ty {
        if to.is_error() {
            return to.clone();
        }
        let to = if to.definition().is_some() {
            to.defined_as(None)
        } else {
            to.clone()
        };
        Ty::new(
            TyKind::Pointer(to),
            Some(self.target.word_bytes()),
            self.target.word_bytes(),
        )
    }
}
