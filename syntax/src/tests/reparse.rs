//! Reusing an earlier parse, or using several threads, changes nothing but the work.

use super::*;

#[test]
fn a_reparse_equals_a_fresh_parse() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..700 {
        let mut text = PROGRAM.to_owned();
        let mut earlier = parse(PROGRAM);

        for _ in 0..5 {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..4));
            let replacement = if random.bool() {
                random_fragment(&mut random)
            } else {
                ""
            };
            let before = text.clone();
            text.replace_range(start..end, replacement);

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
            .map(|error| (error.span.range.start as usize - first.len(), error.message))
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

        // Only a first parse uses threads.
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
fn renaming_a_typedef_reads_the_rest_of_the_file() {
    let text = "typedef int T;\nint f() { return 1; }\nT g() { return 2; }\n";
    let earlier = parse(text);
    let bytes_read = |edited: String| parse_after(&edited, Some(&earlier)).bytes_read();

    assert_eq!(
        bytes_read(text.replace('1', "10")),
        "\nint f() { return 10; }".len()
    );
    assert_eq!(bytes_read(text.replace("int T", "int U")), text.len());
}
