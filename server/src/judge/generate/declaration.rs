//! Declarations of constants, variables and arrays. A local one may hide an outer name.
//!
//! ```c
//! const int num1 = 2 * 3;
//! int var2 = num1 - 1, var3, arr4[num1 - 4][3] = {{1}, var2};
//! var3 = var2 * 2;
//! ```

use super::interval::Interval;
use super::scope::{Role, Variable};
use super::term::Type;
use super::{Generator, Level};

/// The limits of `int` variables.
const INT_LIMITS: &[i64] = &[100, 3000, 40_000, 40_000, 1_000_000, 1_000_000_000];
/// All arrays of a type have one limit, so that any may be passed to any function.
const ELEMENT_LIMIT: i64 = 40_000;
const FLOAT_LIMIT: i64 = 4096;

impl Generator {
    pub(super) fn declaration(&mut self) {
        let ty = self.some_type();
        let role = self.pick(&[Role::Plain, Role::Plain, Role::Plain, Role::Constant]);

        let mut declarators = Vec::new();
        let mut unset = Vec::new();
        for _ in 0..self.pick(&[1, 1, 2, 3]) {
            let variable = self.new_variable(ty, role);
            declarators.push(self.declarator(variable, &mut unset));
        }

        let qualifier = if role == Role::Constant { "const " } else { "" };
        self.line(format!("{qualifier}{ty} {};", declarators.join(", ")));
        for variable in unset {
            self.fill(&variable);
            self.scopes.put(variable);
        }
    }

    /// The values that a new scalar may hold.
    pub(super) fn some_range(&mut self, ty: Type) -> Interval {
        Interval::around_zero(match ty {
            Type::Int => self.pick(INT_LIMITS),
            Type::Float => FLOAT_LIMIT,
        })
    }

    fn new_variable(&mut self, ty: Type, role: Role) -> Variable {
        let is_array = self.level >= Level::Lv9 && self.one_in(3);
        let (stem, range) = match (is_array, ty) {
            (true, Type::Int) => ("arr", Interval::around_zero(ELEMENT_LIMIT)),
            (true, Type::Float) => ("arr", self.some_range(ty)),
            _ if role == Role::Constant => ("num", self.some_range(ty)),
            _ => ("var", self.some_range(ty)),
        };

        let name = self.name_to_hide().unwrap_or_else(|| self.new_name(stem));
        Variable {
            lengths: if is_array {
                self.some_lengths()
            } else {
                Vec::new()
            },
            is_shared: self.scopes.is_global(),
            ..Variable::local(name, ty, range, role)
        }
    }

    /// Now and then, the name of an outer variable or of a function.
    fn name_to_hide(&mut self) -> Option<String> {
        if self.scopes.is_global() || !self.one_in(4) {
            return None;
        }

        let name = if self.one_in(8) {
            self.rng.choice(&self.functions)?.name.clone()
        } else {
            self.variable(|found| matches!(found.role, Role::Plain | Role::Constant))?
                .name
        };
        let is_taken = self.scopes.innermost().iter().any(|own| own.name == name);
        (!is_taken).then_some(name)
    }

    /// A local that gets no initialiser is added to `unset`.
    fn declarator(&mut self, mut variable: Variable, unset: &mut Vec<Variable>) -> String {
        // A name is in scope in its own initialiser, where it must not be read.
        self.scopes.put(Variable {
            role: Role::Unset,
            ..variable.clone()
        });
        let head = variable.name.clone() + &self.dimensions(&variable.lengths);

        if variable.role == Role::Plain && self.one_in(5) {
            if self.scopes.is_global() {
                self.scopes.put(variable);
            } else {
                unset.push(variable);
            }
            return head;
        }

        self.frame.needs_constants = variable.role == Role::Constant || self.scopes.is_global();
        let initialiser = self.initialiser(&mut variable);
        self.frame.needs_constants = false;

        self.scopes.put(variable);
        format!("{head} = {initialiser}")
    }

    /// Narrows the range of a constant to that of its value.
    fn initialiser(&mut self, variable: &mut Variable) -> String {
        if !variable.lengths.is_empty() {
            return self.list(variable, &variable.lengths);
        }

        let value = self.value(variable.ty, variable.range.high, 2);
        if variable.role == Role::Constant {
            variable.range = value.range;
        }
        value.to_string()
    }

    /// Assigns to a variable, or to all the elements of an array.
    fn fill(&mut self, variable: &Variable) {
        if variable.lengths.is_empty() {
            let value = self.value(variable.ty, variable.range.high, 1);
            self.line(format!("{} = {value};", variable.name));
        } else {
            self.for_each_part(variable, Self::fill);
        }
    }
}
