//! What a pass on one function may ask about the rest of the file.
//!
//! These are only the questions. `whole_file` works out the answers, and the queries record which
//! of them each function has asked, so that an edit compiles again only what it may change.

use std::sync::Arc;

use glassc_hir::typed::Datum;
use smol_str::SmolStr;

use super::effects::Effects;
use super::library::LibraryFunction;
use crate::ir::{Const, Function, GlobalInfo};

/// Names are those of the assembly. `None` means that nothing is known.
pub(crate) trait Program {
    fn function(&self, name: &SmolStr) -> Option<&FunctionFacts>;

    fn object(&self, name: &SmolStr) -> Option<&ObjectFacts>;

    /// The function in SSA form, unless it is large or recursive.
    fn inline_body(&self, name: &SmolStr) -> Option<&Function>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FunctionFacts {
    /// These include the effects of all that it calls.
    pub(crate) effects: Effects,
    pub(crate) is_recursive: bool,
    pub(crate) may_be_inlined: bool,
    /// False if it does not end with `ret`, so that no callee can return in its place.
    pub(crate) may_make_tail_calls: bool,
    /// Whether the source says `inline`.
    pub(crate) is_declared_inline: bool,
    pub(crate) callers: Callers,
    /// Which function of the C library it is, if the file only declares it.
    pub(crate) library: Option<LibraryFunction>,
}

/// How the rest of the file uses a function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Callers {
    /// The calls by name from other functions that may run, up to [`Self::MANY`].
    pub(crate) count: usize,
    /// Whether nothing else can reach it, so that it is dropped once those calls are inlined.
    pub(crate) are_all_known: bool,
    /// For each parameter, what every call passes.
    pub(crate) constants: Vec<Option<Constant>>,
}

/// A value that is known before the program runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Constant {
    Number(Const),
    Address { global: GlobalInfo, offset: i32 },
}

impl Callers {
    /// Counting stops here, so that one more call of a common function changes no fact.
    pub(crate) const MANY: usize = 8;
}

/// What is known of a global or a `static` variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ObjectFacts {
    pub(crate) size: u64,
    pub(crate) align: u64,
    /// Whether some code may reach it through a pointer, without naming it.
    pub(crate) escapes: bool,
    /// Its contents, if nothing ever changes them.
    pub(crate) constant: Option<Arc<[Datum]>>,
}

/// Answers no question. It is for passes that must depend on nothing but their own function.
pub(crate) struct Isolated;

impl Program for Isolated {
    fn function(&self, _: &SmolStr) -> Option<&FunctionFacts> {
        None
    }

    fn object(&self, _: &SmolStr) -> Option<&ObjectFacts> {
        None
    }

    fn inline_body(&self, _: &SmolStr) -> Option<&Function> {
        None
    }
}
