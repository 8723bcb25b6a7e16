//! The commands on grammars and lexers.

use serde_json::{Value, json};

use crate::support::{Folder, Outcome};

const PARSER: &str = "\
%token NUMBER
%%
sum : sum '+' sum { $$ = $1 + $3; } /* 加法 */
    | NUMBER
    ;
";
const SCANNER: &str = "\
DIGIT [0-9]
%%
{DIGIT}+  return NUMBER;
\"+\"     return '+';
\"12\"    return NUMBER;
[ \\n]    ;
";
const EXPRESSIONS: &str = "E → E + T | T\nT → T * F | F\nF → ( E ) | id\n";
const FILES: [(&str, &str); 3] = [
    ("sum.y", PARSER),
    ("sum.l", SCANNER),
    ("book/expression.grammar", EXPRESSIONS),
];

#[track_caller]
fn assert_refused(outcome: Outcome, reason: &str) {
    assert_eq!(outcome.status, Some(2), "{outcome:?}");
    assert!(outcome.stderr.contains(reason), "{}", outcome.stderr);
}

fn summary(folder: &Folder, arguments: &str) -> Value {
    let printed = folder.glassc(&format!("show {arguments} --format json"));
    serde_json::from_str::<Value>(&printed.success()).unwrap()["summary"].take()
}

#[test]
fn check_takes_them_only_by_name() {
    let folder = Folder::with(&FILES);
    folder.write("main.sy", "int main() { return 0; }\n");

    let whole_folder = folder.glassc("check .");
    assert_eq!(
        whole_folder.stderr,
        "checked 1 file: 0 errors, 0 warnings\n"
    );

    let named = folder.glassc("check sum.y sum.l").success();
    assert!(named.contains("warning[conflict]"), "{named}");
    assert!(named.contains("sum.l:5:1"), "{named}");
}

#[test]
fn the_project_file_sets_the_level_of_their_warnings() {
    let folder = Folder::with(&FILES);
    folder.write("glassc.toml", "[warnings]\nconflict = \"error\"\n");

    let outcome = folder.glassc("check sum.y");
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stdout.contains("error[conflict]"), "{outcome:?}");
}

#[test]
fn the_commands_for_programs_refuse_them() {
    let folder = Folder::with(&FILES);

    for command in ["compile", "run", "fmt", "test", "test --bless"] {
        let outcome = folder.glassc(&format!("{command} sum.y"));
        assert_refused(
            outcome,
            "sum.y is a yacc grammar, but this command is for C and SysY",
        );
    }
    assert_eq!(folder.read("sum.y"), PARSER);
}

#[test]
fn a_dialect_overrules_the_ending() {
    let folder = Folder::with(&[("program.l", "int main() { return 7; }")]);
    assert_eq!(folder.glassc("run program.l --dialect c").status, Some(7));
}

#[test]
fn json_has_a_summary() {
    let folder = Folder::with(&FILES);

    let table = summary(&folder, "slr book/expression.grammar");
    assert_eq!(
        table,
        json!({ "states": 12, "shiftReduce": 0, "reduceReduce": 0 })
    );
    assert_eq!(summary(&folder, "lalr sum.y")["shiftReduce"], 1);
}

#[test]
fn a_line_chooses_a_rule() {
    let folder = Folder::with(&FILES);

    assert_eq!(summary(&folder, "minimal sum.l --line 3")["states"], 2);
    assert_eq!(summary(&folder, "minimal sum.l --line 5")["states"], 3);
}

#[test]
fn a_wrong_call_of_show_says_what_is_wrong() {
    let folder = Folder::with(&FILES);
    let cases = [
        ("asm sum.l", "the views for it are nfa, dfa, minimal, scan"),
        (
            "dfa sum.l --line 2",
            "there is no function or rule on line 2",
        ),
        ("dfa sum.l --line 99", "the file has no line 99"),
        ("lalr sum.y --rule sun", "did you mean `sum`?"),
        ("lalr sum.y --input 1", "the view `lalr` takes no input"),
        ("scan sum.l --method lr1", "the view `scan` takes no method"),
        ("scan sum.l --input-file nothing", "cannot read nothing"),
    ];

    for (arguments, reason) in cases {
        assert_refused(folder.glassc(&format!("show {arguments}")), reason);
    }
}

#[test]
fn a_sample_comes_from_the_call_a_file_or_standard_input() {
    let folder = Folder::with(&FILES);
    folder.write("sample", "40+2");

    let shown = folder.glassc("show translate sum.y --input 40+2").success();
    assert!(shown.contains("42"), "{shown}");

    let from_file = folder.glassc("show translate sum.y --input-file sample");
    let piped = folder.glassc_with_input("show translate sum.y --input-file -", "40+2");
    assert_eq!(from_file.success(), shown);
    assert_eq!(piped.success(), shown);
}

#[test]
fn a_file_saved_on_windows_gives_the_same_results() {
    let clean = Folder::with(&FILES);
    let saved = Folder::with(&[]);
    for (name, text) in FILES {
        saved.write(
            name,
            format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
        );
    }
    clean.write("sample", "1 +\n2");
    saved.write("sample", "\u{feff}1 +\r\n2");

    let calls = [
        "check sum.y sum.l book/expression.grammar --format json",
        "show minimal sum.l --format json",
        "show scan sum.l --input-file sample",
        "show lalr sum.y --format json",
        "show parse sum.y --input-file sample",
        "show first book/expression.grammar --format json",
        "show slr book/expression.grammar --format svg",
    ];
    for call in calls {
        assert_eq!(
            saved.glassc(call).success(),
            clean.glassc(call).success(),
            "{call}"
        );
    }
}

#[test]
fn a_file_past_the_limit_gets_one_error() {
    let folder = Folder::with(&[]);
    folder.write("huge.y", "%".repeat(glassc_syntax::MAX_FILE_BYTES + 1));

    let outcome = folder.glassc("check huge.y --format json");
    let found: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(found.as_array().unwrap().len(), 1);
    assert_eq!(found[0]["code"], "too-large");
}
