//! Rename. The edits are tried on a copy of each file, and refused unless every name there still means what it did.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glassc_hir::{Location, NodeId, Severity, SymbolKind, Unit};
use glassc_syntax::{FileRange, SyntaxKind, Text, tokenize};
use rustc_hash::FxHashMap;

use super::File;
use super::references::{Subject, is_built_in, subject_at, words_in};
use super::workspace::{MAX_ENTRIES, Workspace, key};

/// The name at `offset`, or why it cannot be renamed.
pub(crate) fn prepare(file: File, offset: u32) -> Result<(FileRange, Subject), String> {
    let (range, subject) = subject_at(file, offset).ok_or("there is no name here to rename")?;
    let sysroot = file.settings.sysroot.as_ref();
    let in_sysroot = |it: &Location| {
        it.header
            .as_ref()
            .zip(sysroot)
            .is_some_and(|(header, root)| header.path.starts_with(root))
    };
    let name = &subject.name;
    if subject
        .uses
        .iter()
        .any(|it| it.declares() && (is_built_in(&it.location) || in_sysroot(&it.location)))
    {
        Err(format!("`{name}` belongs to the library"))
    } else if name == "main"
        && subject
            .symbol
            .as_ref()
            .is_some_and(|it| matches!(it.kind, SymbolKind::Function(_)))
    {
        Err("the program starts at `main`, so it must keep that name".into())
    } else {
        Ok((range, subject))
    }
}

/// The places to write `new` in.
pub(crate) fn rename(
    file: File,
    workspace: &Workspace,
    offset: u32,
    new: &str,
) -> Result<Vec<Location>, String> {
    let (_, mut subject) = prepare(file, offset)?;
    if subject.name == new {
        return Ok(Vec::new());
    }
    check_name(file, &subject, new)?;
    if !subject.widen(file, workspace) {
        return Err(format!(
            "the workspace has more than {MAX_ENTRIES} files, so some uses could be missed"
        ));
    }
    let places = spellings(&subject)?;
    let mut texts = BTreeMap::<_, (&Text, Vec<_>)>::new();
    for place in &places {
        texts
            .entry(key(place).0)
            .or_insert((
                place.header.as_ref().map_or(file.text(), |it| &it.text),
                Vec::new(),
            ))
            .1
            .push(place.range);
    }
    let renamed = |(text, ranges): &(&Text, Vec<FileRange>)| {
        let starts = std::iter::once(0).chain(ranges.iter().map(|it| it.end as usize));
        let ends = ranges
            .iter()
            .map(|it| it.start as usize)
            .chain([text.len()]);
        Arc::new(Text::new(
            starts
                .zip(ends)
                .map(|(start, end)| &text[start..end])
                .collect::<Vec<_>>()
                .join(new),
        ))
    };
    let mut after = workspace.clone();
    after.open.extend(
        texts
            .iter()
            .filter_map(|(path, it)| Some((path.as_deref()?.into(), renamed(it)))),
    );
    let trial = |file: File, own: Option<Arc<Text>>| {
        let text = own
            .or_else(|| after.open.get(file.path()?).cloned())
            .unwrap_or_else(|| file.unit.text(file.db).clone());
        let db = after.database();
        let unit = Unit::create(&db, text, file.unit.options(file.db).clone());
        compare(
            file,
            File {
                db: &db,
                unit,
                ..file
            },
            new,
        )
    };
    trial(file, texts.get(&None).map(renamed))?;
    if subject.is_shared(file) {
        let others: Vec<PathBuf> = workspace
            .paths()
            .0
            .into_iter()
            .filter(|path| Some(&**path) != file.path())
            .collect();
        let is_affected = |text: &str| text.contains(new) || text.contains(&*subject.name);
        let named = |other: File, why| {
            format!(
                "in {}, {why}",
                other
                    .path()
                    .and_then(|it| it.file_name())
                    .unwrap_or_default()
                    .display()
            )
        };
        let verdicts = workspace.search(file.db, &others, is_affected, |other| {
            trial(other, None).map_err(|why| named(other, why))
        });
        verdicts.into_iter().collect::<Result<(), _>>()?;
    }
    Ok(places)
}

