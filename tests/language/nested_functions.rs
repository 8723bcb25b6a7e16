//! Random nests of functions must print what they print when gcc compiles them.
//!
//! Each function has some variables and some functions of its own. Its statements change any
//! variable that it can see, and call any function that it can see. All arithmetic is unsigned, a
//! call is alone in its expression, and a global count of calls ends the recursion.

use fastrand::Rng;

use super::builds;
use crate::support::qemu::{RV32, RV64};
use crate::support::{Folder, manual, seeds};

const NESTS: usize = 3;
const MAX_DEPTH: usize = 4;

const PRELUDE: &str = "
#include <stdio.h>
struct pair { unsigned char a; unsigned long long b; };
struct wide { unsigned a, rest[6], b; };
unsigned fuel, hash;
static void mix(unsigned long long value) { hash = hash * 31 + value + (value >> 32); }
";

const SCALARS: [&str; 4] = [
    "unsigned",
    "unsigned char",
    "unsigned short",
    "unsigned long long",
];
const RECORDS: [&str; 2] = ["struct pair", "struct wide"];

#[derive(Clone)]
struct Variable {
    name: String,
    /// Its scalars, such as `v1[0]` and `v1[1]`.
    places: Vec<String>,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: &'static str,
    parameters: Vec<&'static str>,
}

/// What a function can see.
#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    functions: Vec<Function>,
}

struct Generator {
    random: Rng,
    names: u32,
    text: String,
}

impl Generator {
    fn name(&mut self, prefix: char) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, text: String) {
        self.text += &text;
        self.text.push('\n');
    }

    fn any_type(&mut self) -> &'static str {
        self.random
            .choice([&SCALARS[..], &RECORDS].concat())
            .unwrap()
    }

    fn signature(&mut self) -> Function {
        let count = self.random.choice([0, 1, 1, 2, 3, 10]).unwrap();
        Function {
            name: self.name('f'),
            result: self.any_type(),
            parameters: (0..count).map(|_| self.any_type()).collect(),
        }
    }

    fn place(&mut self, scope: &Scope) -> String {
        match self.random.choice(&scope.variables) {
            Some(variable) => self.random.choice(&variable.places).unwrap().clone(),
            None => "fuel".into(),
        }
    }

    fn number(&mut self, scope: &Scope) -> String {
        let constant = self.random.u32(1..1000);
        let operator = self.random.choice(['+', '-', '^', '*']).unwrap();
        format!("({} {operator} {constant}u)", self.place(scope))
    }

    fn value(&mut self, ty: &str, scope: &Scope) -> String {
        if !RECORDS.contains(&ty) {
            return self.number(scope);
        }
        format!(
            "({ty}){{.a = {}, .b = {}}}",
            self.number(scope),
            self.number(scope)
        )
    }

    /// One time in five, the variable hides one of a function further out.
    fn declare(&mut self, scope: &mut Scope, outer: &mut Vec<Variable>) {
        let name = match self.random.usize(..outer.len() * 5 + 1) {
            position if position < outer.len() => outer.swap_remove(position).name,
            _ => self.name('v'),
        };
        scope.variables.retain(|variable| variable.name != name);

        let ty = self.any_type();
        let first = self.number(scope);
        let elements = vec![format!("{name}[0]"), format!("{name}[1]")];
        let (declaration, places) = match self.random.u8(..8) {
            0 => (format!("unsigned {name}[2] = {{{first}}};"), elements),
            1 => {
                let fill = format!("{name}[0] = {name}[1] = {first};");
                (format!("unsigned {name}[2 + fuel % 3]; {fill}"), elements)
            }
            2 => (format!("static {ty} {name};"), places_of(ty, &name)),
            _ => {
                let value = self.value(ty, scope);
                (format!("{ty} {name} = {value};"), places_of(ty, &name))
            }
        };
        self.line(declaration);
        scope.variables.push(Variable { name, places });
    }

    fn call(&mut self, callee: &Function, scope: &Scope) -> String {
        let arguments: Vec<_> = (callee.parameters.iter())
            .map(|ty| self.value(ty, scope))
            .collect();
        let call = format!("{}({})", callee.name, arguments.join(", "));
        let number = places_of(callee.result, &call).pop().unwrap();
        format!("if (fuel > 0) {{ fuel--; mix({number}); }}")
    }

    fn statement(&mut self, scope: &Scope) -> String {
        let callee = self.random.choice(&scope.functions).unwrap();
        match self.random.u8(..8) {
            0..3 => self.call(callee, scope),
            3 => format!("mix({});", self.number(scope)),
            _ if scope.variables.is_empty() => "mix(fuel);".into(),
            4 => {
                let (first, second) = (self.statement(scope), self.statement(scope));
                format!("for (int i = 0; i < 2; i++) {{ {first} {second} }}")
            }
            _ => format!("{} += {};", self.place(scope), self.number(scope)),
        }
    }

    /// `scope` has the function itself.
    fn define(&mut self, function: &Function, mut scope: Scope, depth: usize) {
        let mut outer = scope.variables.clone();
        let mut parameters = Vec::new();
        for ty in &function.parameters {
            let name = self.name('p');
            let places = places_of(ty, &name);
            parameters.push(format!("{ty} {name}"));
            scope.variables.push(Variable { name, places });
        }

        let attribute = self
            .random
            .choice(["", "", "__attribute__((noinline)) "])
            .unwrap();
        self.line(format!("{attribute}{} {{", header(function, &parameters)));
        for _ in 0..self.random.u8(..4) {
            self.declare(&mut scope, &mut outer);
        }
        self.define_children(&mut scope, depth);

        for _ in 0..self.random.u8(1..6) {
            let statement = self.statement(&scope);
            self.line(statement);
        }
        let result = self.value(function.result, &scope);
        self.line(format!("return {result};\n}}"));
    }

    /// Some are declared first, so that the earlier ones can call them. Each is called once here.
    fn define_children(&mut self, scope: &mut Scope, depth: usize) {
        let count = if depth < MAX_DEPTH {
            self.random.usize(..3)
        } else {
            0
        };
        let children: Vec<_> = (0..count.max(usize::from(depth == 0)))
            .map(|_| self.signature())
            .collect();

        for child in &children {
            if self.random.bool() {
                self.line(format!("auto {};", header(child, &child.parameters)));
                scope.functions.push(child.clone());
            }
        }
        for child in &children {
            scope.functions.push(child.clone());
            self.define(child, scope.clone(), depth + 1);
        }
        for child in &children {
            let call = self.call(child, scope);
            self.line(call);
        }
    }
}

