//! Finds the files of the program that an editor is to run, as a linker picks members out of an
//! archive.
//!
//! ```text
//! main.c    int main(void) { push(1); }           where Run was chosen
//! stack.c   void push(int x) { grow(); ... }      taken for `push`
//! heap.c    void grow(void) { ... }               taken for `grow`
//! test.c    int main(void) {...}  void grow...    never taken: it is another program
//! ```
//!
//! Each name that `main` can reach, and that no file so far defines, is looked for nearby first and
//! then further away. If two files at the same distance define it, that is an error, unless one is
//! named like a header that the user of the name includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glassc_backend::interpret::is_in_library;
use glassc_hir::{Database, Dialect, Options, real_path};
use glassc_syntax::Text;
use rustc_hash::{FxHashMap, FxHashSet};

use super::member::{Member, Need, exporter, has_file, needs};
use crate::config::{Project, Settings};
use crate::ide::diagnostics::{diagnostics, has_errors};
use crate::ide::workspace::{MAX_ENTRIES, Workspace};

/// The files of the program that a file is part of, starting with the one that has `main`.
/// The error says why that cannot be decided.
pub(super) fn program_of(
    files: &Workspace,
    text: Arc<Text>,
    options: Options,
    settings: Arc<Settings>,
) -> Result<Vec<Rc<Member>>, String> {
    let db = files.database();
    let chosen = Rc::new(Member::new(&db, text, options, settings));
    let path = match &chosen.real_path {
        Some(path) if chosen.options.dialect == Dialect::C => path.clone(),
        _ => return Ok(vec![chosen]),
    };

    let mut finder = Finder {
        files,
        db,
        known: FxHashMap::from_iter([(path.clone(), chosen.clone())]),
        folder: path.parent().unwrap_or(&path).into(),
        chosen: chosen.clone(),
        in_project: None,
    };
    if chosen.symbols.exports("main") {
        finder.complete(chosen)
    } else {
        finder.program_that_uses(&path)
    }
}

#[derive(Clone, Copy)]
enum Distance {
    /// The folders of a file and of its headers.
    Beside,
    /// All below the chosen file's `glassc.toml`, or without one, below its own folder.
    Project,
}

struct Finder<'a> {
    files: &'a Workspace,
    db: Database,
    /// The file in which Run was chosen, and its folder.
    chosen: Rc<Member>,
    folder: PathBuf,
    /// The files that have been read, by their real paths.
    known: FxHashMap<PathBuf, Rc<Member>>,
    /// The C files at [`Distance::Project`], once they have been listed.
    in_project: Option<BTreeSet<PathBuf>>,
}

