//! Character classes: the bytes that no pattern tells apart share one column of a table.
//!
//! ```text
//! patterns   if   [a-z]+
//! classes    [a-eghj-z]   f   i
//! ```
//!
//! A byte that no pattern mentions is in no class.

use rustc_hash::FxHashSet;

use super::ByteSet;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ByteClasses {
    /// In the order of their least bytes.
    classes: Vec<ByteSet>,
    /// For each byte, an index into `classes`.
    class_of: Vec<Option<usize>>,
}

impl ByteClasses {
    /// The fewest classes such that each of `sets` is a union of classes.
    pub fn new(sets: impl IntoIterator<Item = ByteSet>) -> Self {
        let sets: FxHashSet<_> = sets.into_iter().collect();
        let mentioned = sets.iter().fold(ByteSet::EMPTY, |all, &set| all | set);

        let mut classes = vec![mentioned];
        for set in sets {
            let halves = classes.iter().flat_map(|&class| [class & set, class - set]);
            classes = halves.filter(|half| !half.is_empty()).collect();
        }
        classes.retain(|class| !class.is_empty());
        classes.sort_by_cached_key(|class| class.bytes().next());

        let class_of = (0..=u8::MAX)
            .map(|byte| classes.iter().position(|class| class.contains(byte)))
            .collect();
        Self { classes, class_of }
    }

    /// The bytes of each class.
    pub fn sets(&self) -> &[ByteSet] {
        &self.classes
    }

    pub fn class_of(&self, byte: u8) -> Option<usize> {
        self.class_of[usize::from(byte)]
    }

    /// The classes that make up `set`, which is one of the sets that they were made for.
    pub(super) fn within(&self, set: ByteSet) -> Vec<usize> {
        let classes = 0..self.classes.len();
        classes
            .filter(|&class| !(self.classes[class] & set).is_empty())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{ByteClasses, ByteSet};

    #[test]
    fn the_letters_of_a_keyword_leave_the_class_of_letters() {
        let letters = ByteSet::from_iter(b'a'..=b'z');
        let classes = ByteClasses::new([ByteSet::of(b'i'), ByteSet::of(b'f'), letters]);

        assert_eq!(format!("{:?}", classes.sets()), "[[a-eghj-z], f, i]");
        assert_eq!(classes.class_of(b'i'), Some(2));
        assert_eq!(classes.class_of(b'0'), None);
    }
}
