//! Finds the uses of a name in the other files of the workspace.
//!
//! Two files mean the same thing by a name if they share a declaration of it, or if it is external
//! and `linking` joins them. So in a folder of separate programs, each keeps its own `gcd`.

use std::path::Path;

use glassc_hir::Dialect;
use rustc_hash::FxHashMap;

use super::{Subject, Use, in_order};
use crate::ide::File;
use crate::ide::index::{Meaning, Record};
use crate::ide::linking::{Link, Party, links, reachable};
use crate::ide::location::{key, path_of};
use crate::ide::workspace::{Workspace, may_reach};

/// Something that one file knows by the name that is searched for.
struct Namesake<'a> {
    subject: Subject,
    path: &'a Path,
    /// Whether the linker sees the name. A SysY program is linked with nothing else.
    is_linked: bool,
    has_main: bool,
}

impl Subject {
    /// Adds the uses in the other files.
    pub(crate) fn widen(&mut self, file: File, workspace: &Workspace) {
        let Some(own_path) = file.path().filter(|_| self.is_shared(file)) else {
            return;
        };

        let workspace = workspace.around(file);
        let mut paths = workspace.source_paths();
        paths.retain(|path| path != own_path);
        let is_wanted = |text: &str| may_reach(text, &self.name);
        let records = workspace
            .index
            .records(&workspace, file.db, paths, is_wanted);

        let own_uses = std::mem::take(&mut self.uses);
        let mut namesakes = vec![Namesake {
            subject: self.with_uses(own_uses),
            path: own_path,
            is_linked: self.is_external() && !file.is_sysy(),
            has_main: file.has_main(),
        }];
        for record in &records {
            namesakes.extend(self.namesakes_in(record));
        }

        let uses = tied_to_first(&namesakes).flat_map(|namesake| &namesake.subject.uses);
        self.uses = in_order(uses.cloned().collect());
    }

    fn with_uses(&self, uses: Vec<Use>) -> Self {
        Self {
            name: self.name.clone(),
            symbol: self.symbol.clone(),
            uses,
        }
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

        is_linked || is_declared_in_header
    }

    /// There may be several: a variable, a tag and the members of structs can share a name.
    fn namesakes_in<'a>(&self, record: &'a Record) -> Vec<Namesake<'a>> {
        let is_macro = self.symbol.is_none();

        let mut namesakes = Vec::new();
        for (meaning, uses) in record.uses_of(&self.name) {
            if (*meaning == Meaning::Macro) == is_macro {
                namesakes.push(Namesake {
                    subject: self.with_uses(uses),
                    path: record.path(),
                    is_linked: *meaning == Meaning::External && !record.is_sysy,
                    has_main: record.has_main,
                });
            }
        }
        namesakes
    }
}

fn is_in_header(used: &Use) -> bool {
    let ending = path_of(&used.location).and_then(Path::extension);
    ending.is_some_and(|ending| ending != "c" && ending != "sy" && ending != "sysy")
}

impl Namesake<'_> {
    fn party(&self) -> Party<'_> {
        let is_defined = self.subject.is_defined();
        Party {
            path: self.path,
            defines: self.is_linked && is_defined,
            needs: self.is_linked && !is_defined,
            is_from_library: self.subject.is_from_library(),
            has_main: self.has_main,
        }
    }
}

/// The first namesake, and those that a chain of links and shared declarations ties to it.
fn tied_to_first<'a>(namesakes: &'a [Namesake]) -> impl Iterator<Item = &'a Namesake<'a>> {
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
