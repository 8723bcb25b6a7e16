use expect_test::expect;

use crate::languages::grammar::fixture::{after_rename, fixture};

const PAIR: &str = r#"//- calc.y
%token $0NUM "number"
%%
s: NUM { f($NUM, NUM, "NUM"); /* NUM */ } | s "number" ;
//- calc.l
%x TEXT
%%
NUM  { count++; return NUM; }
"#;

#[test]
fn a_token_changes_in_the_rules_and_in_the_c_of_both_files() {
    expect![[r#"
        %token NUMBER "number"
        %%
        s: NUMBER { f($NUMBER, NUMBER, "NUM"); /* NUM */ } | s "number" ;
        calc.l:3: NUM  { count++; return «NUM»; }
    "#]]
    .assert_eq(&after_rename(PAIR, "NUMBER").unwrap());
}

#[test]
fn the_uses_of_a_token_reach_into_the_lexer() {
    let (fixture, language) = fixture(PAIR);
    let uses = language.uses(fixture.file(), fixture.cursor()).unwrap();

    let locations: Vec<_> = uses.into_iter().map(|used| used.location).collect();
    expect![[r#"
        calc.y:1: %token «NUM» "number"
        calc.y:1: %token NUM «"number"»
        calc.y:3: s: «NUM» { f($NUM, NUM, "NUM"); /* NUM */ } | s "number" ;
        calc.y:3: s: NUM { f($«NUM», NUM, "NUM"); /* NUM */ } | s "number" ;
        calc.y:3: s: NUM { f($NUM, NUM, "NUM"); /* NUM */ } | s «"number"» ;
        calc.y:3: s: NUM { f($NUM, «NUM», "NUM"); /* NUM */ } | s "number" ;
        calc.l:3: NUM  { count++; return «NUM»; }
    "#]]
    .assert_eq(&fixture.show_all(&locations));
}

#[test]
fn a_prefix_of_the_tokens_stays() {
    let text = "%define api.token.prefix {T_}\n%token $0A\n%%\ns: A { f(T_A, A, YYSYMBOL_A); } ;";
    assert!(
        after_rename(text, "B")
            .unwrap()
            .ends_with("s: B { f(T_B, A, YYSYMBOL_B); } ;")
    );
}

#[test]
fn a_name_that_c_cannot_take_is_refused() {
    let reasons = [
        "while", "EOF", "BEGIN", "count", "TEXT", "a.b", "s", "1x", "error",
    ]
    .map(|name| after_rename(PAIR, name).unwrap_err() + "\n");
    expect![[r#"
        `while` is a keyword of C
        `EOF` is declared in <stdio.h>
        `BEGIN` is a name of flex or bison
        `count` is already a name in the C code
        `TEXT` is a start condition of the lexer
        `a.b` cannot be a name in C
        the grammar already has a symbol `s`
        `1x` is not a name: use letters, digits and `_`, and do not start with a digit
        `error` is a name of bison
    "#]]
    .assert_eq(&reasons.concat());
}

#[test]
fn only_a_file_that_can_see_the_token_stands_in_the_way() {
    let with = |files: &str| after_rename(&format!("{PAIR}{files}"), "NUMBER").is_ok();

    assert!(!with(
        "//- main.c\n#include \"calc.tab.h\"\nint first = NUM;\n"
    ));
    assert!(!with(
        "//- all.h\n#include \"y.tab.h\"\n//- main.c\n#include \"all.h\"\nint NUMBER;\n"
    ));
    assert!(with("//- other.c\nint NUM;\n"));
    assert!(with(
        "//- calc.tab.h\n/* A Bison parser, made by GNU Bison */\nenum { NUM };\n"
    ));
    assert!(with(
        "//- lab2/p.y\n%%\n//- lab2/main.c\n#include \"p.tab.h\"\nint first = NUM;\n"
    ));
}

#[test]
fn a_token_that_a_macro_may_paste_is_refused() {
    let text = "%{\n#define TOKEN(name) T_##name\n%}\n%token $0T_IF\n%%\ns: T_IF ;";
    assert!(after_rename(text, "T_WHEN").unwrap_err().contains("##"));
}

#[test]
fn references_by_name_follow_a_nonterminal_or_a_label() {
    let text = "%%\ns: $0t t[x] { int t = $t.a + $x; } ;\nt: ;";
    assert_eq!(
        after_rename(text, "u-v").unwrap(),
        "%%\ns: u-v u-v[x] { int t = $[u-v].a + $x; } ;\nu-v: ;"
    );
    assert!(
        after_rename(text, "x")
            .unwrap_err()
            .contains("no longer stand for")
    );

    let label = "%%\ns: 'a'[x] { $1; $$0x; } | 'b'[x] ;";
    assert_eq!(
        after_rename(label, "y").unwrap(),
        "%%\ns: 'a'[y] { $1; $y; } | 'b'[x] ;"
    );
}
