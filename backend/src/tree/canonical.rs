//! Canonical trees (Appel, section 8.1): a list of statements with no `SEQ` and no `ESEQ`, in which
//! the parent of each `CALL` is `EXP(...)` or `MOVE(TEMP t, ...)`.
//!
//! `do_exp` splits an expression into statements and a value that has no effects. `reorder` does
//! that for the operands of a node. The statements of one operand then run before the operands to
//! its left are read. If they do not commute, such an operand is first saved in a temporary.
//!
//! ```before
//! int g(int);
//! int total;
//! int f(int a) { return total + g(a); }
//! ```
//! ```after
//! function f(a)
//!   MOVE(TEMP %2, MEM(NAME total))
//!   MOVE(TEMP %1, CALL(NAME g, TEMP a))
//!   MOVE(TEMP %RV, BINOP(PLUS, TEMP %2, TEMP %1))
//!   JUMP done
//!
//! rewrites
//!   lift     the CALL of NAME g is moved to %1
//!   save     MEM(NAME total) is moved to %2: it does not commute,
//!            since the statements to its right may write memory
//!   hoist    the statements of an ESEQ leave the BINOP
//!   hoist    the statements of an ESEQ leave the MOVE
//! ```

use glassc_hir::NodeId;

use super::commute::{Verdict, Writes};
use super::frame::Frame;
use super::language::{Cjump, Exp, ExpKind, Stm, StmKind, Temp};
use crate::Checkpoint;

pub(super) struct Canonical {
    pub(super) statements: Vec<Stm>,
    /// In the order in which they were made.
    pub(super) rewrites: Vec<Rewrite>,
}

pub(super) struct Rewrite {
    pub(super) rule: Rule,
    pub(super) source: NodeId,
}

/// The numbers are those of the identities in the book's figure 8.1.
pub(super) enum Rule {
    /// `CALL(...)` becomes `ESEQ(MOVE(TEMP t, CALL(...)), TEMP t)`.
    LiftCall { function: Exp, temp: Temp },
    /// (1) `ESEQ(s1, ESEQ(s2, e))` becomes `ESEQ(SEQ(s1, s2), e)`.
    Merge,
    /// (2) `MEM(ESEQ(s, e))` becomes `ESEQ(s, MEM(e))`, and so for any parent.
    Hoist { parent: &'static str },
    /// (3) `BINOP(op, e1, ESEQ(s, e2))` becomes
    /// `ESEQ(MOVE(TEMP t, e1), ESEQ(s, BINOP(op, TEMP t, e2)))`.
    Save {
        operand: Exp,
        verdict: Verdict,
        temp: Temp,
    },
    /// (4) If `s` and `e1` commute, it becomes `ESEQ(s, BINOP(op, e1, e2))`.
    Commute { operand: Exp, verdict: Verdict },
}

pub(super) fn linearize(body: Stm, frame: &mut Frame, checkpoint: Checkpoint<'_>) -> Canonical {
    let mut rewriter = Rewriter {
        frame,
        checkpoint,
        rewrites: Vec::new(),
    };

    let mut statements = Vec::new();
    rewriter.do_stm(body, &mut statements);
    Canonical {
        statements,
        rewrites: rewriter.rewrites,
    }
}

/// Its methods append the statements that they pull out of a tree to `code`.
struct Rewriter<'a> {
    frame: &'a mut Frame,
    checkpoint: Checkpoint<'a>,
    rewrites: Vec<Rewrite>,
}

/// An operand, as `ESEQ(code, value)`.
struct Split {
    code: Vec<Stm>,
    value: Exp,
}