impl Finder<'_> {
    /// For a file without `main`. If no program uses it, the result is that file alone, and the run
    /// says that `main` is missing.
    fn program_that_uses(&mut self, path: &Path) -> Result<Vec<Rc<Member>>, String> {
        let chosen = self.chosen.clone();
        for distance in [Distance::Beside, Distance::Project] {
            let mut programs = Vec::new();
            let mut doubt = None;
            for main in self.definers("main", &chosen, distance) {
                match self.complete(main) {
                    Ok(program) if has_file(&program, path) => programs.push(program),
                    Ok(_) => {}
                    Err(message) => doubt = Some(message),
                }
            }

            if programs.len() > 1 {
                let mains: Vec<_> = programs.iter().map(|program| program[0].clone()).collect();
                return Err(format!(
                    "this file has no `main`, and is part of several programs: {}. \
                     Choose Run in one of those.",
                    self.names(&mains)
                ));
            }
            if let Some(program) = programs.pop() {
                return Ok(program);
            }
            if let Some(message) = doubt {
                return Err(message);
            }
        }
        Ok(vec![chosen])
    }

    /// Adds files to `main` until no need can be met any more.
    /// A name that nothing defines is left for the run to report, with the place of its use.
    fn complete(&mut self, main: Rc<Member>) -> Result<Vec<Rc<Member>>, String> {
        let mut program = vec![main];
        let mut searched = FxHashSet::default();
        loop {
            let mut needs = needs(&program);
            needs.retain(|need| !searched.contains(&need.name));
            if needs.is_empty() {
                return Ok(program);
            }

            // A file that is taken for one name may settle the doubt about another.
            let size = program.len();
            let mut doubt = None;
            for need in needs {
                if exporter(&program, &need.name).is_some() {
                    continue;
                }
                match self.supplier(&need, &program) {
                    Ok(Some(member)) => program.push(member),
                    Ok(None) => {
                        searched.insert(need.name);
                    }
                    Err(message) => doubt = Some(message),
                }
            }
            if let Some(message) = doubt
                && program.len() == size
            {
                return Err(message);
            }
        }
    }

    /// The file to take for a need. It is an error if several are equally good.
    fn supplier(
        &mut self,
        Need { name, user }: &Need,
        program: &[Rc<Member>],
    ) -> Result<Option<Rc<Member>>, String> {
        // A program may have a `getch` or a `strdup` of its own, and then it declares that itself.
        let has_fallback = is_in_library(name);
        if user.symbols.from_library.contains(name) || has_fallback && !user.mentions(name) {
            return Ok(None);
        }

        let distances: &[_] = if has_fallback {
            &[Distance::Beside]
        } else {
            &[Distance::Beside, Distance::Project]
        };
        for &distance in distances {
            let mut found = self.definers(name, user, distance);
            found.retain(|member| {
                !member.symbols.exports("main")
                    && member.real_path.iter().all(|path| !has_file(program, path))
                    // A course's own `sylib.c` needs headers that only its system has.
                    && !(has_fallback && self.has_errors(member))
            });

            let is_paired = |member: &Rc<Member>| {
                let path = member.real_path.as_deref();
                path.is_none_or(|path| user.includes_header_of(path))
            };
            if found.iter().any(is_paired) {
                found.retain(is_paired);
            }

            match found.len() {
                0 => {}
                1 => return Ok(found.pop()),
                _ => {
                    return Err(format!(
                        "`{name}` is defined in several files, \
                         so Run cannot tell which belongs to the program: {}. \
                         Move the others away, or name the files to `glassc run` in a terminal.",
                        self.names(&found)
                    ));
                }
            }
        }
        Ok(None)
    }

    /// The C files at that distance from `user` that export the name.
    fn definers(&mut self, name: &str, user: &Member, distance: Distance) -> Vec<Rc<Member>> {
        let paths = match distance {
            Distance::Beside => {
                let folders: BTreeSet<_> = user.paths().filter_map(Path::parent).collect();
                folders
                    .into_iter()
                    .flat_map(|folder| c_files(self.files, folder, 1))
                    .collect()
            }
            Distance::Project => self.project_files(),
        };

        let mut found = Vec::new();
        for path in paths {
            // A macro may spell the name, so the file that goes with a header is read in any case.
            let is_worth_reading =
                |text: &Text| text.contains(name) || user.includes_header_of(&path);
            if let Some(member) = self.member(&path, is_worth_reading)
                && member.symbols.exports(name)
            {
                found.push(member);
            }
        }
        found
    }

    fn project_files(&mut self) -> BTreeSet<PathBuf> {
        let list = || {
            let project = Project::nearest(&self.folder);
            let root = project.as_ref().and_then(|project| project.path.parent());
            c_files(self.files, root.unwrap_or(&self.folder), usize::MAX)
        };
        self.in_project.get_or_insert_with(list).clone()
    }

    /// Reads and compiles a file, unless that has been done before.
    fn member(
        &mut self,
        path: &Path,
        is_worth_reading: impl Fn(&Text) -> bool,
    ) -> Option<Rc<Member>> {
        if let Some(member) = self.known.get(path) {
            return Some(member.clone());
        }

        let text = self
            .files
            .text(path)
            .filter(|text| is_worth_reading(text))?;
        let mut settings = self.files.settings(path);
        settings.target = self.chosen.settings.target.clone();
        let options = settings.options(Some(path), None);
        let member = Rc::new(Member::new(&self.db, text, options, settings.into()));
        self.known.insert(path.into(), member.clone());
        Some(member)
    }

    fn has_errors(&self, member: &Member) -> bool {
        has_errors(&diagnostics(crate::ide::File {
            db: &self.db,
            unit: member.unit,
            settings: &Default::default(),
            files: &*self.files.files,
        }))
    }

    fn names(&self, members: &[Rc<Member>]) -> String {
        let paths = members
            .iter()
            .filter_map(|member| member.real_path.as_deref());
        let names = paths.map(|path| {
            path.strip_prefix(&self.folder)
                .unwrap_or(path)
                .display()
                .to_string()
        });
        names.collect::<Vec<_>>().join(", ")
    }
}

/// The real paths of the `.c` files down to a depth, with those that only the editor has yet.
fn c_files(files: &Workspace, folder: &Path, depth: usize) -> BTreeSet<PathBuf> {
    let is_seen = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = walkdir::WalkDir::new(folder).max_depth(depth).into_iter();
    let on_disk = walk
        .filter_entry(is_seen)
        .flatten()
        .take(MAX_ENTRIES)
        .map(walkdir::DirEntry::into_path);

    let is_within = |path: &&PathBuf| {
        path.strip_prefix(folder)
            .is_ok_and(|rest| rest.components().count() <= depth)
    };
    let open = files.open.keys().filter(is_within).cloned();

    on_disk
        .chain(open)
        .filter(|path| path.extension().is_some_and(|ending| ending == "c"))
        .map(|path| real_path(&path))
        .filter(|path| path.is_file() || files.open.contains_key(path))
        .collect()
}
