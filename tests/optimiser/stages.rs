//! Verifies and interprets a program after each pass, so that a failure names the pass at fault.

use std::sync::Arc;

use glassc_backend::interpret::{self, End};
use glassc_backend::ir::{Form, Function, verify};
use glassc_backend::queries::middle;
use glassc_backend::{Level, opt};
use glassc_hir::typed::Object;
use glassc_hir::{
    CodeOptions, Database, Dialect, Goal, Options, Target, Unit, decode, functions, objects, typeck,
};

/// A program that runs more blocks than this is taken never to end.
const MOST_STEPS: u64 = 50_000_000;

/// Returns the program's output, which no pass of any level may change.
pub(super) fn check(source: &str, dialect: Dialect, target: Target, input: &str) -> String {
    let outputs = [Goal::Balance, Goal::Speed, Goal::Size]
        .map(|goal| check_for(goal, source, dialect, target, input));
    let [output, ..] = outputs;
    output
}

fn check_for(goal: Goal, source: &str, dialect: Dialect, target: Target, input: &str) -> String {
    let db = &Database::default();
    let options = Options {
        dialect,
        target,
        ..Options::default()
    };
    let mut code_options = CodeOptions::of(target).clone();
    code_options.goal = goal;
    let text = Arc::new(decode(source.as_bytes()));
    let unit = Unit::create_for(db, text, options, code_options, None);

    let statics = functions(db, unit).flat_map(|item| &typeck(db, item).statics);
    let program = Program {
        db,
        unit,
        source,
        input,
        objects: objects(db, unit).iter().chain(statics).collect(),
    };

    let lowered = &program.stages(Level::O0)[0];
    let expected = match program.run(lowered) {
        Ok(behaviour) => behaviour,
        Err(fault) => panic!("before any pass: {fault}\n{source}"),
    };

    if goal == Goal::Balance {
        program.check_level(Level::O1, &expected);
    }
    program.check_level(Level::O2, &expected);
    expected.output
}

struct Program<'a> {
    db: &'a Database,
    unit: Unit,
    source: &'a str,
    input: &'a str,
    /// The global and `static` variables.
    objects: Vec<&'a Object>,
}

/// All the functions of a program after one pass.
struct Stage {
    pass: &'static str,
    form: Form,
    functions: Vec<Function>,
}

/// What can be seen of a run.
#[derive(Debug, PartialEq)]
struct Behaviour {
    output: String,
    status: i32,
}

impl Program<'_> {
    fn check_level(&self, level: Level, expected: &Behaviour) {
        let stages = self.stages(level);

        for (before, after) in stages.iter().zip(&stages[1..]) {
            if let Err(fault) = self.check_pass(before, after, expected) {
                let changes = changes(before, after);
                let pass = after.pass;
                let goal = self.unit.code_options(self.db).goal;
                panic!(
                    "after `{pass}` at {level:?} for {goal:?}: {fault}\n{}\n{changes}",
                    self.source
                );
            }
        }

        let items = functions(self.db, self.unit);
        let compiled = items.filter_map(|item| middle::optimised(self.db, item, level));
        assert!(
            compiled.eq(&stages[stages.len() - 1].functions),
            "the last stage at {level:?} is not what is compiled"
        );
    }

    fn check_pass(
        &self,
        before: &Stage,
        after: &Stage,
        expected: &Behaviour,
    ) -> Result<(), String> {
        if after.functions == before.functions && after.form == before.form {
            return Ok(());
        }

        let found = self.run(after)?;
        if found != *expected {
            return Err(format!("expected {expected:?}\nbut found {found:?}"));
        }
        Ok(())
    }

    /// The program as it was lowered, and after each pass.
    fn stages(&self, level: Level) -> Vec<Stage> {
        let mut stages = Vec::new();
        let mut form = Form::ThreeAddress;
        for pass in opt::pass_names(level) {
            match pass {
                "ssa" => form = Form::Ssa,
                "leave-ssa" => form = Form::ThreeAddress,
                _ => {}
            }
            stages.push(Stage {
                pass,
                form,
                functions: Vec::new(),
            });
        }

        for item in functions(self.db, self.unit) {
            let Some(versions) = middle::stages(self.db, item, level) else {
                panic!("errors in\n{}", self.source);
            };
            for (stage, (_, function)) in stages.iter_mut().zip(versions) {
                stage.functions.push(function);
            }
        }
        stages
    }

    /// Verifies the stage and interprets it. It must run to its end.
    fn run(&self, stage: &Stage) -> Result<Behaviour, String> {
        for function in &stage.functions {
            // No pass touches a function that calls `setjmp`, so it never enters SSA form.
            let form = if function.calls_setjmp() {
                Form::ThreeAddress
            } else {
                stage.form
            };
            verify(function, form).map_err(|fault| format!("in `{}`, {fault}", function.name))?;
        }

        let functions: Vec<_> = stage.functions.iter().collect();
        let run = interpret::run(&functions, &self.objects, self.input.as_bytes(), MOST_STEPS)
            .map_err(|missing| format!("cannot link: {missing:?}"))?;

        match run.end {
            Some(End::Exit(status)) => Ok(Behaviour {
                output: String::from_utf8_lossy(&run.output).into_owned(),
                status,
            }),
            Some(fault) => Err(format!("{fault:?}")),
            None => Err("the program does not end".into()),
        }
    }
}

/// Each function that a pass changed, before and after.
fn changes(before: &Stage, after: &Stage) -> String {
    let mut text = String::new();

    for (old, new) in before.functions.iter().zip(&after.functions) {
        if old != new {
            text += &format!("{old}\n{new}\n");
        }
    }
    text
}
