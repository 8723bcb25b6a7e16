//! Lets a view see the code after each stage, and tells it what the IR calls each register.

use cranelift_entity::EntityRef;

use super::Entry;
use crate::ir::{self, Names, RegInfo, Type};
use crate::machine::{Function, Reg};

/// It is called with the name of each stage, and its result.
pub type Watch<'a> = &'a mut dyn FnMut(&'static str, Snapshot<'_>);

#[derive(Clone, Copy)]
pub enum Snapshot<'a> {
    Blocks(&'a Function),
    /// The function's blocks have become this list.
    Listed(&'a Function, &'a [Entry]),
}

/// A function on its way through the stages.
pub(super) struct Watched<'a> {
    pub(super) function: Function,
    /// It is empty until the blocks become a list.
    pub(super) entries: Vec<Entry>,
    watch: Watch<'a>,
}

impl<'a> Watched<'a> {
    pub(super) fn selected(function: Function, watch: Watch<'a>) -> Self {
        watch("select", Snapshot::Blocks(&function));
        Self {
            function,
            entries: Vec::new(),
            watch,
        }
    }

    /// `name` is what `--pass` calls the stage. No other stage, and no pass on the IR, may have it.
    pub(super) fn run<T>(
        &mut self,
        name: &'static str,
        stage: impl FnOnce(&mut Function) -> T,
    ) -> T {
        let result = stage(&mut self.function);
        (self.watch)(name, Snapshot::Blocks(&self.function));
        result
    }

    /// The same for a stage that works on the list.
    pub(super) fn run_on_list(
        &mut self,
        name: &'static str,
        stage: impl FnOnce(&mut Vec<Entry>, &mut Function),
    ) {
        stage(&mut self.entries, &mut self.function);
        (self.watch)(name, Snapshot::Listed(&self.function, &self.entries));
    }
}

/// Names each virtual register as the IR names its value.
pub struct ValueNames {
    pub(super) source: ir::Function,
    /// The virtual register of each register of `source`, or `zero` if it has none.
    pub(super) virtuals: Vec<Reg>,
}

impl ValueNames {
    /// A name for each register of `function`, which is a later version of the selected code.
    ///
    /// - The upper half of the pair `x` is `x.hi`.
    /// - A register that the code generator made is named as if a pass had added it to the IR.
    pub fn of(&self, function: &Function) -> Vec<String> {
        let mut source = self.source.clone();
        let mut values = vec![None; function.reg_count()];
        for (index, reg) in self.virtuals.iter().enumerate() {
            let value = ir::Reg::new(index);
            if reg.is_virtual() {
                values[reg.index()] = Some((value, ""));
                if source.regs[value].ty == Type::I64 && function.word() == Type::I32 {
                    values[reg.index() + 1] = Some((value, ".hi"));
                }
            }
        }

        for reg in function.virtual_regs() {
            values[reg.index()].get_or_insert_with(|| {
                let ty = function[reg].ty;
                let variable = function[reg].variable.clone();
                (source.regs.push(RegInfo { ty, variable }), "")
            });
        }

        let names = Names::new(&source);
        let name = |reg: Reg| match values[reg.index()] {
            Some((value, half)) => format!("{}{half}", names.reg(value)),
            None => reg.to_string(),
        };
        function.regs().map(name).collect()
    }
}
