//! The views of grammars, and the examples of `docs/grammars.md`. `UPDATE_EXPECT=1` rewrites those.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::lsp::{Client, with};
use crate::support::{Folder, GLASSC, Outcome, manual};

const EXPRESSION: &str = "E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id\n";

/// The first line of the view of a sample.
fn verdict(files: &[(&str, &str)], arguments: &str, sample: &str) -> String {
    let text = show(files, arguments, sample);
    text.lines().next().unwrap().to_owned()
}

/// The first of the files is the grammar.
fn show(files: &[(&str, &str)], arguments: &str, sample: &str) -> String {
    let folder = Folder::with(files);
    let mut command = folder.command(GLASSC);
    command
        .arg("show")
        .args(arguments.split(' '))
        .args([files[0].0, "--input", sample]);
    Outcome::of(&mut command, b"").success()
}

/// The value of `s: NUM NUM`, or why it has none.
fn translation(declarations: &str, action: &str, sample: &str) -> String {
    let grammar = format!("{declarations}\n%token NUM\n%%\ns: NUM NUM {{ {action} }} ;\n");
    let text = show(&[("a.y", &grammar)], "translate", sample);

    let failure = text
        .lines()
        .find_map(|line| line.split_once("`s → NUM NUM`"));
    let (_, outcome) = failure.or_else(|| text.split_once("\n  s  = ")).unwrap();
    outcome
        .lines()
        .next()
        .unwrap()
        .trim_start_matches([',', ' '])
        .to_owned()
}

#[test]
fn the_manual_has_real_output() {
    manual::check_page("grammars.md");
}

#[test]
fn each_line_and_node_leads_to_its_rule() {
    let mut client = Client::start(&[]);
    let document = client.open("a.grammar", EXPRESSION);
    let mut view = |more| client.request("glassc/view", with(document.at("E ->"), more));

    for name in ["grammar", "first", "lr0", "slr", "lalr", "lr1"] {
        let answer = view(json!({ "view": name }));
        let lines = answer["text"].as_str().unwrap().lines();
        let sources = lines.zip(answer["sources"].as_array().unwrap());

        let of_product = sources.filter(|(line, _)| line.contains("T * F"));
        let slices: Vec<_> = of_product
            .map(|(_, source)| document.slice(source))
            .collect();
        assert!(
            !slices.is_empty() && slices.iter().all(|&slice| slice == "T * F"),
            "{name}: {slices:?}"
        );
    }

    let automaton = view(json!({ "view": "slr" }));
    assert_eq!(document.slice(&automaton["nodes"][4]["source"]), "( E )");
    assert_eq!(
        automaton["summary"],
        json!({ "states": 12, "shiftReduce": 0, "reduceReduce": 0 })
    );
}

#[test]
fn a_big_automaton_shows_the_states_near_a_rule() {
    let rules: String = (0..30)
        .map(|n| format!("A{n} -> x{n} A{} y | z\n", n + 1))
        .collect();
    let folder = Folder::with(&[("a.grammar", &(rules + "A30 -> z\n"))]);
    let states = |options: &str| {
        let text = folder
            .glassc(&format!("show lalr a.grammar {options}"))
            .success();
        (
            text.lines().filter(|line| line.starts_with('I')).count(),
            text.contains("A20 → x20 A21 • y"),
        )
    };

    assert_eq!(states(""), (123, true));
    assert_eq!(states("--rule A20"), (7, true));
    assert_eq!(states("--rule A5"), (7, false));
}

#[test]
fn a_dense_picture_lists_the_transitions_that_it_does_not_draw() {
    let folder = Folder::with(&[("a.grammar", EXPRESSION)]);
    let answer: Value =
        serde_json::from_str(&folder.glassc("show lr1 a.grammar --format json").success()).unwrap();
    let dot = folder.glassc("show lr1 a.grammar --format dot").success();

    let nodes = answer["nodes"].as_array().unwrap();
    let edges: usize = nodes
        .iter()
        .map(|node| node["edges"].as_array().unwrap().len())
        .sum();
    let arrows = dot.matches(" -> ").count();
    assert_eq!([edges, arrows, dot.matches(" to I").count()], [38, 21, 17]);
}

#[test]
fn a_sample_without_a_lexer_spells_the_terminals() {
    let expression = [("a.grammar", EXPRESSION)];
    let letters = [("a.grammar", "S -> aSb | ε\n")];
    let aliases = [(
        "a.y",
        "%token LE \"<=\" NUMBER\n%%\ns: NUMBER \"<=\" NUMBER '<' ;\n",
    )];

    for sample in ["id+id", " 总和 * (x1) $", "id\r\n+\r\nid"] {
        assert!(
            verdict(&expression, "parse", sample).contains("accepted"),
            "{sample}"
        );
    }
    for sample in ["aabb", "a ab b #", "", "ε"] {
        assert!(
            verdict(&letters, "parse --method ll1", sample).contains("accepted"),
            "{sample}"
        );
    }
    for sample in ["1<=2.5<", "NUMBER LE NUMBER '<'"] {
        assert!(
            verdict(&aliases, "parse", sample).contains("accepted"),
            "{sample}"
        );
    }
}

const CALCULATOR: &str = "%define api.token.prefix {T_}\n%token VALUE\n%left '+'\n%%\n\
                          line: sum '\\n' ;\nsum: sum '+' sum { $$ = $1 + $3; } | VALUE ;\n";
const SCANNER: &str =
    "%%\n[0-9]+ return T_VALUE;\n\"/*\"[^*]*\"*/\"|\" \" ;\n[-+\\n] return yytext[0];\n";

