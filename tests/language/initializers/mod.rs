//! Random declarations and initialisers must give the bytes that gcc gives.
//!
//! A program has many variables, and prints one line for each.

mod types;
mod values;

use std::fmt::Write;
use std::rc::Rc;

use fastrand::Rng;

use self::types::{Kind, Type, Types};
use self::values::Values;
use super::builds;
use crate::support::qemu::{RV32, RV64};
use crate::support::{Folder, seeds};

const TYPES: usize = 30;
const VARIABLES: usize = 100;

/// A variable, and the statements that print it.
struct Case {
    declaration: String,
    printer: String,
    is_global: bool,
}

struct Generator {
    random: Rng,
    types: Types,
    /// The global variables that are not `const`.
    variables: Vec<(String, Rc<Type>)>,
}

impl Generator {
    fn list(&mut self, ty: &Rc<Type>, is_static: bool) -> String {
        let mut values = Values {
            random: &mut self.random,
            is_static,
            in_literal: false,
            variables: &self.variables,
        };
        values.list(ty, false)
    }

    fn case(&mut self, name: &str) -> Case {
        let ty = self.random.choice(&self.types.aggregates).unwrap().clone();
        let storage = self
            .random
            .choice(["global", "static", "auto", "auto"])
            .unwrap();
        let is_static = storage != "auto";
        let is_global = storage == "global";
        let list = self.list(&ty, is_static);

        let mut printer = format!("number(sizeof {name} * 256 + _Alignof({})); ", ty.name);
        if is_static && !ty.has_pointer() {
            _ = write!(printer, "BYTES({name}); ");
        } else {
            printer += &ty.printer(name);
        }

        let declaration = match (&ty.kind, self.random.u8(..4)) {
            (Kind::Array { element, .. }, 0) => format!("{} {name}[] = {list};", element.name),
            (Kind::Array { element, .. }, 1) if is_static => {
                printer = flexible_printer(name, element, &list);
                format!(
                    "struct {{ char head; {} tail[]; }} {name} = {{1, {list}}};",
                    element.name
                )
            }
            (Kind::Record { .. }, 0) if is_global => {
                format!(
                    "const {0} {name}_source = {list}; {0} {name} = {name}_source;",
                    ty.name
                )
            }
            _ => {
                if is_global {
                    self.variables.push((name.into(), ty.clone()));
                }
                format!("{} {name} = {list};", ty.name)
            }
        };

        let keyword = if is_global { "" } else { storage };
        Case {
            declaration: format!("{keyword} {declaration}"),
            printer,
            is_global,
        }
    }
}

/// Prints as many elements of the member `tail` as `list` gives an array.
fn flexible_printer(name: &str, element: &Type, list: &str) -> String {
    let each = element.printer(&format!("{name}.tail[index]"));
    format!(
        "static {} same[] = {list}; EACH(index, same) {{ {each}}}",
        element.name
    )
}

fn program(types: &Types, cases: &[Case]) -> String {
    let mut text = format!("{}{}", include_str!("prelude.h"), types.text);
    let mut calls = String::new();

    for (number, case) in cases.iter().enumerate() {
        let Case {
            declaration,
            printer,
            is_global,
        } = case;
        let (outside, inside) = if *is_global {
            (&**declaration, "")
        } else {
            ("", &**declaration)
        };
        _ = writeln!(
            text,
            "{outside}\nvoid show{number}(void) {{ {inside}\n{printer} puts(\"\"); }}"
        );
        _ = write!(calls, "show{number}, ");
    }

    _ = writeln!(text, "void (*shows[])(void) = {{{calls}}};");
    text + "int main(void) { EACH(index, shows) fill_stack(), call_deeper(shows[index]); }\n"
}

#[test]
fn random_initializers_give_the_bytes_that_gcc_gives() {
    if !RV64.is_installed() || !RV32.is_installed() {
        return;
    }

    for seed in seeds(0..3) {
        let mut random = Rng::with_seed(seed);
        let types = Types::generate(random.fork(), TYPES);
        let mut generator = Generator {
            random,
            types,
            variables: Vec::new(),
        };
        let cases: Vec<_> = (0..VARIABLES)
            .map(|number| generator.case(&format!("v{number}")))
            .collect();
        let folder = Folder::with(&[("main.c", &program(&generator.types, &cases))]);

        for machine in [RV64, RV32] {
            let expected = builds::by_gcc(&folder, machine);
            assert_eq!(expected.lines().count(), VARIABLES);

            let compiled = builds::compiled(&folder, machine, seed % 3);
            let interpreted = builds::interpreted(&folder, machine);
            for (how, printed) in [("compiled", compiled), ("interpreted", interpreted)] {
                assert_eq!(printed.lines().count(), VARIABLES);
                for ((ours, theirs), case) in printed.lines().zip(expected.lines()).zip(&cases) {
                    assert_eq!(
                        ours, theirs,
                        "seed {seed}, {how} for {}:\n{}{}",
                        machine.target, generator.types.text, case.declaration
                    );
                }
            }
        }
    }
}
