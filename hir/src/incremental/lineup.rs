//! The settled items of a file at one moment, to be compared with those at another.
//!
//! ```text
//! before      a  b  c  d
//! after       a  x  c  d'         `b` is gone, `x` is new, and the text of `d` has changed
//! origins     0  -  2  3
//! ```
//!
//! The file scope and the digest each remember the lineup that they were last made for. They then
//! take over what they had for each item, unless something that the item read has changed.

use std::sync::Arc;

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use super::item_list::items;
use super::parses::settled_parse;
use crate::code_options::CodeOptions;
use crate::db::{Db, Unit};
use crate::ids::ItemId;
use crate::options::Options;

pub(crate) struct Lineup {
    ids: Vec<ItemId>,
    syntax: Vec<glassc_syntax::Item>,
    rules: Rules,
}

/// What bears on the meaning of every item.
#[derive(PartialEq)]
struct Rules {
    options: Options,
    code_options: CodeOptions,
    weak_symbols: Vec<Name>,
}

/// It is new after every change but typing in the edited function. So a query that reads it may
/// skip what it knows to be unchanged, and salsa will still run that query again in time.
#[salsa::tracked(no_eq)]
pub(crate) fn settled_lineup(db: &dyn Db, unit: Unit) -> Arc<Lineup> {
    let parse = settled_parse(db, unit);
    let rules = Rules {
        options: unit.options(db).clone(),
        code_options: unit.code_options(db).clone(),
        weak_symbols: parse.weak_symbols().map(Name::new).collect(),
    };

    let items = items(db, unit);
    let mut syntax = Vec::with_capacity(items.len());
    syntax.extend(parse.items().cloned());
    Arc::new(Lineup {
        ids: items.iter().map(|item| item.id()).collect(),
        syntax,
        rules,
    })
}

impl Lineup {
    /// The settled tree of each item.
    pub(crate) fn syntax(&self) -> &[glassc_syntax::Item] {
        &self.syntax
    }

    /// If not, nothing may be taken over from `old`.
    pub(crate) fn has_rules_of(&self, old: &Self) -> bool {
        self.rules == old.rules
    }

    /// The position that each item had in `old`. The positions rise, so an item that has jumped over
    /// others counts as new.
    pub(crate) fn origins(&self, old: &Self) -> Vec<Option<usize>> {
        rising(positions_in(&old.ids, &self.ids))
    }
}

fn positions_in(old: &[ItemId], new: &[ItemId]) -> Vec<Option<usize>> {
    let is_same = |(old, new): &(&ItemId, &ItemId)| old == new;
    let prefix = old.iter().zip(new).take_while(is_same).count();
    let from_the_end = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
    let suffix = from_the_end.take_while(is_same).count();

    // Only the few items between those need a hash table.
    let old_middle = &old[prefix..old.len() - suffix];
    let by_id: FxHashMap<_, _> = old_middle.iter().zip(prefix..).collect();
    let middle = new[prefix..new.len() - suffix].iter();

    (0..prefix)
        .map(Some)
        .chain(middle.map(|id| by_id.get(id).copied()))
        .chain((old.len() - suffix..old.len()).map(Some))
        .collect()
}

/// Drops positions until the others rise. Of two neighbours that are out of order the first goes,
/// so that one item from far down does not push out all that follow it.
fn rising(mut positions: Vec<Option<usize>>) -> Vec<Option<usize>> {
    let mut next = usize::MAX;
    for slot in positions.iter_mut().rev() {
        if let Some(position) = *slot {
            *slot = (position < next).then_some(position);
            next = position;
        }
    }

    let mut last = None;
    for slot in &mut positions {
        *slot = slot.filter(|&position| Some(position) > last);
        last = slot.or(last);
    }
    positions
}

#[cfg(test)]
mod tests {
    use super::rising;

    #[test]
    fn an_item_that_has_moved_costs_its_neighbour_at_most() {
        let kept = |positions: &[usize]| {
            let positions = positions.iter().copied().map(Some).collect();
            rising(positions).into_iter().flatten().collect::<Vec<_>>()
        };

        assert_eq!(kept(&[4, 0, 1, 2, 3]), [0, 1, 2, 3]);
        assert_eq!(kept(&[1, 2, 3, 4, 0]), [1, 2, 3]);
        assert_eq!(kept(&[2, 3, 4, 0, 1]), [2, 3]);
    }
}
