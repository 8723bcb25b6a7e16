//! The files that a rename looks at. It compiles them afresh, so it sees each as it is in the editor or on the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use glassc_hir::{Database, Dialect, Location, Options, Unit};
use glassc_syntax::{ErrorKind, FileRange, Header, Name, Span, Text};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use salsa::Database as _;

use super::Refusal;
use super::survey::{Extent, Survey};
use crate::config::{self, Settings};
use crate::ide::File;
use crate::ide::file_system::{Entry, Listing};
use crate::ide::scan::{Library, Scan, Word, mentions};
use crate::ide::workspace::{MAX_ENTRIES, Workspace, may_reach};

/// How often the headers that a file lacks are looked for. One that is found may lack another.
const MAX_GUESSES: usize = 4;

/// A stretch of a file. A buffer that was never saved has the empty path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Spot {
    pub(super) path: Arc<Path>,
    pub(super) range: FileRange,
}

/// A file that is compiled.
#[derive(Clone)]
pub(super) struct Source {
    text: Arc<Text>,
    pub(super) options: Options,
    pub(super) library: Library,
    /// The path by which it is compiled, which may be a link.
    spelling: Option<PathBuf>,
}

impl Source {
    pub(super) fn path(&self) -> Arc<Path> {
        self.options.path.clone().unwrap_or_default().into()
    }

    /// Assembly is preprocessed like C, but it has no declarations.
    pub(super) fn is_assembly(&self) -> bool {
        is_preprocessed_assembly(&self.path())
    }

    pub(super) fn spot(&self, span: &Span) -> Spot {
        match &span.header {
            Some((header, range)) => Spot {
                path: header.path.clone(),
                range: *range,
            },
            None => Spot {
                path: self.path(),
                range: span.range,
            },
        }
    }
}

fn is_preprocessed_assembly(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending == "S" || ending == "sx")
}

pub(super) fn is_header(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    !["c", "sy", "sysy", "s", "sx"]
        .iter()
        .any(|own| ending == *own)
}

/// A replacement in a copy of a file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Change {
    pub(super) spot: Spot,
    pub(super) text: String,
}

/// A file that a source reads, with the places in it that spell the two names.
pub(super) struct Scanned {
    pub(super) path: Arc<Path>,
    pub(super) scan: Scan,
    pub(super) old_words: Vec<Word>,
    pub(super) new_words: Vec<Word>,
}

impl Scanned {
    pub(super) fn spot(&self, range: FileRange) -> Spot {
        Spot {
            path: self.path.clone(),
            range,
        }
    }
}

pub(super) struct Project {
    pub(super) old: Name,
    pub(super) new: Name,
    /// The file with the cursor.
    pub(super) home: Source,
    /// Whether a workspace folder or a `glassc.toml` says where the program ends.
    pub(super) has_bounds: bool,
    pub(super) workspace: Workspace,
    listing: OnceLock<Listing>,
    /// Each file as it was first read, before any change to a copy.
    files: DashMap<Arc<Path>, Arc<Scanned>>,
    /// An edit to it cancels the rename.
    asker: std::sync::Mutex<Database>,
}

impl Project {
    pub(super) fn new(file: File, workspace: &Workspace, old: &str, new: &str) -> Self {
        let bounds = file.path().and_then(|path| workspace.bounds_of(path));
        let home = Source {
            text: file.unit.text(file.db).clone(),
            options: file.options().clone(),
            library: Library::of(file),
            spelling: None,
        };

        Self {
            old: old.into(),
            new: new.into(),
            home,
            has_bounds: bounds.is_some(),
            workspace: workspace.around(file),
            listing: OnceLock::new(),
            files: DashMap::new(),
            asker: file.db.clone().into(),
        }
    }

