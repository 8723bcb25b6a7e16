//! Finds the parameters that get the same constant from every call (Callahan, Cooper, Kennedy and
//! Torczon, "Interprocedural constant propagation", 1986).
//!
//! ```c
//! static int scale(int x, int by) { return x * by; }              // `by` is 3
//! static int twice(int x, int by) { return 2 * scale(x, by); }    // `by` is 3, and is passed on
//! int f(int x) { return scale(x, 3) + twice(x, 3); }
//! ```

use std::collections::hash_map::Entry;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::summary::Summary;
use crate::ir::{Base, Callee, Function, Op, Operand, Reg, Type};
use crate::opt::facts::program::Constant;

/// A call of a function by its name.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct CallSummary {
    pub(super) callee: SmolStr,
    /// A call without a prototype may have other types than its callee.
    types: Vec<Type>,
    arguments: Vec<Argument>,
}

/// What the paper calls a jump function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum Argument {
    Constant(Constant),
    /// The caller's own parameter at this position.
    Parameter(usize),
    #[default]
    Unknown,
}

/// The calls that a function in SSA form makes, sorted by callee.
pub(super) fn calls(function: &Function) -> Vec<CallSummary> {
    let known = known_registers(function);
    let describe = |&argument: &Operand| match argument {
        Operand::Const(number) => Argument::Constant(Constant::Number(number)),
        Operand::Reg(reg) => known[reg].clone(),
    };

    let mut calls = Vec::new();
    for inst in function.insts() {
        if let Op::Call(call) = &inst.op
            && let Callee::Direct(global) = call.callee
        {
            calls.push(CallSummary {
                callee: function.globals[global].name.clone(),
                types: function.types_of(&call.arguments),
                arguments: call.arguments.iter().map(describe).collect(),
            });
        }
    }

    calls.sort_by(|one, other| one.callee.cmp(&other.callee));
    calls
}

fn known_registers(function: &Function) -> SecondaryMap<Reg, Argument> {
    let mut known = SecondaryMap::new();
    for (position, &parameter) in function.parameters.iter().enumerate() {
        known[parameter] = Argument::Parameter(position);
    }

    // A string is written out with the function that names it, so no other function may.
    for inst in function.insts() {
        if let Op::AddressOf { dst, address } = inst.op
            && let Base::Global(global) = address.base
            && function.globals[global].bytes.is_none()
        {
            known[dst] = Argument::Constant(Constant::Address {
                global: function.globals[global].clone(),
                offset: address.offset,
            });
        }
    }
    known
}

/// The constant of each parameter, or `None` if it varies.
pub(super) type Parameters = Vec<Option<Constant>>;

/// Follows the calls from the functions that `is_open` to callers of which nothing is known.
/// A function that is never reached has no entry.
pub(super) fn solve<'a>(
    summaries: &[&'a Summary],
    is_open: impl Fn(&Summary) -> bool,
) -> FxHashMap<&'a SmolStr, Parameters> {
    let by_name: FxHashMap<_, _> = summaries
        .iter()
        .map(|&summary| (&summary.name, summary))
        .collect();

    let mut worklist = summaries.to_vec();
    worklist.retain(|summary| is_open(summary));
    let mut known: FxHashMap<_, _> = worklist
        .iter()
        .map(|&summary| (&summary.name, vec![None; summary.parameters.len()]))
        .collect();

    while let Some(caller) = worklist.pop() {
        for call in &caller.calls {
            let Some(&callee) = by_name.get(&call.callee) else {
                continue;
            };

            let passed = call.passed_to(callee, &known[&caller.name]);
            let has_changed = match known.entry(&callee.name) {
                Entry::Occupied(earlier) => meet(earlier.into_mut(), &passed),
                Entry::Vacant(first) => {
                    first.insert(passed);
                    true
                }
            };
            if has_changed {
                worklist.push(callee);
            }
        }
    }
    known
}

impl CallSummary {
    fn passed_to(&self, callee: &Summary, of_caller: &Parameters) -> Parameters {
        if self.types != callee.parameters {
            return vec![None; callee.parameters.len()];
        }

        let constant = |argument: &Argument| match argument {
            Argument::Constant(constant) => Some(constant.clone()),
            Argument::Parameter(position) => of_caller[*position].clone(),
            Argument::Unknown => None,
        };
        self.arguments.iter().map(constant).collect()
    }
}

/// Forgets the constants with which one more call disagrees, and tells whether there were any.
fn meet(known: &mut Parameters, passed: &Parameters) -> bool {
    let mut has_changed = false;

    for (known, passed) in known.iter_mut().zip(passed) {
        if known.is_some() && known != passed {
            *known = None;
            has_changed = true;
        }
    }
    has_changed
}
