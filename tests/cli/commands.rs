//! `check`, `compile` and `show`: their output, their exit statuses, and files as people save them.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::Folder;

const GOOD: &str = "// Adds two numbers.\nint main() {\n    int a = getint();\n    putint(a + 2);\n    return 0;\n}\n";
const BAD: &str = "int main() {\n    int a = 1;\n    int a = 2;\n    return a + b;\n}\n";

fn check_json(folder: &Folder, arguments: &str) -> Vec<Value> {
    let outcome = folder.glassc(&format!("check --format json {arguments}"));
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn codes(folder: &Folder, arguments: &str) -> Vec<String> {
    let code = |diagnostic: &Value| {
        format!(
            "{} {}",
            diagnostic["severity"].as_str().unwrap(),
            diagnostic["code"].as_str().unwrap()
        )
    };
    check_json(folder, arguments).iter().map(code).collect()
}

#[test]
fn check_prints_snippets_and_a_summary() {
    let outcome = Folder::with(&[
        ("src/bad.sy", BAD),
        ("src/good.sy", GOOD),
        ("src/notes.txt", "?"),
    ])
    .glassc("check src");

    assert_eq!(outcome.status, Some(1));
    assert_eq!(outcome.stderr, "checked 2 files: 2 errors, 0 warnings\n");
    expect![[r#"
        error[redefined]: `a` is already defined in this scope
         --> src/bad.sy:3:9
          |
        3 |     int a = 2;
          |         ^
          |
        note: the earlier `a` is here
         --> src/bad.sy:2:9
          |
        2 |     int a = 1;
          |         -

        error[undeclared]: `b` is not declared
         --> src/bad.sy:4:16
          |
        4 |     return a + b;
          |                ^

    "#]]
    .assert_eq(&outcome.stdout);
}

#[test]
fn check_prints_json_with_related_places() {
    let range = |line, column| json!({ "start": { "line": line, "column": column }, "end": { "line": line, "column": column + 1 } });
    let expected = json!({
        "file": "bad.sy", "range": range(3, 9), "code": "redefined", "severity": "error",
        "message": "`a` is already defined in this scope",
        "related": [{ "file": "bad.sy", "range": range(2, 9), "message": "the earlier `a` is here" }],
    });
    assert_eq!(
        check_json(&Folder::with(&[("bad.sy", BAD)]), "bad.sy")[0],
        expected
    );
}

#[test]
fn the_status_tells_errors_from_wrong_calls() {
    let folder = Folder::with(&[
        ("good.sy", GOOD),
        ("bad.sy", BAD),
        ("warned.sy", "int main() { int a; return 0; }"),
    ]);
    for (arguments, status) in [
        ("check good.sy", 0),
        ("check warned.sy", 0),
        ("check bad.sy good.sy", 1),
        ("check absent.sy", 2),
        ("check -O7 good.sy", 2),
        ("compile bad.sy", 1),
        ("show ir bad.sy", 1),
        ("show ir good.sy --function absent", 2),
        ("show ir good.sy --format svg", 2),
        ("show nothing good.sy", 2),
    ] {
        assert_eq!(folder.glassc(arguments).status, Some(status), "{arguments}");
    }
    assert_eq!(folder.glassc_with_input("check -", BAD).status, Some(1));
}

#[test]
fn a_failed_compile_leaves_the_output_as_it_was() {
    let folder = Folder::with(&[("bad.sy", BAD), ("good.sy", GOOD), ("out.s", "earlier")]);
    assert_eq!(folder.glassc("compile bad.sy -o out.s").status, Some(1));
    assert_eq!(folder.read("out.s"), "earlier");
    assert_eq!(folder.glassc("compile good.sy -o good.sy").status, Some(2));
    assert_eq!(folder.read("good.sy"), GOOD);
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_result() {
    let folder = Folder::with(&[]);
    let show = |bytes: &[u8]| folder.glassc_with_input("show ir -", bytes).stdout;
    let check = |bytes: &[u8]| folder.glassc_with_input("check --format json -", bytes);

    for clean in [GOOD.to_owned(), format!("// A comment.\n{BAD}")] {
        let rest = clean.split_once('\n').unwrap().1;
        let variants = [
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{clean}").into_bytes(),
            clean.trim_end().into(),
            format!("// 两数相加 😀\n{rest}").into_bytes(),
            [b"// \xc1\xbd\xca\xfd\n", rest.as_bytes()].concat(),
        ];

        let clean_ir = show(clean.as_bytes());
        let clean_report = check(clean.as_bytes());
        for variant in variants {
            assert_eq!(show(&variant), clean_ir, "{}", variant.escape_ascii());
            assert_eq!(check(&variant), clean_report, "{}", variant.escape_ascii());
        }
    }
}

#[test]
fn a_string_that_is_not_utf8_is_an_error() {
    let folder = Folder::with(&[]);
    folder.write("a.sy", b"int main() { putf(\"\xc1\xbd\"); return 0; }");
    assert_eq!(codes(&folder, "a.sy"), ["error bad-literal"]);
}

#[test]
fn input_beyond_a_limit_gets_one_error() {
    let nested = |depth| {
        format!(
            "int main() {{ return {}1{}; }}",
            "(".repeat(depth),
            ")".repeat(depth)
        )
    };
    let folder = Folder::with(&[("deep.sy", &nested(2_000)), ("deeper.sy", &nested(100_000))]);
    folder.write("huge.sy", vec![b';'; 65 << 20]);
    assert!(codes(&folder, "deep.sy").is_empty());
    assert_eq!(codes(&folder, "deeper.sy"), ["error too-deep"]);
    assert_eq!(codes(&folder, "huge.sy"), ["error too-large"]);
}

#[test]
fn a_flag_outranks_the_nearest_project_file() {
    let project = "dialect = \"sysy\"\n[warnings]\nunused-variable = \"error\"\n";
    let folder = Folder::with(&[
        ("glassc.toml", project),
        ("lab/a.c", "int main() { int a; return getint(); }"),
    ]);
    assert_eq!(codes(&folder, "lab/a.c"), ["error unused-variable"]);
    assert!(codes(&folder, "lab/a.c --dialect c").contains(&"warning undeclared".into()));
    folder.write(
        "lab/glassc.toml",
        "dialect = \"sysy\"\n[warnings]\nunused-variable = \"off\"\n",
    );
    assert!(codes(&folder, "lab/a.c").is_empty());
}

#[test]
fn a_mistake_in_the_project_file_names_its_line() {
    let outcome = Folder::with(&[
        ("glassc.toml", "opt = 2\ntarget = \"x86\"\n"),
        ("a.sy", GOOD),
    ])
    .glassc("check a.sy");
    assert_eq!(outcome.status, Some(2));
    assert!(
        outcome
            .stderr
            .contains("glassc.toml:2: unknown variant `x86`"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn include_paths_and_defines_reach_the_preprocessor() {
    let folder = Folder::with(&[
        ("inc/size.h", "#define SIZE (N * 2)\n"),
        (
            "a.c",
            "#include <size.h>\n_Static_assert(SIZE == 6, \"\");\n",
        ),
    ]);
    assert!(codes(&folder, "a.c -I inc -DN=3").is_empty());
    assert_eq!(codes(&folder, "a.c -I inc -D N=4"), ["error static-assert"]);
    assert_eq!(codes(&folder, "a.c"), ["error missing-header"]);
}

#[test]
fn completions_name_the_commands_and_the_views() {
    let script = Folder::with(&[]).glassc("completions bash").success();
    assert!(script.contains("compile") && script.contains("dominators"));
}
