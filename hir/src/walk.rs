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

impl StmtKind {
    /// The statements directly inside a statement.
    pub(crate) fn inner_statements(&self) -> SmallVec<[&Stmt; 4]> {
        match self {
            Self::Block(statements) => statements.iter().collect(),
            Self::If(arms, otherwise) => {
                let arms = arms.iter().map(|(_, arm)| arm);
                arms.chain(otherwise.as_deref()).collect()
            }
            Self::Loop { body, .. } => smallvec![&**body],
            Self::Switch(switch) => smallvec![&switch.body],
            _ => smallvec![],
        }
    }

    /// The expressions directly inside a statement.
    pub(crate) fn expressions(&self) -> SmallVec<[ExprId; 2]> {
        match self {
            Self::Expr(only) | Self::LetDynamic(_, only) | Self::ComputedGoto(only) => {
                smallvec![*only]
            }
            Self::Let(_, initializer) => {
                let parts = initializer.iter().flat_map(|given| &given.parts);
                parts.map(|part| part.value).collect()
            }
            Self::If(arms, _) => arms.iter().map(|&(condition, _)| condition).collect(),
            Self::Loop {
                condition, step, ..
            } => condition.iter().chain(step).copied().collect(),
            Self::Switch(switch) => smallvec![switch.value],
            Self::Return(value) => value.iter().copied().collect(),
            Self::Asm(asm) => (asm.bindings.iter())
                .flat_map(|binding| binding.input.into_iter().chain(binding.output))
                .collect(),
            Self::Block(_) | Self::Label(_) | Self::Goto(_) | Self::Break | Self::Continue => {
                smallvec![]
            }
        }
    }
}

impl Body {
    /// Every statement at any depth, in no useful order. Those of statement expressions and of
    /// nested functions are included.
    pub fn statements(&self) -> impl Iterator<Item = &Stmt> {
        let mut stack: Vec<&Stmt> = Vec::new();
        for procedure in self.procedures() {
            stack.extend(&procedure.function().statements);
        }
        for (_, expr) in self.exprs() {
            if let ExprKind::Block(block) = &expr.kind {
                let (statements, _) = &**block;
                stack.extend(statements);
            }
        }

        std::iter::from_fn(move || {
            let statement = stack.pop()?;
            stack.extend(statement.kind.inner_statements());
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
