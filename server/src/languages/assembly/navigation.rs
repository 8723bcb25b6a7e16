//! Going from a name to its definition and its uses.

use std::path::Path;
use std::sync::Arc;

use glassc_hir::Location;
use glassc_syntax::{FileRange, Header};

use super::AssemblyFile;
use super::names::{self, Mention, Role};
use crate::ide::outline;
use crate::ide::workspace::Workspace;
use crate::languages::{self, Reference};

pub(super) fn mention_at(file: AssemblyFile, offset: u32) -> Option<Mention> {
    let mentions = file.mentions();
    let next = mentions.get(mentions.partition_point(|it| it.range.end < offset))?;
    next.range.touches(offset).then_some(*next)
}

/// In the file itself, and in those that it includes or imports.
pub(super) fn uses(file: AssemblyFile, offset: u32) -> Option<Vec<Reference>> {
    let range = mention_at(file, offset)?.range;
    let name = &file.text()[range.bytes()];
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        return numeric_uses(file, range);
    }

    let mut uses = references(file.mentions(), file.text(), name, None);
    for header in file.included() {
        let mentions = names::mentions(&header.text);
        uses.extend(references(&mentions, &header.text, name, Some(header)));
    }
    Some(uses)
}

/// A name that the file lacks may be a global one of the assembly beside it, or come from C.
pub(super) fn definition(
    file: AssemblyFile,
    workspace: &Workspace,
    offset: u32,
) -> Option<Vec<Location>> {
    let own = uses(file, offset)?.into_iter().filter(|used| used.declares);
    let mut found: Vec<_> = own.map(|used| used.location).collect();

    if found.is_empty() {
        let name = &file.text()[mention_at(file, offset)?.range.bytes()];
        found.extend(in_neighbours(file, workspace, name));
        found.extend(outline::definitions_in_c(file.file, workspace, name));
    }
    Some(found)
}

fn references(
    mentions: &[Mention],
    text: &str,
    name: &str,
    header: Option<&Arc<Header>>,
) -> Vec<Reference> {
    let named = mentions.iter().filter(|it| text[it.range.bytes()] == *name);
    named.map(|mention| reference(mention, header)).collect()
}

fn reference(mention: &Mention, header: Option<&Arc<Header>>) -> Reference {
    Reference {
        location: Location {
            header: header.cloned(),
            range: mention.range,
        },
        declares: mention.role.defines(),
    }
}

/// Many labels may have one number. `1b` means the nearest above, and `1f` the nearest below.
fn numeric_uses(file: AssemblyFile, range: FileRange) -> Option<Vec<Reference>> {
    let text = file.text();
    let number = text[range.bytes()].trim_end_matches(['b', 'f']);

    // Each mention of the number, with the count of the label that it means.
    let mut meanings = Vec::new();
    let mut labels = 0;
    for mention in file.mentions() {
        let name = &text[mention.range.bytes()];
        if name == number {
            labels += 1;
            meanings.push((mention, labels));
        } else if let Some((digits, direction)) = names::numeric_use(name)
            && digits == number
        {
            meanings.push((mention, labels + u32::from(direction == 'f')));
        }
    }

    let &(_, wanted) = meanings.iter().find(|(it, _)| it.range == range)?;
    let same = meanings.into_iter().filter(|&(_, label)| label == wanted);
    Some(same.map(|(mention, _)| reference(mention, None)).collect())
}

fn in_neighbours(file: AssemblyFile, workspace: &Workspace, name: &str) -> Vec<Location> {
    let Some(folder) = file.file.path().and_then(Path::parent) else {
        return Vec::new();
    };

    let mut found = Vec::new();
    for child in file.file.files.children(folder) {
        let is_assembly = languages::of(&child.path).is_some_and(|it| it.name() == "riscv");
        let text = is_assembly.then(|| workspace.text(&child.path)).flatten();
        let Some(text) = text.filter(|text| text.contains(name)) else {
            continue;
        };

        let mut mentions = names::mentions(&text);
        mentions.retain(|mention| text[mention.range] == *name);
        if mentions.iter().any(|mention| mention.role == Role::Shared) {
            let path = child.path.into();
            let header = Arc::new(Header { path, text });
            let definitions = mentions.iter().filter(|mention| mention.role.defines());
            found.extend(definitions.map(|it| reference(it, Some(&header)).location));
        }
    }
    found
}
