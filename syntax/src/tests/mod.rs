use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use expect_test::expect;

use crate::*;

mod limits;
mod misspelling;
mod splices;

const PROGRAM: &str = "\
#include \"pair.h\"
#define TWICE(x) ((x) + (x))
// 中文 comment
const int N = 4, table[2][2] = {{1, 2}, {3, 4}};
typedef int count;

int sum(int a[], count n) {
    int i = 0, total = 0;
    while (i < n) {
        if (a[i] > 0 && total < LIMIT) {
            total = total + TWICE(a[i]);
        } else {
            putint(__LINE__);
        }
        i = i + 1;
    }
    return total;
}
#ifdef MISSING
int broken(
#else
pair origin = { .x = 0 };
#endif
int main() {
    count a[3] = {1, 2, 3}; /* done */
    return sum(a, 3) - sizeof(pair);
}
";

struct Headers;

impl Includes for Headers {
    fn predefined(&self) -> Arc<Header> {
        Arc::new(Header {
            path: Path::new("<built-in>").into(),
            text: Arc::new(Text::new(String::new())),
        })
    }

    fn file_name(&self) -> String {
        "main.c".into()
    }

    fn find(&self, include: &Include) -> Option<Arc<Header>> {
        let text: &str = match include.name.as_str() {
            "pair.h" => "#pragma once\n#define LIMIT 100\ntypedef struct { int x, y; } pair;\n",
            "loop.h" => "#include \"loop.h\"\n#include \"loop.h\"\n",
            name => &limits::doubling_header(name)?,
        };
        Some(Arc::new(Header {
            path: Path::new(&include.name).into(),
            text: Arc::new(Text::new(text.into())),
        }))
    }
}

fn parse_after(text: &str, earlier: Option<&Parse>) -> Parse {
    Parse::new(Arc::new(Text::new(text.into())), &Headers, earlier)
}

fn parse(text: &str) -> Parse {
    parse_after(text, None)
}

fn tokens(parse: &Parse) -> impl Iterator<Item = SyntaxToken> {
    parse
        .syntax()
        .descendants_with_tokens()
        .filter_map(SyntaxElement::into_token)
}

fn file_text(parse: &Parse) -> String {
    tokens(parse)
        .filter(|token| !parse.is_spliced(token.text_range()))
        .map(|token| token.text().to_owned())
        .collect()
}

fn expanded(text: &str) -> String {
    let parse = parse(text);
    let words = tokens(&parse).filter(|token| !token.kind().is_trivia());
    words
        .map(|token| token.text().to_owned())
        .collect::<Vec<_>>()
        .join(" ")
}

fn errors(text: &str) -> Vec<String> {
    let parse = parse(text);
    parse
        .errors()
        .map(|error| {
            format!(
                "{}: {}",
                parse.text().line_of(error.span.range.start) + 1,
                error.message
            )
        })
        .collect()
}

/// Everything that a parse can be asked.
fn observe(parse: &Parse) -> String {
    let mut all = format!("{:#?}", parse.syntax());
    for token in tokens(parse) {
        write!(all, "{:?}", parse.span(token.text_range()).range).unwrap();
    }
    let items: Vec<_> = parse
        .items()
        .map(|item| (&item.name, item.has_errors))
        .collect();
    let errors: Vec<_> = parse
        .errors()
        .map(|error| (error.span.range, error.message, error.fix))
        .collect();
    format!(
        "{all}{items:?}{errors:?}{:?}",
        parse.macro_mentions().collect::<Vec<_>>()
    )
}

fn random_fragment(random: &mut fastrand::Rng) -> &'static str {
    const FRAGMENTS: &[&str] = &[
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        ";",
        ",",
        " ",
        "\n",
        "\r\n",
        "\r",
        "\n    ",
        "int ",
        "x",
        "1",
        "= ",
        "+",
        "*",
        "if ",
        "else ",
        "while ",
        "return ",
        "typedef ",
        "struct ",
        "count ",
        "\"",
        "'",
        "/*",
        "*/",
        "//",
        "\\",
        "#",
        "\n#if 0\n",
        "\n#endif\n",
        "\n#define x y\n",
        "\n#include \"pair.h\"\n",
        "TWICE",
        "LIMIT",
        "；",
        "\u{a0}",
        "😀",
        "\u{feff}",
        "\0",
        "?",
        ":",
        ".",
        "case ",
        "for ",
        "\nint f() {\n",
        "0x",
        "sizeof",
        "__attribute__",
        "\\\n",
        "\\ \r\n",
        "\\u00e9",
        "retrun ",
        "\nint retrun;\n",
        "itn ",
        "\n#elifdef x\n",
        "\n#include <",
    ];
    FRAGMENTS[random.usize(..FRAGMENTS.len())]
}

