//! The flags that change the code, beside `-march` and `-mabi`.

use super::*;

const PACKED: &str = include_str!("packed.c");

#[test]
fn a_packed_struct_keeps_its_values_when_moved_in_pieces() {
    check_against_gcc(RV32IMAFC, "", PACKED);
    check_against_gcc(RV64IMAC, "", PACKED);
}

#[test]
fn strict_alignment_reaches_a_packed_member_byte_by_byte() {
    // The first parameter of each of these functions points to what is packed.
    let text = &PACKED[..PACKED.find("int main").unwrap()];
    let text = text.replace("= *point", "= (struct Point){1, 2}");
    let is_wide_access = |line: &String| {
        let is_access = line.ends_with(')') && !line.ends_with("(sp)");
        is_access && !line.starts_with("lb") && !line.starts_with("sb")
    };

    for flags in [
        "-O0 -march=rv64gc",
        "-O2 -march=rv64imac",
        "-O2 -mstrict-align",
    ] {
        let mut lines = assembly(&text, flags);
        lines.retain(is_wide_access);
        assert_eq!(lines, [""; 0], "{flags}");
    }
    assert!(
        assembly(&text, "-march=rv64gc -mno-strict-align")
            .iter()
            .any(is_wide_access)
    );
}

#[test]
fn char_may_be_signed() {
    let text = r#"
        #include <limits.h>
        #include <stdio.h>
        char letters[] = "\xe9t\xe9";
        int folded = (char)200;
        struct { char bits : 3; } small = {7};
        int main(void) {
            char first = letters[0];
        #if '\xff' < 0
            printf("negative ");
        #endif
            printf("%d %d %d %d %d ", first, folded, '\xe9', small.bits, first >> 1);
            printf("%d %d %d\n", CHAR_MIN, CHAR_MAX, _Generic(first, char: 1, signed char: 2));
        }"#;
    check_against_gcc(RV32IMAC, "-fsigned-char", text);
}

