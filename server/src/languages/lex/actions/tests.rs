use crate::languages::lex::fixture::scanned;

/// Scans `aab` with this action for `a+`. In the condition `S`, a letter is `IN_S`.
fn with_action(code: &str, action: &str) -> String {
    let rules = format!("a+ {action}\na return A;\nb return B;\n<S>. return IN_S;\n");
    scanned(&format!("%x S\n%{{\n{code}\n%}}\n%%\n{rules}"), "aab")
}

#[test]
fn plain_statements_are_followed() {
    let cases = [
        (
            "{ count++; if (big) warn(); return (NUM); }",
            "NUM«aa» B«b»",
        ),
        ("return '\\n';", r"'\n'«aa» B«b»"),
        ("return (int)*yytext;", "'a'«aa» B«b»"),
        ("return yy::parser::token::NUM;", "NUM«aa» B«b»"),
        ("BEGIN S;", "Skipped«aa» IN_S«b»"),
        ("{ yy_push_state(S, scanner); return X; }", "X«aa» IN_S«b»"),
        ("{ yy_push_state(S); yy_pop_state(); }", "Skipped«aa» B«b»"),
        ("{ yyless(1); return X; }", "X«a» X«a» B«b»"),
        (
            "{ yyless(yyleng - 1); BEGIN(S); }",
            "Skipped«a» IN_S«a» IN_S«b»",
        ),
        ("yymore();", "Kept«aa» B«aab»"),
        (
            "REJECT;",
            "Rejected«aa» Rejected«a» A«a» Rejected«a» A«a» B«b»",
        ),
        ("yyterminate();", "Stopped«aa»"),
        ("/* return X; */ puts(\"BEGIN(S)\");", "Skipped«aa» B«b»"),
    ];
    for (action, expected) in cases {
        assert_eq!(with_action("", action), expected, "{action}");
    }
}

#[test]
fn the_macros_of_the_file_are_expanded() {
    let code = "#define NUM 258\n#define GO() do { \\\n BEGIN(S); } while (0)\n#define TOKEN(t) GO(); return t";
    assert_eq!(with_action(code, "TOKEN(NUM);"), "NUM«aa» IN_S«b»");

    let hook = "#define YY_USER_INIT BEGIN(S)";
    assert_eq!(with_action(hook, ";"), "IN_S«a» IN_S«a» IN_S«b»");
}

#[test]
fn a_token_that_c_code_chooses_is_undecided() {
    let cases = [
        ("{ if (is_type()) return TYPE; return ID; }", "(TYPE or ID)"),
        ("{ if (x) return X; else return Y; }", "(X or Y)"),
        (
            "{ if (x) return X; else if (y) return Y; }",
            "(X or Y or nothing)",
        ),
        (
            "{ if (x) TOKEN(ID); }",
            "(what the macro `TOKEN` may return)",
        ),
        ("{ if (x) return ID; return ID; }", "ID"),
        (
            "{ int kind = look_up(); return kind; }",
            "(the value of `kind`)",
        ),
        (
            "return keyword(yytext);",
            "(the value of `keyword(yytext)`)",
        ),
        ("TOKEN(ID);", "(what the macro `TOKEN` may return)"),
        ("{\n#ifdef X\nreturn X;\n#endif\n}", "(X or nothing)"),
    ];
    for (action, token) in cases {
        assert_eq!(with_action("", action), format!("{token}«aa» B«b»"));
    }
}

#[test]
fn the_scan_stops_where_c_code_moves_the_scanner() {
    let code = "void eat(void) { input(); }\nvoid comment(void) { eat(); }";
    let cases = [
        ("{ if (--depth == 0) BEGIN(S); }", "whether `BEGIN` runs"),
        ("{ if (x) return X; BEGIN(S); }", "whether `BEGIN` runs"),
        ("{ if (x) REJECT; }", "whether `REJECT` runs"),
        ("BEGIN(saved);", "uses `BEGIN`"),
        ("yyless(n);", "uses `yyless`"),
        ("unput('b');", "uses `unput`"),
        ("comment();", "uses `comment`"),
        ("yy_pop_state();", "empty stack"),
        ("yyless(3);", "outside the text"),
    ];
    for (action, reason) in cases {
        let scan = with_action(code, action);
        assert!(
            scan.starts_with("Unknown«aa» the scan cannot go past"),
            "{scan}"
        );
        assert!(scan.contains(reason), "{scan}");
    }
}

#[test]
fn an_endless_loop_is_reported() {
    assert_eq!(
        with_action("", "yyless(0);"),
        "Skipped«» Skipped«» the scanner loops for ever here, since its matches consume nothing"
    );
}
