//! `switch`: a binary search over the cases. It ends in a jump table where they are dense, and in
//! a row of tests where they are few.
//!
//! ```before
//! int f(int n) {
//!     switch (n) { case 1: case 3: case 5: return 10; case 2: case 6: return 20; }
//!     return 0;
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   %1 = sub n, 1
//!   if %1 <=u 5 goto B1 else B7
//! B1:
//!   %2: i64 = sext %1
//!   table %2 goto B2, B5, B3, B7, B4, B6
//! B2:
//!   goto B3
//! B3:
//!   goto B4
//! B4:
//!   return 10
//! B5:
//!   goto B6
//! B6:
//!   return 20
//! B7:
//!   return 0
//! }
//! ```
//!
//! A computed `goto` is a search too: the address of a label is its number, from 1.

use glassc_hir::typed::{ExprId, Switch};

use super::Lowerer;
use super::builder::{Comparison, Sign};
use crate::ir::{BinaryOp, Block, Exit, Operand, Reg, Test};

/// Up to this many cases are tested one after another.
const FEW_CASES: usize = 4;
/// A table may have this many entries for each case.
const SPARSENESS: i128 = 6;

/// The values from `low` to `high` lead to `target`. Only GNU's `case 1 ... 5` has more than one.
#[derive(Clone, Copy)]
struct Case {
    low: i128,
    high: i128,
    target: Block,
}

/// The block through which every computed `goto` passes, so that edges do not multiply.
#[derive(Clone, Copy)]
pub(super) struct Dispatcher {
    block: Block,
    /// Holds the address of the label to go to.
    address: Reg,
}

impl Lowerer<'_> {
    pub(super) fn switch(&mut self, switch: &Switch) {
        let exit = self.code.new_block();
        let value = self.value(switch.value).scalar();

        let mut cases = Vec::with_capacity(switch.cases.len());
        for &(low, high, label) in &switch.cases {
            let target = self.label(label);
            cases.push(Case { low, high, target });
        }
        let default = switch.default.map_or(exit, |label| self.label(label));

        let expr = &self.body[switch.value];
        let less = match Sign::of(&expr.ty) {
            Sign::Signed => Test::Lt,
            Sign::Unsigned => Test::LtUnsigned,
        };
        self.code.at(expr.node);
        self.search(value, less, &cases, default);

        let outer_break = self.break_to.replace(self.target_here(exit));
        self.statement(&switch.body);
        self.break_to = outer_break;
        self.code.resume(exit);
    }

    /// The cases are sorted by `less`.
    fn search(&mut self, value: Operand, less: Test, cases: &[Case], default: Block) {
        if cases.len() <= FEW_CASES {
            self.test_each(value, cases, default);
            return;
        }
        let span = cases[cases.len() - 1].high - cases[0].low;
        if span < SPARSENESS * cases.len() as i128 {
            self.jump_table(value, cases, default);
            return;
        }

        let (lower, upper) = cases.split_at(cases.len() / 2);
        let lower_block = self.code.new_block();
        let upper_block = self.code.new_block();
        let is_lower = self.against_number(less, value, upper[0].low);
        self.code.branch(is_lower, lower_block, upper_block);

        self.code.start(lower_block);
        self.search(value, less, lower, default);
        self.code.start(upper_block);
        self.search(value, less, upper, default);
    }

    fn test_each(&mut self, value: Operand, cases: &[Case], default: Block) {
        for (index, &case) in cases.iter().enumerate() {
            let is_last = index + 1 == cases.len();
            let next = if is_last {
                default
            } else {
                self.code.new_block()
            };

            if case.low == case.high {
                let is_equal = self.against_number(Test::Eq, value, case.low);
                self.code.branch(is_equal, case.target, next);
            } else {
                self.test_range(value, case, next);
            }

            if !is_last {
                self.code.start(next);
            }
        }

        // The block is still open only if there was no case.
        self.code.jump(default);
    }

    fn jump_table(&mut self, value: Operand, cases: &[Case], default: Block) {
        let low = cases[0].low;
        let high = cases[cases.len() - 1].high;
        let entry = |number: i128| (number - low) as usize;

        let mut targets = vec![default; entry(high) + 1];
        for case in cases {
            targets[entry(case.low)..=entry(case.high)].fill(case.target);
        }

        let target = self.code.new_block();
        let index = self.test_range(value, Case { low, high, target }, default);
        self.code.start(target);
        let index = self.code.resize(index, self.code.word, Sign::Signed);
        self.code.end(Exit::Table { index, targets });
    }

    /// One unsigned test covers both ends. Returns the value's distance from the low end.
    fn test_range(&mut self, value: Operand, case: Case, otherwise: Block) -> Operand {
        let distance = self.code.immediate(BinaryOp::Sub, value, case.low as i64);
        let is_inside = self.against_number(Test::LeUnsigned, distance, case.high - case.low);
        self.code.branch(is_inside, case.target, otherwise);
        distance
    }

    fn against_number(&self, test: Test, value: Operand, number: i128) -> Comparison {
        let ty = self.code.function.type_of(value);
        Comparison::new(test, value, Operand::int(ty, number as i64))
    }

    /// `goto *address`. The first one in a function is followed by the search that all share.
    pub(super) fn computed_goto(&mut self, address: ExprId) {
        let address = self.value(address).scalar();
        if let Some(dispatcher) = self.dispatcher {
            self.code.assign(dispatcher.address, address);
            self.code.jump(dispatcher.block);
            return;
        }

        let dispatcher = Dispatcher {
            block: self.code.new_block(),
            address: self.code.function.temporary(self.code.word),
        };
        self.dispatcher = Some(dispatcher);
        self.code.assign(dispatcher.address, address);

        let mut cases = Vec::new();
        for (number, &label) in (1..).zip(&self.source.addressed_labels) {
            cases.push(Case {
                low: number,
                high: number,
                target: self.label(label),
            });
        }

        let no_label = self.code.new_block();
        self.code.start(dispatcher.block);
        self.search(
            dispatcher.address.into(),
            Test::LtUnsigned,
            &cases,
            no_label,
        );
        self.code.start(no_label);
        self.code.end(Exit::Trap);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
