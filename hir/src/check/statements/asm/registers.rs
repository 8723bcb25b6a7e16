//! The registers that a program chooses itself: clobbers, and variables such as
//! `register long code asm("a7")`.
//!
//! As in gcc, such a variable is sure to be in its register only while it is an operand of an
//! `asm`. Elsewhere it is a variable like any other.

use rustc_hash::FxHashMap;

use crate::asm::{Bank, Operand, Register, Statement};
use crate::check::Checker;
use crate::typed::{ExprId, ExprKind, LocalId};
use crate::{Code, NodeId, surface};

/// What one function has said about registers.
#[derive(Default)]
pub(crate) struct NamedRegisters {
    variables: FxHashMap<LocalId, Register>,
    /// The first statement that uses `s0`.
    frame_pointer_use: Option<NodeId>,
}

#[derive(Default)]
pub(super) struct Clobbers {
    pub(super) registers: Vec<Register>,
    pub(super) has_memory: bool,
}

impl Checker<'_> {
    /// The `asm("a7")` in the declaration of a `register` variable.
    pub(crate) fn name_register(&mut self, local: LocalId, name: &surface::Expr) -> Option<()> {
        let text = self.asm_string(name)?;
        let register = self.register_named(&text, name.node)?;
        if !register.is_general() {
            return self.unsupported_asm(name.node, &format!("a variable in `{register}`"));
        }

        self.flow.registers.variables.insert(local, register);
        Some(())
    }

    /// The register of an operand that is such a variable.
    pub(super) fn register_of(&self, expr: ExprId) -> Option<Register> {
        match self.body[expr].kind {
            ExprKind::Local(local) => self.flow.registers.variables.get(&local).copied(),
            // A cast that changes no bit leaves the value where it is.
            ExprKind::Convert { operand, .. } => {
                let (from, to) = (&self.body[operand].ty, &self.body[expr].ty);
                let keeps_bits = from.size() == to.size() && from.is_float() == to.is_float();
                self.register_of(operand).filter(|_| keeps_bits)
            }
            _ => None,
        }
    }

    fn register_named(&mut self, name: &str, node: NodeId) -> Option<Register> {
        Register::named(name.trim_start_matches('%'))
            .or_else(|| self.bad_asm(node, format!("RISC-V has no register `{name}`")))
    }

    pub(super) fn asm_clobbers(&mut self, written: &[surface::Expr]) -> Option<Clobbers> {
        let mut clobbers = Clobbers::default();
        for clobber in written {
            match self.asm_string(clobber)?.as_str() {
                "memory" => clobbers.has_memory = true,
                // RISC-V has no condition codes.
                "cc" => {}
                name => {
                    // The compiler keeps nothing in the others, and nor does gcc restore them.
                    let register = self.register_named(name, clobber.node)?;
                    if register.is_general() || register == Register::RETURN_ADDRESS {
                        clobbers.registers.push(register);
                    }
                }
            }
        }
        Some(clobbers)
    }

    /// Checks that every operand can have a register. `None` after an error.
    pub(super) fn check_asm_registers(&mut self, asm: &Statement, node: NodeId) -> Option<()> {
        if let Some(message) = self.register_conflict(asm) {
            return self.bad_asm(node, message);
        }
        if !has_enough_registers(asm, Bank::Int) || !has_enough_registers(asm, Bank::Float) {
            return self.bad_asm(node, "this `asm` needs more registers than there are");
        }

        let mut chosen = asm.template.chosen_registers();
        if chosen.any(|register| register == Register::FRAME_POINTER) {
            self.flow.registers.frame_pointer_use.get_or_insert(node);
        }
        Some(())
    }

    fn register_conflict(&self, asm: &Statement) -> Option<String> {
        let operands = &asm.template.operands;
        let input = |position: usize| Some(&self.body[asm.bindings[position].input?].kind);

        for (position, operand) in operands.iter().enumerate() {
            let Some(register) = operand.fixed else {
                continue;
            };
            if register.bank() != operand.bank {
                return Some(format!(
                    "`{register}` does not fit its operand's constraint"
                ));
            }
            if asm.template.clobbers.contains(&register) {
                return Some(format!("`{register}` is both an operand and a clobber"));
            }

            for (earlier, other) in operands[..position].iter().enumerate() {
                let both_write = operand.is_written && other.is_written;
                let reads_differ =
                    operand.is_read && other.is_read && input(earlier) != input(position);
                if other.fixed == Some(register) && (both_write || reads_differ) {
                    return Some(format!("two operands need `{register}` at once"));
                }
            }
        }
        None
    }

    /// At the end of a function: if its stack grows as it runs, `s0` must point to its frame.
    /// Its locals and expressions start at these positions.
    pub(crate) fn report_lost_frame_pointer(&mut self, first_local: usize, first_expr: usize) {
        let Some(node) = self.flow.registers.frame_pointer_use else {
            return;
        };

        let body = &self.body;
        let has_array =
            (body.locals[first_local..].iter()).any(|local| local.ty.has_variable_size());
        let calls_alloca =
            (body.exprs[first_expr..].iter()).any(|expr| matches!(expr.kind, ExprKind::Alloca(_)));

        if has_array || calls_alloca {
            let message = "this `asm` cannot use `s0`, which a function with `alloca` or an array \
                           of variable length needs for its frame";
            self.report(Code::BadAsm, node, message);
        }
    }
}

/// An input and an output may share a register, unless the output is an early clobber.
fn has_enough_registers(asm: &Statement, bank: Bank) -> bool {
    let template = &asm.template;
    let count = |is_counted: fn(Operand) -> bool| {
        let operands = template.operands.iter().copied();
        operands
            .filter(|&operand| {
                operand.bank == bank && operand.fixed.is_none() && is_counted(operand)
            })
            .count()
    };

    // An `asm goto` takes one more, to tell where it jumped.
    let for_labels = usize::from(bank == Bank::Int && !asm.labels.is_empty());
    let at_start = count(Operand::is_busy_at_start);
    let at_end = count(|operand| operand.is_written);

    let is_free =
        |&register: &Register| template.chosen_registers().all(|chosen| chosen != register);
    at_start.max(at_end) + for_labels <= Register::for_operands(bank).filter(is_free).count()
}
