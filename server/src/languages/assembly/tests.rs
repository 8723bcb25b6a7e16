use expect_test::{Expect, expect};

use super::Assembly;
use crate::ide::fixture::Fixture;
use crate::languages::{self, Language};
use crate::views::{Format, Request};

/// A text that names no file is that of `a.s`.
fn fixture(text: &str) -> Fixture {
    match text.contains("//- ") {
        true => Fixture::new(text),
        false => Fixture::new(&format!("//- a.s\n{text}")),
    }
}

fn check_diagnostics(text: &str, expected: Expect) {
    let fixture = fixture(text);
    let file = fixture.file();
    let lines = languages::diagnostics(&Assembly, file)
        .into_iter()
        .map(|it| {
            let (code, marked) = (it.code.name, &file.text()[it.range]);
            format!("{:?} {code} [{marked}] {}\n", it.severity, it.message)
        });
    expected.assert_eq(&lines.collect::<String>());
}

fn hover(text: &str) -> String {
    let fixture = fixture(text);
    let hover = Assembly.hover(fixture.file(), fixture.cursor());
    hover.map_or(String::new(), |hover| hover.parts.join("\n") + "\n")
}

fn uses(text: &str) -> String {
    let fixture = fixture(text);
    let uses = Assembly.uses(fixture.file(), fixture.cursor()).unwrap();
    let locations: Vec<_> = uses.into_iter().map(|used| used.location).collect();
    fixture.show_all(&locations)
}

fn view(name: &str, text: &str) -> String {
    let fixture = fixture(text);
    let view = languages::find_view(&Assembly, name).unwrap();
    match view.render(&Request::new(fixture.file()), Format::Text) {
        Ok(rendered) => rendered.text(),
        Err(refusal) => format!("{refusal:?}"),
    }
}

/// Each instruction of the `live` view, with what is live after it.
fn live_after(text: &str) -> String {
    let text = view("live", text);
    let rows = text.lines().filter_map(|line| line.strip_prefix("    "));
    rows.map(|row| format!("{row}\n")).collect()
}

