//! Interprocedural constant propagation: a parameter that gets the same number or address from
//! every call becomes that constant. All the calls must be known, so the function must be `static`.
//!
//! ```before
//! function private_scale(x, by) -> i32 {
//! B0:
//!   product = mul x, by
//!   return product
//! }
//! function f(a) -> i32 {
//! B0:
//!   once = call @private_scale(a, 3)
//!   twice = call @private_scale(once, 3)
//!   return twice
//! }
//! ```
//! ```after
//! function private_scale(x, by.1) -> i32 {
//! B0:
//!   by = 3
//!   product = mul x, by
//!   return product
//! }
//! ```
//!
//! `whole_file/arguments.rs` finds the constants. The calls still pass them.

use crate::ir::{Address, Base, Function, Global, GlobalInfo, Inst, Op};
use crate::opt::facts::program::Constant;
use crate::opt::{Context, Pass};

pub(crate) const CONSTANT_ARGUMENTS: Pass = Pass::new("constant-arguments", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(facts) = context.program.function(&function.name) else {
        return;
    };

    for (position, constant) in facts.callers.constants.iter().enumerate() {
        if let Some(constant) = constant {
            let parameter = function.parameters[position];
            if let Some(variable) = &function.regs[parameter].variable {
                let remark = format!("`{}` is the same in every call", variable.name);
                context.remark(function.origin, remark);
            }

            replace_parameter(function, position, constant);
        }
    }
}

fn replace_parameter(function: &mut Function, position: usize, constant: &Constant) {
    let dst = function.parameters[position];
    function.parameters[position] = function.version_of(dst);

    let op = match *constant {
        Constant::Number(number) => Op::Copy {
            dst,
            src: number.into(),
        },
        Constant::Address { ref global, offset } => {
            let base = Base::Global(import(function, global));
            let address = Address { base, offset };
            Op::AddressOf { dst, address }
        }
    };

    let origin = function.origin;
    let entry = &mut function.blocks[Function::ENTRY];
    entry.insts.insert(0, Inst { op, origin });
}

/// Alias analysis takes two globals for two objects, so a name must not be listed twice.
fn import(function: &mut Function, info: &GlobalInfo) -> Global {
    let mut listed = function.globals.keys();
    let known = listed.find(|&global| function.globals[global].name == info.name);
    known.unwrap_or_else(|| function.globals.push(info.clone()))
}

#[cfg(test)]
mod tests {
    use super::CONSTANT_ARGUMENTS;
    use crate::opt::testing::check_prevented;

    const CHAIN: &str = "
        function private_inner(n) {
        B0:
          store [@last], n
          return
        }
        function private_outer(n) {
        B0:
          call @private_inner(n)
          call @private_outer(n)
          return
        }
        function f(a) {
        B0:
          call @private_inner(3)
          call @private_outer(3)
          return
        }";

    #[test]
    fn every_call_must_agree() {
        check_prevented(CONSTANT_ARGUMENTS, CHAIN, "outer(3)", "outer(4)");
        check_prevented(CONSTANT_ARGUMENTS, CHAIN, "outer(3)", "outer(a)");
        check_prevented(CONSTANT_ARGUMENTS, CHAIN, "inner(3)", "inner(3L)");
        let recursion = "call @private_outer(n)";
        check_prevented(
            CONSTANT_ARGUMENTS,
            CHAIN,
            recursion,
            "call @private_outer(2)",
        );
    }

    #[test]
    fn every_call_must_be_known() {
        check_prevented(CONSTANT_ARGUMENTS, CHAIN, "private_outer", "outer");

        let call = "call @private_inner(3)";
        let address = "hook: i64 = address [@private_inner]";
        check_prevented(CONSTANT_ARGUMENTS, CHAIN, call, address);
    }
}
