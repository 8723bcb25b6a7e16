use expect_test::expect_file;
use glassc_syntax::{SyntaxKind, tokenize};

use super::{apply, edits};
use crate::config::FormatSettings;
use crate::ide::fixture::Fixture;

const UNTIDY: &str = include_str!("../../../../tests/editing/format/untidy.c");

fn format_with(text: &str, options: FormatSettings) -> String {
    let fixture = Fixture::new(&format!("//- main.c\n{text}"));
    apply(text, &edits(fixture.file(), None, options))
}

/// The tokens, and the words of the comments.
fn words(text: &str) -> Vec<&str> {
    let words = |(kind, range)| match (kind, &text[range]) {
        (SyntaxKind::Whitespace | SyntaxKind::Comment, text) => {
            str::split_whitespace(text).collect()
        }
        (_, token) => vec![token],
    };
    tokenize(text).flat_map(words).collect()
}

#[track_caller]
fn checked(text: &str, options: FormatSettings) -> String {
    let once = format_with(text, options);
    assert_eq!(words(&once), words(text));
    let twice = format_with(&once, options);
    assert!(
        once == twice,
        "{options:?}\n{}",
        similar::TextDiff::from_lines(&once, &twice).unified_diff()
    );
    once
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(checked(text, FormatSettings::default()), expected);
}

#[test]
fn every_construct() {
    expect_file!["../../../../tests/editing/format/tidy.c"]
        .assert_eq(&checked(UNTIDY, FormatSettings::default()));
}

#[test]
fn line_endings_and_a_byte_order_mark_stay() {
    let tidy = format_with(UNTIDY, FormatSettings::default());
    check(
        &format!("\u{feff}{}", UNTIDY.replace('\n', "\r\n")),
        &format!("\u{feff}{}", tidy.replace('\n', "\r\n")),
    );
    check("int a;\rint  b;int c;", "int a;\rint b;\rint c;\r");
}

#[test]
fn the_ends_of_a_file() {
    check("", "");
    check(" \n\n", "");
    check("\n\n  int a;  \n\n\n", "int a;\n");
    check("int a; // b \\", "int a; // b \\");
    check("int a; // b \\ \nint c;", "int a; // b \\ \nint c;\n");
}

#[test]
fn code_with_errors_is_left_alone() {
    check(
        "int  a;\n int f( ) {return  1 + ;}\nint  b;",
        "int a;\n int f( ) {return  1 + ;}\nint b;\n",
    );
    check(
        "int  a;\nint  b ；\nint  c;\n/*  d",
        "int a;\nint  b ；\nint c;\n/*  d",
    );
    check(
        "#include <none.h>\nint f(){T  *p=0;}",
        "#include <none.h>\nint f() {\n    T  *p=0;\n}\n",
    );
}

#[test]
fn an_argument_that_any_configuration_quotes_keeps_its_spacing() {
    for before in [
        "#ifdef T\n#define SHOW(e) puts(#e)\n#else\n#define SHOW(e) (void)(e)\n#endif\n",
        "#ifdef T\n#define SHOW(e) puts(#e)\n#else\n#define SHOW(e)\n#endif\n",
        "#ifdef T\n#define SHOW(e) puts(#e)\n#else\nvoid SHOW(int);\n#endif\n",
        "#ifdef T\n#define Q(e) #e\n#else\n#define Q(e) e\n#endif\n#define SHOW(e) Q(e)\n",
        "#ifdef T\n#include \"trace.h\"\n#else\n#define SHOW(e) (void)(e)\n#endif\n",
        "#include \"absent.h\"\n",
        "#define NDEBUG\n#include <assert.h>\n#define SHOW assert\n",
    ] {
        check(
            &format!("{before}int f(int a,int b){{SHOW(f(a+b,b  *2));return f(a+1,b);}}"),
            &format!(
                "{before}int f(int a, int b) {{\n    SHOW(f(a+b,b *2));\n    return f(a + 1, b);\n}}\n"
            ),
        );
    }
}

#[test]
fn a_line_whose_number_is_a_value_stays_where_it_is() {
    check(
        "#define HERE __LINE__\n\n\nint a;int f()\n{\nreturn HERE+1;}int b;",
        "#define HERE __LINE__\n\n\nint a; int f()\n{\n    return HERE + 1;\n}\nint b;\n",
    );
    check(
        "void at(char*,int);void f(){at(__FILE__,__LINE__);}",
        "void at(char *, int);\nvoid f() {\n    at(__FILE__, __LINE__);\n}\n",
    );
}

