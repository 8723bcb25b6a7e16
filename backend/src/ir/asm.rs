//! Inline assembly in the IR. It reads all its inputs, and then writes all its outputs.
//!
//! ```text
//! %1: i64 = asm volatile "csrrw %0, mscratch, %1" (0: out, 1: in value)
//! ```

use std::sync::Arc;

use glassc_hir::asm::{Register, Template};

use super::{Function, Op, Operand, Origin, Reg};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Asm {
    pub template: Arc<Template>,
    /// One for each of the template's operands that is read.
    pub inputs: Vec<Operand>,
    /// One for each that is written. An integer is a whole word.
    pub outputs: Vec<Reg>,
}

impl Function {
    pub(crate) fn asm_templates(&self) -> impl Iterator<Item = &Template> {
        self.insts().filter_map(|inst| match &inst.op {
            Op::Asm(asm) => Some(&*asm.template),
            _ => None,
        })
    }

    /// Where an `asm` still needs a constant for an operand.
    pub(crate) fn awaited_constants(&self) -> impl Iterator<Item = Origin> {
        self.insts().filter_map(|inst| match &inst.op {
            Op::Asm(asm) if asm.template.awaits_constant() => Some(inst.origin),
            _ => None,
        })
    }

    /// Whether no pass may change the function, or copy it into another.
    ///
    /// - `longjmp` comes back along an edge that the graph lacks, so no analysis would be right.
    /// - Many passes copy code, and an `asm` that defines a label must stand only once.
    /// - A float operation depends on the rounding mode, which the IR does not show.
    pub(crate) fn must_stay_as_written(&self) -> bool {
        self.calls_setjmp()
            || self.touches_float_environment()
            || self.asm_templates().any(Template::defines_name)
    }

    /// Whether an `asm` uses `s0`, which a caller may need for its frame.
    pub(crate) fn takes_frame_pointer(&self) -> bool {
        self.asm_templates()
            .flat_map(Template::chosen_registers)
            .any(|register| register == Register::FRAME_POINTER)
    }
}
