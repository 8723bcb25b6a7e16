//! Random lexers over a few letters, whose scanners print what they match.

use fastrand::Rng;

/// A scanner whose matches consume nothing is stopped after this many tokens.
pub(super) const MAX_TOKENS: usize = 300;

const CONDITIONS: [&str; 3] = ["INITIAL", "SHARED", "ALONE"];
const LETTERS: [&str; 9] = ["a", "a", "b", "b", "c", "A", r"\n", r"\x62", r"\141"];
const CLASSES: [&str; 12] = [
    ".",
    "[ab]",
    "[^a]",
    "[a-c]",
    r"[^b\n]",
    "[[:upper:]]",
    "[[:^alpha:]]",
    "[a-c]{-}[b]",
    "[^a]{-}[^b]",
    "[a]{+}[A-C]",
    "[^a]{+}[b]",
    "[]c-]",
];

pub(super) fn lexer(rng: &mut Rng) -> String {
    let mut text = String::from("%option noyywrap stack\n%s SHARED\n%x ALONE\n");
    if rng.u8(..5) == 0 {
        text += "%option case-insensitive\n";
    }
    text += "%{\nenum { T0 = 300, T1, T2, T3, T4, T5, T6, T7 };\nvoid show(int token);\n%}\n";
    text += &format!("D0 {}\n", pattern(rng, 1, 0));
    text += &format!("D1 {}\n%%\n", pattern(rng, 1, 1));

    let count = rng.usize(1..8);
    for number in 0..count {
        let rule = rule(rng, number, number + 1 < count, text.ends_with("|\n"));
        text += &match rng.u8(..8) {
            0 if !rule.ends_with("|\n") && !text.ends_with("|\n") => {
                format!("<{}>{{\n  {rule}}}\n", pick(rng, &CONDITIONS))
            }
            _ => rule,
        };
    }
    text + "%%\n" + &main_function()
}

/// It prints each token as the `scan` view does. flex's default rule prints a line too.
fn main_function() -> String {
    format!(
        r#"void show(int token) {{
    putchar('"');
    for (int i = 0; i < yyleng; i++) printf(yytext[i] == '\n' ? "\\n" : "%c", yytext[i]);
    if (token) printf("\" T%d\n", token - T0); else puts("\" (no");
}}
int main(void) {{
    for (int count = 0, token; count < {MAX_TOKENS} && (token = yylex()); count++) show(token);
}}
"#
    )
}

fn rule(rng: &mut Rng, number: usize, has_next: bool, follows_bar: bool) -> String {
    let conditions = [
        "",
        "",
        "",
        "",
        "<*>",
        "<SHARED>",
        "<ALONE>",
        "<INITIAL,ALONE>",
    ];
    let mut text = pick(rng, &conditions).to_owned();
    text += pick(rng, &["", "", "", "", "^"]);
    text += &pattern(rng, 2, 2);

    match rng.u8(..8) {
        // After a `|`, flex 2.6.4 does not note whether a rule with `$` ends a line.
        0 if !follows_bar => text += "$",
        1 => text += &format!("/{}", pattern(rng, 1, 2)),
        _ => {}
    }

    let condition = pick(rng, &CONDITIONS);
    let action = match rng.u8(..16) {
        0 | 1 if has_next => "|".into(),
        2..=5 => format!("{{ BEGIN({condition}); return T{number}; }}"),
        6 => format!(
            "{{ yy_push_state({condition}); yy_push_state(ALONE); yy_pop_state(); return T{number}; }}"
        ),
        7 => "REJECT;".into(),
        8 => format!("{{ yymore(); return T{number}; }}"),
        9 => format!("{{ yyless(0); BEGIN({condition}); return T{number}; }}"),
        _ => format!("return T{number};"),
    };
    format!("{text} {action}\n")
}

/// It may use the first `definitions` of `D0` and `D1`.
fn pattern(rng: &mut Rng, depth: usize, definitions: usize) -> String {
    let mut text = String::new();
    for index in 0..rng.usize(1..4) {
        if index > 0 && rng.u8(..4) == 0 {
            text += "|";
        }

        text += &match rng.u8(..12) {
            0 | 1 if depth > 0 => {
                let opening = pick(rng, &["(", "(", "(", "(?i:", "(?s:", "(?-i:"]);
                format!("{opening}{})", pattern(rng, depth - 1, definitions))
            }
            2 if definitions > 0 => format!("{{D{}}}", rng.usize(..definitions)),
            3 => format!("\"{}{}\"", pick(rng, &LETTERS), pick(rng, &LETTERS)),
            4..=6 => pick(rng, &CLASSES).into(),
            _ => pick(rng, &LETTERS).into(),
        };
        if rng.u8(..3) == 0 {
            text += pick(rng, &["*", "+", "+", "?", "{2}", "{1,}", "{0,2}"]);
        }
    }
    text
}

pub(super) fn sample(rng: &mut Rng) -> String {
    let letters = ["a", "a", "a", "b", "b", "b", "c", "A", "B", "\n"];
    (0..rng.usize(1..40)).map(|_| pick(rng, &letters)).collect()
}

/// `lexer`, with one of its characters replaced by a sign, or with a sign before it.
pub(super) fn damaged(rng: &mut Rng, lexer: &str) -> String {
    let end = lexer.rfind("%%").unwrap();
    let place = rng.usize(..end);
    let signs = b"\n\n  \"'%()*+,-/<>?[\\]^${|}1x";

    let sign = char::from(signs[rng.usize(..signs.len())]);
    format!(
        "{}{sign}{}",
        &lexer[..place],
        &lexer[place + rng.usize(..2)..]
    )
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}
