//! The calling convention against gcc's, on random signatures.
//!
//! One text is compiled by both compilers under two names. Each side calls the other's functions, which check every
//! scalar of every argument, and then checks the result.

use std::fmt::Write;

use fastrand::Rng;

use crate::support::Folder;
use crate::support::qemu::{Machine, RV32, RV64};

const SCALARS: [&str; 16] = [
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "long long",
    "unsigned long long",
    "float",
    "float",
    "float",
    "double",
    "double",
    "double",
    "long double",
];
const FUNCTIONS: usize = 24;

/// A type, and the path to each scalar in it with that scalar's type.
#[derive(Clone)]
struct Type {
    name: String,
    leaves: Vec<(String, &'static str)>,
}

fn scalar(name: &'static str) -> Type {
    Type {
        name: name.into(),
        leaves: vec![(String::new(), name)],
    }
}

/// Mostly of one or two members, since those have the most rules.
fn record(random: &mut Rng, earlier: &[Type], text: &mut String) -> Type {
    let (is_union, is_packed) = (random.u8(..10) == 0, random.u8(..10) == 0);
    let name = format!(
        "{} r{}",
        if is_union { "union" } else { "struct" },
        earlier.len()
    );
    let (mut members, mut leaves) = (String::new(), Vec::new());
    for position in 0..random.choice([1, 1, 2, 2, 2, 2, 3, 5]).unwrap() {
        let nested = random
            .choice(earlier)
            .filter(|it| it.leaves.len() < 3 && random.u8(..5) == 0);
        let ty = nested
            .cloned()
            .unwrap_or_else(|| scalar(random.choice(SCALARS).unwrap()));
        let (suffix, elements) = match random.u8(..8) {
            0 => ("[2]", &["[0]", "[1]"][..]),
            1..4 if ty.name == "unsigned" => (" : 9", &[""][..]),
            _ => ("", &[""][..]),
        };
        _ = write!(members, "{} m{position}{suffix}; ", ty.name);
        for element in elements.iter().filter(|_| !is_union || position == 0) {
            let kind = |kind| {
                if suffix.contains(':') {
                    "unsigned char"
                } else {
                    kind
                }
            };
            leaves.extend(
                ty.leaves
                    .iter()
                    .map(|(path, it)| (format!(".m{position}{element}{path}"), kind(*it))),
            );
        }
    }
    _ = writeln!(
        text,
        "{name} {{ {members}}}{};",
        if is_packed {
            " __attribute__((packed))"
        } else {
            ""
        }
    );
    Type { name, leaves }
}

/// Statements that give a variable a random value, and statements that check it.
fn fill_and_check(random: &mut Rng, ty: &Type, variable: &str) -> (String, String) {
    let (mut fill, mut check) = (format!("{} {variable}; ", ty.name), String::new());
    for (path, kind) in &ty.leaves {
        let is_float = kind.ends_with("float") || kind.ends_with("double");
        let value = if is_float {
            format!("{}.{}L", random.i16(..), random.u32(..))
        } else {
            format!("{}ULL", random.u64(..))
        };
        _ = write!(fill, "{variable}{path} = ({kind}){value}; ");
        _ = write!(
            check,
            "\n  if ({variable}{path} != ({kind}){value}) wrong(__LINE__);"
        );
    }
    (fill, check)
}

fn program(random: &mut Rng) -> String {
    let mut text = String::from("#include <stdarg.h>\nvoid wrong(int);\n");
    let mut records = Vec::new();
    for _ in 0..30 {
        records.push(record(random, &records, &mut text));
    }
    let mut calls = String::new();
    for function in 0..FUNCTIONS {
        let count = random.usize(1..16);
        let fixed = if random.u8(..3) == 0 {
            random.usize(1..=count)
        } else {
            count
        };
        let is_variadic = fixed < count;
        // A run of one kind uses up a class of registers.
        let favourite = random.choice(["int", "double", "long long"]).unwrap();
        let mut any = |is_promoted: bool| match random.u8(..3) {
            0 => scalar(favourite),
            1 => random.choice(&records).unwrap().clone(),
            _ if is_promoted => scalar(
                random
                    .choice(["int", "unsigned", "long long", "double", "long double"])
                    .unwrap(),
            ),
            _ => scalar(random.choice(SCALARS).unwrap()),
        };
        let result = any(false);
        let types: Vec<_> = (0..count)
            .map(|position| any(is_variadic && position + 1 >= fixed))
            .collect();
        let names: Vec<_> = (0..count).map(|position| format!("p{position}")).collect();
        let declared: Vec<_> = types
            .iter()
            .zip(&names)
            .map(|(ty, name)| format!("{} {name}", ty.name))
            .collect();
        let parameters = declared[..fixed].join(", ") + if is_variadic { ", ..." } else { "" };
        let (fills, checks): (String, String) = types
            .iter()
            .zip(&names)
            .map(|(ty, name)| fill_and_check(random, ty, name))
            .unzip();
        let (fill_result, check_result) = fill_and_check(random, &result, "r");
        let mut fetch = if is_variadic {
            format!("va_list rest; va_start(rest, p{});", fixed - 1)
        } else {
            String::new()
        };
        (fixed..count).for_each(|it| {
            _ = write!(
                fetch,
                " {} = va_arg(rest, {});",
                declared[it], types[it].name
            )
        });

        let (result, arguments) = (result.name, names.join(", "));
        _ = writeln!(
            text,
            "{result} OWN({function})({parameters}) {{ {fetch}{checks}\n  {fill_result}return r;\n}}"
        );
        _ = writeln!(text, "{result} OTHER({function})({parameters});");
        _ = writeln!(text, "static void call{function}(void) {{ {fills}");
        _ = writeln!(
            text,
            "  {result} r = OTHER({function})({arguments});{check_result}\n}}"
        );
        _ = write!(calls, "call{function}(); ");
    }
    text + &format!("void OWN(all)(void) {{ {calls}}}\n")
}

const DRIVER: &str = "#include <stdio.h>
    void ours_all(void), theirs_all(void);
    void wrong(int line) { printf(\"line %d, \", line); }
    int main(void) { printf(\"glassc calls gcc: \"); ours_all(); printf(\"gcc calls glassc: \"); theirs_all(); }";

fn check(machine: Machine) {
    if !machine.is_installed() {
        return;
    }
    for seed in crate::support::seeds(0..3) {
        let text = program(&mut Rng::with_seed(seed));
        let side = |own: &str, other: &str| {
            format!("#define OWN(f) {own}_##f\n#define OTHER(f) {other}_##f\n{text}")
        };
        let (ours, theirs) = (side("ours", "theirs"), side("theirs", "ours"));
        let folder = Folder::with(&[
            ("ours.c", &ours),
            ("theirs.c", &theirs),
            ("driver.c", DRIVER),
        ]);
        folder
            .glassc(&format!(
                "compile ours.c -o ours.s -O{} --target {}",
                seed % 3,
                machine.target
            ))
            .success();
        let printed = machine
            .link_and_run(&folder, "-O1 ours.s theirs.c driver.c", "")
            .stdout;
        let numbered: String = ours
            .lines()
            .zip(1..)
            .map(|(line, number)| format!("{number} {line}\n"))
            .collect();
        assert_eq!(
            printed, "glassc calls gcc: gcc calls glassc: ",
            "seed {seed}:\n{numbered}"
        );
    }
}

#[test]
fn rv64() {
    check(RV64);
}

#[test]
fn rv32() {
    check(RV32);
}
