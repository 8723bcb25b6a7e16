//! Renames in projects of several files and configurations. `@` stands for each spelling that must
//! change from `old` to `fresh`, and `|` marks the cursor.

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};

type Files<'a> = [(&'a str, &'a str)];

fn plain(text: &str, name: &str) -> String {
    text.replace("|@", "@")
        .replace("|old", "old")
        .replace('@', name)
}

fn start(files: &Files, parameters: Value) -> Client {
    let client = Client::start_with(&[], parameters);
    for (name, text) in files {
        client.folder.write(name, plain(text, "old"));
    }
    client
}

fn ask(client: &mut Client, files: &Files) -> Result<Value, String> {
    let cursor = |text: &str| text.find("|@").or(text.find("|old"));
    let (name, text) = files.iter().find(|file| cursor(file.1).is_some()).unwrap();
    let document = client.open(name, &plain(text, "old"));

    let offset = plain(&text[..cursor(text).unwrap()], "old").len();
    let request = json!({ "position": document.position_of(offset), "newName": "fresh" });
    client
        .try_request("textDocument/rename", with(document.whole(), request))
        .map_err(|error| error["message"].as_str().unwrap().into())
}

#[track_caller]
fn assert_renames_in(mut client: Client, files: &Files) {
    let mut edit = ask(&mut client, files).unwrap_or_else(|why| panic!("{why}: {files:?}"));
    let changes = edit["changes"].as_object_mut().unwrap();

    for (name, text) in files {
        let document = Document {
            uri: client.uri(name),
            text: plain(text, "old"),
            version: 0,
        };
        let edits = changes.remove(&document.uri).unwrap_or(json!([]));
        assert_eq!(document.edited(&edits), plain(text, "fresh"), "{name}");
    }
    assert!(changes.is_empty(), "{changes:?}");
}

#[track_caller]
fn assert_renames(files: &Files) {
    assert_renames_in(start(files, json!({})), files);
}

#[track_caller]
fn assert_refuses_in(mut client: Client, files: &Files, reason: &str) {
    let outcome = ask(&mut client, files);
    let has_reason = outcome.as_ref().is_err_and(|why| why.contains(reason));
    assert!(has_reason, "{outcome:?} for {files:?}");
}

#[track_caller]
fn assert_refuses(files: &Files, reason: &str) {
    assert_refuses_in(start(files, json!({})), files, reason);
}

const COUNTER: [(&str, &str); 3] = [
    ("count.h", "extern int @;\n"),
    ("count.c", "#include \"count.h\"\nint @ = 3;\n"),
    (
        "main.c",
        "#include \"count.h\"\nint main(void) { return |@; }\n",
    ),
];

#[test]
fn skipped_lines_are_renamed_by_what_they_would_mean() {
    for text in [
        "int |@;\n#ifdef A\nint f(void) { return @; }\nint g(int old) { return old; }\n#endif",
        "#ifdef A\nint @(void) { return 1; }\n#else\nint |@(void) { return 2; }\n#endif\nint (*p)(void) = @;",
        "int f(int |@) {\n#if A\n#if 0\nreturn @;\n#endif\n#elif B\n{ int old = 1; return old; }\n#endif\n}",
        "struct a { int |@; } a; struct b { int old; } b;\n#ifdef A\nint f(void) { return a.@ + b.old; }\n#endif",
        "#ifdef A\nint |@;\n#endif\nint f(int old) { return old; }\n#if defined(A)\nint *p = &@;\n#endif",
        "#define UP() @++\nvoid f(int |@) {\n#ifdef A\nUP();\n#endif\n}",
        "void f(void) {\n#ifdef A\ngoto @;\n#endif\n|@: ; }",
        "#ifdef A\n#define @(x) x\n#else\nint |@(int x) { return x; }\n#endif\nint f(void) { return @(1); }",
    ] {
        assert_renames(&[("a.c", text)]);
    }

    let clash = "int f(int |old) {\n#ifdef A\n{ int fresh = 1; return fresh + old; }\n#endif\n}";
    assert_refuses(&[("a.c", clash)], "line 3 would then mean another");
}

