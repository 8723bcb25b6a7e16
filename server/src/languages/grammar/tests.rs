use std::sync::{Arc, Mutex};

use expect_test::expect;
use glassc_hir::{Database, Options, Unit};
use glassc_syntax::Text;

use super::fixture::{diagnostics, fixture};
use super::{GrammarFile, Notation};
use crate::languages::Source;

/// For each text after the first, the queries that its diagnostics run after the edit.
fn queries_after_edits(texts: &[&str]) -> Vec<String> {
    let ran = Arc::<Mutex<Vec<String>>>::default();
    let log = ran.clone();
    let mut db = Database::observed(move |name_and_key, has_run| {
        let name = name_and_key.split('(').next().map(String::from);
        log.lock().unwrap().extend(name.filter(|_| has_run));
    });
    let unit = Unit::create(&db, Arc::new(Text::new(String::new())), Options::default());

    let mut runs = Vec::new();
    for &text in texts {
        unit.edit(&mut db, Arc::new(Text::new(text.into())));
        super::diagnostics::diagnostics(GrammarFile::new(
            &db,
            Source::of(&db, unit),
            Notation::Yacc,
        ));

        let mut names = std::mem::take(&mut *ran.lock().unwrap());
        names.sort();
        runs.push(names.join(" "));
    }
    runs.split_off(1)
}

#[test]
fn an_edit_in_an_action_or_a_comment_rebuilds_no_table() {
    let runs = queries_after_edits(&[
        "%%\ne: e '+' e { $$ = $1; } | 'n' ;",
        "%%\ne: e '+' e { $$ = $1 + $4; } | 'n' ;",
        "%%\ne: e '+' e { if (a) { $$ = $1; } | 'n' ;",
        "/* sums */ %%\ne: e '+' e { if (a) { $$ = $1; } } | 'n' ;",
        "%%\ne: e '+' e | 'n' | 'm' ;",
    ]);

    assert_eq!(
        runs,
        [
            "grammar grammar_tree numbering reading",
            "grammar_tree numbering reading",
            "grammar grammar_tree numbering reading",
            "explanations grammar grammar_tree lr_table numbering reading usefulness",
        ]
    );
}

#[test]
fn useless_symbols_are_reported_where_they_are_defined() {
    let shown = diagnostics(
        "%token SPARE\n%%\ns: 'a' | loop t ;\nloop: loop 'b' ;\nt: 'c' ;\nu: u 'd' | 'd' ;",
    );
    expect![[r#"
        warning unused-symbol «SPARE»: `SPARE` is unused: no rule has this token
        warning unproductive-symbol «loop»: `loop` is unproductive: it derives no string of tokens; it needs an alternative that ends
        warning unused-symbol «t»: `t` is unused: only useless rules have it
        warning unused-symbol «u»: `u` is unused: the start symbol does not lead to it
        error unproductive-symbol «S»: the start symbol `S` is unproductive: it derives no string of tokens, so the grammar has no sentence
    "#]].assert_eq(&(shown + &diagnostics("S → a S")));
}

#[test]
fn an_undefined_symbol_neither_hides_nor_makes_a_useless_one() {
    let shown = diagnostics("%%\ns: trem other ;\nterm: 'a' ;\nspare: 'b' ;");
    let marks: Vec<&str> = shown
        .lines()
        .filter_map(|line| Some(line.split_once(':')?.0))
        .collect();
    assert_eq!(
        marks,
        [
            "error undeclared «trem»",
            "error undeclared «other»",
            "warning unused-symbol «spare»"
        ]
    );
}

#[test]
fn a_conflict_has_an_example_with_two_readings() {
    let texts = [
        "S → if S | if S else S | x",
        "S → aAd | bBd | aBe | bAe\nA → c\nB → c",
    ];
    expect![[r#"
        warning conflict «if S»: shift/reduce conflict: in state 4, on `else`, the parser can shift or reduce by `S → if S`
        ambiguous example: if if S • else S
          shift:  [S → if [S → if S • else S]]
          reduce: [S → if [S → if S •] else S]
        warning conflict «c»: reduce/reduce conflict: in state 6, on `d`, the parser can reduce by `A → c` or reduce by `B → c` (also on `e`); the grammar is LR(1), but LALR(1) merges the states that tell them apart
        example for first reduction: a c • d
          [S → a [A → c •] d]
        example for second reduction: b c • d
          [S → b [B → c •] d]
        warning useless-rule «c»: the parser never reduces by `B → c`: each of its conflicts is settled against it
    "#]].assert_eq(&texts.map(diagnostics).concat());
}

#[test]
fn a_grammar_past_a_limit_gets_one_error() {
    let tokens: String = (0..=10_000).map(|number| format!(" t{number}")).collect();
    assert_eq!(
        diagnostics(&format!("S →{tokens}")),
        "error too-large «t10000»: the grammar has more than 10000 tokens, which is the limit\n"
    );
}

#[test]
fn hover_describes_symbols_and_values() {
    let hover = |text: &str| {
        let (fixture, language) = fixture(text);
        let hover = language.hover(fixture.file(), fixture.cursor()).unwrap();
        hover
            .parts
            .join("\n")
            .replace("```text\n", "")
            .replace("```", "")
    };

    let texts = [
        "E → T$0E'\nE' → +TE' | ε\nT → (E) | id",
        "%left <op> PLUS 300\n%%\ns: $0PLUS ;",
        "%token <n> NUM\n%%\ns: '(' NUM ')' { f($$02); } ;",
    ];
    expect![[r#"
        nonterminal E'

        FIRST(E')  = { +, ε }
        FOLLOW(E') = { ), $ }

        E' → + T E'
           | ε

        token PLUS = 300, of type <op>
        precedence 1, left-associative

        $2 is the value of NUM, of type <n>
        s: '(' «NUM» ')'
    "#]]
    .assert_eq(&texts.map(hover).join("\n"));
}

#[test]
fn the_outline_the_folds_and_the_colours_follow_the_rules() {
    let (fixture, language) =
        fixture("%token <n> A\n%%\ns: A t {\n  f($1);\n  }\n | x ;\nt: 'b' ;\n");
    let file = fixture.file();

    let outline = language
        .outline(file)
        .into_iter()
        .map(|entry| format!("{} {}", entry.name, entry.detail));
    assert_eq!(outline.collect::<Vec<_>>(), ["A <n>", "s ", "t "]);

    let folds = language
        .folds(file)
        .into_iter()
        .map(|fold| fold.first..=fold.last);
    assert_eq!(folds.collect::<Vec<_>>(), [2..=5]);

    let colours = language.colours(file, file.whole_range()).into_iter();
    let shown: Vec<String> = colours
        .map(|token| format!("{} {:?}", &file.text()[token.range], token.kind.unwrap()))
        .collect();
    expect!["n Type, A Enumerator, s Function, A Enumerator, t Function, $1 Parameter, t Function"]
        .assert_eq(&shown.join(", "));
}
