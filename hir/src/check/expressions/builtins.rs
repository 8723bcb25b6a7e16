//! gcc's `__builtin_` functions. Most are rewritten to plain C, so the back end knows few.
//!
//! | builtin | becomes | file |
//! | --- | --- | --- |
//! | `__builtin_expect(x, 1)` | `(long)x` | here |
//! | `__builtin_isnan(x)` | `x != x` | `float_builtins` |
//! | `__builtin_popcount(x)` | a call of libgcc's `__popcountdi2` | `bit_builtins` |
//! | `__builtin_add_overflow(a, b, &r)` | `r = a + b`, and a comparison | `overflow` |
//! | `__builtin_object_size(p, 0)` | a constant | `object_size` |
//! | `__builtin_memcpy(a, b, n)` | a call of `memcpy` | `known_functions` |
//! | `__builtin_frame_address(0)` | a call that instruction selection replaces | here |

use super::bit_builtins::BitCount;
use super::expansion::Expansion;
use super::overflow::Overflow;
use super::{Use, atomics, float_builtins, known_functions};
use crate::check::Checker;
use crate::check::findings::count;
use crate::intrinsic::{FRAME_ADDRESS, RETURN_ADDRESS};
use crate::typed::{ExprId, ExprKind};
use crate::{Code, IntKind, NodeId, Value, surface};

pub(super) const FIRST_ARGUMENT: Use = Use::Argument {
    position: 0,
    callee: "this builtin",
    declared: None,
};

/// The builtins that this file handles by name, and those that are keywords.
const NAMES: &[&str] = &[
    "__clear_cache",
    "alloca",
    "assume_aligned",
    "bswap16",
    "bswap32",
    "bswap64",
    "choose_expr",
    "constant_p",
    "dynamic_object_size",
    "expect",
    "expect_with_probability",
    "extract_return_addr",
    "frame_address",
    "frob_return_addr",
    "object_size",
    "offsetof",
    "prefetch",
    "return_address",
    "trap",
    "types_compatible_p",
    "unreachable",
    "va_arg",
    "va_copy",
    "va_end",
    "va_start",
];

/// Whether there is a builtin with this whole name, such as `__builtin_expect`.
pub fn is_builtin(name: &str) -> bool {
    let Some(name) = name.strip_prefix("__builtin_") else {
        return atomics::Call::named(name).is_some();
    };

    NAMES.contains(&name)
        || float_builtins::exists(name)
        || BitCount::named(name).is_some()
        || Overflow::named(name).is_some()
        || known_functions::exists(name)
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
            .or_else(|| self.overflow_builtin(name, &arguments, node))
            .or_else(|| self.hint(name, &arguments, node))
            .or_else(|| self.compiler_builtin(name, &arguments, node));
        if let Some(expr) = rewritten {
            return expr;
        }
        if known_functions::exists(name) {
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

    /// The builtins that only evaluate their arguments, and give the first in some type.
    fn hint(&mut self, name: &str, arguments: &[ExprId], node: NodeId) -> Option<ExprId> {
        let (&first, others) = arguments.split_first()?;
        let void = self.types.void.clone();

        let value = match (name, others.len()) {
            ("va_end", 0) | ("prefetch", 0..=2) => self.cast(first, &void, node),
            ("expect", 1) | ("expect_with_probability", 2) => {
                self.coerce(first, &self.types.integer(IntKind::Long), FIRST_ARGUMENT)
            }
            ("assume_aligned", 1..=2) | ("extract_return_addr" | "frob_return_addr", 0) => {
                self.cast(first, &self.types.pointer(&void), node)
            }
            _ => return None,
        };

        let mut code = Expansion::new(self, node);
        for &other in others {
            code.run(other);
        }
        Some(code.finish(value))
    }

    /// Questions to the compiler, and what only the compiler can do.
    fn compiler_builtin(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        node: NodeId,
    ) -> Option<ExprId> {
        let void = self.types.void.clone();

        Some(match (name, arguments) {
            ("constant_p", &[value]) => {
                let is_constant = self.body.constant(value).is_some();
                self.integer(is_constant, self.types.int(), node)
            }
            ("object_size" | "dynamic_object_size", &[pointer, kind]) => {
                self.object_size(pointer, kind, node)
            }
            ("unreachable" | "trap", []) => self.add(ExprKind::Trap, void, node),
            ("alloca", &[size]) => {
                let size = self.coerce(size, &self.types.size(), FIRST_ARGUMENT);
                self.add(ExprKind::Alloca(size), self.types.pointer(&void), node)
            }
            ("frame_address", &[level]) => self.frame_builtin(FRAME_ADDRESS, level, node),
            ("return_address", &[level]) => self.frame_builtin(RETURN_ADDRESS, level, node),
            ("__clear_cache", &[start, end]) => self.clear_cache(start, end, node),
            _ => return None,
        })
    }

    /// Level 0 is this function, and level 1 is its caller.
    fn frame_builtin(&mut self, function: &str, level: ExprId, node: NodeId) -> ExprId {
        let pointer = self.types.pointer(&self.types.void);

        match self.body.constant(level) {
            Some(Value::Int(0)) => Expansion::new(self, node).call(function, Vec::new(), pointer),
            // gcc cannot find that on RISC-V either, and gives a null pointer.
            Some(Value::Int(1..)) if function == RETURN_ADDRESS => self.integer(0, pointer, node),
            Some(Value::Int(1..)) => {
                let message = format!("`{function}` of a caller is not supported; pass 0");
                self.reject(Code::Unsupported, node, message)
            }
            _ => {
                let message = "the level must be a constant integer that is not negative";
                self.reject(Code::NotConstant, self.node(level), message)
            }
        }
    }

    /// Makes the processor fetch the instructions that the program has just written.
    fn clear_cache(&mut self, start: ExprId, end: ExprId, node: NodeId) -> ExprId {
        let void = self.types.void.clone();
        let pointer = self.types.pointer(&void);
        let start = self.cast(start, &pointer, node);
        let end = self.cast(end, &pointer, node);

        // These are gcc's choices: Linux must tell every hart, and bare metal has libgcc's stub.
        let mut code = Expansion::new(self, node);
        if code.checker.code_options.machine.is_bare_metal() {
            code.call("__clear_cache", vec![start, end], void)
        } else {
            let every_thread = code.int(0);
            code.call("__riscv_flush_icache", vec![start, end, every_thread], void)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_builtin;

    #[test]
    fn a_builtin_is_known_by_its_whole_name() {
        let real = "__builtin_expect __builtin_ctzll __builtin_umull_overflow __builtin_isnan \
            __builtin_memcpy __builtin_va_arg __atomic_load_n __sync_fetch_and_add_4";
        let unreal = "expect memcpy __builtin_ctzlll __builtin_umul_overflow_p __atomic_fetch_mul \
            __sync_fetch_and_add_3";

        for name in real.split(' ') {
            assert!(is_builtin(name), "{name}");
        }
        for name in unreal.split(' ') {
            assert!(!is_builtin(name), "{name}");
        }
    }
}
