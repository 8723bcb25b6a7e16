//! A name as an expression (C17 6.5.1): a variable, a function or an enumerator.

use glassc_syntax::Name;

use crate::check::Checker;
use crate::symbol::Namespace;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, IntKind, NodeId, Role, SymbolKind, Ty};

impl Checker<'_> {
    pub(super) fn name(&mut self, name: &Name, node: NodeId, role: Role) -> ExprId {
        let Some(id) = self.resolve(Namespace::Ordinary, name) else {
            return self.unknown_name(name, node);
        };
        self.mention(node, id, role);

        // What a header declares with an unsupported type is reported only where it is used.
        let symbol = self.symbol(id).clone();
        if symbol.in_header
            && let Some(part) = unsupported_part(&symbol.ty)
        {
            let message = format!("`{name}` uses `{part}`, which is not supported");
            return self.reject(Code::Unsupported, node, message);
        }

        let ty = self.completed(&symbol.ty);
        if ty.is_error() {
            return self.broken(node);
        }

        let value = symbol.value.filter(|_| self.folds_const);
        match symbol.kind {
            SymbolKind::Local { id, .. } => self.add_folded(ExprKind::Local(id), ty, node, value),
            SymbolKind::Object(_) | SymbolKind::Function(_) => {
                self.add_folded(ExprKind::Global(id), ty, node, value)
            }
            SymbolKind::Enumerator => self.add_folded(ExprKind::Constant, ty, node, symbol.value),
            // It is never evaluated, so any expression that is not a constant will do.
            SymbolKind::PrototypeParameter => self.add(ExprKind::Operand, ty, node),
            _ => {
                let message = format!("`{name}` is a type, not a value");
                self.reject(Code::BadOperand, node, message)
            }
        }
    }

    fn unknown_name(&mut self, name: &Name, node: NodeId) -> ExprId {
        // These need no declaration. Each is the name of the function (C17 6.4.2.2).
        if let "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__" = name.as_str() {
            let units = self.function_name().bytes().map(u32::from).collect();
            return self.string_of(units, self.types.integer(IntKind::Char), node);
        }

        let later = self.at_end_of_file(name).and_then(|symbol| symbol.place);
        let message = match later {
            Some(_) => format!("`{name}` is used before its declaration"),
            None => format!("`{name}` is not declared"),
        };
        self.report_undeclared(name, node, message)
            .see(later, "it is declared here; move this above its use");
        self.broken(node)
    }
}

/// What is not supported in a variable's type, or in a function's result or parameters.
fn unsupported_part(ty: &Ty) -> Option<&Name> {
    let Some(signature) = ty.signature() else {
        return ty.unsupported_part();
    };

    let parameters = signature.parameters.iter().map(|parameter| &parameter.ty);
    std::iter::once(&signature.result)
        .chain(parameters)
        .find_map(Ty::unsupported_part)
}
