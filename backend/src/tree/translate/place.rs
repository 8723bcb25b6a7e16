//! Places (C's lvalues), and assignments to them. A place is a `TEMP` or a `MEM`.
//!
//! ```before
//! void f(int a[], int i) { a[i] = a[2]; }
//! ```
//! ```after
//! function f(a, i)
//! MOVE(
//!   MEM(BINOP(PLUS, TEMP a, BINOP(MUL, TEMP i, CONST 4))),
//!   MEM(BINOP(PLUS, TEMP a, CONST 8)))
//! ```

use glassc_hir::atomic::Operation;
use glassc_hir::typed::{ExprId, ExprKind, LocalId};
use glassc_hir::{NodeId, Symbol};

use super::forms::Form;
use super::{Home, Outcome, Translator, scalar};
use crate::ir::BinaryOp;
use crate::tree::Refusal;
use crate::tree::language::{Exp, ExpKind, Stm};
use crate::tree::nodes::Node;

/// Whether the value of an expression is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Used,
    Discarded,
}

/// The checker writes `x += y` as `x = OldValue + Operand`. These are the trees of the two.
pub(super) struct Modification {
    pub(super) old_value: Exp,
    pub(super) operand: Exp,
}

impl Translator<'_> {
    pub(super) fn place(&mut self, id: ExprId) -> Outcome<Exp> {
        let expr = &self.body[id];
        if let ExprKind::Local(local) = expr.kind {
            return self.variable(local, expr.node);
        }

        let access = scalar(&expr.ty, expr.node)?;
        Ok(Exp::mem(access, self.address(id)?, expr.node))
    }

    pub(super) fn variable(&self, local: LocalId, source: NodeId) -> Outcome<Exp> {
        if let Home::InReg(temp) = self.homes[&local] {
            return Ok(self.frame.temp(temp, source));
        }

        let access = scalar(&self.body[local].ty, source)?;
        Ok(Exp::mem(access, self.local_address(local, source), source))
    }

    pub(super) fn local_address(&self, local: LocalId, source: NodeId) -> Exp {
        let Home::InFrame(offset) = self.homes[&local] else {
            unreachable!("what has an address escapes, or is no scalar")
        };
        let owner = self.body.owner_of(local).expect("a function declares it");
        displaced(self.frame_pointer_of(owner, source), offset)
    }

    pub(super) fn address(&mut self, id: ExprId) -> Outcome<Exp> {
        let body = self.body;
        let source = body[id].node;

        match body[id].kind {
            ExprKind::Local(local) => Ok(self.local_address(local, source)),
            ExprKind::Global(symbol) => self.global_address(&body.facts[symbol], source),
            ExprKind::String(ref bytes) => {
                let label = self.frame.new_string(bytes.clone(), source);
                Ok(Exp::new(ExpKind::Name(label), self.frame.word, source))
            }
            ExprKind::Deref(pointer) => self.value(pointer),
            ExprKind::Index { .. } => self.element(id),
            ExprKind::Member { base, field } => {
                let record = body[base].ty.definition();
                let field = &record.expect("a member's record is complete").fields[field as usize];
                if field.bits.is_some() {
                    return Err(Refusal::new("a bit-field", source));
                }

                let whole = self.nested(1, source, |this| this.address(base))?;
                Ok(displaced(whole, field.offset as i64))
            }
            ExprKind::CompoundLiteral(..) => Err(Refusal::new("a compound literal", source)),
            _ => Err(Refusal::new("a whole struct or union as a value", source)),
        }
    }

    fn global_address(&self, symbol: &Symbol, source: NodeId) -> Outcome<Exp> {
        let is_intrinsic = |link: &str| {
            Operation::of_typed_function(&symbol.name).is_some()
                || link.starts_with("__atomic_")
                || link.starts_with("__builtin_")
        };

        let what = match symbol.linked() {
            _ if symbol.register().is_some() => "a variable in a fixed register".into(),
            _ if symbol.is_thread_local() => "a thread-local variable".into(),
            Some(linked) if !is_intrinsic(&linked.link) => {
                let name = ExpKind::Name(linked.link.clone());
                return Ok(Exp::new(name, self.frame.word, source));
            }
            _ => format!("the built-in function `{}`", symbol.name),
        };
        Err(Refusal::new(what, source))
    }

    /// `pointer + index * scale`.
    pub(super) fn element(&mut self, id: ExprId) -> Outcome<Exp> {
        let expr = &self.body[id];
        let (ExprKind::Index {
            pointer,
            index,
            scale,
        }
        | ExprKind::Offset {
            pointer,
            index,
            scale,
        }) = expr.kind
        else {
            unreachable!("it is an element")
        };
        let start = self.value(pointer)?;
        let index = self.value(index)?;

        let bytes = match index.as_int() {
            Some(index) => return Ok(displaced(start, index.wrapping_mul(scale))),
            None if scale == 1 => index,
            None => index.with_constant(BinaryOp::Mul, scale),
        };
        Ok(Exp::binop(BinaryOp::Add, start, bytes, expr.node))
    }

    pub(super) fn assignment(
        &mut self,
        id: ExprId,
        place: ExprId,
        value: ExprId,
        usage: Usage,
    ) -> Outcome<Form> {
        let place = self.place(place)?;
        let value = self.value(value)?;
        Ok(self.write(Vec::new(), place, value, usage, self.body[id].node))
    }

    /// `x += y`, `x++` and the like. The operand comes first, and the place is evaluated once.
    pub(super) fn modify(&mut self, id: ExprId, usage: Usage) -> Outcome<Form> {
        let source = self.body[id].node;
        let ExprKind::Modify {
            place,
            operand,
            value,
            yields_old,
        } = self.body[id].kind
        else {
            unreachable!("it is a modification")
        };

        let mut before = Vec::new();
        let operand = self.value(operand)?;
        let operand = self.without_effects(operand, &mut before);
        let mut place = self.place(place)?;
        if let ExpKind::Mem(access, address) = place.kind {
            let address = self.without_effects(*address, &mut before);
            place = Exp::mem(access, address, place.source);
        }

        if !yields_old || usage == Usage::Discarded {
            let new = self.modified(value, place.clone(), operand)?;
            return Ok(self.write(before, place, new, usage, source));
        }

        let old = self.keep(place.clone(), &mut before);
        let new = self.modified(value, old.clone(), operand)?;
        before.push(Stm::assign(place, new, source));
        Ok(Form::Ex(Exp::eseq(Stm::seq(before, source), old)))
    }

    /// Translates `formula`, which gives a place its new value.
    fn modified(&mut self, formula: ExprId, old_value: Exp, operand: Exp) -> Outcome<Exp> {
        let modification = Modification { old_value, operand };
        let outer = self.modification.replace(modification);
        let value = self.value(formula);
        self.modification = outer;
        value
    }

    pub(super) fn modification(&self) -> &Modification {
        let modification = self.modification.as_ref();
        modification.expect("a placeholder is inside a modification")
    }

    /// Runs `before`, and writes the place. A value that is used is not read back from memory.
    fn write(
        &mut self,
        mut before: Vec<Stm>,
        place: Exp,
        value: Exp,
        usage: Usage,
        source: NodeId,
    ) -> Form {
        if usage == Usage::Discarded {
            before.push(Stm::assign(place, value, source));
            return Form::Nx(Stm::seq(before, source));
        }

        let (value, result) = if place.as_temp().is_some() {
            (value, place.clone())
        } else {
            let kept = self.keep(value, &mut before);
            (kept.clone(), kept)
        };
        before.push(Stm::assign(place, value, source));
        Form::Ex(Exp::eseq(Stm::seq(before, source), result))
    }

    /// An expression with the same value, which may be evaluated twice.
    fn without_effects(&mut self, exp: Exp, before: &mut Vec<Stm>) -> Exp {
        let is_risky = |part: &Exp| {
            matches!(
                part.kind,
                ExpKind::Call { .. } | ExpKind::Eseq(..) | ExpKind::Mem(..)
            )
        };

        if Node::Exp(&exp).exps().any(is_risky) {
            self.keep(exp, before)
        } else {
            exp
        }
    }

    /// Moves a value to a new temporary, and gives that temporary.
    pub(super) fn keep(&mut self, value: Exp, before: &mut Vec<Stm>) -> Exp {
        let source = value.source;
        let temp = self.frame.fresh(value.ty, source);
        before.push(Stm::assign(temp.clone(), value, source));
        temp
    }
}

/// `address + offset`. Two constant offsets become one.
pub(super) fn displaced(address: Exp, offset: i64) -> Exp {
    if offset == 0 {
        return address;
    }

    if let ExpKind::Binop(BinaryOp::Add, base, earlier) = &address.kind
        && let Some(earlier) = earlier.as_int()
    {
        return displaced(Exp::clone(base), earlier.wrapping_add(offset));
    }
    address.with_constant(BinaryOp::Add, offset)
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
