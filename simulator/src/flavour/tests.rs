use expect_test::expect;

use super::{Flavour, write};
use crate::image::Xlen;

const LIBRARY: &str = "
    .section .text.getch; .weak getch; getch: tail __read
    .section .text.unused; .weak unused; unused: amoadd.w a0, a0, (a0)";

fn written(flavour: Flavour, program: &str) -> String {
    write(flavour, Xlen::Rv32, program, LIBRARY).unwrap_or_else(|message| message)
}

#[test]
fn addresses_become_plain_labels() {
    let program = r#"
        main: lw a0, b+4
        sw a0, b+4000, t0
        lui a1, %hi(b-3000)
        addi a1, a1, %lo(b-3000)
        li a2, 123456
        call putint
        .L.case: tail add
        add: jalr t0, 4(a0)

        .section .rodata
        .L.text: .string "a: b\n"
        .balign 4
        .L.table: .word .L.case - .L.table
        .data
        p: .word b+8, .L.text
        .byte 1
        .bss
        b: .zero 4004"#;
    expect![[r#"
            .text
        _start:
            andi    sp, sp, -16
            la      t0, L_table
            li      t1, 4
            add     t1, t0, t1
        _start_table_0:
            addi    t1, t1, -4
            lw      t2, 0(t1)
            sub     t2, t2, t0
            sw      t2, 0(t1)
            bne     t1, t0, _start_table_0
            li      a0, 0
            li      a1, 0
            call    main
            mv      a1, a0
            li      a0, 17
            ecall

        main:
            la      a0, b_
            lw      a0, 4(a0)
            la      t0, b_4000
            sw      a0, 0(t0)
            la      a1, b_
            addi    a1, a1, -1024
            addi    a1, a1, -1024
            addi    a1, a1, -1024
            addi    a1, a1, -1024
            addi    a1, a1, 1096
            li      a2, 123456
            call    putint
        L_case:
            tail    add_

        add_:
            jalr    t0, a0, 4

        putint:
            mv      a1, a0
            li      a0, 1
            ecall
            ret

            .data
        L_text:
            .string "a: b\n"
            .byte   0, 0
        L_table:
            .word   L_case
        p:
            .word   b_8
            .word   L_text
            .byte   1
            .byte   0, 0, 0
        b_:
            .word   0, 0
        b_8:
            .space  3992
        b_4000:
            .word   0
    "#]]
    .assert_eq(&written(Flavour::Venus, program));
}

#[test]
fn a_branch_that_the_longer_code_puts_out_of_reach_is_rewritten() {
    let loads = "lw a0, x\n".repeat(400);
    for padding in ["", &"nop\n".repeat(400)] {
        let program = format!("main: beqz a0, done\n{loads}{padding}done: ret\n.data\nx: .word 0");
        let text = written(Flavour::Rars, &program);

        let words: Vec<_> = text.split_whitespace().collect();
        let branch = words.iter().position(|&word| word == "bnez").unwrap();
        assert_eq!(words[branch + 3..][..2], ["j", "done"]);
    }
}

#[test]
fn what_a_simulator_lacks_is_named() {
    let refusals = [
        (Flavour::Venus, "main: call getch"),
        (Flavour::Venus, "main: fadd.s fa0, fa0, fa0"),
        (Flavour::Rars, "main: sh2add a0, a0, a1"),
        (Flavour::Rars, "main: call qsort"),
        (Flavour::Rars, "main: ret\n.comm x, 5000000"),
        (Flavour::Rars, "f: ret"),
    ];
    let messages = refusals.map(|(flavour, program)| written(flavour, program) + "\n");
    expect![[r#"
        the program reads its input, but Venus has no standard input
        `main` uses floats, which are not supported for Venus
        `main` uses the instruction `sh2add`, which is not supported for RARS
        `qsort` is neither in the file nor in the library for RARS
        the data takes more than the 4032 KiB that RARS has
        the program has no function `main`
    "#]]
    .assert_eq(&messages.concat());
}
