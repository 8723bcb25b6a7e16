//! The attribute `cleanup`: each way out of a local's scope calls a function with its address.
//!
//! ```before
//! void close(int *);
//! int f(int n) { int file __attribute__((cleanup(close))) = n; if (n) return file; return 0; }
//! ```
//! ```after
//! function f(n) -> i32 {
//!   slot file, 4 align 4
//! B0:
//!   store [file], n
//!   if n != 0 goto B1 else B2
//! B1:
//!   %1 = load [file]
//!   %2: i64 = address [file]
//!   call @close(%2)
//!   return %1
//! B2:
//!   %3: i64 = address [file]
//!   call @close(%3)
//!   return 0
//! }
//! ```
//!
//! As in gcc, a computed `goto` and an `asm goto` call nothing. A jump into a scope skips the
//! initialiser, but not the call at the scope's end.

use glassc_hir::typed::{ExprId, LabelId, LocalId};

use super::place::{Location, Place};
use super::{Lowerer, Value};
use crate::ir::Block;

/// Where `break` or `continue` leads.
#[derive(Clone, Copy)]
pub(super) struct JumpTarget {
    block: Block,
    /// How many locals with a cleanup are in scope there.
    depth: usize,
}

impl Lowerer<'_> {
    /// Notes that the scope of `local` has begun.
    pub(super) fn enter_scope_of(&mut self, local: LocalId) {
        if self.body.cleanup(local).is_some() {
            self.cleanups.push(local);
        }
    }

    /// A block in the present scope.
    pub(super) fn target_here(&self, block: Block) -> JumpTarget {
        let depth = self.cleanups.len();
        JumpTarget { block, depth }
    }

    pub(super) fn target_at(&mut self, label: LabelId) -> JumpTarget {
        let mut there: Vec<_> = self.body.cleanups_at(label).collect();
        there.reverse();

        let pairs = self.cleanups.iter().zip(&there);
        let depth = pairs.take_while(|(here, there)| here == there).count();
        let block = self.label(label);
        JumpTarget { block, depth }
    }

    pub(super) fn leave_for(&mut self, target: JumpTarget) {
        self.clean_up_to(target.depth);
        self.code.jump(target.block);
    }

    /// Ends the scopes of all but the first `depth` locals. `value` is what `result` gave, and the
    /// calls must not change it.
    pub(super) fn end_scope(
        &mut self,
        depth: usize,
        result: Option<ExprId>,
        value: Value,
    ) -> Value {
        if self.cleanups.len() == depth {
            return value;
        }

        let value = match (result, value) {
            (Some(result), Value::Memory(address)) => {
                self.snapshot(Place::new(Location::Memory(address), &self.body[result].ty))
            }
            _ => value,
        };
        self.clean_up_to(depth);
        self.cleanups.truncate(depth);
        value
    }

    /// Makes the calls of all but the first `depth` locals, the last first.
    pub(super) fn clean_up_to(&mut self, depth: usize) {
        for position in (depth..self.cleanups.len()).rev() {
            let call = self.body.cleanup(self.cleanups[position]);
            if let Some(call) = call
                && self.code.is_open()
            {
                self.effect(call);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
