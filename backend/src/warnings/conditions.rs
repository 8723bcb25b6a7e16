//! What must hold for control to go on along a path, and how an assignment before it changes that.
//!
//! Temporaries that compute the same expression get one name, so that two tests of `n % 2` or of a global are seen to be
//! about one value. Where that is wrong, because a call changed the global, a warning is lost but none is made up.

use std::cmp::Ordering;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::Expression;
use crate::ir::{Const, Function, Op, Operand, Reg, Test};

/// More are not remembered. Those nearest to the end of the path matter most.
const MAX_CONDITIONS: usize = 12;
const MAX_INPUTS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Condition {
    left: Reg,
    test: Test,
    right: Operand,
}

/// They all hold, and do not contradict each other.
#[derive(Clone, Default)]
pub(super) struct Conditions(SmallVec<[Condition; 4]>);

/// No run takes the path.
pub(super) struct Contradiction;

pub(super) struct Values<'a> {
    function: &'a Function,
    /// For a temporary that computes an expression, the first one that computes the same.
    names: SecondaryMap<Reg, Option<Reg>>,
    by_expression: FxHashMap<Expression, Reg>,
    /// For such a first one, all the registers that its value depends on.
    inputs: FxHashMap<Reg, Vec<Reg>>,
}

impl<'a> Values<'a> {
    pub(super) fn new(function: &'a Function) -> Self {
        let mut assignments = SecondaryMap::<Reg, u32>::new();
        function
            .insts()
            .flat_map(|inst| inst.op.defs())
            .for_each(|&reg| assignments[reg] += 1);
        let (names, by_expression, inputs) = Default::default();
        let mut this = Self {
            function,
            names,
            by_expression,
            inputs,
        };
        for inst in function.insts() {
            let &[dst] = inst.op.defs() else { continue };
            let op = this.renamed(&inst.op);
            let is_plain_temporary = assignments[dst] == 1 && function.regs[dst].variable.is_none();
            let Some(expression) = Expression::of(function, &op).filter(|_| is_plain_temporary)
            else {
                continue;
            };
            let mut inputs = Vec::new();
            op.for_each_use(|reg| {
                inputs.extend(this.inputs.get(reg).into_iter().flatten().chain([reg]))
            });
            if inputs.len() <= MAX_INPUTS {
                let name = *this.by_expression.entry(expression).or_insert(dst);
                this.names[dst] = Some(name);
                this.inputs.insert(name, inputs);
            }
        }
        this
    }

    fn renamed(&self, op: &Op) -> Op {
        let mut op = op.clone();
        op.for_each_use_mut(|reg| *reg = self.names[*reg].unwrap_or(*reg));
        op
    }

    fn name(&self, operand: Operand) -> Operand {
        operand
            .as_reg()
            .and_then(|reg| self.names[reg])
            .map_or(operand, Operand::Reg)
    }

    fn is_computed_from(&self, operand: Operand, input: Reg) -> bool {
        operand
            .as_reg()
            .and_then(|reg| self.inputs.get(&reg))
            .is_some_and(|inputs| inputs.contains(&input))
    }

    /// What the operation gives a new value: the registers that it assigns, or the name of what it stores over.
    fn changed_by(&self, op: &Op) -> SmallVec<[Reg; 2]> {
        if let Op::Store { .. } = op
            && let Op::Store {
                access, address, ..
            } = self.renamed(op)
        {
            return self
                .by_expression
                .get(&Expression::Load(access, address))
                .copied()
                .into_iter()
                .collect();
        }
        op.defs()
            .iter()
            .copied()
            .filter(|&reg| self.names[reg].is_none())
            .collect()
    }
}

impl Conditions {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether every path that satisfies `other` satisfies these.
    pub(super) fn is_subset_of(&self, other: &Self) -> bool {
        self.0.iter().all(|condition| other.0.contains(condition))
    }

    pub(super) fn keep_common(&mut self, other: &Self) {
        self.0.retain(|condition| other.0.contains(condition));
    }

    /// NaN is ignored, so that `x < y` and `x >= y` cover all cases.
    pub(super) fn require(
        &mut self,
        values: &Values<'_>,
        left: Operand,
        test: Test,
        right: Operand,
    ) -> Result<(), Contradiction> {
        let (left, right) = (values.name(left), values.name(right));
        let (left, test, right) = if left <= right {
            (left, test, right)
        } else {
            (right, test.swapped(), left)
        };
        let new = match (left, right) {
            (Operand::Reg(left), _) => Condition { left, test, right },
            (Operand::Const(left), _) => {
                return right
                    .as_const()
                    .filter(|&right| test.evaluate(left, right))
                    .map(drop)
                    .ok_or(Contradiction);
            }
        };
        if !self.0.contains(&new) {
            self.0.push(new);
            if !self.can_hold(new) {
                return Err(Contradiction);
            }
            self.0.truncate(MAX_CONDITIONS);
        }
        Ok(())
    }

    /// Whether some value of its left side satisfies `new` along with the others.
    fn can_hold(&self, new: Condition) -> bool {
        let on_same = || self.0.iter().filter(|it| it.left == new.left);
        let Some(Const { ty, .. }) = new.right.as_const().filter(|it| !it.ty.is_float()) else {
            let is_comparable = |it: &&Condition| {
                it.right == new.right
                    && (it.test.is_unsigned() == new.test.is_unsigned()
                        || [it.test, new.test]
                            .iter()
                            .any(|it| matches!(it, Test::Eq | Test::Ne)))
            };
            let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
            return orders.into_iter().any(|order| {
                on_same()
                    .filter(is_comparable)
                    .all(|it| it.test.accepts(Some(order)))
            });
        };
        // If any value does, then one at or next to a bound does.
        let bounds = || on_same().filter_map(|it| Some((it.test, it.right.as_const()?)));
        let mut candidates = bounds().flat_map(|(_, bound)| {
            [0, 1, -1].map(|step| Const::new(ty, bound.bits.wrapping_add(step)))
        });
        candidates.any(|value| bounds().all(|(test, bound)| test.evaluate(value, bound)))
    }

    /// Turns what must hold after the operation into what must hold before it, or into less.
    pub(super) fn step_back(&mut self, values: &Values<'_>, op: &Op) -> Result<(), Contradiction> {
        for changed in values.changed_by(op) {
            self.0.retain(|it| {
                ![it.left.into(), it.right]
                    .iter()
                    .any(|&side| values.is_computed_from(side, changed))
            });
            let is_about = |it: &Condition| it.left == changed || it.right == changed.into();
            let affected: SmallVec<[_; 4]> = self.0.iter().copied().filter(is_about).collect();
            self.0.retain(|it| !is_about(it));
            for Condition { left, test, right } in affected {
                match *op {
                    Op::Copy { src: new, .. } | Op::Store { value: new, .. } => {
                        let [left, right] = [left.into(), right]
                            .map(|it| if it == changed.into() { new } else { it });
                        self.require(values, left, test, right)?;
                    }
                    Op::Compare {
                        test: compared,
                        left: a,
                        right: b,
                        ..
                    } => {
                        let Some(bound) = right.as_const() else {
                            continue;
                        };
                        match [0, 1].map(|bit| {
                            test.evaluate(Const::new(values.function.regs[left].ty, bit), bound)
                        }) {
                            [false, false] => return Err(Contradiction),
                            [false, true] => self.require(values, a, compared, b)?,
                            [true, false] => self.require(values, a, compared.negated(), b)?,
                            [true, true] => {}
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
