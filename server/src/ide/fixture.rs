//! Small programs in memory, for the tests of the features.
//!
//! ```text
//! //- count.h
//! extern int total;
//! //- main.c
//! #include "count.h"
//! int main(void) { return $0total; }
//! ```
//!
//! - `$0` is the cursor, and `«` and `»` enclose a selection.
//! - A line `//- name` starts a file. Without one, the text is that of `main.c`.
//! - The feature runs on the file with the mark, or else on the first file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{Database, Location, Stamp, Unit};
use glassc_syntax::{FileRange, Text};

use super::File;
use super::file_system::{Child, Entry, FileId, FileSystem, Listing};
use super::workspace::Workspace;
use crate::config::{self, Project, Settings};

/// The folder that the files seem to be in.
const ROOT: &str = "/glassc-fixture";

pub(crate) struct Fixture {
    pub(crate) settings: Settings,
    workspace: Workspace,
    db: Database,
    unit: Unit,
    selection: Option<FileRange>,
}

impl Fixture {
    /// The text may be indented as a whole, and may start with a line break.
    pub(crate) fn new(text: &str) -> Self {
        let sections = sections(&unindented(text));
        let marked = sections.iter().find(|section| section.selection.is_some());
        let current = marked.unwrap_or(&sections[0]);

        let texts = sections
            .iter()
            .map(|section| (section.path.clone(), section.text.clone()));
        let workspace = Workspace {
            roots: vec![ROOT.into()],
            open: Default::default(),
            editor: Settings::default(),
            files: Arc::new(Memory(texts.collect())),
            index: Arc::default(),
        };

        let db = workspace.database();
        let settings = workspace.settings(&current.path);
        let text = Arc::new(Text::new(current.text.clone()));
        Self {
            unit: settings.unit(&db, text, Some(&current.path)),
            selection: current.selection,
            settings,
            workspace,
            db,
        }
    }

    pub(crate) fn file(&self) -> File<'_> {
        File {
            db: &self.db,
            unit: self.unit,
            settings: &self.settings,
            files: &*self.workspace.files,
        }
    }

    pub(crate) fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub(crate) fn cursor(&self) -> u32 {
        self.selection().start
    }

    pub(crate) fn selection(&self) -> FileRange {
        self.selection.expect("the text has a mark")
    }

    /// A location as a snapshot shows it: `count.h:1: extern int «total»;`.
    pub(crate) fn show(&self, location: &Location) -> String {
        let Location { header, range } = self.file().absolute(location.clone());
        let header = header.expect("every file has a path");
        let name = header.path.strip_prefix(ROOT).unwrap_or(&header.path);

        let text = &header.text;
        let line = text.line_of(range.start);
        let before = &text[FileRange::new(text.line(line).start, range.start)];
        let after = &text[FileRange::new(range.end, text.line(text.line_of(range.end)).end)];
        format!(
            "{}:{}: {}«{}»{after}",
            name.display(),
            line + 1,
            before.trim_start(),
            &text[range]
        )
    }

    /// The locations, one on each line.
    pub(crate) fn show_all(&self, locations: &[Location]) -> String {
        let lines = locations.iter().map(|location| self.show(location) + "\n");
        lines.collect()
    }
}

/// One file of a fixture.
struct Section {
    path: PathBuf,
    /// Without the marks.
    text: String,
    selection: Option<FileRange>,
}

fn sections(text: &str) -> Vec<Section> {
    if !text.starts_with("//- ") {
        return vec![section("main.c", text)];
    }

    let mut sections = Vec::new();
    for part in text.split("//- ").skip(1) {
        let (name, marked) = part.split_once('\n').unwrap_or((part, ""));
        sections.push(section(name, marked));
    }
    sections
}

fn section(name: &str, marked: &str) -> Section {
    // A cursor is an empty selection.
    let mut text = marked.replace("$0", "«»");
    let mut take_out = |mark: char| {
        let offset = text.find(mark)?;
        text.remove(offset);
        Some(offset as u32)
    };
    let start = take_out('«');
    let end = take_out('»');

    Section {
        path: Path::new(ROOT).join(name),
        selection: start
            .zip(end)
            .map(|(start, end)| FileRange::new(start, end)),
        text,
    }
}

/// Removes the indentation of the first line from every line.
fn unindented(text: &str) -> String {
    let Some(text) = text.strip_prefix('\n') else {
        return text.into();
    };

    let indentation = &text[..text.len() - text.trim_start_matches(' ').len()];
    let lines = text.trim_end_matches(' ').split_inclusive('\n');
    lines
        .map(|line| line.strip_prefix(indentation).unwrap_or(line))
        .collect()
}

/// A file system without links, whose files never change.
struct Memory(BTreeMap<PathBuf, String>);

impl FileSystem for Memory {
    fn list(&self, roots: &[PathBuf], limit: usize) -> Listing {
        let is_listed = |path: &&PathBuf| roots.iter().any(|root| path.starts_with(root));
        let mut paths = self.0.keys().filter(is_listed);
        let listed = paths.by_ref().take(limit);

        Listing {
            entries: listed.map(|path| Entry::plain(path)).collect(),
            is_complete: paths.next().is_none(),
        }
    }

    fn children(&self, folder: &Path) -> Vec<Child> {
        let mut children = Vec::new();
        for file in self.0.keys() {
            if let Some(child) = file.ancestors().find(|path| path.parent() == Some(folder)) {
                children.push(Child {
                    path: child.into(),
                    is_folder: child != file,
                });
            }
        }
        children.dedup_by(|left, right| left.path == right.path);
        children
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    fn read(&self, path: &Path) -> Option<Text> {
        self.0.get(path).cloned().map(Text::new)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        path.into()
    }

    fn id(&self, _: &Path) -> Option<FileId> {
        None
    }

    fn stamp(&self, _: &Path) -> Option<Stamp> {
        None
    }

    fn is_unchanged(&self, _: &Path, _: &Stamp) -> bool {
        true
    }

    fn nearest_project(&self, folder: &Path) -> Option<Project> {
        folder.ancestors().find_map(|folder| {
            let path = folder.join(config::FILE_NAME);
            let text = self.read(&path)?;
            let (settings, mistakes) = Settings::from_toml(&text);
            Some(Project {
                settings: settings.relative_to(folder),
                path,
                text,
                mistakes,
            })
        })
    }

    fn new_database(&self) -> Database {
        let mut db = Database::default();
        for path in self.0.keys() {
            db.update_header(path, self.read(path).map(Arc::new));
        }
        db
    }
}
