//! Definitions of functions.
//!
//! A *pure* function prints nothing, and changes only its own variables. The *cost* of a function
//! is how many lines one call may run.

use super::array::LARGE;
use super::interval::Interval;
use super::scope::{Role, Variable};
use super::statement::Loop;
use super::term::Type;
use super::{Generator, Level};

/// What a function may spend before it makes no more calls.
const BUDGET: i64 = 400;
const MAIN_BUDGET: i64 = 5000;
/// The largest `depth` that a recursive function is given.
const DEEPEST_RECURSION: i64 = 3;
/// In lv3, a compiler need not keep values on the stack, so each result must find a register.
const MOST_OPERATORS_IN_LV3: usize = 7;

#[derive(Clone)]
pub(super) struct Function {
    pub(super) name: String,
    /// `None` for `void`.
    pub(super) result: Option<Returned>,
    pub(super) parameters: Vec<Variable>,
    pub(super) is_pure: bool,
    pub(super) cost: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Returned {
    pub(super) ty: Type,
    pub(super) range: Interval,
}

/// What is known of the function that is being written.
#[derive(Default)]
pub(super) struct Frame {
    result: Option<Returned>,
    pub(super) is_pure: bool,
    pub(super) is_main: bool,
    /// Whether the expression that is being written must be constant.
    pub(super) needs_constants: bool,
    /// The innermost last.
    pub(super) loops: Vec<Loop>,
    /// How many calls have their arguments written just now.
    pub(super) open_calls: u32,
    cost: i64,
    budget: i64,
}

impl Frame {
    /// How often the present line may run in one call.
    pub(super) fn repeats(&self) -> i64 {
        self.loops.iter().map(|outer| outer.trips).product()
    }

    pub(super) fn spend(&mut self, cost: i64) {
        self.cost += self.repeats() * cost;
    }

    pub(super) fn can_afford(&self, callee: &Function) -> bool {
        self.cost + self.repeats() * callee.cost <= self.budget
    }
}

impl Generator {
    pub(super) fn function(&mut self) {
        let is_recursive = self.one_in(4);
        let mut function = self.signature(is_recursive);
        self.frame = Frame {
            result: function.result,
            is_pure: function.is_pure,
            budget: BUDGET,
            ..Frame::default()
        };

        self.head(&function);
        self.indented(|this| {
            this.start_observing();
            if is_recursive {
                this.recursion(&function);
            }
            let count = this.rng.u32(2..=4);
            this.declaration();
            this.statements(count);
            this.observe_scope();
            this.last_statement();
        });
        self.scopes.leave();
        self.line("}\n");

        let calls = if is_recursive {
            DEEPEST_RECURSION + 1
        } else {
            1
        };
        function.cost = calls * std::mem::take(&mut self.frame).cost;
        self.functions.push(function);
    }

    fn signature(&mut self, is_recursive: bool) -> Function {
        let name = self.new_name("func");
        let is_pure = self.one_in(3);
        let result = (is_pure || !self.one_in(3)).then(|| {
            let ty = self.some_type();
            let range = self.some_range(ty);
            Returned { ty, range }
        });

        let mut parameters = Vec::new();
        if is_recursive {
            let range = Interval::new(0, DEEPEST_RECURSION);
            parameters.push(Variable::local(
                "depth".into(),
                Type::Int,
                range,
                Role::Counter,
            ));
        }

        // From the ninth of a kind on, arguments are passed on the stack.
        let count = self.pick(&[0, 1, 1, 2, 2, 3, 4, 10, 12]);
        let usual_type = self.some_type();
        parameters.extend((0..count).map(|_| self.parameter(usual_type)));

        Function {
            name,
            result,
            parameters,
            is_pure,
            cost: 0,
        }
    }

