//! The meaning of a tree, as three-address code. Operands are evaluated from left to right.

use glassc_hir::Target;

use super::assembler::Assembler;
use crate::ir::{Callee, Function, Op, Operand, Type};
use crate::tree::frame::Frame;
use crate::tree::language::{Exp, ExpKind, Stm, StmKind};

pub(super) fn meaning(statements: &[Stm], frame: &Frame, target: Target) -> Function {
    let mut code = Assembler::new(frame, target, |ty| ty);
    for statement in statements {
        execute(statement, &mut code);
    }
    code.finish()
}

fn execute(statement: &Stm, code: &mut Assembler<'_>) {
    match &statement.kind {
        StmKind::Move(destination, value) => assign(destination, value, code),
        StmKind::Exp(value) if value.is_call() => _ = call(value, None, code),
        StmKind::Exp(value) => _ = evaluate(value, code),
        StmKind::Jump(label) => code.jump(*label),
        StmKind::Label(label) => code.label(*label),
        StmKind::Cjump(cjump) => {
            let left = evaluate(&cjump.left, code);
            let right = evaluate(&cjump.right, code);
            code.branch(cjump.test, left, right, cjump.if_true);
            code.jump(cjump.if_false);
        }
        StmKind::Seq(statements) => {
            for statement in statements {
                execute(statement, code);
            }
        }
    }
}

fn assign(destination: &Exp, value: &Exp, code: &mut Assembler<'_>) {
    assert_eq!(destination.ty, value.ty);

    match &destination.kind {
        ExpKind::Temp(temp) => {
            let value = evaluate(value, code);
            code.write(*temp, value);
        }
        ExpKind::Mem(access, address) => {
            let address = evaluate(address, code);
            let value = evaluate(value, code);
            code.store(*access, value, address, 0);
        }
        _ => panic!("a destination is a `TEMP` or a `MEM`"),
    }
}

fn evaluate(exp: &Exp, code: &mut Assembler<'_>) -> Operand {
    match &exp.kind {
        ExpKind::Const(constant) => (*constant).into(),
        ExpKind::Name(name) => code.symbol(name),
        ExpKind::Temp(temp) => {
            // A copy, since an operand to the right may write the temporary.
            let src = code.read(*temp);
            code.compute(exp.ty, |dst| Op::Copy { dst, src })
        }
        ExpKind::Binop(op, left, right) => {
            let left = evaluate(left, code);
            let right = evaluate(right, code);
            code.binary(*op, left, right)
        }
        ExpKind::Unop(op, operand) => {
            let operand = evaluate(operand, code);
            code.unary(*op, operand, exp.ty)
        }
        ExpKind::Mem(access, address) => {
            let address = evaluate(address, code);
            code.load(*access, address, 0)
        }
        ExpKind::Call { .. } => call(exp, Some(exp.ty), code).unwrap(),
        ExpKind::Eseq(first, value) => {
            execute(first, code);
            evaluate(value, code)
        }
    }
}

fn call(exp: &Exp, result: Option<Type>, code: &mut Assembler<'_>) -> Option<Operand> {
    let ExpKind::Call { operands, fixed } = &exp.kind else {
        unreachable!("it is a call")
    };

    let callee = match &operands[0].kind {
        ExpKind::Name(name) => code.direct_callee(name),
        _ => Callee::Indirect(evaluate(&operands[0], code)),
    };
    let arguments = operands[1..].iter();
    let arguments = arguments.map(|argument| evaluate(argument, code)).collect();
    code.call(callee, arguments, *fixed, result)
}
