//! With Zbb, an instruction takes the place of libgcc's routines that count bits or swap bytes.
//! Builtins such as `__builtin_clz` are calls of those.
//!
//! ```before
//! ; rv64i_zbb
//! function f(x: i64, y) -> i32 {
//! B0:
//!   ones = call @__popcountdi2(x)
//!   swapped = call @__bswapsi2(y)
//!   return swapped
//! }
//! ```
//! ```after
//! B0:
//!   mv      x, a0
//!   mv      y, a1
//!   cpop    ones, x
//!   rev8    v0, y
//!   srai    swapped, v0, 32
//!   mv      a0, swapped
//!   ret
//! ```

use glassc_hir::{Extension, Machine};

use super::pairs::Pair;
use super::{Selector, ZERO};
use crate::ir::{self, Call, Callee, Operand};
use crate::machine::Opcode::{self, *};
use crate::machine::{Reg, Type};

/// What a routine does, and the types of its argument and its result.
struct Routine {
    name: &'static str,
    opcode: Opcode,
    from: Type,
    to: Type,
}

const ROUTINES: [Routine; 8] = [
    Routine::new("__clzsi2", Clz, Type::I32, Type::I32),
    Routine::new("__clzdi2", Clz, Type::I64, Type::I32),
    Routine::new("__ctzsi2", Ctz, Type::I32, Type::I32),
    Routine::new("__ctzdi2", Ctz, Type::I64, Type::I32),
    Routine::new("__popcountsi2", Cpop, Type::I32, Type::I32),
    Routine::new("__popcountdi2", Cpop, Type::I64, Type::I32),
    Routine::new("__bswapsi2", Rev8, Type::I32, Type::I32),
    Routine::new("__bswapdi2", Rev8, Type::I64, Type::I64),
];

impl Routine {
    const fn new(name: &'static str, opcode: Opcode, from: Type, to: Type) -> Self {
        Self {
            name,
            opcode,
            from,
            to,
        }
    }
}

/// The instruction that does the work of a call in `caller`, if the machine has one.
pub(crate) fn instruction_for(
    call: &Call,
    caller: &ir::Function,
    machine: &Machine,
) -> Option<Opcode> {
    let (Callee::Direct(callee), &[argument]) = (call.callee, &call.arguments[..]) else {
        return None;
    };
    if !machine.has(Extension::Zbb) {
        return None;
    }
    let callee = &caller.globals[callee];

    // The program may have declared the name with another type.
    let routine = ROUTINES
        .iter()
        .find(|routine| callee.name == routine.name)?;
    let has_own_type = |&result: &ir::Reg| caller.regs[result].ty == routine.to;
    let fits = caller.type_of(argument) == routine.from && call.results.iter().all(has_own_type);
    fits.then_some(routine.opcode)
}

impl Selector<'_> {
    pub(super) fn count_bits(&mut self, opcode: Opcode, dst: ir::Reg, src: Operand) {
        if self.is_pair(src) {
            self.count_bits_of_pair(opcode, dst, src);
            return;
        }

        let is_half_word = self.source.type_of(src) != self.word;
        let rs = self.value(src);
        let rd = self.reg(dst);
        match opcode {
            _ if !is_half_word => self.set(opcode, rd, rs, ZERO),
            Clz => self.set(Clzw, rd, rs, ZERO),
            Ctz => self.set(Ctzw, rd, rs, ZERO),
            Cpop => self.set(Cpopw, rd, rs, ZERO),
            // The four bytes end up in the upper half of the register.
            _ => {
                let swapped = self.compute(Rev8, rs, ZERO);
                self.set_immediate(Srai, rd, swapped, 32);
            }
        }
    }

    fn count_bits_of_pair(&mut self, opcode: Opcode, dst: ir::Reg, src: Operand) {
        let halves = self.pair(src).halves();
        let [of_low, of_high] = halves.map(|half| self.compute(opcode, half, ZERO));

        let rd = self.reg(dst);
        match opcode {
            Clz => self.add_runs_of_zeros(rd, of_high, of_low),
            Ctz => self.add_runs_of_zeros(rd, of_low, of_high),
            Cpop => self.set(Add, rd, of_low, of_high),
            _ => {
                let swapped = Pair {
                    low: of_high,
                    high: of_low,
                };
                self.set_pair(dst, swapped);
            }
        }
    }

    /// The zeros of the second half count only if the first half is all 32 zeros.
    fn add_runs_of_zeros(&mut self, rd: Reg, first: Reg, second: Reg) {
        let is_all_zeros = self.compute_immediate(Srli, first, 5);
        let mask = self.compute(Neg, is_all_zeros, ZERO);
        let more = self.compute(And, second, mask);
        self.set(Add, rd, first, more);
    }
}

#[cfg(test)]
mod tests {
    use crate::isel::testing::check_example;

    #[test]
    fn example() {
        check_example(file!());
    }
}
