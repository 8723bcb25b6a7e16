//! Tests of the whole crate, from text to tree. This file has what they share.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use crate::*;

mod limits;
mod macros;
mod misspelling;
mod prelude;
mod recovery;
mod reparse;
mod splices;
mod tree;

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

pub(crate) fn parse(text: &str) -> Parse {
    parse_after(text, None)
}

fn tokens(parse: &Parse) -> impl Iterator<Item = SyntaxToken> {
    parse
        .syntax()
        .descendants_with_tokens()
        .filter_map(SyntaxElement::into_token)
}

/// The text of the tree without the spliced tokens.
fn file_text(parse: &Parse) -> String {
    tokens(parse)
        .filter(|token| !parse.is_spliced(token.text_range()))
        .map(|token| token.text().to_owned())
        .collect()
}

/// The tokens that the grammar sees.
fn expanded(text: &str) -> String {
    let parse = parse(text);
    let words = tokens(&parse).filter(|token| !token.kind().is_trivia());
    words
        .map(|token| token.text().to_owned())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Each error as `LINE: MESSAGE`.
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
        write!(all, "{}", describe(&parse.span(token.text_range()))).unwrap();
    }
    for (id, definition) in parse.macros_at(parse.text().len() as u32) {
        let place = parse.macro_definition(id).map(|(_, span)| describe(&span));
        write!(all, "{id:?}{definition}{place:?}").unwrap();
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

fn describe(span: &Span) -> String {
    let header = span.header.as_ref();
    let in_header = header.map(|(header, range)| (&header.path, header.text.len(), range));
    format!("{:?}{:?}{in_header:?}", span.range, span.expansion)
}

fn random_fragment(random: &mut fastrand::Rng) -> &'static str {
    const FRAGMENTS: &[&[&str]] = &[
        &["{", "}", "(", ")", "[", "]", ";", ","],
        &["= ", "+", "*", "?", ":", ".", "x", "1", "0x"],
        &[" ", "\n", "\r\n", "\r", "\n    "],
        &["if ", "else ", "while ", "for ", "case ", "return "],
        &["int ", "typedef ", "struct ", "count ", "\nint f() {\n"],
        &["sizeof", "__attribute__", "TWICE", "LIMIT"],
        &["\"", "'", "/*", "*/", "//", "#"],
        &["\n#if 0\n", "\n#elifdef x\n", "\n#endif\n"],
        &["\n#define x y\n", "\n#include \"pair.h\"\n", "\n#include <"],
        &["；", "\u{a0}", "😀", "\u{feff}", "\0"],
        &["\\", "\\\n", "\\ \r\n", "\\u00e9"],
        &["retrun ", "\nint retrun;\n", "itn "],
    ];

    let group = FRAGMENTS[random.usize(..FRAGMENTS.len())];
    group[random.usize(..group.len())]
}
