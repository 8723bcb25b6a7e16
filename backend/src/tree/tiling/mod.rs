//! Instruction selection by tiling (Appel, chapter 9). A *tile* is a piece of a tree that a few
//! instructions compute. A *tiling* covers a tree with tiles that do not overlap.
//!
//! In a pattern, `_` is a subtree that other tiles cover:
//!
//! ```before
//! void f(int a[], int n) { a[1] = n + 5; }
//! ```
//! ```after
//! function f(a, n)
//! LABEL L1
//!   MOVE(MEM(BINOP(PLUS, TEMP a, CONST 4)), BINOP(PLUS, TEMP n, CONST 5))
//!     both methods, cost 2:
//!       addi %1, n, 5             # BINOP(PLUS, _, CONST)
//!       sw %1, 4(a)               # MOVE(MEM(BINOP(PLUS, _, CONST)), _)
//! LABEL done
//! total cost: 2 by maximal munch, 2 by dynamic programming
//! ```
//!
//! | file | what it holds |
//! | --- | --- |
//! | `instruction` | RISC-V instructions on temporaries, and their costs |
//! | `tile`, `patterns`, `arithmetic` | the tiles that match at a node |
//! | `munch`, `dynamic_programming` | two ways to choose among them |
//! | `emit` | the instructions of the chosen tiles |

mod arithmetic;
mod dynamic_programming;
mod emit;
mod instruction;
mod munch;
mod patterns;
mod tile;

use glassc_hir::{Extension, Machine};

pub(super) use self::emit::Tiling;
pub(super) use self::instruction::{Format, Instruction, Operand};
use self::patterns::Matcher;
use super::frame::Frame;
use super::language::{Exp, ExpKind, Stm};
use super::nodes::{Node, Preorder};
use super::{Input, Refusal};
use crate::ir::{BinaryOp, Type};

/// A statement, covered in both ways.
pub(super) struct Tiled<'a> {
    pub(super) tree: Preorder<'a>,
    pub(super) munch: Tiling,
    /// The tiling of dynamic programming, if it is another one.
    pub(super) cheaper: Option<Tiling>,
}

impl Tiled<'_> {
    pub(super) fn optimum(&self) -> &Tiling {
        self.cheaper.as_ref().unwrap_or(&self.munch)
    }
}

/// The statements are canonical, and each `CJUMP` is followed by its false label.
pub(super) fn tile<'a>(
    statements: &'a [Stm],
    frame: &mut Frame,
    input: &Input<'_>,
) -> Result<Vec<Tiled<'a>>, Refusal> {
    let mut tiled = Vec::new();

    for statement in statements {
        (input.checkpoint)();
        for exp in Node::Stm(statement).exps() {
            if let Some(what) = lacks_tile(exp, input.machine) {
                return Err(Refusal::new(what, exp.source));
            }
        }

        let tree = Preorder::new(statement);
        let matcher = Matcher {
            tree: &tree,
            word: frame.word,
        };
        let largest = munch::maximal_munch(&matcher);
        let cheapest = dynamic_programming::optimum(&matcher);

        let munch = emit::emit(&largest, frame);
        let cheaper = (cheapest != largest).then(|| emit::emit(&cheapest, frame));
        tiled.push(Tiled {
            tree,
            munch,
            cheaper,
        });
    }
    Ok(tiled)
}

/// What the node needs, if the machine has no instruction for it.
fn lacks_tile(exp: &Exp, machine: &Machine) -> Option<&'static str> {
    let is_rv32 = Type::word(machine.target()) == Type::I32;

    match (&exp.kind, exp.ty) {
        (_, Type::I64) if is_rv32 => Some("`long long` on rv32"),
        (_, Type::F32) if !machine.has(Extension::F) => Some("`float` without the extension F"),
        (_, Type::F64) if !machine.has(Extension::D) => Some("`double` without the extension D"),
        (ExpKind::Const(constant), Type::F64) if is_rv32 => {
            let is_float = patterns::as_single(*constant).is_some();
            (!is_float).then_some("a constant on rv32 that only a `double` can hold")
        }
        (_, Type::F32 | Type::F64) => None,
        (ExpKind::Binop(op, ..), _) if op.is_division() && !machine.has(Extension::M) => {
            Some("a division without the extension M")
        }
        (ExpKind::Binop(BinaryOp::Mul, ..), _) if !machine.can_multiply() => {
            Some("a multiplication without the extension M")
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tiles);
    }
}
