//! Folding ranges and selection ranges.

use glassc_syntax::FileRange;
use glassc_syntax::SyntaxKind::*;

use super::File;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FoldKind {
    Code,
    Comment,
    Includes,
}

/// The lines after `first`, up to `last`, can be hidden.
pub(crate) struct Fold {
    pub(crate) first: u32,
    pub(crate) last: u32,
    pub(crate) kind: FoldKind,
}

pub(crate) fn folds(file: File) -> Vec<Fold> {
    let (parse, text) = (file.parse(), file.text());
    let (mut all, mut run) = (Vec::new(), None::<Fold>);
    for element in parse.syntax().descendants_with_tokens() {
        let kind = match element.kind() {
            Block | FieldList | EnumeratorList | InitList | Inactive => FoldKind::Code,
            Comment => FoldKind::Comment,
            Directive
                if element
                    .to_string()
                    .trim_start_matches(['#', ' ', '\t'])
                    .starts_with("include") =>
            {
                FoldKind::Includes
            }
            _ => continue,
        };
        let span = parse.span(element.text_range());
        let (start, inside) = (span.range.start, text[span.range].trim_end());
        let (first, last) = (
            text.line_of(start),
            text.line_of(start + inside.len() as u32),
        );
        if span.header.is_some() {
            continue;
        } else if kind == FoldKind::Code {
            // The closing brace stays in sight, and so does the directive above an inactive region.
            let is_inactive = element.kind() == Inactive;
            let first = if is_inactive {
                text.line_of(text[..start as usize].trim_end().len() as u32)
            } else {
                first
            };
            all.push(Fold {
                first,
                last: last.saturating_sub(u32::from(!is_inactive && inside.ends_with('}'))),
                kind,
            });
        } else if text[text.line(first).start as usize..start as usize]
            .bytes()
            .rev()
            .all(|byte| byte.is_ascii_whitespace())
        {
            match run
                .as_mut()
                .filter(|run| run.kind == kind && run.last + 1 == first)
            {
                Some(run) => run.last = last,
                None => all.extend(run.replace(Fold { first, last, kind })),
            }
        }
    }
    all.extend(run);
    all.retain(|fold| fold.first < fold.last);
    all.sort_by_key(|fold| fold.first);
    all.dedup_by_key(|fold| fold.first);
    all
}

/// The ranges around `offset`, the smallest first.
pub(crate) fn selections(file: File, offset: u32) -> Vec<FileRange> {
    let mut ranges = vec![file.word_around(offset)];
    if let Some(token) = file.token_at(offset) {
        let nodes = token
            .parent_ancestors()
            .filter(|node| node.kind() != Root)
            .map(|node| node.text_range());
        let own = (token.kind() != Whitespace).then(|| token.text_range());
        ranges.extend(
            own.into_iter()
                .chain(nodes)
                .map(|range| file.range_of(range)),
        );
    }
    ranges.push(FileRange::new(0, file.text().len() as u32));
    ranges.dedup_by(|outer, inner| outer == inner || !outer.contains(*inner));
    // JSON nests one level for each, and a client's parser has a limit.
    ranges.truncate(64);
    ranges.drain(..usize::from(ranges.len() > 1 && ranges[0].start == ranges[0].end));
    ranges
}
