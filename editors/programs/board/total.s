    .text
    .globl  main
main:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, 100
    call    total
    call    putint
    li      a0, 0
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Adds the numbers from 1 to a0.
total:
    li      t0, 0
again:
    blez    a0, done
    add     t0, t0, a0
    addi    a0, a0, -1
    j       again
done:
    mv      a0, t0
    ret
