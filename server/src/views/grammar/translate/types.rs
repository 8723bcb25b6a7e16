//! Finds the C type of a value, which decides whether `7 / 2` is 3 or 3.5.
//!
//! ```text
//! %union { int count; double real; }      <count> is int, and <real> is double
//! %define api.value.type union            <double> is double
//! %define api.value.type {double}         every value is double
//! #define YYSTYPE double                  the same, and so is `typedef double YYSTYPE;`
//! ```
//!
//! With none of these, every value is an `int`.

use rustc_hash::FxHashMap;

use super::number::Type;
use crate::views::grammar::context::Context;

pub(super) struct Types<'db> {
    /// The words of the type of a value that has no tag.
    untagged: Vec<&'db str>,
    members: FxHashMap<&'db str, Type>,
}

impl<'db> Types<'db> {
    pub(super) fn new(context: Context<'db>) -> Self {
        let text: &str = context.file.text();
        let end = context
            .reading
            .rules
            .first()
            .map_or(0, |rule| rule.range.start);
        let words = words(&text[..end as usize]);

        let mut types = Self {
            untagged: vec!["int"],
            members: FxHashMap::default(),
        };
        for start in 0..words.len() {
            types.declare(&words[start..]);
        }
        types
    }

    /// An `Err` names a type that is no number.
    pub(super) fn of(&self, tag: Option<&str>) -> Result<Type, String> {
        let Some(tag) = tag else {
            return Type::named(&self.untagged)
                .ok_or_else(|| format!("a value of type `{}`", self.untagged.join(" ")));
        };

        let spelled = || Type::named(&tag.split_whitespace().collect::<Vec<_>>());
        self.members
            .get(tag)
            .copied()
            .or_else(spelled)
            .ok_or_else(|| format!("a value of type `<{tag}>`"))
    }

    /// Reads the declaration that the words start with, if it is one of those above.
    fn declare(&mut self, words: &[&'db str]) {
        match words {
            ["#", "define", "YYSTYPE", rest @ ..] => self.untagged = until(rest, "\n").to_vec(),
            ["value", ".", "type", "{", rest @ ..] => self.untagged = until(rest, "}").to_vec(),
            ["typedef", rest @ ..] => {
                if let [ty @ .., "YYSTYPE"] = until(rest, ";") {
                    self.untagged = ty.to_vec();
                }
            }
            ["%", "union", rest @ ..] => {
                let body = until(rest, "}")
                    .iter()
                    .copied()
                    .skip_while(|&word| word != "{")
                    .skip(1);
                let body: Vec<_> = body.filter(|&word| word != "\n").collect();
                for declaration in body.split(|&word| word == ";") {
                    self.declare_members(declaration);
                }
            }
            _ => {}
        }
    }

    /// `int low , high`. A pointer or an array has other words, and is left out.
    fn declare_members(&mut self, declaration: &[&'db str]) {
        let Some((first, ty)) = until(declaration, ",").split_last() else {
            return;
        };
        let Some(ty) = Type::named(ty) else {
            return;
        };

        self.members.insert(first, ty);
        for declarator in declaration.split(|&word| word == ",").skip(1) {
            if let [name] = declarator {
                self.members.insert(name, ty);
            }
        }
    }
}

/// The tokens of C, with the line breaks, since one ends a `#define`.
fn words(text: &str) -> Vec<&str> {
    let word = |(kind, range): (glassc_syntax::SyntaxKind, glassc_syntax::FileRange)| {
        let spelling = &text[range.bytes()];
        if kind.is_trivia() {
            spelling.contains('\n').then_some("\n")
        } else {
            Some(spelling)
        }
    };
    glassc_syntax::tokenize(text).filter_map(word).collect()
}

fn until<'a, 'db>(words: &'a [&'db str], end: &str) -> &'a [&'db str] {
    words.split(|&word| word == end).next().unwrap_or_default()
}
