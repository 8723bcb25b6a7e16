//! A comment `// code: text` says that its line has that warning, on that text. No other line may
//! have one. With `code?`, it is only a hint.

use std::sync::Arc;

use glassc_hir::typed::Body;
use glassc_hir::{
    Database, Item, NodeId, Options, Severity, SymbolKind, Unit, functions, source_map, typeck,
};

use crate::queries::flow::{live_after_statements, variable_facts, warnings};

const PRELUDE: &str =
    "int get(void); void put(int); void fill(int *); _Noreturn void quit(void); int g;";

struct Program<'a> {
    db: &'a Database,
    text: &'a str,
    item: Item<'a>,
    body: &'a Body,
}

impl Program<'_> {
    fn range(&self, first: NodeId, last: NodeId) -> std::ops::Range<usize> {
        let map = source_map(self.db, self.item);
        map.span(first).range.cover(map.span(last).range).bytes()
    }

    fn text_of(&self, node: NodeId) -> &str {
        &self.text[self.range(node, node)]
    }
}

fn for_each_function(source: &str, mut visit: impl FnMut(Program<'_>)) {
    let db = &Database::default();
    let text = &format!("{PRELUDE}{source}");
    let options = Options {
        dialect: glassc_hir::Dialect::C,
        ..Options::default()
    };
    let unit = Unit::create(db, Arc::new(glassc_hir::decode(text.as_bytes())), options);

    for item in functions(db, unit) {
        let body = typeck(db, item);
        assert!(
            !body.is_flawed && !item.has_syntax_errors(db),
            "`{}` has errors",
            item.name(db)
        );
        visit(Program {
            db,
            text,
            item,
            body,
        });
    }
}

/// Runs the example at the top of a file. Its result has each warning's function, text and message.
pub(super) fn check_example(file: &str) {
    crate::doc_examples::check(file, |source| {
        let mut report = String::new();
        for_each_function(source, |program| {
            for finding in warnings(program.db, program.item) {
                let name = program.item.name(program.db);
                let range = program.range(finding.node, finding.last.unwrap_or(finding.node));
                let text = &program.text[range];
                report += &format!("in {name}, at `{text}`:\n    {}\n", finding.message);
            }
        });
        report
    });
}

/// Compares the warnings with the comments, and returns their messages.
#[track_caller]
fn check(source: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut messages = Vec::new();
    for_each_function(source, |program| {
        for finding in warnings(program.db, program.item) {
            let range = program.range(finding.node, finding.last.unwrap_or(finding.node));
            let line = program.text[..range.start].matches('\n').count();
            let doubt = if finding.severity == Severity::Hint {
                "?"
            } else {
                ""
            };
            found.push((
                line,
                format!("{}{doubt}: {}", finding.code.name(), &program.text[range]),
            ));
            messages.push(finding.message.clone());
        }
    });

    let mut expected = Vec::new();
    for (line, text) in source.lines().enumerate() {
        for comment in text.split(" // ").skip(1) {
            expected.push((line, comment.to_string()));
        }
    }
    assert_eq!(found, expected);
    messages
}

#[test]
fn reads_before_a_value() {
    let messages = check(
        "int certain(void) { int x; return 1 + x * 2; } // uninitialized: x
         int one_arm(int c) { int x; if (c) x = 1; return x; } // uninitialized: x
         int sum(int n) { int s; while (n--) s += n; return s; } // uninitialized: s
         int own(void) { int x = x + 1; return x; } // uninitialized: x
         int copied(void) { int x; int y = x; return y; } // uninitialized: x
         void each_turn(void) { for (int i = 0; i < 2; i++) { int x; if (i) put(x); else x = 1, put(x); } } // uninitialized: x
         int skipped(int c) { if (c) goto end; int x = get(); end: return x; } // uninitialized: x
         int no_turn(int n) { int x; for (int i = 0; i < n; i++) x = i; return x; } // uninitialized: x
         int changed(int c) { int x; if (c) x = 1; c = get(); if (c) return x; return 0; } // uninitialized?: x
         int wider(int c) { int x; if (c > 5) x = 1; if (c > 4) return x; return 0; } // uninitialized: x
         int element(int i) { int a[4]; return a[i]; } // uninitialized: a[i]
         int early(void) { int x; put(x); fill(&x); return x; } // uninitialized: x
         int member(void) { struct { int a; } s; return s.a; } // uninitialized: s.a",
    );
    assert_eq!(
        messages[..2],
        [
            "`x` is used before it has a value",
            "`x` may be used before it has a value"
        ]
    );
}

#[test]
fn conditions_that_go_together_raise_no_alarm() {
    check(
        "int same(int c) { int x; if (c) x = 1; put(0); if (c) return x; return 0; }
         int narrower(int c) { int x; if (c > 4) x = 1; if (c == 7) return x; return 0; }
         int opposite(int a, int b) { int x; if (a < b) x = 1; if (b <= a) x = 2; return x; }
         int computed(int n) { int x; if (n % 2) x = 1; if (n % 2) return x; return 0; }
         int global(void) { int x; if (g) x = 1; put(0); if (g) return x; return 0; }
         int named(int n) { int x; int big = n > 9; if (n > 9) x = 1; if (big) return x; return 0; }
         int flag(int n) { int found = 0, x; while (n--) if (get()) { x = n; found = 1; } return found ? x : 0; }
         int one_turn(void) { int x; for (int i = 0; i < 10; i++) x = get(); return x; }
         int guarded(int n) { int x; if (n <= 0) return 0; for (int i = 0; i < n; i++) x = get(); return x; }
         void later(void) { int last; for (int i = 0; i < 9; i++) { if (i > 0) put(last); last = get(); } }
         int endless(void) { int x; while (1) { x = get(); if (x) break; } return x; }
         int fatal(int c) { int x; if (c) x = 1; else quit(); return x; }
         void die(void) { put(1); quit(); }
         void fail(void) { die(); }
         int inferred(int c) { int x; if (c) x = 1; else fail(); return x; }
         int filled(int i) { int x, a[4]; fill(&x); fill(a + 1); return x + a[i]; }
         int chosen(int c) { int a[1], b[1]; fill(c ? a : b); return a[0] + b[0]; }
         int aliased(void) { int a[2], *p = a; *p = 1; return a[0]; }
         int bits(void) { struct { int a : 3; } s; s.a = 1; return s.a; }
         int unread(void) { int x, a[1]; (void)x, (void)a[0]; return sizeof x; }",
    );
}

#[test]
fn tests_are_seen_through_hints_and_copies() {
    check(
        "int hinted(int c) { int x; if (__builtin_expect(!!(c > 1), 1)) x = 1; if (c > 1) return x; return 0; }
         int flag(void) { int x; if (__builtin_expect(get() ? (x = 1, 1) : 0, 1)) return x; return 0; }
         int both(int c) { int x; if (__builtin_expect((c && (x = get(), 1)) != 0, 1)) return x; return 0; }
         int copied(int n) { int x, odd = n % 2; if (n % 2) x = 1; if (odd) return x; return 0; }
         int wrong(int c) { int x; if (__builtin_expect(c > 1, 1)) x = 1; if (c > 0) return x; return 0; } // uninitialized: x",
    );
}

#[test]
fn a_switch_may_cover_all_values() {
    check(
        "int bit(int n) { int x; switch (n & 1) { case 0: x = 1; break; case 1: x = 2; } return x; }
         int gaps(int n) { int k = n & 5; switch (k) { case 0: case 1: return 1; case 4: case 5: return 2; } }
         int table(int n) { switch (n & 7) { case 0: case 1: case 2: case 3: case 4: case 5: case 6: case 7: return 1; } }
         int top(unsigned n) { switch (n >> 31) { case 0: case 1: return 1; } }
         int modulo(unsigned n) { switch (n % 2) { case 0: case 1: return 1; } }
         int negative(int n) { switch (n % 2) { case 0: case 1: return 1; } } // missing-return: }
         int lacks(int n) { int x; switch (n & 3) { case 0: case 1: case 3: x = 2; } return x; } // uninitialized: x",
    );
}

#[test]
fn a_doubtful_path_gets_a_hint() {
    check(
        "enum e { A, B };
         int fields(int *p) { int x; if (p[0]) x = 1; if (p[1]) return x; return 0; } // uninitialized?: x
         int listed(enum e e) { int x; switch (e) { case A: x = 1; break; case B: x = 2; } return x; } // uninitialized?: x
         int forgot(enum e e) { int x; switch (e) { case A: x = 1; break; case B: put(1); } return x; } // uninitialized: x
         int unguarded(int *p) { int x; if (!get()) return 0; if (*p) x = 1; if (get()) put(1); return x; } // uninitialized: x
         int read(void) { int x, n = get(); for (int i = 0; i < n; i++) x = i; return x; } // uninitialized: x",
    );
}

#[test]
fn dead_stores() {
    check(
        "int twice(void) { int x; x = get(); x = 2; return x; } // dead-store: x
         int initial(int n) { int x = n + 1; x = 2; return x; } // dead-store: x
         int last(int n) { put(n); n++; return 0; } // dead-store: n
         int habit(void) { int x = 0, y = -1; x = get(); y = get(); return x + y; }
         int old_habit(void) { int x; x = 0; x = get(); return x; }
         int reset(int x) { put(x); x = 0; x = get(); return x; } // dead-store: x
         void cleared(int *p) { fill(p); p = 0; }
         void stepped(int *p, int i) { p[i++] = 1; p[i++] = 2; }
         void never_read(void) { int x; x = get(); }
         int passed_on(void) { int x = 1; return x = 4; }
         void traced(void) { int x = get(); put(x); x = get(); if (0) put(x); }
         void silenced(int x) { put(x); x = get(); (void)x; }
         int looped(int n) { int s = 1; while (n) { put(s); s = n--; } return 0; }
         int narrow(c) char c; { c = get(); return c; }",
    );
}

#[test]
fn unreachable_statements() {
    check(
        "int after(void) { return 1; put(1); int x = 2; } // unreachable: put(1); int x = 2
         void nested(int c) { while (c) { break; if (c) { put(1); } } put(2); } // unreachable: if (c) { put(1); }
         int arms(int c) { if (c) return 1; else return 2; put(3); } // unreachable: put(3);
         void endless(void) { for (;;) put(1); put(2); } // unreachable: put(2);
         void jumped(void) { goto end; put(1); end: put(2); } // unreachable: put(1);
         void first(int c) { switch (c) { put(0); case 1: put(1); } } // unreachable: put(0);
         void both(int c) { if (c) { return; put(1); } else { return; put(2); } } // unreachable: put(1); // unreachable: put(2);
         int habit(int c) { switch (c) { case 1: return 1; break; default: return 2; } return 0; }
         int forever(void) { while (1) put(1); return 0; }
         int fatal(void) { quit(); return 0; }
         void guard(void) { for (;;) put(1); quit(); }
         void asserted(int c) { return; c ? (void)0 : quit(); (void)0; }
         int debug(void) { if (0) put(1); if (1) return 1; return 0; }
         void duff(int c) { switch (c) { do { put(0); case 1: put(1); } while (get()); } }
         void once(void) { do { if (get()) continue; return; } while (0); put(1); }",
    );
}

#[test]
fn endings() {
    check(
        "int lacks(int c) { if (c) return 1; } // missing-return: }
         int looped(int n) { while (n) { if (get()) return 1; n--; } } // missing-return: }
         int covered(int c) { if (c > 0) return 1; else if (c == 0) return 0; else if (c < 0) return -1; }
         int endless(void) { while (1) if (get()) return 1; }
         int fatal(int c) { if (c) return 1; quit(); }
         int main(void) { put(1); }
         int always(int n) { return n * always(n - 1); } // infinite-recursion: always
         void arms(int n) { if (n) arms(1); else arms(2); } // infinite-recursion: arms
         int ends(int n) { return n ? ends(n - 1) : 0; }
         void exits(int n) { if (!n) quit(); exits(n - 1); }
         void serves(void) { for (;;) if (get()) serves(); }",
    );
}

#[test]
fn known_values() {
    let messages = check(
        "int a[5], m[2][3];
         int propagated(void) { int i = 2; i = i * 3; return a[i]; } // out-of-bounds: a[i]
         int row(int j) { return m[2][j] + a[-1]; } // out-of-bounds: m[2] // out-of-bounds: a[-1]
         int zero(int n) { int d = 3; d -= 3; return n % d; } // division-by-zero: n % d
         void fixed(void) { int x = 3; if (!(x > 5)) put(1); } // constant-condition?: !(x > 5)
         void stuck(void) { int i = 0; while (i < 10) put(i); } // constant-condition?: i < 10
         int guarded(int n) { int d = 0; return d ? n / d : 0; } // constant-condition?: d
         int *end(void) { return &a[5]; }
         float infinite(float x) { return x / 0; }
         int disabled(int n) { if (sizeof a < 4) return a[9] / 0; return n; }
         void counted(void) { for (int i = 0; i < 5; i++) put(a[i] / (i + 1)); }
         void chosen(void) { int x = 2; switch (x) { case 1: put(1); } }
         int value(void) { int x = 2; return x == 2 && g; }
         void asserted(void) { int x = 2; if (x != 2) quit(); }
         void constant(void) { const int debug = 0; if (debug) put(1); while (1) put(2); }",
    );
    assert_eq!(
        messages[0],
        "index 6 is out of bounds: the indices of `a` go from 0 to 4"
    );
    assert_eq!(
        messages[3..5],
        [
            "division by zero: `d` is 0 here",
            "this condition is always true: `x` is 3 here"
        ]
    );
}

#[test]
fn facts_at_each_mention() {
    let source = "int f(int n) { int x = 2; int y; if (n) y = x + 1; x = n; return x + y; }";
    let mut lines = Vec::new();
    for_each_function(source, |program| {
        let mut mentions = program.body.facts.mentions.clone();
        mentions.sort_by_key(|mention| mention.node);
        for mention in mentions {
            let SymbolKind::Local { id, .. } = program.body.facts[mention.symbol].kind else {
                continue;
            };
            let facts =
                variable_facts(program.db, program.item, id, mention.node).unwrap_or_default();
            let from: Vec<_> = facts
                .definitions
                .iter()
                .map(|&node| program.text_of(node))
                .collect();

            let value = facts.value.unwrap_or("?".into());
            let unset = if facts.may_be_unset { " or unset" } else { "" };
            lines.push(format!(
                "{} {value} {from:?}{unset}",
                program.text_of(mention.node)
            ));
        }
    });
    let expected = [
        "n ? []",
        "x 2 []",
        "y ? []",
        r#"n ? ["n"]"#,
        "y 3 []",
        r#"x 2 ["x"]"#,
        "x ? []",
        r#"n ? ["n"]"#,
        r#"x ? ["x = n"]"#,
        r#"y ? ["y = x + 1"] or unset"#,
    ];
    assert_eq!(lines, expected);
}

#[test]
fn live_variables_after_each_statement() {
    let source =
        "int f(int n) { int s = n * 2; while (n) { s += n && g; n--; } put(s); return 0; }";
    let mut lines = Vec::new();
    for_each_function(source, |program| {
        for live in live_after_statements(program.db, program.item) {
            let names: Vec<_> = live
                .variables
                .iter()
                .map(|&local| program.body[local].name.as_str())
                .collect();
            lines.push(format!(
                "{} | {}",
                program.text_of(live.node),
                names.join(" ")
            ));
        }
    });
    assert_eq!(
        lines,
        [
            "n * 2 | n s",
            "s += n && g; | n s",
            "n--; | n s",
            "put(s); | "
        ]
    );
}