#[test]
fn arguments_and_bodies_of_macros_are_followed() {
    for text in [
        "#define NDEBUG\n#include <assert.h>\nvoid f(int |@) { assert(@ > 0); }\nvoid g(int old) { assert(old); }",
        "#include <assert.h>\nvoid f(int |@) { assert(@ > 0); }",
        "void fail(char *);\n#define CHECK(e) if (!(e)) fail(#e)\nvoid f(int |@) { CHECK(@ > 0); }",
        "#define LOG(...)\nstruct s { int |@; };\nvoid f(struct s *p, int old) { LOG(\"%d\", p->@, old); }",
        "#define SUM(p) (p->old + @)\nstruct s { int old; };\nint f(struct s *p, int |@) { return SUM(p); }",
        "#define DROP(e)\n#define GET(p, m) p->m\nstruct s { int |@; };\nvoid f(struct s *p, int old) { DROP(GET(p, @)); }",
        "int @;\n#define UNUSED() (|@ + 1)\n#define OTHER(old) old",
        "#define TEXT(x) #x\n#define V(x) v_##x\nint |@, v_old; char *s = TEXT(old); int *p = &V(old);",
        "#define |@ 1\n#define TEXT(x) #x\n#define VALUE(x) TEXT(x)\n#define V VALUE(@)\nchar *a = TEXT(old), *b = VALUE(@), *c = V;",
        "#define TWICE(|@) (@ + @)\nint old = TWICE(1);",
        "#define SWAP(a, b) { int |@ = a; a = b; b = @; }\nvoid f(int x, int y) { SWAP(x, y) SWAP(y, x) }",
    ] {
        assert_renames(&[("a.c", text)]);
    }
}

#[test]
fn a_macro_that_would_change_its_meaning_refuses() {
    for (text, reason) in [
        (
            "#define SHOW(e) put(#e, e)\nvoid put(char *, int);\nvoid f(int |old) { SHOW(old); }",
            "a macro makes `\"old\"` out of `old` on line 3",
        ),
        (
            "#ifdef A\n#define SHOW(e) #e\n#else\n#define SHOW(e) e\n#endif\nvoid f(int |old) { SHOW(old); }",
            "a macro makes `\"old\"` out of `old` on line 6",
        ),
        (
            "#define BOTH(n) int n, n##_size\nBOTH(|old);",
            "a macro makes `old_size` out of `old`",
        ),
        (
            "#define UP() old++\nvoid f(int |old) { UP(); }\nvoid g(int old) { UP(); }",
            "the macro on line 1 also uses `old` for another declaration",
        ),
        (
            "int |old;\n#define ADD(fresh) (old + fresh)",
            "`fresh` is a parameter of the macro on line 2",
        ),
        (
            "#define DROP(e)\nint fresh;\nint f(int |old) { DROP(fresh); return old; }",
            "`fresh` on line 3 would then mean another declaration",
        ),
        (
            "#define ADD(|old) (old + fresh)",
            "the macro `ADD` already uses `fresh`",
        ),
        (
            "int |old;\n#ifdef A\n#define fresh 1\n#endif",
            "`fresh` is the name of a macro on line 3",
        ),
    ] {
        assert_refuses(&[("a.c", text)], reason);
    }
}

#[test]
fn attributes_and_inline_assembly_are_followed() {
    for text in [
        "void f(void) { long |@; asm volatile(\"mv %0, tp\" : [old] \"=r\"(@)); }",
        "static void |@(int *p) {}\nvoid f(void) { int x __attribute__((cleanup(@))); }",
        "int |@; int x __attribute__((old));",
    ] {
        assert_renames(&[("a.c", text)]);
    }

    for text in [
        "void |old(void) {}\nvoid f(void) { asm(\"nop\\n\\tcall old\"); }",
        "void |old(void) {}\nvoid g(void) __attribute__((alias(\"old\")));",
    ] {
        assert_refuses(&[("a.c", text)], "a string on line 2 names `old`");
    }
}

#[test]
fn every_file_that_reaches_the_name_is_renamed() {
    // Through a macro in a header.
    assert_renames(&[
        ("count.h", "extern int @;\n"),
        ("next.h", "#include \"count.h\"\n#define NEXT() (++@)\n"),
        ("count.c", "int |@;\n"),
        (
            "main.c",
            "#include \"next.h\"\nint main(void) { return NEXT(); }\n",
        ),
    ]);

    // In tables that are included, in any configuration.
    assert_renames(&[
        ("rows.tbl", "1, @,\n"),
        ("other.tbl", "@, 2\n"),
        (
            "a.c",
            "enum { |@ };\nint rows[] = {\n#include \"rows.tbl\"\n#ifdef A\n#include \"other.tbl\"\n#endif\n};\n",
        ),
    ]);

    // In a source file that is included.
    assert_renames(&[
        ("list.c", "static int |@(void) { return 1; }\n"),
        (
            "test.c",
            "#include \"list.c\"\nint main(void) { return @(); }\n",
        ),
    ]);
}