    fn parameter(&mut self, usual_type: Type) -> Variable {
        let name = self.new_name("par");

        // An array takes its shape from a global one, so that a caller has something to pass.
        let model = self.variable(|found| found.role == Role::Plain && !found.lengths.is_empty());
        if let Some(model) = model.filter(|_| self.one_in(3)) {
            let skipped = self.rng.usize(0..model.lengths.len());
            let lengths = model.lengths[skipped..].iter();
            return Variable {
                name,
                lengths: lengths.map(|&length| length.min(LARGE)).collect(),
                ..model
            };
        }

        let ty = if self.one_in(4) {
            self.some_type()
        } else {
            usual_type
        };
        Variable::local(name, ty, self.some_range(ty), Role::Plain)
    }

    /// Enters the function's scope.
    fn head(&mut self, function: &Function) {
        let mut parameters = Vec::new();
        for Variable {
            name, ty, lengths, ..
        } in &function.parameters
        {
            parameters.push(match &lengths[..] {
                [] => format!("{ty} {name}"),
                [_, rest @ ..] => format!("{ty} {name}[]{}", self.dimensions(rest)),
            });
        }

        let result = function
            .result
            .map_or("void".into(), |result| result.ty.to_string());
        self.line(format!(
            "{result} {}({}) {{",
            function.name,
            parameters.join(", ")
        ));

        self.scopes.enter();
        for parameter in &function.parameters {
            self.scopes.put(parameter.clone());
        }
    }

    fn recursion(&mut self, function: &Function) {
        self.line("if (depth > 0) {");
        self.indented(|this| {
            let mut arguments = vec!["depth - 1".to_owned()];
            let others = this.arguments(&function.parameters[1..]);
            arguments.extend(others.expect("each parameter can be passed on"));
            this.use_call(function, &arguments);
        });
        self.line("}");
    }

    fn last_statement(&mut self) {
        if self.frame.result.is_some() || self.one_in(3) {
            self.return_statement();
        }
    }

    pub(super) fn return_statement(&mut self) {
        let Some(Returned { ty, range }) = self.frame.result else {
            return self.line("return;");
        };

        let value = self.value(ty, range.high, 2);
        let value = self.with_checksum(value);
        let value = self.limited(value, range.high);
        self.line(format!("return {value};"));
    }

    pub(super) fn main(&mut self) {
        let range = Interval::around_zero(i32::MAX.into());
        self.frame = Frame {
            result: Some(Returned {
                ty: Type::Int,
                range,
            }),
            is_main: true,
            budget: MAIN_BUDGET,
            ..Frame::default()
        };

        self.line("int main() {");
        self.scopes.enter();
        if self.level == Level::Lv3 {
            self.indented(Self::only_expression);
        } else {
            self.indented(Self::main_statements);
        }
        self.line("}");
    }

    fn only_expression(&mut self) {
        let wanted = 3..=MOST_OPERATORS_IN_LV3;
        loop {
            let term = self.expression(Type::Int, 3);
            if wanted.contains(&term.operators()) {
                return self.line(format!("return {term};"));
            }
        }
    }

    fn main_statements(&mut self) {
        self.start_observing();
        // Each function is called at least once, before a local can hide it or its arguments.
        for function in self.functions.clone() {
            let arguments = self.arguments(&function.parameters);
            self.use_call(
                &function,
                &arguments.expect("a global fits each array parameter"),
            );
        }

        // Before lv5, a statement cannot be empty. So an assignment must find a variable.
        self.line("int var0 = 1;");
        let range = self.some_range(Type::Int);
        self.scopes.put(Variable::local(
            "var0".into(),
            Type::Int,
            range,
            Role::Plain,
        ));

        let count = self.rng.u32(8..=14);
        self.declaration();
        self.statements(count);

        let variables = self
            .scopes
            .visible()
            .filter(|found| found.role == Role::Plain);
        for variable in variables.cloned().collect::<Vec<_>>() {
            self.observe_variable(&variable);
        }
        self.return_statement();
    }
}
