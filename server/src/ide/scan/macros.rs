//! What a file's macros may do in any configuration. Every `#define` counts, also one that an `#if`
//! skips.

use std::path::Path;
use std::sync::Arc;

use glassc_syntax::{ErrorKind, FileRange, Name, SyntaxKind, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Library, Scan, Token};
use crate::ide::File;

/// So many skipped headers are read. Any further one counts as unseen.
const MAX_SKIPPED_HEADERS: usize = 64;

/// How many tokens may lie between a `__LINE__` and the `__FILE__` that it belongs with.
const POSITION_WIDTH: usize = 4;

#[derive(Default)]
pub(crate) struct Macros {
    /// For each word, the macros whose bodies hold it.
    users: FxHashMap<Name, Vec<Name>>,
    /// The macros with a `#` in their bodies.
    quoters: Vec<Name>,
    /// The program's own macros that an `#if` or a setting defines.
    conditional: Vec<Name>,
    /// Whether a header that could define more was not found.
    pub(crate) has_unseen_header: bool,
}

impl Macros {
    /// `own` is the scan of the file itself.
    pub(crate) fn of(file: File, own: &Scan) -> Self {
        let mut errors = file.parse().errors();
        let mut macros = Self {
            has_unseen_header: errors.any(|error| error.kind == ErrorKind::MissingHeader),
            ..Self::default()
        };

        let options = file.options();
        let defines = options.defines.iter();
        let names = defines.filter_map(|define| define.split(['=', '(']).next());
        macros.conditional.extend(names.map(Name::new));
        macros.add(own, true);

        let library = Library::of(file);
        let mut seen = FxHashSet::default();
        let mut skipped = skipped_headers(own, file.path());
        for (_, header, _) in file.parse().headers() {
            if seen.insert(header.path.to_path_buf()) {
                let scan = Scan::new(header.text.clone());
                let is_own = !library.holds(&header.path);
                macros.add(&scan, is_own);
                if is_own {
                    skipped.extend(skipped_headers(&scan, Some(&header.path)));
                }
            }
        }

        for (count, header) in skipped.iter().enumerate() {
            let text = (count < MAX_SKIPPED_HEADERS).then(|| header.text(file));
            match text.flatten() {
                Some(text) => macros.add(&Scan::new(Arc::new(text)), true),
                None => macros.has_unseen_header = true,
            }
        }
        macros
    }

    fn add(&mut self, scan: &Scan, is_own: bool) {
        for define in scan.defines() {
            let name = Name::new(scan.spelling(define.name));
            let is_hash = |token: &Token| token.kind == SyntaxKind::Hash;

            if define.body.iter().any(is_hash) {
                self.quoters.push(name.clone());
            }
            if is_own && !scan.conditions_at(define.name.range.start).is_empty() {
                self.conditional.push(name.clone());
            }
            for &word in define.body.iter().filter(|token| token.kind.is_word()) {
                let users = self.users.entry(Name::new(scan.spelling(word)));
                users.or_default().push(name.clone());
            }
        }
    }

    /// The names, and the macros that lead to one of them.
    fn leading_to(&self, names: &[Name]) -> FxHashSet<Name> {
        let mut reached = FxHashSet::default();
        let mut pending = names.to_vec();
        while let Some(name) = pending.pop() {
            if reached.insert(name.clone()) {
                pending.extend(self.users.get(&name).into_iter().flatten().cloned());
            }
        }
        reached
    }

    /// The word, and the macros that may expand to it.
    pub(crate) fn spelling(&self, word: &str) -> FxHashSet<Name> {
        self.leading_to(&[word.into()])
    }

    /// The macros that may turn an argument into a string.
    pub(crate) fn quoting(&self) -> FxHashSet<Name> {
        self.leading_to(&self.quoters)
    }

    /// The macros that may stand for something else in another configuration.
    pub(crate) fn varying(&self) -> FxHashSet<Name> {
        self.leading_to(&self.conditional)
    }

    /// The last place where the program takes its line's number as a value. With `__FILE__`, as in
    /// an assertion, the number is a position in the source, and should follow the source.
    pub(crate) fn last_line_number(&self, own: &Scan) -> Option<FileRange> {
        let lines = self.spelling("__LINE__");
        let files = self.spelling("__FILE__");
        let is_in = |names: &FxHashSet<Name>, token: &Token| {
            token.kind == SyntaxKind::Ident && names.contains(&*own.spelling(*token))
        };

        let used = own.lines.iter().filter(|line| own.define(line).is_none());
        let position = used
            .flat_map(|line| line.tokens.clone())
            .rfind(|&position| {
                let near = own.tokens[position.saturating_sub(POSITION_WIDTH)..].iter();
                let mut near = near.take(2 * POSITION_WIDTH + 1);
                is_in(&lines, &own.tokens[position]) && !near.any(|token| is_in(&files, token))
            })?;
        Some(own.tokens[position].range)
    }
}

/// An `#include` that an `#if` may skip.
struct SkippedHeader {
    /// `None` if a macro gives it.
    name: Option<String>,
    asker: Option<Arc<Path>>,
}

fn skipped_headers(scan: &Scan, path: Option<&Path>) -> Vec<SkippedHeader> {
    scan.inclusions()
        .filter(|inclusion| !scan.conditions_at(inclusion.range.start).is_empty())
        .map(|inclusion| SkippedHeader {
            name: inclusion.name.map(String::from),
            asker: path.map(Arc::from),
        })
        .collect()
}

impl SkippedHeader {
    fn text(&self, file: File) -> Option<Text> {
        let name = self.name.as_deref()?;
        let beside = self.asker.as_deref().and_then(Path::parent);
        let include_paths = &file.options().include_paths;

        let folders = beside
            .into_iter()
            .chain(include_paths.iter().map(Path::new));
        let mut paths = folders.map(|folder| folder.join(name));
        match paths.find(|path| file.files.is_file(path)) {
            Some(path) => file.files.read(&path),
            None => glassc_hir::built_in_text(name).map(Text::new),
        }
    }
}
