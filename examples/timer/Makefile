CC = glassc cc

# The editor reads the same flags from this file.
CFLAGS = $(shell cat compile_flags.txt) -g -Wall

# gcc chooses its libgcc by -march, and has one for rv32imac.
LDFLAGS = -march=rv32imac -mabi=ilp32 -nostdlib -T virt.ld -Wl,--gc-sections
LDLIBS = -lgcc

OBJECTS = start.o board.o main.o

timer.elf: $(OBJECTS) virt.ld
	$(CC) $(LDFLAGS) $(OBJECTS) $(LDLIBS) -o $@

$(OBJECTS): board.h compile_flags.txt

run: timer.elf
	qemu-system-riscv32 -machine virt -nographic -bios none -kernel $<

clean:
	rm -f timer.elf $(OBJECTS)

.PHONY: run clean
