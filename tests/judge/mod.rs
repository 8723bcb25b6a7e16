//! Testing another compiler: `test --compiler`, `generate`, `test --random` and `shrink`.
//!
//! Each compiler here is a shell script. Most call glassc, and spoil its assembly with `sed`.

mod failures;
mod manual;
mod planted_bugs;
mod random;
mod reports;
mod shrink;

use std::process::Command;

use crate::support::{Folder, GLASSC, Outcome};

/// A command in `folder` that finds `glassc` on its `PATH`.
fn command_with_glassc(folder: &Folder, program: &str) -> Command {
    let own = std::path::Path::new(GLASSC).parent().unwrap();
    let path = format!("{}:{}", own.display(), std::env::var("PATH").unwrap());

    let mut command = folder.command(program);
    command.env("PATH", path);
    command
}

/// Runs glassc with a compiler whose script gets the program as `$1`, and the output as `$2`.
fn with_compiler(folder: &Folder, script: &str, arguments: &str) -> Outcome {
    folder.write("compiler.sh", script);

    let mut command = command_with_glassc(folder, GLASSC);
    command.args(arguments.split_whitespace());
    command.args(["--compiler", "sh compiler.sh {in} {out}"]);
    Outcome::of(&mut command, b"")
}

/// The script of a compiler that makes `edit` in glassc's assembly.
fn spoiled(flags: &str, edit: &str) -> String {
    format!(r#"glassc compile {flags} "$1" 2>/dev/null | sed -E '{edit}' > "$2""#)
}

/// The script of a compiler that writes the same for every program. `;` separates instructions.
fn writing(assembly: &str) -> String {
    let lines = assembly.replace("; ", "\n");
    format!("cat > \"$2\" <<'END'\n.globl main\nmain:\n{lines}\nEND\n")
}
