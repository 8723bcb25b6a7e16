//! From specifiers and declarators to types.

use glassc_syntax::SyntaxKind::{self, *};

use super::Checker;
use super::attributes::Attributes;
use crate::file_scope::record_definition;
use crate::surface::{
    self, Attribute, Declarator, Derivation, ParameterList, Specifiers, TypeName, TypeSpecifier,
};
use crate::symbol::Namespace;
use crate::ty::Qualifiers;
use crate::typed::{BinaryOp, ExprId, ExprKind};
use crate::{
    Code, FloatKind, IntKind, Length, NodeId, Parameter, Role, Signature, SymbolKind, Ty, TyKind,
};

pub(super) struct Specified {
    pub(super) node: NodeId,
    pub(super) ty: Ty,
    pub(super) storage: Option<SyntaxKind>,
    pub(super) is_inline: bool,
    pub(super) attributes: Attributes,
}

fn qualifiers(keywords: &[SyntaxKind]) -> Qualifiers {
    Qualifiers {
        is_const: keywords.contains(&ConstKw),
        is_volatile: keywords.contains(&VolatileKw),
    }
}

impl Checker<'_> {
    /// `subject` is what to point at if the type is missing. `stands_alone` is set when no declarator follows.
    pub(super) fn specifiers(
        &mut self,
        specifiers: &Specifiers,
        subject: NodeId,
        stands_alone: bool,
    ) -> Specified {
        let Specifiers { node, keywords, .. } = specifiers;
        let mut storages = keywords
            .iter()
            .copied()
            .filter(|kind| matches!(kind, TypedefKw | ExternKw | StaticKw | AutoKw | RegisterKw));
        let storage = storages.next();
        if storages.next().is_some() {
            self.report(
                Code::BadDeclaration,
                *node,
                "a declaration may have only one storage class",
            );
        }

        // Only a bare `struct s;` hides an outer `struct s`.
        let ty = self
            .base_type(specifiers, subject, stands_alone && keywords.is_empty())
            .qualified(qualifiers(keywords));
        if keywords.contains(&RestrictKw) && ty.innermost().pointee().is_none() && !ty.is_error() {
            self.report(
                Code::BadDeclaration,
                *node,
                "only a pointer can be `restrict`",
            );
        }

        let inherent = Attributes::of_keywords(keywords.contains(&NoreturnKw));
        let attributes = self.attributes(&specifiers.attributes, inherent);
        Specified {
            node: *node,
            ty,
            storage,
            is_inline: keywords.contains(&InlineKw),
            attributes,
        }
    }

    fn base_type(&mut self, specifiers: &Specifiers, subject: NodeId, stands_alone: bool) -> Ty {
        let Specifiers {
            node,
            keywords,
            types,
            ..
        } = specifiers;
        let is_narrow = self.types.target.word_bytes() < 8;
        let lacking = keywords.iter().find(|&&kind| {
            matches!(kind, ComplexKw | AtomicKw | ThreadLocalKw) || (kind == Int128Kw && is_narrow)
        });
        if let Some(name) = lacking.and_then(|kind| kind.spelling()) {
            return self.unsupported_type(name, *node);
        }
        let mut words: smallvec::SmallVec<[_; 8]> = keywords
            .iter()
            .copied()
            .filter(|kind| kind.is_type_keyword())
            .collect();
        words.sort_unstable();
        let (sign, size) = match words[..] {
            [ref size @ .., sign @ (SignedKw | UnsignedKw)] => (Some(sign), size),
            [sign @ (SignedKw | UnsignedKw), Int128Kw] => (Some(sign), &words[1..]),
            ref size => (None, size),
        };
        let integer = |signed: IntKind| {
            self.types.integer(if sign == Some(UnsignedKw) {
                signed.unsigned()
            } else {
                signed
            })
        };
        match (&types[..], size, sign) {
            ([only], [], None) => self.type_specifier(only, stands_alone),
            ([], [], None) => {
                self.strict(
                    Code::BadDeclaration,
                    subject,
                    "this declaration has no type; write one, such as `int`, before it",
                );
                if self.is_sysy() {
                    self.types.error.clone()
                } else {
                    self.types.int()
                }
            }
            ([], [VoidKw], None) => self.types.void.clone(),
            ([], [BoolKw], None) => self.types.integer(IntKind::Bool),
            ([], [FloatKw], None) => self.types.float(FloatKind::Float),
            ([], [DoubleKw], None) => self.types.float(FloatKind::Double),
            ([], [LongKw, DoubleKw], None) => self.types.float(FloatKind::LongDouble),
            ([], [CharKw], None) => self.types.integer(IntKind::Char),
            ([], [CharKw], _) => integer(IntKind::SignedChar),
            ([], [ShortKw] | [ShortKw, IntKw], _) => integer(IntKind::Short),
            ([], [] | [IntKw], _) => integer(IntKind::Int),
            ([], [LongKw] | [IntKw, LongKw], _) => integer(IntKind::Long),
            ([], [LongKw, LongKw] | [IntKw, LongKw, LongKw], _) => integer(IntKind::LongLong),
            ([], [Int128Kw], _) => integer(IntKind::Int128),
            _ => self.bad_type(
                Code::BadDeclaration,
                *node,
                "these specifiers do not make one type",
            ),
        }
    }

    pub(super) fn bad_type(
        &mut self,
        code: Code,
        node: NodeId,
        message: impl Into<std::string::String>,
    ) -> Ty {
        self.report(code, node, message);
        self.types.error.clone()
    }

    /// A header may declare what it likes: the error comes where the file uses the declaration.
    pub(super) fn unsupported_type(&mut self, name: &str, node: NodeId) -> Ty {
        if !(self.item.in_header(self.db) && self.file.is_some() && self.open_records.is_empty()) {
            self.report(
                Code::Unsupported,
                node,
                format!("`{name}` is not supported"),
            );
        }
        self.types.error.aliased(name.into())
    }

    fn type_specifier(&mut self, specifier: &TypeSpecifier, stands_alone: bool) -> Ty {
        match specifier {
            TypeSpecifier::Record(record) => self.record_type(record, stands_alone),
            TypeSpecifier::Enum(enumeration) => self.enum_type(enumeration),
            TypeSpecifier::Typeof(operand) => self.type_of(operand),
            TypeSpecifier::Named(name) => {
                let Some(id) = self.resolve(Namespace::Ordinary, &name.name) else {
                    self.report_undeclared(
                        &name.name,
                        name.node,
                        format!("`{}` is not the name of a type", name.name),
                    );
                    return self.types.error.clone();
                };
                let symbol = self.symbol(id).clone();
                self.mention(name.node, id, Role::Read);
                match (&symbol.kind, symbol.ty.unsupported_part()) {
                    (_, Some(part)) if symbol.in_header => self.unsupported_type(part, name.node),
                    _ if symbol.ty.is_error() => self.types.error.clone(),
                    (SymbolKind::Typedef, _) => {
                        self.completed(&symbol.ty).aliased(name.name.clone())
                    }
                    _ => self.bad_type(
                        Code::BadDeclaration,
                        name.node,
                        format!("`{}` is not a type", name.name),
                    ),
                }
            }
        }
    }

    pub(super) fn type_name(&mut self, name: &TypeName) -> Ty {
        let specified = self.specifiers(&name.specifiers, name.node, false);
        if specified.storage.is_some() {
            return self.bad_type(
                Code::BadDeclaration,
                specified.node,
                "a type's name takes no storage class",
            );
        }

        let attributes = self.inner_attributes(&name.declarator, specified.attributes);
        let ty = self.derive(specified.ty, &name.declarator.steps, name.node);
        let ty = self.with_mode(ty, &attributes, name.node);
        match attributes.align {
            Some(align) => ty.aligned(align),
            None => ty,
        }
    }

    /// The type of the name that `declarator` declares, and its attributes together with those of the specifiers.
    pub(super) fn declared_type(
        &mut self,
        specified: &Specified,
        declarator: &Declarator,
        own: &[Attribute],
    ) -> (Ty, Attributes) {
        let attributes = self.attributes(own, specified.attributes);
        let attributes = self.inner_attributes(declarator, attributes);

        let ty = self.derive(specified.ty.clone(), &declarator.steps, declarator.node);
        (self.with_mode(ty, &attributes, declarator.node), attributes)
    }

    pub(super) fn integer_of_size(&self, bytes: u64, signed: bool) -> Ty {
        let kinds = [
            IntKind::SignedChar,
            IntKind::Short,
            IntKind::Int,
            IntKind::Long,
        ];
        let kind = kinds
            .into_iter()
            .find(|&kind| self.types.integer(kind).size() == Some(bytes))
            .unwrap_or(IntKind::LongLong);
        self.types
            .integer(if signed { kind } else { kind.unsigned() })
    }

    pub(super) fn derive(&mut self, mut ty: Ty, steps: &[Derivation], whole: NodeId) -> Ty {
        for step in steps {
            ty = match step {
                Derivation::Pointer {
                    qualifiers: keywords,
                } => self.types.pointer(&ty).qualified(qualifiers(keywords)),
                Derivation::Array {
                    node,
                    is_star: true,
                    ..
                } if !self.in_prototype => self.bad_type(
                    Code::BadArraySize,
                    *node,
                    "`[*]` belongs only in the parameters of a prototype",
                ),
                Derivation::Array {
                    node,
                    is_star: true,
                    ..
                } => self.array_of(ty, Some(Length::Variable(None)), *node, whole),
                Derivation::Array { node, length, .. } => {
                    let length = length
                        .as_ref()
                        .map_or(Some(Length::Unknown), |length| self.array_length(length));
                    self.array_of(ty, length, *node, whole)
                }
                Derivation::Function(list) => self.function_returning(ty, list),
            };
        }
        ty
    }

    pub(super) fn array_of(
        &mut self,
        element: Ty,
        length: Option<Length>,
        suffix: NodeId,
        whole: NodeId,
    ) -> Ty {
        let Some(length) = length else {
            return self.types.error.clone();
        };
        match element.kind() {
            TyKind::Error => element,
            TyKind::Array(..) if !element.is_complete() => self.bad_type(
                Code::BadArraySize,
                whole,
                "only the first dimension of an array may leave out its size",
            ),
            _ if !element.is_complete() => self.bad_type(
                Code::IncompleteType,
                whole,
                format!("an array cannot hold `{element}`, which has no size"),
            ),
            _ => Ty::array(element, length).unwrap_or_else(|| {
                self.bad_type(
                    Code::TooLarge,
                    suffix,
                    "this array's size does not fit in 63 bits",
                )
            }),
        }
    }

    fn array_length(&mut self, length: &surface::Expr) -> Option<Length> {
        // Where no variable length is possible, gcc and clang fold `const` variables.
        let must_be_constant = self.is_sysy()
            || (!self.in_prototype && (self.file.is_some() || !self.open_records.is_empty()));
        let value = self.folding_const(must_be_constant, |this| this.value(length));
        let ty = self.ty(value);
        match self.body.constant(value).and_then(crate::Value::as_int) {
            _ if ty.is_error() => return None,
            _ if !ty.is_integer() => {
                _ = self.report(
                    Code::BadArraySize,
                    length.node,
                    format!("an array's size must be an integer, not `{ty}`"),
                )
            }
            Some(size) if size < 0 => {
                _ = self.report(
                    Code::BadArraySize,
                    length.node,
                    format!("an array's size cannot be negative, and this is {size}"),
                )
            }
            Some(size) => return Some(Length::Known(size as u64)),
            None if must_be_constant => self.report_not_constant(value, "an array's size"),
            None if self.in_prototype => return Some(Length::Variable(None)),
            None => {
                let (local, store) = self.stored(value, self.types.size());
                self.pending.push(store);
                return Some(Length::Variable(Some(local)));
            }
        }
        None
    }

    fn function_returning(&mut self, result: Ty, list: &ParameterList) -> Ty {
        let is_old_style = list
            .parameters
            .first()
            .is_some_and(|first| first.is_bare_name())
            && !self.is_sysy();
        let outer = std::mem::replace(&mut self.in_prototype, true);
        let mut parameters = Vec::new();
        self.scoped(list.node, |this| {
            for parameter in list.declared().iter().filter(|_| !is_old_style) {
                let (ty, ..) = this.parameter_type(parameter);
                let name = parameter.ty.declarator.name.as_ref();
                name.map(|name| {
                    this.define(
                        name,
                        this.new_symbol(name, SymbolKind::PrototypeParameter, ty.clone()),
                    )
                });
                parameters.push(Parameter {
                    name: name.map(|name| name.name.clone()),
                    ty,
                });
            }
        });
        self.in_prototype = outer;
        // `(T)`, where `T` is a typedef of `void`.
        parameters.pop_if(|only| list.parameters.len() == 1 && only.ty.is_void());
        let result = match result.kind() {
            TyKind::Array(..) => self.bad_type(
                Code::BadDeclaration,
                list.node,
                "a function cannot return an array",
            ),
            TyKind::Function(_) => self.bad_type(
                Code::BadDeclaration,
                list.node,
                "a function cannot return a function",
            ),
            _ => result,
        };
        let is_prototype = self.is_sysy() || !(is_old_style || list.parameters.is_empty());
        Ty::function(Signature {
            result,
            parameters,
            variadic: list.variadic,
            is_prototype,
        })
    }

    /// A parameter's type after an array or a function has become a pointer, and whether it is `register`.
    pub(super) fn parameter_type(
        &mut self,
        parameter: &surface::Parameter,
    ) -> (Ty, Attributes, bool) {
        let TypeName {
            node,
            specifiers,
            declarator,
        } = &parameter.ty;
        let specified = self.specifiers(specifiers, *node, false);
        if specified
            .storage
            .is_some_and(|storage| storage != RegisterKw)
        {
            self.report(
                Code::BadDeclaration,
                specified.node,
                "a parameter takes no storage class but `register`",
            );
        }
        let (ty, attributes) = self.declared_type(&specified, declarator, &parameter.attributes);
        let is_lone_typedef = declarator.name.is_none() && !specifiers.types.is_empty();
        let ty = match ty.kind() {
            TyKind::Void if !is_lone_typedef => {
                self.bad_type(Code::BadDeclaration, *node, "a parameter cannot be `void`")
            }
            _ => self.adjusted(ty, declarator),
        };
        (ty, attributes, specified.storage == Some(RegisterKw))
    }

    pub(super) fn adjusted(&self, ty: Ty, declarator: &Declarator) -> Ty {
        match (ty.kind(), declarator.steps.last()) {
            (
                TyKind::Array(element, _),
                Some(Derivation::Array {
                    qualifiers: keywords,
                    ..
                }),
            ) => self
                .types
                .pointer(element)
                .qualified(qualifiers(keywords))
                .as_array_parameter(),
            (TyKind::Array(element, _), _) => self.types.pointer(element),
            (TyKind::Function(_), _) => self.types.pointer(&ty),
            _ => ty,
        }
    }

    /// A struct, a union or an enum with its definition, if one is known by now.
    pub(super) fn completed(&self, ty: &Ty) -> Ty {
        let defined = match (ty.kind(), &self.file) {
            (TyKind::Record(id, None), _) if id.is_local => self.body.records.get(id),
            (TyKind::Record(id, None), Some(file)) => file.records.get(id).map(|(_, ty)| ty),
            (TyKind::Record(id, None), None) => {
                record_definition(self.db, self.item, id.clone()).as_ref()
            }
            _ => ty
                .awaited_enum()
                .and_then(|tag| self.outermost_tag(tag))
                .filter(|ty| ty.is_enum()),
        };
        defined.map_or_else(|| ty.clone(), |defined| ty.completed_by(defined))
    }

    /// The size of a complete type, as an expression.
    pub(super) fn size_of(&mut self, ty: &Ty, node: NodeId) -> ExprId {
        let size_type = self.types.size();
        let (element, length) = match (ty.kind(), ty.size()) {
            (TyKind::Array(element, Length::Known(length)), None) => {
                (element, self.integer(*length, size_type.clone(), node))
            }
            (TyKind::Array(element, Length::Variable(Some(local))), _) => (
                element,
                self.add(ExprKind::Local(*local), size_type.clone(), node),
            ),
            (TyKind::Array(..), None) if self.in_prototype => {
                return self.add(ExprKind::Operand, size_type, node);
            }
            (TyKind::Array(..), None) => {
                return self.reject(
                    Code::IncompleteType,
                    node,
                    format!("the size of `{ty}` is not known"),
                );
            }
            // GNU C gives `void` and functions the size 1.
            (_, size) => return self.integer(size.unwrap_or(1), size_type, node),
        };
        let element = self.size_of(element, node);
        self.arithmetic(BinaryOp::Multiply, length, element, node)
    }
}