    pub(super) fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| self.workspace.listing())
    }

    /// A file that [`Self::files_read`] has met.
    pub(super) fn file(&self, path: &Path) -> Arc<Scanned> {
        let found = self.files.get(path);
        found.expect("a spot lies in a file that was read").clone()
    }

    pub(super) fn remember(&self, path: &Arc<Path>, text: &Arc<Text>) -> Arc<Scanned> {
        let scan_file = || {
            let scan = Scan::new(text.clone());
            Arc::new(Scanned {
                path: path.clone(),
                old_words: scan.words(&self.old),
                new_words: scan.words(&self.new),
                scan,
            })
        };
        let entry = self.files.entry(path.clone());
        entry.or_insert_with(scan_file).clone()
    }

    /// The source and its headers, each once.
    pub(super) fn files_read(&self, source: &Source, file: File) -> Vec<Arc<Scanned>> {
        let mut seen = FxHashSet::from_iter([source.path()]);
        let mut files = vec![self.remember(&source.path(), &source.text)];

        for (_, header, _) in file.parse().headers() {
            if seen.insert(header.path.clone()) {
                files.push(self.remember(&header.path, &header.text));
            }
        }
        files
    }

    pub(super) fn location(&self, spot: &Spot) -> Location {
        let header = Header {
            path: spot.path.clone(),
            text: self.file(&spot.path).scan.text().clone(),
        };
        Location {
            header: (!spot.path.as_os_str().is_empty()).then(|| Arc::new(header)),
            range: spot.range,
        }
    }

    /// The file's path as a message gives it.
    pub(super) fn name_of(&self, path: &Path) -> String {
        let mut roots = self.workspace.roots.iter();
        let below_root = roots.find_map(|root| path.strip_prefix(root).ok());
        below_root.unwrap_or(path).display().to_string()
    }

    /// Such as "line 3", or "line 3 of lib/list.c" in another file than the cursor's.
    pub(super) fn describe(&self, spot: &Spot) -> String {
        let text = self.file(&spot.path).scan.text().clone();
        let line = text.line_of(spot.range.start) + 1;
        if spot.path == self.home.path() {
            format!("line {line}")
        } else {
            format!("line {line} of {}", self.name_of(&spot.path))
        }
    }

    /// Compiles `source` in a database of its own. Of two `changes` that overlap, the one that starts first holds.
    pub(super) fn compile<R>(
        &self,
        source: &Source,
        changes: &[Change],
        work: impl FnOnce(File) -> R,
    ) -> R {
        if let Ok(asker) = self.asker.lock().map(|asker| asker.clone()) {
            asker.unwind_if_revision_cancelled();
        }

        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for change in changes {
            by_file.entry(&change.spot.path).or_default().push(change);
        }

        let mut db = self.workspace.database();
        let mut own_text = source.text.clone();
        for (path, changes) in by_file {
            let text = Arc::new(changed(self.file(path).scan.text(), changes));
            if *path == source.path() {
                own_text = text.clone();
            }
            db.update_header(path, Some(text));
        }

        let options = source.options.clone();
        let unit = Unit::create_spelled(&db, own_text, options, source.spelling.clone());
        work(File {
            db: &db,
            unit,
            settings: &Settings::default(),
            files: &*self.workspace.files,
        })
    }

    /// Whether another file may `#include` the one with the cursor.
    pub(super) fn may_be_included(&self) -> bool {
        let Some(home) = &self.home.options.path else {
            return false;
        };
        if is_header(home) {
            return true;
        }

        let entries = &self.listing().entries;
        let own_entries = entries.iter().filter(|entry| entry.path == *home);
        let names: Vec<_> = own_entries
            .filter_map(|entry| entry.spelling.file_name())
            .chain(home.file_name())
            .map(|name| name.to_string_lossy())
            .collect();
        let includes_it = |text: Arc<Text>| {
            let mut lines = text.lines().filter(|line| line.contains('#'));
            lines.any(|line| names.iter().any(|name| line.contains(&**name)))
        };
        entries
            .par_iter()
            .filter(|entry| config::dialect_of(&entry.spelling).is_some())
            .any(|entry| self.workspace.text(&entry.path).is_some_and(includes_it))
    }

    /// Adds the surveys of the other sources that meet either name, and then of the headers that none of them reads.
    pub(super) fn survey_the_others(&self, surveys: &mut Vec<Survey>) -> Result<(), Refusal> {
        if self.home.options.path.is_none() {
            return Ok(());
        }
        if self.has_bounds && !self.listing().is_complete {
            return Err(format!(
                "the workspace has more than {MAX_ENTRIES} files, so some uses could be missed"
            ));
        }

        // The cursor's file is surveyed again like any other: as a header, it is best seen where it is included.
        let home = self.home.path();
        let alone = std::mem::take(surveys);
        let is_compiled = |entry: &&Entry| {
            config::dialect_of(&entry.spelling).is_some() || is_preprocessed_assembly(&entry.path)
        };
        let entries = self.listing().entries.iter().filter(is_compiled);
        let (headers, sources): (Vec<_>, Vec<_>) =
            entries.partition(|entry| is_header(&entry.spelling));

        surveys.extend(self.survey_each(&sources));
        let files = surveys.iter().flat_map(Survey::files);
        let read: FxHashSet<_> = files.map(|file| file.path.clone()).collect();
        let mut unread = headers;
        unread.retain(|entry| !read.contains(&*entry.path));
        surveys.extend(self.survey_each(&unread));

        let mut files = surveys.iter().flat_map(Survey::files);
        if !files.any(|file| file.path == home) {
            surveys.extend(alone);
        }
        Ok(())
    }

    fn survey_each(&self, entries: &[&Entry]) -> Vec<Survey> {
        let survey = |entry: &&Entry| {
            let source = self.source(entry)?;
            let source = self.with_headers_found(source)?;
            Some(Survey::of(self, source, Extent::All))
        };
        entries.par_iter().filter_map(survey).collect()
    }

    fn source(&self, entry: &Entry) -> Option<Source> {
        let mut source = if *entry.path == *self.home.path() {
            self.home.clone()
        } else {
            let settings = self.workspace.settings(&entry.path);
            let options = settings.options(Some(&entry.path), None);
            Source {
                text: self.workspace.text(&entry.path)?,
                library: Library::new(&*self.workspace.files, &options),
                options,
                spelling: None,
            }
        };

        source.spelling = Some(entry.spelling.clone());
        if source.is_assembly() {
            source.options.dialect = Dialect::C;
            source.options.defines.push("__ASSEMBLER__".into());
        }
        (may_reach(&source.text, &self.old) || mentions(&source.text, &self.new)).then_some(source)
    }

    /// The source with the folders of the headers that it lacks, since a build may name them where the settings do
    /// not. `None` if neither name is in any file that it reads.
    fn with_headers_found(&self, mut source: Source) -> Option<Source> {
        let meets_a_name = |text: &Text| mentions(text, &self.old) || mentions(text, &self.new);

        for _ in 0..MAX_GUESSES {
            let (folders, is_concerned) = self.compile(&source, &[], |file| {
                let mut headers = file.parse().headers();
                let is_concerned = meets_a_name(file.text())
                    || headers.any(|(_, header, _)| meets_a_name(&header.text));
                (self.folders_lacking(&source, file), is_concerned)
            });
            if folders.is_empty() {
                return is_concerned.then_some(source);
            }
            source.options.include_paths.extend(folders);
        }
        Some(source)
    }

    fn folders_lacking(&self, source: &Source, file: File) -> Vec<PathBuf> {
        let errors = file.parse().errors();
        let missing = errors.filter(|error| error.kind == ErrorKind::MissingHeader);
        let folder_for = |span: Span| {
            let directive = match &span.header {
                Some((header, range)) => &header.text[*range],
                None => &file.text()[span.range],
            };
            let name = directive.split(['"', '<', '>']).nth(1)?;
            self.listing().folder_with(name.as_ref(), &source.path())
        };

        missing
            .filter_map(|error| folder_for(error.span))
            .filter(|folder| !source.options.include_paths.contains(folder))
            .collect()
    }
}

fn changed(text: &str, mut changes: Vec<&Change>) -> Text {
    changes.sort();

    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for change in changes {
        let range = change.spot.range.bytes();
        if range.start >= done {
            result.extend([&text[done..range.start], &change.text]);
            done = range.end;
        }
    }
    Text::new(result + &text[done..])
}
