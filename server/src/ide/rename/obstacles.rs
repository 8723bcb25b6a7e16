//! The reasons to refuse that are known before the new name is tried.

use std::path::Path;

use glassc_hir::{BUILT_IN_FOLDER, Dialect, Options};
use glassc_syntax::{SyntaxKind, tokenize};
use rustc_hash::FxHashMap;

use super::Refusal;
use super::choice::Choice;
use super::foreign;
use super::meanings::Meaning;
use super::project::{Project, Scanned};
use super::source::is_header;
use super::survey::{MAX_READINGS, Survey};
use crate::ide::scan::{Library, Position, mentions};
use crate::ide::standard::header_declaring;

/// Names to which the compiler gives a meaning, though they are neither keywords nor defined
/// anywhere.
const RESERVED: [&str; 12] = [
    "defined",
    "_Pragma",
    "__COUNTER__",
    "__DATE__",
    "__FILE__",
    "__FUNCTION__",
    "__LINE__",
    "__PRETTY_FUNCTION__",
    "__TIME__",
    "__VA_ARGS__",
    "__VA_OPT__",
    "__func__",
];

pub(super) fn check_spelling(new: &str) -> Result<(), Refusal> {
    let kinds: Vec<_> = tokenize(new).map(|(kind, _)| kind).collect();

    match kinds[..] {
        [kind] if kind.is_keyword() => Err(format!("`{new}` is a keyword")),
        _ if RESERVED.contains(&new) || new.starts_with("__builtin_") => {
            Err(format!("`{new}` is a name of the compiler"))
        }
        [SyntaxKind::Ident] if !new.contains('\\') => Ok(()),
        _ => Err(format!(
            "`{new}` is not a name: use letters, digits and `_`, and do not start with a digit"
        )),
    }
}

/// Refuses a name that `path` spells, unless that file is the user's.
pub(super) fn check_is_own(
    options: &Options,
    library: &Library,
    path: &Path,
    name: &str,
) -> Result<(), Refusal> {
    let is_set = options.defines.iter().any(|define| mentions(define, name));

    if is_set && path == Path::new(BUILT_IN_FOLDER).join("predefined.h") {
        Err(format!(
            "`{name}` is spelled in the setting `defines`, which a rename cannot change"
        ))
    } else if library.holds(path) {
        Err(format!("`{name}` belongs to the library"))
    } else {
        Ok(())
    }
}

pub(super) fn check(project: &Project, surveys: &[Survey], choice: &Choice) -> Result<(), Refusal> {
    check_new_name(project, surveys, choice)?;
    check_old_name(project, surveys, choice)?;
    check_files(project, surveys, choice)?;
    check_hard_links(project, choice)?;

    for survey in choice.affected(surveys) {
        if survey.is_partial {
            return Err(format!(
                "{} uses the name under more than {MAX_READINGS} combinations of `#if`, so some uses could be missed",
                project.name_of(&survey.source.path())
            ));
        }
    }
    foreign::check_strings(project, surveys, choice)
}

fn check_new_name(project: &Project, surveys: &[Survey], choice: &Choice) -> Result<(), Refusal> {
    let new = &project.new;
    let is_external = choice.meanings(surveys).any(|meaning| meaning.is_external);
    if project.home.options.dialect == Dialect::SysY {
        if glassc_hir::library::find(new).is_some() {
            return Err(format!("`{new}` is a name of the SysY library"));
        }
    } else if is_external && let Some(header) = header_declaring(new) {
        return Err(format!("`{new}` is a name of <{header}>"));
    }

    let is_macro = choice.meanings(surveys).any(|meaning| meaning.is_macro());
    for survey in choice.affected(surveys) {
        if survey.readings[0].meanings.new_is_macro {
            return Err(format!("`{new}` is the name of a macro"));
        }

        for file in survey.own_files() {
            check_directives(project, &file, choice, is_macro)?;
        }
    }
    Ok(())
}

/// Refuses a new name that a directive of the file has a use for, even a skipped one.
fn check_directives(
    project: &Project,
    file: &Scanned,
    choice: &Choice,
    is_macro: bool,
) -> Result<(), Refusal> {
    let changes_body_of = |owner| {
        let mut words = file.old_words.iter();
        words.any(|word| {
            word.position == Position::Body(owner) && choice.spots.contains(&file.spot(word.range))
        })
    };

    for word in &file.new_words {
        let role = match word.position {
            Position::Defined => "the name of a macro",
            Position::Directive if is_macro => "already in the directive",
            Position::Parameter(owner) if changes_body_of(owner) => "a parameter of the macro",
            _ => continue,
        };
        let place = project.describe(&file.spot(word.range));
        return Err(format!("`{}` is {role} on {place}", project.new));
    }
    Ok(())
}

