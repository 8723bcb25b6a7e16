//! A header that is read after the start of its includer.

use super::*;

const INCLUDER: &str = "\
typedef int count;
#if 1
#define LIMIT 100
#include \"own.h\"
#endif
int never_read;
";

const OWN: &str = "\
// A comment.
#pragma once
count first(void) { return LIMIT; }
#include \"own.h\"
count second(void) { return 2; }
";

/// The text of the includer of `own.h`.
struct IncludedBy(&'static str);

impl Includes for IncludedBy {
    fn predefined(&self) -> Arc<Header> {
        Headers.predefined()
    }

    fn file_name(&self) -> String {
        "own.h".into()
    }

    fn find(&self, include: &Include) -> Option<Arc<Header>> {
        Headers.find(include)
    }

    fn includer(&self) -> Option<Arc<Header>> {
        Some(Arc::new(Header {
            path: Path::new("main.c").into(),
            text: Arc::new(Text::new(self.0.into())),
        }))
    }

    fn is_own_file(&self, include: &Include) -> bool {
        include.name == "own.h"
    }
}

fn parse_own(text: &str, includer: &'static str, earlier: Option<&Parse>) -> Parse {
    let text = Arc::new(Text::new(text.into()));
    Parse::new(text, &IncludedBy(includer), earlier)
}

fn item_names(parse: &Parse) -> Vec<&str> {
    parse.items().map(|item| item.name.as_str()).collect()
}

#[test]
fn the_includer_is_read_as_far_as_the_include() {
    let parse = parse_own(OWN, INCLUDER, None);
    assert_eq!(item_names(&parse), ["count", "first", "second"]);
    assert_eq!(parse.errors().count(), 0);
    assert_eq!(file_text(&parse), OWN);

    let bytes_read = parse.inclusion().unwrap().bytes_read as usize;
    assert!(INCLUDER[..bytes_read].ends_with("\"own.h\""));
}

#[test]
fn an_item_that_the_includer_has_not_finished_is_left_out() {
    let includer = "int n;\nvoid f(void) { n++;\n#include \"own.h\"\n}\n";
    let parse = parse_own("", includer, None);

    assert_eq!(item_names(&parse), ["n"]);
    assert!(parse.inclusion().unwrap().is_inside_item);
}

#[test]
fn an_error_in_the_includer_does_not_mark_the_first_item_of_the_header() {
    let parse = parse_own("int n;\n", "int broken = ;\n#include \"own.h\"\n", None);

    let marks: Vec<_> = parse.items().map(|item| item.has_errors).collect();
    assert_eq!(marks, [true, false]);
}

#[test]
fn an_edit_in_a_body_reads_that_function_alone() {
    let earlier = parse_own(OWN, INCLUDER, None);
    let parse = parse_own(&OWN.replace('2', "3"), INCLUDER, Some(&earlier));

    let after_first = "\n#include \"own.h\"\ncount second(void) { return 3; }";
    assert!(parse.bytes_read() <= after_first.len() + 1);
}

#[test]
fn a_reparse_equals_a_fresh_parse() {
    let includers = [INCLUDER, "int f( { ) } int = ;\n#include \"own.h\"\n", ""];
    let mut random = fastrand::Rng::with_seed(5);

    for _ in 0..300 {
        let includer = includers[random.usize(..includers.len())];
        let mut text = OWN.to_owned();
        let mut earlier = parse_own(OWN, includer, None);

        for _ in 0..5 {
            // Most edits are near the start, where the two files meet.
            let reach = random.usize(..=text.len());
            let start = text.floor_char_boundary(random.usize(..=reach) / 2);
            let end = text.floor_char_boundary(start + random.usize(..16));
            text.replace_range(start..end, random_fragment(&mut random));

            earlier = parse_own(&text, includer, Some(&earlier));
            let fresh = parse_own(&text, includer, None);
            assert_eq!(observe(&earlier), observe(&fresh), "{includer:?}\n{text:?}");
        }
    }
}
