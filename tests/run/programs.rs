//! `glassc run`.

use std::io::{Read, Write};
use std::process::Stdio;

use expect_test::expect;

use crate::support::qemu::{RV32, RV64};
use crate::support::{Folder, GLASSC, Outcome};

const HEADERS: &str =
    "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";

fn run(name: &str, text: &str, input: &str) -> Outcome {
    Folder::with(&[(name, text)]).glassc_with_input(&format!("run {name}"), input)
}

/// The status and the first line of each report, for a C program whose `main` has this body.
fn verdict(before: &str, body: &str) -> String {
    let Outcome { status, stderr, .. } = run(
        "a.c",
        &format!("{HEADERS}{before}\nint main(void) {{ {body} }}"),
        "",
    );
    let titles = stderr
        .lines()
        .filter(|line| line.starts_with("error") || line.starts_with("warning"));
    titles.fold(status.unwrap().to_string(), |all, title| all + " " + title) + "\n"
}

fn verdicts(before: &str, bodies: &[&str]) -> String {
    bodies.iter().map(|body| verdict(before, body)).collect()
}

const SUM: &str = "int a[8];
int main() {
    int n = getarray(a), sum = 0;
    float scale = getfloat();
    while (n > 0) { n = n - 1; sum = sum + a[n]; }
    putint(sum); putch(32); putfloat(sum * scale);
    return 256 + sum;
}";

#[test]
fn a_program_has_its_own_input_output_and_status() {
    let outcome = run("a.sy", SUM, "3 1 2 4 0.5");
    assert_eq!(
        outcome,
        Outcome {
            status: Some(7),
            stdout: "7 0x1.cp+1".into(),
            stderr: String::new()
        }
    );
}

#[test]
fn a_program_with_errors_does_not_start() {
    let outcome = run("a.sy", "int main() { putint(1); return x; }", "");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(1), ""));
    assert!(
        outcome.stderr.contains("error[undeclared]"),
        "{}",
        outcome.stderr
    );
    assert!(
        run("a.c", "int f(void) { return 0; }", "")
            .stderr
            .contains("there is no function `main`")
    );
}

