//! Which flags are taken, and which are refused.

use super::GCC;
use crate::support::{Folder, has_tools};

const LOOP: &str = "int next(void);
int sum(int n) { int total = 0; while (n--) total += next() * 8; return total; }";

#[test]
fn a_wrong_call_is_refused_by_name() {
    let folder = Folder::with(&[("a.c", LOOP), ("b.c", LOOP)]);

    for (arguments, named) in [
        (
            "-S a.c -fstack-protector-strong",
            "-fstack-protector-strong",
        ),
        ("-S a.c -fsanitize=address", "-fsanitize=address"),
        ("-S a.c -fpack-struct", "-fpack-struct"),
        ("-S a.c -ftrapv", "-ftrapv"),
        ("-S a.c -pg", "-pg"),
        ("-S a.c -ffixed-a0", "-ffixed-a0"),
        ("-S a.c -mcmodel=large", "-mcmodel=large"),
        ("-S a.c -fPIC -fvisibility=hidden", "-fvisibility=hidden"),
        ("-S a.c -Oops", "-Oops"),
        ("-S a.c -o", "`-o` needs a value"),
        ("-S a.cpp", "only C"),
        ("-S -x c++ a.c", "only C"),
        ("-S a.c b.c -o a.s", "`-o` names one file"),
        ("-S a.c -o a.c", "overwrite a.c"),
        ("-S absent.c", "absent.c"),
        ("-S @absent", "absent"),
        ("-S", "no input files"),
    ] {
        let outcome = folder.glassc(&format!("cc {arguments}"));
        assert_eq!(outcome.status, Some(2), "{arguments}");
        assert!(outcome.stderr.contains(named), "{}", outcome.stderr);
    }
    assert!(!folder.path("a.s").exists());
}

#[test]
fn a_file_of_flags_that_names_itself_is_refused() {
    let outcome = Folder::with(&[("loop", "@loop @loop")]).glassc("cc @loop");
    assert!(outcome.status == Some(2) && outcome.stderr.contains("too many"));
}

#[test]
fn harmless_flags_and_other_levels_give_the_code_of_a_known_level() {
    let folder = Folder::with(&[("a.c", LOOP), ("glassc.toml", "opt = 2")]);
    let code = |flags| folder.glassc(&format!("cc -S -o - a.c {flags}")).success();
    assert_ne!(code("-O0"), code("-O1"));

    for (flags, level) in [
        ("", "-O0"),
        ("-O", "-O1"),
        ("-O2 -Og", "-O1"),
        (
            "-pipe -fno-stack-protector -fwrapv -fno-strict-aliasing",
            "-O0",
        ),
        (
            "-O2 -mtune=rocket -Wshadow --param max-unroll-times=2 -g -g0",
            "-O2",
        ),
    ] {
        assert_eq!(code(flags), code(level), "{flags}");
    }
    for level in ["-O3", "-Os", "-Oz"] {
        assert_ne!(code(level), code("-O0"));
    }
}

#[test]
fn a_fixed_register_is_not_used() {
    let folder = Folder::with(&[("a.c", LOOP)]);
    let uses_s1 = |flags| {
        let code = folder.glassc(&format!("cc -S -o - a.c {flags}")).success();
        code.contains("s1,")
    };

    assert!(uses_s1(""));
    assert!(!uses_s1("-ffixed-s1") && !uses_s1("-ffixed-x9"));
}

#[cfg(unix)]
#[test]
fn a_link_named_glassc_cc_needs_no_second_word() {
    let folder = Folder::with(&[("a.c", LOOP)]);
    let link = folder.path("glassc-cc");
    std::os::unix::fs::symlink(crate::support::GLASSC, &link).unwrap();

    super::tool(&folder, link.to_str().unwrap(), "-S a.c").success();
    assert!(folder.read("a.s").contains("sum:"));
}

#[test]
fn questions_get_answers() {
    let folder = Folder::with(&[]);
    assert!(
        folder
            .glassc("cc --version")
            .success()
            .starts_with("glassc ")
    );
    assert!(folder.glassc("cc --help").success().contains("--gcc"));

    if has_tools(&[GCC]) {
        let library = folder.glassc("cc -print-libgcc-file-name").success();
        assert!(std::path::Path::new(library.trim()).is_file());
    }
}
