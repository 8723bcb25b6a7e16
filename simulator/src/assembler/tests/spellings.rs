//! Spellings that GNU as lacks, each beside the plain text that means the same.

use super::image;
use crate::assembler::{assemble_with, guess_xlen};
use crate::image::Xlen;

#[track_caller]
fn assert_same(text: &str, plain: &str) {
    assert_eq!(
        image(text, Xlen::Rv32).segments,
        image(plain, Xlen::Rv32).segments
    );
}

#[test]
fn commas_may_be_left_out() {
    assert_same(
        "a: addi t0 t0 -1\nlw a0 -4(sp)\nbne t0 x0 a\njalr x0 ra 0\nla a0 a\nsw a0 a t0",
        "a: addi t0, t0, -1\nlw a0, -4(sp)\nbne t0, x0, a\nret\nla a0, a\nsw a0, a, t0",
    );
}

#[test]
fn the_lists_of_rars_and_venus() {
    assert_same(".data\n.word 1 -2 -3 4 - 1", ".data\n.word 1, -2, -3, 3");
    assert_same(
        ".data\n.half 7:3\n.float 1.5 -2:2",
        ".data\n.half 7, 7, 7\n.float 1.5, -2, -2",
    );
    assert_same(".data\n.byte 1,\n 2, 3\n 'a'", ".data\n.byte 1, 2, 3, 97");
    assert_same(".data\n.asciiz \"a\"", ".data\n.byte 97, 0");
}

#[test]
fn the_macros_of_rars_have_their_own_labels() {
    let text = "
        .eqv COUNT t1
        .eqv STEP -1
        .macro spin (%reg, %step)
        again: addi %reg, %reg, %step
        bnez %reg, again
        .end_macro
        .macro spin (%reg)
        spin (%reg, STEP)
        .end_macro
        spin (COUNT)
        spin t2, 4";
    assert_same(
        text,
        "1: addi t1, t1, -1; bnez t1, 1b; 1: addi t2, t2, 4; bnez t2, 1b",
    );
}

#[test]
fn the_pseudo_instructions_of_rars_and_venus() {
    assert_same("a: b a; csrw t0, fcsr", "a: j a; csrw fcsr, t0");
    assert_same("sne a0, a1, a2", "sub a0, a1, a2; snez a0, a0");
    assert_same("sleu a0, a1, a2", "sgtu a0, a1, a2; xori a0, a0, 1");
}

#[test]
fn a_compressed_instruction_is_its_full_form() {
    assert_same(
        "a: c.addi16sp sp, -32; c.swsp ra, 4(sp); c.sub a0, a1; c.mv a0, a1; c.bnez a0, a; c.jr ra",
        "a: addi sp, sp, -32; sw ra, 4(sp); sub a0, a0, a1; add a0, x0, a1; bnez a0, a; ret",
    );
}

#[test]
fn a_constant_may_be_defined_further_down() {
    assert_same(
        "lw a0, N(sp); li a0, N << 12; .equ N, 8",
        "lw a0, 8(sp); lui a0, 8; addi a0, a0, 0",
    );
}

#[test]
fn a_file_as_windows_saves_it() {
    assert_same(
        "\u{feff}主: li a0, 1 # 注释\r\n\tj 主\r\n.ascii \"a\"",
        "a: li a0, 1\nj a\n.byte 97\n",
    );
}

#[test]
fn an_included_file_lends_its_macros() {
    let read_file = |name: &str| (name == "m.s").then(|| ".macro done\nret\n.endm".to_owned());
    let object = assemble_with(".include \"m.s\"\ndone", Xlen::Rv32, &read_file);

    assert_eq!(object.diagnostics(), []);
    assert_eq!(object.instructions[0].word, 0x8067);
}

#[test]
fn the_text_may_tell_the_register_width() {
    assert_eq!(
        guess_xlen(".attribute 5, \"rv32i2p1\"\nld a0, 0(a0)"),
        Some(Xlen::Rv32)
    );
    assert_eq!(guess_xlen("zext.h a0, a0\nsext.w a0, a0"), Some(Xlen::Rv64));
    assert_eq!(guess_xlen("ecall\nslli a0, a0, 32"), Some(Xlen::Rv64));
    assert_eq!(guess_xlen("sw ra, 12(sp)"), Some(Xlen::Rv32));
    assert_eq!(guess_xlen("lw a0, 0(a0) # ld"), None);
}
