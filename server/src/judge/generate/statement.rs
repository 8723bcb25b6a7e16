//! Statements. A loop always ends, since only its own step changes its counter.

use super::interval::Interval;
use super::scope::{Role, Variable};
use super::term::{Term, Type};
use super::{Generator, Level};

/// How deeply statements nest.
const DEEPEST: usize = 3;
/// How often a loop's body may run in one call, with the loops around it.
const MOST_REPEATS: i64 = 40;

impl Generator {
    pub(super) fn statements(&mut self, count: u32) {
        for _ in 0..count {
            self.statement();
        }
    }

    fn statement(&mut self) {
        let level = self.level;
        let may_nest = self.indentation <= DEEPEST;

        match self.rng.u32(0..24) {
            0..4 => self.declaration(),
            4 if may_nest && level >= Level::Lv5 => {
                self.line("{");
                self.body();
                self.line("}");
            }
            5 if level >= Level::Lv5 => self.idle_statement(),
            6..9 if may_nest && level >= Level::Lv6 => self.if_statement(),
            9 if level >= Level::Lv6 => self.dangling_else(),
            10..13 if may_nest && level >= Level::Lv7 => self.while_statement(),
            13..15 if level >= Level::Lv6 && self.indentation > 1 => self.jump(),
            15..17 if level >= Level::Lv8 => self.call_statement(),
            17..19 => self.observe_something(),
            _ => self.assignment(),
        }
    }

    /// What stands between braces.
    fn body(&mut self) {
        self.scoped(|this| {
            let count = this.rng.u32(1..=2);
            this.statements(count);
            this.observe_scope();
        });
    }

    fn scoped(&mut self, write: impl FnOnce(&mut Self)) {
        self.scopes.enter();
        self.indented(write);
        self.scopes.leave();
    }

    fn assignment(&mut self) {
        let is_pure = self.frame.is_pure;
        let target =
            self.variable(|found| found.role == Role::Plain && !(found.is_shared && is_pure));
        let Some(target) = target else {
            return self.line(";");
        };

        let place = self.element(&target);
        let value = self.value(target.ty, target.range.high, 3);
        self.line(format!("{place} = {value};"));
    }

    fn idle_statement(&mut self) {
        if self.rng.bool() {
            self.line(";");
        } else {
            let unused = self.expression(Type::Int, 1);
            self.line(format!("{unused};"));
        }
    }

    fn if_statement(&mut self) {
        let condition = self.condition();
        self.line(format!("if ({condition}) {{"));
        self.body();

        if self.one_in(5) {
            let condition = self.condition();
            self.line(format!("}} else if ({condition}) {{"));
            self.body();
        }
        if self.rng.bool() {
            self.line("} else {");
            self.body();
        }
        self.line("}");
    }

    /// Without braces, the `else` belongs to the inner `if`.
    fn dangling_else(&mut self) {
        let outer = self.condition();
        self.line(format!("if ({outer})"));

        self.indented(|this| {
            let inner = this.condition();
            this.line(format!("if ({inner})"));
            this.indented(Self::assignment);
            this.line("else");
            this.indented(Self::assignment);
        });
    }

    /// A `break`, a `continue` or a `return`, under a condition.
    fn jump(&mut self) {
        let step = self.frame.loops.last().map(|inner| inner.step.clone());
        // An early end of `main` would leave the rest of the program untested.
        if step.is_none() && self.frame.is_main && !self.one_in(4) {
            return self.assignment();
        }

        let condition = self.condition();
        self.line(format!("if ({condition}) {{"));
        self.indented(|this| match (this.rng.u32(0..5), step) {
            (0, Some(_)) if !this.frame.is_main => this.return_statement(),
            (0..3, Some(_)) => this.line("break;"),
            (_, Some(step)) => {
                this.line(step);
                this.line("continue;");
            }
            (_, None) => this.return_statement(),
        });
        self.line("}");
    }

    fn while_statement(&mut self) {
        let trips = self.rng.i64(2..=6);
        if self.frame.repeats() * trips > MOST_REPEATS {
            return self.assignment();
        }

        let name = self.new_name("i");
        let (first, test, sign) = match self.rng.u32(0..4) {
            0 => (trips - 1, format!("{name} >= 0"), '-'),
            1 => (0, format!("{name} != {trips}"), '+'),
            _ => (0, format!("{name} < {trips}"), '+'),
        };
        self.line(format!("int {name} = {first};"));

        let step = format!("{name} = {name} {sign} 1;");
        self.in_loop(&name, trips, step, |this| {
            this.loop_head(&name, &test, trips);
            this.scoped(|this| {
                let count = this.rng.u32(1..=3);
                this.statements(count);
                this.observe_scope();
            });
        });
    }

    fn loop_head(&mut self, counter: &str, test: &str, trips: i64) {
        match self.rng.u32(0..6) {
            0 => {
                self.line("while (1) {");
                self.line(format!(
                    "    if ({counter} < 0 || {counter} >= {trips}) break;"
                ));
            }
            1 => {
                let further = self.test(1);
                let test = Term::atom(test, Type::Int, Interval::TRUTH).binary("&&", further);
                self.line(format!("while ({test}) {{"));
            }
            _ => self.line(format!("while ({test}) {{")),
        }
    }

    /// A loop that runs exactly `trips` times. `body` is given the counter.
    pub(super) fn counted_loop(&mut self, trips: i64, body: impl FnOnce(&mut Self, &Term)) {
        let name = self.new_name("i");
        let counter = Term::atom(&name, Type::Int, Interval::new(0, trips - 1));
        self.line(format!("int {name} = 0;"));

        self.in_loop(&name, trips, format!("{name} = {name} + 1;"), |this| {
            this.line(format!("while ({name} < {trips}) {{"));
            this.scoped(|this| body(this, &counter));
        });
    }

    /// `write` writes the loop up to its step. There, the counter is from 0 to `trips - 1`.
    fn in_loop(&mut self, counter: &str, trips: i64, step: String, write: impl FnOnce(&mut Self)) {
        let with_range = |range| Variable::local(counter.into(), Type::Int, range, Role::Counter);

        self.scopes.put(with_range(Interval::new(0, trips - 1)));
        self.frame.loops.push(Loop {
            trips,
            step: step.clone(),
        });
        write(self);

        self.indented(|this| this.line(step));
        self.frame.loops.pop();
        self.line("}");
        self.scopes.put(with_range(Interval::new(-1, trips)));
    }
}

/// A loop around the statement that is being written.
pub(super) struct Loop {
    pub(super) trips: i64,
    /// The statement that changes its counter.
    step: String,
}
