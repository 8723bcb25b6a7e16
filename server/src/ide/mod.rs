//! Editor features, in file offsets and plain types. Nothing here knows the protocol.

pub(crate) mod diagnostics;
pub(crate) mod documentation;
pub(crate) mod format;
pub(crate) mod hints;
pub(crate) mod hover;
pub(crate) mod spacing;
pub(crate) mod symbols;
mod variable;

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
}

/// The candidate that `name` is most likely a slip for.
pub(crate) fn closest<'c>(name: &str, candidates: impl Iterator<Item = &'c str>) -> Option<&'c str> {
    let limit = name.len().div_ceil(3).min(3);
    let near = candidates.filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= limit);
    let scored =
        near.map(|candidate| (strsim::osa_distance(&name.to_lowercase(), &candidate.to_lowercase()), candidate));
    scored.filter(|&(distance, _)| distance <= limit && distance < name.len()).min().map(|(_, candidate)| candidate)
}
