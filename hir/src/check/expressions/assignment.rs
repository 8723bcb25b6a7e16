//! Assignment (C17 6.5.16), with `++` and `--`.
//!
//! `a[f()] += 1.5` must call `f` once, so it is not rewritten to `a[f()] = a[f()] + 1.5`. It
//! becomes one `Modify`, whose stored value is a formula over two placeholders:
//!
//! ```text
//! Modify { place: a[f()], operand: 1.5, value: (int)((double)OldValue + Operand) }
//! ```

use glassc_syntax::SyntaxKind;

use super::Use;
use super::binary::binary_op;
use crate::check::Checker;
use crate::typed::{BinaryOp, ExprId, ExprKind};
use crate::{Code, NodeId, Role, SymbolId, Ty, surface};

/// The value of an expression that changes a place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Yields {
    /// `i++`
    OldValue,
    /// `++i`, `i += 1`
    NewValue,
}

/// The expression at the start of a chain of members and elements: the `s` of `s.a[1].b`.
#[derive(Clone, Copy)]
struct Root {
    expr: ExprId,
    /// Whether the place lies inside the root. It does not if a pointer leads there, as in `p[1]`.
    holds_place: bool,
}

/// Why a place cannot be assigned to.
struct Obstacle {
    code: Code,
    message: String,
}

impl Checker<'_> {
    /// `place = value`, `place += value` and the like.
    pub(super) fn assignment(
        &mut self,
        operator: SyntaxKind,
        place: &surface::Expr,
        value: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let is_simple = operator == SyntaxKind::Eq;
        let role = if is_simple { Role::Write } else { Role::Update };
        let place = self.assignable_place(place, role);
        let value = self.value(value);

        if is_simple {
            self.assign(place, value, node)
        } else {
            self.modify(binary_op(operator), place, value, Yields::NewValue, node)
        }
    }

    /// `++` or `--`, which are `+= 1` and `-= 1`.
    pub(super) fn increment(
        &mut self,
        operator: SyntaxKind,
        place: &surface::Expr,
        yields: Yields,
        node: NodeId,
    ) -> ExprId {
        let place = self.assignable_place(place, Role::Update);
        let one = self.integer(1, self.types.int(), node);
        self.modify(binary_op(operator), place, one, yields, node)
    }

    pub(super) fn assign(&mut self, place: ExprId, value: ExprId, node: NodeId) -> ExprId {
        let ty = self.ty(place).unqualified();
        let value = self.coerce_for(place, value);
        self.add(ExprKind::Assign { place, value }, ty, node)
    }

    fn modify(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        operand: ExprId,
        yields: Yields,
        node: NodeId,
    ) -> ExprId {
        let ty = self.ty(place).unqualified();
        let old = self.add(ExprKind::OldValue, ty.clone(), self.node(place));
        let placeholder = self.add(ExprKind::Operand, self.ty(operand), self.node(operand));
        self.fold(placeholder, self.body.constant(operand));

        let value = self.binary(op, old, placeholder, node);
        let value = self.coerce_for(place, value);

        let kind = ExprKind::Modify {
            place,
            operand,
            value,
            yields_old: yields == Yields::OldValue,
        };
        self.add(kind, ty, node)
    }

    /// Converts a value that is to be stored in `place`. The store itself cuts it to the width of a
    /// bit-field.
    fn coerce_for(&mut self, place: ExprId, value: ExprId) -> ExprId {
        let mut ty = self.ty(place).unqualified();
        if self.is_bit_field(place) {
            ty = ty.widened();
        }
        self.coerce(value, &ty, Use::Assignment)
    }

    /// Checks the left side of an assignment, which must be a modifiable lvalue (C17 6.3.2.1).
    pub(crate) fn assignable_place(&mut self, written: &surface::Expr, role: Role) -> ExprId {
        let first_mention = self.body.facts.mentions.len();
        let place = self.expr(written);
        let root = self.root_of(place);
        let variable = self.set_roles(first_mention, place, root, role);
        if self.is_broken(place) {
            return place;
        }

        let whole_variable = variable.filter(|_| root.expr == place);
        let Some(Obstacle { code, message }) = self.obstacle(place, whole_variable) else {
            return self.decayed(place);
        };

        let declared = match variable {
            Some(id) if root.holds_place && self.is_place(place) => self.symbol(id).place,
            _ => None,
        };
        self.report(code, written.node, message)
            .see(declared, "it is declared here");
        self.broken(written.node)
    }

    fn root_of(&self, place: ExprId) -> Root {
        let mut root = Root {
            expr: place,
            holds_place: true,
        };

        loop {
            root.expr = match self.body[root.expr].kind {
                ExprKind::Member { base, .. } => base,
                ExprKind::Index { pointer, .. } => pointer,
                ExprKind::AddressOf {
                    place,
                    implicit: true,
                } => place,
                _ => return root,
            };
            root.holds_place &= match self.body[root.expr].kind {
                // An array that has become a pointer.
                ExprKind::AddressOf { implicit: true, .. } => true,
                ExprKind::Deref(_) => false,
                _ => self.body[root.expr].ty.pointee().is_none(),
            };
        }
    }

    /// Checking `place` has recorded its names as read, from `first_mention` on. This gives `role`
    /// to those that are written: in `s.a[i].b = 1` they are `s` and `b`.
    ///
    /// Returns the symbol of the root, if the root is a name.
    fn set_roles(
        &mut self,
        first_mention: usize,
        place: ExprId,
        root: Root,
        role: Role,
    ) -> Option<SymbolId> {
        let root_node = self.node(root.expr);
        let is_member = self.field(place).is_some();
        let mentions = &mut self.body.facts.mentions[first_mention..];

        if is_member && let Some(field) = mentions.last_mut() {
            field.role = role;
        }

        let variable = mentions
            .first_mut()
            .filter(|mention| mention.node == root_node)?;
        if root.holds_place {
            variable.role = role;
        }
        Some(variable.symbol)
    }

    /// What forbids an assignment to `place`. `name` is its symbol, if it is just a name.
    fn obstacle(&self, place: ExprId, name: Option<SymbolId>) -> Option<Obstacle> {
        let ty = &self.body[place].ty;
        let obstacle = |code, problem: &str| {
            let message = match name {
                Some(id) => format!("`{}` {problem}", self.symbol(id).name),
                None => format!("this {problem}"),
            };
            Some(Obstacle { code, message })
        };

        if ty.is_array() || (self.is_sysy() && ty.is_array_parameter()) {
            obstacle(
                Code::AssignToArray,
                "is an array; assign to its elements one by one",
            )
        } else if ty.signature().is_some() {
            obstacle(
                Code::NotAssignable,
                "is a function, and cannot be assigned to",
            )
        } else if !self.is_place(place) || ty.is_void() {
            Some(Obstacle {
                code: Code::NotAssignable,
                message: "only a variable or an element can be assigned to".into(),
            })
        } else if ty.is_const() {
            obstacle(Code::AssignToConst, "is `const`, and cannot be assigned to")
        } else if has_const_member(ty) {
            obstacle(
                Code::AssignToConst,
                "has a `const` member, and cannot be assigned to",
            )
        } else {
            None
        }
    }
}

fn has_const_member(ty: &Ty) -> bool {
    ty.members().is_some_and(|members| members.has_const)
}
