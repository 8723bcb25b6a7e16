//! Switch conversion: a `switch` whose cases only choose constants becomes a load from a table of
//! those constants (Sayle, "A superoptimizer analysis of multiway branch code generation", 2008).
//!
//! ```before
//! function days(month: i64) -> i32 {
//! B0:
//!   table month goto B1, B2, B1, B3
//! B1:
//!   return 31
//! B2:
//!   return 28
//! B3:
//!   return 30
//! }
//! ```
//! ```after
//! function days(month: i64) -> i32 {
//!   data @.L.data.days.0 "\x1f\x1c\x1f\x1e"
//! B0:
//!   %1: i64 = address [@.L.data.days.0]
//!   %2: i64 = offset %1, month
//!   %3 = load.u8 [%2]
//!   return %3
//! }
//! ```

use super::arms::Arm;
use crate::ir::{
    Access, Address, Base, BinaryOp, Block, Exit, Function, Op, Operand, Type, UnaryOp,
};
use crate::opt::facts::interval::Interval;
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const SWITCH_TABLES: Pass = Pass::new("switch-tables", run);

/// The kinds of entry, smallest first. A function's own data is aligned for none that is wider.
const ENTRIES: [Access; 5] = [
    Access::U8,
    Access::I8,
    Access::U16,
    Access::I16,
    Access::Whole(Type::I32),
];

/// How the cases choose one value.
enum Choice {
    Same(Operand),
    Table { entry: Access, constants: Vec<i64> },
}

fn run(function: &mut Function, context: &mut Context<'_>) {
    let mut has_changed = false;

    for block in function.blocks.keys() {
        if convert(function, block).is_some() {
            let origin = function.blocks[block].exit_origin;
            context.remark(origin, "looked up in a table");
            has_changed = true;
        }
    }

    if has_changed {
        edges::prune(function);
    }
}

fn convert(function: &mut Function, block: Block) -> Option<()> {
    let Exit::Table { index, ref targets } = function.blocks[block].exit else {
        return None;
    };

    let follow = |&target: &Block| Arm::follow(function, block, target);
    let mut arms: Vec<_> = targets.iter().map(follow).collect();
    if !arms.iter().all(|arm| arm.meets(&arms[0])) {
        return None;
    }
    let positions = 0..arms.first()?.values.len();
    let choices = positions.map(|position| Choice::of(&arms, position));
    let choices: Vec<_> = choices.collect::<Option<_>>()?;

    let mut arm = arms.swap_remove(0);
    let mut code = Emitter::new(function, function.blocks[block].exit_origin);
    for (value, choice) in arm.values.iter_mut().zip(choices) {
        *value = match choice {
            Choice::Same(same) => same,
            Choice::Table { entry, constants } => {
                let ty = code.function.type_of(*value);
                let loaded = look_up(&mut code, index, entry, &constants);
                if ty == entry.ty() {
                    loaded
                } else {
                    code.unary(UnaryOp::SignExtend, loaded, ty)
                }
            }
        };
    }
    code.append_to(block);

    arm.replace_exit_of(block, function);
    Some(())
}

impl Choice {
    fn of(arms: &[Arm], position: usize) -> Option<Self> {
        let values = arms.iter().map(|arm| arm.values[position]);
        let first = arms[0].values[position];
        if values.clone().all(|value| value == first) {
            return Some(Self::Same(first));
        }

        let constants: Vec<_> = values.map(Operand::as_int).collect::<Option<_>>()?;
        let holds_all = |&entry: &Access| {
            let fits = |&value: &i64| Interval::only(value).is_within(Interval::loaded(entry));
            constants.iter().all(fits)
        };
        let entry = ENTRIES.into_iter().find(holds_all)?;
        Some(Self::Table { entry, constants })
    }
}

fn look_up(code: &mut Emitter<'_>, index: Operand, entry: Access, constants: &[i64]) -> Operand {
    let mut bytes = Vec::new();
    for constant in constants {
        bytes.extend(&constant.to_le_bytes()[..entry.bytes() as usize]);
    }
    let table = code.function.private_constant(bytes.into());

    let address = Address::new(Base::Global(table));
    let word = code.function.type_of(index);
    let start = code.compute(word, |dst| Op::AddressOf { dst, address });
    let distance = code.immediate(BinaryOp::Mul, index, entry.bytes() as i64);
    let pointer = code.binary(BinaryOp::Offset, start, distance);

    let pointer = pointer.as_reg().expect("an address is no constant");
    code.compute(entry.ty(), |dst| Op::Load {
        dst,
        access: entry,
        address: Address::new(Base::Reg(pointer)),
        volatile: false,
    })
}

#[cfg(test)]
mod tests {
    use super::SWITCH_TABLES;
    use crate::opt::testing::check_prevented;

    const SWITCH: &str = "
        function f(n: i64) -> i64 {
        B0:
          table n goto B1, B2, B3
        B1:
          goto B3
        B2:
          goto B3
        B3:
          x: i64 = phi(B0: -5L, B1: 700L, B2: 9L)
          return x
        }";

    #[test]
    fn each_case_must_choose_a_constant_that_fits_an_entry() {
        check_prevented(SWITCH_TABLES, SWITCH, "700L", "n");
        check_prevented(SWITCH_TABLES, SWITCH, "700L", "2147483648L");
    }

    #[test]
    fn no_case_may_do_anything_else() {
        check_prevented(SWITCH_TABLES, SWITCH, "B2:\n", "B2:\ncall @g()\n");
    }
}
