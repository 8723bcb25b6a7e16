//! Finds a loop's derived induction variables: the values that are `start + step * iteration`.
//!
//! If `i` starts at 3 and steps by 1, then `4 * i` starts at 12 and steps by 4, and `a + 4 * i`
//! starts at `a + 12` and steps by 4.
//!
//! An `int` wraps, so extending it to 64 bits may break the pattern. There are three cases:
//!
//! - A counter that stops before it wraps is safe.
//! - Another signed index is trusted if every iteration accesses the address. A wrap would move
//!   that by 2³² elements, and only an overflow gets there.
//! - Another `unsigned` index is not, since C lets it go round a buffer of that size.

use rustc_hash::FxHashMap;

use crate::analysis::LoopId;
use crate::ir::{BinaryOp, Function, Op, Operand, Origin, Reg, Type, UnaryOp};
use crate::opt::loops::counter::Counter;
use crate::opt::loops::nest::Nest;
use crate::opt::loops::variables::BasicVariable;
use crate::opt::rewrite::emitter::Emitter;

/// `start + step * iteration`. Both parts are computed in the preheader.
#[derive(Clone, Copy)]
pub(super) struct Affine {
    pub(super) start: Operand,
    pub(super) step: Operand,
    /// Whether it is right only if some `int` does not wrap, which is not proved.
    pub(super) assumes_no_wrap: bool,
}

impl Affine {
    fn exact(start: Operand, step: Operand) -> Self {
        Self {
            start,
            step,
            assumes_no_wrap: false,
        }
    }

    fn is_invariant(self) -> bool {
        self.step.as_int() == Some(0)
    }
}

pub(super) type AffineValues = FxHashMap<Reg, Affine>;

/// Finds the affine values, and emits the start and the step of each in the preheader. Dead-code
/// elimination removes those that are not used.
pub(super) fn find(function: &mut Function, nest: &Nest, id: LoopId) -> AffineValues {
    let variables = BasicVariable::find_all(function, nest, id);
    let counter = Counter::find(function, nest, id, &variables);
    let mut finder = Finder {
        nest,
        id,
        safe_counter: counter.filter(|counter| counter.never_wraps(function)),
        values: AffineValues::default(),
        code: Emitter::new(function, Origin::default()),
    };

    for variable in &variables {
        let value = Affine::exact(variable.start, variable.step);
        finder.values.insert(variable.current, value);
    }

    for block in nest.own_blocks(id) {
        for index in 0..finder.code.function.blocks[block].insts.len() {
            let inst = &finder.code.function.blocks[block].insts[index];
            if let Op::Unary { dst, .. } | Op::Binary { dst, .. } = inst.op {
                finder.code.origin = inst.origin;
                finder.visit(dst, inst.op.clone());
            }
        }
    }
    finder.code.append_to(nest.preheader(id));

    // The steps of the basic variables are as cheap as they can be.
    for variable in &variables {
        finder.values.remove(&variable.next);
    }
    finder.values
}

struct Finder<'a> {
    nest: &'a Nest,
    id: LoopId,
    /// The loop's counter, if it never wraps.
    safe_counter: Option<Counter>,
    /// What has been found so far. Invariants are not listed.
    values: AffineValues,
    /// The code for the preheader.
    code: Emitter<'a>,
}

impl Finder<'_> {
    /// Notes the result `dst` of an operation, if it is affine.
    fn visit(&mut self, dst: Reg, op: Op) {
        let ty = self.code.function.regs[dst].ty;
        if ty.is_float() {
            return;
        }

        let value = match op {
            Op::Binary {
                op, left, right, ..
            } => self.binary(op, left, right, ty),
            Op::Unary { op, src, .. } => self.extension(op, src, ty),
            _ => None,
        };

        if let Some(value) = value
            && !value.is_invariant()
        {
            self.values.insert(dst, value);
        }
    }

    fn operand(&self, operand: Operand, ty: Type) -> Option<Affine> {
        if self.nest.is_invariant(self.id, operand) {
            Some(Affine::exact(operand, Operand::int(ty, 0)))
        } else {
            self.values.get(&operand.as_reg()?).copied()
        }
    }

    /// A sum or a difference of affine values is affine, and so is a product with an invariant.
    fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand, ty: Type) -> Option<Affine> {
        let left = self.operand(left, ty)?;
        let right = self.operand(right, ty)?;
        let code = &mut self.code;

        let step = match op {
            BinaryOp::Add | BinaryOp::Offset => code.binary(BinaryOp::Add, left.step, right.step),
            BinaryOp::Sub => code.binary(op, left.step, right.step),
            BinaryOp::Mul if right.is_invariant() => code.binary(op, left.step, right.start),
            BinaryOp::Mul if left.is_invariant() => code.binary(op, right.step, left.start),
            _ => return None,
        };
        Some(Affine {
            start: code.binary(op, left.start, right.start),
            step,
            assumes_no_wrap: left.assumes_no_wrap || right.assumes_no_wrap,
        })
    }

    /// The three cases at the top of this file.
    fn extension(&mut self, op: UnaryOp, src: Operand, ty: Type) -> Option<Affine> {
        let is_unsigned = match op {
            UnaryOp::SignExtend => false,
            UnaryOp::ZeroExtend => true,
            _ => return None,
        };
        let narrow = *self.values.get(&src.as_reg()?)?;

        let is_safe = self.safe_counter.is_some_and(|counter| {
            src == counter.variable.current.into() && counter.test.is_unsigned() == is_unsigned
        });
        if is_unsigned && !is_safe {
            return None;
        }

        // Even an unsigned counter may step downwards, so the step keeps its sign.
        Some(Affine {
            start: self.code.unary(op, narrow.start, ty),
            step: self.code.unary(UnaryOp::SignExtend, narrow.step, ty),
            assumes_no_wrap: !is_safe,
        })
    }
}
