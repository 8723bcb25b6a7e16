//! Function calls (C17 6.5.2.2).
//!
//! An argument is converted to the type of its parameter, as if by assignment. An argument without
//! a parameter gets the default promotions. With `int printf(const char *, ...)` and a `float x`,
//! `printf("%f", x)` is `printf(&"%f"[0], (double)x)`.

use std::sync::Arc;

use glassc_syntax::Name;

use super::{Use, atomics};
use crate::check::Checker;
use crate::check::findings::count;
use crate::symbol::Namespace;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, NodeId, Place, Role, Signature, Symbol, SymbolKind, Ty, library, surface};

/// How messages speak of the function that is called.
struct Callee {
    name: String,
    declared: Option<Place>,
}

impl Callee {
    /// `function` is `None` for a call through a pointer.
    fn new(function: Option<&Symbol>) -> Self {
        match function {
            Some(function) => Self {
                name: format!("`{}`", function.name),
                declared: function.place,
            },
            None => Self {
                name: "the function".into(),
                declared: None,
            },
        }
    }
}

impl Checker<'_> {
    /// `callee(arguments)`
    pub(super) fn call(
        &mut self,
        callee: &surface::Expr,
        arguments: &[surface::Expr],
        node: NodeId,
    ) -> ExprId {
        let callee = match &callee.kind {
            surface::ExprKind::Name(name) => {
                if self.resolve(Namespace::Ordinary, name).is_none() {
                    if let Some(builtin) = name.strip_prefix("__builtin_") {
                        return self.builtin(builtin, arguments, node);
                    }
                    if let Some(call) = atomics::Call::named(name).filter(|_| !self.is_sysy()) {
                        return self.atomic_builtin(call, arguments, node);
                    }
                    self.declare_implicitly(name, callee.node);
                }
                self.name(name, callee.node, Role::Call)
            }
            _ => self.expr(callee),
        };
        let callee = self.as_value(callee);
        let arguments = self.values(arguments);
        let call = self.apply(callee, arguments, node);

        // gcc knows what the library's functions do, and so takes `static int n = strlen("abc");`.
        if self.in_static_initializer
            && let Some(function) = self.named_callee(callee)
            && is_defined_elsewhere(&function)
            && self.code_options.knows_library_function(&function.name)
        {
            self.fold(call, self.known_result(&function.name, call));
        }
        call
    }

    pub(super) fn values(&mut self, arguments: &[surface::Expr]) -> Vec<ExprId> {
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            values.push(self.value(argument));
        }
        values
    }

    /// C90 lets a call declare its function, and gcc still does, with a warning. Where that is not
    /// safe, the name stays undeclared and its use is an error.
    fn declare_implicitly(&mut self, name: &Name, node: NodeId) {
        if self.is_sysy() || !self.in_body() {
            return;
        }

        let mut symbol = self.implicit_function(name);
        if let Some(later) = self.at_end_of_file(name) {
            let returns_void = later
                .ty
                .signature()
                .is_some_and(|signature| signature.result.is_void());
            if !later.ty.matches(&symbol.ty) && !returns_void {
                // The call would be compiled for another type than the function has.
                return;
            }
            symbol = (*later).clone();
        }

        let message = format!("`{name}` is not declared; declare it, or include its header");
        self.warn_in_c(Code::Undeclared, node, message);

        let id = self.add_symbol(symbol);
        self.bind_for_item(id);
    }

    /// A call whose callee and arguments have been checked, but not converted.
    pub(crate) fn apply(
        &mut self,
        callee: ExprId,
        mut arguments: Vec<ExprId>,
        node: NodeId,
    ) -> ExprId {
        let ty = self.ty(callee);
        if ty.is_error() {
            return self.broken(node);
        }
        let Some(signature) = ty.pointee().and_then(Ty::signature) else {
            let message = format!("this is `{}`, not a function", self.written_type(callee));
            return self.reject(Code::NotCallable, self.node(callee), message);
        };

        let function = self.named_callee(callee);
        let subject = Callee::new(function.as_deref());
        if !accepts_count(signature, arguments.len()) {
            self.report_argument_count(&subject, signature, &arguments, node);
            return self.broken(node);
        }

        self.convert_arguments(&subject, signature, &mut arguments);
        if let Some(function) = function {
            self.check_format(&function, &arguments);
            if takes_line(&function) {
                arguments.push(self.add(ExprKind::Line, self.types.int(), node));
            }
        }

        let result = self.completed(&signature.result).unqualified();
        if !result.is_complete() && !result.is_void() {
            let message = format!(
                "{} returns `{result}`, which is not defined yet",
                subject.name
            );
            return self.reject(Code::IncompleteType, node, message);
        }

        let arguments = arguments.into();
        self.add(ExprKind::Call { callee, arguments }, result, node)
    }

    fn report_argument_count(
        &mut self,
        callee: &Callee,
        signature: &Signature,
        arguments: &[ExprId],
        node: NodeId,
    ) {
        // A broken argument may be two with their comma missing.
        if arguments.iter().any(|&argument| self.is_broken(argument)) {
            return;
        }

        let name = &callee.name;
        let at_least = if signature.variadic { "at least " } else { "" };
        let wanted = count(signature.parameters.len(), "argument");
        let message = format!("{name} takes {at_least}{wanted}, not {}", arguments.len());
        self.report(Code::ArgumentCount, node, message)
            .see(callee.declared, format!("{name} is declared here"));
    }

    fn convert_arguments(
        &mut self,
        callee: &Callee,
        signature: &Signature,
        arguments: &mut [ExprId],
    ) {
        for (position, argument) in arguments.iter_mut().enumerate() {
            if let Some(parameter) = signature.parameters.get(position) {
                let reason = Use::Argument {
                    position,
                    callee: &callee.name,
                    declared: callee.declared,
                };
                let ty = self.completed(&parameter.ty);
                let value = self.in_transparent_union(*argument, &ty);
                *argument = self.coerce(value, &ty, reason);
            } else {
                let promoted = self.argument_promotion(&self.promotion(*argument));
                *argument = self.convert(*argument, &promoted);
            }
        }
    }

    /// The function that a callee names, unless the call goes through a pointer.
    pub(crate) fn named_callee(&self, callee: ExprId) -> Option<Arc<Symbol>> {
        let ExprKind::AddressOf { place, .. } = self.body[callee].kind else {
            return None;
        };
        let ExprKind::Global(id) = self.body[place].kind else {
            return None;
        };

        let symbol = self.symbol(id);
        matches!(symbol.kind, SymbolKind::Function(_)).then(|| symbol.clone())
    }
}

fn accepts_count(signature: &Signature, given: usize) -> bool {
    let wanted = signature.parameters.len();
    !signature.is_prototype || given == wanted || (given > wanted && signature.variadic)
}

/// A function that the file does not define is taken for the library's function of that name.
pub(super) fn is_defined_elsewhere(function: &Symbol) -> bool {
    function.linked().is_some_and(|linked| !linked.is_defined)
}

/// Whether it is a function of the SysY library that takes the call's line as a hidden argument.
fn takes_line(function: &Symbol) -> bool {
    let is_built_in = function.place.is_none();
    is_built_in
        && function
            .linked()
            .is_some_and(|linked| library::takes_line(&linked.link))
}
