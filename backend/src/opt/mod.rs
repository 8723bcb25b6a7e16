//! The optimiser. Each pass is a plain function in a file of its own, and `pipeline` lists them in order.

mod algebra;
mod common_subexpressions;
mod constant_propagation;
mod copy_propagation;
mod dead_code;
mod definitions;
mod edges;
mod emitter;
mod invariants;
mod jumps;
mod nest;
mod pipeline;
mod strength;

pub use self::pipeline::pass_names;
pub(crate) use self::pipeline::{TEXTBOOK, run};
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
    checkpoint: Checkpoint<'a>,
    remarks: Vec<Remark>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(checkpoint: Checkpoint<'a>) -> Self {
        Self { checkpoint, remarks: Vec::new() }
    }

    /// A remark on inlined code is dropped: the callee makes its own.
    fn remark(&mut self, origin: Origin, text: impl Into<String>) {
        if origin.inlined == 0 {
            self.remarks.push(Remark { origin, text: text.into() });
        }
    }

    /// In the order of the source, and each once, though passes copy code.
    pub(crate) fn into_remarks(mut self) -> Vec<Remark> {
        self.remarks.sort_by(|a, b| (a.origin.node, &a.text).cmp(&(b.origin.node, &b.text)));
        self.remarks.dedup();
        self.remarks
    }
}
