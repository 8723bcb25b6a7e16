//! Random changes of declarations, macros and headers must give the answers of a fresh start.
//!
//! The program is a list of lines, each of which has several forms. Between them the forms use every
//! way in which one item can bear on another. A step picks another form, or removes, copies or
//! moves a line.

use std::collections::BTreeSet;

use glassc_backend::Level;
use glassc_hir::Dialect;
use glassc_syntax::FileRange;

use super::Session;
use crate::ide::diagnostics::{diagnostics, first_diagnostics};

/// The forms of one line. With the first of each, the program is correct.
type Forms = &'static [&'static str];

#[rustfmt::skip]
const LINES: &[Forms] = &[
    &["#define N 4", "#define N 2", "#define N M", "#define N 0", "#undef N"],
    &["enum { M = 3 };", "enum { L, M };", "#define M 9", "const int M = 1;"],
    &["typedef int T;", "typedef char T;", "typedef struct s T;", "int T;"],
    &["", "#pragma pack(1)", "#pragma weak hook", "#pragma GCC visibility push(hidden)"],
    &["struct s { T a; long b; };", "struct s { long b; };", "struct s;", "union s { T a; };"],
    &["struct outer { struct s *inner; };", "struct outer { int n; struct s inner[N]; };"],
    &["enum hue { RED, BLUE };", "enum hue { RED, GREEN, BLUE };", "enum hue { BLUE, RED };"],
    &["int table[N];", "extern int table[];", "int table[];", "static T table[] = {1, 2};"],
    &["struct late early;", "extern struct late early;", "int *early = (int[]){1, N};"],
    &["void die(void);", "_Noreturn void die(void);", "int die();", "static void die(void);"],
    &["int hook(int);", "int hook(int) __attribute__((deprecated(\"one\")));",
      "int hook(int) __attribute__((deprecated(\"two\")));", "int hook(int) __asm__(\"real\");",
      "int hook(int) __attribute__((weak));", "int hook(int) __attribute__((alias(\"idle\")));"],
    &["static inline void put(int n);", "static void put(int n);"],
    &["int first(void) { return table[3] + M; }", "int first(void) { return table[N] / N; }",
      "int first(void) { extern long later; return later; }"],
    &["int field(struct outer *p) { return p->inner->b; }", "int field(T *p) { T * q = p; return *q; }",
      "int field(void) { return sizeof(struct s) + sizeof early; }"],
    &["int pick(int n) { if (n) return 1; die(); }", "int pick(int n) { return n; }",
      "int pick(int n) { int inner(void) { if (n) return 1; die(); } return inner(); }"],
    &["int call(int n) { return hook(n); }", "int call(void) { static int is = !hook; return is; }",
      "int call(int n) { int inner(void) { return hook(n) + table[3]; } return inner(); }"],
    &["void paint(enum hue hue) { switch (hue) { case RED: case BLUE: die(); } }",
      "int paint(char *text) { return text == \"red\"; }"],
    &["void use(int n) { put(n); }", "void use(void) { put(N); }",
      "void use(int n) { void inner(void) { put(n); } inner(); }"],
    &["static inline void emit(int n) { (void)n; }",
      "static inline void emit(int n) { __asm__ volatile(\"li a0, %0\" :: \"i\"(n)); }"],
    &["static inline void put(int n) { emit(n); }", "static inline void put(int n) { (void)n; }"],
    &["void die(void) { for (;;); }", "void die(void) { }", "void die(void) { __builtin_trap(); }"],
    &["static int idle(int n) { return n; }", "int idle;", "static int idle(int n) { return idle(n); }"],
    &["struct late { int n; };", "struct late { T n[N]; };"],
    &["", "int later;", "long later = __LINE__;", "int strcmp(const char *, const char *);",
      "int table[2];", "int hook(int n) { return n; }", "_Static_assert(sizeof(T) == 4, \"\");"],
];

#[derive(Clone, Copy)]
struct Line {
    forms: Forms,
    chosen: &'static str,
}

struct Program {
    lines: Vec<Line>,
    /// So many of the first lines are in a header.
    in_header: usize,
}

impl Program {
    fn new(in_header: usize) -> Self {
        let first_form = |&forms: &Forms| Line {
            forms,
            chosen: forms[0],
        };
        let lines = LINES.iter().map(first_form).collect();
        Self { lines, in_header }
    }

    fn change(&mut self, random: &mut fastrand::Rng) {
        let at = random.usize(..self.lines.len());
        let other = random.usize(..self.lines.len());
        let line = &mut self.lines[at];

        match random.u8(..16) {
            0 => line.chosen = "",
            1 => {
                let copy = *line;
                self.lines.insert(other, copy);
            }
            2 => {
                let moved = self.lines.remove(at);
                self.lines.insert(other, moved);
            }
            _ => line.chosen = line.forms[random.usize(..line.forms.len())],
        }
    }

    /// The header and the file.
    fn texts(&self) -> [String; 2] {
        let text = |lines: &[Line]| -> String {
            lines.iter().flat_map(|line| [line.chosen, "\n"]).collect()
        };
        let (header, own) = self.lines.split_at(self.in_header);
        [text(header), format!("#include \"/a.h\"\n{}", text(own))]
    }

    fn write_to(&self, session: &mut Session) {
        let [header, text] = self.texts();
        session.set_header("/a.h", &header);

        let old: &str = session.file().text();
        if old != text {
            session.edit(FileRange::new(0, old.len() as u32), &text);
        }
    }
}

/// Returns the codes of the diagnostics that were met.
fn compare_with_fresh_starts(seeds: std::ops::Range<u64>) -> BTreeSet<&'static str> {
    let mut codes = BTreeSet::new();

    for seed in seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut program = Program::new(random.usize(..12));
        let mut session = Session::new(Dialect::C, "");

        for _ in 0..20 {
            // Changes also come with no question between them, or with only a part of one.
            for _ in 0..random.u8(1..3) {
                program.change(&mut random);
                program.write_to(&mut session);
                if random.bool() {
                    first_diagnostics(session.file(), &[]);
                }
            }

            let mut fresh = Session::new(Dialect::C, "");
            program.write_to(&mut fresh);
            let texts = program.texts().concat();

            let found = diagnostics(session.file());
            assert_eq!(found, diagnostics(fresh.file()), "seed {seed}\n{texts}");
            codes.extend(found.iter().map(|diagnostic| diagnostic.code.name()));

            if random.u8(..4) == 0 {
                let expected = fresh.answers(Level::O0);
                assert_eq!(session.answers(Level::O0), expected, "seed {seed}\n{texts}");
            }
        }
    }
    codes
}

#[test]
fn random_changes_of_declarations_give_the_answers_of_a_fresh_start() {
    let codes = compare_with_fresh_starts(0..8);

    // These come about only through other items.
    for code in ["bad-asm", "deprecated", "missing-return", "out-of-bounds"] {
        assert!(codes.contains(code), "{code} is not among {codes:?}");
    }
}

#[test]
#[ignore = "takes some minutes"]
fn many_more_random_changes_of_declarations() {
    compare_with_fresh_starts(8..200);
}
