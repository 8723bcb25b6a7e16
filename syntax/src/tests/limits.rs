//! Work that a few lines ask for, and the one error past each limit.

use std::cell::Cell;

use super::*;

/// `KIND-N` includes `KIND-(N - 1)` twice. The kind says what else it holds.
pub(super) fn doubling_header(name: &str) -> Option<String> {
    let (kind, level) = name.split_once('-')?;
    let level: u32 = level.parse().ok()?;
    let next = match level {
        0 => String::new(),
        _ => format!("#include \"{kind}-{}\"\n", level - 1).repeat(2),
    };

    let guard = format!("G{level}");
    Some(match kind {
        "bare" => next,
        "guarded" => format!("// c\n#ifndef {guard}\n#define {guard}\n{next}int x;\n#endif // c\n"),
        "unguarded" => format!("#ifndef {guard}\n#define {guard}\n#endif\n{next}"),
        "otherwise" => {
            format!("#if !defined({guard})\n#define {guard}\n#else\nint again;\n#endif\n")
        }
        "asking" => format!("#if __has_include(<absent>)\n#endif\n{next}"),
        _ => return None,
    })
}

#[test]
fn headers_that_double_are_one_error() {
    let wanted = "1: this reads the same headers again and again, for over 4194304 tokens; \
                  give each header an include guard";
    for kind in ["bare", "unguarded", "asking"] {
        let text = format!("#include \"{kind}-40\"\nint x = ;");
        assert_eq!(errors(&text), [wanted], "{kind}");
    }
    assert_eq!(errors("#include \"bare-10\"\n"), [""; 0]);
}

#[test]
fn a_guarded_header_is_read_once() {
    let text = "#include \"guarded-100\"\n".repeat(3);
    assert_eq!(errors(&text), [""; 0]);
    assert_eq!(parse(&text).items().count(), 101);
}

#[test]
fn a_guard_counts_only_while_it_hides_the_whole_header() {
    let undefined =
        "#include \"guarded-0\"\n#include \"guarded-0\"\n#undef G0\n#include \"guarded-0\"\n";
    assert_eq!(expanded(undefined), "int x ; int x ;");
    assert_eq!(
        expanded(&"#include \"otherwise-0\"\n".repeat(3)),
        "int again ; int again ;"
    );
}

/// A call of `BIG` counts as over 600,000 tokens, but is quick, since they are few and long.
fn calls_of_a_large_macro(count: usize) -> String {
    let string = format!("\"{}\"", "x".repeat(1 << 20));
    let calls = "char *s = BIG;\n".repeat(count);
    format!(
        "#define S {string}\n#define BIG {}\n{calls}",
        "S ".repeat(20)
    )
}

#[test]
fn the_limit_for_a_file_is_one_error_however_the_file_came_about() {
    let within = calls_of_a_large_macro(25);
    let earlier = parse(&within);
    assert_eq!(earlier.errors().count(), 0);

    let wanted = ["this file's macros and headers expand to over 16777216 tokens"];
    let at_start = within.replacen("char *s", "char *t = BIG, *s", 1);
    let at_end = format!("{within}char *t = BIG;\nint f() {{ BIG BIG }}\n");
    for text in [at_start, at_end] {
        for parse in [parse(&text), parse_after(&text, Some(&earlier))] {
            let messages: Vec<_> = parse.errors().map(|error| error.message).collect();
            assert_eq!(messages, wanted);
        }
    }
}

#[test]
fn long_work_offers_chances_to_cancel() {
    struct Counting(Cell<usize>);

    impl Includes for Counting {
        fn predefined(&self) -> Arc<Header> {
            Headers.predefined()
        }

        fn file_name(&self) -> String {
            Headers.file_name()
        }

        fn find(&self, include: &Include) -> Option<Arc<Header>> {
            Headers.find(include)
        }

        fn checkpoint(&self) {
            self.0.set(self.0.get() + 1);
        }
    }

    let host = Counting(Cell::new(0));
    let text = Text::new("#include \"bare-12\"\n".into());
    Parse::new(Arc::new(text), &host, None);
    assert!(host.0.get() > 100, "{}", host.0.get());
}

#[test]
fn runaway_macros_and_include_cycles_are_one_error() {
    let doubling: String = (0..40)
        .map(|level| format!("#define m{level} m{0} + m{0}\n", level + 1))
        .collect();
    assert_eq!(
        errors(&format!("{doubling}int x = m0;")),
        ["41: this macro expands to over 1048576 tokens"]
    );
    let cycle = "1: \"loop.h\" includes itself, or headers nest more than 200 deep";
    assert_eq!(errors("#include \"loop.h\"\nint x;"), [cycle]);
}

#[test]
fn nesting_past_the_limit_is_one_error() {
    let check_all = || {
        check_nesting("(", ")");
        check_nesting("-", "");
        check_nesting("x = ", "");
        check_nesting("f(", ")");
        check_nesting("", "[0]");
    };

    let with_large_stack = std::thread::Builder::new().stack_size(256 << 20);
    with_large_stack.spawn(check_all).unwrap().join().unwrap();
}

fn check_nesting(open: &str, close: &str) {
    let program = |depth| {
        let before = format!("{open} ").repeat(depth);
        let after = close.repeat(depth);
        format!("int f() {{ {before}x{after}; }}\nint g;")
    };
    assert_eq!(errors(&program(4000)), [""; 0]);

    let deep = parse(&program(100_000));
    let kinds: Vec<_> = deep.errors().map(|error| error.kind).collect();
    assert_eq!(kinds, [ErrorKind::TooDeep]);

    let names: Vec<_> = deep.items().map(|item| item.name.as_str()).collect();
    assert_eq!(names, ["f", "g"]);
}
