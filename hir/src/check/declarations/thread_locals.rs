//! `_Thread_local`, which gives each thread its own copy of a variable (C17 6.2.4, 6.7.1).
//!
//! ```c
//! _Thread_local int depth;                    // at file scope, it may stand alone
//! void f(void) { static __thread int n; }     // in a block, it needs `static` or `extern`
//! ```

use glassc_syntax::SyntaxKind::{ExternKw, StaticKw, ThreadLocalKw};

use super::Declared;
use crate::check::Checker;
use crate::{Code, Symbol};

impl Checker<'_> {
    /// Reports `_Thread_local` where it cannot stand.
    pub(super) fn check_thread_local(&mut self, declared: &Declared) {
        if !declared.specified.is_thread_local {
            return;
        }

        let message = match declared.specified.storage {
            _ if declared.is_function() => "only a variable can be `_Thread_local`",
            Some(StaticKw | ExternKw) => return,
            Some(ThreadLocalKw) if self.at_file_scope() => return,
            Some(ThreadLocalKw) => "in a function, `_Thread_local` needs `static` or `extern` too",
            _ => "`_Thread_local` goes with no storage class but `static` or `extern`",
        };
        self.report(Code::BadDeclaration, declared.specified.node, message);
    }
}

/// The message for two declarations of which only one is thread-local.
pub(super) fn disagreement(new: &Declared, old: &Symbol) -> Option<String> {
    let name = &new.name.name;

    match (new.specified.is_thread_local, old.is_thread_local()) {
        (true, false) => Some(format!(
            "`{name}` is thread-local here, but not in its earlier declaration"
        )),
        (false, true) => Some(format!(
            "`{name}` is thread-local in its earlier declaration, but not here"
        )),
        _ => None,
    }
}
