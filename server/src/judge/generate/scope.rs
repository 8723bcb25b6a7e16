//! The variables that a piece of the program can name.

use super::interval::Interval;
use super::term::{Term, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Constant,
    /// It hides an outer variable already, but has no value yet.
    Unset,
    /// The counter of a loop or the depth of a recursion. It is read freely, but never hidden.
    Counter,
    /// `check`, which only observations use.
    Checksum,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    /// For an array, these two describe its elements.
    pub(super) ty: Type,
    /// Every assignment keeps to it.
    pub(super) range: Interval,
    /// Of an array's dimensions. For a parameter, the first is the least that a caller passes.
    pub(super) lengths: Vec<i64>,
    pub(super) role: Role,
    /// Whether a change is seen outside the function.
    pub(super) is_shared: bool,
}

impl Variable {
    pub(super) fn local(name: String, ty: Type, range: Interval, role: Role) -> Self {
        Self {
            name,
            ty,
            range,
            lengths: Vec::new(),
            role,
            is_shared: false,
        }
    }

    pub(super) fn term(&self) -> Term {
        Term::atom(&self.name, self.ty, self.range)
    }

    /// A row or an element, as a variable of its own with a name such as `m[i]`.
    pub(super) fn part(&self, index: &Term) -> Self {
        Self {
            name: format!("{}[{index}]", self.name),
            lengths: self.lengths[1..].to_vec(),
            ..self.clone()
        }
    }
}

/// The innermost last.
#[derive(Default)]
pub(super) struct Scopes(Vec<Vec<Variable>>);

impl Scopes {
    pub(super) fn enter(&mut self) {
        self.0.push(Vec::new());
    }

    pub(super) fn leave(&mut self) {
        self.0.pop();
    }

    pub(super) fn is_global(&self) -> bool {
        self.0.len() == 1
    }

    pub(super) fn innermost(&self) -> &[Variable] {
        self.0.last().map_or(&[], Vec::as_slice)
    }

    /// Declares the variable, or updates it if the innermost scope has its name.
    pub(super) fn put(&mut self, variable: Variable) {
        let scope = self.0.last_mut().expect("the global scope is never left");
        scope.retain(|other| other.name != variable.name);
        scope.push(variable);
    }

    pub(super) fn find(&self, name: &str) -> Option<&Variable> {
        self.0.iter().flatten().rfind(|found| found.name == name)
    }

    pub(super) fn visible(&self) -> impl Iterator<Item = &Variable> {
        let is_visible = |variable: &&Variable| {
            (self.find(&variable.name)).is_some_and(|found| std::ptr::eq(found, *variable))
        };
        self.0.iter().flatten().filter(is_visible)
    }
}