#[test]
fn operators_of_one_precedence_are_one_flat_chain() {
    let tree = parse("int x = 1 + 2 * 3 - f(4)[5];").syntax();
    let shape: Vec<_> = tree
        .descendants()
        .skip(6)
        .map(|node| format!("{:?} {node}\n", node.kind()))
        .collect();
    expect![[r#"
        ChainExpr 1 + 2 * 3 - f(4)[5]
        Literal 1
        ChainExpr 2 * 3
        Literal 2
        Literal 3
        IndexExpr f(4)[5]
        CallExpr f(4)
        NameRef f
        ArgList (4)
        Literal 4
        Literal 5
    "#]]
    .assert_eq(&shape.concat());
}

#[test]
fn the_tree_of_any_text_is_that_text() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..4000 {
        let text: String = (0..random.usize(..40))
            .map(|_| random_fragment(&mut random))
            .collect();
        assert_eq!(file_text(&parse(&text)), text);
    }
}

#[test]
fn every_prefix_of_a_program_parses_without_loss() {
    assert_eq!(errors(PROGRAM), [""; 0]);
    for (end, _) in PROGRAM.char_indices() {
        assert_eq!(file_text(&parse(&PROGRAM[..end])), PROGRAM[..end]);
    }
}

#[test]
fn a_reparse_equals_a_fresh_parse() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..700 {
        let (mut text, mut earlier) = (PROGRAM.to_owned(), parse(PROGRAM));
        for _ in 0..5 {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..4));
            let before = text.clone();
            text.replace_range(
                start..end,
                if random.bool() {
                    random_fragment(&mut random)
                } else {
                    ""
                },
            );
            earlier = parse_after(&text, Some(&earlier));
            assert_eq!(
                observe(&earlier),
                observe(&parse(&text)),
                "{before:?}\n{text:?}"
            );
        }
    }
}

#[test]
fn an_error_at_the_start_of_an_item_is_placed_alike_after_any_item() {
    let rest = "int g() {\n}\n\nint a = 1;\n    return a;\n}\n\nint main() {\n}\n";
    let last_errors = |first: &str| {
        let parse = parse_after(&[first, rest].concat(), Some(&parse("")));
        parse
            .errors()
            .map(|it| (it.span.range.start as usize - first.len(), it.message))
            .collect::<Vec<_>>()
    };
    assert!(
        last_errors("")
            .iter()
            .all(|(at, _)| Some(*at) == rest.find("return")),
        "{:?}",
        last_errors("")
    );
    for count in 1..20 {
        assert_eq!(last_errors(&"int x;\n".repeat(count)), last_errors(""));
    }
}

#[test]
fn a_parse_on_several_threads_equals_one_on_a_single_thread() {
    const HEAD: &str = "#define ALIAS typedef\n#define TWICE(x) x + x\ntypedef int count;\n";
    const PARTS: [&str; 8] = [
        "int f(count n) {\n    late * n;\n    return TWICE(n);\n}\n",
        "void g() {\nif (1) {\n}\n}\n",
        "struct s {\n    int a;\n};\n",
        "/*\n}\n*/ int line = __LINE__;\n",
        "int next = __COUNTER__;\n",
        "ALIAS int late;\n",
        "%:include \"pair.h\"\n",
        "int open() {\n",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let kinds = random.usize(1..=PARTS.len());
        let text: String = [HEAD]
            .into_iter()
            .chain((0..12).map(|_| PARTS[random.usize(..kinds)]))
            .collect();
        assert_eq!(
            observe(&parse(&text)),
            observe(&parse_after(&text, Some(&parse("")))),
            "{text}"
        );
    }
}

#[test]
fn an_edit_in_a_body_reads_that_function_alone() {
    let edited = PROGRAM.replace("return total;", "return total + ;");
    let function = &edited[edited.find("\n\nint sum").unwrap()..edited.find("\n#ifdef").unwrap()];
    assert_eq!(
        parse_after(&edited, Some(&parse(PROGRAM))).bytes_read(),
        function.len()
    );
}

#[test]
fn one_missing_mark_gives_one_error_on_its_line() {
    let body = PROGRAM.find("const int").unwrap()..PROGRAM.find("#ifdef").unwrap();
    let macro_call =
        PROGRAM.find("TWICE(a").unwrap()..PROGRAM.find(");\n        } else").unwrap() + 1;
    for (at, mark) in PROGRAM.match_indices([';', ',', '(', ')', '[', ']', '{', '}']) {
        if body.contains(&at) && !macro_call.contains(&at) {
            let parse = parse(&format!("{} {}", &PROGRAM[..at], &PROGRAM[at + 1..]));
            let line = |offset: u32| parse.text().line_of(offset);
            let distances: Vec<_> = parse
                .errors()
                .map(|it| line(it.span.range.start).abs_diff(line(at as u32)))
                .collect();
            assert!(
                matches!(distances[..], [0 | 1]),
                "without `{mark}` on line {}: {distances:?}",
                line(at as u32) + 1
            );
        }
    }
}

