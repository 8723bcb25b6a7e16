//! Finds what the old name means in one source, in every configuration.
//!
//! A *reading* is one compilation. The first is of the source as it is. If that leaves a spelling
//! unexplained, the survey compiles a variant that shows it: one with an `#if` forced the other
//! way, or with a macro's name taken off its call.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glassc_syntax::FileRange;
use rustc_hash::{FxHashMap, FxHashSet};

use super::meanings::{Meaning, Meanings, meanings};
use super::probe::quoted_or_pasted;
use super::project::{Project, Scanned};
use super::source::{Change, Source, Spot};
use super::variants::{blank, forcing};
use crate::ide::File;
use crate::ide::scan::{Condition, Position, Usage, Word, mentions};

/// The most ways in which one source is compiled.
pub(super) const MAX_READINGS: usize = 64;

/// The part of the source in which the spellings matter.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    All,
    /// One function, with what lies between it and its neighbours: an `#if` may skip another header
    /// for it.
    Function(FileRange),
}

impl Extent {
    /// The function in which the name at `offset` is local, if it is.
    pub(super) fn around(file: File, offset: u32) -> Option<Self> {
        let occurrence = file.occurrence_at(offset)?;
        occurrence.symbol.scope?;

        let items = file.items();
        let position = items.iter().position(|&item| item == occurrence.item)?;
        let range_at = |position: usize| Some(items.get(position)?.span(file.db).range);
        let own = range_at(position)?;
        let previous = position.checked_sub(1).and_then(range_at);
        let next = range_at(position + 1);

        let between = FileRange::new(
            previous.map_or(0, |range| range.end),
            next.map_or(file.text().len() as u32, |range| range.start),
        );
        Some(Self::Function(between.cover(own)))
    }

    pub(super) fn holds(self, range: FileRange) -> bool {
        match self {
            Self::All => true,
            Self::Function(whole) => whole.contains(range),
        }
    }
}

/// One compilation of the source.
pub(super) struct Reading {
    /// What makes it a variant. The first reading has none.
    pub(super) changes: Vec<Change>,
    pub(super) meanings: Meanings,
}

/// All the readings of one source.
pub(super) struct Survey {
    pub(super) source: Source,
    pub(super) readings: Vec<Reading>,
    pub(super) has_main: bool,
    /// Whether it would take more than [`MAX_READINGS`] to see all.
    pub(super) is_partial: bool,
    /// The spellings that are only text: a macro quotes or pastes them, or they mean nothing where
    /// they stand.
    pub(super) inert: FxHashSet<Spot>,
    extent: Extent,
    /// What any reading has read, the source first.
    files: Vec<Arc<Scanned>>,
    /// The spellings that some reading gave a meaning.
    bound: FxHashSet<Spot>,
}

/// A word, and the file that it stands in.
#[derive(Clone)]
pub(super) struct Located {
    pub(super) file: Arc<Scanned>,
    pub(super) word: Word,
}

impl Located {
    pub(super) fn spot(&self) -> Spot {
        self.file.spot(self.word.range)
    }

    /// Whether the tokens around the word allow it to name `meaning`.
    pub(super) fn could_name(&self, meaning: &Meaning) -> bool {
        match meaning.usage {
            Some(usage) => usage == self.word.usage,
            None => self.word.usage != Usage::NoSymbol || self.word.position == Position::Code,
        }
    }

    fn conditions(&self) -> Vec<Condition> {
        self.file.scan.conditions_at(self.word.range.start)
    }
}

/// What must hold for each `#define` of a name to count.
type Definitions = FxHashMap<String, Vec<Vec<Condition>>>;

impl Survey {
    pub(super) fn of(project: &Project, source: Source, extent: Extent) -> Self {
        let mut survey = Self {
            source,
            readings: Vec::new(),
            has_main: false,
            is_partial: false,
            inert: FxHashSet::default(),
            extent,
            files: Vec::new(),
            bound: FxHashSet::default(),
        };

        survey.read(project, Vec::new());
        let undeclared = &survey.readings[0].meanings.undeclared;
        survey.inert.extend(undeclared.iter().cloned());

        survey.read_skipped_headers(project);
        survey.read_skipped_lines(project);
        survey.read_skipped_macros(project);
        survey.read_other_definitions(project);
        survey.read_dropped_arguments(project);
        survey
    }

    pub(super) fn files(&self) -> &[Arc<Scanned>] {
        &self.files
    }

