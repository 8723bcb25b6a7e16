//! The builtins that count bits, swap bytes or drop a sign. Most are made of a few functions of
//! libgcc, which take 64 bits:
//!
//! | builtin | becomes |
//! | --- | --- |
//! | `__builtin_popcount(x)` | `__popcountdi2(x)` |
//! | `__builtin_clz(x)` | `__clzdi2(x) - 32` |
//! | `__builtin_parity(x)` | `__popcountdi2(x) & 1` |

use super::builtins::FIRST_ARGUMENT;
use super::expansion::Expansion;
use super::overflow::signed_kind;
use crate::check::Checker;
use crate::typed::BinaryOp::*;
use crate::typed::ExprId;
use crate::{Extension, IntKind, NodeId, Ty};

/// A builtin that counts bits, and the type of its argument.
#[derive(Clone, Copy)]
pub(super) struct BitCount {
    what: Counted,
    signed: IntKind,
}

#[derive(Clone, Copy)]
enum Counted {
    Ones,
    /// Whether the number of ones is odd.
    Parity,
    LeadingZeros,
    TrailingZeros,
    /// The position of the lowest one, from 1. It is 0 if there is none.
    FirstOne,
    /// The bits after the sign bit that are copies of it.
    RedundantSigns,
}

impl BitCount {
    /// `name` is what follows `__builtin_`.
    pub(super) fn named(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches('l');
        let what = match stem {
            "popcount" => Counted::Ones,
            "parity" => Counted::Parity,
            "clz" => Counted::LeadingZeros,
            "ctz" => Counted::TrailingZeros,
            "ffs" => Counted::FirstOne,
            "clrsb" => Counted::RedundantSigns,
            _ => return None,
        };

        let signed = signed_kind(&name[stem.len()..])?;
        Some(Self { what, signed })
    }
}

impl Checker<'_> {
    pub(super) fn bit_builtin(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        node: NodeId,
    ) -> Option<ExprId> {
        Some(match (name, arguments) {
            ("bswap64", _) => self.call_known("__bswapdi2", arguments.to_vec(), node),
            ("bswap32", _) => self.call_known("__bswapsi2", arguments.to_vec(), node),
            ("bswap16", _) => {
                // The two bytes end up in the upper half of the swapped word.
                let swapped = self.call_known("__bswapsi2", arguments.to_vec(), node);
                let half = self.integer(16, self.types.int(), node);
                let shifted = self.binary(ShiftRight, swapped, half, node);
                self.cast(shifted, &self.types.integer(IntKind::UnsignedShort), node)
            }
            ("abs" | "labs" | "llabs", &[value]) => {
                let ty = self.types.integer(signed_kind(name.strip_suffix("abs")?)?);
                self.absolute_value(value, &ty, node)
            }
            (_, &[value]) => {
                let BitCount { what, signed } = BitCount::named(name)?;
                let value = self.coerce(
                    value,
                    &self.types.integer(signed.unsigned()),
                    FIRST_ARGUMENT,
                );
                if self.is_broken(value) {
                    return Some(value);
                }

                let mut code = Expansion::new(self, node);
                let count = code.count_bits(what, value, signed);
                code.finish(count)
            }
            _ => return None,
        })
    }

    /// It is computed in place, since firmware may have no library. `sign` is −1 or 0.
    fn absolute_value(&mut self, value: ExprId, ty: &Ty, node: NodeId) -> ExprId {
        let value = self.coerce(value, ty, FIRST_ARGUMENT);
        let mut code = Expansion::new(self, node);
        let value = code.keep(value);

        let sign = code.with_number(value, ShiftRight, ty.precision() - 1);
        let flipped = code.binary(value, Xor, sign);
        let magnitude = code.binary(flipped, Subtract, sign);
        code.finish(magnitude)
    }
}

impl Expansion<'_, '_> {
    /// `value` is unsigned, and `signed` is the signed type of its size.
    fn count_bits(&mut self, what: Counted, value: ExprId, signed: IntKind) -> ExprId {
        let ty = self.ty(value);
        let top = ty.precision() - 1;

        match what {
            Counted::Ones => self.count_with("popcount", value),
            Counted::TrailingZeros => self.count_with("ctz", value),
            Counted::LeadingZeros => self.leading_zeros(value),
            Counted::Parity => {
                let ones = self.count_with("popcount", value);
                self.with_number(ones, And, 1)
            }
            Counted::FirstOne => {
                // libgcc does not count the zeros of 0, so the top bit is set.
                let value = self.keep(value);
                let top_bit = self.checker.integer(1i128 << top, ty, self.node);
                let not_zero = self.binary(value, Or, top_bit);

                let zeros = self.count_with("ctz", not_zero);
                let position = self.with_number(zeros, Add, 1);
                let has_one = self.with_number(value, NotEqual, 0);
                self.binary(position, Multiply, has_one)
            }
            Counted::RedundantSigns => {
                // The copies of the sign become zeros. The sign itself is shifted out.
                let value = self.keep(value);
                let as_signed = self.convert(value, &self.checker.types.integer(signed));
                let signs = self.with_number(as_signed, ShiftRight, top);
                let flipped = self.binary(value, Xor, signs);

                let shifted = self.with_number(flipped, ShiftLeft, 1);
                let not_zero = self.with_number(shifted, Or, 1);
                self.leading_zeros(not_zero)
            }
        }
    }

    fn leading_zeros(&mut self, value: ExprId) -> ExprId {
        let added_by_widening = self.counted_bits(value) - self.ty(value).precision();
        let zeros = self.count_with("clz", value);

        match added_by_widening {
            0 => zeros,
            surplus => self.with_number(zeros, Subtract, surplus),
        }
    }

    fn count_with(&mut self, stem: &str, value: ExprId) -> ExprId {
        let function = match self.counted_bits(value) {
            32 => format!("__{stem}si2"),
            _ => format!("__{stem}di2"),
        };
        self.checker.call_known(&function, vec![value], self.node)
    }

    /// Zbb has instructions for 32 bits, but libgcc for rv64 has no such routines.
    fn counted_bits(&self, value: ExprId) -> u32 {
        if self.checker.code_options.machine.has(Extension::Zbb) {
            self.ty(value).precision()
        } else {
            64
        }
    }
}
