//! Random C functions for the allocator.

use fastrand::Rng;

const TYPES: [&str; 7] = [
    "int",
    "int",
    "long",
    "long long",
    "unsigned",
    "float",
    "double",
];
const INITIALISERS: [&str; 4] = ["", " = 70000", " = a[1]", " = a[2]"];
const OPERATORS: [&str; 5] = ["+", "-", "*", "/", "<"];
const MOST_PARAMETERS: usize = 20;

/// A function `f` that copies, computes, calls and jumps about. Its loops may have several entries.
pub(super) fn function(random: &mut Rng, variables: usize, statements: usize) -> String {
    let parameter_count = random.usize(1..=variables.min(MOST_PARAMETERS));
    let mut declarations = Vec::new();
    for number in 0..variables {
        declarations.push(format!("{} v{number}", random.choice(TYPES).unwrap()));
    }
    let (parameters, locals) = declarations.split_at(parameter_count);

    let mut text = String::from("int g(); double h(double, ...); long a[9];\n");
    text += &format!("long f({}) {{\n", parameters.join(", "));
    for local in locals {
        text += &format!("{local}{};\n", random.choice(INITIALISERS).unwrap());
    }
    for label in 0..statements {
        text += &format!("l{label}: {}\n", statement(random, variables, statements));
    }

    // Every variable is live to the end.
    let names: Vec<_> = (0..variables).map(|number| format!("v{number}")).collect();
    text + &format!("return 0 + {};\n}}", names.join(" + "))
}

fn statement(random: &mut Rng, variables: usize, labels: usize) -> String {
    let mut variable = || format!("v{}", random.usize(..variables));
    let x = variable();
    let y = variable();
    let z = variable();
    let label = random.usize(..labels);

    match random.usize(..12) {
        0..3 => format!("{x} = {y};"),
        3..6 => format!("{x} = {y} {} {z};", random.choice(OPERATORS).unwrap()),
        6 => format!("{x} = g({y}, {z}, {x}, 1, {y}, {z}, {x}, {y}, {z});"),
        7 => format!("{x} = h({y}, {z});"),
        8 => format!("a[(int){x}] = {y} + 123456;"),
        9 => format!("if ({x} == 7) return {y};"),
        _ => format!("if ({x} < {y}) goto l{label};"),
    }
}
