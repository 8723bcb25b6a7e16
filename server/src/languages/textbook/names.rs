//! The names of a textbook grammar's nonterminals, and the characters that count as the same.

use rustc_hash::{FxHashMap, FxHashSet};

/// The ASCII character that a full-width or typeset one stands for. Others stay as they are.
pub(super) fn plain(character: char) -> char {
    /// The full-width forms are ASCII's characters in the same order.
    const FULL_WIDTH_DISTANCE: u32 = '！' as u32 - '!' as u32;

    match character {
        '！'..='～' => char::from((character as u32 - FULL_WIDTH_DISTANCE) as u8),
        '′' | '’' | '‘' | 'ʹ' | '´' => '\'',
        '“' | '”' => '"',
        '∣' | '│' | '丨' => '|',
        '⟨' | '〈' | '\u{2329}' => '<',
        '⟩' | '〉' | '\u{232a}' => '>',
        '−' | '–' => '-',
        '∗' => '*',
        'ϵ' | 'ɛ' | '𝜀' | '𝜖' => 'ε',
        '\u{feff}' | '\u{200b}' => ' ',
        _ => character,
    }
}

/// A spelling with only plain characters, so that `E′` is `E'`.
pub(super) fn plain_text(spelling: &str) -> String {
    plain_characters(spelling)
        .map(|(character, _)| character)
        .collect()
}

/// The plain characters of `text`, each with the offset after the character that gave it.
fn plain_characters(text: &str) -> impl Iterator<Item = (char, usize)> {
    text.char_indices().flat_map(|(offset, character)| {
        let end = offset + character.len_utf8();
        match character {
            '″' => std::iter::repeat_n(('\'', end), 2),
            _ => std::iter::repeat_n((plain(character), end), 1),
        }
    })
}

pub(super) fn is_prime(character: char) -> bool {
    plain(character) == '\'' || character == '″'
}

pub(super) fn is_letter(character: char) -> bool {
    let character = plain(character);
    character != 'ε' && (character.is_alphanumeric() || character == '_')
}

/// A trie of names. Its nodes are numbers, and the root is 0.
#[derive(Default)]
pub(super) struct Names {
    edges: FxHashMap<(usize, char), usize>,
    ends: FxHashSet<usize>,
}

impl Names {
    pub(super) fn insert(&mut self, name: &str) {
        let mut node = 0;
        for (character, _) in plain_characters(name) {
            let fresh = self.edges.len() + 1;
            node = *self.edges.entry((node, character)).or_insert(fresh);
        }
        self.ends.insert(node);
    }

    /// The length of the longest name at the start of `text`.
    pub(super) fn longest_at(&self, text: &str) -> Option<usize> {
        let mut node = 0;
        let mut longest = None;

        for (character, end) in plain_characters(text) {
            let Some(&next) = self.edges.get(&(node, character)) else {
                break;
            };
            node = next;
            if self.ends.contains(&node) {
                longest = Some(end);
            }
        }
        longest
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.longest_at(name) == Some(name.len())
    }
}
