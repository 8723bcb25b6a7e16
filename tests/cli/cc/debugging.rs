//! `-g`, under gdb.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Duration;

use super::{GCC, QEMU, tool};
use crate::support::{Folder, Outcome, has_tools};

const GDB: &str = "gdb-multiarch";
const OBJDUMP: &str = "riscv64-linux-gnu-objdump";
const LEVELS: [&str; 3] = ["-O0", "-O1", "-O2"];

const HEADER: &str = "extern int calls;
static inline int square(int n)
{
    calls++;
    return n * n;
}
";

const CALLS: &str = r#"#include "square.h"
int calls;
struct node { struct node *next; int bits : 5; char name[4]; } head = { 0, -3, "ab" };
int middle(int n)
{
    return square(n) + 1;
}
__attribute__((noinline)) long outer(int n)
{
    int result = middle(n);
    return result + calls;
}
int main(int count, char **words)
{
    long result = outer(count + 5);
    return result != 38;
}
"#;

const VARIABLES: &str = r#"
int look(int n) { return n * 3; }
double work(int count, double scale, int spare) {
    int pair[2] = { 4, 5 };
    int total = look(spare);
    for (int i = 0; i < count; i++)
        total += look(i + pair[i]);
    for (int i = 7; i < 9; i++) {
        int count = i * i;
        total += look(count) + count;
        total += look(i) + count;
    }
    return total * scale + count;
}
int main(void) { return work(2, 1.5, 6) < 0; }
"#;

/// Frames of every shape.
const FRAMES: &str = r#"
#define KEPT __attribute__((noinline))
volatile int sink;
KEPT int leaf(int n) { sink = n; return n + 1; }
KEPT int wrapped(int n) { if (n < 1) return 0; return wrapped(n - 1) * n + leaf(n); }
KEPT int large(int n) { volatile char big[9000]; big[n] = 1; return leaf(n) + big[n] + n; }
KEPT int dynamic(int n) { volatile char bytes[n]; bytes[0] = n; return leaf(n) + bytes[0] + n; }
KEPT double floats(double x) { return x * leaf(1) + x * leaf(2); }
KEPT int tail(int n) { if (leaf(n) > 5) return n; return leaf(n + 1); }
KEPT int variadic(int n, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, n);
    return leaf(__builtin_va_arg(list, int)) + n;
}
KEPT int table(int n) {
    switch (n) {
    case 0: return 7;
    case 1: return leaf(n) + n;
    case 2: leaf(n); __builtin_trap();
    case 3: return leaf(n) * 3;
    case 4: return 9;
    case 5: return n + leaf(8);
    }
    return 1;
}
int all(int n) {
    return wrapped(n) + large(n) + dynamic(n) + floats(n) + tail(n) + variadic(n, 2)
        + table(n - 1) + table(n) + table(n + 3);
}
"#;

/// Runs `./program` under gdb, and gives what the commands print.
fn debug(folder: &Folder, commands: &str) -> String {
    let socket = folder.path("socket");
    _ = std::fs::remove_file(&socket);
    let mut emulator = folder.command(QEMU);
    emulator.arg("-g").arg(&socket).arg("program");
    let mut emulator = emulator.stderr(Stdio::null()).spawn().unwrap();

    while !socket.exists() && emulator.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    folder.write("commands", format!("target remote ./socket\n{commands}"));
    let outcome = tool(folder, GDB, "-nx -batch -x commands program");

    _ = emulator.kill();
    emulator.wait().unwrap();
    outcome.success()
}

/// `#1  0x1063a in middle (n=6) at main.c:6` becomes `middle main.c:6`.
fn backtrace(output: &str) -> Vec<String> {
    let frame = |line: &str| {
        let function = line.split(" (").next()?.rsplit(' ').next()?;
        let place = line.rsplit([' ', '/']).next()?;
        Some(format!("{function} {place}"))
    };
    let lines = output.lines().filter(|line| line.starts_with('#'));
    lines.filter_map(frame).collect()
}

