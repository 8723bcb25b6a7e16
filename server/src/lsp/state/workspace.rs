//! The open documents and the workspace's folders.
//!
//! Every change is noted on the protocol's thread, before its handler first waits, so changes keep
//! the order in which they were sent. Nothing here parses, or waits for a reader.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use dashmap::DashMap;
use glassc_hir::{Database, Goal, OpenTexts, Options, Unit, real_path};
use glassc_syntax::{Encoding, Text};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::analysis::Analysis;
use super::includers::Includer;
use super::uris::Folder;
pub(crate) use super::uris::Key;
use crate::config::{Project, Settings, TargetName};
use crate::ide;
use crate::ide::index::Index;
use crate::languages::{self, Language};
use crate::lsp::{convert, lock};
use crate::run::Profile;

/// The endings of files that are made to be included in the middle of another.
const FRAGMENT_ENDINGS: [&str; 4] = ["def", "inc", "inl", "tbl"];

#[derive(Clone)]
pub(crate) struct Document {
    /// As the client spelled it.
    pub(crate) uri: Url,
    pub(crate) real_path: Option<PathBuf>,
    pub(crate) folder: Option<Folder>,
    pub(crate) version: i32,
    /// What the editor calls its language.
    language_id: String,
    pub(crate) text: Arc<Text>,
    /// The workspace's revision when the text was last set.
    edited_at: u64,
    pub(crate) settings: Arc<Settings>,
    pub(crate) options: Arc<Options>,
    pub(super) includer: Includer,
    /// Counts the changes of the document's settings and headers.
    pub(crate) generation: u64,
    /// From the last run of this very text, with these headers and options.
    pub(crate) profile: Option<Arc<Profile>>,
    pub(crate) analysis: Arc<Analysis>,
}

impl Document {
    fn new(item: TextDocumentItem, settings: Settings, db: Database) -> Self {
        let key = Key::of(&item.uri);
        let text = Arc::new(Text::new(item.text));
        let options = Arc::new(options_of(&key, &item.language_id, &settings));
        let settings = Arc::new(settings);
        let analysis = Analysis::new(
            db,
            text.clone(),
            options.clone(),
            settings.clone(),
            key.path(),
        );

        Self {
            uri: item.uri,
            real_path: options.path.clone(),
            folder: key.path().and_then(Path::parent).map(Folder::at),
            version: item.version,
            language_id: item.language_id,
            text,
            edited_at: 0,
            settings,
            options,
            includer: Includer::Unknown,
            generation: 0,
            profile: None,
            analysis: Arc::new(analysis),
        }
    }

    /// A file that is not open, and its database.
    pub(crate) fn from_disk(
        uri: Url,
        files: &ide::workspace::Workspace,
    ) -> Option<(Database, Self)> {
        let path = real_path(Key::of(&uri).path()?);
        let item = TextDocumentItem::new(uri, String::new(), 0, files.text(&path)?.to_string());
        let db = files.database();
        Some((db.clone(), Self::new(item, files.settings(&path), db)))
    }

    /// The file as its settings compile it.
    pub(crate) fn unit(&self) -> Unit {
        self.analysis.unit
    }

    /// The same as [`Self::unit`], but with this goal, and on another machine if one is given.
    pub(crate) fn unit_for(&self, db: &Database, target: Option<TargetName>, goal: Goal) -> Unit {
        let target = target.or(self.settings.target.clone());
        self.analysis
            .variant(db, self, target.unwrap_or_default(), goal)
    }

