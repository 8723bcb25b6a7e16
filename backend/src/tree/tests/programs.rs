//! Runs whole programs in each form, on both targets, and compares with their `.out` files.
//!
//! `GLASSC_PROGRAMS=FOLDER` runs the `.sy` and `.c` files of that folder in place of the usual ones.

use std::path::{Path, PathBuf};

use glassc_hir::{Database, Dialect, Target, all_functions, functions, objects, typeck};

use super::{input, instructions, trees, unit};
use crate::interpret::{self, End};
use crate::ir::{self, Function, verify};
use crate::tree::language::{ExpKind, Stm, StmKind};
use crate::tree::nodes::Node;
use crate::tree::tiling::Tiled;
use crate::tree::{Input, Refusal, basic_blocks, canonical, tiling, traces, translate};

const FORMS: [&str; 5] = [
    "tree",
    "canonical",
    "traces",
    "maximal munch",
    "dynamic programming",
];

const PROGRAMS: [&str; 8] = [
    "examples/gcd.sy",
    "examples/primes.sy",
    "tests/programs/arrays.sy",
    "tests/programs/calls.sy",
    "tests/programs/floats.sy",
    "tests/programs/trees.c",
    "backend/src/tree/tests/left_to_right.c",
    "backend/src/tree/tests/static_links.c",
];

/// A program that runs more blocks than this is taken never to end.
const MOST_STEPS: u64 = 1_000_000_000;
/// A deep tree needs more than the stack of a test.
const STACK_BYTES: usize = 256 << 20;

#[test]
fn every_form_of_a_program_gives_its_output() {
    let paths = programs();
    assert!(!paths.is_empty());

    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let failures = thread.spawn(move || failures(&paths)).unwrap();
    let failures = failures.join().unwrap();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn programs() -> Vec<PathBuf> {
    let Some(folder) = std::env::var_os("GLASSC_PROGRAMS") else {
        let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        return PROGRAMS.map(|path| repository.join(path)).into();
    };

    let entries = std::fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| dialect(path).is_some() && path.with_extension("out").exists());
    paths.sort();
    paths
}

fn dialect(path: &Path) -> Option<Dialect> {
    match path.extension()?.to_str()? {
        "sy" => Some(Dialect::SysY),
        "c" => Some(Dialect::C),
        _ => None,
    }
}

fn failures(paths: &[PathBuf]) -> Vec<String> {
    let mut failures = Vec::new();

    for path in paths {
        for target in [Target::Rv64, Target::Rv32] {
            let run = format!("{} on {target:?}", path.display());
            let outcome = check(path, target);
            println!("{run}: {outcome:?}");
            failures.extend(outcome.err().map(|fault| format!("{run}: {fault}")));
        }
    }
    failures
}

fn check(path: &Path, target: Target) -> Result<(), String> {
    let read = |extension| std::fs::read(path.with_extension(extension));
    let expected = String::from_utf8_lossy(&read("out").unwrap()).into_owned();
    let stdin = read("in").unwrap_or_default();

    let db = &Database::default();
    let source = std::fs::read(path).unwrap();
    let unit = unit(db, &source, dialect(path).unwrap(), target);
    let statics = functions(db, unit).flat_map(|item| &typeck(db, item).statics);
    let objects: Vec<_> = objects(db, unit).iter().chain(statics).collect();

    let mut versions = Vec::new();
    for item in all_functions(db, unit) {
        let forms = forms(&input(db, item));
        versions.push(forms.map_err(|refusal| format!("refused: {}", refusal.what))?);
    }

    for (index, form) in FORMS.iter().enumerate() {
        let program: Vec<_> = versions.iter().map(|forms| &forms[index]).collect();
        for function in &program {
            verify(function, ir::Form::ThreeAddress).map_err(|fault| format!("{form}: {fault}"))?;
        }

        let run = interpret::run(&program, &objects, &stdin, MOST_STEPS);
        let run = run.map_err(|missing| format!("{form}: cannot link: {missing:?}"))?;
        let Some(End::Exit(status)) = run.end else {
            return Err(format!("{form}: {:?}", run.end));
        };

        let output = String::from_utf8_lossy(&run.output);
        if !is_expected(&output, status as u8, &expected) {
            return Err(format!("{form}: status {status} after {output:.400}"));
        }
    }
    Ok(())
}

/// A `.out` file has the output, and then the exit status on a line. A status of 0 may be left out.
fn is_expected(output: &str, status: u8, expected: &str) -> bool {
    let lines = |text: &str| -> Vec<String> {
        let lines = text.trim().lines();
        lines.map(|line| line.trim_end().into()).collect()
    };

    let expected = expected.trim();
    let (before, last_line) = expected.rsplit_once('\n').unwrap_or(("", expected));
    let has_status = last_line == status.to_string() && lines(before) == lines(output);
    has_status || (status == 0 && lines(expected) == lines(output))
}

/// One function in each of the [`FORMS`], as three-address code.
fn forms(input: &Input<'_>) -> Result<[Function; 5], Refusal> {
    let target = input.machine.target();
    let translate::Procedure { mut frame, body } = translate::translate(input)?;
    let tree = trees::meaning(std::slice::from_ref(&body), &frame, target);

    let statements = canonical::linearize(body, &mut frame, input.checkpoint).statements;
    assert!(statements.iter().all(is_canonical));
    let canonical = trees::meaning(&statements, &frame, target);

    let blocks = basic_blocks::basic_blocks(statements, &mut frame);
    let statements = traces::trace_schedule(&blocks, &mut frame).statements;
    assert!(statements.windows(2).all(falls_to_false_label));
    let traces = trees::meaning(&statements, &frame, target);

    let tiled = tiling::tile(&statements, &mut frame, input)?;
    for statement in &tiled {
        check_tilings(statement);
    }
    let munch = instructions::meaning(tiled.iter().map(|tiled| &tiled.munch), &frame, target);
    let optimum = instructions::meaning(tiled.iter().map(Tiled::optimum), &frame, target);
    Ok([tree, canonical, traces, munch, optimum])
}

fn is_canonical(statement: &Stm) -> bool {
    let allowed_calls = match &statement.kind {
        StmKind::Seq(_) => return false,
        StmKind::Exp(value) => value.is_call(),
        StmKind::Move(destination, value) => destination.as_temp().is_some() && value.is_call(),
        _ => false,
    };

    let exps = || Node::Stm(statement).exps();
    exps().all(|exp| !matches!(exp.kind, ExpKind::Eseq(..)))
        && exps().filter(|exp| exp.is_call()).count() == usize::from(allowed_calls)
}

fn falls_to_false_label(pair: &[Stm]) -> bool {
    let StmKind::Cjump(cjump) = &pair[0].kind else {
        return true;
    };
    matches!(pair[1].kind, StmKind::Label(label) if label == cjump.if_false)
}

/// Each node is in exactly one tile, and a second tiling is there only if it costs less.
fn check_tilings(statement: &Tiled<'_>) {
    for tiling in [&statement.munch, statement.optimum()] {
        let tiles = tiling.tiles.iter();
        let mut covered: Vec<_> = tiles.flat_map(|tile| tile.covered.clone()).collect();
        covered.sort_unstable();
        assert!(covered.into_iter().eq(0..statement.tree.count()));
    }

    if let Some(cheaper) = &statement.cheaper {
        assert!(cheaper.cost < statement.munch.cost);
    }
}