#[test]
fn gdb_stops_at_lines_and_shows_the_calls() {
    if !has_tools(&[GCC, QEMU, GDB]) {
        return;
    }
    let folder = Folder::with(&[("main.c", CALLS), ("square.h", HEADER)]);

    let forced = "-O0 -Dinline=__attribute__((always_inline))__inline__";
    for level in LEVELS.into_iter().chain([forced]) {
        let arguments = format!("cc -g {level} -ffunction-sections main.c -static -o program");
        folder.glassc(&arguments).success();

        let output = debug(
            &folder,
            "break square.h:4\ncontinue\nbacktrace\nprint head\nup-silently 2\nfinish",
        );
        let frames = [
            "square square.h:4",
            "middle main.c:6",
            "outer main.c:10",
            "main main.c:15",
        ];
        assert_eq!(backtrace(&output), frames, "{level}: {output}");
        assert!(output.contains(r#"{next = 0x0, bits = -3, name = "ab\000"}"#));
        assert!(output.contains("Value returned is $2 = 38"), "{output}");
    }
}

#[test]
fn gdb_steps_through_unoptimised_code_in_the_order_of_the_source() {
    if !has_tools(&[GCC, QEMU, GDB]) {
        return;
    }
    let folder = Folder::with(&[("main.c", CALLS), ("square.h", HEADER)]);
    folder.glassc("compile -g -O0 main.c -o main.s").success();
    tool(&folder, GCC, "main.s -static -o program").success();

    let output = debug(&folder, "break main\ncontinue\nstep\nstep\nstep\nnext");
    let shown = output.lines().filter_map(|line| line.split_once('\t'));
    assert!(
        shown
            .map(|(number, _)| number)
            .eq(["15", "10", "6", "4", "5"]),
        "{output}"
    );
}

/// gdb may say that a value is gone, but must never show a wrong one.
#[test]
fn variables_at_level_0_have_the_values_that_gccs_code_gives_them() {
    if !has_tools(&[GCC, QEMU, GDB]) {
        return;
    }
    let folder = Folder::with(&[("main.c", VARIABLES)]);
    let values = || -> Vec<String> {
        let stop = "continue\nup\ninfo locals\ninfo args\necho stop\\n\n";
        let output = debug(&folder, &format!("break look\n{}", stop.repeat(7)));

        // Of the variables that share a name, gdb lists the innermost first.
        let mut values = Vec::new();
        for (number, said) in output.split("stop\n").enumerate() {
            let mut names = BTreeSet::new();
            for (name, value) in said.lines().filter_map(|line| line.split_once(" = ")) {
                if !name.contains('\t') && names.insert(name) && value != "<optimized out>" {
                    values.push(format!("at stop {number}, {name} is {value}"));
                }
            }
        }
        values
    };

    tool(&folder, GCC, "-g main.c -static -o program").success();
    let wanted = values();
    folder.glassc("cc -g main.c -static -o program").success();
    let found = values();

    assert!(found.len() >= 25, "{found:#?}");
    for value in found {
        assert!(wanted.contains(&value), "{value}: {wanted:#?}");
    }
}

/// Whatever instruction runs below `main`, gdb must find the same registers in `main`.
#[test]
fn the_caller_is_found_from_every_instruction() {
    if !has_tools(&[GCC, QEMU, GDB]) {
        return;
    }
    let main = "int all(int); int main(void) { return all(1) < 0; }";
    let folder = Folder::with(&[("frames.c", FRAMES), ("main.c", main)]);
    tool(&folder, GCC, "-c -g main.c").success();

    let commands = r#"break *all
        continue
        set $end = $ra
        while $pc != $end
            select-frame function main
            printf "main: %lx %lx %lx %lx %lx %lx\n", $pc, $sp, $s0, $s1, $s2, $fs0.double != 0
            stepi
        end"#;
    for flags in LEVELS.into_iter().chain(["-O2 -fno-omit-frame-pointer"]) {
        let arguments = format!("cc -g {flags} frames.c main.o -static -o program");
        folder.glassc(&arguments).success();

        let output = debug(&folder, commands);
        let mut views: Vec<_> = output
            .lines()
            .filter(|line| line.starts_with("main:"))
            .collect();
        assert!(views.len() > 200, "{flags}: {output}");
        views.dedup();
        assert_eq!(views.len(), 1, "{flags}: {views:#?}");
    }
}

#[test]
fn debug_information_changes_no_instruction() {
    if !has_tools(&[GCC]) {
        return;
    }
    let folder = Folder::with(&[("frames.c", FRAMES)]);

    for level in LEVELS {
        let code = |flags: &str| {
            let arguments = format!("cc -c {level} {flags} frames.c");
            folder.glassc(&arguments).success();

            let objcopy = OBJDUMP.replace("dump", "copy");
            tool(&folder, &objcopy, "-O binary frames.o image").success();
            std::fs::read(folder.path("image")).unwrap()
        };
        assert!(code("") == code("-g"), "{level}");
    }
}

#[test]
fn objdump_finds_the_source_whatever_its_name() {
    if !has_tools(&[GCC]) {
        return;
    }
    let name = "a \"b\" \\ é#.c";
    let folder = Folder::with(&[(name, CALLS), ("square.h", HEADER)]);

    for machine in ["-march=rv64gc", "-march=rv32imac"] {
        let mut command = folder.command(crate::support::GLASSC);
        command.args(["cc", "-g", "-c", "-o", "a.o", machine, name]);
        Outcome::of(&mut command, b"").success();

        let listing = tool(&folder, OBJDUMP, "-S --dwarf=info a.o");
        assert_eq!(listing.stderr, "");
        assert!(listing.stdout.contains("return square(n) + 1;"));
        assert!(listing.stdout.contains("calls++;"));
    }
}
