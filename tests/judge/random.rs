//! `glassc generate`, and `glassc test --random`.

use super::{spoiled, with_compiler, writing};
use crate::support::{Folder, seeds};

const LEVELS: [&str; 8] = ["lv3", "lv4", "lv5", "lv6", "lv7", "lv8", "lv9", "contest"];

fn generate(seed: u64, level: &str) -> String {
    Folder::with(&[])
        .glassc(&format!("generate --seed {seed} --level {level}"))
        .success()
}

/// As C, a program is held to more: it may not overflow an `int`, or leave a row of a matrix.
#[test]
fn random_programs_are_fair_as_sysy_and_as_c() {
    const LIBRARY: &str = "void putint(int), putch(int), putarray(int, int[]);\n";

    let folder = Folder::with(&[(
        "glassc.toml",
        "[warnings]\nnot-sysy = \"error\"\nmissing-return = \"error\"",
    )]);
    for seed in seeds(0..2) {
        for level in LEVELS {
            folder.write(&format!("{level}-{seed}.sy"), generate(seed, level));
        }

        // In C, only a program without arrays and globals needs no `const` to be constant.
        folder.write(
            &format!("c-{seed}.c"),
            LIBRARY.to_owned() + &generate(seed, "lv7"),
        );
    }

    let report = folder.glassc("test --bless .").success();
    assert!(!report.contains("too many orders"), "{report}");
}

#[test]
fn each_level_keeps_to_its_lab() {
    let first_levels = [
        ("int var", "lv4"),
        ("    {\n", "lv5"),
        ("if (", "lv6"),
        ("while (", "lv7"),
        ("putint(", "lv8"),
        ("[", "lv9"),
        ("float", "contest"),
    ];
    let texts = LEVELS.map(|level| String::from_iter((0..6).map(|seed| generate(seed, level))));

    for (construct, level) in first_levels {
        let first = texts.iter().position(|text| text.contains(construct));
        assert_eq!(LEVELS[first.unwrap()], level, "{construct}");
    }
}

#[test]
fn the_first_line_is_the_command_that_gives_the_program() {
    let folder = Folder::with(&[]);
    let program = folder.glassc("generate").success();

    let command = program.lines().next().unwrap().strip_prefix("// glassc ");
    assert_eq!(folder.glassc(command.unwrap()).success(), program);
}

#[test]
fn a_correct_compiler_passes_and_leaves_no_file() {
    let folder = Folder::with(&[]);
    let report = with_compiler(&folder, &spoiled("-O0", ""), "test --random 2 --level lv7");

    assert_eq!(report.success(), "2 programs: 2 passed, 0 failed\n");
    assert!(!folder.path("failures").exists());
}

#[test]
fn for_koopa_the_programs_have_no_floats() {
    let folder = Folder::with(&[]);
    let script = r#"! grep -q float "$1" && glassc show koopa "$1" > "$2""#;
    with_compiler(&folder, script, "test --random 2 --emits koopa").success();
}

#[test]
fn without_a_compiler_glassc_is_tested() {
    let seeds = seeds(0..1);
    let command = format!(
        "test --seed {} --random {} -O2",
        seeds.start,
        seeds.end - seeds.start
    );
    Folder::with(&[]).glassc(&command).success();
}

#[test]
fn a_failure_is_kept_as_a_test() {
    let folder = Folder::with(&[]);
    let script = writing("j main");
    let report = with_compiler(&folder, &script, "test --random 1 --seed 7 --level lv4").stdout;

    assert!(
        report.starts_with("FAIL  failures/lv4-7.sy\n      run: it did not end in 100,000,000 "),
        "{report}"
    );
    assert_eq!(folder.read("failures/lv4-7.sy"), generate(7, "lv4"));
    folder.glassc("test failures").success();
}