#[test]
fn a_slip_gets_a_suggestion() {
    check_diagnostics(
        "main: adi a0, a0, 1\nloop: bnez a0, lopo\nj .L2\n.L1: call lop\nj start\nvle8.v v0, (a0)",
        expect![[r#"
            Error unknown-instruction [adi] there is no instruction `adi`; did you mean `add`?
            Warning undeclared [lopo] there is no label `lopo` in this file; did you mean `loop`?
            Error undeclared [.L2] there is no label `.L2` in this file; did you mean `.L1`?
            Warning unsupported [vle8.v] `vle8.v` belongs to the extension V, which is not supported
        "#]],
    );
}

#[test]
fn the_settings_choose_the_register_width() {
    check_diagnostics(
        "//- a.s\nld a0, 0(sp)\n//- glassc.toml\ntarget = \"rv32\"",
        expect![[r#"
            Error wrong-target [ld] `ld` exists only on RV64, but the target is RV32
        "#]],
    );
}

#[test]
fn nothing_is_reported_that_a_missing_file_may_explain() {
    check_diagnostics(
        "//- a.s\n.include \"m.s\"\ndone\n.include \"none.s\"\nother\n//- m.s\n.macro done\nret\n.endm",
        expect![[r#"
            Error missing-header ["none.s"] the file `none.s` cannot be read
        "#]],
    );
}

#[test]
fn a_macro_of_the_preprocessor_is_no_mistake() {
    check_diagnostics(
        "//- a.S\n#include \"layout.h\"\nf: li a0, FRAME\ncsrw satp, a0",
        expect![""],
    );
    check_diagnostics(
        "//- a.S\n#ifdef WIDE\nSAVE ra, 0(sp)\n#endif",
        expect![[r#"
            Warning unchecked [#ifdef WIDE] this file needs the C preprocessor, which glassc does not run on assembly; its instructions are not checked
        "#]],
    );

    let both_arms = "//- a.S\nf:\n#if A\nret\n#else\nnop\n#endif\nret";
    assert!(view("cfg", both_arms).contains("cannot be assembled"));
}

#[test]
fn the_code_of_another_machine_is_foreign() {
    let is_foreign = |text| Assembly.is_foreign(fixture(text).file());

    assert!(is_foreign("f: pushq %rbp\nmovq %rsp, %rbp\npopq %rbp\nret"));
    assert!(is_foreign(
        "f: li $v0, 10\nmove $a0, $zero\nsyscall\njr $ra"
    ));
    assert!(!is_foreign("f: mov a0, a1\nmov a1, a2\nret"));
}

#[test]
fn hover_explains_instructions_registers_and_names() {
    let hovers = [
        "l$0i a0, 0x12345",
        ".equ N, 8\nad$0di sp sp N",
        "1: bn$0ez a0, 1b",
        "c$0all putint",
        "call put$0int",
        "mv x$010, gp",
        "csrr a0, mha$0rtid",
        "# Adds *one*.\n.globl f1\nf1: # to a0\ncall f$01",
        "nop # l$0i",
    ];
    expect![[r#"
        Puts the number `0x12345` in `a0`.
        ```text
        00012537  lui a0, 0x12
        3455051b  addiw a0, a0, 837
        ```

        `sp` = `sp` + `8`.
        ```text
        00810113  addi sp, sp, 8
        ```

        Goes to `1b` if `a0` ≠ `zero`.
        ```text
        00051063  bne a0, zero, .+0
        ```

        Calls `putint`, leaving the return address in `ra`.
        ```text
                  auipc …
                  jalr …
        ```

        ```c
        void putint(int value)
        ```
        Prints an integer in decimal, with nothing after it.

        `a0` (x10): the first argument, and the result. Caller-saved: any call may change it.

        `mhartid` (CSR 0xf14)
        A machine-mode control and status register. It holds the number of this hart.

        ```asm
        f1: # to a0
        ```
        Adds \*one\*.

    "#]]
    .assert_eq(&hovers.map(hover).join("\n"));
}

#[test]
fn a_numeric_label_is_the_nearest_one() {
    expect![[r#"
        a.s:1: 1: j «1f»
        a.s:3: «1»: j 1b
        a.s:3: 1: j «1b»
    "#]]
    .assert_eq(&uses("1: j $01f\nj 1b\n1: j 1b\nj 1f\n1: ret"));
}

#[test]
fn a_register_is_no_use_of_its_namesake() {
    expect![[r#"
        a.s:1: .globl «f1»
        a.s:2: «f1»: fmv.s f2, f1
        a.s:3: call «f1»
        a.s:4: lui a0, %hi(«f1»)
        a.s:5: .word «f1» # f1
    "#]]
    .assert_eq(&uses(
        ".globl f1\nf$01: fmv.s f2, f1\ncall f1\nlui a0, %hi(f1)\n.word f1 # f1",
    ));
}

#[test]
fn a_definition_may_be_in_other_assembly_or_in_c() {
    let others = "//- b.s\n.globl far\nfar: ret\n//- c.s\nfar: ret\n//- d.c\nvoid start(void) {}";
    let definitions = ["call $0far", "call $0start"].map(|line| {
        let fixture = fixture(&format!("//- a.s\n{line}\n{others}"));
        let found = Assembly.definition(fixture.file(), fixture.workspace(), fixture.cursor());
        fixture.show_all(&found.unwrap())
    });
    expect![[r#"
        b.s:2: «far»: ret
        d.c:1: void «start»(void) {}
    "#]]
    .assert_eq(&definitions.concat());
}

#[test]
fn the_outline_has_labels_below_their_function() {
    let fixture = fixture(".equ N, 1\nmain: nop\nloop: nop\n.L1: j loop\n.data\nx: .word 0");
    let outline = Assembly.outline(fixture.file());
    let entries = outline.iter().map(|entry| {
        let children: Vec<_> = entry.children.iter().map(|it| &it.name).collect();
        format!("{:?} {} {children:?}\n", entry.kind, entry.name)
    });
    expect![[r#"
        Constant N []
        Function main ["loop"]
        Variable x []
    "#]]
    .assert_eq(&entries.collect::<String>());
}

#[test]
fn only_a_program_can_be_run() {
    let has_run = |text| {
        let lenses = Assembly.lenses(fixture(text).file());
        lenses.iter().any(|lens| lens.title == "Run")
    };

    assert!(has_run("main: ret"));
    assert!(has_run("li a7, 10\necall"));
    assert!(!has_run("swtch: ret"));
}

#[test]
fn a_jump_table_leads_to_its_cases() {
    let text = "f: jr a0\n.L1: ret\n.L2: tail g\n.data\n.Lt: .word .L1 - .Lt, .L2";
    expect![[r#"
        f:  ; control flow

        ┌─ B0 (entry)  f: ─────────┐
        │ jr a0                    │
        └┬─────────────────────────┘
         ├─→ B1
         └─→ B2

        ┌─ B1  .L1: ───────────────┐
        │ ret                      │
        └──────────────────────────┘

        ┌─ B2  .L2: ───────────────┐
        │ tail g                   │
        └──────────────────────────┘
    "#]]
    .assert_eq(&view("cfg", text));
}

#[test]
fn a_jump_inside_a_macro_divides_it() {
    let text = ".macro abs r\nbgez \\r, 1f\nneg \\r, \\r\n1:\n.endm\nf: abs a0\nret";
    expect![[r#"
        bge a0, zero, 1   {ra, a0}
        sub a0, zero, a0  {ra, a0}
        ret               {a0}
    "#]]
    .assert_eq(&live_after(text));
}

#[test]
fn a_call_reads_and_writes_what_its_callee_does() {
    let text = "main: li t0, 1\nli a1, 2\nli a2, 3\ncall f\nadd a0, a0, t0\ncall putint\n\
                li a7, 10\necall\n\
                f: beqz a0, 1f\ntail g\n1: ret\n\
                .globl g\ng: mv a0, a2\nj f";
    expect![[r#"
        li t0, 1        {t0, a0}
        li a1, 2        {t0, a0}
        li a2, 3        {t0, a0, a2}
        call f          {t0, a0}
        add a0, a0, t0  {a0}
        call putint     {a0, a1, a2}
        li a7, 10       {a0, a1, a2, a7}
        ecall           {}
        beqz a0, 1f  {ra, a0}
        tail g       {ra}
        ret          {a0}
        mv a0, a2  {a0, a2}
        j f        {a0, a2}
    "#]]
    .assert_eq(&live_after(text));
}

#[test]
fn an_error_hides_only_its_own_function() {
    let shown = view("cfg", "main: call f\nret\nf: nop\nmov a0, a1");

    assert!(shown.contains("call f"), "{shown}");
    assert!(shown.ends_with("; `f` has lines that cannot be assembled\n"));
}
