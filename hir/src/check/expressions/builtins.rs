//! gcc's `__builtin_` functions. Most are rewritten to plain C here, so the back end knows few.
//!
//! | builtin | becomes |
//! | --- | --- |
//! | `__builtin_expect(x, 1)` | `(long)x` |
//! | `__builtin_isnan(x)` | `x != x` |
//! | `__builtin_popcount(x)` | a call of libgcc's `__popcountdi2` |
//! | `__builtin_memcpy(a, b, n)` | a call of `memcpy` |

use super::Use;
use super::binary::LogicalOp;
use crate::check::Checker;
use crate::check::findings::count;
use crate::typed::{BinaryOp, ExprId, ExprKind, LocalId};
use crate::{Code, FloatKind, IntKind, NodeId, Value, surface};

const FIRST_ARGUMENT: Use = Use::Argument {
    position: 0,
    callee: "this builtin",
    declared: None,
};

/// A comparison between two arguments of a builtin, which are given by their positions.
#[derive(Clone, Copy)]
struct Test {
    left: usize,
    op: BinaryOp,
    right: usize,
}

impl Test {
    /// The first argument against the second.
    fn compare(op: BinaryOp) -> Self {
        Self {
            left: 0,
            op,
            right: 1,
        }
    }

    /// Only a NaN differs from itself.
    fn is_nan(position: usize) -> Self {
        Self {
            left: position,
            op: BinaryOp::NotEqual,
            right: position,
        }
    }
}

