use expect_test::{Expect, expect};

use super::complete;
use crate::ide::fixture::Fixture;

/// Shows what the first three items insert.
#[track_caller]
fn check(program: &str, expected: Expect) {
    let fixture = Fixture::new(program);
    let found = complete(fixture.file(), fixture.cursor());

    let items = found.into_iter().flat_map(|found| found.items).take(3);
    let inserted: Vec<_> = items
        .map(|item| item.snippet.unwrap_or(item.label.into()))
        .collect();
    expected.assert_eq(&inserted.join(" | "));
}

#[test]
fn the_expected_type_comes_before_the_nearer_name() {
    check(
        "int zz_global; void f(float zz_local) { int n = zz$0; }",
        expect!["zz_global | zz_local"],
    );
}

#[test]
fn a_call_is_opened_but_not_closed() {
    check(
        "int zz_one(int n); int zz_none(void); int f(void) { return zz$0; }",
        expect!["zz_none() | zz_one("],
    );
}

#[test]
fn members_are_offered_in_a_function_that_is_not_closed() {
    check(
        "struct point { int y, x; };\nint f(struct point v) {\n    v.$0",
        expect!["y | x"],
    );
}

#[test]
fn a_designator_names_a_member_of_the_element() {
    check(
        "struct point { int y, x; } all[2] = {{.$0}};",
        expect!["y | x"],
    );
}

#[test]
fn a_nested_designator_names_a_member_of_the_inner_struct() {
    let types = "struct size { int w, h; }; struct box { int id; struct size size, more[2]; };";
    for code in [
        "struct box b = {.size = {.$0}};",
        "struct box b = {.size.$0};",
        "struct box b = {.more[1].$0};",
        "struct box b = {.more = {[1] = {.w = 1, .$0}}};",
        "struct box b[] = {{1, {.$0}}};",
        "void f(struct box *b) { b->size = (struct size){.$0}; }",
        "void f(void) { struct box b = {.size = (struct size){.$0}}; }",
    ] {
        check(&format!("{types}\n{code}"), expect!["w | h"]);
    }
}

#[test]
fn headers_come_from_the_folder_of_the_file() {
    check(
        "
        //- zz_shapes.h
        //- zz_shapes.txt
        //- main.c
        #include \"zz$0
        ",
        expect!["zz_shapes.h"],
    );
}

#[test]
fn nothing_is_offered_for_a_new_name_or_in_a_comment() {
    check("int count; void f(void) { int cou$0 }", expect![""]);
    check("int count; void f(void) { /* cou$0 */ }", expect![""]);
}

#[test]
fn members_are_offered_in_a_macro_call_however_little_of_it_is_typed() {
    let start = "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n#define NAME(a) #a\n\
        struct point { int y, x; };\nint f(struct point *p) {";
    for code in [
        "return MAX(p->$0, 0); }",
        "return MAX(p->$0); }",
        "return MAX(1, p->$0\n}",
        "return MAX(1, MAX(p[0].$0\n}",
        "return *NAME(p->$0); }",
    ] {
        check(&format!("{start}\n{code}"), expect!["y | x"]);
    }
}

#[test]
fn names_are_offered_in_a_macro_call_that_is_not_closed() {
    check(
        "#define MAX(a, b) ((a) > (b) ? (a) : (b))\nint f(int zz_n) {\n    return MAX(1, zz$0\n}",
        expect!["zz_n"],
    );
}
