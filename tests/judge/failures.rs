//! Each way in which a compiler can fail, and the calls that are wrong.

use std::io::Read;
use std::process::Stdio;

use expect_test::expect;
use rustix::process::{Pid, Signal, kill_process};

use super::{spoiled, with_compiler, writing};
use crate::support::qemu::RV64;
use crate::support::{Folder, GLASSC, Outcome};

fn one_test() -> Folder {
    Folder::with(&[("a.sy", "int main() { return 3; }"), ("a.out", "3\n")])
}

/// What stands below the line `FAIL`.
fn reason(script: &str) -> String {
    let outcome = with_compiler(&one_test(), script, "test a.sy --timeout 1 --target rv32im");
    assert_eq!(outcome.status, Some(1), "{outcome:?}");

    let lines = outcome
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("      "));
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_failure_names_its_step() {
    let scripts = [
        "echo 'no \x1b[31mtype\x1b[0m' >&2; kill -KILL $$".into(),
        "echo 'syntax error'; exit 2".into(),
        "true".into(),
        "yes".into(),
        writing("addi a0, zero, 4096; ret"),
        writing("li s1, 3; mv a0, s1; ret"),
        writing("li a0, 4; ret"),
    ];
    let reasons = scripts.map(|script: String| reason(&script).replace("| y\n", ""));
    expect![[r#"
        compile: the compiler crashed with signal: 9 (SIGKILL)
        | no type

        compile: the compiler failed with exit status: 2
        | syntax error

        compile: the compiler wrote nothing to `{out}`

        compile: the compiler wrote more than 64 MiB

        assemble: the assembly is invalid
        error[immediate-range]: the immediate must be from -2048 to 2047, but is 4096; put a larger one in a register with `li`
         --> a.sy (as assembly):3:16
          |
        3 | addi a0, zero, 4096
          |                ^^^^

        run: a check fired
        error[callee-saved]: `main` does not restore `s1`, which is callee-saved: it was 0x5a5a5a09, and is now 3
         --> a.sy (as assembly):5:1
          |
        3 | li s1, 3
          | -------- `s1` is first changed here
        4 | mv a0, s1
        5 | ret
          | ^^^
          in `main` at a.sy (as assembly):5

        compare: the exit status is 4, and the .out file ends with `3`
    "#]].assert_eq(&reasons.join("\n"));
}

#[test]
fn keep_going_passes_what_hardware_would_pass() {
    let script = writing("li s1, 3; mv a0, s1; ret");
    let report = with_compiler(&one_test(), &script, "test a.sy --keep-going").success();
    assert!(
        report.starts_with("ok    a.sy\n      warning[callee-saved]"),
        "{report}"
    );
}

/// Starts `glassc test` with a compiler that leaves a process behind, and then does `rest`.
/// That process holds the pipe `held` open, so reading the pipe ends only when it has ended.
fn leave_a_process(rest: &str, is_interrupted: bool) -> String {
    let script = format!("exec 3>held; sleep 600 & echo >&3; {rest}");
    let folder = one_test();
    folder.write("compiler.sh", script);
    Outcome::of(folder.command("mkfifo").arg("held"), b"").success();

    let mut command = folder.command(GLASSC);
    command.args([
        "test",
        "a.sy",
        "--timeout",
        "1",
        "--compiler",
        "sh compiler.sh {in}",
    ]);
    let glassc = command.stdout(Stdio::piped()).spawn().unwrap();

    let mut held = std::fs::File::open(folder.path("held")).unwrap();
    held.read_exact(&mut [0]).unwrap();
    if is_interrupted {
        kill_process(Pid::from_child(&glassc), Signal::TERM).unwrap();
    }

    assert_eq!(held.read(&mut [0]).unwrap(), 0);
    String::from_utf8(glassc.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn no_process_is_left_behind() {
    assert!(leave_a_process("wait", false).contains("the compiler did not end in 1 s"));
    assert!(leave_a_process("echo 'main: li a0, 3; ret'", false).starts_with("ok"));
    assert_eq!(leave_a_process("wait", true), "");
}

#[test]
fn a_name_is_one_argument_whatever_it_holds() {
    let name = "-a b;$(c) {out}.sy";
    let folder = Folder::with(&[(name, "int main() { return 3; }")]);

    let compiler = format!("'{GLASSC}' compile {{in}} -o{{out}}");
    let mut command = folder.command(GLASSC);
    command.args(["test", "--compiler", &compiler, "--", name]);
    assert!(Outcome::of(&mut command, b"").success().starts_with("ok"));
}

#[test]
fn without_a_out_file_the_interpreter_tells_the_result() {
    let folder = Folder::with(&[
        ("divide.sy", "int main() { return getint() / 2; }"),
        ("divide.in", "-6"),
        ("unfair.sy", "int main() { int x; return x; }"),
    ]);
    let script = spoiled("-O0", "s/divw/remw/");

    let report = with_compiler(&folder, &script, "test .").stdout;
    assert!(
        report.contains("the exit status is 0, but should be 253"),
        "{report}"
    );
    assert!(
        report.contains("skip  ./unfair.sy\n      error[uninitialized]"),
        "{report}"
    );
}

#[test]
fn strict_counts_the_blanks() {
    let folder = one_test();
    folder.write("a.out", "3\r\n");

    let script = writing("li a0, 3; ret");
    with_compiler(&folder, &script, "test a.sy").success();
    let report = with_compiler(&folder, &script, "test a.sy --strict").stdout;
    assert!(report.contains("differs only in its blanks"), "{report}");
}

#[test]
fn koopa_is_checked_and_run() {
    let bodies = ["ret 3", "ret 4", "ret %0", "%0 = div 1, 0\nret %0"];
    let reports = bodies.map(|body| {
        let script = format!("echo 'fun @main(): i32 {{\n%entry:\n{body}\n}}' > $2");
        with_compiler(&one_test(), &script, "test a.sy --emits koopa").stdout
    });
    expect![[r#"
        ok    a.sy
        1 program: 1 passed, 0 failed
        FAIL  a.sy
              compare: the exit status is 4, and the .out file ends with `3`
        1 program: 0 passed, 1 failed
        FAIL  a.sy
              assemble: the Koopa IR is invalid
              error[undeclared]: `%0` is not defined
               --> a.sy (as Koopa IR):3:5
                |
              3 | ret %0
                |     ^^
        1 program: 0 passed, 1 failed
        FAIL  a.sy
              run: a check fired
              error[division-by-zero]: division by zero
               --> a.sy (as Koopa IR):3:1
                |
              3 | %0 = div 1, 0
                | ^^^^^^^^^^^^^
                in `main` at a.sy (as Koopa IR):3
        1 program: 0 passed, 1 failed
    "#]]
    .assert_eq(&reports.concat());

    let outcome = with_compiler(&one_test(), "", "test a.sy --emits koopa --cycles");
    assert_eq!(outcome.status, Some(2));
}

#[test]
fn qemu_can_take_the_simulators_place() {
    if RV64.is_installed() {
        with_compiler(&one_test(), &writing("li a0, 3; ret"), "test a.sy --qemu").success();
    }
}

#[test]
fn a_command_that_cannot_work_is_a_wrong_call() {
    let folder = one_test();
    folder.write("mine", "");

    let messages = ["mine {in}", "mine", "mine {in} > {out}", "mine '{in}", ""].map(|compiler| {
        let mut command = folder.command(GLASSC);
        let outcome = Outcome::of(command.args(["test", ".", "--compiler", compiler]), b"");
        assert_eq!(outcome.status, Some(2));
        outcome.stderr
    });
    expect![[r#"
        error: cannot start the compiler `mine`: No such file or directory (os error 2); write `./mine` for the file in this folder
        error: the command of --compiler needs `{in}` for the program, as in 'build/compiler -riscv {in} -o {out}'
        error: --compiler starts no shell, so `>` means nothing there; use a script. Without `{out}`, the compiler's standard output is taken
        error: the command of --compiler has an open quote
        error: the command of --compiler needs `{in}` for the program, as in 'build/compiler -riscv {in} -o {out}'
    "#]].assert_eq(&messages.concat());
}
