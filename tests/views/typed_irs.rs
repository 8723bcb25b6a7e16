//! The views `koopa` and `llvm`: what they write runs, and does what its source does.

use expect_test::expect;

use crate::support::qemu::RV64;
use crate::support::{Folder, Outcome, has_tools, manual};

const INPUT: &str = "5 3 -8 13 0 7";

/// C that needs no type but `int`.
const PLAIN_C: &str = "int getint(void); void putint(int);
int next(void) { static int n = 4; return n++; }
void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }
int main(void) {
    const int step = 2;
    int k = getint(), row[100] = {[3] = 7}, *p = row + 5;
    swap(&k, p - step);
    for (int i = 0; i < 7; i += step - 1)
        switch (i) { case 0: k += next(); case 1: k <<= 1; break; case 2: continue; default: k = k > 40 ? -k : ~k; }
    do { putint(k ^ *--p); if (*p) goto out; } while (1);
out:
    return (k & 15, row[3] | 8);
}";

const WITH_FLOATS: &str = "const float third = 1.0 / 3;
float table[2][2] = {{0.1}, 2, -0.0};
int main() {
    float x = getint(), zero = getint() - 3, nan = zero / zero;
    int n = x * third + table[0][0];
    putfloat(-zero); putfloat(table[1][1]); putf(\" %d \\\"%f\\\"\\n\", n, x / 7);
    if (nan == nan || nan < 1 || !nan) return 1;
    return nan != nan;
}";

fn integer_programs() -> Vec<(&'static str, &'static str)> {
    let sysy = super::course::PROGRAMS[..5].iter();
    let mut programs: Vec<_> = sysy.map(|&text| ("a.sy", text)).collect();
    programs.push(("a.c", PLAIN_C));
    programs
}

#[test]
fn koopa_ir_runs_as_its_source_does() {
    for (name, text) in integer_programs() {
        let folder = Folder::with(&[(name, text)]);
        folder.write(
            "a.koopa",
            folder.glassc(&format!("show koopa {name}")).success(),
        );

        let expected = folder.glassc_with_input(&format!("run {name}"), INPUT);
        assert_eq!(
            folder.glassc_with_input("run a.koopa", INPUT),
            expected,
            "{text}"
        );
    }
}

#[test]
fn llvm_compiles_its_ir_to_a_program_that_runs_as_the_source_does() {
    if !has_tools(&["llc-19"]) || !RV64.is_installed() {
        return;
    }

    for (name, text) in [integer_programs(), vec![("a.sy", WITH_FLOATS)]].concat() {
        let folder = Folder::with(&[(name, text)]);
        folder.write(
            "a.ll",
            folder.glassc(&format!("show llvm {name}")).success(),
        );
        let arguments = "-mtriple=riscv64 -mattr=+m,+f,+d -target-abi=lp64d -filetype=obj a.ll";
        Outcome::of(folder.command("llc-19").args(arguments.split(' ')), b"").success();

        let expected = folder.glassc_with_input(&format!("run {name}"), INPUT);
        assert_eq!(
            RV64.link_and_run(&folder, "a.o sysy.c", INPUT),
            expected,
            "{text}"
        );
    }
}

#[test]
fn koopa_ir_has_no_floats() {
    let outcome = Folder::with(&[("a.sy", WITH_FLOATS)]).glassc("show koopa a.sy");
    assert_eq!(outcome.status, Some(1));
    expect![[r#"
        error: line 6: Koopa IR cannot express floats
    "#]]
    .assert_eq(&outcome.stderr);
}

#[test]
fn a_mistake_or_a_fault_in_koopa_ir_is_shown_at_its_line() {
    let text = "\u{feff}fun @ratio(%n: i32): i32 { // 除法\r\n%entry:\r\n  %0 = div 6, %n\r\n  ret %0\r\n}\r\n\
        fun @main(): i32 {\r\n%entry:\r\n  %0 = call @ratio(0)\r\n  ret %0\r\n}";
    let run = |text: &str| Folder::with(&[("a.koopa", text)]).glassc("run a.koopa");

    let fault = run(text);
    assert_eq!(fault.status, Some(134));
    expect![[r#"
        error[division-by-zero]: division by zero
         --> a.koopa:3:3
          |
        3 |   %0 = div 6, %n
          |   ^^^^^^^^^^^^^^
          in `ratio` at a.koopa:3
          called from `main` at a.koopa:8
    "#]]
    .assert_eq(&fault.stderr);

    let mistake = run(&text.replace("6, %n", "6, %m"));
    assert_eq!(mistake.status, Some(1));
    expect![[r#"
        error[undeclared]: `%m` is not defined
         --> a.koopa:3:15
          |
        3 |   %0 = div 6, %m
          |               ^^
    "#]]
    .assert_eq(&mistake.stderr);

    expect![[r#"
        error[cannot-run]: there is no function `@main` to run
    "#]]
    .assert_eq(&run(&text.replace("@main", "@start")).stderr);
}

#[test]
fn the_manual_has_real_output() {
    manual::check_page("koopa-and-llvm.md");
}
