//! Copy propagation (Dragon book, section 9.1): after `x = y`, reads `y` in place of `x` for as
//! long as the copy is available. The copy itself stays, for dead-code elimination to find.
//!
//! ```before
//! function f(y) -> i32 {
//! B0:
//!   x = y
//!   z = x
//!   sum = add z, x
//!   return sum
//! }
//! ```
//! ```after
//! function f(y) -> i32 {
//! B0:
//!   x = y
//!   z = y
//!   sum = add y, y
//!   return sum
//! }
//! ```

use cranelift_entity::EntitySet;

use crate::analysis::{AvailableCopy, BitSet, Cfg, GenKill, available_copies, try_solve};
use crate::ir::{Function, Inst, Op, Operand, Reg};
use crate::opt::{Context, Pass};

pub(crate) const COPY_PROPAGATION: Pass = Pass::new("copy-propagation", run);

/// How many copies of copies are followed.
const MOST_STEPS: usize = 7;

fn run(function: &mut Function, context: &mut Context<'_>) {
    if !function.insts().any(copies_a_register) {
        return;
    }

    let cfg = Cfg::new(function);
    let copies = Copies::new(function);
    let Some(solution) = try_solve(&cfg, &copies.analysis, context.checkpoint) else {
        return;
    };

    for &block in cfg.reverse_postorder() {
        let code = &mut function.blocks[block];

        copies
            .analysis
            .replay(&solution, block, |point, available| {
                let original = |reg| copies.original(reg, available).into();
                match code.insts.get_mut(point.index) {
                    Some(inst) => inst.op.substitute(original),
                    None => code.exit.substitute(original),
                }
            });
    }
}

fn copies_a_register(inst: &Inst) -> bool {
    matches!(
        inst.op,
        Op::Copy {
            src: Operand::Reg(_),
            ..
        }
    )
}

struct Copies {
    analysis: GenKill<AvailableCopy>,
    /// The registers that some copy assigns. Most are not, and need no search.
    destinations: EntitySet<Reg>,
}

impl Copies {
    fn new(function: &Function) -> Self {
        let analysis = available_copies(function);

        let mut destinations = EntitySet::new();
        for copy in analysis.facts() {
            destinations.insert(copy.dst);
        }
        Self {
            analysis,
            destinations,
        }
    }

    /// The register from which `reg` has its value, through the copies that are `available`.
    fn original(&self, mut reg: Reg, available: &BitSet) -> Reg {
        for _ in 0..MOST_STEPS {
            if self.destinations.contains(reg)
                && let Some(source) = self.analysis.source_of(reg, available)
            {
                reg = source;
            } else {
                break;
            }
        }
        reg
    }
}

#[cfg(test)]
mod tests {
    use super::COPY_PROPAGATION;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn a_copy_ends_when_its_source_changes() {
        check_unchanged(
            COPY_PROPAGATION,
            "function f(y) -> i32 {
            B0:
              x = y
              y = add y, 1
              return x
            }",
        );
    }

    #[test]
    fn a_copy_must_be_made_on_every_path() {
        check_unchanged(
            COPY_PROPAGATION,
            "function f(x, y) -> i32 {
            B0:
              if x < y goto B1 else B2
            B1:
              x = y
              goto B2
            B2:
              return x
            }",
        );
    }
}
