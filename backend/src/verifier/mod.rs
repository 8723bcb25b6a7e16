//! The verifier: checks the invariants of the IR that every pass relies on and must keep.
//!
//! For `b = add a, 1L`, where `a` is an `i32`, it says "B0: `b = add a, 1L` has the wrong types".

mod ssa;
mod types;

use self::types::TypeChecker;
use crate::ir::{BasicBlock, Block, Function, Names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A register may be assigned many times, and there are no phis.
    ThreeAddress,
    /// Each register has one definition, which dominates its uses. A phi has one source for each
    /// predecessor.
    Ssa,
}

/// The error names the first block and instruction that is wrong.
pub fn verify(function: &Function, form: Form) -> Result<(), String> {
    if function.blocks.is_empty() {
        return Err("there is no entry block".into());
    }

    for (block, code) in &function.blocks {
        let place = |fault| format!("{block}: {fault}");
        verify_instructions(function, code, form).map_err(place)?;
        verify_exit(function, code).map_err(place)?;
    }

    match form {
        Form::ThreeAddress => Ok(()),
        Form::Ssa => ssa::verify(function),
    }
}

fn verify_instructions(function: &Function, code: &BasicBlock, form: Form) -> Result<(), String> {
    let allowed_phis = match form {
        Form::ThreeAddress => 0,
        Form::Ssa => code.phi_count(),
    };

    for (index, inst) in code.insts.iter().enumerate() {
        let op = &inst.op;
        let uses = op.uses();
        if !op
            .defs()
            .iter()
            .chain(&uses)
            .all(|&reg| function.regs.is_valid(reg))
        {
            return Err(format!(
                "instruction {index} names a register that does not exist"
            ));
        }

        let text = || Names::new(function).op(op);
        if op.is_phi() && index >= allowed_phis {
            return Err(format!("`{}` is out of place", text()));
        }
        if !TypeChecker::new(function).op(op) {
            return Err(format!("`{}` has the wrong types", text()));
        }
    }
    Ok(())
}

fn verify_exit(function: &Function, code: &BasicBlock) -> Result<(), String> {
    let text = || Names::new(function).exit(&code.exit);
    let is_target = |to: Block| to != Function::ENTRY && function.blocks.is_valid(to);

    if !code.exit.successors().into_iter().all(is_target) {
        return Err(format!("`{}` leads to the entry or to no block", text()));
    }
    if !TypeChecker::new(function).exit(&code.exit) {
        return Err(format!("`{}` has the wrong types", text()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Form, verify};
    use crate::ir::parse;

    fn fault_in(body: &str, form: Form) -> String {
        let function = parse(&format!("function f(a) {{\nB0:\n{body}\n}}")).unwrap();
        verify(&function, form).unwrap_err()
    }

    #[test]
    fn a_faulty_instruction_is_quoted() {
        let cases = [
            (
                "b = add a, 1L\nreturn",
                "B0: `b = add a, 1L` has the wrong types",
            ),
            ("b = phi()\nreturn", "B0: `b = phi()` is out of place"),
            ("goto B7", "B0: `goto B7` leads to the entry or to no block"),
        ];

        for (body, fault) in cases {
            assert_eq!(fault_in(body, Form::ThreeAddress), fault);
        }
    }

    #[test]
    fn ssa_form_has_further_rules() {
        let cases = [
            ("a = 1\nreturn", "B0: `a` is defined twice"),
            (
                "b = c\nc = 1\nreturn",
                "B0: no definition of `c` dominates its use",
            ),
            (
                "goto B1\nB1:\nb = phi(B1: a)\nreturn",
                "B1: the phi of `b` does not match the predecessors",
            ),
        ];

        for (body, fault) in cases {
            assert_eq!(fault_in(body, Form::Ssa), fault);
        }
    }
}
