//! `unreachable`: statements that follow one which cannot complete.
//!
//! This check reads the statements and not the IR, because it has to overlook on purpose what the flow graph knows.
//! As in Java's rules, both arms of `if (DEBUG)` count as reachable. So does what follows `exit()`, since programmers
//! write a `return` there for the compilers that ask for one.

use glassc_hir::typed::{Body, ExprId, ExprKind, Stmt, StmtKind};
use glassc_hir::{Code, Finding, NodeId};

use super::Flow;

/// Why control does not get to the next statement.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    /// A statement that leaves, by its keyword.
    Leaves(&'static str),
    EndlessLoop,
    EveryArm,
    EveryCase,
    BeforeCases,
}

struct Walk<'a> {
    body: &'a Body,
    findings: &'a mut Vec<Finding>,
    /// `None` where control can be.
    stop: Option<Stop>,
    /// Whether the last finding is the run of statements that the walk is in.
    is_in_run: bool,
    breaks: bool,
    continues: bool,
}

pub(super) fn check(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let mut walk = Walk {
        body: flow.body,
        findings,
        stop: None,
        is_in_run: false,
        breaks: false,
        continues: false,
    };
    flow.header
        .statements
        .iter()
        .for_each(|statement| walk.statement(statement));
}

impl Walk<'_> {
    fn statement(&mut self, statement: &Stmt) {
        let (before, known) = (self.stop, self.findings.len());
        let run_end = self
            .findings
            .last()
            .map(|run| run.last)
            .filter(|_| self.is_in_run);
        if let Some(stop) = before {
            self.mark(statement, stop);
        }
        match &statement.kind {
            StmtKind::Expr(_) | StmtKind::Let(..) | StmtKind::LetDynamic(..) => {}
            StmtKind::Block(statements) => statements
                .iter()
                .for_each(|statement| self.statement(statement)),
            StmtKind::If(arms, otherwise) => {
                let mut completes = otherwise.is_none() && before.is_none();
                for arm in arms.iter().map(|arm| &arm.1).chain(otherwise.as_deref()) {
                    self.go_on(before);
                    self.statement(arm);
                    completes |= self.stop.is_none();
                }
                self.finish(before, completes, Stop::EveryArm);
            }
            StmtKind::Loop {
                condition,
                body,
                tests_first,
                ..
            } => {
                let outer = (
                    std::mem::take(&mut self.breaks),
                    std::mem::take(&mut self.continues),
                );
                self.statement(body);
                let tests =
                    self.stop.is_none() || self.continues || (*tests_first && before.is_none());
                let completes = self.breaks || (tests && !self.is_always_true(*condition));
                (self.breaks, self.continues) = outer;
                self.finish(
                    before,
                    completes,
                    if tests {
                        Stop::EndlessLoop
                    } else {
                        Stop::EveryArm
                    },
                );
            }
            StmtKind::Switch(switch) => {
                let outer = std::mem::take(&mut self.breaks);
                self.go_on(before.or(Some(Stop::BeforeCases)));
                self.statement(&switch.body);
                let completes = self.stop.is_none() || self.breaks || switch.default.is_none();
                self.breaks = outer;
                self.finish(before, completes, Stop::EveryCase);
            }
            StmtKind::Label(_) => self.go_on(None),
            StmtKind::Goto(_) | StmtKind::ComputedGoto(_) => self.leave("goto"),
            StmtKind::Return(_) => self.leave("return"),
            StmtKind::Break => {
                self.breaks |= before.is_none();
                self.leave("break");
            }
            StmtKind::Continue => {
                self.continues |= before.is_none();
                self.leave("continue");
            }
        }
        let is_compound = matches!(
            statement.kind,
            StmtKind::If(..) | StmtKind::Loop { .. } | StmtKind::Switch(_)
        );
        if before.is_some() && is_compound {
            if self.is_in_run || matches!(statement.kind, StmtKind::Switch(_)) {
                // The run covers all of it, to its closing brace.
                self.findings
                    .truncate(known + usize::from(run_end.is_none()));
                self.set_run_end(Some(statement.node));
            } else {
                // A label inside lets control in, as in Duff's device.
                self.findings.truncate(known);
                run_end.into_iter().for_each(|last| self.set_run_end(last));
            }
        }
    }

    fn set_run_end(&mut self, last: Option<NodeId>) {
        self.findings
            .last_mut()
            .into_iter()
            .for_each(|run| run.last = last);
    }

    fn go_on(&mut self, stop: Option<Stop>) {
        self.stop = stop;
        self.is_in_run &= stop.is_some();
    }

    fn finish(&mut self, before: Option<Stop>, completes: bool, otherwise: Stop) {
        self.is_in_run &= before.is_some();
        self.go_on((!completes).then(|| before.unwrap_or(otherwise)));
    }

    fn leave(&mut self, keyword: &'static str) {
        self.stop.get_or_insert(Stop::Leaves(keyword));
    }

    fn is_always_true(&self, condition: Option<ExprId>) -> bool {
        condition.is_none_or(|condition| {
            self.body
                .constant(condition)
                .is_some_and(|value| value.is_true())
        })
    }

    /// Whether it only makes sure that control is not here, as `abort()` and `assert(0)` do, with or without `NDEBUG`.
    fn is_guard(&self, expr: ExprId) -> bool {
        let body = self.body;
        match body[expr].kind {
            ExprKind::Trap | ExprKind::Constant => true,
            ExprKind::Convert { operand: inner, .. } | ExprKind::AddressOf { place: inner, .. } => {
                self.is_guard(inner)
            }
            ExprKind::Call { callee, .. } => self.is_guard(callee),
            ExprKind::Conditional(_, then, otherwise) => {
                self.is_guard(then) && self.is_guard(otherwise)
            }
            ExprKind::Global(symbol) => body.facts[symbol]
                .linked()
                .is_some_and(|linked| linked.never_returns),
            _ => false,
        }
    }

    /// Starts a run with the statement, or adds it to the one that has started.
    fn mark(&mut self, statement: &Stmt, stop: Stop) {
        let is_habit = match statement.kind {
            StmtKind::Block(_) | StmtKind::Label(_) | StmtKind::Let(_, None) => return,
            StmtKind::Break => true,
            StmtKind::Expr(expr) => self.is_guard(expr),
            StmtKind::Return(value) => {
                matches!(stop, Stop::EndlessLoop | Stop::EveryCase)
                    && value.is_none_or(|it| self.body.constant(it).is_some())
            }
            _ => false,
        };
        let last = match &statement.kind {
            StmtKind::Let(_, Some(initializer)) => initializer
                .parts
                .last()
                .map(|part| self.body[part.value].node),
            _ => None,
        };
        if !self.is_in_run && !is_habit {
            let reason = match stop {
                Stop::Leaves(keyword) => format!("it follows a `{keyword}`"),
                Stop::EndlessLoop => "the loop before it never ends".into(),
                Stop::EveryArm | Stop::EveryCase => {
                    "every path through the statement before it jumps away".into()
                }
                Stop::BeforeCases => "it stands before the first `case`".into(),
            };
            self.findings.push(Finding::new(
                Code::Unreachable,
                statement.node,
                format!("this code never runs: {reason}"),
            ));
            self.is_in_run = true;
        }
        if self.is_in_run {
            self.set_run_end(last.or(Some(statement.node)));
        }
    }
}
