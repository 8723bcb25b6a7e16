use expect_test::{Expect, expect};

use super::hover;
use crate::ide::fixture::Fixture;

fn check(program: &str, expected: Expect) {
    let fixture = Fixture::new(program);
    let found = hover(fixture.file(), fixture.cursor()).expect("there is a hover");

    let subject = &fixture.file().text()[found.range];
    expected.assert_eq(&format!("«{subject}»\n{}\n", found.parts.join("\n")));
}

#[test]
fn a_function_shows_the_comment_in_its_header() {
    check(
        r#"
        //- area.h
        /* The area of a w*h rectangle. */
        int area(int w, int h);
        //- main.c
        #include "area.h"
        int main(void) { return $0area(2, 3); }
        "#,
        expect![[r#"
            «area»
            ```c
            int area(int w, int h)
            ```
            The area of a w\*h rectangle.
        "#]],
    );
}

#[test]
fn a_struct_shows_its_padding_and_its_bit_fields() {
    check(
        "struct $0packet { char kind; int length; unsigned urgent : 1, level : 3; };",
        expect![[r#"
            «packet»
            ```c
            struct packet
            ```
            12 bytes, aligned to 4
            | offset | bytes | member |
            | ---: | ---: | :--- |
            | 0 | 1 | `char kind` |
            | 1 | 3 | *padding* |
            | 4 | 4 | `int length` |
            | 8, bit 0 | 1 bits | `unsigned int urgent` |
            | 8, bit 1 | 3 bits | `unsigned int level` |
            | 9 | 3 | *padding* |
        "#]],
    );
}

#[test]
fn a_macro_shows_what_this_call_expands_to() {
    check(
        "
        #define SQUARE(x) ((x)*(x))
        int f(int n) { return $0SQUARE(n+1); }
        ",
        expect![[r#"
            «SQUARE»
            ```c
            #define SQUARE(x) ((x)*(x))
            ```
            Expands to:
            ```c
            ((n + 1) * (n + 1))
            ```
        "#]],
    );
}

#[test]
fn an_operator_shows_the_type_and_the_value() {
    check(
        "int f(void) { return 4 $0- 4 * 8; }",
        expect![[r#"
        «4 - 4 * 8»
        ```c
        int
        ```
        Value: `-28` (`0xffffffe4`)
    "#]],
    );
}

#[test]
fn a_variable_shows_the_definitions_that_reach_it() {
    let fixture = Fixture::new(
        "
        int f(int n) {
            int sign;
            if (n > 0) sign = 1;
            if (n < 0) sign = -1;
            return $0sign;
        }
        ",
    );
    let mut parts = hover(fixture.file(), fixture.cursor()).unwrap().parts;

    // Which register it gets is the allocator's business.
    assert!(parts.remove(2).starts_with("Location at -O"));
    expect![[r#"
        ```c
        int sign
        ```
        Local variable
        Definitions that reach here:
        ```c
        3: if (n > 0) sign = 1;
        4: if (n < 0) sign = -1;
        ```
        A path without an assignment reaches here too."#]]
    .assert_eq(&parts.join("\n"));
}

#[test]
fn the_text_of_an_asm_explains_its_instructions_and_csrs() {
    check(
        r#"void f(long x) { asm("nop\n\t$0csrw mepc, %0" :: "r"(x)); }"#,
        expect![[r#"
            «csrw»
            ```c
            csrw
            ```
            Writes `%0` to the CSR `mepc`.
        "#]],
    );
    check(
        r#"void f(long x) { asm("csrw ss$0cratch, %0" :: "r"(x)); }"#,
        expect![[r#"
            «sscratch»
            ```c
            sscratch
            ```
            A supervisor-mode control and status register. It holds a spare word for the trap handler.
        "#]],
    );
}
