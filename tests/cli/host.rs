//! Signals, full disks, hard links and limits.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::lsp::Client;
use crate::support::qemu::RV64;
use crate::support::{Folder, GLASSC, Outcome};

const SIGNALS: [Signal; 3] = [Signal::TERM, Signal::INT, Signal::HUP];
/// Tests that run in the background ignore SIGINT, and so would their children.
const HEED_SIGNALS: &str = "--default-signal";
const UNFORMATTED: &str = "int main(){putint(1);return 0;}";

fn entries(folder: PathBuf) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[track_caller]
fn assert_private(folders: &[PathBuf]) {
    assert!(!folders.is_empty());
    for folder in folders {
        assert_eq!(
            folder.metadata().unwrap().permissions().mode() & 0o777,
            0o700
        );
    }
}

#[track_caller]
fn end_by(child: &mut Child, signal: Signal) {
    // `wait` would close it, and a server ends with its input.
    let _input = child.stdin.take();
    kill_process(Pid::from_child(child), signal).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
}

fn in_shell(folder: &Folder, script: &str) -> Outcome {
    Outcome::of(folder.command("sh").args(["-c", script, GLASSC]), b"")
}

#[test]
fn a_signal_leaves_none_of_the_servers_folders() {
    for signal in SIGNALS {
        let scratch = Folder::with(&[]);
        let variable = format!("TMPDIR={}", scratch.path("").display());
        let command = ["env", HEED_SIGNALS, &variable, GLASSC, "lsp"];
        let mut client = Client::start_command(&command, Folder::with(&[]), json!({}));
        let document = client.open("a.sy", UNFORMATTED);
        client.request("glassc/run", document.whole());
        client.request("textDocument/definition", document.at("putint"));

        assert_eq!(entries(scratch.path("")).len(), 2);
        assert_private(&entries(scratch.path("")));
        end_by(&mut client.server, signal);
        assert_eq!(entries(scratch.path("")).len(), 0);
    }
}

#[test]
fn a_signal_leaves_neither_qemu_nor_its_folder() {
    if !RV64.is_installed() {
        return;
    }

    let endless = "#include <stdio.h>\nint main(void) { putchar('!'); fflush(stdout); for (;;); }";
    let folder = Folder::with(&[("a.c", endless)]);
    for signal in SIGNALS {
        let scratch = Folder::with(&[]);
        let mut command = folder.command("env");
        command
            .args([HEED_SIGNALS, GLASSC, "run", "--qemu", "a.c"])
            .env("TMPDIR", scratch.path(""));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut output = child.stdout.take().unwrap();
        output.read_exact(&mut [0]).unwrap();

        assert_private(&entries(scratch.path("")));
        end_by(&mut child, signal);
        assert_eq!(entries(scratch.path("")).len(), 0);
        // The pipe ends only when QEMU has.
        assert_eq!(output.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn a_write_that_is_cut_short_leaves_the_old_file_and_no_other() {
    let text = format!("int main(){{{}}}", "putint(1);".repeat(50));
    for link in ["", "ln a.sy b.sy;"] {
        let folder = Folder::with(&[("a.sy", &text)]);
        // A signal comes when a file grows past 512 bytes.
        let outcome = in_shell(
            &folder,
            &format!("{link} ulimit -c 0; ulimit -f 1; exec $0 fmt a.sy"),
        );

        assert_ne!(outcome.status, Some(0));
        assert_eq!(folder.read("a.sy"), text);
        assert_eq!(
            entries(folder.path("")).len(),
            if link.is_empty() { 1 } else { 2 }
        );
    }
}

#[test]
fn hard_links_are_kept() {
    let long = "#".repeat(10_000);
    let folder = Folder::with(&[("a.sy", UNFORMATTED), ("a.s", &long)]);
    std::fs::hard_link(folder.path("a.sy"), folder.path("b.sy")).unwrap();
    std::fs::hard_link(folder.path("a.s"), folder.path("b.s")).unwrap();

    folder.glassc("fmt a.sy").success();
    assert_eq!(
        folder.read("b.sy"),
        "int main() {\n    putint(1);\n    return 0;\n}\n"
    );
    assert_eq!(folder.glassc("compile a.sy -o b.sy").status, Some(2));
    folder.glassc("compile a.sy -o a.s").success();
    assert_eq!(folder.read("b.s"), folder.glassc("compile a.sy").success());
}

#[test]
fn every_command_says_that_its_output_is_full() {
    let unused = "int main(){int unused;putint(1);return 0;}";
    let folder = Folder::with(&[("a.sy", unused), ("a.out", "1\n0\n")]);
    let mut calls = vec![
        "run a.sy",
        "cc -E -x c a.sy",
        "check a.sy",
        "check --format json a.sy",
        "compile a.sy",
        "show asm a.sy",
        "test a.sy",
        "fmt --check a.sy",
        "completions bash",
        "--help",
        "--version",
    ];
    if crate::support::qemu::RV64.is_installed() {
        calls.push("run --qemu a.sy");
    }

    for call in calls {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = folder
            .command(GLASSC)
            .args(call.split(' '))
            .stdout(full)
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            errors.contains("cannot write the output: No space"),
            "{call}: {errors}"
        );
        assert_eq!(output.status.code(), Some(2), "{call}");
    }
}

#[test]
fn the_values_of_flags_may_be_in_any_case() {
    let folder = Folder::with(&[("a.txt", "int main() { return sizeof(long); }")]);
    assert_eq!(
        folder.glassc("run a.txt --dialect C --target RV32").status,
        Some(4)
    );
    folder
        .glassc("check a.txt --dialect SysY --format JSON")
        .success();
}

#[test]
fn running_out_of_memory_is_the_programs_failure() {
    let greedy = r#"#include <errno.h>
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            for (size_t size = 1 << 28; size > 0; size /= 16) while (malloc(size));
            printf("%d", errno == ENOMEM);
        }"#;
    let deep = "int down(int n) { int a[100000]; a[0] = n; return down(n + 1) + a[0]; }\nint main() { return down(0); }";
    let folder = Folder::with(&[("greedy.c", greedy), ("deep.sy", deep)]);

    assert_eq!(folder.glassc("run greedy.c").success(), "1");
    assert_eq!(
        in_shell(&folder, "ulimit -v 1000000; exec $0 run greedy.c").success(),
        "1"
    );
    let outcome = in_shell(&folder, "ulimit -v 1000000; exec $0 run deep.sy");
    assert!(
        outcome.stderr.starts_with("error[stack-overflow]"),
        "{outcome:?}"
    );
}

#[test]
fn a_fault_starts_a_line_where_it_follows_the_output() {
    let folder = Folder::with(&[("a.sy", "int main() { putint(123); return 1 / getint(); }")]);
    let both = in_shell(&folder, "$0 run a.sy 2>&1").stdout;
    assert!(both.starts_with("123\nerror[division-by-zero]"), "{both}");
}
