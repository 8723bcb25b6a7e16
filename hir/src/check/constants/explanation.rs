//! Why an expression is not a constant.
//!
//! The error points at the smallest part that is to blame. For `int a[2 * (n + 1)];` the search
//! goes from `2 * (n + 1)` to `n + 1` to `n`, and the message ends with "`n` is a variable".

use crate::check::Checker;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, Symbol, SymbolKind};

impl Checker<'_> {
    /// Reports the part of `expr` that keeps it from being a constant. The message calls it `what`.
    pub(crate) fn report_not_constant(&mut self, mut expr: ExprId, what: &str) {
        while let Some(operand) = self.operand_to_blame(expr) {
            expr = operand;
        }

        let symbol = self.symbol_named_by(expr);
        let declared = symbol.and_then(|symbol| symbol.place);
        let reason = match symbol {
            Some(symbol) if is_parameter(symbol) => format!("`{}` is a parameter", symbol.name),
            Some(symbol) => format!("`{}` is a variable", symbol.name),
            None => self.fault_of_operator(expr).into(),
        };

        let message = format!("{what} must be a constant, but {reason}");
        self.report(Code::NotConstant, self.node(expr), message)
            .see(declared, "it is declared here");
    }

    /// The first operand that is not a constant. `None` if `expr` itself is to blame.
    fn operand_to_blame(&self, expr: ExprId) -> Option<ExprId> {
        let varies = |operand: &ExprId| self.body.constant(*operand).is_none();
        let first_varying = |operands: &[ExprId]| operands.iter().copied().find(varies);

        match self.body[expr].kind {
            ExprKind::Convert { operand, .. } | ExprKind::Unary(_, operand) => {
                first_varying(&[operand])
            }
            ExprKind::Binary(_, left, right) => first_varying(&[left, right]),
            ExprKind::Logical { ref operands, .. } => first_varying(operands),
            ExprKind::Conditional(test, then, otherwise) => first_varying(&[test, then, otherwise]),
            ExprKind::AddressOf {
                place,
                implicit: true,
            } => Some(place),

            // In SysY, a `const` array with a constant index gives a constant.
            ExprKind::Index { index, .. } if self.is_sysy() && varies(&index) => Some(index),
            ExprKind::Index { pointer, .. } if self.is_sysy() && !self.body[expr].ty.is_const() => {
                Some(pointer)
            }
            _ => None,
        }
    }

    /// Why an operator is not a constant, when no operand is to blame.
    fn fault_of_operator(&self, expr: ExprId) -> &'static str {
        match self.body[expr].kind {
            ExprKind::Binary(..) => "this divides by zero",
            ExprKind::Index { .. } if self.is_sysy() => {
                "this is not an element of a constant array"
            }
            ExprKind::AddressOf { place, .. }
                if self
                    .symbol_named_by(place)
                    .is_some_and(Symbol::is_thread_local) =>
            {
                "this address is different in each thread"
            }
            ExprKind::Call { .. } => "a call is made only when the program runs",
            _ => "this is not",
        }
    }

    /// The symbol that `expr` is the name of.
    fn symbol_named_by(&self, expr: ExprId) -> Option<&Symbol> {
        if !matches!(
            self.body[expr].kind,
            ExprKind::Local(_) | ExprKind::Global(_)
        ) {
            return None;
        }

        let mut mentions = self.body.facts.mentions.iter();
        let mention = mentions.rfind(|mention| mention.node == self.node(expr))?;
        Some(self.symbol(mention.symbol))
    }
}

fn is_parameter(symbol: &Symbol) -> bool {
    matches!(
        symbol.kind,
        SymbolKind::Local {
            is_parameter: true,
            ..
        } | SymbolKind::PrototypeParameter
    )
}
