//! Finds the header of a source file, or the source file of a header.
//!
//! 1. A file of the same name is taken, the nearest first: `src/uart.c` and `include/uart.h`.
//! 2. Otherwise it is the file that shares the most functions and variables with this one. In xv6,
//!    `defs.h` declares what `kalloc.c` defines.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use glassc_hir::Role;
use rustc_hash::FxHashMap;

use crate::config::{self, DialectName};
use crate::ide::File;
use crate::ide::file_system::nearness;
use crate::ide::includer::is_header;
use crate::ide::location::{is_built_in, path_of};
use crate::ide::outline::outline;
use crate::ide::references::subject_at;
use crate::ide::workspace::Workspace;

/// How many of a file's names are followed. The first few tell where the rest will lead.
const MOST_NAMES: usize = 32;

/// The real path of the counterpart.
pub(crate) fn counterpart(file: File, workspace: &Workspace) -> Option<PathBuf> {
    let own = file.path()?;
    let workspace = workspace.around(file);

    namesake(own, &workspace).or_else(|| with_most_shared_names(file, own, &workspace))
}

fn namesake(own: &Path, workspace: &Workspace) -> Option<PathBuf> {
    let paths = workspace.source_paths().into_iter();
    paths
        .filter(|path| path.file_stem() == own.file_stem() && is_of_other_kind(path, own))
        .min_by_key(|path| Reverse(nearness(path, own)))
}

fn with_most_shared_names(file: File, own: &Path, workspace: &Workspace) -> Option<PathBuf> {
    let wanted = if is_header(own) {
        Role::Definition
    } else {
        Role::Declaration
    };

    let entries = outline(file).into_iter();
    let subjects = entries.filter_map(|entry| subject_at(file, entry.range.start));

    let mut votes = FxHashMap::<PathBuf, usize>::default();
    for mut subject in subjects
        .filter(|subject| subject.is_external())
        .take(MOST_NAMES)
    {
        if wanted == Role::Definition {
            subject.widen(file, workspace);
        }

        for used in &subject.uses {
            if let Some(path) = path_of(&used.location)
                && used.role == wanted
                && is_of_other_kind(path, own)
                && !is_built_in(&used.location)
            {
                *votes.entry(path.into()).or_default() += 1;
            }
        }
    }

    let ranked = votes
        .into_iter()
        .map(|(path, count)| (Reverse(count), path));
    ranked.min().map(|(_, path)| path)
}

fn is_of_other_kind(path: &Path, own: &Path) -> bool {
    config::dialect_of(path) == Some(DialectName::C) && is_header(path) != is_header(own)
}

#[cfg(test)]
mod tests {
    use super::counterpart;
    use crate::ide::fixture::Fixture;

    /// The counterpart of the first file.
    fn found(files: &str) -> Option<String> {
        let fixture = Fixture::new(files);
        let path = counterpart(fixture.file(), fixture.workspace())?;
        let relative = path.strip_prefix(&fixture.workspace().roots[0]).unwrap();
        Some(relative.display().to_string())
    }

    #[test]
    fn the_nearest_file_of_the_same_name_comes_first() {
        let files = "
            //- board/src/uart.c
            //- board/include/uart.h
            //- app/uart.h
            ";
        assert_eq!(found(files).as_deref(), Some("board/include/uart.h"));
    }

    #[test]
    fn otherwise_the_shared_names_decide() {
        let header = "//- defs.h\nvoid kfree(void *); void *kalloc(void); void panic(void);\n";
        let sources = "//- kalloc.c\n#include \"defs.h\"\n\
            void kfree(void *page) {}\nvoid *kalloc(void) { return 0; }\n\
            //- console.c\n#include \"defs.h\"\nvoid panic(void) {}\n";

        assert_eq!(found(&format!("{header}{sources}")).unwrap(), "kalloc.c");
        assert_eq!(found(&format!("{sources}{header}")).unwrap(), "defs.h");
    }

    #[test]
    fn a_lone_program_has_none() {
        assert_eq!(
            found("#include <stdio.h>\nint main(void) { puts(\"\"); }"),
            None
        );
    }
}
