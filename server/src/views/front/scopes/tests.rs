use expect_test::{Expect, expect};

use crate::ide::fixture::Fixture;
use crate::views::Request;

/// A program without `$0` is shown whole.
#[track_caller]
fn check(program: &str, expected: Expect) {
    let fixture = Fixture::new(program);
    let request = Request {
        cursor: program.contains("$0").then(|| fixture.cursor()),
        ..Request::new(fixture.file())
    };

    let lines = super::show(&request).unwrap().lines;
    let text: String = lines.iter().map(|line| line.text.clone() + "\n").collect();
    expected.assert_eq(&text);
}

#[test]
fn one_name_can_be_in_all_four_name_spaces() {
    check(
        "struct x { int x; unsigned bits : 3; };
        void f(struct x x) {
            $0
        x:  goto x;
        }",
        expect![[r#"
            ; The open scopes, the innermost first. A name means its first entry.
              name space          name  type               storage             hides

            depth 1: function f, lines 2 to 5
              ordinary            x     struct x           parameter
              label               x

            depth 0: file
              ordinary            f     void (struct x x)  function, external
              tag                 x     struct x
              member of struct x  x     int                offset 0
              member of struct x  bits  unsigned int       bit 32, width 3
        "#]],
    );
}

#[test]
fn the_stack_has_no_closed_scope_and_no_later_name() {
    check(
        "static int n;
        int f(int n) {
            { int closed; }
            for (int i = 0; i < n; i++) {
                static float n;
                $0
                int later;
            }
        }
        int after;",
        expect![[r#"
            ; The open scopes, the innermost first. A name means its first entry.
              name space  name  type         storage             hides

            depth 3: block, lines 4 to 8
              ordinary    n     float        static              n of line 2

            depth 2: for, lines 4 to 8
              ordinary    i     int          automatic

            depth 1: function f, lines 2 to 9
              ordinary    n     int          parameter           n of line 1

            depth 0: file
              ordinary    n     int          static, internal
              ordinary    f     int (int n)  function, external
        "#]],
    );
}

#[test]
fn a_name_does_not_hide_one_that_is_declared_after_it() {
    check(
        "void f(void) {
            { int n; }
            long n;
            { char n; {} }
        }",
        expect![[r#"
            ; Every scope, each before those inside it.
              name space  name  type     storage             hides

            depth 0: file
              ordinary    f     void ()  function, external

            depth 1: function f, lines 1 to 5
              ordinary    n     long     automatic

            depth 2: block, line 2
              ordinary    n     int      automatic

            depth 2: block, line 4
              ordinary    n     char     automatic           n of line 3

            depth 3: block, line 4
              (no names)
        "#]],
    );
}

#[test]
fn a_declaration_of_the_same_thing_hides_nothing() {
    check(
        "extern int a[];
        int a[3], b;
        void f(int b) {
            { extern int a[], b; $0 }
        }",
        expect![[r#"
            ; The open scopes, the innermost first. A name means its first entry.
              name space  name  type          storage             hides

            depth 2: block, line 4
              ordinary    a     int[3]        static, external
              ordinary    b     int           static, external    b of line 3

            depth 1: function f, lines 3 to 5
              ordinary    b     int           parameter           b of line 2

            depth 0: file
              ordinary    a     int[3]        static, external
              ordinary    b     int           static, external
              ordinary    f     void (int b)  function, external
        "#]],
    );
}

#[test]
fn the_names_of_headers_are_counted_and_can_be_hidden() {
    check(
        "//- limit.h
        enum { LIMIT = 8, OTHER };
        //- main.c
        #include \"limit.h\"
        typedef int count;
        int put(char letter);
        void f(void) { enum { LIMIT = 2 }; register count n; $0}",
        expect![[r#"
            ; The open scopes, the innermost first. A name means its first entry.
              name space  name   type               storage             hides

            depth 1: function f, line 4
              ordinary    LIMIT  int                constant = 2        LIMIT of a header
              ordinary    n      count              register

            depth 0: file
              ordinary    count  int                typedef
              ordinary    put    int (char letter)  function, external
              ordinary    f      void ()            function, external
              (2 names from headers)
        "#]],
    );
}

#[test]
fn after_a_function_only_the_file_scope_is_open() {
    check(
        "int f(int n) { return n; }$0\nint g;",
        expect![[r#"
        ; The open scopes, the innermost first. A name means its first entry.
          name space  name  type         storage             hides

        depth 0: file
          ordinary    f     int (int n)  function, external
    "#]],
    );
}

#[test]
fn a_block_without_its_end_is_still_open() {
    check(
        "int f(int n) {\n    int a = nothing;\n    $0",
        expect![[r#"
            ; The open scopes, the innermost first. A name means its first entry.
              name space  name  type         storage             hides

            depth 1: function f, lines 1 to 2
              ordinary    n     int          parameter
              ordinary    a     int          automatic

            depth 0: file
              ordinary    f     int (int n)  function, external
        "#]],
    );
}

#[test]
fn a_nested_function_sees_the_scopes_around_it() {
    check(
        "int f(int n, int m) {
            int g(int m) {
                return n + $0m;
            }
            int later = g(m);
            return later;
        }",
        expect![[r#"
            ; The open scopes, the innermost first. A name means its first entry.
              name space  name  type                storage                               hides

            depth 2: function g, lines 2 to 4
              ordinary    m     int                 parameter                             m of line 1

            depth 1: function f, lines 1 to 7
              ordinary    n     int                 parameter, used by a nested function
              ordinary    m     int                 parameter
              ordinary    g     int (int m)         function, nested

            depth 0: file
              ordinary    f     int (int n, int m)  function, external
        "#]],
    );
}
