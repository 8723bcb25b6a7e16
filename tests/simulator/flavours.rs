//! `glassc compile --flavour`: what it writes behaves as the program does on the interpreter.

use crate::support::{Folder, manual};

const WITH_INPUT: &str = r#"
int table[300] = {1, 2, 3};
float reals[4];
int main() {
    table[299] = getint();
    putarray(getarray(table), table);
    putfarray(getfarray(reals), reals);
    putfloat(getfloat() / 3);
    putf("\n%d, %c\n", table[299], getch());
    return table[2] + 40;
}"#;

const WITHOUT_INPUT: &str = r#"
#include <stdio.h>
const char *names[] = {"plain", "\"quoted\"\t", "两"};
static int add(int n) {
    switch (n) {
    case 0: puts(names[0]); break;
    case 1: putchar('x');
    case 2: return printf("%12s|%04d|", names[n], -n);
    case 3: printf("%x %lu%%\n", -n, 77ul); break;
    case 4: return 9;
    }
    return n;
}
int main(void) {
    int sum = 0;
    for (volatile int n = 0; n < 6; n++) sum += add(n);
    return sum;
}"#;

fn check(name: &str, program: &str, flags: &str) {
    const INPUT: &str = "-12\n2 7 8\n2 0x1.8p-140 -2.5e3\n.1!";

    let folder = Folder::with(&[(name, program)]);
    folder
        .glassc(&format!("compile {name} {flags} -o a.s"))
        .success();

    let [simulated, interpreted] = ["a.s", name].map(|file| {
        let outcome = folder.glassc_with_input(&format!("run {file}"), INPUT);
        (outcome.stdout, outcome.stderr, outcome.status)
    });
    assert_eq!(simulated, interpreted, "{flags}");
}

#[test]
fn a_file_for_rars_has_the_sysy_library() {
    check("a.sy", WITH_INPUT, "--flavour rars");
    check("a.sy", WITH_INPUT, "--flavour rars --target rv64 -O2");
}

#[test]
fn a_file_for_venus_has_strings_pointers_and_jump_tables() {
    check("a.c", WITHOUT_INPUT, "--flavour venus");
}

#[test]
fn the_examples_of_the_manual_are_true() {
    manual::check_page("assembly.md");
}