impl Rewriter<'_> {
    fn do_stm(&mut self, statement: Stm, code: &mut Vec<Stm>) {
        (self.checkpoint)();

        let kind = match statement.kind {
            StmKind::Seq(statements) => {
                for statement in statements {
                    self.do_stm(statement, code);
                }
                return;
            }
            StmKind::Move(destination, value) => self.do_move(destination, value, code),
            StmKind::Exp(value) => StmKind::Exp(self.do_root("EXP", value, code)),
            StmKind::Cjump(cjump) => {
                let [left, right] = self.reorder_array("CJUMP", [cjump.left, cjump.right], code);
                StmKind::Cjump(Cjump {
                    left,
                    right,
                    ..cjump
                })
            }
            kind @ (StmKind::Jump(_) | StmKind::Label(_)) => kind,
        };
        code.push(Stm::new(kind, statement.source));
    }

    /// A destination is not read. But the address of a `MEM` is an operand like any other.
    fn do_move(&mut self, destination: Exp, value: Exp, code: &mut Vec<Stm>) -> StmKind {
        let ExpKind::Mem(access, address) = destination.kind else {
            return StmKind::Move(destination, self.do_root("MOVE", value, code));
        };

        let [address, value] = self.reorder_array("MOVE", [*address, value], code);
        StmKind::Move(Exp::mem(access, address, destination.source), value)
    }

    /// The operand of `EXP(...)` or of `MOVE(TEMP t, ...)`, where a call may stay.
    fn do_root(&mut self, parent: &'static str, value: Exp, code: &mut Vec<Stm>) -> Exp {
        if value.is_call() {
            return self.do_exp(value, code);
        }

        let [value] = self.reorder_array(parent, [value], code);
        value
    }

    /// If the expression is a call, the result is one too.
    fn do_exp(&mut self, exp: Exp, code: &mut Vec<Stm>) -> Exp {
        let kind = match exp.kind {
            ExpKind::Eseq(first, value) => {
                self.do_stm(*first, code);
                let length = code.len();
                let value = self.do_operand(*value, code);
                if code.len() > length {
                    self.note(Rule::Merge, exp.source);
                }
                return value;
            }
            ExpKind::Binop(op, left, right) => {
                let [left, right] = self.reorder_array("BINOP", [*left, *right], code);
                ExpKind::Binop(op, left.into(), right.into())
            }
            ExpKind::Unop(op, operand) => {
                let [operand] = self.reorder_array("UNOP", [*operand], code);
                ExpKind::Unop(op, operand.into())
            }
            ExpKind::Mem(access, address) => {
                let [address] = self.reorder_array("MEM", [*address], code);
                ExpKind::Mem(access, address.into())
            }
            ExpKind::Call { operands, fixed } => {
                let operands = self.reorder("CALL", operands, code);
                ExpKind::Call { operands, fixed }
            }
            leaf @ (ExpKind::Const(_) | ExpKind::Name(_) | ExpKind::Temp(_)) => leaf,
        };
        Exp::new(kind, exp.ty, exp.source)
    }

    /// Every call leaves its result in the same register, so it is moved to a temporary at once.
    fn do_operand(&mut self, operand: Exp, code: &mut Vec<Stm>) -> Exp {
        let value = self.do_exp(operand, code);
        let ExpKind::Call { operands, .. } = &value.kind else {
            return value;
        };

        let function = operands[0].clone();
        let temp = self.frame.new_temp(value.ty);
        self.note(Rule::LiftCall { function, temp }, value.source);
        self.move_to(temp, value, code)
    }

    fn reorder(
        &mut self,
        parent: &'static str,
        operands: Vec<Exp>,
        code: &mut Vec<Stm>,
    ) -> Vec<Exp> {
        let mut splits = Vec::new();
        for operand in operands {
            let mut code = Vec::new();
            let value = self.do_operand(operand, &mut code);
            splits.push(Split { code, value });
        }

        if let Some(last) = splits.iter().rposition(|split| !split.code.is_empty()) {
            self.protect(&mut splits[..=last]);
        }
        if let Some(first) = splits.iter().find(|split| !split.code.is_empty()) {
            self.note(Rule::Hoist { parent }, first.value.source);
        }

        let mut values = Vec::new();
        for split in splits {
            code.extend(split.code);
            values.push(split.value);
        }
        values
    }

    fn reorder_array<const N: usize>(
        &mut self,
        parent: &'static str,
        operands: [Exp; N],
        code: &mut Vec<Stm>,
    ) -> [Exp; N] {
        let mut values = self.reorder(parent, operands.into(), code).into_iter();
        std::array::from_fn(|_| values.next().expect("each operand has a value"))
    }

    /// Saves each value that the statements to its right might change.
    fn protect(&mut self, splits: &mut [Split]) {
        let mut writes = Writes::default();

        for right in (1..splits.len()).rev() {
            for statement in &splits[right].code {
                writes.add(statement);
            }

            let split = &mut splits[right - 1];
            let operand = split.value.clone();
            let verdict = writes.commute(&operand);
            let rule = if verdict.commutes() {
                Rule::Commute { operand, verdict }
            } else {
                let temp = self.frame.new_temp(operand.ty);
                split.value = self.move_to(temp, operand.clone(), &mut split.code);
                Rule::Save {
                    operand,
                    verdict,
                    temp,
                }
            };
            self.note(rule, split.value.source);
        }
    }

    /// Appends `MOVE(TEMP temp, value)`, and gives `TEMP temp`.
    fn move_to(&self, temp: Temp, value: Exp, code: &mut Vec<Stm>) -> Exp {
        let source = value.source;
        code.push(Stm::assign(self.frame.temp(temp, source), value, source));
        self.frame.temp(temp, source)
    }

    fn note(&mut self, rule: Rule, source: NodeId) {
        self.rewrites.push(Rewrite { rule, source });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Canonical);
    }
}
