use std::sync::{Arc, Mutex};

use expect_test::expect;
use glassc_hir::{Database, Options, Unit};
use glassc_syntax::{FileRange, Text};

use super::Lex;
use super::fixture::{diagnostics, fixture, scanned};
use crate::config::Settings;
use crate::ide::File;
use crate::languages::Language;
use crate::languages::grammar::fixture::after_rename;
use crate::views::{Format, Request};

const GRAMMAR: &str = "//- a.y\n%token NUM STRING\n%%\nsum: sum '+' NUM | STRING ;\n";

fn with_grammar(lexer: &str) -> String {
    format!("//- a.l\n{lexer}{GRAMMAR}")
}

#[test]
fn a_rule_that_can_never_match_names_the_rule_that_hides_it() {
    let lexer = "%x S\n%%\n[a-z]+ ;\n\"if\" ;\n<S>if ;\n[0-4] ;\n[5-9] ;\n[0-9] ;\n[a]{-}[a] ;\n";
    expect![[r#"
        Warning hidden-rule «"if"»: this rule can never match: `[a-z]+` on line 3 comes first, and matches all its texts, such as `if`
        Warning hidden-rule «[0-9]»: this rule can never match: `[0-4]` on line 6 and other rules come first, and together match all its texts, such as `0`
        Warning hidden-rule «[a]{-}[a]»: this rule can never match: it matches no text of one byte or more
    "#]].assert_eq(&diagnostics(lexer));

    assert_eq!(diagnostics("%%\n[a-z]+ if (x) REJECT;\nif ;\n"), "");
    assert_eq!(diagnostics("%%\n^if ;\nif ;\n"), "");
}

#[test]
fn names_that_nothing_declares_are_reported() {
    let lexer = "%{\n#define OWN 300\n%}\n%x COMMENT STRING\n%%\n<COMENT>a ;\na BEGIN(OTHER);\n\
                 b |\nc return NUN;\nd return '-';\ne return '+';\nf return OWN;\ng return STRING;\n\
                 h { int c = next(); return c; }\n<<EOF>> return EOF;\n";
    expect![[r#"
        Warning undeclared «COMENT»: there is no start condition `COMENT`; did you mean `COMMENT`?
        Warning undeclared «OTHER»: there is no start condition `OTHER`; declare it with `%x OTHER`
        Warning unknown-token «NUN»: `a.y` has no token `NUN`; did you mean `NUM`?
        Warning unknown-token «'-'»: `a.y` has no token `'-'`
        Warning redefined «STRING»: `STRING` is a start condition, so this returns its number and not a token
    "#]].assert_eq(&diagnostics(&with_grammar(lexer)));
}

#[test]
fn the_end_of_the_input_runs_its_rule() {
    let lexer =
        "%x S\n%%\na BEGIN(S);\n<S><<EOF>> { BEGIN(INITIAL); return OPEN; }\n<<EOF>> return 0;\n";
    assert_eq!(scanned(lexer, "a"), "Skipped«a» OPEN«» Stopped«»");
}

#[test]
fn a_parser_gets_only_tokens_that_are_certain() {
    let fixture = fixture("%%\n[0-9]+ return NUM;\n\" \" ;\n[-+] return *yytext;\nx return f();\n");
    let file = fixture.file();
    let tokens = |sample| match super::tokens(file.db, file.source(), sample) {
        Ok(tokens) => format!(
            "{:?}",
            Vec::from_iter(
                tokens
                    .iter()
                    .map(|token| (token.kind.to_string(), &token.range))
            )
        ),
        Err(error) => format!("{error} at {:?}", error.range),
    };

    assert_eq!(tokens("12 +"), r#"[("NUM", 0..2), ("'+'", 3..4)]"#);
    assert_eq!(tokens("1加"), "no rule of the lexer matches `加` at 1..4");
    assert!(tokens("x").starts_with("C code decides which token `x` is"));
}

#[test]
fn hover_gives_the_shortest_matches() {
    let hover = |text: &str| {
        let fixture = fixture(text);
        Lex.hover(fixture.file(), fixture.cursor())
            .unwrap()
            .parts
            .join("\n")
            + "\n\n"
    };
    let lexers = [
        "%%\n(a|b)*a$0bb ;\n",
        "D [0-9]\nNUM {D}+(\\.{D})?\n%%\n{N$0UM} ;\n",
        "%%\n\"`$0``\"$ ;\n",
        "%x S\n%%\na BEGIN($0S);\n<S>b ;\n",
    ];
    expect![[r#"
        Shortest matches:
        ```text
        "abb"
        "aabb"
        "babb"
        "aaabb"
        "ababb"
        ```

        ```lex
        NUM {D}+(\.{D})?
        ```
        Shortest matches:
        ```text
        "0"
        "00"
        "0.0"
        "000"
        "00.0"
        ```

        Shortest matches:
        ````text
        "```"
        ````
        Only before a text such as:
        ```text
        "\n"
        ```

        An exclusive start condition: only the rules that name it are active.
        Active rules: 1 of 2.

    "#]]
    .assert_eq(&lexers.map(hover).concat());
}

#[test]
fn a_definition_and_a_start_condition_of_one_name_are_renamed_apart() {
    let lexer = "//- a.l\n%x S\nS [s]\nT {S}+\n%%\n<S>{S}\"{S}\" BEGIN(S); /* S */\n";
    assert_eq!(
        after_rename(&lexer.replace("%x S", "%x $0S"), "NEW").unwrap(),
        "%x NEW\nS [s]\nT {S}+\n%%\n<NEW>{S}\"{S}\" BEGIN(NEW); /* S */\n"
    );
    assert_eq!(
        after_rename(&lexer.replace("T {S", "T {$0S"), "new-s").unwrap(),
        "%x S\nnew-s [s]\nT {new-s}+\n%%\n<S>{new-s}\"{S}\" BEGIN(S); /* S */\n"
    );
}

#[test]
fn a_start_condition_cannot_take_a_name_of_the_c_code() {
    let lexer = with_grammar("%x $0S T\n%%\n<S>a count++;\n");
    for name in [
        "T", "INITIAL", "count", "NUM", "int", "ECHO", "yytext", "stdin", "a-b", "1", "",
    ] {
        assert!(after_rename(&lexer, name).is_err(), "{name}");
    }
}

#[test]
fn a_token_is_renamed_in_the_grammar_too() {
    let lexer = with_grammar("D [0-9]+\n%%\n{D} return $0NUM;\n");
    expect![[r#"
        D [0-9]+
        %%
        {D} return NUMBER;
        a.y:1: %token «NUM» STRING
        a.y:3: sum: sum '+' «NUM» | STRING ;
    "#]]
    .assert_eq(&after_rename(&lexer, "NUMBER").unwrap());
}

#[test]
fn completion_offers_what_fits_the_place() {
    let cases = [
        ("%option noyyw$0\n%%\n", "noyywrap"),
        ("%o$0\n%%\n", "option top pointer"),
        ("DIGIT [0-9]\n%%\na{D$0\n", "DIGIT"),
        ("DIGIT [0-9]\n%%\n{$0} ;\n", "DIGIT"),
        ("%x S\n%%\n<$0\n", "INITIAL S"),
        ("%x S\n%%\na BEGIN($0\n", "INITIAL S"),
        ("%%\na { return N$0 }\n", "NUM STRING YYUNDEF"),
        ("%%\na yyle$0\n", "yyleng yyless yylineno"),
        ("%%\na puts(\"yyle$0\");\n", ""),
    ];
    for (lexer, expected) in cases {
        let fixture = fixture(&with_grammar(lexer));
        let offered = Lex.completions(fixture.file(), fixture.cursor());
        let items = offered
            .into_iter()
            .flat_map(|completions| completions.items);
        let labels: Vec<_> = items.map(|item| item.label).collect();
        assert_eq!(labels.join(" "), expected, "{lexer}");
    }
}

#[test]
fn the_outline_the_folds_and_the_colours_follow_the_file() {
    let fixture = fixture(&with_grammar(
        "%x S\nD [0-9]\n%%\n{D}+ return NUM;\n<S>{\n  a {\n    f();\n  }\n}\n",
    ));
    let file = fixture.file();

    let outline = Lex.outline(file);
    let names: Vec<_> = outline.iter().map(|entry| entry.name.as_str()).collect();
    assert_eq!(names, ["S", "D", "{D}+", "<S>"]);
    assert_eq!(outline[3].children[0].detail, "{ f(); }");

    let folds: Vec<_> = Lex
        .folds(file)
        .iter()
        .map(|fold| (fold.first, fold.last))
        .collect();
    assert_eq!(folds, [(4, 7), (5, 6)]);

    let colours = Lex.colours(file, FileRange::new(0, file.text().len() as u32));
    let colours = colours
        .iter()
        .map(|token| format!("{}:{:?}", &file.text()[token.range], token.kind.unwrap()));
    assert_eq!(
        Vec::from_iter(colours).join(" "),
        "S:Label D:Macro D:Macro NUM:Enumerator S:Label"
    );
}

#[test]
fn only_an_edit_of_a_pattern_builds_the_automata_again() {
    let ran = Arc::<Mutex<Vec<String>>>::default();
    let log = ran.clone();
    let mut db = Database::observed(move |name_and_key, has_run| {
        if has_run {
            log.lock()
                .unwrap()
                .extend(name_and_key.split('(').next().map(String::from));
        }
    });

    let mut text = String::from("%%\nab return 1;\nb+ return 2;\n");
    let unit = Unit::create(&db, Arc::new(Text::new(text.clone())), Options::default());
    let settings = Settings::default();
    let mut queries_after = |old: &str, new: &str| {
        text = text.replace(old, new);
        unit.edit(&mut db, Arc::new(Text::new(text.clone())));

        let file = File {
            db: &db,
            unit,
            settings: &settings,
            files: &crate::disk::Disk,
        };
        assert_eq!(Lex.diagnostics(file), []);
        for view in Lex.views() {
            view.render(&Request::new(file), Format::Text).unwrap();
        }

        let mut queries = std::mem::take(&mut *ran.lock().unwrap());
        queries.sort();
        queries.join(" ")
    };

    let all = "actions automaton hidden_rules minimal patterns specification tree";
    assert_eq!(queries_after("ab", "aab"), all);
    assert_eq!(
        queries_after("return 1;", "{\n  return 10; }"),
        "actions patterns specification tree"
    );
    assert_eq!(queries_after("b+", "b+c"), all);
}
