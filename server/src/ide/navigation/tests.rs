use expect_test::{Expect, expect};
use glassc_hir::Location;

use super::{callees, callers, declaration, definition, references, type_definition};
use crate::ide::fixture::Fixture;
use crate::ide::references::Function;

const COUNTER: &str = r#"
    //- count.h
    int next(void);
    //- count.c
    #include "count.h"
    static int step(void) { return 1; }
    int next(void) { return step(); }
    //- main.c
    #include "count.h"
    int twice(void) { return $0next() + next(); }
    int main(void) { return twice() + next(); }
    "#;

fn check_references(program: &str, expected: Expect) {
    let fixture = Fixture::new(program);
    let uses = references(fixture.file(), fixture.workspace(), fixture.cursor()).unwrap();

    let lines = uses
        .iter()
        .map(|used| format!("{:?} {}\n", used.role, fixture.show(&used.location)));
    expected.assert_eq(&lines.collect::<String>());
}

fn show_calls(fixture: &Fixture, found: &[(Function, Vec<Location>)]) -> String {
    let groups = found
        .iter()
        .map(|(function, calls)| format!("{}\n{}", function.detail, fixture.show_all(calls)));
    groups.collect()
}

#[test]
fn the_definition_is_found_in_another_file() {
    let fixture = Fixture::new(COUNTER);
    let found = definition(fixture.file(), fixture.workspace(), fixture.cursor()).unwrap();
    expect![[r#"
        count.c:3: int «next»(void) { return step(); }
    "#]]
    .assert_eq(&fixture.show_all(&found));
}

#[test]
fn the_declaration_is_in_the_header() {
    let fixture = Fixture::new(COUNTER);
    let found = declaration(fixture.file(), fixture.cursor()).unwrap();
    expect![[r#"
        count.h:1: int «next»(void);
    "#]]
    .assert_eq(&fixture.show_all(&found));
}

#[test]
fn the_type_is_found_behind_arrays_and_pointers() {
    let fixture = Fixture::new("struct node { int key; };\nstruct node *$0buckets[8];");
    let found = type_definition(fixture.file(), fixture.cursor()).unwrap();
    expect![[r#"
        main.c:1: struct «node» { int key; };
    "#]]
    .assert_eq(&fixture.show_all(&found));
}

#[test]
fn references_leave_out_a_variable_that_hides_the_name() {
    check_references(
        "
        int $0total;
        void add(int n) { total += n; }
        int other(int total) { return total; }
        ",
        expect![[r#"
            Definition main.c:1: int «total»;
            Update main.c:2: void add(int n) { «total» += n; }
        "#]],
    );
}

#[test]
fn references_leave_out_another_program() {
    check_references(
        "
        //- first.c
        int $0gcd(int a) { return a; }
        int main(void) { return gcd(1); }
        //- second.c
        int gcd(int a) { return a; }
        int main(void) { return gcd(2); }
        ",
        expect![[r#"
            Definition first.c:1: int «gcd»(int a) { return a; }
            Call first.c:2: int main(void) { return «gcd»(1); }
        "#]],
    );
}

#[test]
fn references_to_a_macro_reach_directives_and_skipped_lines() {
    check_references(
        "
        #define SIZE 8
        #define LAST (SIZE - 1)
        #define TWICE(SIZE) (2 * SIZE)
        #if 0
        int spare[SIZE];
        #endif
        int table[$0SIZE];
        ",
        expect![[r#"
            Definition main.c:1: #define «SIZE» 8
            Read main.c:2: #define LAST («SIZE» - 1)
            Read main.c:5: int spare[«SIZE»];
            Read main.c:7: int table[«SIZE»];
        "#]],
    );
}

#[test]
fn calls_are_grouped_by_their_function() {
    let fixture = Fixture::new(COUNTER);
    let found = callers(fixture.file(), fixture.workspace(), fixture.cursor()).unwrap();
    expect![[r#"
        int twice()
        main.c:2: int twice(void) { return «next»() + next(); }
        main.c:2: int twice(void) { return next() + «next»(); }
        int main()
        main.c:3: int main(void) { return twice() + «next»(); }
    "#]]
    .assert_eq(&show_calls(&fixture, &found));

    let fixture = Fixture::new(&COUNTER.replace("$0", "").replace("main(", "$0main("));
    let found = callees(fixture.file(), fixture.workspace(), fixture.cursor()).unwrap();
    expect![[r#"
        int next()
        main.c:3: int main(void) { return twice() + «next»(); }
        int twice()
        main.c:3: int main(void) { return «twice»() + next(); }
    "#]]
    .assert_eq(&show_calls(&fixture, &found));
}
