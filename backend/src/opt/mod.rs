//! The optimiser. Each pass is a plain function in a file of its own, which opens with an example.
//!
//! | module | what it holds |
//! | --- | --- |
//! | `pipeline` | which passes run at each level, and in what order |
//! | `scalar` | the textbook's passes on three-address code |
//! | `ssa` | SSA form, and the passes that need it |
//! | `loops` | the passes on loops |
//! | `interprocedural` | inlining and tail calls |
//! | `whole_file` | the call graph, and what each function and variable of the file may do |
//! | `facts`, `rewrite` | the analyses and the edits that passes share |

mod facts;
mod interprocedural;
mod loops;
mod pipeline;
mod rewrite;
mod scalar;
mod ssa;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tutorial;
mod whole_file;

use std::panic::Location;

use glassc_hir::{CodeOptions, Goal, Target};

pub(crate) use self::facts::program::{FunctionFacts, Isolated, ObjectFacts, Program};
pub(crate) use self::interprocedural::{inline_all, largest_callee};
pub(crate) use self::pipeline::{ALONE, INLINING, LATE, TEXTBOOK, run};
pub use self::pipeline::{pass_names, present_name};
pub(crate) use self::rewrite::emitter::Emitter;
pub(crate) use self::rewrite::hidden_addresses::hide_addresses;
pub use self::ssa::construct as construct_ssa;
pub(crate) use self::ssa::find_asm_constants;
pub(crate) use self::whole_file::{FileFacts, Summary, Surroundings};
use crate::Checkpoint;
use crate::ir::{Function, Origin};

/// A transformation of one function.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// What `--pass` and the `passes` view call it.
    name: &'static str,
    run: fn(&mut Function, &mut Context<'_>),
    /// Whether it runs for a goal. If not, its stage leaves the function as it was.
    serves: fn(Goal) -> bool,
    /// Where it is defined. A test runs the example at the top of that file.
    #[cfg_attr(not(test), expect(dead_code))]
    source: &'static Location<'static>,
}

impl Pass {
    #[track_caller]
    const fn new(name: &'static str, run: fn(&mut Function, &mut Context<'_>)) -> Self {
        Self {
            name,
            run,
            serves: |_| true,
            source: Location::caller(),
        }
    }

    /// The same pass, at `-O3` alone.
    const fn only_for_speed(mut self) -> Self {
        self.serves = |goal| goal == Goal::Speed;
        self
    }

    /// The same pass, but not at `-Os`.
    const fn not_for_size(mut self) -> Self {
        self.serves = |goal| goal != Goal::Size;
        self
    }
}

/// What a pass did to a piece of the source, or why it did not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    pub origin: Origin,
    pub text: String,
}

/// What a pass has beside its function.
pub(crate) struct Context<'a> {
    program: &'a dyn Program,
    /// Called between passes, so that a newer edit can cancel the work.
    checkpoint: Checkpoint<'a>,
    /// The machine decides which operations are cheap, and the goal how much code may grow.
    pub(crate) options: &'a CodeOptions,
    remarks: Vec<Remark>,
    /// For each entry of [`Function::inlined`], the call in the function's own code that brought
    /// it in.
    pub(crate) inlined_calls: Vec<glassc_hir::NodeId>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        program: &'a dyn Program,
        checkpoint: Checkpoint<'a>,
        remarks: Vec<Remark>,
    ) -> Self {
        Self {
            program,
            checkpoint,
            options: CodeOptions::of(Target::default()),
            remarks,
            inlined_calls: Vec::new(),
        }
    }

    fn goal(&self) -> Goal {
        self.options.goal
    }

    /// Whether a division by a constant should become a multiplication, which takes more code.
    /// Without a multiplier, one call that divides is cheaper than one that multiplies.
    fn prefers_reciprocals(&self) -> bool {
        self.options.machine.can_multiply() && self.goal() != Goal::Size
    }

    /// A remark on inlined code is dropped: the callee makes its own.
    fn remark(&mut self, origin: Origin, text: impl Into<String>) {
        if origin.inlined == 0 {
            self.remarks.push(Remark {
                origin,
                text: text.into(),
            });
        }
    }

    /// The remarks in the order of the source. Passes copy code, so the same remark may have been
    /// made twice; it is listed once.
    pub(crate) fn into_remarks(mut self) -> Vec<Remark> {
        self.remarks
            .sort_by(|a, b| (a.origin.node, &a.text).cmp(&(b.origin.node, &b.text)));
        self.remarks.dedup();
        self.remarks
    }
}