#[test]
fn an_enum_may_be_short() {
    let text = "enum small { A = 200 }; enum negative { B = -200 }; enum large { C = 70000 };
        _Static_assert(sizeof(enum small) == 1 && sizeof(enum negative) == 2, \"\");
        _Static_assert(sizeof(enum large) == 4 && sizeof A == 4, \"\");";
    let folder = Folder::with(&[("a.c", text)]);

    folder.glassc("check a.c -fshort-enums").success();
    assert_eq!(folder.glassc("check a.c").status, Some(1));
}

#[test]
fn a_backtrace_can_follow_the_frame_pointers() {
    let text = r#"
        #include <stdio.h>
        #define KEPT __attribute__((noinline))
        long *top;
        volatile int length = 3;
        KEPT int leaf(void) {
            long *frame;
            asm volatile("mv %0, s0" : "=r"(frame));
            int depth = 0;
            for (; frame != top; frame = (long *)frame[-2]) depth++;
            return depth;
        }
        KEPT int calls_leaf(void) { return leaf() + 10; }
        KEPT int variadic(int n, ...) {
            __builtin_va_list rest;
            __builtin_va_start(rest, n);
            volatile char array[length];
            array[0] = __builtin_va_arg(rest, int);
            return calls_leaf() + array[0];
        }
        KEPT int large(int n) {
            volatile char array[5000];
            if (n == 0) return 0;
            array[4000] = 0;
            return variadic(n, 20) + array[4000];
        }
        int main(void) {
            asm volatile("mv %0, s0" : "=r"(top));
            printf("%d\n", large(length));
        }"#;
    if !RV64IMAC.is_installed() {
        return;
    }

    // gcc 12 is no guide here, since its leaves keep `s0` where `ra` belongs.
    let folder = Folder::with(&[("a.c", text)]);
    for level in [0, 2] {
        let flags = format!("-O{level} -march=rv64imac -fno-omit-frame-pointer");
        folder
            .glassc(&format!("compile a.c -o a.s {flags}"))
            .success();
        assert_eq!(RV64IMAC.link_and_run(&folder, "a.s", "").success(), "34\n");
    }
}

#[test]
fn the_frame_record_is_ra_and_then_s0() {
    let lines = assembly("void f(void) {}", "-O2 -fno-omit-frame-pointer");
    let prologue = [
        "addi sp, sp, -16",
        "sd ra, 8(sp)",
        "sd s0, 0(sp)",
        "addi s0, sp, 16",
    ];
    assert!(lines.windows(4).any(|four| four == prologue), "{lines:#?}");
}

#[test]
fn medlow_uses_absolute_addresses() {
    let text = "int n; double x; int *f(void) { n++; x += 0.1; return &n; }";
    let lines = assembly(text, "-mcmodel=medlow").join("\n");
    assert!(lines.contains("%hi(n)") && lines.contains("%lo(x)") && !lines.contains("lla"));

    check_against_gcc(RV32IMAFC, "-mcmodel=medlow", include_str!("arithmetic.c"));
}

#[test]
fn without_builtins_a_library_name_means_nothing() {
    let text = "void exit(int); int f(void) { exit(1); return 77; }";
    let goes_on = |flags| assembly(text, flags).contains(&"li a0, 77".into());

    assert!(!goes_on("-O1"));
    assert!(!goes_on("-fno-builtin-abort"));
    for flags in ["-ffreestanding", "-fno-builtin", "-fno-builtin-exit"] {
        assert!(goes_on(flags), "{flags}");
    }
}

#[test]
fn the_linker_can_drop_what_has_a_section_of_its_own() {
    // Linking fails unless all that mentions `missing` is dropped.
    let text = r#"
        #include <stdio.h>
        int missing(const char *);
        int (*const unused_table[])(const char *) = {missing};
        int (*unused_pointer)(const char *) = missing;
        int unused(int n) {
            switch (n) {
            case 0: return missing("a");
            case 1: return 5;
            case 2: return missing("b") + 1;
            case 3: return 9;
            case 4: return 2;
            case 5: return 17;
            }
            return 0;
        }
        const char *const names[] = {"one", "two"};
        int counts[100], small = 3;
        int main(void) {
            static int calls;
            printf("%s %d\n", names[++calls], counts[7] + small);
        }"#;
    if !RV32IMAC.is_installed() {
        return;
    }
    let folder = Folder::with(&[("a.c", text)]);

    let flags = "-O0 --target rv32imac -ffunction-sections -fdata-sections";
    folder
        .glassc(&format!("compile a.c -o a.s {flags}"))
        .success();
    let outcome = RV32IMAC.link_and_run(&folder, "a.s -Wl,--gc-sections", "");
    assert_eq!(outcome.success(), "two 3\n");
}

#[test]
fn a_boards_constant_table_of_addresses_is_read_only() {
    let text = "int x; int *const table[] = {&x};";
    let is_read_only = |flags| assembly(text, flags).contains(&".section .rodata".into());

    assert!(is_read_only("-march=rv32imac"));
    assert!(!is_read_only("-march=rv32imac -fPIC"));
}

#[test]
fn files_share_a_common_variable() {
    let main = r#"
        #include <stdio.h>
        int count, start;
        void step(void);
        int main(void) { step(); printf("%d %d\n", count, start); }"#;
    let other = "int count; int start = 7; void step(void) { count += 2; }";
    let folder = Folder::with(&[("a.c", main), ("b.c", other)]);

    assert_eq!(folder.glassc("run a.c b.c").status, Some(1));
    assert_eq!(folder.glassc("run a.c b.c -fcommon").success(), "2 7\n");
    if RV32IMAC.is_installed() {
        let command = "run --qemu a.c b.c -O2 -fcommon --target rv32imac";
        assert_eq!(folder.glassc(command).success(), "2 7\n");
    }
}
