//! Functions of random signatures, which check every scalar of every argument, and calls that check
//! their results.

use std::fmt::Write;

use fastrand::Rng;

use super::types::{Type, Types};

const FUNCTIONS: usize = 24;

#[derive(Clone, Copy)]
enum Style {
    Prototype,
    Variadic {
        named: usize,
    },
    /// Defined as in K&R C, and called without a prototype.
    Old,
}

/// An argument or a result.
struct Variable {
    name: String,
    ty: String,
    /// Statements that give it a random value, and statements that check that value.
    fill: String,
    check: String,
}

impl Variable {
    fn new(random: &mut Rng, name: String, ty: Type) -> Self {
        let mut fill = format!("{} {name}; ", ty.name);
        let mut check = String::new();

        for leaf in &ty.leaves {
            let scalar = format!("{name}{}", leaf.path);
            let value = leaf.random_value(random);
            _ = write!(fill, "{scalar} = {value}; ");
            _ = writeln!(check, "  if ({scalar} != {value}) wrong(__LINE__);");
        }

        Self {
            name,
            ty: ty.name,
            fill,
            check,
        }
    }

    fn declaration(&self) -> String {
        format!("{} {}", self.ty, self.name)
    }
}

struct Function {
    number: usize,
    style: Style,
    parameters: Vec<Variable>,
    result: Variable,
}

impl Function {
    fn new(random: &mut Rng, types: &Types, number: usize) -> Self {
        let count = random.usize(1..20);
        let style = match random.u8(..8) {
            0 => Style::Old,
            1..4 => Style::Variadic {
                named: random.usize(1..=count),
            },
            _ => Style::Prototype,
        };

        // A run of one kind uses up a class of registers.
        let favourite = random.choice(["int", "double", "long long"]).unwrap();
        let mut variable = |name: String, is_variadic: bool| loop {
            let ty = match random.u8(..7) {
                0..2 => Type::scalar(favourite),
                2..4 => types.scalar(random),
                _ => types.record(random),
            };
            if !is_variadic || ty.can_be_variadic() {
                return Variable::new(random, name, ty);
            }
        };

        // `va_start` asks as much of the last named parameter as `va_arg` does of the rest.
        let is_variadic =
            |position| matches!(style, Style::Variadic { named } if position + 1 >= named);
        let parameters = (0..count)
            .map(|position| variable(format!("p{position}"), is_variadic(position)))
            .collect();

        Self {
            number,
            style,
            parameters,
            result: variable("r".into(), false),
        }
    }

    fn arguments(&self) -> String {
        let names: Vec<_> = self.parameters.iter().map(|one| &*one.name).collect();
        names.join(", ")
    }

    /// What stands between the parentheses of a declaration.
    fn prototype(&self) -> String {
        let declarations: Vec<_> = self.parameters.iter().map(Variable::declaration).collect();
        match self.style {
            Style::Prototype => declarations.join(", "),
            Style::Variadic { named } => declarations[..named].join(", ") + ", ...",
            Style::Old => String::new(),
        }
    }

    fn write_definition(&self, text: &mut String) {
        _ = write!(text, "{} OWN({})", self.result.ty, self.number);
        if let Style::Old = self.style {
            _ = write!(text, "({})", self.arguments());
            for parameter in &self.parameters {
                _ = write!(text, " {};", parameter.declaration());
            }
        } else {
            _ = write!(text, "({})", self.prototype());
        }
        text.push_str(" {\n");

        if let Style::Variadic { named } = self.style {
            _ = write!(text, "  va_list rest; va_start(rest, p{});", named - 1);
            for parameter in &self.parameters[named..] {
                let declaration = parameter.declaration();
                _ = write!(text, " {declaration} = va_arg(rest, {});", parameter.ty);
            }
            text.push_str(" va_end(rest);\n");
        }

        text.extend(self.parameters.iter().map(|parameter| &*parameter.check));
        _ = writeln!(text, "  {}return r;\n}}", self.result.fill);
    }

    fn write_call(&self, text: &mut String) {
        let Self { number, result, .. } = self;
        _ = writeln!(text, "{} OTHER({number})({});", result.ty, self.prototype());

        _ = write!(text, "static void call{number}(void) {{\n  ");
        text.extend(self.parameters.iter().map(|parameter| &*parameter.fill));
        _ = writeln!(
            text,
            "\n  {} = OTHER({number})({});\n{}}}",
            result.declaration(),
            self.arguments(),
            result.check
        );
    }
}

/// Defines `OWN(all)`, which calls each `OTHER(n)`, and each `OWN(n)` for the other side to call.
pub(super) fn program(random: &mut Rng, has_int128: bool) -> String {
    let types = Types::new(random, has_int128);
    let mut text = types.definitions.clone();

    for number in 0..FUNCTIONS {
        let function = Function::new(random, &types, number);
        function.write_definition(&mut text);
        function.write_call(&mut text);
    }

    let calls: String = (0..FUNCTIONS)
        .map(|number| format!("call{number}(); "))
        .collect();
    text + &format!("void OWN(all)(void) {{ {calls}}}\n")
}
