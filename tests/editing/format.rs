//! `glassc fmt`, and formatting in an editor.

use serde_json::json;

use crate::support::Folder;
use crate::support::lsp::{Client, with};

const UNTIDY: &str = "int main(){\nreturn 1+2;}";
const TIDY: &str = "int main() {\n    return 1 + 2;\n}\n";

#[test]
fn a_folder_is_checked_and_then_formatted() {
    let folder = Folder::with(&[("a.sy", UNTIDY), ("sub/b.c", TIDY), ("notes.txt", UNTIDY)]);
    let outcome = folder.glassc("fmt --check .");
    assert_eq!(outcome.status, Some(1));
    assert_eq!(outcome.stdout, "./a.sy:1: not formatted\n");
    assert_eq!(folder.read("a.sy"), UNTIDY);

    assert_eq!(folder.glassc("fmt .").success(), "");
    assert_eq!(
        [folder.read("a.sy"), folder.read("notes.txt")],
        [TIDY, UNTIDY]
    );
    assert_eq!(folder.glassc("fmt --check .").success(), "");
}

#[test]
fn standard_input_follows_the_project() {
    let folder = Folder::with(&[("glassc.toml", "[format]\nindent = 2\n")]);
    let formatted = folder
        .glassc_with_input("fmt -", format!("\u{feff}{UNTIDY}"))
        .success();
    assert_eq!(formatted, format!("\u{feff}{}", TIDY.replace("    ", "  ")));
}

#[test]
fn a_file_that_is_not_utf8_is_refused() {
    let folder = Folder::with(&[("b.sy", UNTIDY)]);
    let gbk = b"int  a;\n// \xd6\xd0\n";
    folder.write("a.sy", gbk);
    let outcome = folder.glassc("fmt a.sy b.sy");
    assert_eq!(outcome.status, Some(2));
    assert!(
        outcome
            .stderr
            .contains("a.sy is left as it is: line 2 is not UTF-8"),
        "{}",
        outcome.stderr
    );
    assert_eq!(std::fs::read(folder.path("a.sy")).unwrap(), gbk);
    assert_eq!(folder.read("b.sy"), TIDY);
}

#[test]
fn a_syntax_error_fails_but_the_rest_is_formatted() {
    let folder = Folder::with(&[("a.sy", &format!("int  f(){{return 1+;}}\n{UNTIDY}"))]);
    let outcome = folder.glassc("fmt a.sy");
    assert_eq!(outcome.status, Some(1));
    assert!(
        outcome
            .stderr
            .contains("a.sy:1: the code around this syntax error"),
        "{}",
        outcome.stderr
    );
    assert_eq!(
        folder.read("a.sy"),
        format!("int  f(){{return 1+;}}\n{TIDY}")
    );
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with(&[("real.c", UNTIDY), ("locked.c", UNTIDY)]);
    std::os::unix::fs::symlink("real.c", folder.path("link.c")).unwrap();
    for (name, mode) in [("real.c", 0o750), ("locked.c", 0o444)] {
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }

    assert_eq!(folder.glassc("fmt link.c locked.c").status, Some(2));
    assert_eq!(folder.read("real.c"), TIDY);
    assert_eq!(folder.read("locked.c"), UNTIDY);

    assert!(folder.path("link.c").is_symlink());
    let permissions = folder.path("real.c").metadata().unwrap().permissions();
    assert_eq!(permissions.mode() & 0o777, 0o750);
}

#[test]
fn a_document_takes_the_editors_indentation_unless_the_project_has_its_own() {
    let mut client = Client::start(&[("own/glassc.toml", "format = { indent = 3, tabs = false }")]);
    for (name, indentation) in [("a.sy", "\t"), ("own/a.sy", "   ")] {
        let document = client.open(name, &format!("/* 😀 */{UNTIDY}"));
        let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
        let edits = client.request("textDocument/formatting", with(document.whole(), options));
        assert_eq!(
            document.edited(&edits),
            format!("/* 😀 */ {}", TIDY.replace("    ", indentation))
        );
    }
}

#[test]
fn a_range_grows_to_whole_statements_and_no_further() {
    let mut client = Client::start(&[]);
    let document = client.open(
        "a.sy",
        "int main(){\nint a=1;  \n\n\na=a+\n1;\na=2;\nreturn a+a;}",
    );
    let mut format = |start, end| {
        let range = json!({ "start": document.position(start), "end": document.position(end) });
        let more = json!({ "range": range, "options": { "tabSize": 2, "insertSpaces": true } });
        document
            .edited(&client.request("textDocument/rangeFormatting", with(document.whole(), more)))
    };
    assert_eq!(
        format("\n|1;", "|a=2"),
        "int main(){\nint a=1;  \n\n\n  a = a + 1;\na=2;\nreturn a+a;}"
    );
    assert_eq!(format("\n|\n\n", "\n\n|\n"), document.text);
    assert_eq!(
        format("|int main", "a;}|"),
        "int main() {\n  int a = 1;\n\n  a = a + 1;\n  a = 2;\n  return a + a;\n}\n"
    );
}
