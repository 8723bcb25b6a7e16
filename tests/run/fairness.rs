//! `glassc test --bless` takes only programs that every correct compiler passes.

use expect_test::expect;

use crate::support::Folder;
use crate::support::qemu::{RV32, RV64};

/// The first line of each program below, so that the line to blame is the second.
const PRELUDE: &str = "int g, m[3][4], log[4]; \
    int next() { g = g + 1; return g; } \
    int say(int n) { putint(n); return n; } \
    int at(int row[], int i) { return row[i]; } \
    int second(int a, int b) { return b; }\n";

/// Blesses each program as `NAME`, and gives the code and the line of each refusal.
fn verdicts(name: &str, programs: &[&str]) -> String {
    let verdict = |program: &&str| {
        let folder = Folder::with(&[(name, &format!("{PRELUDE}{program}")), ("a.in", "5 3 2")]);
        let report = folder.glassc(&format!("test --bless {name}")).stdout;
        if report.starts_with("wrote") {
            return "fair\n".to_owned();
        }

        assert!(!folder.path("a.out").exists(), "{program}");
        let code = report.split(['[', ']']).nth(1).unwrap_or(&report);
        let line = report.split(&format!("--> {name}:")).nth(1).unwrap_or("?:");
        format!("{code} at line {}\n", line.split(':').next().unwrap())
    };
    programs.iter().map(verdict).collect()
}

#[track_caller]
fn check_all(name: &str, verdict: &str, programs: &[&str]) {
    let verdicts = verdicts(name, programs);
    for (program, found) in programs.iter().zip(verdicts.lines()) {
        assert_eq!(found, verdict, "{program}");
    }
}

#[test]
fn a_result_that_depends_on_the_order_is_refused() {
    check_all(
        "a.sy",
        "evaluation-order at line 2",
        &[
            "int main() { return getint() - getint(); }",
            "int main() { return say(1) + say(2); }",
            "int main() { return g + next(); }",
            "int main() { g = g + next(); return g; }",
            "int main() { return second(next(), next()); }",
            "int main() { log[g] = next(); return log[0]; }",
            "int main() { m[g][next()] = 1; return m[0][1]; }",
            "int main() { int a[2] = {getint(), getint()}; return a[0]; }",
            "int main() { if (0 || next() < next()) return 1; return 0; }",
            "int put(int a[]) { a[0] = 7; return 0; } int main() { int a[1] = {}; return a[0] + put(a); }",
            // Left to right and right to left agree, but the middle call may come first.
            "int main() { return next() * 0 + next() + next() * 0; }",
            // Only a call between another and its argument sees 1.
            "int undo(int n) { g = 0; return 0; } int main() { return undo(next()) + g; }",
            "int undo() { g = 0; return 0; } int main() { return (next() && undo()) + g; }",
            // Two exchanges cancel each other.
            "int main() { int a = next() - next(); int b = next() - next(); return a * b; }",
            // The other order divides by zero.
            "int main() { return next() + 0 / g; }",
        ],
    );
}

#[test]
fn operands_that_meet_without_harm_are_fair() {
    check_all(
        "a.sy",
        "fair",
        &[
            "int main() { return getint() + getint() + getint(); }",
            "int main() { return say(1) + getint(); }",
            "int main() { return next() && next() || next(); }",
            "int main() { g = next(); g += next(); return g; }",
            "int main() { if (g) return next() - next(); return 0; }",
            "int fib(int n) { next(); if (n < 2) return n; return fib(n - 1) + fib(n - 2); } \
             int main() { putint(fib(9)); return g; }",
            "int main() { int unset[2]; int copy = unset[0]; return 2147483647 + next(); }",
            "int main() { return at(m[2], 3) + at(m[0], 11) + at(log, 3); }",
        ],
    );
}