fn check_old_name(project: &Project, surveys: &[Survey], choice: &Choice) -> Result<(), Refusal> {
    let old = &project.old;
    for (position, survey) in surveys.iter().enumerate() {
        let source = &survey.source;
        for meaning in choice.meanings_in(surveys, position) {
            for spelling in &meaning.spellings {
                check_is_own(&source.options, &source.library, &spelling.spot.path, old)?;
            }
            if let Some(call) = &meaning.pasted_at {
                return Err(format!(
                    "a macro makes up the name `{old}` on {}, so it cannot be renamed there",
                    project.describe(call)
                ));
            }
        }
    }

    let meanings = || choice.meanings(surveys);
    if meanings().any(|meaning| meaning.is_external) && old == "main" {
        Err("the program starts at `main`, so it must keep that name".into())
    } else if meanings().any(|meaning| meaning.is_defined) {
        Ok(())
    } else if meanings().any(|meaning| meaning.is_macro()) {
        Err(format!(
            "no `#define` gives `{old}`, so it comes from the build, which a rename cannot change"
        ))
    } else if meanings().any(|meaning| meaning.is_external && meaning.is_used) {
        Err(format!(
            "no C file of the workspace defines `{old}`, so its definition would keep the old name"
        ))
    } else {
        Ok(())
    }
}

/// The linker would join the new name with one that the program has, though no scope holds both.
pub(super) fn check_other_externals(
    project: &Project,
    surveys: &[Survey],
    choice: &Choice,
) -> Result<(), Refusal> {
    let is_party = |position: &usize| {
        let meanings = choice.meanings_in(surveys, *position);
        meanings.iter().any(|meaning| meaning.is_external)
    };
    let parties: Vec<_> = (0..surveys.len()).filter(is_party).collect();
    if parties.is_empty() {
        return Ok(());
    }

    let is_in_a_program = parties.iter().any(|&party| surveys[party].has_main);
    for (position, survey) in surveys.iter().enumerate() {
        let is_another_program = survey.has_main && is_in_a_program && !parties.contains(&position);
        if is_another_program {
            continue;
        }

        let mut readings = survey.readings.iter();
        if let Some(spot) = readings.find_map(|reading| reading.meanings.new_external.as_ref()) {
            return Err(format!(
                "`{}` is already an external name, on {}",
                project.new,
                project.describe(spot)
            ));
        }
    }
    Ok(())
}

/// Every file that changes must lie where all its users have been looked for.
fn check_files(project: &Project, surveys: &[Survey], choice: &Choice) -> Result<(), Refusal> {
    let old = &project.old;
    let home = project.home.path();
    let mut others = choice.paths();
    others.remove(&home);

    if !project.has_bounds && project.home.options.path.is_some() {
        let is_a_program = surveys
            .iter()
            .any(|survey| survey.source.path() == home && survey.has_main);
        let is_shared = |meaning: &Meaning| {
            (is_header(&home) && !meaning.is_local) || (meaning.is_external && !is_a_program)
        };
        if !others.is_empty() || choice.meanings(surveys).any(is_shared) {
            return Err(format!(
                "other files may use `{old}`; open the program's folder, so that they can be found"
            ));
        }
    }

    let is_outside = |path: &Path| !project.workspace.holds(path) && !project.listing().holds(path);
    match others.iter().find(|path| is_outside(path)) {
        Some(path) => Err(format!(
            "`{old}` is also in {}, outside the workspace, where its other users cannot be found",
            project.name_of(path)
        )),
        None => Ok(()),
    }
}

fn check_hard_links(project: &Project, choice: &Choice) -> Result<(), Refusal> {
    let mut by_id = FxHashMap::default();
    for path in choice.paths() {
        if let Some(id) = project.workspace.files.id(&path)
            && let Some(twin) = by_id.insert(id, path.clone())
        {
            return Err(format!(
                "{} and {} are hard links to one file, which an editor might change twice",
                project.name_of(&twin),
                project.name_of(&path)
            ));
        }
    }
    Ok(())
}
