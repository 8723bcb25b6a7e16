//! Tail-call optimisation (Muchnick, section 15.1): a call whose result is returned at once is made
//! after the frame is gone. It becomes a jump, and the callee returns straight to our caller.
//!
//! ```before
//! function f(a) -> i32 {
//! B0:
//!   next = add a, 1
//!   result = call @g(next)
//!   return result
//! }
//! ```
//! ```after
//! function f(a) -> i32 {
//! B0:
//!   next = add a, 1
//!   tail call @g(next)
//! }
//! ```

use super::tail_position;
use crate::ir::{Call, Exit, Function};
use crate::isel;
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass};

pub(crate) const TAIL_CALLS: Pass = Pass::new("tail-calls", run);

/// `a0` to `a7`.
const ARGUMENT_REGISTERS: u64 = 8;
/// An argument of two words takes a pair. A variadic pair may skip one more register, to start at
/// an even number.
const MOST_REGISTERS_FOR_PAIR: u64 = 3;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let facts = context.program.function(&function.name);
    if facts.is_some_and(|facts| !facts.may_make_tail_calls) {
        return;
    }

    // A call that the machine has an instruction for will be no call at all.
    let sites = tail_position::find(function, |site| {
        site.pending.is_none()
            && fits_in_registers(&site.call, function)
            && isel::instruction_for(&site.call, function, &context.options.machine).is_none()
            && function.intrinsic(&site.call).is_none()
    });

    for site in sites {
        let mut call = site.call.clone();
        call.results.clear();
        site.replace_with(Exit::TailCall(call), function);

        context.remark(function.blocks[site.block].exit_origin, "tail call");
    }
    edges::prune(function);
}

/// An argument on the stack would lie in the frame, which is gone by the time of the call.
fn fits_in_registers(call: &Call, function: &Function) -> bool {
    let mut registers = 0;
    for &argument in &call.arguments {
        let is_pair = function.type_of(argument).bytes() > function.target.word_bytes();
        registers += if is_pair { MOST_REGISTERS_FOR_PAIR } else { 1 };
    }
    registers <= ARGUMENT_REGISTERS
}

#[cfg(test)]
mod tests {
    use super::TAIL_CALLS;
    use crate::opt::testing::check_prevented;

    const CALL: &str = "
        function f(a) -> i32 {
          slot buffer, 8 align 4
        B0:
          pointer: i64 = address [buffer]
          result = call @g(a, 2, 3, 4, 5, 6, 7, 8)
          return result
        }";

    #[test]
    fn a_callee_that_gets_a_pointer_into_the_frame_needs_the_frame() {
        check_prevented(TAIL_CALLS, CALL, "@g(a,", "@g(pointer,");
    }

    #[test]
    fn an_argument_on_the_stack_needs_the_frame() {
        check_prevented(TAIL_CALLS, CALL, "7, 8)", "7, 8, 9)");
    }

    #[test]
    fn the_result_must_be_what_is_returned() {
        check_prevented(TAIL_CALLS, CALL, "return result", "return a");
    }
}
