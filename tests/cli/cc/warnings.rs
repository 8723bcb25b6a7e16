//! `-Werror` must promote what gcc promotes, under the same names, and nothing else.

use std::collections::BTreeSet;

use super::{GCC, tool};
use crate::support::{Folder, has_tools};

/// One mistake on each line, of those that both compilers report.
const SHARED: &str = r#"
#warning careful
#ifdef A B
#endif
int printf(const char *, ...); void *memset(void *, int, unsigned long); void put(int);
__attribute__((deprecated)) void old(void);
enum colour { RED, BLUE };
static void unused_function(void) {}
static implicit; int use_implicit(void) { return implicit; }
void f1(void) { int unused; }
void f2(void) { int set; set = 1; }
void f3(int unused) {}
void f4(int n) { n == 1; }
int f5(void) { int n; return n; }
int f6(int n) { if (n) return 1; }
int f7(int n) { return f7(n) + 1; }
int f8(int n) { return n / 0; }
void f9(void) { printf("%s", 1); }
void g1(void) { printf("a", 1); }
void g2(int n) { if (n = 1) put(n); }
int g3(int n) { return n & 4 == 4; }
int *g4(void) { int n = 0; return &n; }
void g5(int n) { if (n); }
int g6(char *text) { return text == "a"; }
int g7(int all[4]) { return sizeof all + *all; }
void g8(long **rows) { long *all = *rows; memset(all, 0, sizeof all); }
int g9(int n) { return n << 40; }
int h1(int n) { return n << -1; }
void h2(int *all, int i) { all[i] = i++; }
int h3(char letter) { return letter == -1; }
void h4(enum colour colour) { switch (colour) { case RED: put(1); } }
void h5(void) { old(); }
void h6(void) { undeclared(); }
char *h7(const char *text) { return text; }
int *h8(long n) { return n; }
int *h9(long *n) { return n; }
int *i1(unsigned *n) { return n; }
int i2(int *a, long *b) { return a == b; }
void i3(int n) {
    if (n)
        put(1);
        put(2);
}
"#;

/// Only glassc has something to say about these.
const ONLY_GLASSC: &str = r#"
int get(void); void put(int);
int dead_store(void) { int n = get(); n = get(); return n; }
int unreachable(void) { return 1; put(2); }
int known_divisor(int n) { int zero = 3; zero -= 3; return n / zero; }
int passed_on(void) { int n; if ((n = get()) < 0) return 1; return 0; }
int maybe(int n) { int value; if (n) value = get(); return value; }
#pragma GCC diagnostic push
_Pragma("GCC diagnostic ignored \"-Wunused-variable\"")
void silenced(void) { int unused; }
#pragma GCC diagnostic pop
"#;

/// The flags in brackets after the messages, such as `-Werror=format`.
fn tags(messages: &str) -> BTreeSet<&str> {
    let tagged = messages.lines().filter_map(|line| line.strip_suffix(']'));
    tagged
        .filter_map(|line| Some(line.rsplit_once(" [")?.1.trim_end_matches('=')))
        .collect()
}

#[test]
fn the_same_flags_give_the_same_warnings_and_errors() {
    if !has_tools(&[GCC]) {
        return;
    }
    let folder = Folder::with(&[("a.c", SHARED)]);

    for flags in [
        "",
        "-Werror",
        "-Wall -Werror",
        "-Wall -Wextra -Werror",
        "-Wextra",
        "-Wno-unused-variable -Wall -Wno-format -Wno-implicit",
        "-Wunused -Werror=parentheses -Werror=unused-value",
        "-Wall -Werror -Wno-error=switch",
        "-Wall -Werror -w",
    ] {
        let wanted = tool(&folder, GCC, &format!("-S a.c {flags}"));
        let found = folder.glassc(&format!("cc -S a.c {flags}"));

        assert_eq!(tags(&found.stderr), tags(&wanted.stderr), "{flags}");
        assert_eq!(found.status, wanted.status, "{flags}");
    }
}

#[test]
fn what_gcc_lets_pass_is_no_error() {
    let folder = Folder::with(&[("a.c", ONLY_GLASSC)]);
    if has_tools(&[GCC]) {
        tool(&folder, GCC, "-S a.c -Wall -Wextra -Werror").success();
    }

    folder.glassc("cc -S a.c -Wall -Wextra -Werror").success();

    let asked = folder.glassc("cc -S a.c -Werror=dead-store -Wunreachable");
    assert!(tags(&asked.stderr).is_superset(&["-Werror=dead-store", "-Wunreachable"].into()));
    assert_eq!(asked.status, Some(1));
}

#[test]
fn a_pragma_holds_until_its_pop() {
    let source = format!("{ONLY_GLASSC}void after(void) {{ int spare; }}");
    let outcome = Folder::with(&[("a.c", &source)]).glassc("cc -S a.c -Werror=unused-variable");

    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stderr.contains("`spare`") && !outcome.stderr.contains("`unused`"));
}
