//! Random yacc files. They use most of bison's syntax, and many have a mistake.

use fastrand::Rng;

const TOKENS: [&str; 8] = ["A", "B", "C", "'+'", "'\\n'", "\"b\"", "\"<=\"", "error"];
const NONTERMINALS: [&str; 3] = ["s", "t", "u.v"];

const DECLARATIONS: [&str; 22] = [
    "%left '+' A",
    "%right C",
    "%nonassoc \"<=\"",
    "%precedence \"b\"",
    "%binary '\\012'",
    "%type <n> s t",
    "%type <n> A B",
    "%nterm <m> u.v",
    "%union { int n; char *m; }",
    "%term D 0",
    "%token E 43",
    "%start t",
    "%start s t",
    "%expect 0",
    "%expect 1",
    "%glr-parser %expect-rr 1",
    "%no-default-prec",
    "%define lr.type canonical-lr",
    "%define api.pure full",
    "%code requires { char c = '}'; }",
    "%destructor { free($$); } <*> t",
    "%{ /* %} */ %}",
];

const VALUES: [&str; 12] = [
    "$$", "$1", "$1", "$2", "$3", "$0", "$<n>1", "$t", "$x", "$[u.v]", "@1", "\"$9}\"",
];

const ANNOTATIONS: [&str; 5] = ["%prec '+'", "%prec C", "%empty", "%expect 1", "%dprec 1"];

/// What a slip of the finger may leave in a file.
const DEBRIS: [&str; 14] = [
    "", "", "", ";", "|", ":", "{", "}", "'", "%%", "<n>", "1", "x", "%token",
];

pub(super) fn file(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut text = "%token A B \"b\" C\n".to_owned();
    for _ in 0..random.usize(..4) {
        text += &format!("{}\n", pick(&mut random, &DECLARATIONS));
    }

    text += "%%\n";
    for head in NONTERMINALS {
        let count = random.usize(1..=3);
        let alternatives: Vec<String> = (0..count).map(|_| alternative(&mut random)).collect();
        let end = pick(&mut random, &[" ;", " ;", ""]);
        text += &format!("{head} : {}{end}\n", alternatives.join("\n  | "));
    }

    if random.u8(..4) == 0 {
        damaged(&mut random, &text)
    } else {
        text
    }
}

fn alternative(random: &mut Rng) -> String {
    let mut elements = Vec::new();
    for _ in 0..random.usize(..4) {
        elements.push(match random.u8(..20) {
            0..12 => pick(random, &TOKENS).to_owned(),
            12..18 => pick(random, &NONTERMINALS).to_owned(),
            18 => format!("{}[x]", pick(random, &TOKENS)),
            _ => action(random),
        });
    }

    if random.u8(..12) == 0 {
        elements.push(pick(random, &ANNOTATIONS).to_owned());
    }
    if random.u8(..8) == 0 {
        elements.push(action(random));
    }
    elements.join(" ")
}

fn action(random: &mut Rng) -> String {
    format!("{{ f({}); }}", pick(random, &VALUES))
}

/// The text with one word replaced or removed.
fn damaged(random: &mut Rng, text: &str) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    let place = random.usize(..words.len());
    words[place] = pick(random, &DEBRIS);
    words.join(" ")
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}
