//! The value of `__FILE__`, which spells a path as the user did.
//!
//! After `glassc compile src/main.c -I ./lib` it is `src/main.c` in the file, `src/../own.h` in the
//! header that the file includes as `"../own.h"`, and `./lib/list.h` in `<list.h>`. gcc does the
//! same.

use std::path::{Path, PathBuf, is_separator};

use glassc_syntax::{Header, Include};
use salsa::Setter;

use super::search::Search;
use crate::db::{Db, GivenPaths, Unit};

impl Unit {
    /// Says how the user spelled the file's path and the first of its include paths. Call it before
    /// any query.
    pub fn spell_paths(self, db: &mut dyn Db, file: &Path, folders: &[PathBuf]) {
        self.set_given_paths(db).to(GivenPaths {
            file: Some(file.into()),
            folders: folders.into(),
        });
    }
}

/// `__FILE__` in the unit's own file. Without a given path this is the bare name, since an editor
/// runs a program in the file's folder.
pub(super) fn of_file(search: &Search) -> String {
    let given = search.unit.given_paths(search.db).file.as_deref();
    let bare_name = search.own_spelling().and_then(Path::file_name);

    match given.map(Path::as_os_str).or(bare_name) {
        Some(name) => name.display().to_string(),
        None => "<stdin>".into(),
    }
}

/// `__FILE__` in `header`: the folder in which it was found, as the user spelled it, and then the
/// name in the `#include`. `includer_name` is `__FILE__` in the file that includes it.
pub(super) fn of_header(
    search: &Search,
    include: &Include,
    header: &Header,
    includer_name: &str,
) -> String {
    if Path::new(&include.name).is_absolute() {
        return include.name.to_string();
    }

    let holds_header = |folder: &Path| {
        let whole_path = Include {
            name: folder.join(&include.name).to_string_lossy().into(),
            ..include.clone()
        };
        search
            .first_match(&whole_path)
            .is_ok_and(|found| found.path == header.path)
    };

    let includer = search.asker(include);
    let includer_folder = includer.as_deref().and_then(Path::parent);
    let looks_beside = !include.angled && !include.next;
    if looks_beside && includer_folder.is_some_and(holds_header) {
        let folder = includer_name.trim_end_matches(|letter| !is_separator(letter));
        return format!("{folder}{}", include.name);
    }

    let given = &search.unit.given_paths(search.db).folders;
    let folders = &search.unit.options(search.db).include_paths;
    let Some(index) = folders.iter().position(|folder| holds_header(folder)) else {
        return header.path.display().to_string();
    };
    let folder = given.get(index).unwrap_or(&folders[index]);
    folder.join(&include.name).display().to_string()
}