#[test]
fn a_call_outside_the_library_is_refused_by_name_before_the_run() {
    let text = format!(
        "{HEADERS}int main(void) {{ puts(\"started\"); fopen(\"made\", \"w\"); return system(\"true\"); }}"
    );
    let folder = Folder::with(&[("a.c", &text)]);
    let outcome = folder.glassc("run a.c");
    assert_eq!(
        (
            outcome.status,
            outcome.stdout.as_str(),
            folder.path("made").exists()
        ),
        (Some(1), "", false)
    );
    assert!(
        outcome.stderr.contains("`fopen`") && outcome.stderr.contains("`system`"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn a_fault_shows_its_line_and_the_call_stack() {
    let text = "int at(int a[], int i) {
    if (i < 4) return at(a, i + 1);
    return a[i];
}
int main() {
    int a[4] = {};
    putint(1);
    return at(a, 1);
}";
    let outcome = run("a.sy", text, "");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(134), "1"));
    expect![[r#"
        error[out-of-bounds]: a 4-byte access at offset 16 is outside `a`, whose size is 16
         --> a.sy:3:12
          |
        3 |     return a[i];
          |            ^^^^
          in `at` at a.sy:3
          called from `at` at a.sy:2 (3 times)
          called from `main` at a.sy:8
    "#]]
    .assert_eq(&outcome.stderr);
}

#[test]
fn a_fault_in_a_header_shows_its_line_there() {
    let files = [
        (
            "a.c",
            "#include \"h.h\"\nint main(void) { return share(0); }",
        ),
        ("h.h", "int share(int n) {\n  return 6 / n;\n}"),
    ];
    let report = Folder::with(&files).glassc("run a.c").stderr;
    assert!(
        report.contains("2 |   return 6 / n;")
            && report.ends_with("h.h:2\n  called from `main` at a.c:2\n"),
        "{report}"
    );
}

#[test]
fn indices_are_checked() {
    let bodies = [
        "return g[n];",
        "g[n - 5] = 1;",
        "int m[2][4] = {0}; return m[0][n];",
        "int v[n]; v[n] = 1;",
        "char *p = malloc(n); strcpy(p, \"four\");",
        "int *end = &g[n]; return end[-1];",
    ];
    expect![[r#"
        134 error[out-of-bounds]: index 4 is outside an array of length 4
        134 error[out-of-bounds]: index -1 is outside an array of length 4
        134 error[out-of-bounds]: index 4 is outside an array of length 4
        134 error[out-of-bounds]: a 4-byte access at offset 16 is outside `v`, whose size is 16
        134 error[out-of-bounds]: in `strcpy`: a 1-byte access at offset 4 is outside a block from `malloc`, whose size is 4
        0
    "#]].assert_eq(&verdicts("int g[4], n = 4;", &bodies));
}

#[test]
fn a_neighbour_that_is_only_compared_is_a_warning() {
    let bodies = [
        "int j = 3; while (g[j] > 0 && j >= 0) j--; return j + 8;",
        "int *p = g; return p[n] == 0;",
        "return g[n + 1] == 0;",
        "int x = g[n]; return x == 0;",
        "return g[n]++ == 0;",
    ];
    expect![[r#"
        7 warning[out-of-bounds]: index -1 is outside an array of length 4; the value is only compared, so the run goes on
        1 warning[out-of-bounds]: a 4-byte access at offset 16 is outside `g`, whose size is 16; the value is only compared, so the run goes on
        134 error[out-of-bounds]: index 5 is outside an array of length 4
        134 error[out-of-bounds]: index 4 is outside an array of length 4
        134 error[out-of-bounds]: index 4 is outside an array of length 4
    "#]].assert_eq(&verdicts("int g[4] = {1, 2, 3, 4}, n = 4;", &bodies));
}

#[test]
fn bad_and_freed_pointers_are_caught() {
    let bodies = [
        "int *p = NULL; return *p;",
        "int *p; return *p;",
        "return *(int *)123456;",
        "int *p = malloc(4); free(p); malloc(4); return *p;",
        "int *p = malloc(4); free(p); free(p);",
        "int x; free(&x);",
        "return *escape();",
        "char *s = \"text\"; s[0] = 'T';",
        "int x = 0; return ((int (*)(void))&x)();",
    ];
    expect![[r#"
        134 error[bad-pointer]: the pointer is null
        134 error[bad-pointer]: the pointer was never given a value
        134 error[bad-pointer]: the address 0x1e240 is in no object
        134 error[dangling-pointer]: the pointer refers to a block that has been freed
        134 error[dangling-pointer]: in `free`: the pointer refers to a block that has been freed
        134 error[bad-pointer]: in `free`: the pointer is not one that `malloc`, `calloc` or `realloc` returned
        134 error[dangling-pointer]: the pointer refers to `local`, whose lifetime has ended
        134 error[bad-pointer]: a literal cannot be modified
        134 error[bad-pointer]: the pointer that is called does not point to a function
    "#]]
    .assert_eq(&verdicts("int *escape(void) { int local = 1, *p = &local; return p; }", &bodies));
}

#[test]
fn other_faults_are_caught() {
    let bodies = [
        "return 1 / zero;",
        "return 1ul % zero;",
        "return 1.0 / zero > 0;",
        "assert(zero > 0);",
        "abort();",
    ];
    expect![[r#"
        134 error[division-by-zero]: division by zero
        134 error[division-by-zero]: division by zero
        1
        134 error[abort]: the assertion `zero > 0` failed
        134 error[abort]: in `abort`: the program aborted
    "#]]
    .assert_eq(&verdicts("int zero;", &bodies));
}

#[test]
fn endless_recursion_overflows_the_stack() {
    let text = "int down(int n) {\n    int big[100000];\n    return down(n + 1);\n}\nint main() { return down(0); }";
    expect![[r#"
        error[stack-overflow]: stack overflow
         --> a.sy:3:12
          |
        3 |     return down(n + 1);
          |            ^^^^^^^^^^^
          in `down` at a.sy:3 (1,342 times)
          called from `main` at a.sy:5
    "#]]
    .assert_eq(&run("a.sy", text, "").stderr);
}

#[test]
fn what_depends_on_an_uninitialised_value_is_a_warning_once() {
    let bodies = [
        "int x; for (int i = 0; i < 3; i++) if (x + 1 > 0) n++; return n;",
        "int a[2]; a[0] = 1; printf(\"%d\", a[1]); return 0;",
        "int *p = malloc(4); return *p;",
        "struct { char c; int i; } s, t; s.i = 5; t = s; return t.i;",
    ];
    expect![[r#"
        3 warning[uninitialized]: this condition depends on an uninitialised value
        0 warning[uninitialized]: in `printf`: the output depends on an uninitialised value
        0 warning[uninitialized]: the exit status depends on an uninitialised value
        5
    "#]]
    .assert_eq(&verdicts("int n;", &bodies));
}

#[test]
fn a_range_in_an_initialiser_evaluates_its_value_once() {
    assert_eq!(
        verdict(
            "int n;",
            "int a[6] = {[0 ... 4] = ++n, [0] = 7}; return a[0] + a[1] + a[4] + a[5] + 10 * n;"
        ),
        "19\n"
    );
}

#[test]
fn a_prompt_is_seen_before_the_program_waits() {
    let folder = Folder::with(&[("a.sy", "int main() { putch(63); return getint(); }")]);
    let mut command = folder.command(GLASSC);
    let mut child = command
        .args(["run", "a.sy"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut prompt = [0];
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut prompt)
        .unwrap();
    child.stdin.as_mut().unwrap().write_all(b"9\n").unwrap();
    assert_eq!((&prompt, child.wait().unwrap().code()), (b"?", Some(9)));
}

#[test]
fn wide_integers_computed_gotos_and_packing_behave_as_with_gcc() {
    let folder = Folder::with(&[("a.c", include_str!("extensions.c"))]);
    if RV64.is_installed() {
        let expected = RV64.link_and_run(&folder, "a.c", "");
        for call in ["run a.c", "run a.c --qemu -O0", "run a.c --qemu -O2"] {
            assert_eq!(folder.glassc(call), expected, "{call}");
        }
    }
}

#[test]
fn qemu_runs_the_real_assembly() {
    let folder = Folder::with(&[
        ("a.sy", SUM),
        (
            "b.c",
            "int absent(void); int main(void) { return absent(); }",
        ),
    ]);

    for machine in [RV64, RV32] {
        if !machine.is_installed() {
            continue;
        }
        let run = format!("run --qemu --target {}", machine.target);

        let outcome = folder.glassc_with_input(&format!("{run} a.sy"), "3 1 2 4 0.5");
        let expected = Outcome {
            status: Some(7),
            stdout: "7 0x1.cp+1".into(),
            stderr: String::new(),
        };
        assert_eq!(outcome, expected);

        let outcome = folder.glassc(&format!("{run} b.c"));
        assert!(
            outcome.status == Some(1) && outcome.stderr.contains("absent"),
            "{outcome:?}"
        );
    }

    // No tool is on this `PATH`.
    let mut command = folder.command(GLASSC);
    command
        .args(["run", "--qemu", "a.sy"])
        .env("PATH", folder.path(""));
    let outcome = Outcome::of(&mut command, b"");
    assert!(
        outcome.status == Some(2) && outcome.stderr.contains("needs `riscv64-linux-gnu-gcc`"),
        "{outcome:?}"
    );
}

#[test]
fn the_library_behaves_as_glibc_does() {
    let folder = Folder::with(&[("a.c", include_str!("library.c"))]);
    let input = "12 0x1f -3.5e2 word rest of line\nsecond\n";
    if RV64.is_installed() {
        assert_eq!(
            folder.glassc_with_input("run a.c", input),
            RV64.link_and_run(&folder, "-fno-builtin a.c", input)
        );
    }
}
