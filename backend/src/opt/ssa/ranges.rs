//! Value ranges: an interval for each integer, narrowed by the branches that dominate each use.
//!
//! Walks down the dominator tree repeat until the phis' intervals hold, widening those that grow round a loop. A last
//! walk removes the tests, masks and extensions that the intervals make needless, and the sign's correction from
//! divisions of what cannot be negative.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Dominators};
use crate::ir::{BinaryOp, Block, Exit, Function, Op, Operand, Reg, Test, UnaryOp};
use crate::opt::facts::interval::Interval;
use crate::opt::rewrite::edges::{self, PhiMove};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::rewrite::reciprocal;
use crate::opt::{Context, Pass};

pub(crate) const VALUE_RANGES: Pass = Pass::new("value-ranges", run);

/// After this many walks, a phi that still grows may be anything.
const MOST_WALKS: usize = 8;

/// Whether one register may be less than, equal to, and greater than another.
type Orders = [bool; 3];
const ORDERS: [Ordering; 3] = [Less, Equal, Greater];

enum Undo {
    Interval(Reg, Option<Interval>),
    Orders((Operand, Operand), Orders),
}

struct Ranges<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    /// As they are in the current block.
    intervals: SecondaryMap<Reg, Option<Interval>>,
    orders: FxHashMap<(Operand, Operand), Orders>,
    /// What to put back on leaving the block at each depth.
    undo: Vec<(usize, Undo)>,
    /// What has reached each phi so far.
    phis: SecondaryMap<Reg, Option<Interval>>,
}

fn run(function: &mut Function, _: &mut Context<'_>) {
    let (cfg, moves) = (Cfg::new(function), edges::phi_moves(function));
    let dominators = Dominators::new(&cfg);
    let (intervals, phis) = (
        SecondaryMap::with_capacity(function.regs.len()),
        SecondaryMap::new(),
    );
    let mut ranges = Ranges {
        cfg: &cfg,
        dominators: &dominators,
        intervals,
        orders: FxHashMap::default(),
        undo: Vec::new(),
        phis,
    };
    if (0..MOST_WALKS).all(|walk| ranges.propagate(function, &moves, walk > 0)) {
        ranges.phis.clear();
    }
    // The registers that hold some low bits of another.
    let mut low_bits = FxHashMap::default();
    for &block in dominators.preorder() {
        ranges.enter(function, block);
        Emitter::rewrite(function, block, |code, op| {
            ranges.define(code.function, op);
            if let Op::Binary {
                dst,
                op: BinaryOp::And,
                left,
                right,
            } = *op
            {
                low_bits.insert((left, right.as_int()), dst);
            }
            ranges.simplified(code, op, &low_bits)
        });
        if let Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        } = function.blocks[block].exit
            && let Some(holds) = ranges.decide(function, test, left, right)
        {
            function.blocks[block].exit = Exit::Jump(if holds { then } else { otherwise });
        }
    }
    edges::prune(function);
}

