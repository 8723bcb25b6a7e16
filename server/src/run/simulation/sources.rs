//! The files of a program in assembly: those that the user names, and those that they ask for.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{Machine, Target, normalised};
use glassc_simulator::assembler::{self, Object};
use glassc_simulator::image::Xlen;
use glassc_simulator::linker;
use glassc_syntax::Text;

use super::course::course_library;
use crate::config::Settings;

#[derive(Clone)]
pub(crate) struct AssemblySource {
    /// How messages call it.
    pub(crate) name: String,
    /// An absolute path, if the text is that of a file.
    pub(crate) path: Option<PathBuf>,
    pub(crate) text: Arc<Text>,
}

impl AssemblySource {
    /// What a compiler has made.
    pub(crate) fn generated(name: String, assembly: String) -> Self {
        Self {
            name,
            path: None,
            text: Arc::new(Text::new(assembly)),
        }
    }
}

/// Where `.include` and Venus's `.import` find a file: beside their own, and then in the `folders`.
pub(crate) struct Includes<'a> {
    pub(crate) folders: &'a [PathBuf],
    pub(crate) read: &'a dyn Fn(&Path) -> Option<Arc<Text>>,
}

impl Includes<'_> {
    fn find(&self, asker: &AssemblySource, name: &str) -> Option<AssemblySource> {
        let beside = asker.path.as_deref().and_then(Path::parent);
        let mut folders = beside
            .into_iter()
            .chain(self.folders.iter().map(PathBuf::as_path));

        folders.find_map(|folder| {
            let path = normalised(&folder.join(name));
            Some(AssemblySource {
                name: name.into(),
                text: (self.read)(&path)?,
                path: Some(path),
            })
        })
    }
}

pub(crate) struct Assembled {
    /// Those that were given, and then those of `.import`.
    pub(crate) sources: Vec<AssemblySource>,
    /// One for each source.
    pub(super) objects: Vec<Object>,
    pub(crate) target: Machine,
    /// Every file that was asked for and found.
    pub(crate) included: Vec<AssemblySource>,
    /// A message for each file that is needed and cannot be had.
    pub(super) missing: Vec<String>,
}

impl Assembled {
    /// Without a target, the text tells the register width.
    pub(crate) fn new(
        mut sources: Vec<AssemblySource>,
        target: Option<&Machine>,
        includes: &Includes<'_>,
    ) -> Self {
        let target = target.cloned().unwrap_or_else(|| guess_target(&sources));
        let xlen = xlen_of(&target);

        let included = RefCell::new(Vec::new());
        let mut objects = Vec::new();
        let mut missing = Vec::new();
        while let Some(source) = sources.get(objects.len()).cloned() {
            let find = |name: &str| {
                let found = includes.find(&source, name)?;
                included.borrow_mut().push(found.clone());
                Some(found)
            };
            let object = assembler::assemble_with(&source.text, xlen, &|name| {
                Some(find(name)?.text.to_string())
            });

            for name in object.imported_files() {
                match find(name) {
                    Some(found) if sources.iter().any(|known| known.path == found.path) => {}
                    Some(found) => sources.push(found),
                    None => missing.push(format!(
                        "{} imports {name}, which cannot be read",
                        source.name
                    )),
                }
            }
            objects.push(object);
        }

        Self {
            sources,
            objects,
            target,
            included: included.into_inner(),
            missing,
        }
    }

    /// Adds the course's own library, if the program uses a name that it does not define.
    pub(crate) fn add_course_library(&mut self, settings: &Settings) {
        let objects: Vec<_> = self.objects.iter().map(|object| ("", object)).collect();
        if settings.library.is_none()
            || !linker::link(&objects).is_ok_and(|it| !it.imports.is_empty())
        {
            return;
        }

        match course_library(settings, &self.target) {
            Ok(source) => {
                self.objects
                    .push(assembler::assemble(&source.text, xlen_of(&self.target)));
                self.sources.push(source);
            }
            Err(message) => self.missing.push(message),
        }
    }
}

fn xlen_of(machine: &Machine) -> Xlen {
    match machine.target() {
        Target::Rv32 => Xlen::Rv32,
        Target::Rv64 => Xlen::Rv64,
    }
}

fn guess_target(sources: &[AssemblySource]) -> Machine {
    let mut widths = sources
        .iter()
        .filter_map(|source| assembler::guess_xlen(&source.text));
    Machine::of(match widths.next() {
        Some(Xlen::Rv32) => Target::Rv32,
        Some(Xlen::Rv64) | None => Target::Rv64,
    })
}