#[test]
fn a_line_after_a_backslash_is_not_indented() {
    check(
        "void f(){\n/* a *\\\n/\nf();}",
        "void f() {\n    /* a *\\\n/\n    f();\n}\n",
    );
}

#[test]
fn a_comment_that_a_line_splice_closes_stays_closed() {
    for ending in ["\n", "\r\n", "\r"] {
        for blanks in ["", " \t"] {
            let comment = format!("/* a{ending} b *\\{blanks}{ending}/");
            check(
                &format!("void f(){{{ending}{comment}{ending}f();}}"),
                &format!("void f() {{{ending}    {comment}{ending}    f();{ending}}}{ending}"),
            );
        }
    }
}

#[test]
fn tokens_never_merge() {
    check(
        "int f(int*p){return - -*p/ *p+ +1- --*p;}",
        "int f(int *p) {\n    return - -*p / *p + +1 - --*p;\n}\n",
    );
    check(
        "#define L\n#define N 1\nchar*s=L \"\";int n=sizeof N;",
        "#define L\n#define N 1\nchar *s = L \"\";\nint n = sizeof N;\n",
    );
}

#[test]
fn a_break_before_a_comma_is_no_row() {
    let narrow = FormatSettings {
        width: Some(40),
        ..Default::default()
    };
    let text = "int table_of_numbers[3][2] = {{1, 2}, {3, 4}\n, {5, 6}};";
    assert_eq!(
        checked(text, narrow),
        "int table_of_numbers[3][2] = {\n    {1, 2},\n    {3, 4},\n    {5, 6}\n};\n"
    );
}

#[test]
fn tabs_and_a_narrow_page() {
    let settings = FormatSettings {
        indent: Some(8),
        tabs: Some(true),
        width: Some(24),
    };
    let text = "void f(int first,int second){if(first)f(first+second,second);}";

    assert_eq!(
        checked(text, settings),
        "void f(int first, int second) {\n\tif (first)\n\t\tf(first + second, second);\n}\n"
    );
}

#[test]
fn a_width_of_zero_is_no_limit() {
    let with_width = |columns| FormatSettings {
        width: Some(columns),
        ..Default::default()
    };
    let sum = format!("int a = 1{};\n", " + 1".repeat(40));

    assert_eq!(checked(&sum, with_width(0)), sum);
    assert_eq!(checked(&sum, with_width(40)).lines().count(), 6);
}

/// Line breaks and comments in any place, and now and then a token too few.
#[test]
fn any_layout_settles_at_once() {
    let mut random = fastrand::Rng::with_seed(5);

    for _ in 0..60 {
        let mut text = with_random_trivia(UNTIDY, &mut random);
        if random.usize(..4) == 0 {
            let marks: Vec<_> = text
                .match_indices([';', ')', ','])
                .map(|(offset, _)| offset)
                .collect();
            text.remove(marks[random.usize(..marks.len())]);
        }

        let settings = FormatSettings {
            indent: Some(random.u8(1..9)),
            tabs: Some(random.bool()),
            width: Some(random.u16(30..120)),
        };
        checked(&text, settings);
    }
}

fn with_random_trivia(program: &str, random: &mut fastrand::Rng) -> String {
    const TRIVIA: [&str; 8] = [
        " ",
        "\n",
        "\n\n\n  ",
        "\t",
        " /* a */ ",
        " // b\n",
        "\n /* c\n  */\n",
        "\n#undef Q\n",
    ];

    let rarity = random.usize(3..60);
    let mut text = String::new();
    for line in program.split_inclusive('\n') {
        let is_plain_code = !line.trim_start().starts_with('#') && !line.contains(['\\', '"']);

        for (kind, range) in tokenize(line) {
            text += &line[range];
            if is_plain_code && kind != SyntaxKind::Comment && random.usize(..rarity) == 0 {
                text += TRIVIA[random.usize(..TRIVIA.len())];
            }
        }
    }
    text
}

#[test]
fn the_colons_of_an_attribute_or_an_old_designator_stay_with_their_name() {
    let text = "[[gnu::used]] struct s n [[gnu::aligned(8)]] = {a: 1};\n";
    check(text, text);
}
