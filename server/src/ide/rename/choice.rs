//! Chooses the spellings to change: those of the meaning under the cursor, and of all that is tied
//! to it.
//!
//! ```c
//! // count.h             // count.c           // main.c
//! extern int total;      int total = 3;       int main(void) { return total; }
//! ```
//!
//! Each source has its own meaning for `total`. They are tied if both include `count.h`, as they
//! then share a spelling, and also if neither does, as the linker joins them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Refusal;
use super::meanings::Meaning;
use super::project::Project;
use super::source::Spot;
use super::survey::{Located, Survey};
use crate::ide::linking::{Link, Party, links, reachable};
use crate::ide::scan::{Position, Usage, mentions};

/// A position among the surveys, and one among that survey's meanings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MeaningId {
    survey: usize,
    meaning: usize,
}

/// What is renamed.
pub(super) struct Choice {
    /// The spellings to change.
    pub(super) spots: BTreeSet<Spot>,
    chosen: FxHashSet<MeaningId>,
}

fn all_meanings(surveys: &[Survey]) -> impl Iterator<Item = (MeaningId, &Meaning)> {
    surveys.iter().enumerate().flat_map(|(survey, found)| {
        let numbered = found.meanings().enumerate();
        numbered.map(move |(meaning, found)| (MeaningId { survey, meaning }, found))
    })
}

/// Ties the meanings that share a spelling.
fn ties_by_spelling(all: &[(MeaningId, &Meaning)]) -> Vec<Link> {
    let mut ties = Vec::new();
    let mut first_with = FxHashMap::default();

    for (to, (_, meaning)) in all.iter().enumerate() {
        for spelling in meaning.spellings.iter().filter(|found| !found.is_borrowed) {
            let from = *first_with.entry(&spelling.spot).or_insert(to);
            if from != to {
                ties.push(Link { from, to });
            }
        }
    }
    ties
}

/// Ties the external meanings of each source, and those of the sources that may be linked.
fn ties_by_linking(surveys: &[Survey], all: &[(MeaningId, &Meaning)]) -> Vec<Link> {
    let survey_of = |position: usize| all[position].0.survey;
    let externals: Vec<_> = (0..all.len())
        .filter(|&position| all[position].1.is_external)
        .collect();
    let groups: Vec<_> = externals
        .chunk_by(|&left, &right| survey_of(left) == survey_of(right))
        .collect();

    let mut ties = Vec::new();
    let mut parties = Vec::new();
    for group in &groups {
        let meanings: Vec<_> = group.iter().map(|&position| all[position].1).collect();
        parties.push(party(&surveys[survey_of(group[0])], &meanings));
        ties.extend(group.array_windows().map(|&[from, to]| Link { from, to }));
    }

    ties.extend(links(&parties).into_iter().map(|link| Link {
        from: groups[link.from][0],
        to: groups[link.to][0],
    }));
    ties
}

fn party<'a>(survey: &'a Survey, meanings: &[&Meaning]) -> Party<'a> {
    let says_weak = |text: &str| mentions(text, "weak") || mentions(text, "__weak__");
    let files = survey.own_files();
    let may_be_weak = files.iter().any(|file| says_weak(file.scan.text()));

    Party {
        path: &survey.files()[0].path,
        defines: meanings.iter().any(|meaning| meaning.is_defined),
        needs: may_be_weak || meanings.iter().any(|meaning| !meaning.is_defined),
        is_from_library: meanings.iter().any(|meaning| meaning.is_from_library),
        has_main: survey.has_main,
    }
}

impl Choice {
    pub(super) fn starting_at(
        project: &Project,
        surveys: &[Survey],
        start: &Spot,
    ) -> Result<Self, Refusal> {
        let all: Vec<_> = all_meanings(surveys).collect();
        let mut ties = ties_by_spelling(&all);
        ties.extend(ties_by_linking(surveys, &all));
        let reached = reachable(&ties, meanings_at(surveys, start));

        let mut choice = Self {
            spots: BTreeSet::new(),
            chosen: reached
                .into_iter()
                .map(|position| all[position].0)
                .collect(),
        };
        if !choice.meanings(surveys).any(|meaning| meaning.is_declared) {
            return Err(format!("`{}` is not declared here", project.old));
        }

        let spellings = choice.meanings(surveys).flat_map(|found| &found.spellings);
        choice.spots = spellings.map(|found| found.spot.clone()).collect();
        choice.check_borrowers(project, surveys)?;
        choice.add_unknown(project, surveys)?;
        Ok(choice)
    }