    /// The file's ending decides, whatever the editor calls it.
    pub(crate) fn language(&self) -> &'static dyn Language {
        let named = self
            .language_of_ending()
            .or_else(|| languages::called(&self.language_id));
        languages::within_limit(named.unwrap_or(languages::DEFAULT), &self.text)
    }

    fn language_of_ending(&self) -> Option<&'static dyn Language> {
        languages::of(self.uri.path().as_ref())
    }

    /// Whether the text is analysed by itself. Any other text only counts where it is included.
    pub(crate) fn is_source(&self) -> bool {
        let ending = Path::new(self.uri.path()).extension().unwrap_or_default();
        let is_fragment = FRAGMENT_ENDINGS
            .iter()
            .any(|known| ending.eq_ignore_ascii_case(known));
        let is_called_source =
            self.language_id == "sysy" || languages::called(&self.language_id).is_some();

        self.real_path.is_none()
            || self.language_of_ending().is_some()
            || (is_called_source && !is_fragment)
    }
}

/// The ending of the name that was opened decides the dialect, also if that is a link to a file
/// with another.
fn options_of(key: &Key, language: &str, settings: &Settings) -> Options {
    Options {
        path: key.path().map(real_path),
        ..settings.options(key.path(), Some(language))
    }
}

#[derive(Default)]
pub(crate) struct Workspace {
    pub(crate) documents: DashMap<Key, Document>,
    open_texts: OpenTexts,
    roots: Mutex<Vec<Folder>>,
    editor: Mutex<Settings>,
    revision: AtomicU64,
    index: Arc<Index>,
}

impl Workspace {
    pub(crate) fn document(&self, key: &Key) -> Option<Document> {
        self.documents.get(key).map(|document| document.clone())
    }

    /// The buffer that holds a file's text. If the file is open under two names, that is the one
    /// edited last.
    pub(crate) fn document_at(&self, real_path: &Path) -> Option<Document> {
        self.documents
            .iter()
            .filter(|document| document.real_path.as_deref() == Some(real_path))
            .map(|document| document.clone())
            .max_by_key(|document| document.edited_at)
    }

    pub(crate) fn keys(&self) -> Vec<Key> {
        self.keys_where(|_| true)
    }

    pub(crate) fn keys_where(&self, is_wanted: impl Fn(&Document) -> bool) -> Vec<Key> {
        self.documents
            .iter()
            .filter(|entry| is_wanted(entry.value()))
            .map(|entry| entry.key().clone())
            .collect()
    }

    /// The documents that have read or looked for the file.
    fn includers_of(&self, real_path: &Path) -> Vec<Key> {
        self.keys_where(|document| document.analysis.tried.contains(real_path))
    }

    /// Grows with every change of a text, and with every look at the disk.
    pub(crate) fn revision(&self) -> u64 {
        self.revision.load(Ordering::Relaxed)
    }

