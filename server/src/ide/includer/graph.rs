//! A quick guess at which files of a project include which.
//!
//! It only looks at the last part of the name on each `#include` line. So it follows a line that an
//! `#if` skips, and takes `"net/config.h"` for any `config.h`. It misses a name that a macro gives.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::is_c;
use crate::ide::workspace::Workspace;

pub(super) struct IncludeGraph {
    /// The files that include each name.
    includers: FxHashMap<OsString, Vec<PathBuf>>,
}

impl IncludeGraph {
    pub(super) fn of(workspace: &Workspace, project: &Path) -> Self {
        let project = Workspace {
            roots: vec![project.into()],
            ..workspace.clone()
        };

        let mut includers = FxHashMap::<_, Vec<_>>::default();
        for path in project.source_paths() {
            if is_c(&path)
                && let Some(text) = project.text(&path)
            {
                for name in text.split(['\n', '\r']).filter_map(included_name) {
                    includers.entry(name.into()).or_default().push(path.clone());
                }
            }
        }
        Self { includers }
    }

    /// The other files from which a chain of `#include`s may lead to `header`, in any order.
    pub(super) fn files_that_may_reach(&self, header: &Path) -> Vec<PathBuf> {
        let mut found = FxHashSet::from_iter([header]);
        let mut worklist = vec![header];

        while let Some(included) = worklist.pop() {
            let name = included.file_name().unwrap_or_default();
            for includer in self.includers.get(name).into_iter().flatten() {
                if found.insert(includer) {
                    worklist.push(includer);
                }
            }
        }

        found.remove(header);
        found.into_iter().map(PathBuf::from).collect()
    }
}

/// `config.h` for the line `#include "net/config.h"`.
fn included_name(line: &str) -> Option<&OsStr> {
    let directive = line.trim_start().strip_prefix('#')?;
    let operand = directive.trim_start().strip_prefix("include")?;
    Path::new(operand.split(['"', '<', '>']).nth(1)?).file_name()
}
