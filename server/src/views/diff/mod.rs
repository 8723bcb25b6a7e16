//! The difference between two versions of a view.
//!
//! An edit renumbers the labels after it, and that is no change. A jump to another block is one,
//! whatever the labels are called. So the labels of the two versions are paired by the blocks that
//! they name, and the old version is written with the new one's numbers. Each side of the diff is
//! then its version's code, line for line.
//!
//! ```text
//! old             new             diff
//! .Lf.B1:         .Lf.B4:          .Lf.B4:
//!   beqz .Lf.B2     beqz .Lf.B5      beqz .Lf.B5
//!   j .Lf.B2        j .Lf.B4      -  j .Lf.B5
//!                                 +  j .Lf.B4
//! .Lf.B2:         .Lf.B5:          .Lf.B5:
//! ```
//!
//! Temporaries are paired in the same way. The blocks of a `cfg` are paired first, by `boxes`.

mod boxes;
mod names;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use self::boxes::{Boxes, Owner};
use self::names::{Family, Look, Name, NameId, Version};
use super::{Line, Rendered};

pub(crate) struct Diff {
    /// Every line of both versions. Its text has no mark yet.
    pub(crate) rows: Vec<(Place, Line)>,
    is_renumbered: bool,
}

/// The line of a version that a row of the diff shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Removed { old: usize },
    Added { new: usize },
    Kept { new: usize },
}

/// A line that the two versions share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Match {
    old: usize,
    new: usize,
}

/// For some names of the old version, the name that means the same in the new one. No two share a
/// partner.
type Partners = FxHashMap<NameId, NameId>;

impl Diff {
    /// `language` is that of both versions.
    pub(crate) fn new(old_lines: &[Line], new_lines: &[Line], language: &str) -> Self {
        let mut old = Version::new(old_lines, language);
        let mut new = Version::new(new_lines, language);

        let blocks = pair_boxes([old_lines, new_lines], &mut old, &mut new);
        let mut partners = pair_names(&old, &new, &blocks);
        let mut matches = match_lines(&old, &new, &partners);
        part_moved_labels(&old, &new, &mut partners, &mut matches);

        let numbers = renumber(&old, &new, &partners);
        let line_at = |place| match place {
            Place::Removed { old: line } => old_lines[line].with_text(old.spell(line, &numbers)),
            Place::Added { new } | Place::Kept { new } => new_lines[new].clone(),
        };
        let places = interleave(&matches, old_lines.len(), new_lines.len()).into_iter();
        Self {
            rows: places.map(|place| (place, line_at(place))).collect(),
            is_renumbered: old.names().any(|(id, name)| numbers[&id] != name.number),
        }
    }

    /// Marks each line with `-`, `+` or a space.
    pub(crate) fn rendered(self) -> Rendered {
        let marked = |(place, line): (Place, Line)| {
            let mark = match place {
                Place::Removed { .. } => '-',
                Place::Added { .. } => '+',
                Place::Kept { .. } => ' ',
            };
            line.with_text(format!("{mark}{}", line.text))
        };

        Rendered {
            lines: self.rows.into_iter().map(marked).collect(),
            language: "diff",
            notice: self
                .is_renumbered
                .then(|| "the old version is renumbered to match".into()),
            graph: None,
            summary: Default::default(),
            offers: Default::default(),
        }
    }
}

fn common_lines<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Match> {
    capture_diff_slices(Algorithm::Patience, old, new)
        .iter()
        .filter(|change| change.tag() == DiffTag::Equal)
        .flat_map(|change| change.old_range().zip(change.new_range()))
        .map(|(old, new)| Match { old, new })
        .collect()
}

/// Gives each line its owner. Returns the name of each old box, with that of its partner if it has one.
fn pair_boxes(
    [old_lines, new_lines]: [&[Line]; 2],
    old: &mut Version,
    new: &mut Version,
) -> FxHashMap<NameId, Option<NameId>> {
    let old_boxes = Boxes::new(old_lines);
    let new_boxes = Boxes::new(new_lines);
    let partners = old_boxes.partners(&new_boxes);

    old.set_owners(old_boxes.owners(|was| partners[was].map_or(Owner::Old(was), Owner::New)));
    new.set_owners(new_boxes.owners(Owner::New));

    let mut names = FxHashMap::default();
    for (&title, partner) in old_boxes.titles.iter().zip(partners) {
        if let Some(&was) = old.mentions[title].first() {
            let is = partner.and_then(|is| new.mentions[new_boxes.titles[is]].first());
            names.insert(was, is.copied());
        }
    }
    names
}

