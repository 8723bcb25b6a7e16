//! A file that may be part of a program, and what a set of such files still lacks.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glassc_hir::{Database, Dialect, Options, Unit, real_path};
use glassc_syntax::{Header, Text};
use rustc_hash::FxHashSet;

use super::symbols::{Symbols, is_library_header};
use crate::config::Settings;

/// A file that is compiled by itself.
pub(super) struct Member {
    pub(super) text: Arc<Text>,
    pub(super) options: Options,
    /// Only its machine and its flags count.
    pub(super) settings: Arc<Settings>,
    /// Those that are not the C library's.
    pub(super) headers: Vec<Arc<Header>>,
    pub(super) real_path: Option<PathBuf>,
    pub(super) unit: Unit,
    pub(super) symbols: Symbols,
}

impl Member {
    pub(super) fn new(
        db: &Database,
        text: Arc<Text>,
        options: Options,
        settings: Arc<Settings>,
    ) -> Self {
        let unit = Unit::create_for(
            db,
            text.clone(),
            options.clone(),
            settings.code_options(),
            None,
        );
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
            settings,
            headers,
            real_path,
            unit,
            symbols,
        }
    }

    /// The file and its headers.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        let headers = self.headers.iter().map(|header| &*header.path);
        self.real_path.as_deref().into_iter().chain(headers)
    }

    /// Whether the name occurs in its text, or in that of its headers.
    pub(super) fn mentions(&self, name: &str) -> bool {
        self.text.contains(name) || self.headers.iter().any(|header| header.text.contains(name))
    }

    /// Whether it includes `list.h`, for `list.c`.
    pub(super) fn includes_header_of(&self, path: &Path) -> bool {
        self.headers
            .iter()
            .any(|header| header.path.file_stem() == path.file_stem())
    }
}

/// A name that no file of the program defines yet.
pub(super) struct Need {
    pub(super) name: String,
    pub(super) user: Rc<Member>,
}

/// Whether the file is compiled or included.
pub(super) fn has_file(program: &[Rc<Member>], path: &Path) -> bool {
    program
        .iter()
        .flat_map(|member| member.paths())
        .any(|own| own == path)
}

/// What `main`, in the first file, can reach and no file defines.
pub(super) fn needs(program: &[Rc<Member>]) -> Vec<Need> {
    let mut needs = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![(0, "main")];
    for (user, member) in program.iter().enumerate() {
        pending.extend(
            member
                .symbols
                .hooks
                .iter()
                .map(|hook| (user, hook.as_str())),
        );
    }

    while let Some((user, name)) = pending.pop() {
        if !seen.insert((user, name)) {
            continue;
        }

        let definer = if program[user].symbols.definitions.contains_key(name) {
            Some(user)
        } else {
            exporter(program, name)
        };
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

/// The position of the first file that exports the name.
pub(super) fn exporter(program: &[Rc<Member>], name: &str) -> Option<usize> {
    program
        .iter()
        .position(|member| member.symbols.exports(name))
}