fn check_name(file: File, subject: &Subject, new: &str) -> Result<(), String> {
    let is_external = subject
        .symbol
        .as_ref()
        .and_then(|it| it.linked())
        .is_some_and(|it| it.linkage == glassc_hir::Linkage::External);
    let library = if file.is_sysy() {
        glassc_hir::library::find(new).map(|_| "the SysY library".into())
    } else {
        is_external
            .then(|| super::standard::header_declaring(new))
            .flatten()
            .map(|header| format!("<{header}>"))
    };
    match (&tokenize(new).collect::<Vec<_>>()[..], library) {
        ([(kind, _)], _) if kind.is_keyword() => Err(format!("`{new}` is a keyword")),
        (_, Some(library)) => Err(format!("`{new}` is a name of {library}")),
        _ if file.parse().macro_definitions(new).next().is_some() => {
            Err(format!("`{new}` is the name of a macro"))
        }
        ([(SyntaxKind::Ident, _)], None) => Ok(()),
        _ => Err(format!(
            "`{new}` is not a name: use letters, digits and `_`, and do not start with a digit"
        )),
    }
}

/// Where the text spells the name, in order. That may be in the body of a macro.
fn spellings(subject: &Subject) -> Result<Vec<Location>, String> {
    let mut places = Vec::new();
    for it in &subject.uses {
        let Some(site) = &it.spelled_by else {
            places.push(it.location.clone());
            continue;
        };
        let refusal = || {
            format!(
                "a macro makes up the name `{}`, so it cannot be renamed there",
                subject.name
            )
        };
        let text = &site
            .header
            .as_ref()
            .filter(|_| !is_built_in(site))
            .ok_or_else(refusal)?
            .text;
        let first = text.line_of(site.range.start);
        let last = (first..text.line_count())
            .find(|&line| !text[text.line(line)].ends_with('\\'))
            .unwrap_or(first);
        let words = Some(words_in(
            text,
            text.line(first).cover(text.line(last)),
            &subject.name,
        ))
        .filter(|it| !it.is_empty());
        places.extend(
            words
                .ok_or_else(refusal)?
                .into_iter()
                .map(|range| Location {
                    range,
                    ..site.clone()
                }),
        );
    }
    places.sort_by_key(key);
    places.dedup_by_key(|it| key(it));
    Ok(places)
}

/// Each name in the file: the line that it is on, and the item and node that declare what it means.
fn meanings(file: File) -> Vec<(u32, Option<(usize, NodeId)>)> {
    let items = glassc_hir::items(file.db, file.unit);
    let positions: FxHashMap<_, _> = items
        .iter()
        .enumerate()
        .map(|(position, item)| (item.id(), position))
        .collect();
    let all = items.iter().flat_map(|&item| file.occurrences_in(item));
    all.map(|it| {
        (
            file.text().line_of(it.span().range.start) + 1,
            it.symbol.place.map(|at| (positions[&at.item], at.node)),
        )
    })
    .collect()
}

fn errors(file: File) -> Vec<(u32, String)> {
    let facts = glassc_hir::items(file.db, file.unit)
        .iter()
        .flat_map(|&item| file.facts(item).map(|facts| (item, facts)));
    let findings = facts
        .flat_map(|(item, facts)| facts.findings.iter().map(move |it| (item, it)))
        .filter(|(_, it)| it.severity == Severity::Error);
    let checked = findings.map(|(item, it)| {
        (
            glassc_hir::source_map(file.db, item).span(it.node).range,
            it.message.clone(),
        )
    });
    let all = file
        .parse()
        .errors()
        .map(|it| (it.span.range, it.message))
        .chain(checked);
    all.map(|(range, message)| (file.text().line_of(range.start) + 1, message))
        .collect()
}

fn compare(before: File, after: File, new: &str) -> Result<(), String> {
    let known = errors(before);
    if let Some((line, message)) = errors(after)
        .into_iter()
        .find(|(line, _)| known.iter().all(|(old, _)| old != line))
    {
        return Err(format!("`{new}` would clash on line {line}: {message}"));
    }
    let (old, now) = (meanings(before), meanings(after));
    let longer = if old.len() > now.len() { &old } else { &now };
    let changed = old
        .iter()
        .zip(&now)
        .find(|(old, now)| old != now)
        .map(|(old, _)| old)
        .or(longer.get(old.len().min(now.len())));
    changed.map_or(Ok(()), |(line, _)| {
        Err(format!(
            "`{new}` on line {line} would then mean another declaration"
        ))
    })
}
