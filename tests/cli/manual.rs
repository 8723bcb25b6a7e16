//! Keeps the manual in step with the product.

use std::path::Path;
use std::process::Command;

use crate::support::{Folder, GLASSC, Outcome, repository};

fn page(name: &str) -> String {
    std::fs::read_to_string(repository(name)).unwrap()
}

#[test]
fn the_sample_project_file_is_read_without_a_mistake() {
    let text = page("docs/configuration.md");
    let sample = text.split("```").nth(1).unwrap().trim_start_matches("toml");
    let folder = Folder::with(&[
        ("glassc.toml", sample),
        ("a.c", "int main() { int n = N; n++; return n; }"),
    ]);
    let outcome = folder.glassc("check a.c");
    assert!(
        outcome.status == Some(1) && outcome.stdout.starts_with("error[not-sysy]: `++`"),
        "{outcome:?}"
    );
}

#[test]
fn links_between_pages_lead_somewhere() {
    let entries = repository("docs").read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.is_file());

    for path in pages.chain([repository("README.md")]) {
        let text = std::fs::read_to_string(&path).unwrap();
        for link in links_in(&text).filter(|link| !link.starts_with("http")) {
            assert!(
                leads_somewhere(&path, link),
                "{} links to {link}",
                path.display()
            );
        }
    }
}

/// The targets of the links in a page of Markdown. What looks like a link inside code is none.
fn links_in(text: &str) -> impl Iterator<Item = &str> {
    let outside_blocks = text.split("```").step_by(2);
    let prose = outside_blocks.flat_map(|part| part.split('`').step_by(2));

    prose
        .flat_map(|part| part.split("](").skip(1))
        .filter_map(|rest| Some(rest.split_once(')')?.0))
}

/// Whether the file that a link on `page` names exists, with the heading after the `#`, if any.
fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.to_owned()
    } else {
        page.with_file_name(file)
    };
    if !target.exists() {
        return false;
    }
    if anchor.is_empty() {
        return true;
    }

    let text = std::fs::read_to_string(&target).unwrap();
    let mut headings = text.lines().filter(|line| line.starts_with('#'));
    headings.any(|heading| anchor_of(heading) == anchor)
}

/// The anchor of `## The front end` is `the-front-end`.
fn anchor_of(heading: &str) -> String {
    let title = heading.trim_start_matches(['#', ' ']).to_lowercase();
    title.replace(' ', "-").replace(['`', '/'], "")
}

#[test]
fn the_examples_give_their_output() {
    let mut command = Command::new(GLASSC);
    command.arg("test").arg(repository("examples"));
    Outcome::of(&mut command, b"").success();
}
