//! The value of `__FILE__`, which spells a path as the user did.
//!
//! After `glassc compile src/main.c -I ./lib` it is `src/main.c` in the file, `src/../own.h` in the header that the
//! file includes as `"../own.h"`, and `./lib/list.h` in `<list.h>`. So it is in gcc.

use std::path::{Path, PathBuf, is_separator};

use glassc_syntax::{Header, Include, Includes};
use salsa::Setter;

use crate::headers::Search;
use crate::{Db, Unit};

/// The paths of a command line, letter for letter. An editor gives none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GivenPaths {
    file: Option<PathBuf>,
    /// The first of the unit's include paths, in the same order.
    folders: Vec<PathBuf>,
}

impl Unit {
    /// Says how the user spelled the file's path and the first of its include paths. Call it before any query.
    pub fn spell_paths(self, db: &mut dyn Db, file: &Path, folders: &[PathBuf]) {
        self.set_given_paths(db).to(GivenPaths {
            file: Some(file.into()),
            folders: folders.into(),
        });
    }
}

impl Search<'_> {
    /// Without a given path this is the bare name, since an editor runs a program in the file's folder.
    pub(crate) fn name_of_file(&self) -> String {
        let given = self.unit.given_paths(self.db).file.as_deref();
        let path = self.own_spelling();

        given
            .map(Path::as_os_str)
            .or_else(|| path?.file_name())
            .map_or("<stdin>".into(), |name| name.display().to_string())
    }

    /// The folder in which `header` was found, as the user spelled it, and then the name in the `#include`.
    pub(crate) fn name_of_header(
        &self,
        include: &Include,
        header: &Header,
        includer: &str,
    ) -> String {
        if Path::new(&include.name).is_absolute() {
            return include.name.to_string();
        }

        let options = self.unit.options(self.db);
        let holds_header = |folder: &Path| {
            let whole_path = Include {
                name: folder.join(&include.name).to_string_lossy().into(),
                ..include.clone()
            };
            self.find(&whole_path)
                .is_some_and(|found| found.path == header.path)
        };

        let asker = self.asker(include);
        if !include.angled
            && !include.next
            && asker
                .as_deref()
                .and_then(Path::parent)
                .is_some_and(holds_header)
        {
            let folder = includer.trim_end_matches(|letter| !is_separator(letter));
            return format!("{folder}{}", include.name);
        }

        let given = &self.unit.given_paths(self.db).folders;
        let folders = &options.include_paths;
        let path = match folders.iter().position(|folder| holds_header(folder)) {
            Some(index) => given
                .get(index)
                .unwrap_or(&folders[index])
                .join(&include.name),
            None => header.path.to_path_buf(),
        };
        path.display().to_string()
    }
}
