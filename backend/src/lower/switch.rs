//! `switch`: a binary search over the cases, which ends in a jump table where they are dense.

use glassc_hir::typed::{ExprId, Switch};

use super::Lowerer;
use crate::ir::{BinaryOp, Block, Exit, Operand, Test};

/// Up to this many cases are tested one after another.
const FEW_CASES: usize = 4;
/// A table may have this many entries for each case.
const SPARSENESS: i128 = 6;

/// The lowest and the highest value, and where they lead.
type Case = (i128, i128, Block);

impl Lowerer<'_> {
    pub(super) fn dispatch(&mut self, switch: &Switch, exit: Block) {
        let (value, expr) = (self.value(switch.value).scalar(), &self.body[switch.value]);
        let cases: Vec<Case> = switch
            .cases
            .iter()
            .map(|&(low, high, label)| (low, high, self.label(label)))
            .collect();
        let default = switch.default.map_or(exit, |label| self.label(label));
        self.code.at(expr.node);
        self.search(
            value,
            if expr.ty.is_signed() {
                Test::Lt
            } else {
                Test::LtUnsigned
            },
            &cases,
            default,
        );
    }

    /// All the computed `goto`s of a function share one search, so that edges do not multiply.
    pub(super) fn computed_goto(&mut self, address: ExprId) {
        let (address, earlier) = (self.value(address).scalar(), self.dispatcher);
        let (block, target) = *self.dispatcher.get_or_insert_with(|| {
            (
                self.code.new_block(),
                self.code.function.temporary(self.code.word),
            )
        });
        self.code.assign(target, address, false);
        if earlier.is_some() {
            return self.code.jump(block);
        }
        let labels = (1..).zip(&self.source.addressed_labels);
        let cases: Vec<Case> = labels
            .map(|(number, &label)| (number, number, self.label(label)))
            .collect();
        let astray = self.code.new_block();
        self.code.start(block);
        self.search(target.into(), Test::LtUnsigned, &cases, astray);
        self.code.start(astray);
        self.code.end(Exit::Trap);
    }

    fn search(&mut self, value: Operand, less: Test, cases: &[Case], default: Block) {
        let ty = self.code.function.type_of(value);
        if cases.len() <= FEW_CASES {
            for (index, &(low, high, then)) in cases.iter().enumerate() {
                let otherwise = if index + 1 == cases.len() {
                    default
                } else {
                    self.code.new_block()
                };
                if low == high {
                    self.code.end(Exit::Branch {
                        test: Test::Eq,
                        left: value,
                        right: Operand::int(ty, low as i64),
                        then,
                        otherwise,
                    });
                } else {
                    self.test_range(value, (low, high, then), otherwise);
                }
                if otherwise != default {
                    self.code.start(otherwise);
                }
            }
            return self.code.jump(default);
        }
        let (first, last) = (cases[0].0, cases[cases.len() - 1].1);
        if last - first < SPARSENESS * cases.len() as i128 {
            let mut targets = vec![default; (last - first) as usize + 1];
            cases.iter().for_each(|&(low, high, to)| {
                targets[(low - first) as usize..=(high - first) as usize].fill(to)
            });
            let inside = self.code.new_block();
            let index = self.test_range(value, (first, last, inside), default);
            self.code.start(inside);
            let index = self.code.resize(index, self.code.word, true);
            return self.code.end(Exit::Table { index, targets });
        }
        let ((lower, upper), then, otherwise) = (
            cases.split_at(cases.len() / 2),
            self.code.new_block(),
            self.code.new_block(),
        );
        self.code.end(Exit::Branch {
            test: less,
            left: value,
            right: Operand::int(ty, upper[0].0 as i64),
            then,
            otherwise,
        });
        for (block, half) in [(then, lower), (otherwise, upper)] {
            self.code.start(block);
            self.search(value, less, half, default);
        }
    }

    /// One unsigned test covers both ends. Returns the value's distance from the low end.
    fn test_range(&mut self, value: Operand, (low, high, then): Case, otherwise: Block) -> Operand {
        let left = self.code.immediate(BinaryOp::Sub, value, low as i64);
        let right = Operand::int(self.code.function.type_of(value), (high - low) as i64);
        self.code.end(Exit::Branch {
            test: Test::LeUnsigned,
            left,
            right,
            then,
            otherwise,
        });
        left
    }
}
