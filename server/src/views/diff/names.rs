//! The names that the compiler makes up by counting: labels, blocks and temporaries.

use rustc_hash::FxHashMap;

use crate::views::Line;

/// One name of one version, counted in the order of first mention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NameId(usize);

/// The names that differ only in their number, such as the blocks of one function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Family<'a> {
    /// Empty in assembly, where a label holds its function's name.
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
pub(super) type Shape<'a> = Vec<&'a str>;

/// One version of a view, with each line taken apart into its shape and its names.
#[derive(Default)]
pub(super) struct Version<'a> {
    pub(super) shapes: Vec<Shape<'a>>,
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
    /// What starts a comment or a string. The rest of the line may be the user's text.
    prose: &'static [char],
}

impl Notation {
    fn of(language: &str) -> Self {
        match language {
            "asm" => Self {
                is_stem: |stem| stem.starts_with(".L"),
                prose: &['#', '"'],
            },
            "ir" => Self {
                is_stem: |stem| stem == "B" || stem == "%",
                prose: &[';', '"'],
            },
            _ => Self {
                is_stem: |_| false,
                prose: &[],
            },
        }
    }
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
            if let Some(header) = line.text.strip_prefix("function ") {
                function = header.split('(').next().unwrap_or(header);
            }
            version.add_line(&line.text, function, &notation);
        }
        version
    }

    fn add_line(&mut self, text: &'a str, function: &'a str, notation: &Notation) {
        let code = text.split(notation.prose).next().unwrap_or(text);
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
