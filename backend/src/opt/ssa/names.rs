//! When two registers become one, the name that means most to the user survives.

use crate::ir::{Function, Reg};

/// From the least useful name to the most useful.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameRank {
    Temporary,
    InlinedVariable,
    OwnVariable,
}

impl NameRank {
    pub(super) fn of(reg: Reg, function: &Function) -> Self {
        match &function.regs[reg].variable {
            None => Self::Temporary,
            Some(variable) if variable.local.is_none() => Self::InlinedVariable,
            Some(_) => Self::OwnVariable,
        }
    }
}
