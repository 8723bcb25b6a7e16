//! `examples/sysy.l` and `examples/sysy.y` accept the programs that glassc takes as plain SysY.

use serde_json::Value;

use crate::optimiser::generator;
use crate::support::{Folder, Outcome, has_tools, repository, seeds};

/// What the official grammar lacks, and glassc takes without a warning.
const CORNERS: &str = r#"
int const a = 1, (b)[2] = {1, 2,};;
const int f(const int p[], float q[3][2]) { return 0x1F + 017; }
int main() {
    int i = -+!a; (i) = (b)[1]; i += 2; i %= 3; /* a ** b */ // c
    if (i) if (a < 1 == 0) ; else i = 1.e1 + .5 + 0x.8p1 + 08.5;
    putf("%d" "\"\n", i);
    return i;
}
"#;

const NOT_SYSY: [&str; 3] = [
    "int main() { for (;;) ; }",
    "int main() { int i; i = i ? 1 : 2; }",
    "int main() { return 0 }",
];

fn example(name: &str) -> String {
    std::fs::read_to_string(repository("examples").join(name)).unwrap()
}

fn pair() -> Folder {
    Folder::with(&[
        ("sysy.l", &example("sysy.l")),
        ("sysy.y", &example("sysy.y")),
    ])
}

/// The repository's SysY programs and some random ones, without those that get `not-sysy`.
fn plain_programs(folder: &Folder) -> Vec<String> {
    let mut programs = vec![CORNERS.to_owned()];
    for place in ["examples", "tests/programs"] {
        let paths = repository(place)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let sources = paths.filter(|path| path.extension().is_some_and(|ending| ending == "sy"));
        programs.extend(sources.map(|path| std::fs::read_to_string(path).unwrap()));
    }
    programs.extend(seeds(0..3).map(generator::program));

    programs.retain(|program| {
        folder.write("a.sy", program);
        !folder.glassc("check a.sy").success().contains("not-sysy")
    });
    assert!(programs.len() > 4 && programs[0] == CORNERS);
    programs
}

#[track_caller]
fn check_verdicts(folder: &Folder, accepts: impl Fn(&str) -> bool) {
    for program in plain_programs(folder) {
        assert!(accepts(&program), "{program}");
    }
    for program in NOT_SYSY {
        assert!(!accepts(program), "{program}");
    }
}

#[test]
fn the_pair_has_no_diagnostics() {
    assert_eq!(pair().glassc("check sysy.l sysy.y").success(), "");
}

#[test]
fn the_parse_view_accepts_plain_sysy() {
    let folder = pair();
    check_verdicts(&folder, |program| {
        folder.write("a.sy", program);
        let json = folder
            .glassc("show parse sysy.y --input-file a.sy --format json")
            .success();
        serde_json::from_str::<Value>(&json).unwrap()["summary"]["accepted"] == 1
    });
}

#[test]
fn the_parser_that_bison_and_flex_make_accepts_plain_sysy() {
    if !has_tools(&["bison", "flex", "cc"]) {
        return;
    }

    let folder = pair();
    for line in [
        "bison -Wall -Werror -d sysy.y",
        "flex sysy.l",
        "cc sysy.tab.c lex.yy.c -o sysy",
    ] {
        let words: Vec<&str> = line.split(' ').collect();
        Outcome::of(folder.command(words[0]).args(&words[1..]), b"").success();
    }

    check_verdicts(&folder, |program| {
        let outcome = Outcome::of(&mut folder.command(folder.path("sysy")), program.as_bytes());
        outcome.status == Some(0)
    });
}