impl Ranges<'_> {
    /// One walk. Tells whether a phi grew after the walk had passed it.
    fn propagate(
        &mut self,
        function: &Function,
        moves: &SecondaryMap<Block, Vec<PhiMove>>,
        widens: bool,
    ) -> bool {
        let (mut is_passed, mut grew) = (SecondaryMap::<Block, bool>::new(), false);
        for &block in self.dominators.preorder() {
            is_passed[block] = true;
            self.enter(function, block);
            function.blocks[block]
                .insts
                .iter()
                .for_each(|inst| self.define(function, &inst.op));
            for it in &moves[block] {
                let mut arriving = self.of(function, it.source);
                for (test, left, right) in condition(function, block, it.to).into_iter().flatten() {
                    arriving = if left == it.source {
                        arriving.given(test, self.of(function, right))
                    } else {
                        arriving
                    };
                }
                let known = self.phis[it.dst];
                let mut joined = known.map_or(arriving, |known| known.hull(arriving));
                if is_passed[it.to] && Some(joined) != known {
                    grew = true;
                    joined = known.filter(|_| widens).map_or(joined, |known| {
                        known.widened(joined, function.regs[it.dst].ty)
                    });
                }
                self.phis[it.dst] = Some(joined);
            }
        }
        grew
    }

    fn enter(&mut self, function: &Function, block: Block) {
        let depth = self.dominators.depth(block);
        while let Some((_, undo)) = self.undo.pop_if(|it| it.0 >= depth) {
            match undo {
                Undo::Interval(reg, interval) => self.intervals[reg] = interval,
                Undo::Orders(pair, orders) => _ = self.orders.insert(pair, orders),
            }
        }
        let &[from] = self.cfg.predecessors(block) else {
            return;
        };
        for (test, left, right) in condition(function, from, block).into_iter().flatten() {
            let Operand::Reg(reg) = left else { continue };
            let narrowed = self
                .of(function, left)
                .given(test, self.of(function, right));
            self.undo.push((
                depth,
                Undo::Interval(reg, self.intervals[reg].replace(narrowed)),
            ));
            if !test.is_unsigned() {
                let orders = self.orders.entry((left, right)).or_insert([true; 3]);
                self.undo
                    .push((depth, Undo::Orders((left, right), *orders)));
                orders
                    .iter_mut()
                    .zip(ORDERS)
                    .for_each(|(may_be, order)| *may_be &= test.accepts(Some(order)));
            }
        }
    }

    fn of(&self, function: &Function, operand: Operand) -> Interval {
        let known = operand
            .as_reg()
            .map_or(operand.as_int().map(Interval::only), |reg| {
                self.intervals[reg]
            });
        known.unwrap_or_else(|| Interval::all(function.type_of(operand)))
    }

    fn define(&mut self, function: &Function, op: &Op) {
        let &[dst] = op.defs() else { return };
        let (ty, of) = (function.regs[dst].ty, |operand| self.of(function, operand));
        let interval = match *op {
            _ if ty.is_float() => None,
            Op::Phi { .. } => self.phis[dst],
            Op::Copy { src, .. } => Some(of(src)),
            Op::Unary { op, src, .. } => of(src).unary(op),
            Op::Binary {
                op, left, right, ..
            } => of(left).binary(op, of(right), ty),
            Op::Compare {
                test, left, right, ..
            } => Some(
                self.decide(function, test, left, right)
                    .map_or(Interval { low: 0, high: 1 }, |it| Interval::only(it.into())),
            ),
            Op::Load { access, .. } => Some(Interval::loaded(access)),
            _ => None,
        };
        self.intervals[dst] = interval.filter(|it| it.is_within(Interval::all(ty)));
    }

    fn decide(
        &self,
        function: &Function,
        test: Test,
        left: Operand,
        right: Operand,
    ) -> Option<bool> {
        let (a, b) = (self.of(function, left), self.of(function, right));
        if function.type_of(left).is_float() || (test.is_unsigned() && (a.low < 0 || b.low < 0)) {
            return None;
        }
        let orders = self.orders.get(&(left, right)).unwrap_or(&[true; 3]);
        let may_be = [
            a.low < b.high,
            a.low <= b.high && b.low <= a.high,
            a.high > b.low,
        ];
        let mut outcomes = (0..3)
            .filter(|&it| orders[it] && may_be[it])
            .map(|it| test.accepts(Some(ORDERS[it])));
        outcomes
            .next()
            .filter(|&first| outcomes.all(|other| other == first))
    }

    fn simplified(
        &self,
        code: &mut Emitter<'_>,
        op: &Op,
        low_bits: &FxHashMap<(Operand, Option<i64>), Reg>,
    ) -> Option<Operand> {
        use BinaryOp::*;
        let (Op::Unary { dst, src: x, .. }
        | Op::Binary { dst, left: x, .. }
        | Op::Compare { dst, left: x, .. }) = *op
        else {
            return None;
        };
        let (ty, interval) = (code.function.regs[dst].ty, self.of(code.function, x));
        if let Some(result) = self.intervals[dst].filter(|it| it.low == it.high) {
            return Some(Operand::int(ty, result.low));
        }
        let (op, constant) = match *op {
            Op::Unary {
                op: UnaryOp::ZeroExtend,
                ..
            } if interval.low >= 0 => {
                return Some(code.unary(UnaryOp::SignExtend, x, ty));
            }
            Op::Unary {
                op: UnaryOp::SignExtend8 | UnaryOp::SignExtend16,
                ..
            } => {
                return (self.intervals[dst] == Some(interval)).then_some(x);
            }
            Op::Binary { op, right, .. } => (op, right.as_int().filter(|&it| it > 0)?),
            _ => return None,
        };
        let is_power = constant.count_ones() == 1;
        let is_multiple = || {
            low_bits
                .get(&(x, Some(constant - 1)))
                .is_some_and(|&low| self.known_zero(low))
        };
        Some(match op {
            And if constant & constant.wrapping_add(1) == 0
                && interval.is_within(Interval {
                    low: 0,
                    high: constant,
                }) =>
            {
                x
            }
            Rem if interval.is_within(Interval {
                low: 1 - constant,
                high: constant - 1,
            }) =>
            {
                x
            }
            Div if is_power && (interval.low >= 0 || is_multiple()) => {
                code.immediate(Shr, x, constant.ilog2().into())
            }
            Rem if is_power && interval.low >= 0 => code.immediate(And, x, constant - 1),
            Div | DivUnsigned | Rem | RemUnsigned
                if !is_power
                    && interval.low >= 0
                    && ty.bytes() <= code.function.target.word_bytes() =>
            {
                let quotient = reciprocal::divide_rounding_down(code, x, constant as u64, ty);
                if matches!(op, Div | DivUnsigned) {
                    return Some(quotient);
                }
                let multiple = code.immediate(Mul, quotient, constant);
                code.binary(Sub, x, multiple)
            }
            _ => return None,
        })
    }

    /// Whether a branch above has found the register to be zero. That also shows its definition to have run.
    fn known_zero(&self, reg: Reg) -> bool {
        [crate::ir::Type::I32, crate::ir::Type::I64]
            .iter()
            .any(|&ty| {
                self.orders.get(&(reg.into(), Operand::int(ty, 0))) == Some(&[false, true, false])
            })
    }
}

/// What holds of two integers on an edge, said of each in turn.
fn condition(function: &Function, from: Block, to: Block) -> Option<[(Test, Operand, Operand); 2]> {
    let Exit::Branch {
        test,
        left,
        right,
        then,
        otherwise,
    } = function.blocks[from].exit
    else {
        return None;
    };
    let test = if to == then { test } else { test.negated() };
    (then != otherwise && !function.type_of(left).is_float())
        .then_some([(test, left, right), (test.swapped(), right, left)])
}
