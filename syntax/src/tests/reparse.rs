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

/// The names of the items whose trees are not those of `earlier`.
fn new_items(parse: &Parse, earlier: &Parse) -> Vec<String> {
    let address = |item: &Item| std::ptr::from_ref(item.syntax().green()).addr();
    let old: Vec<_> = earlier.items().map(address).collect();

    let new = parse.items().filter(|item| !old.contains(&address(item)));
    new.map(|item| item.key().to_string()).collect()
}

#[test]
fn a_changed_macro_or_typedef_reads_only_the_items_that_name_it() {
    let unaffected: String = (0..50).map(|n| format!("int v{n} = OTHER;\n")).collect();
    let text = format!(
        "#define OTHER 0\n#define N 1\n#define M N\ntypedef int T;\nint first;\n{unaffected}\
         int direct = N;\nint a;\nint indirect = M;\nint b;\nint later = L;\nint c;\nT typed;\n"
    );
    let earlier = parse(&text);

    for (old, new, expected) in [
        // The directives belong to the chunk of the next item, which is `T`.
        ("N 1", "N 10", &["T", "direct", "indirect"][..]),
        ("#define M", "#define L 2\n#define M", &["T", "later"]),
        ("#define N 1\n", "", &["T", "direct", "indirect"]),
        ("int T", "int U", &["U"]),
    ] {
        let edited = text.replace(old, new);
        let again = parse_after(&edited, Some(&earlier));

        assert_eq!(observe(&again), observe(&parse(&edited)), "{new}");
        assert_eq!(new_items(&again, &earlier), expected, "{new}");
        assert!(again.bytes_read() < unaffected.len() / 4, "{new}");
    }
}

/// Two headers, `a.h` and `b.h`, that a test changes.
struct Changing([String; 2]);

impl Changing {
    fn parse(&self, text: &str, earlier: Option<&Parse>) -> Parse {
        Parse::new(Arc::new(Text::new(text.into())), self, earlier)
    }
}

impl Includes for Changing {
    fn predefined(&self) -> Arc<Header> {
        Headers.predefined()
    }

    fn file_name(&self) -> String {
        Headers.file_name()
    }

    fn find(&self, include: &Include) -> Option<Arc<Header>> {
        let index = ["a.h", "b.h"]
            .iter()
            .position(|&name| include.name == name)?;
        Some(Arc::new(Header {
            path: Path::new(&include.name).into(),
            text: Arc::new(Text::new(self.0[index].clone())),
        }))
    }
}

#[test]
fn a_changed_header_reads_only_the_items_that_it_affects() {
    let unaffected: String = (0..50).map(|n| format!("int v{n} = KEPT;\n")).collect();
    let text = format!("#include \"a.h\"\n#include \"b.h\"\n{unaffected}int user = N;\n");
    let headers = |value| {
        let second = format!("#define N {value}\n#define KEPT 0\nint in_b;\n");
        Changing(["int in_a;\n".into(), second])
    };

    let earlier = headers(1).parse(&text, None);
    let again = headers(100).parse(&text, Some(&earlier));
    assert_eq!(new_items(&again, &earlier), ["user"]);
    assert!(again.bytes_read() < unaffected.len() / 4);
}

/// Lines that change how other lines are read, and lines that show it.
const LINES: [&str; 36] = [
    "#define A 1\n",
    "#define A B\n",
    "#define A }\n",
    "#define B(x) x##T\n",
    "#define B typedef\n",
    "#define T long\n",
    "#undef A\n",
    "#undef B\n",
    "#ifdef A\nint a;\n#else\ntypedef int T;\n#endif\n",
    "#if A\n",
    "#endif\n",
    "#if __LINE__ > 6\n#define A 2\n#endif\n",
    "#line 40\n",
    "#include \"a.h\"\n",
    "#include \"b.h\"\n",
    "#pragma once\n",
    "#pragma push_macro(\"A\")\n",
    "#pragma pop_macro(\"A\")\n",
    "#pragma pack(1)\n",
    "typedef int T;\n",
    "typedef int AT;\n",
    "B int T;\n",
    "int plain;\n",
    "int plain(void) {\n    return 0;\n}\n",
    "int x = A;\n",
    "int y = __LINE__;\n",
    "int z = __COUNTER__;\n",
    "int retrun;\n",
    "T t;\n",
    "B(A) pasted;\n",
    "struct s { int a; };\n",
    "void f(void) {\n    T * x;\n}\n",
    "void g(void) {\n    retrun;\n    A;\n}\n",
    "void h(void) {\n",
    "}\n",
    "\n",
];

#[test]
fn a_reparse_after_changes_of_macros_and_headers_equals_a_fresh_parse() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..150 {
        // The lines of the file, and of the two headers.
        let mut files = [14, 3, 3].map(|count| {
            let lines = (0..count).map(|_| LINES[random.usize(..LINES.len())]);
            lines.collect::<Vec<_>>()
        });
        let mut earlier = parse("");

        for _ in 0..12 {
            let lines = &mut files[random.usize(..5).saturating_sub(2)];
            let start = random.usize(..=lines.len());
            let end = lines.len().min(start + random.usize(..2));
            lines.splice(
                start..end,
                LINES.get(random.usize(..LINES.len() * 3 / 2)).copied(),
            );

            // Headers that include each other take long to reach a limit.
            let [text, a, b] = files.each_ref().map(|lines| lines.concat());
            let without = |text: String, name| text.replace(&format!("#include \"{name}\"\n"), "");
            let headers = Changing([without(a, "a.h"), without(without(b, "a.h"), "b.h")]);

            let again = headers.parse(&text, Some(&earlier));
            let fresh = headers.parse(&text, None);
            let before: &str = earlier.text();
            assert_eq!(
                observe(&again),
                observe(&fresh),
                "{before}---\n{text}---\n{:?}",
                headers.0
            );
            earlier = again;
        }
    }
}
