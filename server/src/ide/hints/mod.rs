//! Inlay hints. Only the items in the requested range are looked at, and only the kinds that are switched on.

mod code;
mod values;

use std::cell::OnceCell;

use glassc_backend::queries::code::Summary;
use glassc_hir::typed::Body;
use glassc_hir::{Item, NodeId, SourceMap};
use glassc_syntax::{FileRange, SyntaxNode, SyntaxToken, TreeOffset, TreeRange};

use super::File;
use crate::config::HintKind;

pub(crate) struct Hint {
    pub(crate) kind: HintKind,
    pub(crate) offset: u32,
    pub(crate) label: String,
    pub(crate) tooltip: Option<String>,
    pub(crate) padding: Padding,
}

/// On which side a hint keeps its distance from the text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Padding {
    Before,
    After,
    Neither,
}

type Find = fn(&Subject, &mut Vec<Hint>);

/// Hints at one place appear in this order.
const KINDS: [(HintKind, Find); 7] = [
    (HintKind::Parameters, values::parameters),
    (HintKind::Constants, values::constants),
    (HintKind::Conversions, values::conversions),
    (HintKind::Locations, code::locations),
    (HintKind::Functions, code::function),
    (HintKind::Live, code::live),
    (HintKind::Remarks, code::remarks),
];

/// The hints in `range`, in the order of the text.
pub(crate) fn hints(file: File, range: FileRange) -> Vec<Hint> {
    let (db, parse, mut hints) = (file.db, file.parse(), Vec::new());
    let [first, last] =
        [range.start, range.end].map(|offset| parse.item_before(parse.tree_offset(offset)));
    let items =
        &glassc_hir::items(db, file.unit)[first.unwrap_or(0)..last.map_or(0, |last| last + 1)];
    let is_visible = |item: Item| {
        file.text()
            .line(file.text().line_of(item.span(db).range.end))
            .end
            >= range.start
    };
    for &item in items
        .iter()
        .filter(|&&item| !item.in_header(db) && is_visible(item))
    {
        let (body, map) = (
            glassc_hir::typeck(db, item),
            glassc_hir::source_map(db, item),
        );
        let (root, start) = (item.syntax(db).syntax(), item.tree_range(db).start());
        let subject = Subject {
            file,
            item,
            body,
            map,
            root,
            start,
            summary: OnceCell::new(),
        };
        KINDS
            .iter()
            .filter(|(kind, _)| file.settings.shows(*kind))
            .for_each(|(_, find)| find(&subject, &mut hints));
    }
    hints.retain(|hint| range.touches(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

impl Hint {
    /// A remark on the text that ends at `offset`.
    pub(crate) fn after(kind: HintKind, offset: u32, label: String) -> Self {
        Self {
            kind,
            offset,
            label,
            tooltip: None,
            padding: Padding::Before,
        }
    }
}

/// One item, with what the hints share.
struct Subject<'db> {
    file: File<'db>,
    item: Item<'db>,
    body: &'db Body,
    map: SourceMap<'db>,
    /// The item's own tree, and where it starts in the file's.
    root: SyntaxNode,
    start: TreeOffset,
    /// With a register limit no query keeps the code, and two kinds of hint need it.
    summary: OnceCell<Option<Summary>>,
}

impl Subject<'_> {
    fn token_at(&self, offset: TreeOffset) -> Option<SyntaxToken> {
        let byte = TreeRange::at(offset.checked_sub(self.start)?, 1.into());
        self.root
            .text_range()
            .contains_range(byte)
            .then(|| self.root.covering_element(byte).into_token())?
    }

    fn written(&self, node: NodeId) -> Option<FileRange> {
        self.in_file(self.map.tree_range(node))
    }

    /// The text that stands for exactly this part of the tree. A part of a macro's expansion has none.
    fn in_file(&self, range: TreeRange) -> Option<FileRange> {
        let parse = self.file.parse();
        let offset = |at| parse.span(TreeRange::empty(at)).range.start;
        let is_spliced = |at| parse.is_spliced(TreeRange::empty(at));
        let start = if is_spliced(range.start()) {
            let call = self
                .token_at(range.start())?
                .prev_token()?
                .text_range()
                .start()
                + self.start;
            (!is_spliced(call)).then_some(call)?
        } else {
            range.start()
        };
        (!is_spliced(range.end())).then(|| FileRange::new(offset(start), offset(range.end())))
    }
}
