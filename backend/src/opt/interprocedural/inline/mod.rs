//! Inlining: puts a copy of the callee's body in place of a call (Muchnick, section 15.2).
//!
//! ```before
//! function f(a) -> i32 {
//! B0:
//!   area = call @square(a)
//!   twice = add area, area
//!   return twice
//! }
//! function square(side) -> i32 {
//! B0:
//!   product = mul side, side
//!   return product
//! }
//! ```
//! ```after
//! function f(a) -> i32 {
//! B0:
//!   side = a
//!   goto B1
//! B1:
//!   product = mul side, side
//!   goto B2
//! B2:
//!   area = phi(B1: product)
//!   twice = add area, area
//!   return twice
//! }
//! ```
//!
//! This file chooses the calls, `worth` weighs each of them, and `expansion` copies the bodies.
//! - The order is bottom-up: the callee has had its own calls inlined already.
//! - Calls in the deepest loops come first, until the caller has grown by its allowance.
//! - At `-O3`, a small recursive function also takes in copies of itself.
//!
//! `forced` has the inlining that `always_inline` asks for.

mod expansion;
mod forced;
mod worth;

use std::cmp::Reverse;

use cranelift_entity::EntitySet;
use glassc_hir::Goal;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::expansion::expand;
pub(crate) use self::forced::inline_all;
pub(crate) use self::worth::largest_callee;
use self::worth::{Heat, Prospect};
use crate::analysis::{Cfg, Dominators, Loops, Point};
use crate::ir::{Call, Callee, Exit, Function, Op, Operand, Origin, Reg};
use crate::opt::facts::program::Program;
use crate::opt::{Context, Pass};

pub(crate) const INLINING: Pass = Pass::new("inlining", run);

/// A caller may grow by its own size, and this many instructions more.
const GROWTH_ALLOWANCE: usize = 800;

/// The bytes that callees may add to a frame.
const FRAME_ALLOWANCE: u64 = 1536;
/// The same for a recursive caller, which has many frames on the stack at once.
const RECURSIVE_FRAME_ALLOWANCE: u64 = 64;

/// A recursive function takes in copies of itself this many levels deep...
const RECURSION_LEVELS: usize = 3;
/// ...as long as it stays within this many instructions.
const LARGEST_RECURSION: usize = 160;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let program = context.program;
    let mut sites = direct_calls(function);
    sites.retain(|site| program.function(site.callee).is_some());
    if sites.is_empty() {
        return;
    }

    let chosen = Chooser::new(function, program).choose(sites, context);
    expand(function, &chosen, &mut context.inlined_calls);

    if is_recursive(program, &function.name) {
        inline_into_itself(function, context);
    }
}

/// A call of a function by its name.
struct CallSite<'f> {
    point: Point,
    origin: Origin,
    call: &'f Call,
    callee: &'f SmolStr,
}

fn direct_calls(function: &Function) -> Vec<CallSite<'_>> {
    let mut sites = Vec::new();

    for (block, code) in &function.blocks {
        for (index, inst) in code.insts.iter().enumerate() {
            if let Op::Call(call) = &inst.op
                && let Callee::Direct(global) = call.callee
            {
                sites.push(CallSite {
                    point: Point { block, index },
                    origin: inst.origin,
                    call,
                    callee: &function.globals[global].name,
                });
            }
        }
    }
    sites
}

/// Decides which calls are worth inlining.
struct Chooser<'f, 'p> {
    caller: &'f Function,
    caller_is_recursive: bool,
    program: &'p dyn Program,
    loops: Loops,
    /// The registers that hold the address of a known object.
    addresses: EntitySet<Reg>,
    instructions_left: usize,
    frame_bytes_left: u64,
}

impl<'f, 'p> Chooser<'f, 'p> {
    fn new(caller: &'f Function, program: &'p dyn Program) -> Self {
        let cfg = Cfg::new(caller);
        let caller_is_recursive = is_recursive(program, &caller.name);

        let mut addresses = EntitySet::new();
        for inst in caller.insts() {
            if let Op::AddressOf { dst, .. } = inst.op {
                addresses.insert(dst);
            }
        }

        Self {
            caller,
            caller_is_recursive,
            program,
            loops: Loops::new(&cfg, &Dominators::new(&cfg)),
            addresses,
            instructions_left: GROWTH_ALLOWANCE + caller.size(),
            frame_bytes_left: if caller_is_recursive {
                RECURSIVE_FRAME_ALLOWANCE
            } else {
                FRAME_ALLOWANCE
            },
        }
    }

    /// Returns the body to put at each chosen call.
    fn choose(
        mut self,
        mut sites: Vec<CallSite<'_>>,
        context: &mut Context<'_>,
    ) -> FxHashMap<Point, &'p Function> {
        sites.sort_by_key(|site| Reverse(self.loops.depth(site.point.block)));

