//! The outline: the functions with their labels, the variables, the constants and the macros.
//! Numeric labels and those that start with `.L` are left out.

use super::AssemblyFile;
use super::names::{Mention, Role};
use crate::ide::outline::{Entry, Kind};
use crate::ide::structure::{Fold, FoldKind};

pub(super) fn outline(file: AssemblyFile) -> Vec<Entry> {
    let mut functions: Vec<_> = file.subjects().iter().map(|it| it.range).collect();
    functions.sort();

    let mut entries = Vec::<Entry>::new();
    for mention in file.mentions() {
        let Some(mut entry) = entry(file, mention) else {
            continue;
        };

        let start = mention.range.start;
        let above = &functions[..functions.partition_point(|it| it.start <= start)];
        match above.last().filter(|_| mention.role == Role::Label) {
            Some(&whole) if whole.start == start => {
                (entry.kind, entry.whole) = (Kind::Function, whole)
            }
            Some(whole) if start < whole.end => entry.kind = Kind::Label,
            _ => {}
        }

        match entries.last_mut() {
            Some(function) if entry.whole.end <= function.whole.end => {
                function.children.push(entry)
            }
            _ => entries.push(entry),
        }
    }
    entries
}

fn entry(file: AssemblyFile, mention: &Mention) -> Option<Entry> {
    let name = &file.text()[mention.range.bytes()];
    if name.starts_with(".L") || name.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }

    let kind = match mention.role {
        Role::Label | Role::Common => Kind::Variable,
        Role::Constant => Kind::Constant,
        Role::Macro => Kind::Macro,
        Role::Shared | Role::Use => return None,
    };
    Some(Entry {
        name: name.into(),
        kind,
        detail: String::new(),
        range: mention.range,
        whole: mention.range,
        children: Vec::new(),
    })
}

pub(super) fn folds(file: AssemblyFile) -> Vec<Fold> {
    let text = file.file.text();
    let mut folds: Vec<_> = (file.subjects().iter())
        .map(|function| Fold {
            first: text.line_of(function.range.start),
            last: text.line_of(function.range.end),
            kind: FoldKind::Code,
        })
        .filter(|fold| fold.first < fold.last)
        .collect();

    folds.sort_by_key(|fold| fold.first);
    folds.dedup_by_key(|fold| fold.first);
    folds
}
