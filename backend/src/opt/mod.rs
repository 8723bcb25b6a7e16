//! The optimiser. Each pass is a plain function in a file of its own, and `pipeline` lists them in order.

mod algebra;
mod alias;
mod common_subexpressions;
mod constant_propagation;
mod copy_propagation;
mod dead_code;
mod dead_stores;
mod definitions;
mod duplication;
mod edges;
mod effects;
mod emitter;
mod inline;
mod interval;
mod jumps;
mod loops;
mod pipeline;
mod program;
mod ranges;
mod reassociation;
mod scalar_replacement;
mod sinking;
mod sparse_constants;
mod ssa;
mod strength;
mod tail_calls;
mod values;

pub(crate) use self::inline::LARGEST_CALLEE;
pub use self::pipeline::pass_names;
pub(crate) use self::pipeline::{ALONE, INLINING, LATE, Pass, TEXTBOOK, run};
pub(crate) use self::program::{FileFacts, FunctionFacts, Isolated, ObjectFacts, Program, Summary};
pub use self::ssa::construct as construct_ssa;
use crate::Checkpoint;
use crate::ir::Origin;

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
