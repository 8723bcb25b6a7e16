//! The optimiser. Each pass is a plain function in a file of its own, which opens with an example.
//!
//! | module | what it holds |
//! | --- | --- |
//! | `pipeline` | which passes run at each level, and in what order |
//! | `scalar` | the textbook's passes on three-address code |
//! | `ssa` | SSA form, and the passes that need it |
//! | `loops` | the passes on loops |
//! | `interprocedural` | inlining and tail calls |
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

use std::panic::Location;

pub(crate) use self::facts::program::{
    FileFacts, FunctionFacts, Isolated, ObjectFacts, Program, Summary,
};
pub(crate) use self::interprocedural::LARGEST_CALLEE;
pub use self::pipeline::pass_names;
pub(crate) use self::pipeline::{ALONE, INLINING, LATE, TEXTBOOK, run};
pub use self::ssa::construct as construct_ssa;
use crate::Checkpoint;
use crate::ir::{Function, Origin};

/// A transformation of one function.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// What `--pass` and the `passes` view call it.
    name: &'static str,
    run: fn(&mut Function, &mut Context<'_>),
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
            source: Location::caller(),
        }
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
    checkpoint: Checkpoint<'a>,
    remarks: Vec<Remark>,
    /// For each entry of the function's `inlined`, the call in the function's own code that brought it in.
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
            remarks,
            inlined_calls: Vec::new(),
        }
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

    /// In the order of the source, and each once, though passes copy code.
    pub(crate) fn into_remarks(mut self) -> Vec<Remark> {
        self.remarks
            .sort_by(|a, b| (a.origin.node, &a.text).cmp(&(b.origin.node, &b.text)));
        self.remarks.dedup();
        self.remarks
    }
}
