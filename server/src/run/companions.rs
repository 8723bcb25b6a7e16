//! Finds the files of the program that an editor is to run, as a linker picks members out of an archive.
//!
//! ```text
//! main.c    int main(void) { push(1); }           where Run was chosen
//! stack.c   void push(int x) { grow(); ... }      taken for `push`
//! heap.c    void grow(void) { ... }               taken for `grow`
//! test.c    int main(void) {...}  void grow...    never taken: it is another program
//! ```
//!
//! Each name that `main` can reach, and that no file so far defines, is looked for nearby first and then further
//! away. If the nearest place has two files that define it, that is an error, unless one is named like a header that
//! the user of the name includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glassc_backend::interpret::is_in_library;
use glassc_hir::{Database, Dialect, Options, Unit, real_path};
use glassc_syntax::{Header, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::{Symbols, is_library_header};
use crate::config::Project;
use crate::ide::diagnostics::{diagnostics, has_errors};
use crate::ide::workspace::{MAX_ENTRIES, Workspace};

/// A file that is compiled by itself.
pub(super) struct Member {
    pub(super) text: Arc<Text>,
    pub(super) options: Options,
    /// Those that are not the C library's.
    pub(super) headers: Vec<Arc<Header>>,
    real_path: Option<PathBuf>,
    unit: Unit,
    symbols: Symbols,
}

impl Member {
    fn new(db: &Database, text: Arc<Text>, options: Options) -> Self {
        let unit = Unit::create(db, text.clone(), options.clone());
        let parse = glassc_hir::parse(db, unit);
        let headers = parse
            .headers()
            .map(|(_, header, _)| header.clone())
            .filter(|header| !is_library_header(&header.path, &options))
            .collect();
        let symbols = match options.dialect {
            Dialect::C => Symbols::of(db, unit),
            // A SysY program is one file.
            Dialect::SysY => Symbols::default(),
        };

        let real_path = options.path.as_deref().map(real_path);
        Self {
            text,
            options,
            headers,
            real_path,
            unit,
            symbols,
        }
    }

    /// The file and its headers.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        let headers = self.headers.iter().map(|header| &*header.path);
        self.real_path.as_deref().into_iter().chain(headers)
    }

    fn mentions(&self, name: &str) -> bool {
        self.text.contains(name) || self.headers.iter().any(|header| header.text.contains(name))
    }

    /// Whether it includes `list.h`, for `list.c`.
    fn includes_header_of(&self, path: &Path) -> bool {
        self.headers
            .iter()
            .any(|header| header.path.file_stem() == path.file_stem())
    }
}

/// The files of the program that a file is part of, starting with the one that has `main`.
/// The error says why that cannot be decided.
pub(super) fn program_of(
    files: &Workspace,
    text: Arc<Text>,
    options: Options,
) -> Result<Vec<Rc<Member>>, String> {
    let db = files.database();
    let chosen = Rc::new(Member::new(&db, text, options));
    let Some(path) = chosen
        .real_path
        .clone()
        .filter(|_| chosen.options.dialect == Dialect::C)
    else {
        return Ok(vec![chosen]);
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

/// A name that no file of the program defines yet.
struct Need {
    name: String,
    user: Rc<Member>,
}

struct Finder<'a> {
    files: &'a Workspace,
    db: Database,
    /// The file in which Run was chosen, and its folder.
    chosen: Rc<Member>,
    folder: PathBuf,
    known: FxHashMap<PathBuf, Rc<Member>>,
    /// The C files at [`Distance::Project`], once they have been listed.
    in_project: Option<BTreeSet<PathBuf>>,
}

impl Finder<'_> {
    /// For a file without `main`. If no program uses it, it is left alone, and the run says that `main` is missing.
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
                    "this file has no `main`, and is part of several programs: {}. Choose Run in one of those.",
                    self.names(&mains)
                ));
            }
            if let Some(outcome) = programs.pop().map(Ok).or(doubt.map(Err)) {
                return outcome;
            }
        }
        Ok(vec![chosen])
    }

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
                if program
                    .iter()
                    .any(|member| member.symbols.exports(&need.name))
                {
                    continue;
                }
                match self.supplier(&need, &program) {
                    Ok(Some(member)) => program.push(member),
                    Ok(None) => _ = searched.insert(need.name),
                    Err(message) => doubt = Some(message),
                }
            }
            if let Some(message) = doubt.filter(|_| program.len() == size) {
                return Err(message);
            }
        }
    }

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

        let distances = [Distance::Beside, Distance::Project];
        for distance in distances.into_iter().take(if has_fallback { 1 } else { 2 }) {
            let mut found = self.definers(name, user, distance);
            found.retain(|member| {
                !member.symbols.exports("main")
                    && member.paths().take(1).all(|path| !has_file(program, path))
                    // A course's own `sylib.c` needs headers that only its system has.
                    && !(has_fallback && self.has_errors(member))
            });

            let is_paired = |member: &Rc<Member>| {
                member
                    .paths()
                    .take(1)
                    .all(|path| user.includes_header_of(path))
            };
            if found.iter().any(is_paired) {
                found.retain(is_paired);
            }
            match found.len() {
                0 => {}
                1 => return Ok(found.pop()),
                _ => {
                    return Err(format!(
                        "`{name}` is defined in several files, so Run cannot tell which belongs to the program: {}. \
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
            found.extend(
                self.member(&path, is_worth_reading)
                    .filter(|member| member.symbols.exports(name)),
            );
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
        let options = Options {
            target: self.chosen.options.target,
            ..self.files.settings(path).options(Some(path), None)
        };
        let member = Rc::new(Member::new(&self.db, text, options));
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

/// Whether the file is compiled or included.
fn has_file(program: &[Rc<Member>], path: &Path) -> bool {
    program
        .iter()
        .flat_map(|member| member.paths())
        .any(|own| own == path)
}

/// What `main`, in the first file, can reach and no file defines.
fn needs(program: &[Rc<Member>]) -> Vec<Need> {
    let mut needs = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![(0, "main")];
    while let Some((user, name)) = pending.pop() {
        if !seen.insert((user, name)) {
            continue;
        }

        let is_own = program[user].symbols.definitions.contains_key(name);
        let definer = is_own.then_some(user).or_else(|| {
            program
                .iter()
                .position(|member| member.symbols.exports(name))
        });
        match definer {
            Some(definer) => {
                let uses = &program[definer].symbols.definitions[name].uses;
                pending.extend(uses.iter().map(|used| (definer, used.as_str())));
            }
            None => needs.push(Need {
                name: name.into(),
                user: program[user].clone(),
            }),
        }
    }
    needs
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
