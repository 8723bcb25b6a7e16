use expect_test::{Expect, expect};

use crate::assembler::{Code, assemble, statements};
use crate::image::Xlen;
use crate::linker::build;

fn check(text: &str, expected: Expect) {
    let object = assemble(text, Xlen::Rv32);
    let lines = object.diagnostics().iter().map(|found| {
        let (line, marked) = (found.line + 1, &text[found.range.clone()]);
        format!(
            "{line} {:?} {} [{marked}] {}\n",
            found.severity,
            found.code.name(),
            found.message
        )
    });
    expected.assert_eq(&lines.collect::<String>());
}

#[test]
fn each_faulty_instruction_gets_one_error() {
    check(
        "addi a0, a0, 2048
        lw a0, -2049(sp)
        slli a0, a0, 32
        lui a0, -1
        li a0, 0x100000000
        ld a0, 0(sp)
        mov a0, a1
        vadd.vv v0, v1, v2
        addi a0, a0, a1
        add a0, a1
        mul a0, a1, 3
        add a0, a1, t7
        add a0，a1, a2
        fadd.s fa0, fa0, a0
        sw a0, sp
        ret a0
        csrr a0, mstatsu
        lui a0, %lo(x)
        x: li a0, x
        li a0, 08",
        expect![[r#"
            1 Error immediate-range [2048] the immediate must be from -2048 to 2047, but is 2048; put a larger one in a register with `li`
            2 Error immediate-range [-2049] the offset must be from -2048 to 2047, but is -2049; add a larger one to the base with `li` and `add`
            3 Error immediate-range [32] the shift must be from 0 to 31, but is 32
            4 Error immediate-range [-1] the immediate must be from 0 to 1048575, but is -1
            5 Error immediate-range [0x100000000] 4294967296 does not fit in a register of 32 bits
            6 Error wrong-target [ld] `ld` exists only on RV64, but the target is RV32
            7 Error unknown-instruction [mov] there is no instruction `mov`
            8 Error unsupported [vadd.vv] `vadd.vv` belongs to the extension V, which is not supported
            9 Error operand [a1] expected a number, but found `a1`; the form is `addi rd, rs1, imm`
            10 Error operand [a1] expected an integer register after `a1`; the form is `add rd, rs1, rs2`
            11 Error operand [3] expected an integer register, but found `3`; the form is `mul rd, rs1, rs2`
            12 Error undeclared [t7] `t7` is neither a register nor a constant of this file
            13 Error operand [，] expected an integer register, but found `，`; the form is `add rd, rs1, rs2`
            14 Error operand [a0] expected a floating-point register, but found `a0`; the form is `fadd.s fd, fs1, fs2`
            15 Error operand [sp] expected a number, but found `sp`; the form is `sw rs2, offset(rs1)`
            16 Error operand [a0] expected no more operands, but found `a0`; the form is `ret`
            17 Error operand [mstatsu] expected the name or the number of a CSR, but found `mstatsu`; the form is `csrr rd, csr`
            18 Error operand [lo] expected one of `%hi`, `%pcrel_hi`, `%tprel_hi`, `%got_pcrel_hi`, `%tls_ie_pcrel_hi`, `%tls_gd_pcrel_hi`, but found `lo`; the form is `lui rd, imm`
            19 Error not-constant [x] this is an address, which only the linker knows; load it with `la`, or use `%hi` and `%lo`
            20 Error syntax [08] `08` is not an integer
        "#]],
    );
}

#[test]
fn labels_and_directives() {
    check(
        "a: a: j .L1
        j 1b
        j 2f
        .wrod 1
        .set p, q; .set q, p; .word p
        .space later
        .byte 256
        ret
        .data
        ret
        .string \"open
        .include \"none.s\"
        .endm
        .if 1",
        expect![[r#"
            1 Error redefined [a] `a` is already defined on line 1
            1 Error undeclared [.L1] there is no label `.L1` in this file
            2 Error undeclared [1b] there is no label `1:` above this line
            3 Error undeclared [2f] there is no label `2:` below this line
            4 Error unknown-directive [.wrod] there is no directive `.wrod`
            5 Error not-constant [p] this value is defined by itself, or divides by zero
            6 Error not-constant [later] this must be a number, or a constant that is defined above this line
            7 Warning truncated [256] 256 does not fit in 8 bits, so its high bits are lost
            8 Error misaligned [ret] this instruction is not at a multiple of 4 bytes; put `.align 2` after the data before it
            10 Warning code-in-data [ret] this instruction is in the section `.data`, where it cannot run; put `.text` before it
            11 Error syntax ["open] this string has no closing `"`
            12 Error missing-header ["none.s"] the file `none.s` cannot be read
            13 Error syntax [.endm] this `.endm` has nothing to end
            14 Error syntax [.if 1] this has no `.endif`
        "#]],
    );
}

#[test]
fn a_far_branch_grows_but_a_far_jump_is_an_error() {
    check(
        "beqz a0, a\nj b\n.zero 5000\na: .zero 1 << 20\nb:",
        expect![[r#"
            1 Hint far-branch [a] the target is 5012 bytes away, and a branch reaches 4096; as in GNU as, this becomes the opposite branch over a `j`
            2 Error branch-range [b] the target is 1053580 bytes away, but this reaches only from -1048576 to 1048574; `call`, `tail` and `jump` reach further
        "#]],
    );
}

#[test]
fn an_error_in_a_macro_is_shown_at_its_call() {
    check(
        ".macro m n\naddi a0, a0, \\n\n.endm\nm 1\nm 5000\nm 1, 2",
        expect![[r#"
            5 Error immediate-range [m 5000] the immediate must be from -2048 to 2047, but is 5000; put a larger one in a register with `li`
            6 Error operand [m 1, 2] this has more arguments than the 1 that the macro takes
        "#]],
    );
}

#[test]
fn endless_expansions_are_refused() {
    let deep = format!("li a0, {}1", "(".repeat(10_000));
    for text in [
        ".macro m\nm\nm\n.endm\nm",
        ".rept 1 << 40\nnop\n.endr",
        ".fill 1 << 28, 4, 1",
        &deep,
    ] {
        let codes: Vec<_> = assemble(text, Xlen::Rv64)
            .diagnostics()
            .iter()
            .map(|it| it.code)
            .collect();
        assert_eq!(codes, [Code::TooLarge], "{text}");
    }
}

#[test]
fn a_damaged_file_gives_errors_within_its_text() {
    let original = include_str!("everything.s");
    let tokens: Vec<_> = statements(original)
        .flat_map(|statement| statement.tokens)
        .collect();
    let extremes = [
        "0x7fffffffffffffff",
        "-0x8000000000000000",
        "\n",
        "",
        "'",
        "\"",
        "é",
    ];

    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..3000 {
        let mut text = original.to_owned();
        let other = tokens[rng.usize(..tokens.len())].text;
        let new = if rng.bool() {
            other
        } else {
            extremes[rng.usize(..extremes.len())]
        };
        text.replace_range(tokens[rng.usize(..tokens.len())].range(), new);

        for error in build(&[("a.s", &text)], Xlen::Rv64)
            .err()
            .unwrap_or_default()
        {
            assert!(text.get(error.diagnostic.range).is_some());
        }
    }
}
