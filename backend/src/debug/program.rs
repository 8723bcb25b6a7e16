//! What the debug information describes, as plain data.

use std::path::Path;
use std::sync::Arc;

use glassc_hir::{ItemId, Ty};
use smol_str::SmolStr;

use crate::machine::Reg;

/// A line of the file or of one of its headers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourceLine {
    /// `None` for the file itself.
    pub(crate) header: Option<Arc<Path>>,
    /// Counted from 1.
    pub(crate) number: u32,
}

pub(crate) struct Function {
    pub(crate) item: ItemId,
    /// As the source spells it.
    pub(crate) name: SmolStr,
    pub(crate) is_external: bool,
    pub(crate) declared: SourceLine,
    pub(crate) result: Ty,
    pub(crate) locals: Vec<Local>,
    pub(crate) inlined: Vec<InlinedCall>,
    /// Its assembly.
    pub(crate) lines: Vec<Line>,
}

/// A line of a function's assembly.
pub(crate) struct Line {
    pub(crate) text: String,
    /// `None` for a label or a directive.
    pub(crate) instruction: Option<Instruction>,
}

pub(crate) struct Instruction {
    pub(crate) source: SourceLine,
    /// Whether it belongs to the function's header, as the prologue does.
    pub(crate) is_from_header: bool,
    pub(crate) is_call: bool,
    /// The innermost of [`Function::inlined`] that it belongs to.
    pub(crate) inlined: Option<usize>,
    pub(crate) in_registers: Vec<InRegister>,
    /// How the frame differs from that at the instruction on the line before.
    pub(crate) frame_directives: Vec<String>,
}

/// A variable whose value a register holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct InRegister {
    /// A position in [`Function::locals`].
    pub(crate) local: usize,
    pub(crate) reg: Reg,
}

/// A parameter or a local variable.
pub(crate) struct Local {
    pub(crate) name: SmolStr,
    pub(crate) ty: Ty,
    pub(crate) is_parameter: bool,
    /// Its place in memory, if it lies there all the time.
    pub(crate) in_frame: Option<InFrame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InFrame {
    /// At this distance from `sp` on entry.
    Own(i64),
    /// At `offset` in the record of a function that is `levels` static links away. The first link
    /// is at the distance `link`.
    Outer { link: i64, levels: u32, offset: u64 },
}

/// A call that the callee's code has replaced. A debugger shows a frame for it all the same.
pub(crate) struct InlinedCall {
    pub(crate) callee: SmolStr,
    pub(crate) declared: SourceLine,
    /// The earlier one of [`Function::inlined`] that has the call, or `None` for the function's own.
    pub(crate) parent: Option<usize>,
    /// `None` if it is not known.
    pub(crate) call: Option<SourceLine>,
}

/// A variable of static storage.
pub(crate) struct Variable {
    /// The declaration that defines it, or the function that holds it.
    pub(crate) item: ItemId,
    pub(crate) name: SmolStr,
    pub(crate) label: SmolStr,
    pub(crate) is_external: bool,
    pub(crate) declared: SourceLine,
    pub(crate) ty: Ty,
}