    fn next_revision(&self) -> u64 {
        self.revision.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub(crate) fn roots(&self) -> Vec<Folder> {
        lock(&self.roots).clone()
    }

    pub(crate) fn change_roots(&self, added: Vec<Folder>, removed: &[Folder]) {
        let mut roots = lock(&self.roots);
        roots.retain(|root| removed.iter().all(|gone| gone.spelling != root.spelling));
        for root in added {
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
    }

    /// Relative paths start at the first workspace folder.
    pub(crate) fn editor_settings(&self) -> Settings {
        let first = self.roots().into_iter().next();
        let folder = first.map(|root| root.spelling).unwrap_or_default();
        lock(&self.editor).clone().relative_to(&folder)
    }

    pub(crate) fn set_editor_settings(&self, settings: Settings) {
        *lock(&self.editor) = settings;
    }

    /// The `glassc.toml` that governs a document. The first workspace folder's stands in for a
    /// buffer with no file.
    pub(crate) fn project(&self, key: &Key) -> Option<Project> {
        match key.path() {
            Some(path) => Project::nearest(path.parent()?),
            None => Project::nearest(&self.roots().first()?.spelling),
        }
    }

    fn settings(&self, key: &Key, project: Option<&Project>) -> Settings {
        let own = match project {
            Some(project) => self.editor_settings().or(&project.settings),
            None => self.editor_settings(),
        };
        match key.path().map(Settings::from_build) {
            Some(build) => own.or(&build),
            None => own,
        }
    }

    /// What a search through other files starts from.
    pub(crate) fn other_files(&self) -> ide::workspace::Workspace {
        let mut documents: Vec<_> = self.documents.iter().map(|open| open.clone()).collect();
        documents.sort_by_key(|document| document.edited_at);

        ide::workspace::Workspace {
            roots: self.roots().into_iter().map(|root| root.real).collect(),
            open: documents
                .into_iter()
                .filter_map(|document| Some((document.real_path?, document.text)))
                .collect(),
            editor: self.editor_settings(),
            files: Arc::new(crate::disk::Disk),
            index: self.index.clone(),
        }
    }

    pub(crate) fn open(&self, item: TextDocumentItem, project: Option<&Project>) -> Document {
        let key = Key::of(&item.uri);
        let db = Database::with_open_texts(self.open_texts.clone());
        let mut document = Document::new(item, self.settings(&key, project), db);
        document.edited_at = self.next_revision();

        self.documents.insert(key, document.clone());
        document
    }

    pub(crate) fn change(
        &self,
        key: &Key,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
        encoding: Encoding,
    ) -> Option<Document> {
        let mut document = self.document(key)?;
        for change in changes {
            let old = &document.text;
            document.text = Arc::new(match change.range {
                Some(range) => old.edited(convert::file_range(old, range, encoding), &change.text),
                None => Text::new(change.text),
            });
        }

        document.version = version;
        document.edited_at = self.next_revision();
        document.profile = None;
        self.documents.insert(key.clone(), document.clone());
        Some(document)
    }

    pub(crate) fn close(&self, key: &Key) -> Option<Document> {
        self.next_revision();
        self.documents.remove(key).map(|(_, document)| document)
    }

    /// Makes the file's open text, or the lack of one, known to every `#include`. Gives the
    /// documents that may care.
    pub(crate) fn share_text(&self, real_path: &Path) -> Vec<Key> {
        let text = self.document_at(real_path).map(|document| document.text);
        self.open_texts.set(real_path, text);

        let includers = self.includers_of(real_path);
        for key in &includers {
            self.check_disk(key);
        }
        includers
    }

    /// Has the document's headers compared with the disk before its next request.
    pub(crate) fn check_disk(&self, key: &Key) {
        self.next_revision();
        if let Some(document) = self.documents.get(key) {
            document.analysis.doubt_headers();
        }
    }

    /// Returns the includer that the document had.
    pub(super) fn set_includer(&self, key: &Key, includer: Includer) -> Option<Includer> {
        self.next_revision();
        let mut document = self.documents.get_mut(key)?;
        Some(std::mem::replace(&mut document.includer, includer))
    }

    /// Applies the document's settings, and follows its path again. Returns whether anything has
    /// changed.
    pub(crate) fn configure(&self, key: &Key, project: Option<&Project>) -> bool {
        let Some(mut document) = self.document(key) else {
            return false;
        };
        let mut settings = self.settings(key, project);
        if let Some(includer) = document.includer.found() {
            settings = settings.with_flags_of(self.other_files().settings(&includer.path));
        }
        let options = options_of(key, &document.language_id, &settings);
        if settings == *document.settings && options == *document.options {
            return false;
        }

        let old_path = document.real_path.clone();
        let new_path = options.path.clone();
        if options != *document.options
            || settings.code_options() != document.settings.code_options()
        {
            document.real_path = new_path.clone();
            document.folder = key.path().and_then(Path::parent).map(Folder::at);
            document.options = Arc::new(options);
            document.profile = None;
        }
        document.settings = Arc::new(settings);
        document.generation += 1;
        self.documents.insert(key.clone(), document);
        self.next_revision();

        if old_path != new_path {
            for path in old_path.iter().chain(&new_path) {
                self.share_text(path);
            }
        }
        true
    }
}
