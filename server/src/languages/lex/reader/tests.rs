use fastrand::Rng;

use crate::languages::lex::fixture::{diagnostics, scanned};

const LEXER: &str = r#"/* 词法分析器 */
%top{
#include <stdio.h>
}
%{
static int depth;
%}
    static int indented;
#line 10 "other.l"
%option noyywrap stack prefix="calc"
%e 2000
%start WORDS
%x COMMENT
DIGIT[0-9]
two-digits  {DIGIT}{2}
UNUSED      (((
%%
    int local;
%{
    local = 0;
%}
{two-digits}    |
{DIGIT}         { /* } */ puts("}");
                  return NUM; }
    /* between the rules */
"/*"            %{ BEGIN(COMMENT); %}
<COMMENT>{ /* a scope */
    "*/"        BEGIN(INITIAL);
    <WORDS>.
}
<*>(?x: a   /* spaces do not count */
        b ) return '}';
<WORDS,
 COMMENT><<EOF>> yyterminate();
%%
int main(void) { return 0; }
"#;

#[test]
fn all_forms_of_a_line_are_read() {
    assert_eq!(diagnostics(LEXER), "");
    assert_eq!(
        scanned(LEXER, "123/*x*/ab"),
        "NUM«12» NUM«3» Skipped«/*» Skipped«x» Skipped«*/» '}'«ab»"
    );
}

#[test]
fn a_file_as_windows_saves_it_means_the_same() {
    let saved = format!("\u{feff}{}", LEXER.replace('\n', "\r\n"));
    let tree = super::read(&saved);
    let kinds = |text: &str| {
        let tokens = super::read(text).tokens();
        Vec::from_iter(
            tokens
                .map(|token| token.kind)
                .filter(|kind| !kind.is_trivia()),
        )
    };

    assert_eq!(tree.diagnostics, []);
    assert_eq!(kinds(&saved), kinds(LEXER));
    assert_eq!(super::read("%%\na return 1;").diagnostics, []);
}

#[test]
fn any_text_gives_a_tree_with_that_text() {
    let characters: Vec<char> = LEXER.chars().collect();
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut damaged = characters.clone();
        for _ in 0..rng.usize(1..20) {
            let place = rng.usize(..damaged.len());
            damaged[place] = rng.choice(&characters).copied().unwrap();
        }

        let text: String = damaged[..rng.usize(damaged.len() / 2..=damaged.len())]
            .iter()
            .collect();
        assert_eq!(super::read(&text).root().to_string(), text, "seed {seed}");
        diagnostics(&text);
    }
}

#[test]
fn one_mistake_gives_one_error() {
    let mistakes = [
        (
            "D [0-9]\n{D}+ return 1;\n\"a\" return 2;\n",
            "{D}+ return 1;",
        ),
        ("%{\n#include <a.h>\n#include <b.h>\n%%\na ;\n", "%{"),
        (
            "#include <a.h>\n#include <b.h>\n%}\n%%\na ;\n",
            "#include <a.h>",
        ),
        ("// a comment\n%%\na ;\n", "// a comment"),
        ("%x A, B\n%%\n<B>a ;\n", ","),
        ("%x\n%%\n", "%x"),
        ("%token A\n%%\n", "%token A"),
        ("%option noyywarp\n%%\n", "noyywarp"),
        ("%option prefix=calc\n%%\n", "prefix"),
        ("%option c++ reentrant\n%%\n", "reentrant"),
        ("D\n%%\n{D} ;\n", "D"),
        ("D a\nD b\n%%\n", "D"),
        ("D [0-9] /* digit */\n%%\n{D} ;\n{D}+ ;\n", " /* digit */"),
        ("%%\na ;\n/* one\n   two */\nb ;\n", "/*"),
        ("%%\na { f();\n    g();\nb { h(); }\n", "{"),
        ("%%\na f();\n    g();\n    h();\n}\nb ;\n", "("),
        ("%%\na f(); // it's a letter\nb ;\n", "'"),
        ("%x A\n%%\n<A>{\na |\n}\nb ;\n", "|"),
        ("%x A\n%%\n<A>{\na ;\n", "{"),
        ("%x A\n%%\n<A> {\na ;\n}\n", "<A>"),
        ("%x A B\n%%\n<A, B>{\na ;\n}\n", " "),
        ("%%\n<= return LE;\na ;\n", "="),
    ];

    for (text, underlined) in mistakes {
        let found = diagnostics(text);
        assert_eq!(found.lines().count(), 1, "{text}{found}");
        assert!(found.starts_with("Error"), "{text}{found}");
        assert!(found.contains(&format!("«{underlined}»")), "{text}{found}");
    }
}
