//! Whether some statements and an expression *commute*: whether the expression has the same value
//! after the statements as before them (Appel, section 8.1).
//!
//! That cannot be known in general, so the answer errs towards "no". The book's test knows only
//! that a constant commutes with anything. This one also looks at what the statements write:
//!
//! ```before
//! int g(void);
//! int f(int a, int *p) { return a + (*p + g()); }
//! ```
//! ```after
//! function f(a, p)
//!   MOVE(TEMP %2, MEM(TEMP p))
//!   MOVE(TEMP %1, CALL(NAME g))
//!   MOVE(TEMP %RV, BINOP(PLUS, TEMP a, BINOP(PLUS, TEMP %2, TEMP %1)))
//!   JUMP done
//!
//! rewrites
//!   lift     the CALL of NAME g is moved to %1
//!   save     MEM(TEMP p) is moved to %2: it does not commute,
//!            since the statements to its right may write memory
//!   hoist    the statements of an ESEQ leave the BINOP
//!   commute  TEMP a commutes with the statements to its right,
//!            since they write nothing that it reads
//!   hoist    the statements of an ESEQ leave the BINOP
//!   hoist    the statements of an ESEQ leave the MOVE
//! ```

use rustc_hash::FxHashSet;

use super::language::{Exp, ExpKind, Stm, StmKind, Temp};
use super::nodes::Node;

/// What some canonical statements may write.
#[derive(Default)]
pub(super) struct Writes {
    temps: FxHashSet<Temp>,
    /// Whether there is a store or a call. Any two addresses may be the same.
    memory: bool,
}

/// The answer, with its reason.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Constant,
    /// The statements write nothing that the expression reads.
    Untouched,
    TempIsWritten(Temp),
    MemoryIsWritten,
}

impl Verdict {
    pub(super) fn commutes(self) -> bool {
        matches!(self, Self::Constant | Self::Untouched)
    }
}

impl Writes {
    pub(super) fn add(&mut self, statement: &Stm) {
        match &statement.kind {
            StmKind::Move(destination, value) => {
                self.temps.extend(destination.as_temp());
                self.memory |= destination.as_temp().is_none() || value.is_call();
            }
            StmKind::Exp(value) => self.memory |= value.is_call(),
            _ => {}
        }
    }

    /// The expression has no `ESEQ` and no `CALL`.
    pub(super) fn commute(&self, exp: &Exp) -> Verdict {
        if matches!(exp.kind, ExpKind::Const(_) | ExpKind::Name(_)) {
            return Verdict::Constant;
        }

        let conflict = |part: &Exp| match part.kind {
            ExpKind::Temp(temp) if self.temps.contains(&temp) => Some(Verdict::TempIsWritten(temp)),
            ExpKind::Mem(..) if self.memory => Some(Verdict::MemoryIsWritten),
            _ => None,
        };
        let first_conflict = Node::Exp(exp).exps().find_map(conflict);
        first_conflict.unwrap_or(Verdict::Untouched)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Canonical);
    }
}
