//! The effects of each call in a function. The program is asked once about each callee.

use cranelift_entity::SecondaryMap;

use super::effects::{Effects, UNKNOWN};
use super::program::Program;
use crate::ir::{Call, Callee, Function, Global, Op};

pub(crate) struct Callees<'a> {
    /// `None` for a global that the function does not call.
    effects: SecondaryMap<Global, Option<&'a Effects>>,
}

impl<'a> Callees<'a> {
    pub(crate) fn new(function: &Function, program: &'a dyn Program) -> Self {
        let mut effects = SecondaryMap::<Global, Option<&Effects>>::new();

        for inst in function.insts() {
            if let Op::Call(call) = &inst.op
                && let Callee::Direct(global) = call.callee
                && effects[global].is_none()
            {
                let facts = program.function(&function.globals[global].name);
                effects[global] = Some(facts.map_or(&UNKNOWN, |facts| &facts.effects));
            }
        }
        Self { effects }
    }

    /// Whether the function calls `global` by its name.
    pub(crate) fn contains(&self, global: Global) -> bool {
        self.effects[global].is_some()
    }

    pub(crate) fn effects(&self, call: &Call) -> &'a Effects {
        match call.callee {
            Callee::Direct(global) => self.effects[global].unwrap_or(&UNKNOWN),
            Callee::Indirect(_) => &UNKNOWN,
        }
    }
}
