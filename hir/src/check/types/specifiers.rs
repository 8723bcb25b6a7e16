//! The specifiers of a declaration: its storage class, base type and qualifiers (C17 6.7.1 to
//! 6.7.4).
//!
//! C takes them in any order, so `long static unsigned int` is a `static unsigned long`. The type's
//! keywords are sorted first, and then one table has every valid combination.

use glassc_syntax::SyntaxKind::{self, *};
use smallvec::SmallVec;

use crate::check::Checker;
use crate::check::attributes::Attributes;
use crate::surface::{Ident, Specifiers, TypeSpecifier};
use crate::symbol::Namespace;
use crate::ty::Qualifiers;
use crate::{Code, Edition, FloatKind, IntKind, NodeId, Role, SymbolKind, Ty};

/// What the specifiers of a declaration say.
pub(crate) struct Specified {
    pub(crate) node: NodeId,
    pub(crate) ty: Ty,
    /// `typedef`, `extern`, `static`, `auto` or `register`, or else `_Thread_local`.
    pub(crate) storage: Option<SyntaxKind>,
    pub(crate) is_thread_local: bool,
    pub(crate) is_inline: bool,
    pub(crate) attributes: Attributes,
}

/// What a tag without a list means (C17 6.7.2.3).
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TagUse {
    /// `struct s;` declares the tag in this scope, and hides an outer one.
    Declares,
    /// `struct s *p;` means the visible tag, if there is one.
    Refers,
}

