//! The binary operators (C17 6.5.5 to 6.5.14), and the comma.
//!
//! Two numbers are converted to one type before the operator works on them: with a `char c` and a
//! `long n`, `c + n` is `(long)c + n`. If an operand is a pointer, see [`super::pointers`].

use glassc_syntax::SyntaxKind::{self, *};

use crate::check::Checker;
use crate::surface::{self, Step};
use crate::typed::{BinaryOp, ExprId, ExprKind};
use crate::{Code, NodeId, Ty, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LogicalOp {
    And,
    Or,
}

impl Checker<'_> {
    /// Operators of one precedence, such as `a + b - c`. A loop checks them, so that a long chain
    /// needs no deep recursion.
    pub(super) fn chain(&mut self, steps: &[Step], node: NodeId) -> ExprId {
        let [first, rest @ ..] = steps else {
            return self.broken(node);
        };
        match rest.first().map(|step| step.operator) {
            Some(AmpAmp) => return self.logical_chain(LogicalOp::And, steps, node),
            Some(PipePipe) => return self.logical_chain(LogicalOp::Or, steps, node),
            _ => {}
        }

        let mut left = self.value(&first.operand);
        for step in rest {
            let right = self.value(&step.operand);
            left = self.binary(binary_op(step.operator), left, right, step.node);
        }
        left
    }

    /// An operator on two values, which it converts as it needs.
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        node: NodeId,
    ) -> ExprId {
        if self.is_broken(left) || self.is_broken(right) {
            return self.broken(node);
        }

        let accepts = if takes_only_integers(op) {
            Ty::is_integer
        } else {
            Ty::is_arithmetic
        };
        if accepts(&self.body[left].ty) && accepts(&self.body[right].ty) {
            return self.binary_on_numbers(op, left, right, node);
        }

        if let Some(result) = self.binary_on_pointers(op, left, right, node) {
            if !self.is_broken(result) {
                self.report_not_sysy(node, &format!("`{}` on a whole array", op.spelling()));
            }
            return result;
        }

        let wanted = if takes_only_integers(op) {
            "integers"
        } else {
            "numbers"
        };
        let left = self.written_type(left);
        let right = self.written_type(right);
        let message = format!(
            "`{}` takes {wanted}, not `{left}` and `{right}`",
            op.spelling()
        );
        self.reject(Code::BadOperand, node, message)
    }

    fn binary_on_numbers(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        node: NodeId,
    ) -> ExprId {
        if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
            return self.shift(op, left, right, node);
        }

        let ty = self.common_type(left, right);
        let left = self.convert(left, &ty);
        let right = self.convert(right, &ty);
        self.arithmetic(op, left, right, node)
    }

    /// Each operand of a shift is promoted on its own (C17 6.5.7).
    fn shift(&mut self, op: BinaryOp, value: ExprId, count: ExprId, node: NodeId) -> ExprId {
        let ty = self.promotion(value);
        let has_int128 = ty.is_wide_integer() || self.body[count].ty.is_wide_integer();
        let count_type = if has_int128 {
            self.types.int()
        } else {
            self.promotion(count)
        };

        let value = self.convert(value, &ty);
        let count = self.convert(count, &count_type);
        self.arithmetic(op, value, count, node)
    }

    /// An operator whose operands have been converted.
    pub(crate) fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        node: NodeId,
    ) -> ExprId {
        let operand_type = &self.body[left].ty;
        let folded = match (self.body.constant(left), self.body.constant(right)) {
            (Some(left), Some(right)) => Value::binary(op, left, right, operand_type),
            _ => None,
        };
        let value = folded.or_else(|| self.relate_addresses(op, left, right));

        let ty = if op.is_comparison() {
            self.types.int()
        } else {
            operand_type.unqualified()
        };
        self.add_folded(ExprKind::Binary(op, left, right), ty, node, value)
    }

    fn logical_chain(&mut self, op: LogicalOp, steps: &[Step], node: NodeId) -> ExprId {
        let mut operands = Vec::with_capacity(steps.len());
        for step in steps {
            operands.push(self.condition(&step.operand));
        }
        self.logical(op, operands.into(), node)
    }

    /// `&&` or `||` between all the operands.
    pub(super) fn logical(
        &mut self,
        op: LogicalOp,
        operands: Box<[ExprId]>,
        node: NodeId,
    ) -> ExprId {
        if operands.iter().any(|&operand| self.is_broken(operand)) {
            return self.broken(node);
        }

        let value = self
            .logical_truth(op, &operands)
            .map(|truth| Value::Int(truth.into()));
        let kind = ExprKind::Logical {
            all: op == LogicalOp::And,
            operands,
        };
        self.add_folded(kind, self.types.int(), node, value)
    }

    /// What follows the operand that decides is never evaluated, so `0 && f()` is a constant.
    fn logical_truth(&self, op: LogicalOp, operands: &[ExprId]) -> Option<bool> {
        let deciding = op == LogicalOp::Or;

        for &operand in operands {
            if self.truth(operand)? == deciding {
                return Some(deciding);
            }
        }
        Some(!deciding)
    }

    /// `a, b, c` (C17 6.5.17)
    pub(super) fn comma(&mut self, written: &[surface::Expr], node: NodeId) -> ExprId {
        let mut operands = Vec::with_capacity(written.len());
        for operand in written {
            operands.push(self.value_or_void(operand));
        }
        self.sequence(operands, node)
    }
}

fn takes_only_integers(op: BinaryOp) -> bool {
    use BinaryOp::{And, Or, Remainder, ShiftLeft, ShiftRight, Xor};
    matches!(op, Remainder | And | Or | Xor | ShiftLeft | ShiftRight)
}

/// The operation that a token stands for. `+`, `+=` and `++` all add.
pub(super) fn binary_op(operator: SyntaxKind) -> BinaryOp {
    match operator {
        Plus | PlusEq | PlusPlus => BinaryOp::Add,
        Minus | MinusEq | MinusMinus => BinaryOp::Subtract,
        Star | StarEq => BinaryOp::Multiply,
        Slash | SlashEq => BinaryOp::Divide,
        Percent | PercentEq => BinaryOp::Remainder,
        Amp | AmpEq => BinaryOp::And,
        Pipe | PipeEq => BinaryOp::Or,
        Caret | CaretEq => BinaryOp::Xor,
        Shl | ShlEq => BinaryOp::ShiftLeft,
        Shr | ShrEq => BinaryOp::ShiftRight,
        EqEq => BinaryOp::Equal,
        BangEq => BinaryOp::NotEqual,
        Less => BinaryOp::Less,
        LessEq => BinaryOp::LessOrEqual,
        Greater => BinaryOp::Greater,
        _ => BinaryOp::GreaterOrEqual,
    }
}
