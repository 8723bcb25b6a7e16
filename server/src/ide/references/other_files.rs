//! Finds the uses of a name in the other files of the workspace.
//!
//! Two files mean the same thing by a name if they share a declaration of it, or if it is external
//! and `linking` joins them. So in a folder of separate programs, each keeps its own `gcd`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{Dialect, Symbol};
use rustc_hash::FxHashMap;

use super::{Subject, Use, in_order};
use crate::ide::File;
use crate::ide::linking::{Link, Party, links, reachable};
use crate::ide::location::{key, path_of};
use crate::ide::scan::mentions;
use crate::ide::symbols::is_same;
use crate::ide::workspace::{Workspace, may_reach};

/// Something that one file knows by the name that is searched for.
struct Namesake {
    subject: Subject,
    path: PathBuf,
    /// Whether the linker sees the name. A SysY program is linked with nothing else.
    is_linked: bool,
    has_main: bool,
}

impl Subject {
    /// Adds the uses in the other files.
    pub(crate) fn widen(&mut self, file: File, workspace: &Workspace) {
        if !self.is_shared(file) {
            return;
        }

        let workspace = workspace.around(file);
        let mut paths = workspace.source_paths();
        paths.retain(|path| Some(path.as_path()) != file.path());
        let in_other_files = workspace.search(
            file.db,
            &paths,
            |text| may_reach(text, &self.name),
            |other| self.namesakes_in(other),
        );

        let own = Self {
            name: self.name.clone(),
            symbol: self.symbol.clone(),
            uses: std::mem::take(&mut self.uses),
        };
        let mut namesakes = vec![Namesake::new(file, own)];
        namesakes.extend(in_other_files.into_iter().flatten());

        let uses = tied_to_first(&namesakes).flat_map(|namesake| &namesake.subject.uses);
        self.uses = in_order(uses.cloned().collect());
    }

    /// Whether another file could name it.
    fn is_shared(&self, file: File) -> bool {
        let is_linked =
            self.is_external() && file.options().dialect == Dialect::C && self.name != "main";

        let is_local = self
            .symbol
            .as_ref()
            .is_some_and(|symbol| symbol.scope.is_some());
        let is_declared_in_header = !is_local && self.declarations().any(is_in_header);

        file.path().is_some() && (is_linked || is_declared_in_header)
    }

    fn namesakes_in(&self, file: File) -> Vec<Namesake> {
        let mut headers = file.parse().headers();
        let is_mentioned = mentions(file.text(), &self.name)
            || headers.any(|(_, header, _)| mentions(&header.text, &self.name));
        if !is_mentioned {
            return Vec::new();
        }

        let subjects = match self.symbol {
            None => Vec::from_iter(Self::of_macro(file, &self.name)),
            Some(_) => globals_named(file, &self.name)
                .into_iter()
                .map(|symbol| Self::of_symbol(file, symbol))
                .collect(),
        };
        subjects
            .into_iter()
            .map(|subject| Namesake::new(file, subject))
            .collect()
    }
}

fn is_in_header(used: &Use) -> bool {
    let ending = path_of(&used.location).and_then(Path::extension);
    ending.is_some_and(|ending| ending != "c" && ending != "sy" && ending != "sysy")
}

/// There may be several: a variable, a tag and the members of structs can share a name.
fn globals_named<'db>(file: File<'db>, name: &str) -> Vec<&'db Arc<Symbol>> {
    let mut globals = Vec::<&Arc<Symbol>>::new();
    for &item in file.items() {
        for symbol in file.symbols_in(item).filter(|symbol| symbol.name == name) {
            let is_global = symbol.scope.is_none() || symbol.linked().is_some();
            if is_global && !globals.iter().any(|known| is_same(known, symbol)) {
                globals.push(symbol);
            }
        }
    }
    globals
}

impl Namesake {
    fn new(file: File, subject: Subject) -> Self {
        Self {
            path: file.path().map(PathBuf::from).unwrap_or_default(),
            is_linked: subject.is_external() && !file.is_sysy(),
            has_main: file.has_main(),
            subject,
        }
    }

    fn party(&self) -> Party<'_> {
        let is_defined = self.subject.is_defined();
        Party {
            path: &self.path,
            defines: self.is_linked && is_defined,
            needs: self.is_linked && !is_defined,
            is_from_library: self.subject.is_from_library(),
            has_main: self.has_main,
        }
    }
}

/// The first namesake, and those that a chain of links and shared declarations ties to it.
fn tied_to_first(namesakes: &[Namesake]) -> impl Iterator<Item = &Namesake> {
    let parties: Vec<_> = namesakes.iter().map(Namesake::party).collect();
    let mut ties = links(&parties);

    let mut first_with_declaration = FxHashMap::default();
    for (position, namesake) in namesakes.iter().enumerate() {
        for declaration in namesake.subject.declarations() {
            let first = first_with_declaration
                .entry(key(&declaration.location))
                .or_insert(position);
            ties.push(Link {
                from: *first,
                to: position,
            });
        }
    }

    let tied = reachable(&ties, vec![0]);
    tied.into_iter().map(|position| &namesakes[position])
}
