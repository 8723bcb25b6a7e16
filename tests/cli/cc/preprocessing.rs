//! `-E`, `-M` and the search for headers.

use super::{GCC, tool};
use crate::support::{Folder, has_tools};

fn words(text: &str) -> Vec<&str> {
    let words = text.split_whitespace();
    words.filter(|word| *word != "\\").collect()
}

/// Checks that glassc prints what gcc does, apart from the amount of white space.
#[track_caller]
fn compare(folder: &Folder, arguments: &str) {
    let wanted = tool(folder, GCC, arguments).success();
    let found = folder.glassc(&format!("cc {arguments}")).success();
    assert_eq!(words(&found), words(&wanted), "{arguments}");
}

#[test]
fn headers_are_searched_in_gccs_order() {
    if !has_tools(&[GCC]) {
        return;
    }
    let chain = "__FILE__\n#include_next <x.h>\n";
    let folder = Folder::with(&[
        ("a.c", "#include \"x.h\"\nFIRST\n"),
        ("first.h", "#define FIRST first\n"),
        ("own/x.h", chain),
        ("own/inner/x.h", chain),
        ("system/x.h", chain),
        ("last/x.h", "__FILE__\n"),
    ]);

    let flags = "-idirafter last -I system -isystem system -Iown -Iown/inner -include first.h";
    compare(&folder, &format!("-E -P a.c {flags}"));

    folder.write("b.c", "#include <stddef.h>\n");
    assert_eq!(folder.glassc("cc -E -nostdinc b.c").status, Some(1));

    let own = folder.glassc("cc -print-file-name=include").success();
    let arguments = format!("cc -fsyntax-only -nostdinc -isystem {own} b.c");
    folder.glassc(&arguments).success();
}

#[test]
fn a_linker_script_keeps_its_spacing() {
    if !has_tools(&[GCC]) {
        return;
    }
    let script = "#define SIZE(n) n##K\n#define MINUS -\n\
        SECTIONS { . = BASE; /* start */\n\
          .text : { *(.text.init) KEEP(*(.text .text.*)) } >rom @ \\x\n\
          /DISCARD/ : { } size = -MINUS SIZE(4); }\n";
    let folder = Folder::with(&[("link.ld", script)]);

    compare(&folder, "-E -P -x c -DBASE=0x80000000 link.ld");
}

#[test]
fn the_output_compiles_as_the_source_does() {
    let source = "#include \"pair.h\"\n\n\n\n\n\n\n\n\n\n\
        _Static_assert(sizeof(struct pair) == 5, \"\");\n\
        #define PLUS +\n\
        int f(int n) { return n PLUS+ __LINE__; }\n";
    let header = "_Pragma(\"pack(push, 1)\") struct pair { char a; int b; };\n#pragma pack(pop)\n";
    let folder = Folder::with(&[("a.c", source), ("pair.h", header)]);

    folder.glassc("cc -E a.c -o a.i").success();
    assert!(folder.read("a.i").contains("# 11 \"a.c\"\n_Static_assert"));

    let code = |file| folder.glassc(&format!("cc -S -o - {file}")).success();
    assert_eq!(code("a.i").replace("a.i", "a.c"), code("a.c"));
}

#[test]
fn the_preprocessor_alone_reports_its_errors_and_no_others() {
    let folder = Folder::with(&[]);
    let status = |text| folder.glassc_with_input("cc -E -", text).status;

    assert_eq!(status("this is not ) C"), Some(0));
    assert_eq!(status("#include <absent.h>"), Some(1));
    assert_eq!(status("#if 1\n"), Some(1));
    assert_eq!(status("#error no"), Some(1));
}

#[test]
fn rules_for_make_are_those_of_gcc() {
    if !has_tools(&[GCC]) {
        return;
    }
    let source = "#include <stdio.h>\n#include \"a b#$.h\"\n#include <n.h>\n#include <s.h>\n\
        #if __has_include(\"unread.h\")\n#endif\n";
    let folder = Folder::with(&[
        ("src/a.c", source),
        ("src/a b#$.h", "#include \"../inc/empty.h\"\n"),
        ("src/unread.h", ""),
        ("inc/empty.h", ""),
        ("inc/n.h", ""),
        ("system/s.h", ""),
        ("out/keep", ""),
    ]);
    let common = "-I./inc -isystem system src/a.c";

    for flags in ["-MM", "-MM -MP", "-MM -MT $(x) -MQ $y"] {
        compare(&folder, &format!("{flags} {common}"));
    }
    for (flags, file) in [
        ("-c -MMD", "a.d"),
        ("-c -MMD -o out/b.x.o", "out/b.x.d"),
        ("-S -MMD -MF deps -o out/b.s", "deps"),
    ] {
        tool(&folder, GCC, &format!("{flags} {common}")).success();
        let wanted = folder.read(file);
        folder.write(file, "");

        folder.glassc(&format!("cc {flags} {common}")).success();
        assert_eq!(words(&folder.read(file)), words(&wanted), "{flags}");
    }

    // Every name must be a file, or `make` would stop.
    let rule = folder.glassc(&format!("cc -M {common}")).success();
    assert!(rule.contains("/stdio.h") && rule.contains("system/s.h") && !rule.contains('<'));
}
