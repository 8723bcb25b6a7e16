//! Keeps the manual in step with the product.

use std::process::Command;

use glassc_hir::Code;

use crate::support::{Folder, GLASSC, Outcome, repository};

fn page(name: &str) -> String {
    std::fs::read_to_string(repository(name)).unwrap()
}

#[test]
fn the_table_of_diagnostics_is_the_code() {
    let row = |code: &Code| {
        let (level, fades) = (
            format!("{:?}", code.severity()).to_lowercase(),
            if code.marks_needless_code() {
                ", fades"
            } else {
                ""
            },
        );
        format!(
            "| `{}` | {level}{fades} | {} |\n",
            code.name(),
            code.meaning()
        )
    };
    let (text, rows) = (
        page("docs/diagnostics.md"),
        Code::ALL.iter().map(row).collect::<String>(),
    );
    let expected = format!(
        "{}| code | level | meaning |\n| --- | --- | --- |\n{rows}",
        text.split("| code |").next().unwrap()
    );
    expect_test::expect_file![repository("docs/diagnostics.md")].assert_eq(&expected);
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
    let pages = repository("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for path in pages
        .filter(|path| path.is_file())
        .chain([repository("README.md")])
    {
        let text = std::fs::read_to_string(&path).unwrap();
        let prose = text
            .split("```")
            .step_by(2)
            .flat_map(|part| part.split('`').step_by(2));
        let links = prose
            .flat_map(|part| part.split("](").skip(1))
            .filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            let is_anchor = |line: &str| {
                line.starts_with('#')
                    && line
                        .trim_start_matches(['#', ' '])
                        .to_lowercase()
                        .replace(' ', "-")
                        .replace(['`', '/'], "")
                        == anchor
            };
            let leads_there = target.exists()
                && (anchor.is_empty()
                    || std::fs::read_to_string(&target)
                        .unwrap()
                        .lines()
                        .any(is_anchor));
            assert!(leads_there, "{} links to {link}", path.display());
        }
    }
}

#[test]
fn the_examples_give_their_output() {
    Outcome::of(
        Command::new(GLASSC).arg("test").arg(repository("examples")),
        b"",
    )
    .success();
}
