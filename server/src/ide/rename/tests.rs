use expect_test::{Expect, expect};

use super::rename;
use crate::ide::fixture::Fixture;

/// Shows what a rename to `fresh` would change, or why it is refused.
fn check(program: &str, expected: Expect) {
    let fixture = Fixture::new(program);
    let outcome = rename(
        fixture.file(),
        fixture.workspace(),
        fixture.cursor(),
        "fresh",
    );

    match outcome {
        Ok(places) => expected.assert_eq(&fixture.show_all(&places)),
        Err(reason) => expected.assert_eq(&reason),
    }
}

#[test]
fn a_global_is_renamed_in_every_file_of_its_program() {
    check(
        r#"
        //- count.h
        extern int total;
        //- count.c
        #include "count.h"
        int total = 3;
        int other(int total) { return total; }
        //- main.c
        #include "count.h"
        int main(void) { return $0total; }
        "#,
        expect![[r#"
            count.c:2: int «total» = 3;
            count.h:1: extern int «total»;
            main.c:2: int main(void) { return «total»; }
        "#]],
    );
}

#[test]
fn skipped_lines_and_dropped_arguments_are_renamed() {
    check(
        "
        #define CHECK(condition)
        int f(int $0size) {
            CHECK(size > 0);
        #ifdef TRACE
            trace(size);
        #endif
            return size;
        }
        ",
        expect![[r#"
            main.c:2: int f(int «size») {
            main.c:3: CHECK(«size» > 0);
            main.c:5: trace(«size»);
            main.c:7: return «size»;
        "#]],
    );
}

#[test]
fn a_name_that_would_be_hidden_is_refused() {
    check(
        "int $0total;\nint f(int fresh) { return total + fresh; }",
        expect!["`fresh` on line 2 would then mean another declaration"],
    );
}

#[test]
fn a_name_that_assembly_uses_is_refused() {
    check(
        "
        //- main.c
        void $0start(void) {}
        //- entry.s
        call start
        ",
        expect![
            "`start` is also on line 1 of entry.s, which is not C, so a rename cannot follow it there"
        ],
    );
}

#[test]
fn a_name_with_a_line_splice_is_renamed_whole() {
    check(
        r"
        #define TWI\
        CE (2 * to\
        tal)
        int $0total;
        int f(void) { return tot\
        al + TWICE; }
        ",
        expect![[r#"
            main.c:2: CE (2 * «to\
            tal»)
            main.c:4: int «total»;
            main.c:5: int f(void) { return «tot\
            al» + TWICE; }
        "#]],
    );
    check(
        r"
        #define SIZE 8
        int table[S$0I\
        ZE];
        ",
        expect![[r#"
            main.c:1: #define «SIZE» 8
            main.c:2: int table[«SI\
            ZE»];
        "#]],
    );
}

#[test]
fn a_name_with_a_universal_character_is_renamed_whole() {
    check(
        r"
        //- menu.c
        int caf\u00e9 = 1;
        #ifdef CHEAP
        int *price = &caf\U000000E9;
        #endif
        //- main.c
        extern int café;
        int main(void) { return $0café; }
        ",
        expect![[r#"
            main.c:1: extern int «café»;
            main.c:2: int main(void) { return «café»; }
            menu.c:1: int «caf\u00e9» = 1;
            menu.c:3: int *price = &«caf\U000000E9»;
        "#]],
    );
    check(
        r"
        int f(int $0caf\u00e9) { return café; }
        ",
        expect![[r#"
            main.c:1: int f(int «caf\u00e9») { return café; }
            main.c:1: int f(int caf\u00e9) { return «café»; }
        "#]],
    );
}
