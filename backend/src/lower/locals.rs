//! Where each local variable lives: in a register, in a slot of the frame, or, for an array of
//! variable length, in stack space that is taken when its declaration runs.
//!
//! ```before
//! void use(int *, int *);
//! void f(int n) { int fixed[4]; int varying[n]; use(fixed, varying); }
//! ```
//! ```after
//! function f(n) {
//!   slot fixed, 16 align 4
//! B0:
//!   %3: i64 = alloca 0L
//!   %1: i64 = sext n
//!   %4: i64 = mul %1, 4L
//!   varying: i64 = alloca %4 below %3
//!   %5: i64 = address [fixed]
//!   call @use(%5, varying)
//!   return
//! }
//! ```

use glassc_hir::typed::{ExprId, ExprKind, LocalId};

use super::abi::{STACK_ALIGN, Shape};
use super::place::Location;
use super::{Lowerer, Mode, Residence};
use crate::ir::{Address, Base, BinaryOp, Op, RegInfo, SlotInfo, Variable};

impl Lowerer<'_> {
    pub(super) fn choose_homes(&mut self) {
        let body = self.body;
        let residence = Residence::of(self.procedure);

        for local in self.procedure.locals() {
            let home = match Shape::of(&body[local].ty) {
                Shape::Scalar(ty) if residence.in_memory(local).is_none() => {
                    let variable = self.variable(local);
                    Location::Register(self.code.function.regs.push(RegInfo { ty, variable }))
                }
                _ => Location::Memory(self.home_in_memory(local)),
            };
            self.homes[local.index()] = Some(home);
        }
    }

    /// The home of one of the function's own locals.
    pub(super) fn home(&self, local: LocalId) -> Location {
        self.homes[local.index()].expect("the function declares it")
    }

    /// Tells the nested functions of the variables whose addresses are known from the start.
    pub(super) fn publish_fixed_addresses(&mut self) {
        for local in self.procedure.captured() {
            if !self.body[local].ty.has_variable_size() {
                self.publish_address(local);
            }
        }
    }

    fn home_in_memory(&mut self, id: LocalId) -> Address {
        if let Some(address) = self.home_in_record(id) {
            return address;
        }

        let local = &self.body[id];
        let variable = self.variable(id);
        if local.ty.has_variable_size() {
            let pointer = RegInfo {
                ty: self.code.word,
                variable,
            };
            return Address::new(Base::Reg(self.code.function.regs.push(pointer)));
        }

        let size = local.ty.size().unwrap_or(0);
        self.code.aligned_slot(SlotInfo {
            size,
            align: local.align.max(1),
            variable,
        })
    }

    /// A compound literal is a local with no name, and is no variable.
    pub(super) fn variable(&self, local: LocalId) -> Option<Variable> {
        let name = &self.body[local].name;
        (!name.is_empty()).then(|| Variable {
            name: name.clone(),
            local: Some(local),
        })
    }

    /// For a declaration with no initialiser: checked code notes that the variable has no value.
    pub(super) fn forget(&mut self, local: LocalId) {
        let base = match self.home(local) {
            Location::Register(reg) => Base::Reg(reg),
            Location::Memory(address) if matches!(address.base, Base::Slot(_)) => address.base,
            _ => return,
        };

        if self.mode == Mode::Checked && self.code.is_open() {
            self.code.at(self.body[local].node);
            self.code.push(Op::Forget(base));
        }
    }

    /// Notes where the stack ends, so that arrays of variable length can give their space back.
    /// None may if the function calls `alloca`, whose memory lasts until the function returns.
    pub(super) fn mark_stack_top(&mut self) {
        let procedure = self.procedure;
        let has_arrays = (procedure.locals()).any(|local| self.body[local].ty.has_variable_size());
        let calls_alloca = || {
            procedure
                .exprs()
                .any(|(_, expr)| matches!(expr.kind, ExprKind::Alloca(_)))
        };

        if has_arrays && !calls_alloca() {
            let nothing = self.code.word_constant(0);
            self.stack_top = Some(self.code.alloca(nothing));
        }
    }

    /// Puts an array of variable length under the one that encloses it. This frees the arrays
    /// whose scopes have ended.
    pub(super) fn allocate(&mut self, local: LocalId, size: ExprId) {
        let mut size = self.value(size).scalar();
        let align = self.body[local].align;
        let Base::Reg(array) = self.home(local).address().base else {
            unreachable!("its home is a pointer")
        };
        self.code.at(self.body[local].node);

        let is_over_aligned = align > STACK_ALIGN;
        let mut dst = array;
        if is_over_aligned {
            size = self.code.immediate(BinaryOp::Add, size, align as i64);
            dst = self.code.function.temporary(self.code.word);
        }

        let below = self.stack_top;
        self.code.push(Op::Alloca { dst, size, below });
        if below.is_some() {
            self.stack_top = Some(dst);
        }

        if is_over_aligned {
            let aligned = self.code.align_up(dst.into(), align);
            self.code.assign(array, aligned);
        }
        self.publish_address(local);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
