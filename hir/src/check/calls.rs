//! Calls.

use std::sync::Arc;

use super::conversions::Use;
use super::{Checker, count};
use crate::symbol::Namespace;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, NodeId, Role, Symbol, SymbolKind, Ty, library, surface};

impl Checker<'_> {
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
                    self.declare_implicitly(name, callee.node);
                }
                self.name(name, callee.node, Role::Call)
            }
            _ => self.expr(callee),
        };
        let callee = self.as_value(callee);
        let arguments = arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect();
        let call = self.apply(callee, arguments, node);

        // gcc knows what the library's functions do, and so takes `static int n = strlen("abc");`.
        if self.in_static_initializer
            && let Some(function) = self.named_callee(callee)
            && function.linked().is_some_and(|linked| !linked.is_defined)
        {
            self.fold(call, self.known_result(&function.name, call));
        }
        call
    }

    /// C90 lets a call declare its function, and gcc still does, with a warning.
    fn declare_implicitly(&mut self, name: &glassc_syntax::Name, node: NodeId) {
        if self.is_sysy() || self.file.is_some() {
            return;
        }
        let mut symbol = self.implicit_function(name);
        if let Some(later) =
            crate::file_scope::last_meaning(self.db, self.item.unit(self.db), name.clone()).clone()
        {
            // The call would be compiled for another type than the function has.
            let is_void_function = later.ty.signature().is_some_and(|it| it.result.is_void());
            if !later.ty.matches(&symbol.ty) && !is_void_function {
                return;
            }
            symbol = (*later).clone();
        }
        if name.starts_with("__sync_") || name.starts_with("__atomic_") {
            self.strict(
                Code::Unsupported,
                node,
                format!("atomics such as `{name}` are not supported; this will not link"),
            );
        } else {
            self.strict(
                Code::Undeclared,
                node,
                format!("`{name}` is not declared; declare it, or include its header"),
            );
        }
        let id = self.add_symbol(symbol);
        self.bind_for_item(id);
    }

    /// The function that a callee names, unless the call goes through a pointer.
    pub(super) fn named_callee(&self, callee: ExprId) -> Option<Arc<Symbol>> {
        let ExprKind::AddressOf { place, .. } = self.body[callee].kind else {
            return None;
        };
        let ExprKind::Global(id) = self.body[place].kind else {
            return None;
        };
        Some(self.symbol(id).clone())
            .filter(|symbol| matches!(symbol.kind, SymbolKind::Function(_)))
    }

    pub(super) fn apply(
        &mut self,
        callee: ExprId,
        mut arguments: Vec<ExprId>,
        node: NodeId,
    ) -> ExprId {
        let ty = self.ty(callee);
        let Some(signature) = ty.pointee().and_then(Ty::signature) else {
            if ty.is_error() {
                return self.broken(node);
            }
            return self.reject(
                Code::NotCallable,
                self.node(callee),
                format!("this is `{}`, not a function", self.written_type(callee)),
            );
        };
        let named = self.named_callee(callee);
        let (name, declared) = named.as_ref().map_or(("the function".into(), None), |it| {
            (format!("`{}`", it.name), it.place)
        });
        let (wanted, given) = (signature.parameters.len(), arguments.len());
        if signature.is_prototype && (given < wanted || (given > wanted && !signature.variadic)) {
            // A broken argument may be two with their comma missing.
            if !arguments.iter().any(|&argument| self.is_broken(argument)) {
                let least = if signature.variadic { "at least " } else { "" };
                let message = format!(
                    "{name} takes {least}{}, not {given}",
                    count(wanted, "argument")
                );
                self.report(Code::ArgumentCount, node, message)
                    .see(declared, format!("{name} is declared here"));
            }
            return self.broken(node);
        }
        for (position, argument) in arguments.iter_mut().enumerate() {
            *argument = match signature.parameters.get(position) {
                Some(it) => self.coerce(
                    *argument,
                    &self.completed(&it.ty),
                    Use::Argument {
                        position,
                        callee: &name,
                        declared,
                    },
                ),
                None => self.convert(
                    *argument,
                    &self.argument_promotion(&self.promotion(*argument)),
                ),
            };
        }
        if let Some(function) =
            named.filter(|it| it.linked().is_some_and(|linked| !linked.is_defined))
        {
            self.check_format(&function.name, &arguments);
            if function.place.is_none()
                && function
                    .linked()
                    .is_some_and(|linked| library::takes_line(&linked.link))
            {
                arguments.push(self.add(ExprKind::Line, self.types.int(), node));
            }
        }
        let result = self.completed(&signature.result).unqualified();
        if !result.is_complete() && !result.is_void() {
            return self.reject(
                Code::IncompleteType,
                node,
                format!("{name} returns `{result}`, which is not defined yet"),
            );
        }
        self.add(
            ExprKind::Call {
                callee,
                arguments: arguments.into(),
            },
            result,
            node,
        )
    }
}
