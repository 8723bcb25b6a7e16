//! Static links (Appel, sections 6.1 and 7.2). A nested function gets the frame pointer of the
//! function around it as a first argument, and keeps it in the first word of its own frame.
//!
//! To reach a variable `k` levels out, it follows `k` links:
//!
//! ```before
//! int outer(int n) {
//!     int middle(int m) {
//!         int inner(void) { return n + m; }
//!         return inner();
//!     }
//!     return middle(1);
//! }
//! ```
//! ```after
//! function outer.middle.inner(link)
//! # the static link is at %FP - 4
//! SEQ(
//!   MOVE(MEM(BINOP(PLUS, TEMP %FP, CONST -4)), TEMP link),
//!   SEQ(
//!     MOVE(
//!       TEMP %RV,
//!       BINOP(PLUS,
//!         MEM(
//!           BINOP(PLUS,
//!             MEM(BINOP(PLUS, MEM(BINOP(PLUS, TEMP %FP, CONST -4)), CONST -4)),
//!             CONST -4)),
//!         MEM(BINOP(PLUS, MEM(BINOP(PLUS, TEMP %FP, CONST -4)), CONST -8)))),
//!     JUMP done))
//! ```

use glassc_hir::NodeId;
use glassc_hir::typed::Procedure;

use super::Translator;
use super::place::displaced;
use crate::ir::Access;
use crate::tree::language::{Exp, ExpKind, Stm};

impl Translator<'_> {
    /// Moves the link from the first argument into the frame.
    pub(super) fn receive_static_link(&mut self) -> Stm {
        let source = self.frame.source;
        let formal = self.frame.named_temp("link", self.frame.word);
        self.frame.formals.push(formal);

        let home = self.link_in(self.frame.temp(self.frame.fp, source));
        Stm::assign(home, self.frame.temp(formal, source), source)
    }

    /// The first argument of a call, if the callee is a nested function with a link.
    pub(super) fn static_link_for(&self, callee: &Exp) -> Option<Exp> {
        let ExpKind::Name(name) = &callee.kind else {
            return None;
        };
        let nested = self.body.nested_function_linked_as(name)?;
        let parent = nested.parent().filter(|_| nested.has_static_link())?;
        Some(self.frame_pointer_of(parent, callee.source))
    }

    /// `wanted` is the function itself, or one around it.
    pub(super) fn frame_pointer_of(&self, wanted: Procedure<'_>, source: NodeId) -> Exp {
        let mut pointer = self.frame.temp(self.frame.fp, source);
        let outwards = self.procedure.outwards();
        for _ in outwards.take_while(|&procedure| procedure != wanted) {
            pointer = self.link_in(pointer);
        }
        pointer
    }

    /// The word of a frame that holds its link.
    fn link_in(&self, frame_pointer: Exp) -> Exp {
        let source = frame_pointer.source;
        let bytes = self.input.machine.target().word_bytes();
        let address = displaced(frame_pointer, -(bytes as i64));
        Exp::mem(Access::Whole(self.frame.word), address, source)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
