use expect_test::{Expect, expect};

use super::Run;
use crate::image::Xlen;

fn check(text: &str, input: &'static str, expected: Expect) {
    let input = input.as_bytes();
    expected.assert_eq(
        &Run {
            input,
            ..Run::new(text, Xlen::Rv32)
        }
        .transcript(),
    );
}

#[test]
fn rars_reads_and_prints_and_may_run_off_its_end() {
    check(
        r#"
        .macro do number; li a7, \number; ecall; .endm
        .macro blank; li a0, ' '; do 11; .endm
        do 5; do 1; do 34; blank
        do 6; do 2; blank; do 7; do 3; blank
        li a0, 8; do 9; li a1, 4; do 8; do 4
        do 12; do 36"#,
        "-3\r\n2.5\n1e-5\nhello\nA",
        expect![[r#"
            -30xfffffffd 2.5 1.0E-5 hel65
            exit 0
        "#]],
    );
}

#[test]
fn venus_has_the_number_in_a0() {
    check(
        r#"
        main: li a7, 1; jal f
              li a0, 4; la a1, text; ecall
              li a0, 17; li a1, 3; ecall
        f:    ret
        .data
        text: .string "hi""#,
        "",
        expect![[r#"
            hi
            exit 3
        "#]],
    );
}

#[test]
fn linux_starts_with_argc_and_has_a_break() {
    check(
        "
        _start: li a0, 0; li a7, 214; ecall; mv s0, a0; addi a0, a0, 64; ecall
                li a0, 0; mv a1, s0; li a2, 64; li a7, 63; ecall
                mv a2, a0; li a0, 1; li a7, 64; ecall
                lw a0, 0(sp); li a7, 93; ecall",
        "echo",
        expect![[r#"
            echo
            exit 1
        "#]],
    );
}

#[test]
fn a_textbook_program_may_push_single_words() {
    check(
        "
        main: addi sp, sp, -4
              jal f
              jal f
              li a7, 10; ecall
        f:    ret",
        "",
        expect![[r#"
            warning[stack-alignment] at 2, stack [2]
              `sp` must be a multiple of 16 at a call, but it is 12 more than one; round the size of the frame up
            exit 0
        "#]],
    );
}

#[test]
fn what_cannot_be_served_is_named() {
    check(
        "\nli a7, 1024\necall",
        "",
        expect![[r#"
        error[environment-call] at 2, stack [2]
          the simulator has no environment call with the number 1024 in `a7`
    "#]],
    );
    check(
        "\nli a7, 5\necall",
        "five",
        expect![[r#"
        error[environment-call] at 2, stack [2]
          the program asks for a number, but the input has "five"
    "#]],
    );
}