    pub(super) fn meanings<'a>(&self, surveys: &'a [Survey]) -> impl Iterator<Item = &'a Meaning> {
        let chosen = all_meanings(surveys).filter(|(id, _)| self.chosen.contains(id));
        chosen.map(|(_, meaning)| meaning)
    }

    /// The chosen meanings of the survey at `position`.
    pub(super) fn meanings_in<'a>(
        &self,
        surveys: &'a [Survey],
        position: usize,
    ) -> Vec<&'a Meaning> {
        let is_chosen = |meaning| {
            self.chosen.contains(&MeaningId {
                survey: position,
                meaning,
            })
        };
        let numbered = surveys[position].meanings().enumerate();
        numbered
            .filter(|&(number, _)| is_chosen(number))
            .map(|(_, meaning)| meaning)
            .collect()
    }

    /// The surveys that read a file that changes.
    pub(super) fn affected<'a>(&self, surveys: &'a [Survey]) -> Vec<&'a Survey> {
        let changed = self.paths();
        let reads_one = |survey: &&Survey| {
            let mut files = survey.files().iter();
            files.any(|file| changed.contains(&file.path))
        };
        surveys.iter().filter(reads_one).collect()
    }

    pub(super) fn paths(&self) -> BTreeSet<Arc<Path>> {
        self.spots.iter().map(|spot| spot.path.clone()).collect()
    }

    /// Whether only a file that includes `path` could know of it.
    pub(super) fn stays_in(&self, surveys: &[Survey], path: &Path) -> bool {
        self.spots.iter().all(|spot| *spot.path == *path)
            && self.meanings(surveys).all(|meaning| !meaning.is_external)
    }

    /// A macro's body cannot follow the rename if it also serves something that keeps the old name.
    fn check_borrowers(&self, project: &Project, surveys: &[Survey]) -> Result<(), Refusal> {
        let others = all_meanings(surveys).filter(|(id, _)| !self.chosen.contains(id));
        let mut spellings = others.flat_map(|(_, meaning)| &meaning.spellings);

        match spellings.find(|found| self.spots.contains(&found.spot)) {
            Some(shared) => Err(format!(
                "the macro on {} also uses `{}` for another declaration",
                project.describe(&shared.spot),
                project.old
            )),
            None => Ok(()),
        }
    }

    /// Decides on the spellings that no reading has explained, such as those in a macro that
    /// nothing calls.
    fn add_unknown(&mut self, project: &Project, surveys: &[Survey]) -> Result<(), Refusal> {
        let spellings = all_meanings(surveys).flat_map(|(_, meaning)| &meaning.spellings);
        let bound: FxHashSet<_> = spellings.map(|found| &found.spot).collect();

        for (position, survey) in surveys.iter().enumerate() {
            let chosen = self.meanings_in(surveys, position);
            if chosen.is_empty() {
                continue;
            }

            let is_member = |meaning: &&Meaning| meaning.usage == Some(Usage::Member);
            let chosen_members = chosen.iter().copied().filter(is_member).count();
            let has_other_members = survey.meanings().filter(is_member).count() > chosen_members;

            for found in survey.unknown() {
                let spot = found.spot();
                if bound.contains(&spot) || !chosen.iter().any(|one| is_likely(&found, one)) {
                    continue;
                }

                let is_ambiguous = found.word.usage == Usage::Member && has_other_members;
                if !is_ambiguous {
                    self.spots.insert(spot);
                } else if found.word.position == Position::Code {
                    return Err(format!(
                        "glassc cannot tell which struct's `{}` is meant on {}",
                        project.old,
                        project.describe(&spot)
                    ));
                }
            }
        }
        Ok(())
    }
}

/// The positions among all meanings of those that the spelling has or, failing that, is likely to
/// have.
fn meanings_at(surveys: &[Survey], start: &Spot) -> Vec<usize> {
    let is_spelled_here = |meaning: &Meaning| {
        let mut spellings = meaning.spellings.iter();
        spellings.any(|found| found.spot == *start)
    };
    let known: Vec<_> = all_meanings(surveys)
        .enumerate()
        .filter(|(_, (_, meaning))| is_spelled_here(meaning))
        .map(|(position, _)| position)
        .collect();
    if !known.is_empty() {
        return known;
    }

    let unknown: Vec<_> = surveys
        .iter()
        .map(|survey| {
            survey
                .unknown()
                .into_iter()
                .find(|found| found.spot() == *start)
        })
        .collect();
    let is_meant = |id: MeaningId, meaning| {
        let word = unknown[id.survey].as_ref();
        word.is_some_and(|word| is_likely(word, meaning))
    };
    Vec::from_iter(all_meanings(surveys).position(|(id, meaning)| is_meant(id, meaning)))
}

/// An unexplained word is taken for the name at file scope. It is taken for a local only between
/// two of its spellings.
fn is_likely(found: &Located, meaning: &Meaning) -> bool {
    let spot = found.spot();
    let own = || meaning.spellings.iter().filter(|other| !other.is_borrowed);
    let is_between =
        || own().any(|other| other.spot < spot) && own().any(|other| other.spot > spot);

    found.could_name(meaning) && (!meaning.is_local || is_between())
}
