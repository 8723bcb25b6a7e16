//! Value numbering for the search for paths: temporaries that compute the same expression get one
//! name.
//!
//! So two tests of `n % 2`, or of a global, are seen to be about one value. Where that is wrong,
//! because a call changed the global, a warning is lost but none is made up.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::Expression;
use crate::ir::{Function, Op, Operand, Reg, Type};

/// An expression that depends on more registers gets no name.
const MAX_INPUTS: usize = 12;

pub(super) struct Values<'a> {
    function: &'a Function,
    /// For a temporary that computes an expression, the first one that computes the same.
    names: SecondaryMap<Reg, Option<Reg>>,
    by_expression: FxHashMap<Expression, Reg>,
    expressions: FxHashMap<Reg, Expression>,
    /// For such a first one, all the registers that its value depends on.
    inputs: FxHashMap<Reg, Vec<Reg>>,
}

impl<'a> Values<'a> {
    pub(super) fn new(function: &'a Function) -> Self {
        let mut assignments = SecondaryMap::<Reg, u32>::new();
        for &reg in function.insts().flat_map(|inst| inst.op.defs()) {
            assignments[reg] += 1;
        }

        let mut values = Self {
            function,
            names: SecondaryMap::new(),
            by_expression: FxHashMap::default(),
            expressions: FxHashMap::default(),
            inputs: FxHashMap::default(),
        };
        for inst in function.insts() {
            if let &[dst] = inst.op.defs()
                && assignments[dst] == 1
                && function.regs[dst].variable.is_none()
            {
                values.give_name(dst, &inst.op);
            }
        }
        values
    }

    fn give_name(&mut self, temporary: Reg, op: &Op) {
        let op = self.renamed(op);
        let Some(expression) = Expression::of(self.function, &op) else {
            return;
        };

        let mut inputs = Vec::new();
        for reg in op.uses() {
            if let Some(indirect) = self.inputs.get(&reg) {
                inputs.extend(indirect);
            }
            inputs.push(reg);
        }

        if inputs.len() <= MAX_INPUTS {
            let name = *self.by_expression.entry(expression).or_insert(temporary);
            self.names[temporary] = Some(name);
            self.expressions.insert(name, expression);
            self.inputs.insert(name, inputs);
        }
    }

    fn renamed(&self, op: &Op) -> Op {
        let mut op = op.clone();
        op.for_each_use_mut(|reg| *reg = self.names[*reg].unwrap_or(*reg));
        op
    }

    pub(super) fn name(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Reg(reg) => self.names[reg].unwrap_or(reg).into(),
            Operand::Const(_) => operand,
        }
    }

    /// The expression that has this name.
    pub(super) fn expression(&self, name: Operand) -> Option<Expression> {
        self.expressions.get(&name.as_reg()?).copied()
    }

    /// What the operation computes, with its operands named.
    pub(super) fn computed_by(&self, op: &Op) -> Option<Expression> {
        Expression::of(self.function, &self.renamed(op))
    }

    pub(super) fn name_of(&self, expression: Expression) -> Option<Reg> {
        self.by_expression.get(&expression).copied()
    }

    pub(super) fn type_of(&self, reg: Reg) -> Type {
        self.function.regs[reg].ty
    }

    pub(super) fn is_computed_from(&self, operand: Operand, input: Reg) -> bool {
        let inputs = operand.as_reg().and_then(|reg| self.inputs.get(&reg));
        inputs.is_some_and(|inputs| inputs.contains(&input))
    }

    /// What the operation gives a new value: the registers that it assigns, or the name of what it
    /// stores over.
    pub(super) fn changed_by(&self, op: &Op) -> SmallVec<[Reg; 2]> {
        if let Op::Store { .. } = op
            && let Op::Store {
                access, address, ..
            } = self.renamed(op)
        {
            let name = self.by_expression.get(&Expression::Load(access, address));
            return name.into_iter().copied().collect();
        }

        let assigned = op.defs().iter().copied();
        assigned.filter(|&reg| self.names[reg].is_none()).collect()
    }
}