    /// The files that are not the library's.
    pub(super) fn own_files(&self) -> Vec<Arc<Scanned>> {
        let mut files = self.files.clone();
        files.retain(|file| !self.source.library.holds(&file.path));
        files
    }

    pub(super) fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        self.readings
            .iter()
            .flat_map(|reading| &reading.meanings.all)
    }

    /// The spellings of the old name of which no reading could tell the meaning.
    pub(super) fn unknown(&self) -> Vec<Located> {
        let mut words = self.words(|file| file.old_words.clone());
        words.retain(|found| self.is_unknown(found));
        words
    }

    fn is_unknown(&self, found: &Located) -> bool {
        let spot = found.spot();
        !self.bound.contains(&spot) && !self.inert.contains(&spot)
    }

    /// Those of the words that `pick` finds in the project's files that can name a symbol within
    /// the extent.
    fn words(&self, pick: impl Fn(&Scanned) -> Vec<Word>) -> Vec<Located> {
        let mut found = Vec::new();
        for file in self.own_files() {
            let is_source = file.path == self.source.path();
            for word in pick(&file) {
                let matters = match (word.position, self.extent) {
                    (Position::Body(_), _) | (Position::Code, Extent::All) => true,
                    (Position::Code, extent) => is_source && extent.holds(word.range),
                    _ => false,
                };
                if matters {
                    let file = file.clone();
                    found.push(Located { file, word });
                }
            }
        }
        found
    }

    fn read(&mut self, project: &Project, changes: Vec<Change>) {
        if self.readings.iter().any(|known| known.changes == changes) {
            return;
        }
        if self.readings.len() == MAX_READINGS {
            self.is_partial = true;
            return;
        }

        let (files, meanings, has_main) = project.compile(&self.source, &changes, |file| {
            let files = project.files_read(&self.source, file);
            let meanings = meanings(project, &self.source, file, &files);
            (files, meanings, file.has_main())
        });

        for file in files {
            if !self.files.iter().any(|known| Arc::ptr_eq(known, &file)) {
                self.files.push(file);
            }
        }
        let spellings = meanings.all.iter().flat_map(|meaning| &meaning.spellings);
        self.bound.extend(spellings.map(|found| found.spot.clone()));
        self.has_main |= has_main && changes.is_empty();
        self.readings.push(Reading { changes, meanings });
    }

    fn read_assuming(&mut self, project: &Project, conditions: &[Condition]) {
        if !conditions.is_empty() {
            self.read(project, forcing(conditions, &self.own_files()));
        }
    }

    /// Follows each skipped `#include` of a file of the workspace that holds either name.
    fn read_skipped_headers(&mut self, project: &Project) {
        let is_read =
            |files: &[Arc<Scanned>], path: &Path| files.iter().any(|file| *file.path == *path);
        let holds_a_name = |path: &Path| {
            let text = project.workspace.text(path);
            text.is_some_and(|text| mentions(&text, &project.old) || mentions(&text, &project.new))
        };

        for file in self.own_files() {
            for inclusion in file.scan.inclusions() {
                let conditions = file.scan.conditions_at(inclusion.range.start);
                let is_local = matches!(self.extent, Extent::Function(_));
                let is_outside = is_local && !self.extent.holds(inclusion.range);
                let Some(name) = inclusion.name.and_then(|name| Path::new(name).file_name()) else {
                    continue;
                };
                if conditions.is_empty() || is_outside {
                    continue;
                }

                let mut namesakes = project.listing().named(name);
                if namesakes
                    .any(|entry| !is_read(&self.files, &entry.path) && holds_a_name(&entry.path))
                {
                    self.read_assuming(project, &conditions);
                }
            }
        }
    }

    fn read_skipped_lines(&mut self, project: &Project) {
        for found in self.unknown() {
            // A reading for an earlier word may have shown this one too.
            if self.is_unknown(&found) {
                self.read_assuming(project, &found.conditions());
            }
        }

        // A macro that is only called in skipped lines.
        for found in self.unknown() {
            for call in self.calls_of_owner(&found) {
                let conditions = [found.conditions(), call.conditions()].concat();
                self.read_assuming(project, &conditions);
            }
        }

        // What the new name means there could clash with the old.
        for found in self.words(|file| file.new_words.clone()) {
            self.read_assuming(project, &found.conditions());
        }
    }

    /// A function may be a macro in another configuration, and then the two share their calls.
    fn read_skipped_macros(&mut self, project: &Project) {
        if !self.meanings().any(|meaning| meaning.has_link_name) {
            return;
        }

        for file in self.own_files() {
            let words = file.old_words.iter();
            for word in words.filter(|word| word.position == Position::Defined) {
                self.read_assuming(project, &file.scan.conditions_at(word.range.start));
            }
        }
    }

    /// The places that name the macro in whose body the word stands.
    fn calls_of_owner(&self, found: &Located) -> Vec<Located> {
        let Position::Body(owner) = found.word.position else {
            return Vec::new();
        };
        let name = found.file.scan.name_at(owner);
        self.words(|file| file.scan.words(&name))
    }

    fn definitions(&self) -> Definitions {
        let mut definitions = Definitions::default();
        for file in &self.files {
            let is_own = !self.source.library.holds(&file.path);
            for define in file.scan.defines() {
                let name = file.scan.spelling(define.name).into_owned();
                let branches = definitions.entry(name).or_default();
                if is_own {
                    branches.push(file.scan.conditions_at(define.name.range.start));
                }
            }
        }
        definitions
    }

    /// Each definition of a macro may do something else with an argument.
    fn read_other_definitions(&mut self, project: &Project) {
        let mut arguments = self.words(|file| file.old_words.clone());
        arguments.retain(|found| !found.word.calls.is_empty());
        if arguments.is_empty() {
            return;
        }

        let definitions = self.definitions();
        let mut seen = FxHashSet::default();
        for found in &arguments {
            for &call in &found.word.calls {
                let name = found.file.scan.name_at(call);
                let Some(branches) = definitions.get(&*name) else {
                    continue;
                };
                if !seen.insert(name) {
                    continue;
                }

                for conditions in branches.iter().filter(|branch| !branch.is_empty()) {
                    self.read_assuming(project, &[conditions.clone(), found.conditions()].concat());
                }
            }
        }
    }

    /// Takes the macros' names away from the calls whose arguments no reading has shown.
    fn read_dropped_arguments(&mut self, project: &Project) {
        if self.unexplained().is_empty() {
            return;
        }

        let definitions = self.definitions();
        for position in 0..self.readings.len() {
            self.find_inert(project, position, &definitions);
        }

        // An inner macro may keep its argument, and then it knows best what that means.
        self.read_without_calls(project, &definitions, 1);
        self.read_without_calls(project, &definitions, usize::MAX);
    }

    /// The spellings of either name that no reading has shown.
    fn unexplained(&self) -> Vec<Located> {
        let readings = self.readings.iter();
        let shown: FxHashSet<_> = readings
            .flat_map(|reading| &reading.meanings.new_spots)
            .collect();

        let mut words = self.words(|file| file.new_words.clone());
        words.retain(|found| {
            found.word.position == Position::Code && !shown.contains(&found.spot())
        });
        words.extend(self.unknown());
        words
    }

    /// Takes away the outermost `depth` macros around each unexplained word.
    fn read_without_calls(&mut self, project: &Project, definitions: &Definitions, depth: usize) {
        let mut by_conditions = BTreeMap::<_, Vec<_>>::new();
        for found in self.unexplained() {
            for place in self.calls_of_owner(&found).iter().chain([&found]) {
                let is_macro =
                    |call: &FileRange| definitions.contains_key(&*place.file.scan.name_at(*call));
                let macros = place.word.calls.iter().copied().filter(is_macro);
                let blanks = macros
                    .rev()
                    .take(depth)
                    .map(|call| blank(&place.file, place.file.spot(call)));

                let conditions = [found.conditions(), place.conditions()].concat();
                by_conditions.entry(conditions).or_default().extend(blanks);
            }
        }

        for (conditions, blanks) in by_conditions {
            if !blanks.is_empty() {
                let forced = forcing(&conditions, &self.own_files());
                self.read(project, [forced, blanks].concat());
            }
        }
    }

    fn find_inert(&mut self, project: &Project, reading: usize, definitions: &Definitions) {
        let mut unknown = self.unknown();
        unknown.retain(|found| !found.word.calls.is_empty());
        if unknown.is_empty() {
            return;
        }

        let spots = unknown.iter().map(Located::spot).collect();
        let variant = &self.readings[reading].changes;
        let is_macro = |name: &str| definitions.contains_key(name);
        let found = quoted_or_pasted(project, &self.source, variant, spots, is_macro);
        self.inert.extend(found);
    }
}
