//! Initialisers of local variables. What no part gives is cleared, by a loop if it is long.
//!
//! ```before
//! void f(int n) { int a[100] = { n }; }
//! ```
//! ```after
//! function f(n)
//! # a is at %FP - 400
//! SEQ(
//!   MOVE(MEM(BINOP(PLUS, TEMP %FP, CONST -400)), TEMP n),
//!   SEQ(
//!     MOVE(TEMP %1, BINOP(PLUS, TEMP %FP, CONST -396)),
//!     LABEL L1,
//!     MOVE(MEM(TEMP %1), CONST 0),
//!     MOVE(TEMP %1, BINOP(PLUS, TEMP %1, CONST 4)),
//!     CJUMP(ULT, TEMP %1, TEMP %FP, L1, L2),
//!     LABEL L2))
//! ```

use std::ops::Range;

use glassc_hir::typed::{ExprKind, InitPart, Initializer, LocalId};
use rustc_hash::FxHashSet;

use super::forms::compare;
use super::place::displaced;
use super::{Outcome, Translator, scalar};
use crate::ir::{Access, Test, Type};
use crate::tree::Refusal;
use crate::tree::language::{Exp, Stm};

/// A gap that needs more stores than this is cleared by a loop.
const MOST_STORES: u64 = 4;

impl Translator<'_> {
    pub(super) fn initialise(&mut self, id: LocalId, initializer: &Initializer) -> Outcome<Stm> {
        let local = &self.body[id];
        if !local.ty.is_scalar() {
            return self.initialise_aggregate(id, &initializer.parts);
        }

        let place = self.variable(id, local.node)?;
        let value = match initializer.parts.last() {
            Some(part) => self.value(part.value)?,
            None => Exp::constant(place.ty, 0, local.node),
        };
        Ok(Stm::assign(place, value, local.node))
    }

    fn initialise_aggregate(&mut self, id: LocalId, parts: &[InitPart]) -> Outcome<Stm> {
        let body = self.body;
        let local = &body[id];
        let size = local.ty.size().unwrap_or(0);

        let mut statements = Vec::new();
        let mut covered = 0;
        let mut evaluated = FxHashSet::default();
        for part in parts {
            let expr = &body[part.value];
            if part.bits.is_some() {
                return Err(Refusal::new("a bit-field", expr.node));
            }
            if body.constant(part.value).is_none() && !evaluated.insert(part.value) {
                let what = "a range of elements whose value is not a number";
                return Err(Refusal::new(what, expr.node));
            }

            statements.push(self.clear(id, covered..part.offset));
            let end = self.store_part(id, part, &mut statements)?;
            covered = covered.max(end);
        }

        statements.push(self.clear(id, covered..size));
        Ok(Stm::seq(statements, local.node))
    }

    /// Gives the offset at which the part ends.
    fn store_part(&mut self, id: LocalId, part: &InitPart, code: &mut Vec<Stm>) -> Outcome<u64> {
        let expr = &self.body[part.value];
        let ExprKind::String(bytes) = &expr.kind else {
            let access = scalar(&expr.ty, expr.node)?;
            let value = self.value(part.value)?;
            code.push(self.store(id, part.offset, access, value));
            return Ok(part.offset + access.bytes());
        };

        // The array may be too short for the string's terminator.
        let length = expr.ty.size().unwrap_or(0).min(bytes.len() as u64);
        let end = (part.offset + length).min(self.body[id].ty.size().unwrap_or(0));
        for (offset, &byte) in (part.offset..end).zip(bytes.iter()) {
            let value = Exp::constant(Type::I32, byte.into(), expr.node);
            code.push(self.store(id, offset, Access::U8, value));
        }
        Ok(end)
    }

    fn store(&self, id: LocalId, offset: u64, access: Access, value: Exp) -> Stm {
        let source = value.source;
        let address = displaced(self.local_address(id, source), offset as i64);
        Stm::assign(Exp::mem(access, address, source), value, source)
    }

    fn clear(&mut self, id: LocalId, gap: Range<u64>) -> Stm {
        let local = &self.body[id];
        let source = local.node;
        let zero = Exp::constant(Type::I32, 0, source);

        let bounds = [local.align, gap.start, gap.end];
        let is_aligned = bounds.iter().all(|bytes| bytes.is_multiple_of(4));
        let access = if is_aligned {
            Access::Whole(Type::I32)
        } else {
            Access::U8
        };

        if gap.end <= gap.start + MOST_STORES * access.bytes() {
            let offsets = gap.step_by(access.bytes() as usize);
            let stores = offsets.map(|offset| self.store(id, offset, access, zero.clone()));
            return Stm::seq(stores.collect(), source);
        }

        let object = self.local_address(id, source);
        let start = displaced(object.clone(), gap.start as i64);
        let end = displaced(object, gap.end as i64);
        let cursor = self.frame.fresh(self.frame.word, source);
        let next = displaced(cursor.clone(), access.bytes() as i64);
        let again = self.frame.new_label();
        let finished = self.frame.new_label();

        let statements = vec![
            Stm::assign(cursor.clone(), start, source),
            Stm::label(again, source),
            Stm::assign(Exp::mem(access, cursor.clone(), source), zero, source),
            Stm::assign(cursor.clone(), next, source),
            compare(Test::LtUnsigned, cursor, end, source)(again, finished),
            Stm::label(finished, source),
        ];
        Stm::seq(statements, source)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
