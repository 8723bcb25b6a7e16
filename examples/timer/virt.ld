/* With `-bios none`, QEMU's `virt` board starts at the first byte of its memory. */
ENTRY(_start)

PHDRS {
    code PT_LOAD FLAGS(5); /* read and execute */
    data PT_LOAD FLAGS(6); /* read and write */
}

SECTIONS {
    . = 0x80000000;
    .text : { KEEP(*(.start)) *(.text .text.*) } :code
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } :code

    .data : ALIGN(4096) { *(.data .data.* .sdata .sdata.*) } :data
    .bss : {
        bss_start = .;
        *(.sbss .sbss.* .bss .bss.*)
        bss_end = .;
    } :data

    stack_top = ALIGN(16) + 4096;
}
