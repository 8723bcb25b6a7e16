//! Random grammars give bison's states, conflicts and choices by precedence, in LALR(1) and in
//! canonical LR(1).

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Folder, Outcome, has_tools, seeds};

const TOKENS: [&str; 5] = ["A", "B", "C", "D", "error"];
const HEADS: [&str; 6] = ["s", "t", "u", "v", "w", "x"];
const ASSOCIATIVITIES: [&str; 4] = ["%left", "%right", "%nonassoc", "%precedence"];

#[derive(Debug, PartialEq, Eq)]
struct Figures {
    states: usize,
    shift_reduce: usize,
    reduce_reduce: usize,
    /// How often precedence chose to shift, to reduce, and neither.
    settled: [usize; 3],
}

/// It may be ambiguous or cyclic, and may have useless rules and mid-rule actions.
fn random_grammar(random: &mut Rng, keeps_unreachable: bool) -> String {
    let mut text =
        format!("%define lr.keep-unreachable-state {keeps_unreachable}\n%token A B C D\n");

    let mut with_precedence = TOKENS[..4].to_vec();
    random.shuffle(&mut with_precedence);
    with_precedence.truncate(random.usize(0..=4));
    for level in with_precedence.chunks(random.usize(1..=2)) {
        text += &format!(
            "{} {}\n",
            ASSOCIATIVITIES[random.usize(..4)],
            level.join(" ")
        );
    }
    text += "%%\n";

    let heads = &HEADS[..random.usize(1..=HEADS.len())];
    for head in heads {
        let bodies: Vec<_> = (0..random.usize(1..=4))
            .map(|_| random_body(random, heads))
            .collect();
        text += &format!("{head}: {} ;\n", bodies.join(" | "));
    }

    // Often, make every nonterminal reachable and productive.
    if random.bool() {
        for pair in heads.windows(2) {
            let token = TOKENS[random.usize(..4)];
            text += &format!("{}: {token} {1} ;\n{1}: {token} ;\n", pair[0], pair[1]);
        }
    }

    // bison refuses a grammar that has no sentence.
    text + "s: D ;\n"
}

fn random_body(random: &mut Rng, heads: &[&str]) -> String {
    let mut words = Vec::new();
    for _ in 0..random.usize(0..=4) {
        words.push(match random.u8(..20) {
            0 => "{}",
            1..10 => heads[random.usize(..heads.len())],
            _ => TOKENS[random.usize(..TOKENS.len())],
        });
    }

    if random.u8(..6) == 0 {
        words.extend(["%prec", TOKENS[random.usize(..4)]]);
    }
    words.join(" ")
}

/// `None` where bison 3.8.2 is wrong. With useless rules, its canonical LR(1) automaton can differ
/// from the one that it builds when those rules are deleted from the file.
fn of_bison(folder: &Folder, lr_type: &str) -> Option<Figures> {
    // With an empty skeleton, bison spends no time on the parser's code.
    let mut bison = folder.command("bison");
    bison.args([
        "--skeleton=./empty",
        "--report=state,solved",
        "--report-file=report",
        "a.y",
    ]);
    Outcome::of(
        bison.arg(format!("-Dlr.type={lr_type}")).env("LC_ALL", "C"),
        b"",
    )
    .success();

    let report = folder.read("report");
    if lr_type == "canonical-lr" && report.contains("Rules useless in grammar") {
        return None;
    }

    let titles = || report.lines().filter(|line| line.starts_with("State "));
    let conflicts = |kind: &str| {
        let before_kind = titles().filter_map(|line| Some(line.split_once(kind)?.0));
        before_kind
            .map(|text| {
                text.split_whitespace()
                    .last()
                    .unwrap()
                    .parse::<usize>()
                    .unwrap()
            })
            .sum()
    };

    Some(Figures {
        // It has one more, after the end marker.
        states: titles().filter(|line| !line.contains("conflicts")).count() - 1,
        shift_reduce: conflicts("shift/reduce"),
        reduce_reduce: conflicts("reduce/reduce"),
        settled: ["shift", "reduce", "an error"]
            .map(|choice| report.matches(&format!("resolved as {choice}")).count()),
    })
}

/// `None` if the view leaves out some states, or some of what was settled.
fn of_glassc(folder: &Folder, view: &str, keeps_unreachable: bool) -> Option<Figures> {
    let json = folder
        .glassc(&format!("show {view} a.y --format json"))
        .success();
    let answer: Value = serde_json::from_str(&json).unwrap();
    let figure = |name: &str| answer["summary"][name].as_u64().unwrap() as usize;

    let text = answer["text"].as_str().unwrap();
    if text.contains("\nOnly ") || text.ends_with(" more\n") {
        return None;
    }

    let cut_off = text.lines().filter_map(|line| {
        line.strip_prefix('I')?
            .strip_suffix(", which precedence has cut off")
    });
    let removed: Vec<&str> = cut_off.filter(|_| !keeps_unreachable).collect();

    let (_, settled) = text
        .split_once("\nsettled by precedence:\n")
        .unwrap_or_default();
    let rows = settled
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|words| !removed.contains(&words[0])).collect();

    // `error` is a token too, but only as a choice does it stand before `%nonassoc`.
    let count = |word| rows.iter().filter(|words| words.contains(&word)).count();
    Some(Figures {
        states: figure("states") - removed.len(),
        shift_reduce: figure("shiftReduce"),
        reduce_reduce: figure("reduceReduce"),
        settled: ["shift", "reduce", "%nonassoc"].map(count),
    })
}

#[test]
fn random_grammars_give_the_tables_of_bison() {
    if !has_tools(&["bison"]) {
        return;
    }

    let folder = Folder::with(&[("empty", "")]);
    let mut compared = 0;
    for seed in seeds(0..6) {
        let mut random = Rng::with_seed(seed);
        let keeps_unreachable = random.bool();
        let grammar = random_grammar(&mut random, keeps_unreachable);
        folder.write("a.y", &grammar);

        for (view, lr_type) in [("lalr", "lalr"), ("lr1", "canonical-lr")] {
            if let Some(expected) = of_bison(&folder, lr_type)
                && let Some(figures) = of_glassc(&folder, view, keeps_unreachable)
            {
                assert_eq!(figures, expected, "{view}, seed {seed}:\n{grammar}");
                compared += 1;
            }
        }
    }
    assert!(
        compared > seeds(0..6).count(),
        "only {compared} tables were compared"
    );
}
