//! Words for what constant propagation knows, such as "`n` is 0 here".

use glassc_hir::Ty;

use super::{Flow, source};
use crate::analysis::Constants;
use crate::ir::{Const, Operand, Type};

/// The end of a message, such as ": `n` is 0 here", for the operands that are variables.
pub(super) fn because(flow: &Flow<'_>, operands: &[Operand], known: &Constants) -> String {
    let describe = |&operand: &Operand| {
        let local = &flow.body[source::local_of(flow.function, operand.as_reg()?)?];
        let value = spelled(known.value(operand)?, &local.ty);
        Some(format!("`{}` is {value}", local.name))
    };

    let mut facts: Vec<_> = operands.iter().filter_map(describe).collect();
    facts.dedup();
    if facts.is_empty() {
        return String::new();
    }
    format!(": {} here", facts.join(" and "))
}

/// The constant as a value of a source type.
pub(crate) fn spelled(value: Const, ty: &Ty) -> String {
    match value.ty {
        Type::F32 => format!("{:?}", value.as_float() as f32),
        Type::F64 => format!("{:?}", value.as_float()),
        _ if ty.is_signed() => value.bits.to_string(),
        _ => value.unsigned().to_string(),
    }
}
