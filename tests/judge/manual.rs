//! Follows the manual's tutorial from an empty folder, in a shell.

use super::command_with_glassc;
use crate::support::manual::{rewrite_page, run_block};
use crate::support::{Folder, Outcome};

#[test]
fn the_tutorial_prints_what_it_says() {
    let folder = Folder::with(&[]);
    rewrite_page("testing-a-compiler.md", |language, text| match language {
        "console" => Some(session(text, &folder)),
        _ => run_block(language, text, &folder),
    });
}

fn session(block: &str, folder: &Folder) -> String {
    let mut session = String::new();
    for line in block.lines().filter_map(|line| line.strip_prefix("$ ")) {
        // With one thread, the programs are listed in their order.
        let mut shell = command_with_glassc(folder, "sh");
        shell
            .env("RAYON_NUM_THREADS", "1")
            .args(["-c", &format!("exec 2>&1; {line}")]);
        session += &format!("$ {line}\n{}", Outcome::of(&mut shell, b"").stdout);
    }
    session
}
