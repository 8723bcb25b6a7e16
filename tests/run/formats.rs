//! Generated calls of `printf`, `scanf` and `strtod` give on the interpreter what they give with
//! glibc.

use fastrand::Rng;

use crate::support::qemu::RV64;
use crate::support::{Folder, seeds};

const CALLS_OF_EACH_KIND: usize = 150;

const PRELUDE: &str = r#"#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static _Alignas(16) unsigned char first[256], second[256];
static int taken;
static void start(void) { memset(first, 0, 32), memset(second, 0, 32), taken = -1, errno = 0; }
static void finish(long result) {
    printf(" -> %ld, taken %d, ", result, taken);
    for (int i = 0; i < 32; i++) printf("%x.%x ", first[i], second[i]);
    putchar('\n');
}
"#;

const INTEGERS: &str =
    "0 1 -1 7 255 -128 65536 2147483647 -2147483647 123456789012 -9223372036854775807";
const REALS: &str = "0.0 -0.0 0.5 1.5 2.5 -0.1 9.9999995 100000.0 1e-5 123456789.125 1e22 1.7e308 5e-324 0x1.fffffffffffffp0 \
    (double)INFINITY (double)NAN";
/// Texts to read are made of these.
const FRAGMENTS: [&str; 32] = [
    "0",
    "1",
    "7",
    "9",
    "42",
    "0x",
    "0X1",
    "x",
    "f",
    "e",
    "E+",
    "p",
    "p-",
    ".",
    ".",
    "-",
    "+",
    " ",
    " ",
    "\\n",
    "%",
    ",",
    "inf",
    "inity",
    "nan",
    "(a)",
    "z",
    "99999999999999999999",
    "4294967296",
    "e-320",
    "e400",
    "]",
];

fn one_of<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn word_of<'a>(random: &mut Rng, words: &'a str) -> &'a str {
    one_of(random, &Vec::from_iter(words.split_whitespace()))
}

/// The modifier and the letter of a conversion, and an argument for it.
struct Printable {
    conversion: String,
    argument: String,
}

fn printable(random: &mut Rng) -> Printable {
    let (conversion, argument) = match random.u8(..10) {
        0..3 => {
            let modifier = one_of(random, &["", "hh", "h", "l", "ll", "z", "j", "t"]);
            let ty = if matches!(modifier, "" | "h" | "hh") {
                "int"
            } else {
                "long"
            };
            let letter = word_of(random, "d i u o x X b");
            (
                format!("{modifier}{letter}"),
                format!("({ty}){}", word_of(random, INTEGERS)),
            )
        }
        3..7 => {
            let modifier = one_of(random, &["", "", "l", "L"]);
            let ty = if modifier == "L" {
                "long double"
            } else {
                "double"
            };
            let letter = word_of(random, "f F e E g G a A");
            (
                format!("{modifier}{letter}"),
                format!("({ty}){}", word_of(random, REALS)),
            )
        }
        _ => {
            let (conversion, arguments) = [
                ("s", r#""" "a" "several""#),
                ("ls", r#"L"" L"wide" L"caf\xe9""#),
                ("c", "'a' 353"),
                ("lc", "L'w' 0x4e2d"),
                ("p", "(void*)0 (void*)0xbeef"),
            ][random.usize(..5)];
            (conversion.into(), word_of(random, arguments).into())
        }
    };
    Printable {
        conversion,
        argument,
    }
}

fn layout(random: &mut Rng) -> String {
    let flags: String = "-+ #0'".chars().filter(|_| random.u8(..4) == 0).collect();
    let width = one_of(random, &["", "", "1", "5", "12", "30"]);
    let precision = one_of(random, &["", "", ".", ".0", ".1", ".3", ".17"]);
    format!("{flags}{width}{precision}")
}

fn print_call(random: &mut Rng) -> String {
    let [first, second] = [printable(random), printable(random)];
    let count = random.i32(-9..10);
    let layout = layout(random);
    let one = first.conversion;
    let two = second.conversion;
    let format = if random.u8(..3) == 0 {
        format!("[%3$*2${two}|%1${layout}{one}|%3$.*2${two}]")
    } else {
        format!(
            "[%{layout}{one}|%%|%{}{two}]",
            one_of(random, &["*", ".*", "0*"])
        )
    };
    format!(
        r#"finish(printf("{format}", {}, {count}, {}));"#,
        first.argument, second.argument
    )
}

fn text(random: &mut Rng) -> String {
    (0..random.u8(..7))
        .map(|_| one_of(random, &FRAGMENTS))
        .collect()
}

fn scan_call(random: &mut Rng) -> String {
    let conversions =
        "d d i u o x hhd hd ld lu lli f f lf lg La c s ls lc [0-9] [^,] []x-] l[a-z] p";
    let mut conversion = |position: &str| {
        let before = one_of(random, &["", "", "", " ", ",", "%%", "%*d", "%*c"]);
        let width = one_of(random, &["", "", "", "1", "2", "3", "5"]);
        format!("{before}%{position}{width}{}", word_of(random, conversions))
    };
    let format = match conversion("") + &conversion("") {
        plain if plain.len() % 4 != 0 => plain + "%n",
        _ => conversion("2$") + &conversion("1$") + "%3$n",
    };
    format!(
        r#"finish(sscanf("{}", "{format}", first, second, &taken));"#,
        text(random)
    )
}

fn conversion_call(random: &mut Rng) -> String {
    let radix = word_of(random, "0 2 8 10 16 36");
    let store = match random.u8(..4) {
        0 => format!("*(long *)first = strtol(text, &end, {radix})"),
        1 => format!("*(long *)first = strtoul(text, &end, {radix})"),
        // A NaN's payload is not kept.
        2 => r#"printf("%a", strtod(text, &end))"#.into(),
        _ => r#"printf("%a", strtof(text, &end))"#.into(),
    };
    format!(
        r#"{{ char *text = "{}", *end; {store}; taken = end - text; finish(errno); }}"#,
        text(random)
    )
}

#[test]
fn generated_formats_give_what_glibc_gives() {
    if !RV64.is_installed() {
        return;
    }

    for seed in seeds(0..2) {
        let mut random = Rng::with_seed(seed);
        let calls: Vec<_> = (0..CALLS_OF_EACH_KIND)
            .flat_map(|_| [print_call, scan_call, conversion_call])
            .map(|call| call(&mut random))
            .collect();
        let body: String = calls
            .iter()
            .map(|call| format!("start(); {call}\n"))
            .collect();
        let folder = Folder::with(&[("a.c", &format!("{PRELUDE}int main(void) {{\n{body}}}\n"))]);

        let ours = folder.glassc("run a.c").success();
        let glibcs = RV64.link_and_run(&folder, "-fno-builtin a.c", "").success();
        let differences: Vec<_> = (calls.iter().zip(ours.lines().zip(glibcs.lines())))
            .filter(|(_, (ours, glibcs))| ours != glibcs)
            .map(|(call, (ours, glibcs))| format!("{call}\n  ours  {ours}\n  glibc {glibcs}\n"))
            .collect();
        assert!(
            differences.is_empty(),
            "seed {seed}:\n{}",
            differences.concat()
        );
        assert_eq!(ours.lines().count(), calls.len());
    }
}