#[test]
fn a_lexer_beside_the_grammar_scans_the_sample() {
    let files = [("parser.y", CALCULATOR), ("scanner.l", SCANNER)];
    let text = show(&files, "translate", "12 /* 加 */ + 30");
    assert!(
        text.contains("The tokens come from scanner.l.\nA line break was added"),
        "{text}"
    );
    assert!(text.contains("\n  line  = 42\n"), "{text}");

    let verdicts = ["1 + + 2", "1 - 2", "1 + 二"].map(|sample| verdict(&files, "parse", sample));
    expect![[r#"
        LALR(1): rejected at column 5: found `+`, but expected VALUE
        rejected: at column 3, scanner.l returns '-', which is no token of the grammar
        rejected: scanner.l stops at column 5: no rule of the lexer matches `二`"#]]
    .assert_eq(&verdicts.join("\n"));
}

#[test]
fn a_textbook_grammar_uses_a_lexer_only_if_that_gives_its_tokens() {
    let own = "%%\n[a-z]+|[0-9]+ return ID;\n[+*()] return *yytext;\n";
    let unrelated = "%%\n(a|b)*abb return 1;\n";

    let files = |lexer| [("a.grammar", EXPRESSION), ("b.l", lexer)];
    assert!(verdict(&files(own), "parse", "x*(12+y)").contains("accepted"));
    assert!(verdict(&files(unrelated), "parse", "id + id").contains("accepted"));
}

#[test]
fn a_parse_that_fails_says_where_and_why() {
    let expression = [("a.grammar", EXPRESSION)];
    let chain = [("a.y", "%nonassoc '<'\n%%\ne: e '<' e | 'x' ;\n")];
    let cycle = [("a.grammar", "S -> X\nA -> A | a\nX -> A\n")];

    let verdicts = [
        verdict(&expression, "parse", "id +\n) id"),
        verdict(&expression, "parse --method lr1", "(id"),
        verdict(&expression, "parse", "id ? id"),
        verdict(&expression, "parse --method ll1", "id"),
        verdict(&expression, "parse", &"x+".repeat(50_000)),
        verdict(&chain, "parse", "x<x<x"),
        verdict(&cycle, "parse", "a"),
    ];
    expect![[r#"
        LALR(1): rejected at line 2, column 1: found `)`, but expected one of (, id
        LR(1): rejected: the input ends too soon; expected one of +, *, )
        rejected: at column 4, `?` is no terminal of the grammar
        LL(1): stopped at column 1: on `id`, the table has a conflict: `E → E + T` or `E → T`
        LALR(1): stopped at column 80000: the parse passes the limit of 200000 steps
        LALR(1): rejected at column 4: %nonassoc forbids `<` here
        LALR(1): stopped at the end: the parser would reduce for ever, and never read `$`"#]]
    .assert_eq(&verdicts.join("\n"));
}

#[test]
fn a_translation_computes_as_c_does() {
    let double = "%define api.value.type {double}";
    let union = "%union { int whole; double real, other; }\n%type <whole> NUM\n%type <other> s";

    assert_eq!(translation("", "$$ = $1 / $2;", "7 2"), "3");
    assert_eq!(
        translation("", "$$ = -$1 % $2 - 1 - 2 * 3 << 1;", "7 4"),
        "-20"
    );
    assert_eq!(translation("", "$$ *= $2 ? 10 / $2 : 0x10;", "3 0"), "48");
    assert_eq!(
        translation(
            "",
            "if ($1 < $2) { abort(); } else $$ = pow($1, $2);",
            "3 2"
        ),
        "9"
    );
    assert_eq!(translation(double, "$$ = $1 / $2;", "7 2"), "3.5");
    assert_eq!(
        translation(
            "%{\ntypedef long YYSTYPE;\n%}",
            "$$ = $1 * $2;",
            "65536 65536"
        ),
        "4294967296"
    );
    assert_eq!(
        translation(union, "$$ = $1 / $2 + (double) $1 / $2;", "7 2"),
        "6.5"
    );
}

#[test]
fn a_translation_names_what_it_cannot_run() {
    let failures = [
        translation("", "$$ = $1 / $2;", "7 0"),
        translation("", "$$ = $1 * $2;", "65536 65536"),
        translation("", "$$ = add($1, $2);", "1 2"),
        translation("", "total = $1;", "1 2"),
        translation("", "$$ = $1++;", "1 2"),
        translation("", "$$ = $1;", "NUM NUM"),
        translation("%define api.value.type {struct node *}", "$$ = $2;", "1 2"),
    ];
    expect![[r#"
        it divides by zero.
        the result does not fit in `int`.
        has a call of `add`, and only arithmetic on `$$` and `$n` is run.
        has `total`, and only arithmetic on `$$` and `$n` is run.
        has `++`, and only arithmetic on `$$` and `$n` is run.
        `$1` has no value that is a number.
        has a value of type `struct node *`, and only arithmetic on `$$` and `$n` is run."#]]
    .assert_eq(&failures.join("\n"));
}

#[test]
fn a_mid_rule_action_reads_the_values_below_it() {
    let grammar = "%token NUM\n%%\ns: NUM[first] { $$ = $first * 10; } rest { $$ = $2 + $rest; } ;\n\
                   rest: NUM { $$ = $1 + $-1; } ;\n";
    assert!(show(&[("a.y", grammar)], "translate", "3 4").contains("\n  s  = 37\n"));
}
