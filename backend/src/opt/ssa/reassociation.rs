//! Reassociation: reads a tree of integer sums, differences and constant multiples as one linear form, and writes it
//! anew if that is cheaper.
//!
//! Like terms cancel, and the terms that a loop does not change are summed first, where code motion can take them.

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{BinaryOp, Block, Const, Function, Op, Operand, Reg, Type, UnaryOp};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const REASSOCIATION: Pass = Pass::new("reassociation", run);

const MOST_TERMS: usize = 8;

#[derive(Clone, Default)]
struct Linear {
    terms: SmallVec<[(Reg, i64); 2]>,
    constant: i64,
}

/// What is known of a register that a linear operator defines.
#[derive(Clone)]
struct Tree {
    /// In terms of what other instructions need anyway, and in terms of what is not linear at all.
    forms: [Linear; 2],
    /// Of the instructions that only this register needs, and that vary in their loop.
    cost: u32,
    varies: bool,
}

/// The operands of a linear operator, each with its factor.
fn parts(op: &Op, function: &Function) -> Option<SmallVec<[(Operand, i64); 2]>> {
    match *op {
        Op::Unary { dst, .. } | Op::Binary { dst, .. } if function.regs[dst].ty.is_float() => None,
        Op::Unary {
            op: UnaryOp::Neg,
            src,
            ..
        } => Some(smallvec![(src, -1)]),
        Op::Binary {
            op: BinaryOp::Add,
            left,
            right,
            ..
        } => Some(smallvec![(left, 1), (right, 1)]),
        Op::Binary {
            op: BinaryOp::Sub,
            left,
            right,
            ..
        } => Some(smallvec![(left, 1), (right, -1)]),
        Op::Binary {
            op: BinaryOp::Mul,
            left,
            right,
            ..
        } => Some(smallvec![(left, right.as_int()?)]),
        _ => None,
    }
}

/// The cycles that a multiplication by `factor` takes, its sign aside.
fn cost_of_factor(factor: i64) -> u32 {
    match factor.unsigned_abs() {
        1 => 0,
        factor if factor.is_power_of_two() => 1,
        factor if (factor + 1).is_power_of_two() || factor.wrapping_sub(1).is_power_of_two() => 2,
        _ => 3,
    }
}

impl Linear {
    fn add(&mut self, other: &Self, factor: i64, ty: Type) {
        let plus =
            |sum: i64, term: i64| Const::new(ty, sum.wrapping_add(term.wrapping_mul(factor))).bits;
        self.constant = plus(self.constant, other.constant);
        for &(reg, coefficient) in &other.terms {
            match self.terms.iter_mut().find(|term| term.0 == reg) {
                Some(term) => term.1 = plus(term.1, coefficient),
                None => self.terms.push((reg, plus(0, coefficient))),
            }
        }
        self.terms.retain(|term| term.1 != 0);
    }

    fn cost(&self, varies: impl Fn(Reg) -> bool) -> u32 {
        let varying = || self.terms.iter().filter(|term| varies(term.0));
        let has_start = self.constant != 0 || varying().count() < self.terms.len();
        let is_first_free = !has_start && varying().any(|term| term.1 > 0);
        varying()
            .map(|term| 1 + cost_of_factor(term.1))
            .sum::<u32>()
            - u32::from(is_first_free)
    }

    fn emit(mut self, code: &mut Emitter<'_>, ty: Type, varies: impl Fn(Reg) -> bool) -> Operand {
        self.terms.sort_by_key(|term| (varies(term.0), term.1 < 0));
        // The constant goes with the invariant terms, or it saves a negation, or else it comes last.
        let leads = self
            .terms
            .first()
            .is_some_and(|term| !varies(term.0) || term.1 < 0);
        let mut sum = Operand::int(ty, if leads { self.constant } else { 0 });
        for (reg, coefficient) in self.terms {
            let term = code.immediate(BinaryOp::Mul, reg.into(), coefficient.wrapping_abs());
            sum = code.binary(
                if coefficient < 0 {
                    BinaryOp::Sub
                } else {
                    BinaryOp::Add
                },
                sum,
                term,
            );
        }
        code.immediate(BinaryOp::Add, sum, if leads { 0 } else { self.constant })
    }
}

fn run(function: &mut Function, _: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let (mut homes, mut uses) = (
        SecondaryMap::<Reg, Option<Block>>::new(),
        SecondaryMap::<Reg, u32>::new(),
    );
    let mut feeds_tree = SecondaryMap::<Reg, bool>::new();
    for (id, block) in &function.blocks {
        for inst in &block.insts {
            let is_linear = parts(&inst.op, function).is_some();
            inst.op.for_each_use(|&reg| {
                (uses[reg], feeds_tree[reg]) = (uses[reg] + 1, is_linear && homes[reg] == Some(id))
            });
            inst.op.defs().iter().for_each(|&reg| homes[reg] = Some(id));
        }
        block.exit.for_each_use(|&reg| uses[reg] += 1);
    }
    let is_inner = |reg: Reg| uses[reg] == 1 && feeds_tree[reg];
    let mut trees = SecondaryMap::<Reg, Option<Box<Tree>>>::new();
    for &block in cfg.reverse_postorder() {
        let varies = |reg: Reg| {
            loops
                .innermost(block)
                .is_none_or(|id| homes[reg].is_some_and(|home| loops.contains(id, home)))
        };
        Emitter::rewrite(function, block, |code, op| {
            let (parts, dst) = (parts(op, code.function)?, op.defs()[0]);
            let (ty, mut tree) = (
                code.function.regs[dst].ty,
                Tree {
                    forms: Default::default(),
                    cost: 0,
                    varies: false,
                },
            );
            for &(operand, factor) in &parts {
                let leaf = Linear {
                    terms: operand.as_reg().map(|reg| (reg, 1)).into_iter().collect(),
                    constant: operand.as_int().unwrap_or(0),
                };
                let below = operand.as_reg().and_then(|reg| trees[reg].as_deref());
                let own = below.filter(|it| {
                    operand.as_reg().is_some_and(is_inner) && it.forms[0].terms.len() < MOST_TERMS
                });
                // What was computed before the loop is best left whole.
                let deep = below.filter(|it| {
                    operand.as_reg().is_some_and(varies) && it.forms[1].terms.len() < MOST_TERMS
                });
                tree.forms[0].add(own.map_or(&leaf, |it| &it.forms[0]), factor, ty);
                tree.forms[1].add(deep.map_or(&leaf, |it| &it.forms[1]), factor, ty);
                tree.cost += own.map_or(0, |it| it.cost);
                tree.varies |= own.map_or(operand.as_reg().is_some_and(varies), |it| it.varies);
            }
            tree.cost += if tree.varies {
                cost_of_factor(parts[0].1).max(1)
            } else {
                0
            };
            let best = tree.forms.iter().min_by_key(|form| form.cost(varies))?;
            let is_root = !is_inner(dst) || tree.forms[0].terms.len() >= MOST_TERMS;
            let value = (is_root && best.cost(varies) < tree.cost)
                .then(|| best.clone().emit(code, ty, varies));
            trees[dst] = Some(Box::new(tree));
            value
        });
    }
}
