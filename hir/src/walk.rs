//! Ways through a typed body: to the operands of an expression, and to every statement.

use smallvec::{SmallVec, smallvec};

use crate::typed::{Body, ExprId, ExprKind, Stmt, StmtKind};

impl ExprKind {
    /// The expressions directly inside an expression.
    pub fn operands(&self) -> SmallVec<[ExprId; 3]> {
        use ExprKind::*;
        match *self {
            Error | Constant | Local(_) | Global(_) | String(_) | OldValue | Operand | Line
            | VariadicArea | Trap => {
                smallvec![]
            }
            Deref(only) | Unary(_, only) | NextArgument(only) | Alloca(only) => smallvec![only],
            Member { base: only, .. }
            | AddressOf { place: only, .. }
            | Convert { operand: only, .. } => smallvec![only],
            Index { pointer, index, .. } | Offset { pointer, index, .. } => {
                smallvec![pointer, index]
            }
            Binary(_, left, right)
            | Assign {
                place: left,
                value: right,
            } => smallvec![left, right],
            Conditional(first, second, third)
            | Modify {
                place: first,
                operand: second,
                value: third,
                ..
            } => smallvec![first, second, third],
            Logical { ref operands, .. } | Comma(ref operands) => operands[..].into(),
            Call {
                callee,
                ref arguments,
            } => std::iter::once(callee)
                .chain(arguments.iter().copied())
                .collect(),
            CompoundLiteral(_, ref initializer) => {
                initializer.parts.iter().map(|part| part.value).collect()
            }
            Block(ref block) => block.1.into_iter().collect(),
        }
    }
}

impl Body {
    /// Every statement at any depth, those of statement expressions included, in no useful order.
    pub fn statements(&self) -> impl Iterator<Item = &Stmt> {
        let mut stack: Vec<&Stmt> = Vec::new();
        if let Some(function) = &self.function {
            stack.extend(&function.statements);
        }
        for (_, expr) in self.exprs() {
            if let ExprKind::Block(block) = &expr.kind {
                let (statements, _) = &**block;
                stack.extend(statements);
            }
        }

        std::iter::from_fn(move || {
            let statement = stack.pop()?;
            match &statement.kind {
                StmtKind::Block(statements) => stack.extend(statements),
                StmtKind::If(arms, otherwise) => {
                    stack.extend(arms.iter().map(|(_, arm)| arm));
                    stack.extend(otherwise.as_deref());
                }
                StmtKind::Loop { body, .. } => stack.push(body),
                StmtKind::Switch(switch) => stack.push(&switch.body),
                _ => {}
            }
            Some(statement)
        })
    }

    /// The expression as it is written, without the conversions that the checker has added.
    pub fn unconverted(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Convert {
            operand,
            implicit: true,
        } = self[expr].kind
        {
            expr = operand;
        }
        expr
    }
}
