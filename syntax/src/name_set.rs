//! The names that a piece of work has asked about.
//!
//! The work need not be done again while none of them has a new meaning. A name that was looked
//! for in vain counts too, since it may get its first meaning.
//!
//! Only a hash of each name is kept. Two names with one hash may cause needless work, but never a
//! wrong result.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NameHash(u32);

impl NameHash {
    pub fn of(name: &str) -> Self {
        Self(FxBuildHasher.hash_one(name) as u32)
    }
}

/// The hashes are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NameSet(Box<[NameHash]>);

impl NameSet {
    pub fn iter(&self) -> impl Iterator<Item = NameHash> {
        self.0.iter().copied()
    }

    /// Whether any of `names` is in the set. It goes through the smaller of the two.
    pub fn has_any_of(&self, names: &FxHashSet<NameHash>) -> bool {
        if names.len() < self.0.len() {
            names.iter().any(|name| self.0.binary_search(name).is_ok())
        } else {
            self.0.iter().any(|name| names.contains(name))
        }
    }
}

impl FromIterator<NameHash> for NameSet {
    fn from_iter<I: IntoIterator<Item = NameHash>>(names: I) -> Self {
        let mut names: Vec<_> = names.into_iter().collect();
        names.sort_unstable();
        names.dedup();
        Self(names.as_slice().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_name_is_found_from_either_side() {
        let hashes = |names: &'static str| names.split(' ').map(NameHash::of);
        let set: NameSet = hashes("a b c a").collect();

        for (others, is_found) in [
            ("c", true),
            ("x", false),
            ("w x y b", true),
            ("w x y z", false),
        ] {
            assert_eq!(set.has_any_of(&hashes(others).collect()), is_found);
        }
    }
}