#[test]
fn undefined_behaviour_in_sysy_is_refused() {
    let programs = [
        "int main() { int x; if (g) x = 1; return x; }",
        "int f() { if (g) return 1; } int main() { return f(); }",
        "int f(int a[]) { int i; return a[i]; } int main() { return f(log); }",
        "int main() { return m[0][g + 4]; }",
        "int main() { return m[1][g - 1] > 0; }",
        "int main() { return (-2147483647 - 1) % (g - 1); }",
        "int main() { int n = 1e10; return n; }",
        "void f(int a[]) { a[0] = 2; } int main() { const int a[1] = {1}; f(a); return a[0]; }",
    ];
    expect![[r#"
        uninitialized at line 2
        uninitialized at line 2
        uninitialized at line 2
        out-of-bounds at line 2
        out-of-bounds at line 2
        undefined at line 2
        undefined at line 2
        bad-pointer at line 2
    "#]]
    .assert_eq(&verdicts("a.sy", &programs));
}

#[test]
fn undefined_behaviour_in_c_is_refused() {
    let programs = [
        "int main() { return at(m[0], 4); }",
        "int main() { return 2147483647 + next(); }",
        "int main() { return 1 << (g + 32); }",
        "int main() { return (g - 1) << 1; }",
        "int main() { int x; return x | 1; }",
        "int main() { int *p; { int x = 1; p = &x; } return *p; }",
        "int main() { return &g < log; }",
        "int main() { int i = 0; return i++ + i++; }",
        "int main() { int i = 0; i = i++; return i; }",
        "int main() { log[g]++ + log[g]++; return 0; }",
        "int main() { int n = 0; int up() { return ++n; } int both() { return n + up(); } return both(); }",
        "struct S { int n; } s; int set() { return s.n = 1; } int get(struct S t, int n) { return t.n; } \
         int main() { return get(s, set()); }",
    ];
    expect![[r#"
        out-of-bounds at line 1
        undefined at line 2
        undefined at line 2
        undefined at line 2
        uninitialized at line 2
        uninitialized at line 2
        undefined at line 2
        evaluation-order at line 2
        evaluation-order at line 2
        evaluation-order at line 2
        evaluation-order at line 2
        evaluation-order at line 2
    "#]]
    .assert_eq(&verdicts("a.c", &programs));
}

#[test]
fn defined_behaviour_in_c_is_fair() {
    check_all(
        "a.c",
        "fair",
        &[
            "int main() { unsigned u = -1; char c = 255; c++; return u + 2 + (u << 31) + c; }",
            "int main() { int i = 0; i = second(0, i++); i = (i++, i); log[i] = i; return i++ && i++; }",
            "void *memset(void *, int, unsigned long); int main() { memset(m[0], 1, sizeof m); return m[2][3]; }",
            "int main() { int n = 0; int up() { return ++n; } return up() + up(); }",
            "int main() { int *end = m[0] + 4; return end - m[0] + (m[1] > m[0]); }",
            "int main() { struct { int a : 3, b : 4; } s; s.a = 1; return s.a | 2; }",
        ],
    );
}

#[test]
fn a_refusal_quotes_both_operands() {
    let program = "int main() {\n    putint(getint() - getint());\n    return 0;\n}\n";
    let folder = Folder::with(&[("minus.sy", program), ("minus.in", "5 3")]);
    let outcome = folder.glassc("test --bless minus.sy");

    assert_eq!(outcome.status, Some(1));
    expect![[r#"
        FAIL  minus.sy
              error[evaluation-order]: the result depends on the order of evaluation: `getint()` may come before the other `getint()`, and then the output is different
               --> minus.sy:2:23
                |
              2 |     putint(getint() - getint());
                |                       ^^^^^^^^
                in `main` at minus.sy:2
              a correct compiler could fail this test, so it gets no .out file
        1 program: 0 passed, 1 failed
    "#]].assert_eq(&outcome.stdout);
}

#[test]
fn a_c_file_that_passes_as_sysy_is_told_so() {
    let program = "void putint(int); int main() { putint(0.1 + 0.2 == 0.3); return 0; }";
    let folder = Folder::with(&[("a.c", program), ("a.out", "1\n0\n")]);

    let report = folder.glassc("test a.c").stdout;
    assert!(
        report.contains("it passes as SysY, so put `dialect"),
        "{report}"
    );
    folder.glassc("test a.c --dialect sysy").success();
}

#[test]
fn under_qemu_the_timers_print_as_in_the_contest() {
    let program =
        "int main() {\nstarttime();\nstoptime();\nstarttime();\n\nstoptime();\nreturn 0; }";
    let folder = Folder::with(&[("a.sy", program)]);

    for (machine, first, second) in [
        (RV64, "0002-0003", "0004-0006"),
        (RV32, "0000-0000", "0000-0000"),
    ] {
        if machine.is_installed() {
            let outcome = folder.glassc(&format!("run --qemu --target {} a.sy", machine.target));
            let starts = outcome
                .stderr
                .lines()
                .map(|line| line.split_once(" 0H-0M-").unwrap().0);

            let expected = format!("Timer@{first}: Timer@{second}: TOTAL:");
            assert_eq!(Vec::from_iter(starts).join(" "), expected);
            assert!(outcome.stderr.ends_with("us\n") && outcome.stdout.is_empty());
        }
    }
}
