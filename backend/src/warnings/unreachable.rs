//! `unreachable`: statements that follow one which cannot complete.
//!
//! It rests on a walk over the statements, like Java's rules for reachability, and not on the flow
//! graph, which knows too much. Both arms of `if (DEBUG)` count as reachable. So does what follows
//! `exit()`, since programmers write a `return` there for the compilers that ask for one.
//!
//! ```before
//! int warned(void) { return 1; put(1); put(2); }
//! int quiet(void) { if (0) put(1); quit(); return 0; }
//! ```
//! ```after
//! in warned, at `put(1); put(2);`:
//!     this code never runs: it follows a `return`
//! ```
//!
//! Unreachable statements in a row are a *run*, and get one warning.

use glassc_hir::typed::{Body, ExprId, ExprKind, Stmt, StmtKind, Switch};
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

impl Stop {
    fn reason(self) -> String {
        match self {
            Self::Leaves(keyword) => format!("it follows a `{keyword}`"),
            Self::EndlessLoop => "the loop before it never ends".into(),
            Self::EveryArm | Self::EveryCase => {
                "every path through the statement before it jumps away".into()
            }
            Self::BeforeCases => "it stands before the first `case`".into(),
        }
    }
}

struct Walk<'a> {
    body: &'a Body,
    findings: &'a mut Vec<Finding>,
    /// `None` where control can be.
    stop: Option<Stop>,
    /// Whether the last finding is the run of statements that the walk is in.
    is_in_run: bool,
    /// Whether the innermost loop or `switch` has a reachable `break` so far.
    breaks: bool,
    /// The same for `continue` and the innermost loop.
    continues: bool,
}

/// The findings as they were before a statement.
struct Snapshot {
    count: usize,
    was_in_run: bool,
    /// Where the last of them ended.
    run_end: Option<NodeId>,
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

    for statement in &flow.header.statements {
        walk.statement(statement);
    }
}

impl Walk<'_> {
    fn statement(&mut self, statement: &Stmt) {
        let before = self.stop;
        let snapshot = self.snapshot();
        if let Some(stop) = before {
            self.mark(statement, stop);
        }

        match &statement.kind {
            StmtKind::Expr(_) | StmtKind::Let(..) | StmtKind::LetDynamic(..) | StmtKind::Asm(_) => {
            }
            StmtKind::Block(statements) => {
                for inner in statements {
                    self.statement(inner);
                }
            }
            StmtKind::If(arms, otherwise) => self.if_chain(arms, otherwise.as_deref()),
            StmtKind::Loop {
                condition,
                body,
                tests_first,
                ..
            } => self.loop_statement(*condition, body, *tests_first),
            StmtKind::Switch(switch) => self.switch(switch),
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

        if before.is_some() {
            self.merge_inner_runs(statement, &snapshot);
        }
    }

    fn if_chain(&mut self, arms: &[(ExprId, Stmt)], otherwise: Option<&Stmt>) {
        let before = self.stop;
        let mut completes = otherwise.is_none() && before.is_none();

        for arm in arms.iter().map(|(_, arm)| arm).chain(otherwise) {
            self.go_on(before);
            self.statement(arm);
            completes |= self.stop.is_none();
        }
        self.finish(before, completes, Stop::EveryArm);
    }

    fn loop_statement(&mut self, condition: Option<ExprId>, body: &Stmt, tests_first: bool) {
        let before = self.stop;
        let outer_breaks = std::mem::take(&mut self.breaks);
        let outer_continues = std::mem::take(&mut self.continues);
        self.statement(body);

        let reaches_test =
            self.stop.is_none() || self.continues || (tests_first && before.is_none());
        let completes = self.breaks || (reaches_test && !self.is_always_true(condition));
        self.breaks = outer_breaks;
        self.continues = outer_continues;

        let reason = if reaches_test {
            Stop::EndlessLoop
        } else {
            Stop::EveryArm
        };
        self.finish(before, completes, reason);
    }

    fn switch(&mut self, switch: &Switch) {
        let before = self.stop;
        let outer_breaks = std::mem::take(&mut self.breaks);
        self.go_on(before.or(Some(Stop::BeforeCases)));
        self.statement(&switch.body);

        let completes = self.stop.is_none() || self.breaks || switch.default.is_none();
        self.breaks = outer_breaks;
        self.finish(before, completes, Stop::EveryCase);
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            count: self.findings.len(),
            was_in_run: self.is_in_run,
            run_end: self.findings.last().and_then(|run| run.last),
        }
    }

    /// After an `if`, a loop or a `switch` whose start is unreachable, drops its inner findings.
    fn merge_inner_runs(&mut self, statement: &Stmt, before: &Snapshot) {
        let is_all_unreachable = match statement.kind {
            StmtKind::Switch(_) => true,
            StmtKind::If(..) | StmtKind::Loop { .. } => self.is_in_run,
            _ => return,
        };

        if is_all_unreachable {
            // One run covers all of it, to its closing brace.
            let new_runs = if before.was_in_run { 0 } else { 1 };
            self.findings.truncate(before.count + new_runs);
            self.set_run_end(Some(statement.node));
        } else {
            // A label inside lets control in, as in Duff's device.
            self.findings.truncate(before.count);
            if before.was_in_run {
                self.set_run_end(before.run_end);
            }
        }
    }

    fn set_run_end(&mut self, last: Option<NodeId>) {
        if let Some(run) = self.findings.last_mut() {
            run.last = last;
        }
    }

    fn go_on(&mut self, stop: Option<Stop>) {
        self.stop = stop;
        self.is_in_run &= stop.is_some();
    }

    /// Ends a compound statement. `before` is the stop at its start.
    fn finish(&mut self, before: Option<Stop>, completes: bool, reason: Stop) {
        self.is_in_run &= before.is_some();
        if completes {
            self.go_on(None);
        } else {
            self.go_on(before.or(Some(reason)));
        }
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

    /// Starts a run with the statement, or adds it to the one that has started.
    fn mark(&mut self, statement: &Stmt, stop: Stop) {
        if let StmtKind::Block(_) | StmtKind::Label(_) | StmtKind::Let(_, None) = statement.kind {
            return;
        }

        if !self.is_in_run {
            if self.is_precaution(statement, stop) {
                return;
            }
            let message = format!("this code never runs: {}", stop.reason());
            self.findings
                .push(Finding::new(Code::Unreachable, statement.node, message));
            self.is_in_run = true;
        }

        let mut last = statement.node;
        if let StmtKind::Let(_, Some(initializer)) = &statement.kind
            && let Some(part) = initializer.parts.last()
        {
            last = self.body[part.value].node;
        }
        self.set_run_end(Some(last));
    }

    /// Whether programmers write it on purpose, such as a `break` after a `return`.
    fn is_precaution(&self, statement: &Stmt, stop: Stop) -> bool {
        match statement.kind {
            StmtKind::Break => true,
            StmtKind::Expr(expr) => self.is_guard(expr),
            StmtKind::Return(value) => {
                matches!(stop, Stop::EndlessLoop | Stop::EveryCase)
                    && value.is_none_or(|value| self.body.constant(value).is_some())
            }
            _ => false,
        }
    }

    /// Whether it only makes sure that control is not here, as `abort()` and `assert(0)` do, with
    /// or without `NDEBUG`.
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
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::warnings::tests::check_example(file!());
    }
}
