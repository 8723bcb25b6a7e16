//! Random lexers, beside the real flex.

use fastrand::Rng;

use super::random;
use crate::support::{Folder, Outcome, has_tools, seeds};

const SAMPLES: usize = 4;

fn flex(folder: &Folder) -> Outcome {
    Outcome::of(folder.command("flex").arg("a.l"), b"")
}

/// The text and the token of each row of the view. A rejected match is no token.
fn tokens_in(view: &str) -> Vec<String> {
    let rows = view.lines().filter(|line| line.starts_with("  ")).skip(1);
    let cells = rows.map(|row| Vec::from_iter(row.split_whitespace().skip(2).take(2)).join(" "));
    cells
        .filter(|cells| !cells.ends_with("(rejected)"))
        .collect()
}

/// The view cuts a long text short.
fn agree(ours: &str, theirs: &str) -> bool {
    match ours.split_once('…') {
        Some((start, end)) => theirs.starts_with(start) && theirs.ends_with(end),
        None => ours == theirs,
    }
}

#[test]
fn random_lexers_scan_as_the_scanners_of_flex_do() {
    if !has_tools(&["flex", "cc"]) {
        return;
    }

    for seed in seeds(0..8) {
        let mut rng = Rng::with_seed(seed);
        let lexer = random::lexer(&mut rng);
        let folder = Folder::with(&[("a.l", &lexer)]);
        flex(&folder).success();
        let arguments = ["-w", "-DECHO=show(0)", "lex.yy.c", "-o", "scanner"];
        Outcome::of(folder.command("cc").args(arguments), b"").success();

        for _ in 0..SAMPLES {
            let sample = random::sample(&mut rng);
            folder.write("sample", &sample);
            let view = folder.glassc("show scan a.l --input-file sample").success();
            let theirs = Outcome::of(
                &mut folder.command(folder.path("scanner")),
                sample.as_bytes(),
            )
            .stdout;

            let context = format!("seed {seed}, {sample:?}\n{lexer}\n{view}\n{theirs}");
            let ours = tokens_in(&view);
            let theirs: Vec<_> = theirs.lines().collect();
            assert!(
                ours.iter()
                    .zip(&theirs)
                    .all(|(ours, theirs)| agree(ours, theirs)),
                "{context}"
            );

            if view.contains("loops for ever") {
                assert!(theirs.len() >= random::MAX_TOKENS, "{context}");
            } else {
                assert_eq!(ours.len(), theirs.len(), "{context}");
            }
        }
    }
}

#[test]
fn a_rule_that_flex_cannot_match_is_reported() {
    if !has_tools(&["flex"]) {
        return;
    }

    for seed in seeds(0..30) {
        let lexer = random::lexer(&mut Rng::with_seed(seed)).replace("REJECT", "");
        let folder = Folder::with(&[("a.l", &lexer)]);
        let ours = folder.glassc("check a.l").success();

        for warning in flex(&folder).stderr.lines() {
            if let Some(place) = warning.strip_suffix(" warning, rule cannot be matched") {
                let mut reports = ours
                    .split("warning[")
                    .filter(|report| report.starts_with("hidden-rule"));
                assert!(
                    reports.any(|report| report.contains(place)),
                    "seed {seed}\n{lexer}\n{ours}"
                );
            }
        }
    }
}

#[test]
fn a_damaged_lexer_has_an_error_if_flex_refuses_it() {
    if !has_tools(&["flex"]) {
        return;
    }

    for seed in seeds(0..45) {
        let mut rng = Rng::with_seed(seed);
        let lexer = random::lexer(&mut rng);
        let lexer = random::damaged(&mut rng, &lexer);
        let folder = Folder::with(&[("a.l", &lexer)]);

        let ours = folder.glassc("check a.l");
        let theirs = flex(&folder);
        assert_eq!(
            ours.status == Some(0),
            theirs.status == Some(0),
            "seed {seed}\n{lexer}\n{ours:?}\n{theirs:?}"
        );
    }
}
