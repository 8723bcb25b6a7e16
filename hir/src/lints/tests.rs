//! A comment `// code` says that its line has that warning. No other line may have one.

#[path = "../../../backend/src/doc_examples.rs"]
mod doc_examples;

use std::sync::Arc;

use glassc_syntax::{Edit, Text};

use crate::{Database, Diagnostic, Dialect, Digest, Options, Unit, file_diagnostics, item_report};

const PRELUDE: &str = "int get(void); void put(int); int twice(int); \
    int strcmp(const char *, const char *); void *memset(void *, int, unsigned long);\n";

fn diagnostics(text: &str) -> Vec<Diagnostic> {
    let db = Database::default();
    let options = Options {
        dialect: Dialect::C,
        ..Options::default()
    };
    let unit = Unit::create(&db, Arc::new(Text::new(text.into())), options);
    let report = |item| Arc::new(item_report(&db, item, &[]));

    let mut all = file_diagnostics(&db, unit, &Digest::new(&db, unit, report), report);
    all.retain(|diagnostic| !diagnostic.code.marks_needless_code());
    all
}

fn applied(text: &str, edit: &Edit) -> String {
    let mut text = text.to_owned();
    text.replace_range(edit.range.bytes(), &edit.text);
    text
}

/// The number of the line that has `offset`, counted from 0.
fn line_of(text: &str, offset: u32) -> usize {
    text[..offset as usize].matches('\n').count()
}

/// Runs the example at the top of a file. Its result has each warning, and the line after its fix.
pub(super) fn check_example(file: &str) {
    doc_examples::check(file, |source| {
        let text = format!("{PRELUDE}{source}");
        let mut report = String::new();

        for found in diagnostics(&text) {
            let marked = &text[found.range.bytes()];
            report += &format!("at `{marked}`:\n    {}\n", found.message);

            if let Some(fix) = &found.fix {
                let fixed = applied(&text, fix);
                assert_eq!(diagnostics(&fixed), []);
                let line = fixed.lines().nth(line_of(&text, fix.range.start));
                report += &format!("fixed:\n    {}\n", line.unwrap());
            }
        }
        report
    });
}

#[track_caller]
fn check(source: &str) {
    let text = format!("{PRELUDE}{source}");
    let lines: Vec<_> = text.lines().collect();

    let found: Vec<_> = diagnostics(&text)
        .iter()
        .map(|found| (lines[line_of(&text, found.range.start)], found.code.name()))
        .collect();
    let expected: Vec<_> = lines
        .iter()
        .filter_map(|&line| Some((line, line.split_once(" // ")?.1)))
        .collect();
    assert_eq!(found, expected);
}

/// The program after the fix of its first warning.
fn fixed(source: &str) -> Option<String> {
    let text = format!("{PRELUDE}{source}");
    let fix = diagnostics(&text).remove(0).fix?;
    Some(applied(&text, &fix).split_off(PRELUDE.len()))
}

#[test]
fn a_macro_s_body_is_no_slip_but_its_argument_may_be() {
    check(
        "#define TRACE(x)
         #define CHECK(x) if (!(x)) put(0)
         #define NEXT(x) while (x = get())
         #define SQUARE(x) ((x) * (x))
         #define BIT(n) (1 << (n))
         #define TWO put(1); put(2)
         void f(int n) {
             if (n) TRACE(n);
             NEXT(n);
             CHECK(n); put(1);
             if (n) TWO;
             CHECK(n & 1 == 1); // precedence
             put(SQUARE(n++)); // unsequenced
             put(BIT(32)); // shift-count
         }",
    );
}

#[test]
fn layouts() {
    check(
        "void f(int n) {
             if (n) put(1); put(2); // misleading-indentation
             for (; n; n--)
                 if (n) { put(1); }
                 put(2); // misleading-indentation
             if (n) put(1);
             else
                 put(2);
                 put(3); // misleading-indentation
             if (n)
                 put(1);
         #if 1
                 put(2);
         #endif
             if (n)
             put(1);
             put(2);
             if (n); else put(1);
             if (n) put(1); else; // empty-body
             if (n)
                 ;
             while (get());
             for (; n; n--); // empty-body
                 put(n);
             while (get()); { put(1); } // empty-body
         }",
    );
}

#[test]
fn orders_of_evaluation() {
    check(
        "int g; void two(int, int);
         void f(int i, int *p) {
             i = i++; // unsequenced
             g += g--; // unsequenced
             two(i, ++i); // unsequenced
             put((i = 1) + (i = 2)); // unsequenced
             *p++ = *p; // unsequenced
             i = i + 1, g = i = i * 2;
             i = (i++, 2);
             i = i++ ? 1 : 2;
             put(i++ + sizeof i + (&i == p));
             p[i++] = p[g++];
         }",
    );
}

#[test]
fn addresses_and_sizes() {
    check(
        "struct s { int a[2], *p; };
         int *member(struct s s) { return &s.a[1]; } // local-address
         void *cast(int n) { return n ? 0 : (char *)&n; } // local-address
         int *literal(void) { return (int[]){1}; } // local-address
         int *held(struct s s) { return s.p; }
         int *behind(struct s *s) { return s->a; }
         long number(int n) { return (long)&n; }
         void field(struct s *s) { memset(s->p, 0, sizeof s->p); } // sizeof-pointer
         void whole(struct s *s) { memset(s->a, 0, sizeof s->a); }
         void shifted(int n) { n <<= 32; put(n); } // shift-count
         void negative(int n) { put(n >> -1); } // shift-count
         void promoted(char c) { put(c << 24); }",
    );
}

#[test]
fn enums() {
    check(
        "typedef enum { A, B, ALSO_B = B, C } E; struct s { E e; };
         void all(E e) { switch (e) { case A: case B ... C: put(1); } }
         void field(struct s *s) { switch (s->e) { case A: case B: put(1); } } // missing-case
         void cast(E e) { switch ((int)e) { case A: put(1); } }
         void masked(E e) { switch (e & 1) { case A: put(1); } }",
    );
}

#[test]
fn attributes() {
    check(
        r#"void say(int, const char *, ...) __attribute__((__format__(__printf__, 2, 3)));
           void say(int level, const char *format, ...) {}
           __attribute__((format(scanf, 1, 2))) int ask(const char *, ...);
           void vsay(const char *, void *) __attribute__((format(printf, 1, 0)));
           void printf(char *, ...);
           typedef int old_t __attribute__((deprecated));
           old_t count; // deprecated
           void f(int n) {
               say(1, "%d", n);
               say(1, "%s", n); // format
               ask("%d", n); // format
               vsay("%d %d", 0);
               vsay("%y", 0); // format
               printf("%l %p", 1L, 1L);
           }"#,
    );
}

#[test]
fn fixes_keep_macros_and_layout() {
    let masked = "#define FLAG (1 << 2)\nint f(int x) { return x & FLAG != 0; }";
    assert_eq!(
        fixed(masked),
        Some(masked.replace("x & FLAG", "(x & FLAG)"))
    );
    assert_eq!(
        fixed("#define BIG 1 << 40\nlong f(void) { return BIG; }"),
        None
    );

    let switch =
        "enum e { A, B }; void f(enum e e) {\r\n\tswitch (e) {\r\n\t\tcase A: put(1);\r\n\t}\r\n}";
    let completed = switch.replace("(1);\r\n", "(1);\r\n\t\tcase B: break;\r\n");
    assert_eq!(fixed(switch), Some(completed));
}
