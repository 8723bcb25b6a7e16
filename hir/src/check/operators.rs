//! Unary, binary, conditional and assignment operators.

use glassc_syntax::SyntaxKind::{self, *};

use super::Checker;
use super::conversions::Use;
use crate::surface::{self, Step};
use crate::typed::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::{Code, NodeId, Role, SymbolKind, Ty, TyKind, Value};

fn binary_op(operator: SyntaxKind) -> BinaryOp {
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

impl Checker<'_> {
    pub(super) fn chain(&mut self, steps: &[Step], node: NodeId) -> ExprId {
        let [first, rest @ ..] = steps else {
            return self.broken(node);
        };
        if let Some(operator @ (AmpAmp | PipePipe)) = rest.first().map(|step| step.operator) {
            let operands = steps
                .iter()
                .map(|step| self.condition(&step.operand))
                .collect();
            return self.logical(operator == AmpAmp, operands, node);
        }
        let mut left = self.value(&first.operand);
        for step in rest {
            let right = self.value(&step.operand);
            left = self.binary(binary_op(step.operator), left, right, step.node);
        }
        left
    }

    pub(super) fn logical(&mut self, all: bool, operands: Box<[ExprId]>, node: NodeId) -> ExprId {
        if operands.iter().any(|&operand| self.is_broken(operand)) {
            return self.broken(node);
        }
        // What follows the first operand that decides is never evaluated, so it need not be constant.
        let mut truths = operands.iter().map(|&operand| self.truth(operand));
        let truth = truths
            .find(|&truth| truth != Some(all))
            .unwrap_or(Some(all));
        self.add_folded(
            ExprKind::Logical { all, operands },
            self.types.int(),
            node,
            truth.map(|truth| Value::Int(truth.into())),
        )
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        node: NodeId,
    ) -> ExprId {
        use BinaryOp::*;
        let (a, b) = (self.ty(left), self.ty(right));
        let wants_integers = matches!(op, Remainder | And | Or | Xor | ShiftLeft | ShiftRight);
        if a.is_error() || b.is_error() {
            return self.broken(node);
        }
        if (a.is_integer() && b.is_integer())
            || (a.is_arithmetic() && b.is_arithmetic() && !wants_integers)
        {
            let is_shift = matches!(op, ShiftLeft | ShiftRight);
            let ty = if is_shift {
                self.promotion(left)
            } else {
                self.common_type(left, right)
            };
            let count = if ty.is_wide_integer() || b.is_wide_integer() {
                self.types.int()
            } else {
                self.promotion(right)
            };
            let (left, right) = (
                self.convert(left, &ty),
                self.convert(right, if is_shift { &count } else { &ty }),
            );
            return self.arithmetic(op, left, right, node);
        }
        let is_function = |ty: &Ty| {
            ty.pointee()
                .is_some_and(|pointee| pointee.signature().is_some())
        };
        let result = match (a.pointee(), b.pointee()) {
            _ if self.is_sysy() && (is_function(&a) || is_function(&b)) => None,
            (Some(_), None) if b.is_integer() && matches!(op, Add | Subtract) => {
                Some(self.offset(left, right, op == Subtract, node))
            }
            (None, Some(_)) if a.is_integer() && op == Add => {
                Some(self.offset(right, left, false, node))
            }
            (Some(x), Some(y)) if op == Subtract && x.matches_unqualified(y) => {
                Some(self.pointer_difference(left, right, x, node))
            }
            _ if op.is_comparison() => self.pointer_comparison(op, left, right, node),
            _ => None,
        };
        if let Some(result) = result {
            if !self.is_broken(result) {
                self.not_sysy(node, &format!("`{}` on a whole array", op.spelling()));
            }
            return result;
        }
        let (x, y, wanted) = (
            self.written_type(left),
            self.written_type(right),
            if wants_integers {
                "integers"
            } else {
                "numbers"
            },
        );
        self.reject(
            Code::BadOperand,
            node,
            format!("`{}` takes {wanted}, not `{x}` and `{y}`", op.spelling()),
        )
    }

    /// An operator whose operands have been converted.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        node: NodeId,
    ) -> ExprId {
        let ty = self.ty(left);
        let value = self
            .body
            .constant(left)
            .zip(self.body.constant(right))
            .and_then(|(a, b)| Value::binary(op, a, b, &ty))
            .or_else(|| self.relate_addresses(op, left, right));
        let ty = if op.is_comparison() {
            self.types.int()
        } else {
            ty.unqualified()
        };
        self.add_folded(ExprKind::Binary(op, left, right), ty, node, value)
    }

    fn offset(&mut self, pointer: ExprId, index: ExprId, backward: bool, node: NodeId) -> ExprId {
        let ty = self.ty(pointer).unqualified();
        let element = self.completed(ty.pointee().unwrap_or(&ty));
        let Some((index, scale)) = self.scaled(index, &element, node) else {
            return self.broken(node);
        };
        self.add(
            ExprKind::Offset {
                pointer,
                index,
                scale: if backward { -scale } else { scale },
            },
            ty,
            node,
        )
    }

    fn pointer_difference(
        &mut self,
        left: ExprId,
        right: ExprId,
        element: &Ty,
        node: NodeId,
    ) -> ExprId {
        let (element, ty) = (self.completed(element), self.types.difference());
        if !element.is_complete() && !element.is_void() {
            return self.reject(
                Code::IncompleteType,
                node,
                format!("this needs the size of `{element}`, which is not known"),
            );
        }
        let bytes = match (self.static_address(left), self.static_address(right)) {
            (Some(a), Some(b)) if a.base == b.base => {
                self.integer(a.offset.wrapping_sub(b.offset), ty.clone(), node)
            }
            _ => {
                let (left, right) = (self.convert(left, &ty), self.convert(right, &ty));
                self.arithmetic(BinaryOp::Subtract, left, right, node)
            }
        };
        let size = self.size_of(&element, node);
        if matches!(self.body.constant(size), Some(Value::Int(0 | 1))) {
            return bytes;
        }
        let size = self.convert(size, &ty);
        self.arithmetic(BinaryOp::Divide, bytes, size, node)
    }

    fn pointer_comparison(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        node: NodeId,
    ) -> Option<ExprId> {
        let (a, b) = (self.ty(left), self.ty(right));
        let (ty, fits) = match (a.pointee(), b.pointee()) {
            (Some(x), Some(y)) => (&a, x.is_void() || y.is_void() || x.matches_unqualified(y)),
            (Some(_), None) if b.is_integer() => (&a, self.is_null(right)),
            (None, Some(_)) if a.is_integer() => (&b, self.is_null(left)),
            _ => return None,
        };
        if !fits {
            let (x, y) = (self.written_type(left), self.written_type(right));
            self.strict(
                Code::BadOperand,
                node,
                format!("`{}` compares `{x}` with `{y}`", op.spelling()),
            );
            if self.is_sysy() {
                return Some(self.broken(node));
            }
        }
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        Some(self.arithmetic(op, left, right, node))
    }

    pub(super) fn prefix(
        &mut self,
        operator: SyntaxKind,
        operand: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let operand = match operator {
            PlusPlus | MinusMinus => return self.step(operator, operand, false, node),
            Amp => self.expr(operand),
            Bang => self.condition(operand),
            _ => self.value(operand),
        };
        let ty = self.promotion(operand);
        match operator {
            _ if ty.is_error() => self.broken(node),
            Amp => self.address_of(operand, node),
            Star => self.dereference(operand, node),
            Bang => self.not(operand, node),
            Plus if ty.is_arithmetic() => self.conversion(operand, &ty, false, node),
            Minus | Tilde if ty.is_integer() || (ty.is_float() && operator == Minus) => {
                let operand = self.convert(operand, &ty);
                let value = self.body.constant(operand).map(|value| match value {
                    Value::Int(bits) if operator == Tilde => Value::wrapped(!bits, &ty),
                    value => value.negated(&ty),
                });
                let op = if operator == Minus {
                    UnaryOp::Negate
                } else {
                    UnaryOp::Complement
                };
                self.add_folded(ExprKind::Unary(op, operand), ty, node, value)
            }
            _ => {
                let (spelling, wanted) = (
                    operator.spelling().unwrap_or_default(),
                    if operator == Tilde {
                        "an integer"
                    } else {
                        "a number"
                    },
                );
                self.reject(
                    Code::BadOperand,
                    node,
                    format!(
                        "`{spelling}` takes {wanted}, not `{}`",
                        self.written_type(operand)
                    ),
                )
            }
        }
    }

    pub(super) fn not(&mut self, operand: ExprId, node: NodeId) -> ExprId {
        let value = self.truth(operand).map(|truth| Value::Int((!truth).into()));
        self.add_folded(
            ExprKind::Unary(UnaryOp::Not, operand),
            self.types.int(),
            node,
            value,
        )
    }

    fn is_place(&self, expr: ExprId) -> bool {
        match self.body[expr].kind {
            ExprKind::Member { base, .. } => self.is_place(base),
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::String(_) | ExprKind::Deref(_) => {
                true
            }
            ExprKind::Index { .. } | ExprKind::CompoundLiteral(..) => true,
            _ => false,
        }
    }

    /// Whether the place that has just been checked is a `register` variable or a member of one.
    fn is_in_register(&self, mut place: ExprId) -> bool {
        while let ExprKind::Member { base, .. } = self.body[place].kind {
            place = base;
        }
        let ExprKind::Local(local) = self.body[place].kind else {
            return false;
        };

        let mentions = self.body.facts.mentions.iter().rev();
        let variable = mentions
            .map(|mention| &self.symbol(mention.symbol).kind)
            .find(|kind| !matches!(kind, SymbolKind::Field { .. }));
        matches!(variable, Some(&SymbolKind::Local { id, is_register: true, .. }) if id == local)
    }

    pub(super) fn address_of(&mut self, place: ExprId, node: NodeId) -> ExprId {
        let problem = match () {
            () if !self.is_place(place) => {
                "`&` needs something that is stored, not a computed value"
            }
            () if self.is_bit_field(place) => "a bit-field has no address",
            () if self.is_in_register(place) => "a `register` variable has no address",
            () => {
                return self.add(
                    ExprKind::AddressOf {
                        place,
                        implicit: false,
                    },
                    self.types.pointer(&self.body[place].ty),
                    node,
                );
            }
        };
        self.reject(Code::BadOperand, node, problem)
    }

    /// The left side of an assignment.
    pub(super) fn target(&mut self, written: &surface::Expr, role: Role) -> ExprId {
        let first_mention = self.body.facts.mentions.len();
        let place = self.expr(written);
        let (ty, node) = (self.ty(place), written.node);
        // The variable that holds the place, unless a pointer leads there.
        let (mut root, mut is_whole) = (place, true);
        loop {
            root = match self.body[root].kind {
                ExprKind::Member { base, .. } => base,
                ExprKind::Index { pointer, .. } => pointer,
                ExprKind::AddressOf {
                    place,
                    implicit: true,
                } => place,
                _ => break,
            };
            is_whole &= match self.body[root].kind {
                ExprKind::AddressOf { implicit: true, .. } => true,
                ExprKind::Deref(_) => false,
                _ => self.body[root].ty.pointee().is_none(),
            };
        }
        let (root_node, is_member) = (self.node(root), self.field(place).is_some());
        let mentions = &mut self.body.facts.mentions[first_mention..];
        mentions
            .last_mut()
            .filter(|_| is_member)
            .into_iter()
            .for_each(|field| field.role = role);
        let mention = mentions
            .first_mut()
            .filter(|mention| mention.node == root_node)
            .map(|mention| {
                mention.role = if is_whole { role } else { mention.role };
                mention.symbol
            });
        let symbol = mention.map(|id| self.symbol(id).clone());
        let subject = symbol
            .as_ref()
            .filter(|_| root == place)
            .map_or("this".into(), |symbol| format!("`{}`", symbol.name));
        let (code, message) = match ty.kind() {
            TyKind::Error => return place,
            _ if ty.is_array() || (self.is_sysy() && ty.is_array_parameter()) => (
                Code::AssignToArray,
                format!("{subject} is an array; assign to its elements one by one"),
            ),
            TyKind::Function(_) => (
                Code::NotAssignable,
                format!("{subject} is a function, and cannot be assigned to"),
            ),
            _ if !self.is_place(place) || ty.is_void() => (
                Code::NotAssignable,
                "only a variable or an element can be assigned to".into(),
            ),
            _ if ty.is_const() => (
                Code::AssignToConst,
                format!("{subject} is `const`, and cannot be assigned to"),
            ),
            _ if ty.members().is_some_and(|members| members.has_const) => (
                Code::AssignToConst,
                format!("{subject} has a `const` member, and cannot be assigned to"),
            ),
            _ => return self.decayed(place),
        };
        let declared = symbol
            .filter(|_| is_whole && self.is_place(place))
            .and_then(|symbol| symbol.place);
        self.report(code, node, message)
            .see(declared, "it is declared here");
        self.broken(node)
    }

    pub(super) fn assignment(
        &mut self,
        operator: SyntaxKind,
        place: &surface::Expr,
        value: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let place = self.target(
            place,
            if operator == Eq {
                Role::Write
            } else {
                Role::Update
            },
        );
        let value = self.value(value);
        if operator != Eq {
            return self.modification(binary_op(operator), place, value, false, node);
        }
        self.assign(place, value, node)
    }

    pub(super) fn assign(&mut self, place: ExprId, value: ExprId, node: NodeId) -> ExprId {
        let ty = self.ty(place).unqualified();
        let value = self.coerce_for(place, value);
        self.add(ExprKind::Assign { place, value }, ty, node)
    }

    /// Converts a value that is to be stored in `place`. The store itself cuts it to the width of a bit-field.
    fn coerce_for(&mut self, place: ExprId, value: ExprId) -> ExprId {
        let mut ty = self.ty(place).unqualified();
        if self.is_bit_field(place) {
            ty = ty.widened();
        }
        self.coerce(value, &ty, Use::Assignment)
    }

    /// `++` or `--`.
    pub(super) fn step(
        &mut self,
        operator: SyntaxKind,
        place: &surface::Expr,
        yields_old: bool,
        node: NodeId,
    ) -> ExprId {
        let (place, one) = (
            self.target(place, Role::Update),
            self.integer(1, self.types.int(), node),
        );
        self.modification(binary_op(operator), place, one, yields_old, node)
    }

    fn modification(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        operand: ExprId,
        yields_old: bool,
        node: NodeId,
    ) -> ExprId {
        let ty = self.ty(place).unqualified();
        let old = self.add(ExprKind::OldValue, ty.clone(), self.node(place));
        let given = self.add_folded(
            ExprKind::Operand,
            self.ty(operand),
            self.node(operand),
            self.body.constant(operand),
        );
        let value = self.binary(op, old, given, node);
        let value = self.coerce_for(place, value);
        self.add(
            ExprKind::Modify {
                place,
                operand,
                value,
                yields_old,
            },
            ty,
            node,
        )
    }

    pub(super) fn conditional(
        &mut self,
        test: &surface::Expr,
        then: Option<&surface::Expr>,
        otherwise: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let mut test = self.condition(test);
        let then = match then {
            Some(then) => self.effect(then),
            // GNU C's `a ?: b` evaluates `a` once.
            None if self.truth(test).is_some() => test,
            None => {
                let ty = self.ty(test).unqualified();
                let (local, store) = self.stored(test, ty.clone());
                test = store;
                self.add(ExprKind::Local(local), ty, node)
            }
        };
        let otherwise = self.effect(otherwise);
        let Some(ty) = self
            .arms_type(then, otherwise, node)
            .filter(|_| !self.is_broken(test))
        else {
            return self.broken(node);
        };
        let (then, otherwise) = (self.convert(then, &ty), self.convert(otherwise, &ty));
        let value = self
            .truth(test)
            .and_then(|holds| self.body.constant(if holds { then } else { otherwise }));
        self.add_folded(
            ExprKind::Conditional(test, then, otherwise),
            ty,
            node,
            value,
        )
    }

    fn arms_type(&mut self, then: ExprId, otherwise: ExprId, node: NodeId) -> Option<Ty> {
        let (a, b) = (
            self.ty(then).unqualified(),
            self.ty(otherwise).unqualified(),
        );
        let message = || format!("the two sides of this `?:` are `{a}` and `{b}`");
        let (ty, fits) = match (a.pointee(), b.pointee()) {
            _ if a.is_error() || b.is_error() => return None,
            _ if a.is_arithmetic() && b.is_arithmetic() => {
                (self.common_type(then, otherwise), true)
            }
            _ if a.is_void() || b.is_void() => (self.types.void.clone(), true),
            (Some(_), _) if self.is_null(otherwise) => (a.clone(), true),
            (_, Some(_)) if self.is_null(then) => (b.clone(), true),
            (Some(x), Some(y)) => {
                let agree = x.matches_unqualified(y);
                let pointee = if agree {
                    x.composite(y)
                } else {
                    self.types.void.clone()
                };
                (
                    self.types
                        .pointer(&pointee.qualified(x.qualifiers().union(y.qualifiers()))),
                    agree || x.is_void() || y.is_void(),
                )
            }
            (Some(_), None) if b.is_integer() => (a.clone(), false),
            (None, Some(_)) if a.is_integer() => (b.clone(), false),
            _ if a.matches_unqualified(&b) => (a.clone(), true),
            _ => {
                self.report(Code::TypeMismatch, node, message());
                return None;
            }
        };
        if !fits {
            self.strict(Code::TypeMismatch, node, message());
        }
        (fits || !self.is_sysy()).then_some(ty)
    }
}
