use expect_test::{Expect, expect};

use crate::ide::fixture::Fixture;
use crate::views::{Output, Request};

fn show(fixture: &Fixture) -> Output {
    super::show(&Request::new(fixture.file())).unwrap()
}

#[track_caller]
fn check(program: &str, expected: Expect) {
    let lines = show(&Fixture::new(program)).lines;
    let text: String = lines.iter().map(|line| line.text.clone() + "\n").collect();
    expected.assert_eq(&text);
}

#[test]
fn operators_group_to_the_left_and_assignments_to_the_right() {
    check(
        "void f(int a, int b) { a = b += (a - 1) - b * -2 + a++; }",
        expect![[r#"
            function void f(int a, int b)
            └─ =
               ├─ a
               └─ +=
                  ├─ b
                  └─ +
                     ├─ -
                     │  ├─ -
                     │  │  ├─ a
                     │  │  └─ 1
                     │  └─ *
                     │     ├─ b
                     │     └─ -
                     │        └─ 2
                     └─ postfix ++
                        └─ a
        "#]],
    );
}

#[test]
fn an_else_belongs_to_the_nearest_if() {
    check(
        "void f(int a) { if (a) if (1) return; else ; else if (2) f(a); else for (;a;) break; }",
        expect![[r#"
            function void f(int a)
            └─ if
               ├─ test: a
               ├─ then: if
               │  ├─ test: 1
               │  ├─ then: return
               │  └─ else: empty statement
               └─ else: if
                  ├─ test: 2
                  ├─ then: call
                  │  ├─ f
                  │  └─ a
                  └─ else: for
                     ├─ test: a
                     └─ body: break
        "#]],
    );
}

#[test]
fn a_declaration_gives_a_tree_for_each_thing_that_it_declares() {
    check(
        "struct point { int x : 4, *y; } a = { 1, .y = 0 }, b[2]; enum { A, B = 2 }; struct later;",
        expect![[r#"
            define struct point
            ├─ declare int x : 4
            └─ declare int *y
            declare struct point a
            └─ {}
               ├─ 1
               └─ at .y
                  └─ 0
            declare struct point b[2]
            define enum
            ├─ A
            └─ B
               └─ 2
            declare struct later
        "#]],
    );
}

#[test]
fn macros_are_expanded_and_headers_are_left_out() {
    check(
        "#include <stddef.h>\n#define TWICE(x) (x) * 2\nint f(int *p) { return TWICE(sizeof(int)); }",
        expect![[r#"
            function int f(int *p)
            └─ return
               └─ *
                  ├─ sizeof int
                  └─ 2
        "#]],
    );
}

#[test]
fn a_tree_with_errors_shows_the_rest() {
    check(
        "int f(int a) { a = a + ; again: case 1: goto again; return (char)a[0].b->c; }",
        expect![[r#"
            function int f(int a)
            ├─ =
            │  ├─ a
            │  └─ +
            │     └─ a
            ├─ label again: case 1:
            │  └─ goto again
            └─ return
               └─ cast char
                  └─ ->c
                     └─ .b
                        └─ []
                           ├─ a
                           └─ 0
        "#]],
    );
}

#[test]
fn an_operator_leads_to_its_own_operands() {
    let fixture = Fixture::new("int n = 1 - 2 + 3;");
    let text = fixture.file().text();

    let lines = show(&fixture).lines;
    let sources: Vec<_> = lines
        .iter()
        .map(|line| &text[line.source.unwrap()])
        .collect();
    assert_eq!(
        sources,
        ["n = 1 - 2 + 3", "1 - 2 + 3", "1 - 2", "1", "2", "3"]
    );
}

#[test]
fn a_long_chain_gives_short_lines() {
    let program = format!("int n = 1{};", " + 1".repeat(5000));
    let lines = show(&Fixture::new(&program)).lines;

    assert_eq!(lines.len(), 1 + 5000 + 5001);
    assert!(lines.iter().all(|line| line.text.chars().count() < 250));
}

#[test]
fn a_nested_function_is_a_child_of_its_block() {
    check(
        "int f(int n) { int g(void) { return n; } return g(); }",
        expect![[r#"
            function int f(int n)
            ├─ function int g(void)
            │  └─ return
            │     └─ n
            └─ return
               └─ call
                  └─ g
        "#]],
    );
}
