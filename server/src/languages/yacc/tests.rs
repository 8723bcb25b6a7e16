use expect_test::expect;

use super::{parse, read};
use crate::languages::grammar::fixture::{
    after_action, check_examples, diagnostics, fixture, productions,
};

const CALCULATOR: &str = r#"%{
int yylex(void); /* %} */
%}
%union { int number; char *name; }
%token <number> NUM 300 "number"
%token <name> ID
%type <number> sum term
%left '+'
%%
lines: %empty | lines sum '\n' { printf("%d}\n", $2); } ;
sum[total]: sum[left] '+' term { $total = $left + $3; }
   | term
   ;
term: "number" | ID <number>{ $$ = 1; } '\012' { $$ = $2; } ;
%%
int main(void) { return yyparse(); }
"#;

#[test]
fn aliases_characters_and_mid_rule_actions_are_read_as_bison_reads_them() {
    assert_eq!(diagnostics(CALCULATOR), "");
    expect![[r#"
        lines → ε
        lines → lines sum '\n'
        sum → sum '+' term
        sum → term
        term → NUM
        $@1 → ε
        term → ID $@1 '\n'
    "#]]
    .assert_eq(&productions(CALCULATOR));
}

#[test]
fn old_spellings_and_declarations_among_the_rules_are_read() {
    let text =
        "%pure_parser %term A %binary B %name-prefix=\"x\"\n%%\ns: A B t\n%token C;\nt: C; | ;;";
    assert_eq!(diagnostics(text), "");
    expect![[r#"
        s → A B t
        t → C
        t → ε
    "#]]
    .assert_eq(&productions(text));
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let saved = format!("\u{feff}/* 计算器 */\n{}", CALCULATOR.trim_end()).replace('\n', "\r\n");
    assert_eq!(diagnostics(&saved), "");
    assert_eq!(productions(&saved), productions(CALCULATOR));
}

#[test]
fn any_damaged_text_is_the_text_of_its_tree() {
    let mut random = fastrand::Rng::with_seed(1);
    let debris = [
        "{", "}", "%", "%%", "'", "\"", "<", "[", ":", "|", ";", "$", "\\", "/*", "中", "%prec",
        "%{",
    ];

    for _ in 0..1500 {
        let mut text = CALCULATOR.to_owned();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..4));
            text.replace_range(start..end, debris[random.usize(..debris.len())]);
        }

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
fn one_mistake_gives_one_error() {
    let mistakes = [
        ("%}\n%union", "\n%union"),
        ("%token <name>", "%tokn <name>"),
        ("<name> ID", "<name ID"),
        ("%left '+'", "%left '+"),
        ("%left '+'", "%left +'"),
        ("%%\nlines", "lines"),
        ("%%\nint main", "int main"),
        ("term: \"number\"", "term \"number\""),
        ("term: \"number\"", "term： \"number\""),
        ("$3; }", "$3;"),
        ("{ $total", "$total"),
        ("$3; }", "$3; } }"),
        ("term { $total", "term = { $total"),
        ("| term\n", "| term /* \n"),
        ("$$ = $2;", "$.n = $2;"),
        ("\"%d}\\n\"", "\"%d\\n"),
        ("'\\012'", "'ab'"),
        ("| term\n", "| trem\n"),
    ];

    let shown = mistakes.map(|(right, wrong)| {
        let shown = diagnostics(&CALCULATOR.replacen(right, wrong, 1));
        let errors: Vec<&str> = shown
            .lines()
            .filter(|line| line.starts_with("error"))
            .collect();
        assert_eq!(errors.len(), 1, "{wrong}: {shown}");
        format!("{}\n", errors[0])
    });
    expect![[r#"
        error syntax «%{»: this `%{` has no `%}`
        error syntax «%tokn»: there is no directive `%tokn`; did you mean `%token`?
        error syntax «<name»: this `<` has no `>`
        error syntax «'+»: this `'` is not closed on its line
        error syntax «'»: this `'` is not closed on its line
        error syntax «lines»: expected `%%` before the rules, but found `lines`
        error syntax «int»: expected `:` after `int`
        error syntax «term»: expected `:` after `term`
        error bad-character «：»: `：` only looks like `:`
        error syntax «{»: this `{` has no `}`
        error syntax «$»: expected a symbol, an action, `|` or `;`, but found `$`
        error syntax «}»: expected a symbol, an action, `|` or `;`, but found `}`
        error syntax «=»: bison takes no `=` before an action; remove it
        error syntax «/*»: this comment has no `*/`
        error bad-reference «$.»: expected `$`, a number or a name before the dot, as in `$$.value`
        error syntax «"»: this `"` is not closed on its line
        error bad-literal «'ab'»: a character literal holds one ASCII character; declare a `%token` for more
        error undeclared «trem»: `trem` is undefined: it has no rule, and is not declared as a `%token`; did you mean `term`?
    "#]].assert_eq(&shown.concat());
}

#[test]
fn references_must_stand_for_a_typed_value() {
    let shown = diagnostics(
        "
        %token <n> NUM
        %type <n> a b c
        %type <s> d
        %%
        a: NUM '+' b { $$ = $4; }
         | '(' { $3; $$; } c { $$ = $1 + $2; } ;
        b: NUM NUM d[text] { $$ = $NUM + $d + $e; } ;
        c: d | ';' ;
        d: ;
        ",
    );
    expect![[r#"
        error bad-reference «$4»: `$4` is out of range: the rule has only 3 symbols
        error bad-reference «$3»: `$3` is out of range: the rule has only 1 symbol before this action
        error untyped-value «$$»: `$$` has no type; write `$<…>$`
        error untyped-value «$1»: `$1` has no type; declare one with `%type <…> '('`
        error untyped-value «$2»: `$2` has no type; write `$<…>2`
        error bad-reference «$NUM»: `$NUM` could be `$1` or `$2`; label one, as in `NUM[left]`
        error bad-reference «$d»: `$d` is hidden by a label; write `$text`
        error bad-reference «$e»: `$e` names no symbol of this rule
        warning default-action «d»: `c` has the type `<n>`, but the default action `$$ = $1` gives it a `<s>`
        warning default-action «';'»: `c` has the type `<n>`, but the default action `$$ = $1` copies `';'`, which has no type
        warning default-action «:»: `d` has the type `<s>`, but this empty alternative has no action to give it a value
    "#]].assert_eq(&shown);
}

#[test]
fn declarations_must_agree() {
    let shown = diagnostics(
        "
        %define lr.typ lalr
        %define api.pure maybe
        %token A 300 B 300
        %left A
        %right A
        %%
        s: A B %empty | %prec C ;
        ",
    );
    expect![[r#"
        error bad-declaration «%define lr.typ lalr»: there is no option `lr.typ`; did you mean `lr.type`?
        error bad-declaration «%define api.pure maybe»: `api.pure` must be one of `true`, `false`, `full`
        error redefined «300»: `B` has the number 300, which `A` has too
        error redefined «A»: `A` already has a precedence
        error bad-declaration «%empty»: this alternative has symbols, so it is not `%empty`
        warning undeclared «%prec C»: `%prec C` gives no precedence: no `%left`, `%right`, `%nonassoc` or `%precedence` names that token
    "#]].assert_eq(&shown);
}

#[test]
fn expect_silences_exactly_its_number_of_conflicts() {
    let with = |declaration: &str| {
        let shown = diagnostics(&format!(
            "{declaration}\n%%\ns: 'i' s | 'i' s 'e' s | 'x' ;"
        ));
        let starts = shown
            .lines()
            .filter_map(|line| Some(line.split_once(" «")?.0.to_owned()));
        starts.collect::<Vec<_>>()
    };

    assert_eq!(with(""), ["warning conflict"]);
    assert_eq!(with("%expect 1"), [""; 0]);
    assert_eq!(
        with("%expect 0"),
        ["error expected-conflicts", "warning conflict"]
    );
    assert_eq!(
        with("%expect 2"),
        ["error expected-conflicts", "warning conflict"]
    );
}

#[test]
fn the_type_of_the_parser_decides_its_conflicts() {
    let rules = "%%\ns: 'a' a 'd' | 'b' b 'd' | 'a' b 'e' | 'b' a 'e' ;\na: 'c' ;\nb: 'c' ;";

    expect![[r#"
        warning conflict «'c'»: reduce/reduce conflict: in state 6, on `'d'`, the parser can reduce by `a → 'c'` or reduce by `b → 'c'` (also on `'e'`)
        example for first reduction: 'a' 'c' • 'd'
          [s → 'a' [a → 'c' •] 'd']
        example for second reduction: 'b' 'c' • 'd'
          [s → 'b' [b → 'c' •] 'd']
        warning useless-rule «'c'»: the parser never reduces by `b → 'c'`: each of its conflicts is settled against it
    "#]].assert_eq(&diagnostics(rules));
    assert_eq!(diagnostics(&format!("%define lr.type ielr\n{rules}")), "");
    assert_eq!(
        diagnostics(&format!("%define lr.type canonical-lr\n{rules}")),
        ""
    );
    assert_eq!(
        diagnostics(&format!("%glr-parser %expect-rr 2\n{rules}")),
        ""
    );
}

#[test]
fn the_example_of_a_precedence_fix_is_true() {
    check_examples("server/src/languages/yacc/precedence.rs", "Make `'+'` left");
}

#[test]
fn precedence_fixes_settle_a_conflict_or_are_refused() {
    let operators = "%left '+' // sums\n%%\ne: e '+' e\n | $0e '*' e\n | 'n' ;\n";
    let dangling = "%%\ns: $0'i' s\n | 'i' s 'e' s | 'x' ;\n";
    let empty = "%%\ns: a 'x' 'y' | 'x' 'z' ;\na: $0%empty ;\n";

    let mut shown = String::new();
    for (title, text) in [
        ("Let `'*'` bind tighter", operators),
        ("Put", operators),
        ("Let `'e'` bind tighter", dangling),
        ("Let `'i'` bind tighter", dangling),
        ("Shift", empty),
        ("Reduce", empty),
    ] {
        let outcome = after_action(title, text);
        shown += &outcome.unwrap_or_else(|reason| format!("refused: {reason}\n"));
    }
    expect![[r#"
        %left '+' // sums
        %left '*'
        %%
        e: e '+' e
         | e '*' e
         | 'n' ;
        %left '+' '*' // sums
        %%
        e: e '+' e
         | e '*' e
         | 'n' ;
        %precedence 'i'
        %precedence 'e'
        %%
        s: 'i' s
         | 'i' s 'e' s | 'x' ;
        refused: the parser would never use `s → 'i' s 'e' s`
        %precedence PREFER_SHIFT
        %precedence 'x'
        %%
        s: a 'x' 'y' | 'x' 'z' ;
        a: %empty %prec PREFER_SHIFT ;
        refused: this conflict is not known to be an ambiguity, so reducing may lose sentences
    "#]]
    .assert_eq(&shown);
}

#[test]
fn an_undefined_symbol_is_corrected_or_declared() {
    let text = "%token NAME\n%%\ns: NAME $0NAEM ;";
    assert_eq!(
        after_action("Change", text).unwrap(),
        "%token NAME\n%%\ns: NAME NAME ;"
    );
    assert_eq!(
        after_action("Declare", text).unwrap(),
        "%token NAME\n%token NAEM\n%%\ns: NAME NAEM ;"
    );
}

#[test]
fn completion_follows_the_place() {
    let labels = |text: &str| {
        let (fixture, language) = fixture(text);
        let completions = language.completions(fixture.file(), fixture.cursor());
        let items = completions.map(|list| list.items).unwrap_or_default();
        items
            .iter()
            .map(|item| item.label.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };

    assert_eq!(labels("%token NUM NAME X\n%%\ns: NA$0 ;"), "NAME");
    assert_eq!(labels("%token A\n%left B\n%%\ns: A %prec $0 ;"), "B");
    assert_eq!(labels("%tok$0\n%%\ns: ;"), "%token %token-table");
    assert_eq!(
        labels("%define lr.type $0\n%%\ns: ;"),
        "lalr ielr canonical-lr"
    );
    assert_eq!(
        labels("%union { int n, m[2]; }\n%token <$0\n%%\ns: ;"),
        "m n"
    );
    assert_eq!(labels("%%\ns: 'a'[x] 'b' { f($$0); } 'c' ;"), "$$ $1 $x $2");
    assert_eq!(labels("%%\ns: later ;\nla$0"), "later");
    assert_eq!(labels("%token A\n%%\ns: A { A$0 } ;"), "");
    assert_eq!(labels("%token A\n%%\ns: A /* A$0 */ ;"), "");
}
