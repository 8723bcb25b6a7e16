//! What the index keeps of one compiled file, and what that depends on.
//!
//! The file is compiled in a database of its own, which is then dropped. A header is compiled as
//! its includer sees it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{BUILT_IN_FOLDER, Location};
use glassc_syntax::Header;
use rustc_hash::FxHashMap;

use super::shard::{Meaning, Shard, Shards};
use super::versions::{Fingerprint, Versions};
use crate::config::Settings;
use crate::ide::File;
use crate::ide::includer::{Includers, is_header};
use crate::ide::outline::{Entry, outline};
use crate::ide::references::Use;
use crate::ide::workspace::Workspace;

pub(crate) struct Record {
    file: Arc<Header>,
    pub(crate) is_sysy: bool,
    pub(crate) has_main: bool,
    /// The file's outline, with the members beside their types.
    pub(crate) symbols: Vec<Entry>,
    /// One for the file itself, and one for each of its headers.
    shards: Vec<Arc<Shard>>,

    /// The file itself, and every header that it read or looked for.
    sources: Vec<Source>,
    /// For a header, the start of the file that includes it.
    includer: Option<Arc<Header>>,
    /// Those of the includer, if there is one.
    settings: Settings,
}

/// A path, and what the compiler found there.
struct Source {
    path: PathBuf,
    fingerprint: Option<Fingerprint>,
}

impl Record {
    pub(super) fn of(
        path: &Path,
        workspace: &Workspace,
        includers: &Includers,
        shared: &Shards,
    ) -> Option<Self> {
        let includer = find_includer(path, workspace, includers);
        let flags_from = includer.as_ref().map_or(path, |includer| &includer.path);
        let settings = workspace.settings(flags_from);

        let text = workspace.text(path)?;
        let mut db = workspace.database();
        let unit = settings.unit(&db, text.clone(), Some(path));
        unit.set_includer(&mut db, includer.clone());
        let file = File {
            db: &db,
            unit,
            settings: &settings,
            files: &*workspace.files,
        };

        let own = Arc::new(Header {
            path: path.into(),
            text,
        });
        let mut shards = Shard::all_of(file, &own);
        if let Some(includer) = &includer {
            // That file has a record of its own, with all of its text.
            shards.retain(|shard| shard.path() != &*includer.path);
        }

        Some(Self {
            is_sysy: file.is_sysy(),
            has_main: includer.is_none() && file.has_main(),
            symbols: flat_outline(file),
            shards: shards.into_iter().map(|new| shared.share(new)).collect(),
            sources: sources(file, &own, workspace),
            file: own,
            includer,
            settings,
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file.path
    }

    /// Where one of [`Self::symbols`] has its name.
    pub(crate) fn locate(&self, symbol: &Entry) -> Location {
        Location {
            header: Some(self.file.clone()),
            range: symbol.range,
        }
    }

    /// The uses of `name` in the file and its headers, for each thing that it means there.
    pub(crate) fn uses_of(&self, name: &str) -> FxHashMap<&Meaning, Vec<Use>> {
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for shard in &self.shards {
            for (meaning, used) in shard.uses_of(name) {
                uses.entry(meaning).or_default().push(used);
            }
        }
        uses
    }

    pub(super) fn has_present_texts(&self, workspace: &Workspace, versions: &mut Versions) -> bool {
        // Typing below the `#include` in an includer does not concern the header.
        if let Some(includer) = &self.includer {
            versions.fingerprint(&includer.path, workspace);
            let text = workspace.text(&includer.path);
            if text.is_none_or(|text| !text.starts_with(&**includer.text)) {
                return false;
            }
        }

        let mut sources = self.sources.iter();
        sources.all(|source| source.fingerprint == versions.fingerprint(&source.path, workspace))
    }

    pub(super) fn has_present_settings(
        &self,
        workspace: &Workspace,
        versions: &mut Versions,
    ) -> bool {
        let flags_from = self.includer.as_ref().unwrap_or(&self.file);
        self.settings == versions.settings(&flags_from.path, workspace)
    }
}

fn find_includer(path: &Path, workspace: &Workspace, includers: &Includers) -> Option<Arc<Header>> {
    if !is_header(path) {
        return None;
    }
    includers.find(path, &workspace.bounds_of(path)?)
}

fn flat_outline(file: File) -> Vec<Entry> {
    let mut symbols = Vec::new();
    for mut owner in outline(file) {
        symbols.append(&mut owner.children);
        symbols.push(owner);
    }
    symbols
}

fn sources(file: File, own: &Arc<Header>, workspace: &Workspace) -> Vec<Source> {
    let headers = file.parse().headers().map(|(_, header, _)| header);
    let read: FxHashMap<&Path, &Header> = headers
        .chain([own])
        .map(|header| (&*header.path, &**header))
        .collect();

    let mut paths = file.db.header_paths();
    paths.retain(|path| !path.starts_with(BUILT_IN_FOLDER));
    paths.push(own.path.to_path_buf());

    let mut sources = Vec::new();
    for path in paths {
        // The text that was compiled counts, since the file may have changed meanwhile.
        let real_path = workspace.files.real_path(&path);
        let fingerprint = match read.get(&*real_path) {
            Some(header) => Some(Fingerprint::of(&real_path, &header.text)),
            None => Fingerprint::of_file(&real_path, workspace),
        };
        sources.push(Source { path, fingerprint });
    }
    sources
}