/// Lines up the versions without their numbers. Each pair of lines votes for the names that stand
/// opposite each other. The `settled` names get no votes.
fn pair_names(
    old: &Version,
    new: &Version,
    settled: &FxHashMap<NameId, Option<NameId>>,
) -> Partners {
    let mut votes = FxHashMap::<(NameId, NameId), usize>::default();
    for lines in common_lines(&old.looks, &new.looks) {
        for (&was, &is) in old.mentions[lines.old].iter().zip(&new.mentions[lines.new]) {
            if old.name(was).family == new.name(is).family && !settled.contains_key(&was) {
                *votes.entry((was, is)).or_default() += 1;
            }
        }
    }

    let mut ranking: Vec<_> = votes.into_iter().collect();
    ranking.sort_by_key(|&((was, is), votes)| {
        let is_renumbered = old.name(was) != new.name(is);
        (Reverse(votes), is_renumbered, was, is)
    });

    let pairs = settled.iter().filter_map(|(&was, &is)| Some((was, is?)));
    let mut partners: Partners = pairs.collect();
    let mut taken: FxHashSet<_> = partners.values().copied().collect();
    for ((was, is), _) in ranking {
        if !partners.contains_key(&was) && taken.insert(is) {
            partners.insert(was, is);
        }
    }
    partners
}

/// Two lines match if they look alike, and their names are partners.
fn match_lines(old: &Version, new: &Version, partners: &Partners) -> Vec<Match> {
    fn keys<'a>(
        version: &'a Version,
        identify: impl Fn(&NameId) -> Option<NameId>,
    ) -> Vec<(&'a Look<'a>, Vec<Option<NameId>>)> {
        let lines = version.looks.iter().zip(&version.mentions);
        lines
            .map(|(look, mentions)| (look, mentions.iter().map(&identify).collect()))
            .collect()
    }

    let old_keys = keys(old, |was| partners.get(was).copied());
    let new_keys = keys(new, |&is| Some(is));
    common_lines(&old_keys, &new_keys)
}

/// Labels at different places of the diff do not name the same block, so the jumps to them differ
/// too.
fn part_moved_labels(
    old: &Version,
    new: &Version,
    partners: &mut Partners,
    matches: &mut Vec<Match>,
) {
    partners.retain(
        |&was, &mut is| match (old.definition(was), new.definition(is)) {
            (Some(old), Some(new)) => matches.binary_search(&Match { old, new }).is_ok(),
            (None, None) => true,
            _ => false,
        },
    );

    matches.retain(|lines| {
        let mut names = old.mentions[lines.old].iter();
        names.all(|was| partners.contains_key(was))
    });
}

/// The number that each old name is shown with: its partner's, or else its own, or a fresh one if
/// its own is taken.
fn renumber(old: &Version, new: &Version, partners: &Partners) -> FxHashMap<NameId, u64> {
    let taken: FxHashSet<Name> = partners.values().map(|&is| new.name(is)).collect();
    let mut highest = FxHashMap::<Family, u64>::default();
    for (_, name) in old.names().chain(new.names()) {
        let number = highest.entry(name.family).or_default();
        *number = name.number.max(*number);
    }

    let mut numbers = FxHashMap::default();
    for (id, name) in old.names() {
        let number = match partners.get(&id) {
            Some(&partner) => new.name(partner).number,
            None if !taken.contains(&name) => name.number,
            None => {
                let last = highest.entry(name.family).or_default();
                *last += 1;
                *last
            }
        };
        numbers.insert(id, number);
    }
    numbers
}

/// Before each shared line come the old lines that went, and then the new ones that came.
fn interleave(matches: &[Match], old_length: usize, new_length: usize) -> Vec<Place> {
    let end = Match {
        old: old_length,
        new: new_length,
    };
    let mut places = Vec::new();
    let mut next = Match { old: 0, new: 0 };

    for &shared in matches.iter().chain([&end]) {
        places.extend((next.old..shared.old).map(|old| Place::Removed { old }));
        places.extend((next.new..shared.new).map(|new| Place::Added { new }));
        if shared != end {
            places.push(Place::Kept { new: shared.new });
        }
        next = Match {
            old: shared.old + 1,
            new: shared.new + 1,
        };
    }
    places
}
