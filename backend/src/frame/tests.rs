//! Whole frames, from IR text to assembly.

use expect_test::{Expect, expect};
use glassc_hir::Target;

use crate::codegen::testing::{check_example, parse, print};
use crate::emit::{self, Binding};
use crate::machine::RegSet;
use crate::{Level, codegen, ir};

#[track_caller]
fn check(target: Target, text: &str, expected: Expect) {
    let source = &ir::parse_all(text, target).unwrap()[0];
    let code = codegen::compile(source, Level::O1, RegSet::ALLOCATABLE, &|| ());

    let mut assembly = String::new();
    for line in emit::function(&code, Binding::Local, &|_| 0) {
        if line.inst.is_some() || line.text.starts_with(".L") {
            assembly += line.text.trim();
            assembly.push('\n');
        }
    }
    expected.assert_eq(&assembly);
}

#[test]
fn the_example_is_true() {
    check_example("backend/src/frame/mod.rs", |function| {
        super::build(
            function,
            glassc_hir::CodeOptions::of(function.target),
            Level::O1,
        );
    });
}

#[test]
fn a_leaf_function_has_no_frame_even_with_an_unused_slot() {
    let text = "function f(a, b) -> i32 {
          slot unused, 40 align 4
        B0:
          sum = add a, b
          return sum
        }";
    check(
        Target::Rv64,
        text,
        expect![[r#"
        addw    a0, a0, a1
        ret
    "#]],
    );
}

#[test]
fn saved_registers_are_as_wide_as_the_target_makes_them() {
    let text = "function f(n, x: f32) -> i32, f32 {
        B0:
          call @g()
          return n, x
        }";
    check(
        Target::Rv64,
        text,
        expect![[r#"
        addi    sp, sp, -32
        sd      ra, 24(sp)
        sd      s0, 16(sp)
        fsd     fs0, 8(sp)
        mv      s0, a0
        fmv.s   fs0, fa0
        call    g
        fmv.s   fa0, fs0
        mv      a0, s0
        ld      ra, 24(sp)
        ld      s0, 16(sp)
        fld     fs0, 8(sp)
        addi    sp, sp, 32
        ret
    "#]],
    );
    check(
        Target::Rv32,
        text,
        expect![[r#"
        addi    sp, sp, -16
        sw      ra, 12(sp)
        sw      s0, 8(sp)
        fsd     fs0, 0(sp)
        mv      s0, a0
        fmv.s   fs0, fa0
        call    g
        fmv.s   fa0, fs0
        mv      a0, s0
        lw      ra, 12(sp)
        lw      s0, 8(sp)
        fld     fs0, 0(sp)
        addi    sp, sp, 16
        ret
    "#]],
    );
}

#[test]
fn a_large_frame_is_made_in_two_steps() {
    let text = "function f(n) -> i32 {
          slot small, 4 align 4
          slot large, 8000 align 4
        B0:
          store [small], n
          store [large + 7000], n
          call @g()
          x = load [large + 7000]
          return x
        }";
    check(
        Target::Rv64,
        text,
        expect![[r#"
        addi    sp, sp, -16
        sd      ra, 8(sp)
        li      t0, -8000
        add     sp, sp, t0
        sw      a0, 4(sp)
        li      t0, 8192
        add     t0, sp, t0
        sw      a0, -1184(t0)
        call    g
        li      a0, 8192
        add     a0, sp, a0
        lw      a0, -1184(a0)
        li      t0, 8000
        add     sp, sp, t0
        ld      ra, 8(sp)
        addi    sp, sp, 16
        ret
    "#]],
    );
}

#[test]
fn alloca_needs_a_frame_pointer() {
    let text = "function f(size: i64) {
          slot local, 4 align 4
        B0:
          p: i64 = alloca size
          store [local], 0
          call @g(p)
          return
        }";
    check(
        Target::Rv64,
        text,
        expect![[r#"
        addi    sp, sp, -32
        sd      ra, 24(sp)
        sd      s0, 16(sp)
        addi    s0, sp, 32
        addi    t0, a0, 15
        andi    t0, t0, -16
        sub     sp, sp, t0
        mv      a0, sp
        sw      zero, -20(s0)
        call    g
        addi    sp, s0, -32
        ld      ra, 24(sp)
        ld      s0, 16(sp)
        addi    sp, sp, 32
        ret
    "#]],
    );
}

#[test]
fn variadic_registers_lie_just_below_the_stack_arguments() {
    let text = |pointer| {
        format!(
            "function f(a, b, c, d, e, ...) {{
            B0:
              rest: {pointer} = varargs()
              call @g(rest)
              return
            }}"
        )
    };
    check(
        Target::Rv64,
        &text("i64"),
        expect![[r#"
        addi    sp, sp, -32
        sd      ra, 0(sp)
        sd      a5, 8(sp)
        sd      a6, 16(sp)
        sd      a7, 24(sp)
        addi    a0, sp, 8
        call    g
        ld      ra, 0(sp)
        addi    sp, sp, 32
        ret
    "#]],
    );
    check(
        Target::Rv32,
        &text("i32"),
        expect![[r#"
        addi    sp, sp, -16
        sw      ra, 0(sp)
        sw      a5, 4(sp)
        sw      a6, 8(sp)
        sw      a7, 12(sp)
        addi    a0, sp, 4
        call    g
        lw      ra, 0(sp)
        addi    sp, sp, 16
        ret
    "#]],
    );
}

#[test]
fn stack_arguments_come_from_above_the_frame_and_go_to_its_bottom() {
    let text = "function f(a, b, c, d, e, u, v, w, ninth) {
        B0:
          call @g(a, b, c, d, e, u, v, w, ninth)
          return
        }";
    check(
        Target::Rv32,
        text,
        expect![[r#"
        addi    sp, sp, -32
        sw      ra, 28(sp)
        lw      t0, 32(sp)
        sw      t0, 0(sp)
        call    g
        lw      ra, 28(sp)
        addi    sp, sp, 32
        ret
    "#]],
    );
}

#[test]
fn returns_share_one_epilogue_below_o2() {
    let text = "function f() -> i32 {
        B0:
          n = call @g()
          if n < 0 goto B1 else B2
        B1:
          return 1
        B2:
          return 2
        }";
    check(
        Target::Rv64,
        text,
        expect![[r#"
            addi    sp, sp, -16
            sd      ra, 8(sp)
            call    g
            bgez    a0, .Lf.B2
            li      a0, 1
            j       .Lf.B3
            .Lf.B2:
            li      a0, 2
            .Lf.B3:
            ld      ra, 8(sp)
            addi    sp, sp, 16
            ret
        "#]],
    );
}

#[test]
fn ra_is_the_scratch_register_if_every_temporary_is_taken() {
    let mut function = parse(
        "slot0: Local, 4096 bytes
        B0:
            add t0, t1, t2
            add t3, t4, t5
            sd t6, slot0(sp)
            ret",
    );
    let options = glassc_hir::CodeOptions::of(function.target);
    super::build(&mut function, options, Level::O1);
    expect![[r#"
        slot0: Local, 4096 bytes
        slot1: Saved(ra), 8 bytes
        B0:
            addi    sp, sp, -16
            sd      ra, 8(sp)
            li      ra, -4096
            add     sp, sp, ra
            add     t0, t1, t2
            add     t3, t4, t5
            sd      t6, 8(sp)
            li      ra, 4096
            add     sp, sp, ra
            ld      ra, 8(sp)
            addi    sp, sp, 16
            ret
    "#]]
    .assert_eq(&print(&function));
}
