//! `glassc test`.

use expect_test::expect;

use crate::support::Folder;
use crate::support::qemu::RV64;

const DOUBLE: &str = "int main() { int n = getint(); putint(2 * n); return n; }";

#[test]
fn programs_are_judged_by_the_files_beside_them() {
    let folder = Folder::with(&[
        ("t/a.sy", DOUBLE),
        ("t/a.in", "21"),
        ("t/a.out", "42 \r\n\r\n21"),
        ("t/deep/b.c", "int main(void) { return 3; }"),
        ("t/deep/b.out", "3\n"),
        ("t/deep/b.h", "int unused;"),
        ("t/c.sy", DOUBLE),
    ]);
    let report = folder.glassc("test t").success();
    let mut lines: Vec<_> = report.lines().collect();
    lines.sort_unstable();
    expect![[r#"
        3 programs: 2 passed, 0 failed, 1 skipped for want of a .out file
        ok    t/a.sy
        ok    t/deep/b.c
        skip  t/c.sy"#]]
    .assert_eq(&lines.join("\n"));
}

#[test]
fn each_kind_of_failure_says_why() {
    let failures = [
        (
            "int main() { int i = 0; while (i < 9) { putint(i); putch(10); i = i + 1; } putch(27); return 0; }",
            "0\n1\n2\n3\n4\n5\nsix\n7\n8\n0\n",
        ),
        ("int main() { putint(1); return 2; }", "1\n3\n"),
        ("int main() { return x; }", "0\n"),
        ("int main() { return 1 / getint(); }", "0\n"),
        ("int main() { while (1) {} }", "0\n"),
    ];
    let report = |(program, out)| {
        let outcome =
            Folder::with(&[("a.sy", program), ("a.out", out)]).glassc("test --timeout 1 .");
        assert_eq!(outcome.status, Some(1));
        outcome.stdout
    };
    expect![[r#"
        FAIL  ./a.sy
              the output differs from line 7 on (- expected, + printed):
               4
               5
              -six
              +6
               7
               8
              +\u{1b}
        1 program: 0 passed, 1 failed
        FAIL  ./a.sy
              the exit status is 2, and the .out file ends with `3`
        1 program: 0 passed, 1 failed
        FAIL  ./a.sy
              error[undeclared]: `x` is not declared
               --> ./a.sy:1:21
                |
              1 | int main() { return x; }
                |                     ^
        1 program: 0 passed, 1 failed
        FAIL  ./a.sy
              error[division-by-zero]: division by zero
               --> ./a.sy:1:21
                |
              1 | int main() { return 1 / getint(); }
                |                     ^^^^^^^^^^^^
                in `main` at ./a.sy:1
        1 program: 0 passed, 1 failed
        FAIL  ./a.sy
              it did not end in 1 s; --timeout gives it longer
        1 program: 0 passed, 1 failed
    "#]]
    .assert_eq(&failures.map(report).concat());
}

#[test]
fn bless_writes_what_a_later_test_accepts_and_nothing_for_a_fault() {
    let folder = Folder::with(&[
        ("a.sy", DOUBLE),
        ("a.in", "4"),
        ("b.sy", DOUBLE),
        ("b.out", "stale\n"),
    ]);

    let report = folder.glassc("test --bless .").success();
    assert!(report.ends_with("2 programs: 0 passed, 0 failed, 2 written\n"));
    assert_eq!(folder.read("a.out"), "8\n4\n");
    assert_eq!(folder.read("b.out"), "0\n0\n");

    let report = folder.glassc("test .").success();
    assert!(report.ends_with("2 programs: 2 passed, 0 failed\n"));

    folder.write("c.sy", "int main() { return 1 / getint(); }");
    assert_eq!(folder.glassc("test --bless c.sy").status, Some(1));
    assert!(!folder.path("c.out").exists());
}

#[test]
fn qemu_judges_the_real_assembly() {
    let folder = Folder::with(&[
        ("a.sy", DOUBLE),
        ("a.in", "4"),
        ("a.out", "8\n4\n"),
        ("endless.sy", "int main() { while (1) {} }"),
        ("endless.out", "0\n"),
    ]);
    if RV64.is_installed() {
        folder.glassc("test --qemu a.sy").success();
        assert!(
            folder
                .glassc("test --qemu --timeout 1 endless.sy")
                .stdout
                .contains("did not end in 1 s")
        );
    }
}

#[test]
fn nothing_to_test_is_a_wrong_call() {
    let folder = Folder::with(&[("a.sy", DOUBLE)]);
    assert_eq!(
        ["test .", "test missing"].map(|call| folder.glassc(call).status),
        [Some(2); 2]
    );
}
