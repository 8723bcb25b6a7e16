//! Chains of binary operators. A chain leans to the left:
//!
//! ```before
//! int f(int a, int b) { return a - b - 1; }
//! ```
//! ```after
//! function f(a, b)
//! SEQ(
//!   MOVE(TEMP %RV, BINOP(MINUS, BINOP(MINUS, TEMP a, TEMP b), CONST 1)),
//!   JUMP done)
//! ```
//!
//! A sum of ten thousand terms would be a tree too deep to walk. So a long chain is cut into pieces,
//! and each piece leaves its value in a temporary for the next.

use glassc_hir::typed::{BinaryOp, ExprId, ExprKind};

use super::forms::Form;
use super::{Outcome, Translator, arithmetic};
use crate::tree::language::{Exp, Stm};

/// The most operators in one piece.
const PIECE_LENGTH: usize = 64;

/// One operator of a chain.
struct Link {
    id: ExprId,
    op: BinaryOp,
    left: ExprId,
    right: ExprId,
}

impl Translator<'_> {
    pub(super) fn chain(&mut self, last: ExprId) -> Outcome<Form> {
        let body = self.body;
        let mut links = Vec::new();
        let mut id = last;
        while let ExprKind::Binary(op, left, right) = body[id].kind
            && (id == last || body.constant(id).is_none())
        {
            links.push(Link {
                id,
                op,
                left,
                right,
            });
            id = left;
        }
        links.reverse();

        // The last operator is counted already.
        let levels = links.len().min(PIECE_LENGTH) - 1;
        self.nested(levels, body[last].node, |this| this.pieces(&links))
    }

    /// The links are in the order in which they are computed.
    fn pieces(&mut self, links: &[Link]) -> Outcome<Form> {
        let body = self.body;
        let (last, others) = links.split_last().expect("a chain has an operator");

        let mut pieces = Vec::new();
        let mut value = self.value(links[0].left)?;
        for (count, link) in (1_usize..).zip(others) {
            let form = self.apply(link, value)?;
            value = form.un_ex(&mut self.frame, body[link.id].node);
            if count.is_multiple_of(PIECE_LENGTH) {
                value = self.keep(value, &mut pieces);
            }
        }

        let pieces = Stm::seq(pieces, body[last.id].node);
        self.apply(last, Exp::eseq(pieces, value))
    }

    fn apply(&mut self, link: &Link, left: Exp) -> Outcome<Form> {
        let right = self.value(link.right)?;
        let ty = &self.body[link.left].ty;
        let source = self.body[link.id].node;
        Ok(arithmetic::binary(link.op, left, right, ty, source))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
