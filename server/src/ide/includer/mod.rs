//! Chooses the file as which a header is analysed.
//!
//! Many headers make no sense alone. This one needs the `uint` that its users include before it:
//!
//! ```c
//! struct spinlock { uint locked; };
//! ```
//!
//! So a header is read after the start of an *includer*, and with that file's flags. The includer
//! is the first of these that includes it, directly or through other headers:
//!
//! 1. a source that is open in the editor;
//! 2. the source of the same name;
//! 3. any other source of the project, the nearest first;
//! 4. another header.
//!
//! `graph` guesses which files are worth a try. Only the preprocessor can tell for sure, because an
//! `#include` may be skipped, or may find another file of that name.

mod graph;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use glassc_syntax::{Header, Parse, Text};

use self::graph::IncludeGraph;
use super::file_system::nearness;
use super::workspace::{Workspace, may_reach};
use crate::config::{self, DialectName};

/// How many of the project's files are tried for one header.
const MAX_TRIALS: usize = 32;

pub(crate) fn is_header(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("h"))
}

fn is_c(path: &Path) -> bool {
    config::dialect_of(path) == Some(DialectName::C)
}

/// Finds includers among the files as they are at one moment.
pub(crate) struct Includers {
    workspace: Workspace,
    /// For each project's folder. It is made when the first header needs it.
    graphs: DashMap<PathBuf, Arc<OnceLock<IncludeGraph>>>,
}

impl Includers {
    pub(crate) fn new(workspace: Workspace) -> Self {
        Self {
            workspace,
            graphs: DashMap::new(),
        }
    }

    /// The includer of `header`, with its text up to the `#include`. Both arguments are real paths.
    pub(crate) fn find(&self, header: &Path, project: &Path) -> Option<Arc<Header>> {
        // These need no search of the project.
        let mut likely = self.open_sources(header);
        likely.push(header.with_extension("c"));
        if let Some(found) = likely.iter().find_map(|path| self.trial(path, header)) {
            return Some(found);
        }

        let graph = self.graphs.entry(project.into()).or_default().clone();
        let graph = graph.get_or_init(|| IncludeGraph::of(&self.workspace, project));

        let mut others = graph.files_that_may_reach(header);
        others.retain(|path| !likely.contains(path));
        sort_best_first(&mut others, header);

        // Of two headers that include each other, each expects to be the first.
        let mut candidates = others.iter().take(MAX_TRIALS);
        candidates.find_map(|path| {
            let found = self.trial(path, header)?;
            let is_circle = is_header(path) && self.trial(header, path).is_some();
            (!is_circle).then_some(found)
        })
    }

    fn open_sources(&self, header: &Path) -> Vec<PathBuf> {
        let name = header.file_name().unwrap_or_default().to_string_lossy();
        let mut sources = Vec::new();
        for (path, text) in &self.workspace.open {
            if is_c(path) && !is_header(path) && (text.contains(&*name) || may_reach(text, &name)) {
                sources.push(path.clone());
            }
        }

        sort_best_first(&mut sources, header);
        sources
    }

    /// The start of `candidate`, if that includes `header`.
    fn trial(&self, candidate: &Path, header: &Path) -> Option<Arc<Header>> {
        let text = self.workspace.text(candidate)?;
        let includer = |text| {
            let path = candidate.into();
            Arc::new(Header { path, text })
        };

        let parse = self.parse_after(includer(text.clone()), header);
        let start = &text[..parse.inclusion()?.bytes_read as usize];
        Some(includer(Arc::new(Text::new(start.into()))))
    }

    /// The parse of an empty text in the place of `header`.
    fn parse_after(&self, includer: Arc<Header>, header: &Path) -> Arc<Parse> {
        let settings = self.workspace.settings(&includer.path);

        let mut db = self.workspace.database();
        let unit = settings.unit(&db, Arc::new(Text::new(String::new())), Some(header));
        unit.set_includer(&mut db, Some(includer));
        glassc_hir::parse(&db, unit).clone()
    }
}

fn sort_best_first(candidates: &mut [PathBuf], header: &Path) {
    candidates.sort_by_cached_key(|path| {
        let has_other_name = path.file_stem() != header.file_stem();
        let distance = Reverse(nearness(path, header));
        (is_header(path), has_other_name, distance, path.clone())
    });
}
