//! One limit or one misspelt keyword gives one diagnostic, from the checker too.

use serde_json::json;

use crate::support::lsp::{Client, with};

#[test]
fn nothing_is_said_of_what_a_limit_leaves_unread() {
    let doubling: String = (0..40)
        .map(|level| format!("#define M{level} M{0} M{0}\n", level + 1))
        .collect();
    let deep = format!("{}1{}", "(".repeat(9000), ")".repeat(9000));
    let cases = [
        (format!("{doubling}M0\n"), "too-large"),
        ("#include \"cycle.h\"\n".into(), "too-large"),
        (format!("#if {deep}\nint made;\n#endif\n"), "too-large"),
        (
            "#if 1\n".repeat(9000) + "int made;\n" + &"#endif\n".repeat(9000),
            "too-large",
        ),
        (format!("int made = {deep};\n"), "too-deep"),
    ];

    let mut client = Client::start(&[("cycle.h", "#include \"cycle.h\"\nint made;\n")]);
    for (number, (start, code)) in cases.into_iter().enumerate() {
        let text = format!("{start}int main(void) {{ return made; }}\n");
        let file = client.open(&format!("{number}.c"), &text);

        let diagnostics = client.diagnostics(&file);
        let codes: Vec<_> = diagnostics.iter().map(|found| &found["code"]).collect();
        assert_eq!(codes, [code], "case {number}");
    }
}

#[test]
fn a_misspelt_keyword_has_one_error_and_a_fix() {
    let correct = "\
void show(int n) { putint(n); }
int half(int n) { return (n) / 2; }
int main() {
    int n = getint();
    while (n > 0) {
        if (n == 5) break;
        else n = half(n);
    }
    show(n);
    return n;
}
";
    let slips = [
        ("void", "viod", " show"),
        ("int", "itn", " n ="),
        ("while", "whlie", " ("),
        ("break", "brek", ";"),
        ("else", "esle", " n"),
        ("return", "retrun", " n"),
        ("return", "retrun", " (n)"),
    ];

    let mut client = Client::start(&[]);
    for (number, (keyword, slip, after)) in slips.into_iter().enumerate() {
        let text = correct.replace(&format!("{keyword}{after}"), &format!("{slip}{after}"));
        let file = client.open(&format!("{number}.sy"), &text);
        let diagnostics = client.diagnostics(&file);
        let errors: Vec<_> = diagnostics
            .iter()
            .filter(|found| found["severity"] == 1)
            .collect();
        assert_eq!(errors.len(), 1, "{text}{errors:?}");

        let place = json!({ "range": errors[0]["range"], "context": { "diagnostics": [] } });
        let actions = client.request("textDocument/codeAction", with(file.whole(), place));
        assert_eq!(
            actions[0]["title"],
            format!("Change to `{keyword}`"),
            "{text}"
        );
        assert_eq!(
            file.edited(&actions[0]["edit"]["changes"][&file.uri]),
            correct
        );
    }
}