#[test]
fn a_label_in_the_margin_does_not_end_an_unclosed_function() {
    let text = "int f(int n) {\n    g();\nagain:\n    n--;\n";
    assert_eq!(errors(text), ["4: expected `}` here"]);
}

#[test]
fn an_error_stays_inside_its_statement() {
    let text = "int f() {\n  x = ;\n  y = 1 +;\n  if (a b c) z = 1; z = 2;\n  else;\n}\nint g() { return 1; }";
    expect![[r#"
        [
            "2: expected an expression, found `;`",
            "3: expected an expression, found `;`",
            "4: expected `)`, found `b`",
            "5: this `else` has no `if`",
        ]
    "#]]
    .assert_debug_eq(&errors(text));
    let flags: Vec<_> = parse(text)
        .items()
        .map(|item| (item.name.to_string(), item.has_errors))
        .collect();
    assert_eq!(flags, [("f".into(), true), ("g".into(), false)]);
}

#[test]
fn a_name_that_a_statement_hides_is_a_type_again_after_it() {
    let statements = [
        "if (sizeof(enum { T })) ;",
        "while (sizeof(enum { T })) ;",
        "{ enum { T = (T) 1 }; }",
        "if (0) sizeof(enum { T }); else (T) 0;",
        "do sizeof(enum { T }); while ((T) 0 + sizeof(enum { T }));",
    ];
    for statement in statements {
        let text = format!("typedef int T; void f() {{ {statement} (T) 0; }}");
        assert_eq!(errors(&text), [""; 0], "{text}");
    }
}

#[test]
fn look_alike_characters_are_named_and_read_as_meant() {
    expect![[r#"
        [
            "1: `，` (U+FF0C) only looks like `,`; type `,`",
            "2: this is U+00A0, a special space; use a plain space",
            "2: `；` (U+FF1B) only looks like `;`; type `;`",
        ]
    "#]]
    .assert_debug_eq(&errors("int f(int a，int b) {\n\u{a0}\u{a0}return a；\n}"));
}

#[test]
fn nesting_past_the_limit_is_one_error() {
    let check = || {
        for (open, close) in [
            ("(", ")"),
            ("-", ""),
            ("x = ", ""),
            ("f(", ")"),
            ("", "[0]"),
        ] {
            let nest = |depth| {
                format!(
                    "int f() {{ {}x{}; }}\nint g;",
                    format!("{open} ").repeat(depth),
                    close.repeat(depth)
                )
            };
            assert_eq!(errors(&nest(4000)), [""; 0]);
            let deep = parse(&nest(100_000));
            assert_eq!(
                deep.errors().map(|error| error.kind).collect::<Vec<_>>(),
                [ErrorKind::TooDeep]
            );
            assert_eq!(
                deep.items()
                    .map(|item| item.name.as_str())
                    .collect::<Vec<_>>(),
                ["f", "g"]
            );
        }
    };
    std::thread::Builder::new()
        .stack_size(256 << 20)
        .spawn(check)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn macros_expand_as_the_standard_says() {
    let cases = [
        ("#define x x + y\n#define y x\nx", "x + x"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        (
            "#define s(a) #a\n#define t(a) s(a)\n#define N 4\ns(N  \"\\n\") t(N)",
            r#""N \"\\n\"" "4""#,
        ),
        (
            "#define c(a, b, d) a ## b ## d\nc(1, , 3) c(, , ) c(x, y, z) c(, +, =)",
            "13 xyz +=",
        ),
        (
            "#define p(f, ...) q(f, ## __VA_ARGS__)\np(1) p(1, 2, 3)",
            "q ( 1 ) q ( 1 , 2 , 3 )",
        ),
        ("#define f(a) a\nf + f\n(1)", "f + 1"),
        (
            "#if -1 > 0u && !defined X || 1 / 0\na\n#elif 1\nb\n#endif",
            "a",
        ),
        (
            "#if __has_include(<no.h>)\na\n#elif __has_include(\"pair.h\")\nb\n#endif",
            "b",
        ),
        (
            "#line 40 \"x.c\"\n__LINE__ __FILE__ __COUNTER__ __COUNTER__",
            "40 \"x.c\" 0 1",
        ),
        (
            "#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA",
            "A 1",
        ),
        ("re\\\nturn 1\\\r\n2", "return 12"),
    ];
    for (text, wanted) in cases {
        assert_eq!(expanded(text), wanted, "{text}");
    }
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
fn an_argument_maps_to_itself_and_a_body_to_the_call() {
    let parse = parse(PROGRAM);
    let argument = parse
        .token_at(PROGRAM.find("a[i]);").unwrap() as u32)
        .unwrap();
    assert_eq!(&PROGRAM[parse.span(argument.text_range()).range], "a");
    let whole = argument
        .parent_ancestors()
        .find(|node| node.kind() == SyntaxKind::ChainExpr)
        .unwrap();
    assert_eq!(
        &PROGRAM[parse.span(whole.text_range()).range],
        "TWICE(a[i])"
    );
}
