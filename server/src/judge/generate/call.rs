//! Calls. A function that is not pure is called only where nothing else is evaluated beside it.
//!
//! A call is written only if the caller can afford its cost, so every run stays short.

use super::Generator;
use super::function::{Function, Returned};
use super::scope::{Role, Variable};
use super::term::{Term, Type};

impl Generator {
    pub(super) fn pure_call(&mut self, ty: Type) -> Option<Term> {
        let gives_type = |callee: &Function| callee.result.is_some_and(|result| result.ty == ty);
        let callee = self.callee(|callee| callee.is_pure && gives_type(callee))?;
        let arguments = self.arguments(&callee.parameters)?;
        self.call(&callee, &arguments)
    }

    /// The caller must evaluate nothing but constants beside it.
    pub(super) fn call_with_effects(&mut self) -> Option<Term> {
        let callee = self.callee(|callee| callee.result.is_some())?;
        let arguments = self.arguments(&callee.parameters)?;
        self.call(&callee, &arguments)
    }

    pub(super) fn call_statement(&mut self) {
        if let Some(callee) = self.callee(|_| true)
            && let Some(arguments) = self.arguments(&callee.parameters)
        {
            self.use_call(&callee, &arguments);
        } else {
            self.observe_something();
        }
    }

    /// One of the functions that suit, and that may be called from here.
    fn callee(&mut self, suits: impl Fn(&Function) -> bool) -> Option<Function> {
        let frame = &self.frame;
        if frame.needs_constants || frame.open_calls > 1 {
            return None;
        }

        let is_callable = |callee: &&Function| {
            let is_hidden = self.scopes.find(&callee.name).is_some();
            !is_hidden && frame.can_afford(callee) && (callee.is_pure || !frame.is_pure)
        };
        let callable = self.functions.iter().filter(is_callable);
        let suitable: Vec<_> = callable.filter(|&callee| suits(callee)).collect();
        self.rng.choice(suitable).cloned()
    }

    /// Writes a statement that makes the call, and observes its result.
    pub(super) fn use_call(&mut self, callee: &Function, arguments: &[String]) {
        match self.call(callee, arguments) {
            Some(result) => self.observe(result),
            None => self.line(format!("{}({});", callee.name, arguments.join(", "))),
        }
    }

    /// `None` if the function gives no value.
    fn call(&mut self, callee: &Function, arguments: &[String]) -> Option<Term> {
        self.frame.spend(callee.cost);

        let Returned { ty, range } = callee.result?;
        let text = format!("{}({})", callee.name, arguments.join(", "));
        Some(Term::atom(text, ty, range))
    }

    /// `None` if no visible array fits a parameter.
    pub(super) fn arguments(&mut self, parameters: &[Variable]) -> Option<Vec<String>> {
        let depth = if parameters.len() > 4 { 1 } else { 2 };

        self.frame.open_calls += 1;
        let arguments = parameters
            .iter()
            .map(|parameter| self.argument(parameter, depth));
        let arguments = arguments.collect();
        self.frame.open_calls -= 1;
        arguments
    }

    fn argument(&mut self, parameter: &Variable, depth: u32) -> Option<String> {
        let Variable { ty, range, .. } = *parameter;
        if parameter.role == Role::Counter {
            return Some(self.rng.i64(1..=range.high).to_string());
        }
        let [least, rest @ ..] = &parameter.lengths[..] else {
            return Some(self.value(ty, range.high, depth).to_string());
        };

        let has_fitting_part = |array: &Variable| {
            let outer = array.lengths.strip_suffix(rest);
            outer
                .and_then(<[_]>::last)
                .is_some_and(|length| length >= least)
        };
        let array = self.variable(|found| {
            found.role == Role::Plain && found.ty == ty && has_fitting_part(found)
        })?;
        Some(self.part(&array, parameter.lengths.len()).name)
    }
}
