//! The three forms of a translated expression, and the conversions between them (Appel, 7.2).
//!
//! `a < b` is best as a jump, so it is a `Cx`. Where its value is needed, `un_ex` makes one:
//!
//! ```before
//! int less(int a, int b) { return a < b; }
//! ```
//! ```after
//! function less(a, b)
//! SEQ(
//!   MOVE(
//!     TEMP %RV,
//!     ESEQ(
//!       SEQ(
//!         MOVE(TEMP %1, CONST 1),
//!         CJUMP(LT, TEMP a, TEMP b, L1, L2),
//!         LABEL L2,
//!         MOVE(TEMP %1, CONST 0),
//!         LABEL L1),
//!       TEMP %1)),
//!   JUMP done)
//! ```

use glassc_hir::NodeId;

use crate::ir::{Test, Type};
use crate::tree::frame::Frame;
use crate::tree::language::{Cjump, Exp, Label, Stm, StmKind};

/// Given a true label and a false label, it makes a statement that jumps to one of them.
pub(super) type Condition = Box<dyn FnOnce(Label, Label) -> Stm>;

pub(super) enum Form {
    /// A value.
    Ex(Exp),
    /// No result.
    Nx(Stm),
    /// A choice between two labels.
    Cx(Condition),
}

impl Form {
    pub(super) fn un_ex(self, frame: &mut Frame, source: NodeId) -> Exp {
        let int = |value| Exp::constant(Type::I32, value, source);

        match self {
            Self::Ex(exp) => exp,
            Self::Nx(stm) => Exp::eseq(stm, int(0)),
            Self::Cx(condition) => {
                let result = frame.fresh(Type::I32, source);
                let if_true = frame.new_label();
                let if_false = frame.new_label();

                let statements = vec![
                    Stm::assign(result.clone(), int(1), source),
                    condition(if_true, if_false),
                    Stm::label(if_false, source),
                    Stm::assign(result.clone(), int(0), source),
                    Stm::label(if_true, source),
                ];
                Exp::eseq(Stm::seq(statements, source), result)
            }
        }
    }

    pub(super) fn un_nx(self, frame: &mut Frame, source: NodeId) -> Stm {
        match self {
            Self::Ex(exp) => Stm::new(StmKind::Exp(exp), source),
            Self::Nx(stm) => stm,
            Self::Cx(condition) => {
                let next = frame.new_label();
                let statements = vec![condition(next, next), Stm::label(next, source)];
                Stm::seq(statements, source)
            }
        }
    }

    pub(super) fn un_cx(self, source: NodeId) -> Condition {
        match self {
            Self::Ex(exp) => match exp.as_int() {
                Some(0) => Box::new(move |_, if_false| Stm::jump(if_false, source)),
                Some(_) => Box::new(move |if_true, _| Stm::jump(if_true, source)),
                None => {
                    let zero = Exp::constant(exp.ty, 0, source);
                    compare(Test::Ne, exp, zero, source)
                }
            },
            Self::Nx(_) => unreachable!("the checker gives a condition a scalar type"),
            Self::Cx(condition) => condition,
        }
    }
}

pub(super) fn compare(test: Test, left: Exp, right: Exp, source: NodeId) -> Condition {
    Box::new(move |if_true, if_false| {
        let cjump = Cjump {
            test,
            left,
            right,
            if_true,
            if_false,
        };
        Stm::new(StmKind::Cjump(cjump), source)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
