//! Running assembly on the simulator.

mod commands;
mod course_library;
mod editor;
mod flavours;
mod library;

use crate::support::Folder;
use crate::support::manual::{rewrite_page, run_block};

/// Unlike those of other pages, these examples fail, and show both streams.
#[test]
fn the_examples_of_the_manual_are_true() {
    let folder = Folder::with(&[]);
    rewrite_page("simulator.md", |language, text| {
        if language != "console" {
            return run_block(language, text, &folder);
        }

        let mut session = String::new();
        for command in text.lines().filter_map(|line| line.strip_prefix("$ ")) {
            let (feeder, arguments) = command.split_once("glassc ").unwrap();
            let input = feeder.trim_start_matches("echo ").trim_end_matches(" | ");
            let outcome = folder.glassc_with_input(arguments, input);
            session += &format!("$ {command}\n{}{}", outcome.stdout, outcome.stderr);
        }
        Some(session)
    });
}
