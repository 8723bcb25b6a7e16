use expect_test::expect;

use crate::languages::grammar::fixture::{after_action, check_examples};

const REMOVE: &str = "Remove the left recursion";
const FACTOR: &str = "Factor";

#[test]
fn the_example_is_true() {
    check_examples("server/src/languages/grammar/rewriting/mod.rs", REMOVE);
}

#[test]
fn the_new_rules_keep_the_style_and_the_comments() {
    let rewritten = [
        (REMOVE, "$0S → Aa | b\nA → Ac\nA → Sd | ε\n"),
        (
            FACTOR,
            "$0<s> ::= if c <s> // short\n      | if c <s> else <s>\n      | x\n",
        ),
        (
            REMOVE,
            "%%\n$0list: 'x' { one(); }\n    | list ',' 'x' { more(); }\n    ;\n",
        ),
        (FACTOR, "%%\n$0s: 'a' 'b' { b(); } | 'a' 'c' ;\n"),
    ]
    .map(|(title, text)| after_action(title, text).unwrap());
    expect![[r#"
        S → Aa | b
        A → b d A' | A'
        A' → c A' | a d A' | ε

        // short
        <s> ::= if c <s> <s'>
              | x
        <s'> ::= epsilon
               | else <s>

        %%
        list
            : 'x' { one(); } list_rest
            ;
        list_rest
            : ',' 'x' { more(); } list_rest
            | %empty
            ;

        %%
        s: 'a' s_rest ;
        s_rest: 'b' { b(); } | 'c' ;
    "#]]
    .assert_eq(&rewritten.join("\n"));
}

#[test]
fn line_endings_are_kept() {
    let rewritten = after_action(REMOVE, "$0S -> S a | b\r\n").unwrap();
    assert_eq!(rewritten, "S -> b S'\r\nS' -> a S' | epsilon\r\n");
}

#[test]
fn a_rewrite_that_would_change_the_parser_is_refused() {
    let reasons = [
        "%%\n$0s: s 'a' { $$ = $1 + 1; } | 'b' ;",
        "%left '+'\n%%\n$0e: e '+' e | 'n' ;",
        "%%\n$0s: s 'a' | s error | 'b' ;",
        "%%\n$0s: s t | 'b' ;\nt: 'a' { f($-1); } ;",
        "%%\ns: l 'a' 'b' ;\n$0l: l 'a' | 'x' ;",
        "%%\n$0e: e '+' e { add(); } | 'n' ;",
        "$0S → B S a | b\nB → c | ε",
    ]
    .map(|text| after_action(REMOVE, text).unwrap_err() + "\n");
    expect![[r#"
        an action of `s` uses `$$`, which would stand for another value
        precedence settles a conflict of these rules, and could not do so for the new ones
        `s` has a rule with `error`, so the parser would recover at other places
        `$-1` depends on what lies below a rule on the parser's stack
        the new rules would have new conflicts
        the new rules would have new conflicts
        symbols that derive ε hide a part of the recursion; remove their empty alternatives first
    "#]]
    .assert_eq(&reasons.concat());
}

#[test]
fn a_conflict_may_stay_only_where_no_action_depends_on_it() {
    let dangling = "%%\n$0s: 'i' s | 'i' s 'e' s | 'x' ;";
    assert!(after_action(FACTOR, dangling).is_ok());

    let with_action = dangling.replace("'x'", "'x' { x(); }");
    assert!(
        after_action(FACTOR, &with_action)
            .unwrap_err()
            .contains("another order")
    );
}

#[test]
fn nothing_is_offered_where_nothing_would_change() {
    for title in [REMOVE, FACTOR] {
        assert_eq!(
            after_action(title, "$0S → a S | b").unwrap_err(),
            "not offered"
        );
    }
}