impl Checker<'_> {
    /// Specifiers that a declarator follows. `subject` is what to point at if the type is missing.
    pub(crate) fn specifiers(&mut self, specifiers: &Specifiers, subject: NodeId) -> Specified {
        self.read_specifiers(specifiers, subject, TagUse::Refers)
    }

    /// Specifiers that are a whole declaration, as in `struct s;`.
    pub(crate) fn lone_specifiers(
        &mut self,
        specifiers: &Specifiers,
        subject: NodeId,
    ) -> Specified {
        // With any other keyword, as in `const struct s;`, the tag hides nothing.
        let tag_use = if specifiers.keywords.is_empty() {
            TagUse::Declares
        } else {
            TagUse::Refers
        };
        self.read_specifiers(specifiers, subject, tag_use)
    }

    fn read_specifiers(
        &mut self,
        specifiers: &Specifiers,
        subject: NodeId,
        tag_use: TagUse,
    ) -> Specified {
        let Specifiers { node, keywords, .. } = specifiers;
        let is_thread_local = keywords.contains(&ThreadLocalKw);
        let storage = self.storage_class(specifiers);

        let mut ty = self.base_type(specifiers, subject, tag_use);
        if keywords.contains(&AtomicKw) && (ty.is_array() || ty.signature().is_some()) {
            let message = "an array or a function cannot be `_Atomic`";
            ty = self.bad_type(Code::BadDeclaration, *node, message);
        }

        let ty = ty.qualified(qualifiers_in(keywords));
        if keywords.contains(&RestrictKw) && ty.innermost().pointee().is_none() && !ty.is_error() {
            let message = "only a pointer can be `restrict`";
            self.report(Code::BadDeclaration, *node, message);
        }

        let of_keywords = Attributes {
            is_gnu_inline: self.code_options.standard.edition == Edition::C89,
            ..Attributes::of_keywords(keywords.contains(&NoreturnKw))
        };
        Specified {
            node: *node,
            ty,
            storage: storage.or(is_thread_local.then_some(ThreadLocalKw)),
            is_thread_local,
            is_inline: keywords.contains(&InlineKw),
            attributes: self.attributes(&specifiers.attributes, of_keywords),
        }
    }

    fn storage_class(&mut self, specifiers: &Specifiers) -> Option<SyntaxKind> {
        let keywords = specifiers.keywords.iter().copied();
        let mut classes = keywords.filter(|keyword| {
            matches!(
                keyword,
                TypedefKw | ExternKw | StaticKw | AutoKw | RegisterKw
            )
        });

        let first = classes.next();
        if classes.next().is_some() {
            let message = "a declaration may have only one storage class";
            self.report(Code::BadDeclaration, specifiers.node, message);
        }
        first
    }

    /// The type without its qualifiers.
    fn base_type(&mut self, specifiers: &Specifiers, subject: NodeId, tag_use: TagUse) -> Ty {
        if let Some(keyword) = self.unsupported_keyword(&specifiers.keywords) {
            return self.unsupported_type(keyword, specifiers.node);
        }

        let keywords = specifiers.keywords.iter().copied();
        let mut words: SmallVec<[_; 8]> = keywords
            .filter(|keyword| keyword.is_type_keyword())
            .collect();
        words.sort_unstable();

        match (&specifiers.types[..], &words[..]) {
            ([], []) => self.implicit_int(subject),
            ([only], []) => self.type_specifier(only, tag_use),
            ([], words) if let Some(ty) = self.type_of_keywords(words) => ty,
            _ => {
                let message = "these specifiers do not make one type";
                self.bad_type(Code::BadDeclaration, specifiers.node, message)
            }
        }
    }

    /// The type that some keywords spell. They are sorted in the order of [`SyntaxKind`].
    fn type_of_keywords(&self, words: &[SyntaxKind]) -> Option<Ty> {
        let (sign, rest) = match *words {
            [ref rest @ .., sign @ (SignedKw | UnsignedKw)] => (Some(sign), rest),
            [sign @ (SignedKw | UnsignedKw), Int128Kw] => (Some(sign), &words[1..]),
            _ => (None, words),
        };
        let integer = |signed: IntKind| match sign {
            Some(UnsignedKw) => self.types.integer(signed.unsigned()),
            _ => self.types.integer(signed),
        };

        Some(match (rest, sign) {
            ([VoidKw], None) => self.types.void.clone(),
            ([BoolKw], None) => self.types.integer(IntKind::Bool),
            ([FloatKw], None) => self.types.float(FloatKind::Float),
            ([DoubleKw], None) => self.types.float(FloatKind::Double),
            ([LongKw, DoubleKw], None) => self.types.float(FloatKind::LongDouble),
            ([CharKw], None) => self.types.integer(IntKind::Char),
            ([CharKw], _) => integer(IntKind::SignedChar),
            ([ShortKw] | [ShortKw, IntKw], _) => integer(IntKind::Short),
            ([] | [IntKw], _) => integer(IntKind::Int),
            ([LongKw] | [IntKw, LongKw], _) => integer(IntKind::Long),
            ([LongKw, LongKw] | [IntKw, LongKw, LongKw], _) => integer(IntKind::LongLong),
            ([Int128Kw], _) => integer(IntKind::Int128),
            _ => return None,
        })
    }

    /// C90 takes a missing type for `int`, and gcc still does, with a warning.
    fn implicit_int(&mut self, subject: NodeId) -> Ty {
        let message = "this declaration has no type; write one, such as `int`, before it";
        self.warn_in_c(Code::BadDeclaration, subject, message);

        if self.is_sysy() {
            self.types.error.clone()
        } else {
            self.types.int()
        }
    }

    fn type_specifier(&mut self, specifier: &TypeSpecifier, tag_use: TagUse) -> Ty {
        match specifier {
            TypeSpecifier::Record(record) => self.record_type(record, tag_use),
            TypeSpecifier::Enum(enumeration) => self.enum_type(enumeration),
            TypeSpecifier::Typeof(operand) => self.type_of(operand),
            TypeSpecifier::Auto(node) => self.auto_type(*node),
            TypeSpecifier::Named(name) => self.typedef_name(name),
        }
    }

    fn typedef_name(&mut self, Ident { name, node }: &Ident) -> Ty {
        let Some(id) = self.resolve(Namespace::Ordinary, name) else {
            self.report_undeclared(name, *node, format!("`{name}` is not the name of a type"));
            return self.types.error.clone();
        };
        self.mention(*node, id, Role::Read);

        let symbol = self.symbol(id).clone();
        if symbol.in_header
            && let Some(part) = symbol.ty.unsupported_part()
        {
            return self.unsupported_type(part, *node);
        }
        if symbol.ty.is_error() {
            return self.types.error.clone();
        }
        if symbol.kind != SymbolKind::Typedef {
            let message = format!("`{name}` is not a type");
            return self.bad_type(Code::BadDeclaration, *node, message);
        }

        self.completed(&symbol.ty).aliased(name.clone())
    }

    fn unsupported_keyword(&self, keywords: &[SyntaxKind]) -> Option<&'static str> {
        let is_unsupported = |keyword: &&SyntaxKind| match keyword {
            ComplexKw => true,
            Int128Kw => !self.has_int128(),
            _ => false,
        };
        keywords.iter().find(is_unsupported)?.spelling()
    }

    /// The error type, marked with the name of what is not supported.
    ///
    /// A header may declare what it likes: the error comes where the file uses the declaration.
    fn unsupported_type(&mut self, name: &str, node: NodeId) -> Ty {
        let can_wait =
            self.item.in_header(self.db) && !self.in_body() && self.open_records.is_empty();
        if !can_wait {
            let message = format!("`{name}` is not supported");
            self.report(Code::Unsupported, node, message);
        }

        self.types.error.aliased(name.into())
    }
}

pub(super) fn qualifiers_in(keywords: &[SyntaxKind]) -> Qualifiers {
    Qualifiers {
        is_const: keywords.contains(&ConstKw),
        is_volatile: keywords.contains(&VolatileKw),
        is_atomic: keywords.contains(&AtomicKw),
    }
}
