use expect_test::expect;

use super::{parse, read};
use crate::languages::grammar::fixture::{after_rename, diagnostics, fixture, productions};

#[track_caller]
fn assert_read(text: &str, expected: &str) {
    assert_eq!(productions(text).trim_end().replace('\n', "; "), expected);
}

#[test]
fn a_run_is_split_at_the_longest_nonterminals_and_at_punctuation() {
    assert_read("S → aAd\nA → id", "S → a A d; A → id");
    assert_read(
        "E → TE'\nE' → +TE' |ε\nT→(E)|id",
        "E → T E'; E' → + T E'; E' → ε; T → ( E ); T → id",
    );
    assert_read("S → S1S|0\nS1 → 1", "S → S1 S; S → 0; S1 → 1");
    assert_read("S -> id:=S || S<=S | ()", "S → id := S || S <= S; S → ( )");
    assert_read(
        "if-stmt -> if(x)if-stmt | a-b",
        "if-stmt → if ( x ) if-stmt; if-stmt → a - b",
    );
}

#[test]
fn the_spellings_of_a_slide_are_all_read() {
    assert_read("Ｅ′ －＞ （Ｅ’）｜ epsilon", "E' → ( E' ); E' → ε");
    assert_read(
        "<a b> ::= <c><a b>\n  |\n〈c〉 ::= '|' \"x\" x",
        "<a b> → <c> <a b>; <a b> → ε; <c> → '|' x x",
    );
    assert_read("(1) S → <S>S\n2. S → a $", "S → < S > S; S → a $");
    assert_read(
        "T → T -> T\n  → a\n     b |\nc",
        "T → T -> T; T → a b; T → c",
    );
    assert_read(
        "\u{feff}# 文法\r\n语句 → a 语句 # // one\r\n/* two */ | ϵ",
        "语句 → a 语句 #; 语句 → ε",
    );
}

#[test]
fn a_line_that_is_no_rule_gives_one_error() {
    let texts = [
        "S → a\nA = b\n | c",
        "A B → c",
        "→ a",
        "S → a  A → b",
        "S → a /* b",
        "// none",
    ];
    expect![[r#"
        error syntax «A = b»: this line has no arrow; write a rule with `→`, `->` or `::=`
        error syntax «A B»: only one nonterminal can stand before the arrow
        error syntax «→»: a rule starts with a nonterminal, as in `S → a S | ε`
        error syntax «→»: each rule needs a line of its own; for a terminal, write `'→'`
        error syntax «/*»: this comment has no `*/`
        error syntax «»: the grammar has no rules; write one such as `S → a S b | ε`
    "#]]
    .assert_eq(&texts.map(diagnostics).concat());
}

#[test]
fn a_doubtful_reading_gets_a_warning() {
    let texts = ["S → a A | <b> | S'", "S → aSb | ab", "E → IF E THEN E | x"];
    expect![[r#"
        warning undeclared «A»: `A` is undefined: it has no rule, so it is read as a terminal
        warning undeclared «<b>»: `<b>` is undefined: it has no rule, so it is read as a terminal
        warning undeclared «S'»: `S'` is undefined: it has no rule, so it is read as a terminal
        warning unclear-symbol «ab»: `ab` is read as one terminal; write `a b` for 2 of them, or `'ab'` for one
        warning unclear-symbol «THEN»: `THEN` is read as `TH E N`; write `'THEN'` for one terminal, or put spaces between the symbols
    "#]].assert_eq(&texts.map(diagnostics).concat());
}

#[test]
fn any_text_is_the_text_of_its_tree() {
    let mut random = fastrand::Rng::with_seed(2);
    let pieces = [
        "S", "A", "a", " ", "\n", "\r\n", "→", "->", "|", "ε", "'", "″", "\"", "<", ">", "(1)",
        "//", "/*", "*/", "#", "$", "中", "-",
    ];

    for _ in 0..3000 {
        let length = random.usize(..16);
        let text: String = (0..length)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();

        let tree = parse(&text);
        assert_eq!(tree.root().to_string(), text);
        for found in read(&text, &tree).diagnostics {
            assert!(
                text.get(found.range.bytes()).is_some(),
                "{found:?} in {text}"
            );
        }
    }
}

#[test]
fn the_lenses_name_the_classes_and_the_obstacles() {
    let titles = |text: &str| {
        let (fixture, language) = fixture(text);
        let lenses = language.lenses(fixture.file());
        lenses
            .iter()
            .map(|lens| format!("{}\n", lens.title))
            .collect::<String>()
    };

    let texts = [
        "S → ( S ) | x",
        "S → L = R | R\nL → * R | id\nR → L",
        "E → E + E | id",
    ];
    expect![[r#"
        LL(1), LR(0), SLR(1), LALR(1), LR(1)

        LALR(1), LR(1)
        not LL(1): `S → L = R` and `S → R` can both begin with `*`
        not LR(0), SLR(1): in state 2, on `=`, the parser can shift or reduce by `R → L`

        not LL(1): `E → E + E` is left-recursive
        not LR(0), SLR(1), LALR(1), LR(1): in state 4, on `+`, the parser can shift or reduce by `E → E + E`
    "#]].assert_eq(&texts.map(titles).join("\n"));
}

#[test]
fn a_rename_keeps_the_way_in_which_runs_are_split() {
    assert_eq!(
        after_rename("S → a$0Ad\nA → c", "B").unwrap(),
        "S → aBd\nB → c"
    );
    assert_eq!(after_rename("S → $0xS | id", "+").unwrap(), "S → +S | id");
    assert_eq!(
        after_rename("S → a$0+S | b", "plus").unwrap(),
        "S → a plus S | b"
    );

    assert!(after_rename("S → $0A id\nA → c", "i").is_err());
    assert!(after_rename("S → $0A\nA → c", "c").is_err());
    assert!(after_rename("S → $0A\nA → c", "x y").is_err());
}

#[test]
fn completion_leaves_a_whole_symbol_alone() {
    let labels = |text: &str| {
        let (fixture, language) = fixture(text);
        let items = language
            .completions(fixture.file(), fixture.cursor())
            .unwrap()
            .items;
        items
            .iter()
            .map(|item| item.label.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };

    assert_eq!(labels("<list> ::= <li$0\n<item> ::= x"), "<list>");
    assert_eq!(labels("E → E' | E$0\nE' → x"), "");
    assert_eq!(labels("S → a | ep$0"), "epsilon");
}
