//! The names that the compiler makes up by counting: labels, blocks and temporaries.

use rustc_hash::FxHashMap;

use super::boxes::{self, Owner};
use crate::views::Line;

/// One name of one version, counted in the order of first mention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NameId(usize);

/// The names that differ only in their number, such as the blocks of one function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Family<'a> {
    function: &'a str,
    stem: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Name<'a> {
    pub(super) family: Family<'a>,
    pub(super) number: u64,
}

/// A line without the numbers of its names: `goto B3 else B4` is `goto B`, ` else B` and an empty
/// rest.
type Shape<'a> = Vec<&'a str>;

/// What two lines must share to match, apart from their names.
pub(super) type Look<'a> = (Owner, Shape<'a>);

/// One version of a view, with each line taken apart into its shape and its names.
#[derive(Default)]
pub(super) struct Version<'a> {
    shapes: Vec<Shape<'a>>,
    /// For each line, once [`Self::set_owners`] has been called.
    pub(super) looks: Vec<Look<'a>>,
    /// For each line, the names that it mentions.
    pub(super) mentions: Vec<Vec<NameId>>,
    names: Vec<Name<'a>>,
    ids: FxHashMap<Name<'a>, NameId>,
    /// The line of each label, such as `B3:`.
    definitions: FxHashMap<NameId, usize>,
}

/// How a view's language writes what a diff must know of it.
struct Notation {
    is_stem: fn(&str) -> bool,
    /// The part of a line that is not the user's own text.
    code: fn(&str) -> &str,
    /// The name of the function that starts on a line.
    function: fn(&str) -> Option<&str>,
}

impl Notation {
    fn of(language: &str) -> Self {
        match language {
            "asm" => Self {
                is_stem: |stem| stem.starts_with(".L") || stem == "%",
                code: |line| match line.starts_with('#') && !line.starts_with("# .L") {
                    true => "",
                    false => up_to(&['"'], line),
                },
                function: |line| line.strip_suffix(", @function"),
            },
            "ir" => Self {
                is_stem: |stem| stem == "B" || stem == "%",
                code: |line| up_to(&[';', '"'], line),
                function: |line| Some(up_to(&['('], line.strip_prefix("function ")?)),
            },
            _ => Self {
                is_stem: |_| false,
                code: |line| line,
                function: |_| None,
            },
        }
    }
}

fn up_to<'a>(ends: &[char], text: &'a str) -> &'a str {
    text.split(ends).next().unwrap_or(text)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "._$@%#".contains(letter)
}

/// `B12` is `B` and 12. `B012` is not a name that the compiler makes.
fn stem_and_number(word: &str) -> Option<(&str, u64)> {
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let digits = &word[stem.len()..];
    let number: u32 = digits.parse().ok()?;
    (digits == "0" || !digits.starts_with('0')).then_some((stem, number.into()))
}

impl<'a> Version<'a> {
    pub(super) fn new(lines: &'a [Line], language: &str) -> Self {
        let notation = Notation::of(language);
        let mut version = Self::default();
        let mut function = "";

        for line in lines {
            function = (notation.function)(&line.text).unwrap_or(function);
            version.add_line(&line.text, function, &notation);
        }
        version
    }

    fn add_line(&mut self, text: &'a str, function: &'a str, notation: &Notation) {
        let code = (notation.code)(text);
        let mut shape = Shape::new();
        let mut mentions = Vec::new();
        let mut shaped_up_to = 0;
        let mut start = 0;

        for piece in code.split_inclusive(|letter| !is_in_word(letter)) {
            let word = piece.trim_end_matches(|letter| !is_in_word(letter));
            if let Some((stem, number)) = stem_and_number(word)
                && (notation.is_stem)(stem)
            {
                let family = Family { function, stem };
                let id = self.intern(Name { family, number });
                if text.strip_suffix(':') == Some(word) {
                    self.definitions.entry(id).or_insert(self.shapes.len());
                }

                mentions.push(id);
                shape.push(&text[shaped_up_to..start + stem.len()]);
                shaped_up_to = start + word.len();
            }
            start += piece.len();
        }

        shape.push(&text[shaped_up_to..]);
        self.shapes.push(shape);
        self.mentions.push(mentions);
    }

    pub(super) fn set_owners(&mut self, owners: Vec<Owner>) {
        self.looks = owners.into_iter().zip(self.shapes.clone()).collect();

        for (owner, shape) in &mut self.looks {
            if *owner != Owner::Nothing {
                boxes::unpad(shape);
            }
        }
    }

    fn intern(&mut self, name: Name<'a>) -> NameId {
        *self.ids.entry(name).or_insert_with(|| {
            self.names.push(name);
            NameId(self.names.len() - 1)
        })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = (NameId, Name<'a>)> {
        (0..).map(NameId).zip(self.names.iter().copied())
    }

    pub(super) fn name(&self, id: NameId) -> Name<'a> {
        self.names[id.0]
    }

    pub(super) fn definition(&self, id: NameId) -> Option<usize> {
        self.definitions.get(&id).copied()
    }

    /// The text of a line, with these numbers in its names.
    pub(super) fn spell(&self, line: usize, numbers: &FxHashMap<NameId, u64>) -> String {
        let shape = &self.shapes[line];
        let mut text = shape[0].to_owned();

        for (id, rest) in self.mentions[line].iter().zip(&shape[1..]) {
            text += &numbers[id].to_string();
            text += rest;
        }
        text
    }
}
