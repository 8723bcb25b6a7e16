# What GNU as and this assembler must turn into the same bytes.
        .macro push reg, size=8
        addi sp, sp, -\size
        sw \reg, 0(sp)
        .endm

        .macro words first:req, rest:vararg
        .word \first
        .ifnb \rest
        words \rest
        .endif
        .endm

        .macro spin name
\name\()_\@: j \name\()_\@
        .ifc \name, quiet
        .exitm
        .endif
        ebreak
        .endm

        .equ SIZE, 4 * 3
        .text
        .globl _start
_start: push ra
        push s0 16
        push size=SIZE, reg=s1
        spin quiet; spin loud
        .irp n, 1, 2, 3
        li a\n, \n << 11
        .endr
        .irpc n, 456
        mv a\n, zero
        .endr

1:      lui a0, %hi(table + 0x7fc)
        addi a0, a0, %lo(table + 0x7fc)
        sw a1, %lo(table)(a0)
1:      auipc a1, %pcrel_hi(text)
        lw a2, %pcrel_lo(1b)(a1)
        sb a2, %pcrel_lo(1b)(a1)
        beqz a0, 1f
        la a0, table
        lla a0, text + 1
        lw a1, table
        sh a1, table + 2, t0
        flw fa0, table, t1
        fsd fa0, table, t1
1:      call f1
        call t0, f1
        tail f1@plt
        jump 1b, t2
        jal f1
        lw a0, (a1)
        lw a0, (SIZE)(a1)
        li a0, 'a' + '\n'
        ADD a0, a0, -SIZE
        .insn r CUSTOM_0, 1, 2, a0, a1, a2
        .insn i 0x03, 2, a0, 4(a1)
        .insn 0x00000013
        .p2align 5
f1:     ret
        .p2align 5

        .data
table:  .word f1, 1b - _start, later, -1, 0xffffffff
        words 1, 2, 3
        .set count, 0
        .rept 3
        .byte count
        .set count, count + 1
        .endr
text:   .string "a\tb\"\\\101\x41\0", "中文"
        .ascii "x", "y"
        length = . - text
        .balign 4, 0xee
        .half length, 010, 0b11
        .if length > 100
        .error "not this"
        .elseif length
        .ifdef nothing
        .byte 1
        .else
        .byte 2
        .endif
        .else
        .byte 3
        .endif
        .pushsection .debug_info
        .word 7
        .popsection
        .align 3
        .float 1.5, -0.1, 1e-40, inf
        .double 3.141592653589793, -2e300
        .uleb128 0; .uleb128 127; .uleb128 128; .uleb128 624485
        .sleb128 63; .sleb128 64; .sleb128 -64; .sleb128 -65
        .fill 2, 2, 0x1234
        .space 3, 7
        .zero 5
        .org 0x100, 1
        .8byte 0x8000000000000001
        .set later, SIZE * SIZE
