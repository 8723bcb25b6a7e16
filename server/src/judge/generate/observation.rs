//! Observations make a value count in the result of the program.
//!
//! ```c
//! putint(var1); putch(10);                        // where the program may print
//! check = (check * 31 + var1) % 1000003;          // before lv8, and in a pure function
//! ```

use super::array::LARGE;
use super::interval::Interval;
use super::scope::{Role, Variable};
use super::term::{Term, Type};
use super::{Generator, Level};

/// A prime, so that every observation counts in the low bits of `check`.
const MODULUS: i64 = 1_000_003;

impl Generator {
    fn may_print(&self) -> bool {
        self.level >= Level::Lv8 && !self.frame.is_pure
    }

    /// Declares `check`, if the function needs it.
    pub(super) fn start_observing(&mut self) {
        if !self.may_print() {
            self.line("int check = 0;");
            self.scopes.put(checksum());
        }
    }

    pub(super) fn observe_something(&mut self) {
        match self.variable(|found| found.role == Role::Plain) {
            Some(variable) if self.one_in(3) => {
                let element = self.element(&variable);
                self.observe(element);
            }
            _ => self.observe_expression(),
        }
    }

    fn observe_expression(&mut self) {
        let ty = self.some_type();
        let term = self.expression(ty, 2);
        self.observe(term);
    }

    /// Observes the variables of the innermost scope.
    pub(super) fn observe_scope(&mut self) {
        for variable in self.scopes.innermost().to_vec() {
            if matches!(variable.role, Role::Plain | Role::Constant) {
                self.observe_variable(&variable);
            }
        }
    }

    pub(super) fn observe_variable(&mut self, variable: &Variable) {
        let name = &variable.name;
        match variable.lengths[..] {
            [] => self.observe(variable.term()),
            [length] if length >= LARGE => {
                for index in [0, 512, length - 1] {
                    self.observe(variable.part(&Term::int(index)).term());
                }
            }
            [length] if self.may_print() && variable.role == Role::Plain => match variable.ty {
                Type::Int => self.line(format!("putarray({length}, {name});")),
                Type::Float => self.line(format!("putfarray({length}, {name});")),
            },
            _ => self.for_each_part(variable, Self::observe_variable),
        }
    }

    pub(super) fn observe(&mut self, term: Term) {
        let check = checksum().term();
        let line = match (self.may_print(), term.ty) {
            (true, ty) => format!("put{ty}({term}); putch(10);"),
            (false, Type::Int) => {
                let term = self.limited(term, 1_000_000_000);
                let mixed = check.binary("*", Term::int(31)).binary("+", term);
                format!("check = {};", mixed.binary("%", Term::int(MODULUS)))
            }
            (false, Type::Float) => {
                let scaled = self.limited(term, 10_000).binary("*", Term::int(64));
                let mixed = check.binary("%", Term::int(10_007)).binary("+", scaled);
                format!("check = {mixed};")
            }
        };
        self.line(line);
    }

    /// A value to return, which depends on `check` if the function has that.
    pub(super) fn with_checksum(&mut self, term: Term) -> Term {
        if self.may_print() {
            return term;
        }
        checksum().term().binary("+", self.limited(term, MODULUS))
    }
}

fn checksum() -> Variable {
    let range = Interval::around_zero(MODULUS);
    Variable::local("check".into(), Type::Int, range, Role::Checksum)
}