#[test]
fn files_that_reach_the_name_indirectly_are_renamed() {
    // In a header that relies on an earlier one.
    assert_renames(&[
        ("include/types.h", "typedef int |@;\n"),
        ("include/lock.h", "struct lock { @ held; };\n"),
        (
            "src/a.c",
            "#include \"types.h\"\n#include \"lock.h\"\n@ a;\n",
        ),
        ("src/b.c", "typedef long old;\n"),
    ]);

    // In assembly that includes the header.
    assert_renames(&[
        ("page.h", "#define |@ 4096\n#define UP(n) ((n) + @ - 1)\n"),
        ("layout.h", "#define TOP (0x8000 - @)\n"),
        (
            "vm.c",
            "#include \"layout.h\"\n#include \"page.h\"\nint top = TOP;\n",
        ),
        (
            "entry.S",
            "#include \"page.h\"\n# the old way\n    li a0, @\n",
        ),
    ]);
}

#[test]
fn programs_that_share_a_name_stay_apart() {
    let user = "int old(void);\nint main(void) { return old(); }\n";
    assert_renames(&[
        ("kernel/defs.h", "int @(void);\n"),
        ("kernel/string.c", "int @(void) { return 1; }\n"),
        (
            "kernel/main.c",
            "#include \"defs.h\"\nint main(void) { return |@(); }\n",
        ),
        ("user/ulib.c", "int old(void) { return 2; }\n"),
        ("user/ls.c", user),
    ]);

    assert_renames(&[
        ("real.c", "int @(void) { return 1; }\n"),
        ("mock/mock.c", "int @(void) { return 2; }\n"),
        ("main.c", "int @(void);\nint main(void) { return |@(); }\n"),
        ("main.s", "main:\n    call old\n"),
        (
            "alone.c",
            "int old(void) { return 3; }\nint main(void) { return old(); }\n",
        ),
    ]);
}

#[test]
fn a_clash_in_any_file_refuses() {
    let header = ("count.h", "typedef int |old;\n");
    let other = ("other.c", "#include \"count.h\"\nint fresh;\n");
    assert_refuses(
        &[header, other],
        "in other.c, `fresh` would clash on line 2",
    );

    let files = [&COUNTER[..], &[("other.c", "int fresh;\n")]].concat();
    assert_refuses(&files, "already an external name, on line 1 of other.c");
}

#[test]
fn what_is_not_c_refuses() {
    for other in [
        ("start.S", "    la a0, old\n"),
        ("kernel.ld", "ENTRY(old)\n"),
        ("app.cpp", "#include \"count.h\"\nint x = old;\n"),
        ("Makefile", "LDFLAGS = -Wl,--wrap=old\n"),
    ] {
        let files = [&COUNTER[..], &[other]].concat();
        assert_refuses(&files, &format!("of {}, which is not C", other.0));
    }
    assert_renames(&[&COUNTER[..], &[("start.S", "    nop # old\n.old\n")]].concat());

    assert_refuses(
        &[COUNTER[0], COUNTER[2]],
        "no C file of the workspace defines",
    );
    let default = ("a.c", "#ifndef old\n#define |old 1\n#endif\n");
    assert_refuses(&[default, ("Makefile", "FLAGS = -Dold=2\n")], "Makefile");
    let settings = ("glassc.toml", "defines = [\"old=2\"]\n");
    assert_refuses(&[default, settings], "the setting `defines`");
    assert_refuses(&[("a.c", "#ifdef |old\n#endif\n")], "comes from the build");
}

#[test]
fn a_program_whose_bounds_are_unknown_refuses() {
    let no_root = || json!({ "rootUri": null });
    assert_refuses_in(
        start(&COUNTER, no_root()),
        &COUNTER,
        "open the program's folder",
    );

    let files = [&COUNTER[..], &[("glassc.toml", "")]].concat();
    assert_renames_in(start(&files, no_root()), &files);

    let files = [
        ("app/glassc.toml", ""),
        (
            "app/main.c",
            "#include \"../lib/size.h\"\nint size = |old;\n",
        ),
        ("lib/size.h", "#define old 1\n"),
    ];
    assert_refuses_in(start(&files, no_root()), &files, "outside the workspace");
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_changed_once() {
    let files = [
        ("lib/count.h", "extern int @;\n"),
        ("lib/count.c", "#include \"count.h\"\nint @;\n"),
        ("other.c", "#include \"link/count.h\"\nint *p = &@;\n"),
        (
            "main.c",
            "#include \"api.h\"\nint main(void) { return |@; }\n",
        ),
    ];
    let client = start(&files, json!({}));
    for (target, link) in [("lib/count.h", "api.h"), ("lib", "link"), (".", "loop")] {
        std::os::unix::fs::symlink(target, client.folder.path(link)).unwrap();
    }
    assert_renames_in(client, &files);
}
