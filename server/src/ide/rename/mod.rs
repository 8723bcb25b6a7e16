//! Rename. Either every spelling of the name changes, or the rename is refused with the reason.
//!
//! ```c
//! int f(int $0size) {
//!     assert(size > 0); // changes, though `NDEBUG` may drop the argument
//! #ifdef TRACE
//!     trace(size);      // changes, though the line is skipped
//! #endif
//! }
//! ```
//!
//! It takes four steps:
//!
//! 1. `survey` learns the `meanings` of the name in one source. For that it also compiles
//!    `variants` of the source, in which skipped lines and dropped arguments count. `other_sources`
//!    repeats this for the rest of the `project`.
//! 2. `choice` starts at the cursor, and gathers what must change with it: meanings that share a
//!    spelling, and those that the linker joins.
//! 3. `obstacles` and `foreign` look for what no edit of C can follow.
//! 4. `trial` compiles copies with the new name, and requires that every name means what it did.

mod bindings;
mod choice;
mod foreign;
mod meanings;
mod obstacles;
mod other_sources;
mod probe;
mod project;
mod source;
mod survey;
#[cfg(test)]
mod tests;
mod trial;
mod variants;

use glassc_hir::{Location, SymbolKind};
use glassc_syntax::{FileRange, Name, SyntaxKind};

use self::choice::Choice;
use self::project::Project;
use self::source::{Spot, is_header};
use self::survey::{Extent, Survey};
use super::File;
use super::references::subject_at;
use super::scan::{Library, Position, Scan, Word};
use super::workspace::Workspace;

/// The reason, in words for the user.
type Refusal = String;

/// The name under the cursor.
pub(crate) struct Target {
    pub(crate) name: Name,
    word: Word,
}

/// The name at `offset`, or why it cannot be renamed.
pub(crate) fn prepare(file: File, offset: u32) -> Result<(FileRange, Target), Refusal> {
    let target = target_at(file, offset).ok_or("there is no name here to rename")?;
    let name = &target.name;

    if let Some(subject) = subject_at(file, offset) {
        let symbol = subject.symbol.as_ref();
        let is_function = symbol.is_some_and(|found| {
            matches!(found.kind, SymbolKind::Function(_)) && super::symbols::has_linkage(found)
        });
        if is_function && matches!(name.as_str(), "main" | "_start") {
            return Err(format!(
                "the program starts at `{name}`, so it must keep that name"
            ));
        }

        let library = Library::of(file);
        let declarations = subject.declarations();
        for header in declarations.filter_map(|found| found.location.header.as_ref()) {
            obstacles::check_is_own(file.options(), &library, &header.path, name)?;
        }
    }
    Ok((target.word.range, target))
}

fn target_at(file: File, offset: u32) -> Option<Target> {
    let scan = Scan::new(file.unit.text(file.db).clone());
    let is_here = |kind, range: FileRange| kind == SyntaxKind::Ident && range.touches(offset);
    let token = scan
        .tokens()
        .iter()
        .find(|token| is_here(token.kind, token.range))?;

    let name = Name::new(scan.spelling(*token));
    let mut words = scan.words(&name).into_iter();
    let word = words.find(|word| word.range == token.range)?;
    Some(Target { name, word })
}

/// The places to write `new` in.
pub(crate) fn rename(
    file: File,
    workspace: &Workspace,
    offset: u32,
    new: &str,
) -> Result<Vec<Location>, Refusal> {
    let (_, target) = prepare(file, offset)?;
    if target.name == new {
        return Ok(Vec::new());
    }
    obstacles::check_spelling(new)?;
    if let Position::Parameter(owner) = target.word.position {
        return rename_parameter(file, &target.name, owner, new);
    }

    let project = Project::new(file, workspace, &target.name, new);
    let start = Spot {
        path: project.home.path(),
        range: target.word.range,
    };
    let (surveys, choice) = match within_a_function(file, &project, &start) {
        Some(found) => found,
        None => across_files(&project, &start)?,
    };

    obstacles::check(&project, &surveys, &choice)?;
    foreign::check(&project, &surveys, &choice)?;
    trial::check(&project, &surveys, &choice)?;
    obstacles::check_other_externals(&project, &surveys, &choice)?;

    let spots = choice.spots.iter();
    Ok(spots.map(|spot| project.location(spot)).collect())
}

/// A local name needs no other function and no other file, unless a macro ties it to one. In a
/// header it does, since any file that includes it may have a macro of the new name.
fn within_a_function(file: File, project: &Project, start: &Spot) -> Option<(Vec<Survey>, Choice)> {
    if file.path().is_some_and(is_header) {
        return None;
    }

    let extent = Extent::around(file, start.range.start)?;
    let surveys = vec![Survey::of(project, project.home.clone(), extent)];
    let choice = Choice::starting_at(project, &surveys, start).ok()?;

    let is_inside = |spot: &Spot| spot.path == start.path && extent.holds(spot.range);
    let is_private = choice.meanings(&surveys).all(|meaning| meaning.is_local)
        && choice.spots.iter().all(is_inside);
    is_private.then_some((surveys, choice))
}

/// The other files are surveyed only if one of them could know the name.
fn across_files(project: &Project, start: &Spot) -> Result<(Vec<Survey>, Choice), Refusal> {
    let mut surveys = vec![Survey::of(project, project.home.clone(), Extent::All)];
    if let Ok(choice) = Choice::starting_at(project, &surveys, start)
        && choice.stays_in(&surveys, &start.path)
        && !project.may_be_included()
    {
        return Ok((surveys, choice));
    }

    project.survey_the_others(&mut surveys)?;
    let choice = Choice::starting_at(project, &surveys, start)?;
    Ok((surveys, choice))
}

/// A macro's parameter means nothing outside its `#define`, whose name stands at `owner`.
fn rename_parameter(
    file: File,
    old: &str,
    owner: FileRange,
    new: &str,
) -> Result<Vec<Location>, Refusal> {
    let scan = Scan::new(file.unit.text(file.db).clone());
    let is_inside = |word: &Word| {
        word.position == Position::Body(owner) || word.position == Position::Parameter(owner)
    };

    let name = &file.text()[owner];
    if scan.words(new).iter().any(is_inside) {
        return Err(format!("the macro `{name}` already uses `{new}`"));
    }

    let words = scan.words(old).into_iter().filter(is_inside);
    Ok(words.map(|word| file.locate(word.range)).collect())
}
