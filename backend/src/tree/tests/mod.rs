//! The result of every stage is a program, and must do what the source does.
//!
//! `trees` and `instructions` turn a result back into three-address code, with the help of
//! `assembler`. `programs` runs that code on the interpreter.

mod assembler;
mod instructions;
mod programs;
mod trees;

use std::sync::Arc;

use glassc_hir::{
    Database, Dialect, Item, Options, Target, Unit, all_functions, decode, procedure,
};

use super::{Input, Listing, Refusal, Stage, show};

fn unit(db: &Database, source: &[u8], dialect: Dialect, target: Target) -> Unit {
    let options = Options {
        dialect,
        target,
        ..Options::default()
    };
    Unit::create(db, Arc::new(decode(source)), options)
}

/// Only the timers read a line, and their output is not compared.
fn input<'db>(db: &'db Database, function: Item<'db>) -> Input<'db> {
    Input {
        procedure: procedure(db, function).unwrap(),
        machine: &function.unit(db).code_options(db).machine,
        line_of: &|_| 1,
        checkpoint: &|| {},
    }
}

/// Shows the last function of a C program, for rv32.
fn listing(source: &str, stage: Stage) -> Result<Listing, Refusal> {
    let db = &Database::default();
    let unit = unit(db, source.as_bytes(), Dialect::C, Target::Rv32);
    show(stage, &input(db, all_functions(db, unit).last().unwrap()))
}

/// Runs the example at the top of a file.
pub(super) fn check_example(file: &str, stage: Stage) {
    crate::doc_examples::check(file, |source| {
        let lines = listing(source, stage).unwrap().lines;
        lines.into_iter().map(|line| line.text + "\n").collect()
    });
}

#[test]
fn what_a_stage_cannot_express_is_named() {
    let cases = [
        (
            "struct S { int n: 3; } s; int f() { return s.n; }",
            "a bit-field",
        ),
        (
            "struct S { int n; } a, b; void f() { a = b; }",
            "a whole struct or union as a value",
        ),
        ("void f(int n) { int a[n]; }", "an array of variable length"),
        ("long double f() { return 1; }", "`long double`"),
        ("_Atomic int n; void f() { n++; }", "an atomic variable"),
        (
            "_Thread_local int n; int f() { return n; }",
            "a thread-local variable",
        ),
        ("void f() { __asm__(\"nop\"); }", "inline assembly"),
        ("int f() { return (int){1}; }", "a compound literal"),
        (
            "long long f(long long n) { return n + 1; }",
            "`long long` on rv32",
        ),
        ("int f() { return missing; }", "a function with errors"),
    ];

    for (source, what) in cases {
        let refusal = listing(source, Stage::Tiles).err();
        assert_eq!(refusal.map(|refusal| refusal.what).as_deref(), Some(what));
    }
}
