//! Editor features, in file offsets and plain types. Nothing here knows the protocol.

pub(crate) mod actions;
pub(crate) mod colours;
pub(crate) mod completion;
mod cursor;
pub(crate) mod diagnostics;
pub(crate) mod documentation;
pub(crate) mod format;
pub(crate) mod hints;
pub(crate) mod hover;
mod linking;
pub(crate) mod navigation;
pub(crate) mod outline;
pub(crate) mod references;
pub(crate) mod rename;
mod scan;
pub(crate) mod signature;
pub(crate) mod spacing;
mod standard;
pub(crate) mod structure;
pub(crate) mod symbols;
mod variable;
pub(crate) mod workspace;

use glassc_hir::{Database, Unit};
use glassc_syntax::{Parse, Text};

use crate::config::Settings;

/// One file at one moment.
#[derive(Clone, Copy)]
pub(crate) struct File<'db> {
    pub(crate) db: &'db Database,
    pub(crate) unit: Unit,
    pub(crate) settings: &'db Settings,
}

impl<'db> File<'db> {
    pub(crate) fn text(self) -> &'db Text {
        self.unit.text(self.db)
    }

    pub(crate) fn parse(self) -> &'db Parse {
        glassc_hir::parse(self.db, self.unit)
    }

    pub(crate) fn is_sysy(self) -> bool {
        self.unit.options(self.db).dialect == glassc_hir::Dialect::SysY
    }
}

/// How well `name` matches the letters typed: 0 as a prefix, 1 as one in another case, 2 with gaps between them.
fn fuzzy(typed: &str, name: &str) -> Option<u8> {
    let mut letters = name.chars();
    let is_scattered = typed
        .chars()
        .all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)));
    let is_prefix = name
        .get(..typed.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(typed));
    is_scattered.then_some(if name.starts_with(typed) {
        0
    } else {
        2 - u8::from(is_prefix)
    })
}

/// The candidate that `name` is most likely a slip for.
pub(crate) fn closest<'c>(
    name: &str,
    candidates: impl Iterator<Item = &'c str>,
) -> Option<&'c str> {
    let limit = name.len().div_ceil(3).min(3);
    let near = candidates
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= limit);
    let scored = near.map(|candidate| {
        (
            strsim::osa_distance(&name.to_lowercase(), &candidate.to_lowercase()),
            candidate,
        )
    });
    scored
        .filter(|&(distance, _)| distance <= limit && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}