        let mut chosen = FxHashMap::default();
        for site in sites {
            let Some(body) = self.body_for(&site) else {
                self.explain_missing_body(&site, context);
                continue;
            };

            let prospect = self.prospect(&site, body);

            // A body that only moves from its own function makes the file no larger.
            let growth = if prospect.is_moved() { 0 } else { body.size() };
            let remark = if let Some(objection) = prospect.objection(context.goal()) {
                format!("not inlined: {objection}")
            } else if growth > self.instructions_left || frame_size(body) > self.frame_bytes_left {
                "not inlined: the caller has grown enough".into()
            } else {
                self.instructions_left -= growth;
                self.frame_bytes_left -= frame_size(body);
                chosen.insert(site.point, body);
                format!("inlined `{}`", site.callee)
            };
            context.remark(site.origin, remark);
        }
        chosen
    }

    fn body_for(&self, site: &CallSite<'_>) -> Option<&'p Function> {
        let body = self.program.inline_body(site.callee)?;
        body.accepts(self.caller, site.call).then_some(body)
    }

    fn explain_missing_body(&self, site: &CallSite<'_>, context: &mut Context<'_>) {
        let Some(callee) = self.program.function(site.callee) else {
            return;
        };

        // A call of the function itself gets its remark from `inline_into_itself`.
        if callee.is_recursive && *site.callee != self.caller.name {
            context.remark(site.origin, "not inlined: recursive");
        } else if callee.may_be_inlined {
            context.remark(site.origin, "not inlined: too large");
        }
    }

    fn prospect<'a>(&'a self, site: &CallSite<'a>, body: &'a Function) -> Prospect<'a> {
        let block = site.point.block;
        let heat = if matches!(self.caller.blocks[block].exit, Exit::Unreachable) {
            Heat::Fatal
        } else if self.caller_is_recursive || self.loops.depth(block) > 0 {
            Heat::Repeated
        } else {
            Heat::Plain
        };

        let is_known = |argument: &Operand| match *argument {
            Operand::Const(_) => true,
            Operand::Reg(reg) => self.addresses.contains(reg),
        };
        let callee = self.program.function(site.callee);
        Prospect {
            call: site.call,
            body,
            callee: callee.expect("only the calls of known functions are weighed"),
            heat,
            has_known_argument: site.call.arguments.iter().any(is_known),
        }
    }
}

/// Does for recursion what unrolling does for a loop.
fn inline_into_itself(function: &mut Function, context: &mut Context<'_>) {
    let body = function.clone();
    let needs_no_frame = frame_size(&body) == 0 && body.has_fixed_frame();

    for level in 0..RECURSION_LEVELS {
        let mut sites = direct_calls(function);
        sites.retain(|site| *site.callee == body.name && body.accepts(function, site.call));

        let grown_size = function.size() + sites.len() * body.size();
        let fits =
            context.goal() == Goal::Speed && needs_no_frame && grown_size <= LARGEST_RECURSION;

        // The calls at deeper levels are copies of these.
        if level == 0 {
            for site in &sites {
                if fits {
                    context.remark(site.origin, format!("inlined `{}` into itself", body.name));
                } else {
                    context.remark(site.origin, "not inlined: recursive");
                }
            }
        }
        if !fits {
            return;
        }

        let chosen = sites.iter().map(|site| (site.point, &body)).collect();
        expand(function, &chosen, &mut context.inlined_calls);
    }
}

fn is_recursive(program: &dyn Program, name: &SmolStr) -> bool {
    program
        .function(name)
        .is_some_and(|facts| facts.is_recursive)
}

fn frame_size(function: &Function) -> u64 {
    function.slots.values().map(|slot| slot.size).sum()
}

#[cfg(test)]
mod tests {
    use super::INLINING;
    use crate::opt::testing::check_prevented;

    const CALL: &str = "
        function f(a, wide: i64) {
        B0:
          call @g(a)
          return
        }
        function g(n) {
          slot buffer, 16 align 4
        B0:
          store [buffer], n
          return
        }";

    #[test]
    fn a_recursive_callee_is_not_inlined() {
        check_prevented(INLINING, CALL, "store [buffer], n", "call @g(n)");
    }

    #[test]
    fn a_call_with_the_wrong_types_is_not_inlined() {
        check_prevented(INLINING, CALL, "@g(a)", "@g(wide)");
    }

    #[test]
    fn a_callee_with_a_large_frame_is_not_inlined() {
        check_prevented(INLINING, CALL, "16 align", "4096 align");
    }

    #[test]
    fn a_large_callee_outside_loops_needs_a_known_argument() {
        let store = "store [buffer], n\n";
        let large = CALL.replace(store, &store.repeat(40));
        let with_constant = large.replace("call @g(a)", "call @g(7)\ncall @g(7)");
        check_prevented(INLINING, &with_constant, "@g(7)", "@g(a)");
    }
}