impl Checker<'_> {
    /// A call of a builtin. `name` is what follows `__builtin_`.
    pub(super) fn builtin(
        &mut self,
        name: &str,
        written: &[surface::Expr],
        node: NodeId,
    ) -> ExprId {
        // These need their arguments as they are written, not only their values.
        match (name, written) {
            ("va_start", [list, last]) => return self.va_start(list, last, node),
            ("va_copy", [to, from]) => return self.va_copy(to, from, node),
            ("choose_expr", [test, then, otherwise]) => {
                return self.choose_expr(test, then, otherwise, node);
            }
            _ => {}
        }

        let arguments = self.values(written);
        let rewritten = self
            .float_constant(name, &arguments, node)
            .or_else(|| self.float_test(name, &arguments, node))
            .or_else(|| self.bit_builtin(name, &arguments, node))
            .or_else(|| self.compiler_builtin(name, &arguments, node));
        if let Some(expr) = rewritten {
            return expr;
        }
        if self.known_signature(name).is_some() {
            return self.call_known(name, arguments, node);
        }

        let arguments = count(written.len(), "argument");
        let message = format!("`__builtin_{name}` with {arguments} is not supported");
        self.reject(Code::Unsupported, node, message)
    }

    /// Like `?:` with a constant test, but the chosen arm keeps its own type.
    fn choose_expr(
        &mut self,
        test: &surface::Expr,
        then: &surface::Expr,
        otherwise: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let test = self.constant_integer(test, "the condition");
        let then = self.expr(then);
        let otherwise = self.expr(otherwise);

        match test {
            None => self.broken(node),
            Some(0) => otherwise,
            Some(_) => then,
        }
    }

    /// Hints and questions to the compiler, and what only the compiler can do.
    fn compiler_builtin(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        node: NodeId,
    ) -> Option<ExprId> {
        let void = self.types.void.clone();

        Some(match (name, arguments) {
            ("va_end" | "prefetch", &[first, ..]) => self.cast(first, &void, node),
            ("expect", &[value, _]) => {
                self.coerce(value, &self.types.integer(IntKind::Long), FIRST_ARGUMENT)
            }
            ("constant_p", &[value]) => {
                let is_constant = self.body.constant(value).is_some();
                self.integer(is_constant, self.types.int(), node)
            }
            ("unreachable" | "trap", []) => self.add(ExprKind::Trap, void, node),
            ("alloca", &[size]) => {
                let size = self.coerce(size, &self.types.size(), FIRST_ARGUMENT);
                self.add(ExprKind::Alloca(size), self.types.pointer(&void), node)
            }
            _ => return None,
        })
    }

    /// `inf`, `huge_val` and `nan`, each with a suffix for its type.
    fn float_constant(&mut self, name: &str, arguments: &[ExprId], node: NodeId) -> Option<ExprId> {
        let kind = match name {
            "inff" | "huge_valf" | "nanf" => FloatKind::Float,
            "inf" | "huge_val" | "nan" => FloatKind::Double,
            "infl" | "huge_vall" | "nanl" => FloatKind::LongDouble,
            _ => return None,
        };

        let value = match (name.starts_with("nan"), arguments) {
            (false, []) => Value::infinity(),
            (true, &[payload]) if self.is_empty_string(payload) => Value::nan(),
            (true, [_]) => {
                let message = "a NaN with a payload is not supported; write `\"\"`";
                return Some(self.reject(Code::Unsupported, node, message));
            }
            _ => {
                let message = format!("`__builtin_{name}` does not take these arguments");
                return Some(self.reject(Code::ArgumentCount, node, message));
            }
        };

        let ty = self.types.float(kind);
        Some(self.add_folded(ExprKind::Constant, ty, node, Some(value)))
    }

    fn is_empty_string(&self, pointer: ExprId) -> bool {
        let ExprKind::AddressOf { place, .. } = self.body[pointer].kind else {
            return false;
        };
        matches!(&self.body[place].kind, ExprKind::String(bytes) if bytes[..] == [0])
    }

    /// The builtins behind the macros of `<math.h>` that test and compare.
    fn float_test(&mut self, name: &str, arguments: &[ExprId], node: NodeId) -> Option<ExprId> {
        use BinaryOp::{Greater, GreaterOrEqual, Less, LessOrEqual};

        Some(match (name, arguments) {
            ("isgreater", &[left, right]) => self.binary(Greater, left, right, node),
            ("isgreaterequal", &[left, right]) => self.binary(GreaterOrEqual, left, right, node),
            ("isless", &[left, right]) => self.binary(Less, left, right, node),
            ("islessequal", &[left, right]) => self.binary(LessOrEqual, left, right, node),
            ("islessgreater", [_, _]) => {
                let tests = [Test::compare(Less), Test::compare(Greater)];
                self.any_of(arguments, &tests, node)
            }
            ("isunordered", [_, _]) => {
                self.any_of(arguments, &[Test::is_nan(0), Test::is_nan(1)], node)
            }
            ("isnan", [_]) => self.any_of(arguments, &[Test::is_nan(0)], node),
            // A conversion to `double` keeps the sign, even that of a NaN.
            ("signbit" | "signbitf" | "signbitl", &[value]) => {
                self.call_known("__signbit", vec![value], node)
            }
            _ => return None,
        })
    }

    /// Evaluates each value once, and asks whether any of the tests holds.
    fn any_of(&mut self, values: &[ExprId], tests: &[Test], node: NodeId) -> ExprId {
        let mut results = Vec::new();

        // Constants may be used twice. Without temporaries the result is a constant too.
        if values
            .iter()
            .all(|&value| self.body.constant(value).is_some())
        {
            for test in tests {
                results.push(self.binary(test.op, values[test.left], values[test.right], node));
            }
            return self.logical(LogicalOp::Or, results.into(), node);
        }

        let mut saved = Vec::new();
        for &value in values {
            saved.push(self.temporary(value, self.ty(value).unqualified()));
        }
        for test in tests {
            let left = self.read_local(saved[test.left].local, node);
            let right = self.read_local(saved[test.right].local, node);
            results.push(self.binary(test.op, left, right, node));
        }

        let mut steps: Vec<_> = saved.iter().map(|temporary| temporary.store).collect();
        steps.push(self.logical(LogicalOp::Or, results.into(), node));
        self.sequence(steps, node)
    }

    fn read_local(&mut self, local: LocalId, node: NodeId) -> ExprId {
        self.add(ExprKind::Local(local), self.body[local].ty.clone(), node)
    }

    /// The builtins that swap bytes or count bits.
    fn bit_builtin(&mut self, name: &str, arguments: &[ExprId], node: NodeId) -> Option<ExprId> {
        Some(match (name, arguments) {
            ("bswap64", _) => self.call_known("__bswapdi2", arguments.to_vec(), node),
            ("bswap32", _) => self.call_known("__bswapsi2", arguments.to_vec(), node),
            ("bswap16", _) => {
                // The two bytes end up in the upper half of the swapped word.
                let swapped = self.call_known("__bswapsi2", arguments.to_vec(), node);
                let half = self.integer(16, self.types.int(), node);
                let shifted = self.binary(BinaryOp::ShiftRight, swapped, half, node);
                self.cast(shifted, &self.types.integer(IntKind::UnsignedShort), node)
            }
            (_, &[value]) => self.count_bits(name, value, node)?,
            _ => return None,
        })
    }

    /// `popcount`, `clz` and `ctz`, each with a suffix for its type. libgcc counts in 64 bits.
    fn count_bits(&mut self, name: &str, value: ExprId, node: NodeId) -> Option<ExprId> {
        let stem = name.trim_end_matches('l');
        if !matches!(stem, "popcount" | "clz" | "ctz") {
            return None;
        }
        let ty = self.types.integer(match &name[stem.len()..] {
            "" => IntKind::Unsigned,
            "l" => IntKind::UnsignedLong,
            _ => IntKind::UnsignedLongLong,
        });

        let value = self.coerce(value, &ty, FIRST_ARGUMENT);
        // Zbb has instructions for 32 bits, but libgcc for rv64 has no such routines.
        if ty.size() == Some(4) && self.code_options.machine.has(crate::Extension::Zbb) {
            return Some(self.call_known(&format!("__{stem}si2"), vec![value], node));
        }

        let counted = self.call_known(&format!("__{stem}di2"), vec![value], node);
        if stem != "clz" || ty.size() == Some(8) {
            return Some(counted);
        }

        // Widening to 64 bits has added 32 leading zeros.
        let surplus = self.integer(32, self.types.int(), node);
        Some(self.binary(BinaryOp::Subtract, counted, surplus, node))
    }
}
