//! The functions whose calls instruction selection may replace with a few instructions.
//!
//! To the optimiser, each is a function of which nothing is known.

use glassc_hir::atomic::{SIGNAL_FENCE, SizedFunction, THREAD_FENCE};
use glassc_hir::intrinsic::{FRAME_ADDRESS, RETURN_ADDRESS};

use super::{Call, Callee, Function};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    Atomic(SizedFunction),
    ThreadFence,
    SignalFence,
    FrameAddress,
    ReturnAddress,
}

impl Intrinsic {
    fn argument_count(self) -> usize {
        match self {
            Self::Atomic(function) => function.operation.argument_count(),
            Self::ThreadFence | Self::SignalFence => 1,
            Self::FrameAddress | Self::ReturnAddress => 0,
        }
    }
}

impl Function {
    /// The intrinsic that one of this function's calls names.
    pub(crate) fn intrinsic(&self, call: &Call) -> Option<Intrinsic> {
        let Callee::Direct(global) = call.callee else {
            return None;
        };
        let intrinsic = match self.globals[global].name.as_str() {
            THREAD_FENCE => Intrinsic::ThreadFence,
            SIGNAL_FENCE => Intrinsic::SignalFence,
            FRAME_ADDRESS => Intrinsic::FrameAddress,
            RETURN_ADDRESS => Intrinsic::ReturnAddress,
            name => Intrinsic::Atomic(SizedFunction::named(name)?),
        };

        // A program may declare such a name itself, with other types.
        let results = call.results.iter().map(|&result| result.into());
        let mut operands = call.arguments.iter().copied().chain(results);
        let fits = call.arguments.len() == intrinsic.argument_count()
            && operands.all(|operand| !self.type_of(operand).is_float());
        fits.then_some(intrinsic)
    }
}