fn places_of(ty: &str, name: &str) -> Vec<String> {
    if RECORDS.contains(&ty) {
        vec![format!("{name}.a"), format!("{name}.b")]
    } else {
        vec![name.into()]
    }
}

fn header(function: &Function, parameters: &[impl std::borrow::Borrow<str>]) -> String {
    let list = match parameters {
        [] => "void".into(),
        _ => parameters.join(", "),
    };
    format!("{} {}({list})", function.result, function.name)
}

fn program(seed: u64) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        names: 0,
        text: PRELUDE.into(),
    };

    let mut main = String::new();
    let mut scope = Scope::default();
    for _ in 0..NESTS {
        let function = generator.signature();
        scope.functions.push(function.clone());
        generator.define(&function, scope.clone(), 0);

        let call = generator.call(&function, &scope);
        main += &format!("fuel = 200; {call} printf(\"%u %u\\n\", fuel, hash);\n");
    }
    format!("{}int main(void) {{\n{main}}}\n", generator.text)
}

#[test]
fn random_nests_print_what_gcc_makes_them_print() {
    if !RV64.is_installed() || !RV32.is_installed() {
        return;
    }

    for seed in seeds(0..2) {
        let source = program(seed);
        let folder = Folder::with(&[("main.c", &source)]);
        let machine = [RV64, RV32][seed as usize % 2];

        let expected = builds::by_gcc(&folder, machine);
        assert_eq!(expected.lines().count(), NESTS);

        let interpreted = builds::interpreted(&folder, machine);
        assert_eq!(interpreted, expected, "seed {seed}, interpreted:\n{source}");
        for level in 0..=2 {
            let compiled = builds::compiled(&folder, machine, level);
            assert_eq!(compiled, expected, "seed {seed} at -O{level}:\n{source}");
        }
    }
}

#[test]
fn the_manual_has_real_output() {
    manual::check_page("nested-functions.md");
}
