//! Declarators: the pointer, array and function types that are derived from a base (C17 6.7.6).
//!
//! The surface form lists a declarator's steps in the order in which they apply. For
//! `int (*p)[3]` they are "array of 3" and then "pointer", so `int` becomes `int[3]` and then
//! `int (*)[3]`.

use glassc_syntax::SyntaxKind::RegisterKw;

use super::specifiers::qualifiers_in;
use crate::check::Checker;
use crate::check::attributes::{Attributes, Subject};
use crate::surface::{self, Declarator, Derivation, ParameterList, TypeName};
use crate::{Code, Length, NodeId, Parameter, Signature, SymbolKind, Ty, TyKind, Value};

/// What the declaration of a parameter says.
pub(crate) struct ParameterType {
    /// An array or a function has become a pointer.
    pub(crate) ty: Ty,
    pub(crate) attributes: Attributes,
    pub(crate) is_register: bool,
}

impl Checker<'_> {
    /// Applies `steps` to `ty`. `whole` is the declarator that has them.
    pub(crate) fn derive(&mut self, mut ty: Ty, steps: &[Derivation], whole: NodeId) -> Ty {
        for step in steps {
            ty = match step {
                Derivation::Pointer { qualifiers } => {
                    self.types.pointer(&ty).qualified(qualifiers_in(qualifiers))
                }
                Derivation::Array {
                    node,
                    length,
                    is_star,
                    ..
                } => {
                    let length = match length {
                        _ if *is_star => self.unspecified_length(*node),
                        Some(length) => self.array_length(length),
                        None => Some(Length::Unknown),
                    };
                    match length {
                        Some(length) => self.array_of(ty, length, *node, whole),
                        None => self.types.error.clone(),
                    }
                }
                Derivation::Function(list) => self.function_returning(ty, list),
            };
        }
        ty
    }

    /// An array type (C17 6.7.6.2). An error points at its `brackets` or at the `whole` declarator.
    pub(crate) fn array_of(
        &mut self,
        element: Ty,
        length: Length,
        brackets: NodeId,
        whole: NodeId,
    ) -> Ty {
        if element.is_error() {
            return element;
        }
        if element.is_array() && !element.is_complete() {
            let message = "only the first dimension of an array may leave out its size";
            return self.bad_type(Code::BadArraySize, whole, message);
        }
        if !element.is_complete() {
            let message = format!("an array cannot hold `{element}`, which has no size");
            return self.bad_type(Code::IncompleteType, whole, message);
        }

        Ty::array(element, length).unwrap_or_else(|| {
            let message = "this array's size does not fit in 63 bits";
            self.bad_type(Code::TooLarge, brackets, message)
        })
    }

    /// The length `[*]`. `None` after an error.
    fn unspecified_length(&mut self, node: NodeId) -> Option<Length> {
        if !self.in_prototype {
            let message = "`[*]` belongs only in the parameters of a prototype";
            self.report(Code::BadArraySize, node, message);
            return None;
        }
        Some(Length::Variable(None))
    }

    /// The length between an array's brackets. `None` after an error.
    fn array_length(&mut self, written: &surface::Expr) -> Option<Length> {
        let is_local = self.in_body() && self.open_records.is_empty();
        let may_vary = !self.is_sysy() && (self.in_prototype || is_local);

        // Where no variable length is possible, gcc and clang fold `const` variables.
        let length = if may_vary {
            self.value(written)
        } else {
            self.folding_const(|this| this.value(written))
        };

        let ty = self.ty(length);
        if ty.is_error() {
            return None;
        }
        if !ty.is_integer() {
            let message = format!("an array's size must be an integer, not `{ty}`");
            self.report(Code::BadArraySize, written.node, message);
            return None;
        }

        match self.body.constant(length).and_then(Value::as_int) {
            Some(size) if size < 0 => {
                let message = format!("an array's size cannot be negative, and this is {size}");
                self.report(Code::BadArraySize, written.node, message);
                None
            }
            Some(size) => Some(Length::Known(size as u64)),
            None if may_vary => Some(self.variable_length(length)),
            None => {
                self.report_not_constant(length, "an array's size");
                None
            }
        }
    }

    /// A function type (C17 6.7.6.3).
    fn function_returning(&mut self, mut result: Ty, list: &ParameterList) -> Ty {
        let is_old_style = self.is_old_style(list);
        let parameters = if is_old_style {
            Vec::new()
        } else {
            self.prototype_parameters(list)
        };

        let problem = match result.kind() {
            TyKind::Array(..) => Some("a function cannot return an array"),
            TyKind::Function(_) => Some("a function cannot return a function"),
            _ => None,
        };
        if let Some(message) = problem {
            result = self.bad_type(Code::BadDeclaration, list.node, message);
        }

        // In C, `f()` says nothing about the parameters. In SysY it says that there are none.
        let is_prototype = self.is_sysy() || !(is_old_style || list.parameters.is_empty());
        Ty::function(Signature {
            result,
            parameters,
            variadic: list.variadic,
            is_prototype,
        })
    }

    /// Whether the list has only names, as in `f(a, b)`.
    pub(crate) fn is_old_style(&self, list: &ParameterList) -> bool {
        let first = list.parameters.first();
        !self.is_sysy() && first.is_some_and(surface::Parameter::is_bare_name)
    }

    fn prototype_parameters(&mut self, list: &ParameterList) -> Vec<Parameter> {
        let mut parameters = Vec::new();

        // The list is a scope, since a parameter may use those before it: `f(int n, int a[n])`.
        let outer = std::mem::replace(&mut self.in_prototype, true);
        self.scoped(list.node, |this| {
            for parameter in list.declared() {
                parameters.push(this.prototype_parameter(parameter));
            }
        });
        self.in_prototype = outer;

        // `(T)`, where `T` is a typedef of `void`, has no parameters.
        parameters.pop_if(|only| list.parameters.len() == 1 && only.ty.is_void());
        parameters
    }

    fn prototype_parameter(&mut self, parameter: &surface::Parameter) -> Parameter {
        let ty = self.parameter_type(parameter).ty;
        let Some(name) = &parameter.ty.declarator.name else {
            return Parameter { name: None, ty };
        };

        let symbol = self.new_symbol(name, SymbolKind::PrototypeParameter, ty.clone());
        self.define(name, symbol);
        Parameter {
            name: Some(name.name.clone()),
            ty,
        }
    }

    pub(crate) fn parameter_type(&mut self, parameter: &surface::Parameter) -> ParameterType {
        let TypeName {
            node,
            specifiers,
            declarator,
        } = &parameter.ty;

        let specified = self.specifiers(specifiers, *node);
        let is_register = specified.storage == Some(RegisterKw);
        if specified.storage.is_some() && !is_register {
            let message = "a parameter takes no storage class but `register`";
            self.report(Code::BadDeclaration, specified.node, message);
        }

        let (ty, attributes) = self.declared_type(&specified, declarator, &parameter.attributes);
        self.check_subject(&attributes, Subject::Part, *node);

        let is_lone_typedef = declarator.name.is_none() && !specifiers.types.is_empty();
        let ty = if ty.is_void() && !is_lone_typedef {
            self.bad_type(Code::BadDeclaration, *node, "a parameter cannot be `void`")
        } else {
            self.adjusted(ty, declarator)
        };
        ParameterType {
            ty,
            attributes,
            is_register,
        }
    }

    /// A parameter that is declared as an array or a function is a pointer (C17 6.7.6.3).
    pub(crate) fn adjusted(&self, ty: Ty, declarator: &Declarator) -> Ty {
        match (ty.kind(), declarator.steps.last()) {
            // In `int a[const]`, the qualifier is the pointer's.
            (TyKind::Array(element, _), Some(Derivation::Array { qualifiers, .. })) => {
                let pointer = self.types.pointer(element);
                pointer
                    .qualified(qualifiers_in(qualifiers))
                    .as_array_parameter()
            }
            (TyKind::Array(element, _), _) => self.types.pointer(element),
            (TyKind::Function(_), _) => self.types.pointer(&ty),
            _ => ty,
        }
    }
}
