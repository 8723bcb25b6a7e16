//! Each check on a program that breaks its rule, and on programs that only seem to.

use expect_test::{Expect, expect};

use super::Run;
use crate::image::Xlen;

/// `enter` and `leave` make a frame of 32 bytes, with `ra` at the top.
const MACROS: &str = "
.macro enter; addi sp, sp, -32; sd ra, 24(sp); .endm
.macro leave; ld ra, 24(sp); addi sp, sp, 32; ret; .endm";

fn start(text: &str) -> Run {
    Run::new(&(MACROS.replace('\n', ";") + text), Xlen::Rv64)
}

/// The inner loop must not change what is found.
fn check(text: &str, expected: Expect) {
    let transcript = start(text).transcript();
    expected.assert_eq(&transcript);
    assert_eq!(
        Run {
            is_careful: true,
            ..start(text)
        }
        .transcript(),
        transcript
    );
}

fn check_status(text: &str, status: i32) {
    assert_eq!(start(text).transcript(), format!("exit {status}\n"));
}

#[test]
fn a_callee_saved_register_must_be_restored() {
    check(
        "
        main: enter; sd s1, 0(sp); li s1, 40
              call f
              ld s1, 0(sp); leave
        f:    li s1, 7
              ret",
        expect![[r#"
            error[callee-saved] at 5, stack [5, 2]
              `f` does not restore `s1`, which is callee-saved: it was 40, and is now 7
              4: `s1` is first changed here
        "#]],
    );
}

#[test]
fn a_register_that_is_saved_by_half_is_not_restored() {
    check(
        "
        main: enter; sw s2, 0(sp)
              li s2, 0
              lw s2, 0(sp); leave",
        expect![[r#"
            error[callee-saved] at 3, stack [3]
              `main` does not restore `s2`, which is callee-saved: it was 0x5a5a5a5a5a5a5a12, and is now 0x5a5a5a12
              2: `s2` is first changed here
        "#]],
    );
}

#[test]
fn a_tail_call_of_the_library_is_checked_as_a_return() {
    check(
        "
        main: fcvt.s.w fs0, zero
              tail putint",
        expect![[r#"
            1
            error[callee-saved] at 2, stack [2]
              `main` does not restore `fs0`, which is callee-saved: it was 0xffffffff5a5a5a28, and is now 0xffffffff00000000
              1: `fs0` is first changed here
        "#]],
    );
}

#[test]
fn sp_and_ra_must_be_restored() {
    check(
        "\nmain: addi sp, sp, -16\n ret",
        expect![[r#"
        error[stack-pointer] at 2, stack [2]
          `main` does not restore `sp`, which is 16 bytes lower than at the call
    "#]],
    );
    check(
        "\nmain: call f\n ret\n f: ret",
        expect![[r#"
        error[return-address] at 2, stack [2]
          `main` does not return to its caller, because a call has changed `ra`; save `ra` before the call, and restore it
          1: this call changes `ra`
    "#]],
    );
}

#[test]
fn the_stack_must_be_aligned_at_a_call() {
    check(
        "\nmain: addi sp, sp, -8\n call putint",
        expect![[r#"
        error[stack-alignment] at 2, stack [2]
          `sp` must be a multiple of 16 at a call, but it is 8 more than one; round the size of the frame up
    "#]],
    );
}

#[test]
fn a_caller_saved_register_that_the_callee_changed_is_lost() {
    check(
        "
        main: enter; li t0, 5
              call f
              addi a0, t0, 1
              leave
        f:    enter; call g; leave
        g:    li t0, 9; ret",
        expect![[r#"
            error[caller-saved] at 3, stack [4]
              `t0` is caller-saved, and is read after a call that changes it; the exit status depends on that
              2: this call changes `t0`
              4: the value is used here
        "#]],
    );
}

#[test]
fn the_library_changes_all_caller_saved_registers() {
    check(
        "
        main: enter; li a0, 5
              call putint
              call putint",
        expect![[r#"
            5
            error[caller-saved] at 3, stack [3]
              in `putint`: `a0` is caller-saved, and is read after a call that changes it; an argument depends on that
              2: this call changes `a0`
        "#]],
    );
}

#[test]
fn a_caller_saved_register_that_the_callee_left_alone_gives_one_warning() {
    check(
        "
        main: enter; li t0, 3
        1:    call f
              addi t0, t0, -1
              bnez t0, 1b
              li a0, 0; leave
        f:    ret",
        expect![[r#"
            warning[caller-saved] at 3, stack [3]
              `t0` is caller-saved, and is read after a call; this works only because the callee has left it as it was
              2: this call may change `t0`
            exit 0
        "#]],
    );
}

#[test]
fn a_callee_may_save_a_caller_saved_register_around_its_own_calls() {
    check(
        "
        main: enter; li t0, 5
              call f
              mv a0, t0; leave
        f:    enter; sd t0, 0(sp); call g; call putint; ld t0, 0(sp); leave
        g:    li t0, 9; ret",
        expect![[r#"
            1
            warning[caller-saved] at 3, stack [3]
              `t0` is caller-saved, and is read after a call; this works only because the callee has left it as it was
              2: this call may change `t0`
            exit 5
        "#]],
    );
}

#[test]
fn an_unset_register_is_blamed_where_it_is_read_and_not_where_it_is_saved() {
    check(
        "
        main: enter; call f
              addi t1, s3, 1
              beqz t1, main
        f:    enter; sd s3, 0(sp); li s3, 1; ld s3, 0(sp); leave",
        expect![[r#"
            error[unset-register] at 2, stack [3]
              `s3` is read before it is given a value; this branch depends on that
              3: the value is used here
        "#]],
    );
}

#[test]
fn a_new_frame_holds_nothing() {
    check(
        "
        main: enter; call f
              call g
              leave
        f:    enter; sw zero, 8(sp); leave
        g:    enter; lw t0, 8(sp)
              sw t0, 0(sp); lw a0, 0(sp)
              call putint",
        expect![[r#"
            error[unset-memory] at 5, stack [7, 2]
              in `putint`: a stack slot is read before anything is stored there; an argument depends on that
              7: the value is used here
        "#]],
    );
}

#[test]
fn unset_bits_may_be_moved_and_masked_away() {
    let bit_field = "
        main: enter; ld t0, 0(sp); andi t0, t0, -16; ori t0, t0, 5; sd t0, 8(sp)
              lbu t1, 8(sp); beqz t1, main; andi a0, t1, 15; leave";
    check_status(bit_field, 5);
    check_status("\nmain: xor a0, t3, t3; fmv.d ft0, ft1; mv t0, t1; ret", 0);
}

#[test]
fn memory_below_sp_may_be_written_but_not_read() {
    check_status(
        "\nmain: sw a0, -4(sp); addi sp, sp, -16; lw a0, 12(sp); addi sp, sp, 16; ret",
        1,
    );
    check(
        "\nmain: sw a0, -4(sp)\n lw a0, -4(sp)",
        expect![[r#"
        error[below-stack] at 2, stack [2]
          this reads 4 bytes below `sp`, where an interrupt or a call may overwrite anything
    "#]],
    );
}

#[test]
fn a_wild_address_is_explained() {
    check(
        "\nmain: lw a0, 8(zero)",
        expect![[r#"
        error[bad-address] at 1, stack [1]
          the address 0x8 cannot be read: it is a null pointer, or a small number
    "#]],
    );
    check(
        "\nmain: addiw t0, sp, 0\n lw a0, 0(t0)",
        expect![[r#"
        error[bad-address] at 2, stack [2]
          the address 0x2fffffc0 cannot be read: it looks like an address on the stack that was cut to 32 bits, as by `sw` or `addw`
    "#]],
    );
    check(
        "\nmain: la t0, a\n sw a0, 8(t0)\n .data\n a: .word 1, 2",
        expect![[r#"
            error[bad-address] at 2, stack [2]
              the address 0x10000008 cannot be written: it is at offset 8 from `a`, whose size is 8
        "#]],
    );
    check(
        "\nmain: la t0, a\n sw a0, 0(t0)\n .section .rodata\n a: .word 1",
        expect![[r#"
            error[bad-address] at 2, stack [2]
              the address 0x10000000 cannot be written: it is in `a`, which is read-only
        "#]],
    );
    check(
        "\nmain: li t0, -8\n sd a0, 4(t0)",
        expect![[r#"
        error[bad-address] at 2, stack [2]
          the address 0xfffffffffffffffc cannot be written: nothing is there
    "#]],
    );
}

#[test]
fn a_wild_jump_is_blamed_on_the_jump() {
    check(
        "\nmain: enter; call f\n f: li t0, 12\n jalr t0",
        expect![[r#"
            error[bad-jump] at 3, stack [3, 1]
              this jumps to 12, where no instruction starts
        "#]],
    );
    check(
        "\nmain: li a0, 1\n nop",
        expect![[r#"
        error[bad-jump] at 2, stack [2]
          control runs past the last instruction; a `ret` or a jump is missing
    "#]],
    );
    check(
        "\nmain: j 1f\n 1: .word 0",
        expect![[r#"
        error[illegal-instruction] at 0, stack [0]
          control has reached the word 0x00000000, which is no instruction
    "#]],
    );
    check(
        "\nmain: csrr a0, mstatus",
        expect![[r#"
        error[illegal-instruction] at 1, stack [1]
          a program outside the kernel cannot use the control register 0x300 in this way
    "#]],
    );
}

#[test]
fn an_endless_recursion_overflows_the_stack() {
    check(
        "
        main: li t0, 1000000; sub sp, sp, t0
              sd ra, 0(sp)
              call main",
        expect![[r#"
            error[stack-overflow] at 2, stack [2, 3]
              stack overflow: the stack has 256 MiB
        "#]],
    );
}

#[test]
fn a_function_may_return_through_any_register() {
    check_status("\nmain: mv t1, ra; li a0, 3; jr t1", 3);
}

#[test]
fn a_run_that_keeps_going_only_warns() {
    let mut run = start("\nmain: li s0, 4\n mv a0, s0\n ret");
    run.machine.keep_going();
    expect![[r#"
        warning[callee-saved] at 3, stack [3]
          `main` does not restore `s0`, which is callee-saved: it was 0x5a5a5a5a5a5a5a08, and is now 4
          1: `s0` is first changed here
        exit 4
    "#]].assert_eq(&run.transcript());
}
