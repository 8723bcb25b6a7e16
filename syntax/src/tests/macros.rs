//! Macros and conditions.

use super::*;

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
