//! Runs one pass on IR that is written as text.
//!
//! The pass works on the first function of the text. Any others are the rest of its file, for
//! passes that look at callees. Each global that is loaded or stored is a variable of that file.
//! A function whose name starts with `private` is `static`. The goal is that of `-O3`, unless the
//! test names another.

use expect_test::Expect;
use glassc_hir::{CodeOptions, Goal, Target};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::facts::library::LibraryFunction;
use super::{
    ALONE, Context, FileFacts, FunctionFacts, INLINING, LATE, ObjectFacts, Pass, Program, Summary,
    Surroundings, TEXTBOOK,
};
use crate::doc_examples;
use crate::ir::{self, Form, Function, Op};

/// The size of every variable that a text names.
const VARIABLE_BYTES: u64 = 64;

/// Checks what `pass` makes of `before`. `UPDATE_EXPECT=1 cargo test` fills in `after`.
#[track_caller]
pub(super) fn check(pass: Pass, before: &str, after: Expect) {
    after.assert_eq(&changed_by(pass, before));
}

/// Checks that `pass` leaves `text` alone.
#[track_caller]
pub(super) fn check_unchanged(pass: Pass, text: &str) {
    let Run { before, after } = Run::new(pass, text);
    assert!(before == after, "`{}` made this:\n{after}", pass.name);
}

/// Checks that `pass` changes `text`, but leaves it alone once `old` in it is replaced with `new`.
/// So the test shows that this one difference is what stops the pass.
#[track_caller]
pub(super) fn check_prevented(pass: Pass, text: &str, old: &str, new: &str) {
    changed_by(pass, text);
    check_unchanged(pass, &text.replace(old, new));
}

/// Whether `pass` changes `text` for this goal.
#[track_caller]
pub(super) fn changes_for(goal: Goal, pass: Pass, text: &str) -> bool {
    let Run { before, after } = Run::for_goal(goal, pass, text);
    before != after
}

/// Checks the example at the top of the file that defines `pass`.
#[track_caller]
pub(super) fn check_example(pass: Pass) {
    doc_examples::check(pass.source.file(), |before| changed_by(pass, before));
}

#[track_caller]
fn changed_by(pass: Pass, text: &str) -> String {
    let Run { before, after } = Run::new(pass, text);
    assert!(
        before != after,
        "`{}` left this as it was:\n{before}",
        pass.name
    );
    after
}

/// The first function of a text, as it is printed before and after a pass.
struct Run {
    before: String,
    after: String,
}

impl Run {
    #[track_caller]
    fn new(pass: Pass, text: &str) -> Self {
        Self::for_goal(Goal::Speed, pass, text)
    }

    #[track_caller]
    fn for_goal(goal: Goal, pass: Pass, text: &str) -> Self {
        let functions = parse(text);
        for function in &functions {
            verify(function);
        }
        let file = File::new(&functions);

        let mut options = CodeOptions::of(Target::Rv64).clone();
        options.goal = goal;
        let mut context = Context::new(&file, &|| {}, Vec::new());
        context.options = &options;

        let mut function = functions[0].clone();
        (pass.run)(&mut function, &mut context);
        verify(&function);

        Self {
            before: functions[0].to_string(),
            after: function.to_string(),
        }
    }
}

/// The file defines every global, but for the functions of the C library that have no body here.
#[track_caller]
fn parse(text: &str) -> Vec<Function> {
    let mut functions = ir::parse_all(text, Target::Rv64).unwrap();
    let names: Vec<_> = functions.iter().map(|one| one.name.clone()).collect();

    for function in &mut functions {
        for global in function.globals.values_mut() {
            let is_library = LibraryFunction::named(&global.name).is_some();
            global.is_defined = !is_library || names.contains(&global.name);
        }
    }
    functions
}

#[track_caller]
fn verify(function: &Function) {
    let has_phis = function
        .insts()
        .any(|inst| matches!(inst.op, Op::Phi { .. }));
    let form = if has_phis {
        Form::Ssa
    } else {
        Form::ThreeAddress
    };

    if let Err(fault) = ir::verify(function, form) {
        panic!("{fault}\n{function}");
    }
}

/// What the passes may ask about the functions of a text.
struct File<'a> {
    bodies: FxHashMap<&'a SmolStr, &'a Function>,
    facts: FileFacts,
    variable: ObjectFacts,
}

impl<'a> File<'a> {
    fn new(functions: &'a [Function]) -> Self {
        let summarise = |function: &Function| {
            let mut summary = Summary::new(function, &[]);
            summary.is_private = function.name.starts_with("private");
            summary
        };
        let summaries: Vec<_> = functions.iter().map(summarise).collect();
        let summaries: Vec<_> = summaries.iter().collect();

        Self {
            bodies: functions
                .iter()
                .map(|function| (&function.name, function))
                .collect(),
            facts: FileFacts::new(&summaries, Surroundings::none()),
            variable: ObjectFacts {
                size: VARIABLE_BYTES,
                align: 4,
                escapes: true,
                constant: None,
            },
        }
    }
}

impl Program for File<'_> {
    fn function(&self, name: &SmolStr) -> Option<&FunctionFacts> {
        self.facts.functions.get(name)
    }

    fn object(&self, _: &SmolStr) -> Option<&ObjectFacts> {
        Some(&self.variable)
    }

    fn inline_body(&self, name: &SmolStr) -> Option<&Function> {
        let may_be_inlined = self.function(name)?.may_be_inlined;
        may_be_inlined.then(|| self.bodies[name])
    }
}

#[test]
fn each_pass_opens_with_a_true_example() {
    for pass in [TEXTBOOK, ALONE, INLINING, LATE].concat() {
        check_example(pass);
    }
}
