//! The interpreter's library agrees with the C library of each target.

use crate::support::Folder;
use crate::support::qemu::{RV32, RV64};

#[track_caller]
fn assert_same_lines(ours: &str, theirs: &str) {
    let differing: Vec<_> = (ours.lines().zip(theirs.lines()))
        .filter(|(ours, theirs)| ours != theirs)
        .collect();
    assert_eq!(differing, []);
    assert_eq!(ours.lines().count(), theirs.lines().count());
}

#[test]
fn corners_of_the_library_are_as_under_qemu() {
    let folder = Folder::with(&[("a.c", include_str!("edges.c"))]);
    let on_rv64 = folder.glassc("run a.c").success();
    assert!(
        on_rv64.contains("\n2 No such file or directory\n") && on_rv64.contains("\n2 one\n1\n")
    );

    for machine in [RV64, RV32] {
        if machine.is_installed() {
            let ours = folder.glassc(&format!("run a.c --target {}", machine.target));
            let theirs = machine.link_and_run(&folder, "-fno-builtin a.c", "");
            assert_same_lines(&ours.success(), &theirs.success());
        }
    }
}

#[test]
fn getfloat_takes_the_same_bytes_everywhere() {
    let program = "int main() {
        int next = 0;
        while (next != -1) {
            putfloat(getfloat());
            next = getch();
            putch(32); putint(next); putch(10);
            while (next != 10 && next != -1) next = getch();
        }
        return 0;
    }";
    let input = "1.5-2.5\n3abc\n0x1.8p1f\n100ergs\n1e+;\n-inf;\nINFINITY;\nnan;\nnope;\n.5.5\n-;\n0x;\n0.1;\n3.4e38;\n1e39;\n";
    let folder = Folder::with(&[("a.sy", program)]);

    let ours = folder.glassc_with_input("run a.sy", input).success();
    assert!(
        ours.starts_with("0x1.8p+0 45\n0x1.8p+1 97\n0x1.8p+1 102\n0x1.9p+6 114\n"),
        "{ours}"
    );
    for machine in [RV64, RV32] {
        if machine.is_installed() {
            let call = format!("run --qemu --target {} a.sy", machine.target);
            assert_same_lines(&ours, &folder.glassc_with_input(&call, input).success());
        }
    }
}

#[test]
fn rv32_has_clocks_files_and_signals_under_qemu() {
    let program = r#"#include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        int times = 3;
        int kill(int victims) { return victims; }
        void note(int number) { putchar('s'); }
        int main(void) {
            char line[8];
            FILE *file = fopen("made", "w");
            fputs("abc", file);
            fclose(file);
            file = fopen("made", "r");
            fseek(file, 1, SEEK_SET);
            printf("%s %d %d ", fgets(line, sizeof line, file), time(NULL) > 1500000000, clock() != (clock_t)-1);
            signal(SIGUSR1, note);
            return raise(SIGUSR1) + kill(times) + remove("made");
        }"#;
    let aborting = "#include <stdlib.h>\nint main(void) { abort(); }";
    let folder = Folder::with(&[("a.c", program), ("b.c", aborting)]);

    if RV32.is_installed() {
        let outcome = folder.glassc("run --qemu --target rv32 a.c");
        assert_eq!(
            (outcome.status, outcome.stdout.as_str()),
            (Some(3), "bc 1 1 s"),
            "{outcome:?}"
        );
        assert_eq!(
            folder.glassc("run --qemu --target rv32 b.c").status,
            Some(134)
        );
    }
}
