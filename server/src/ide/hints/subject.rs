//! One item of the file, with what all kinds of hint need to know about it.
//!
//! There are two kinds of offset. One in the *tree* counts the tokens that macros and headers
//! bring in. One in the *file* counts only what the user sees, and a hint needs that kind.

use std::cell::OnceCell;

use glassc_backend::queries::code::{self, Summary};
use glassc_hir::typed::{Body, Procedure};
use glassc_hir::{Item, NodeId, SourceMap};
use glassc_syntax::{FileRange, SyntaxNode, SyntaxToken, TreeOffset, TreeRange};

use crate::config::RegisterLimit;
use crate::ide::File;

pub(super) struct Subject<'db> {
    pub(super) file: File<'db>,
    pub(super) item: Item<'db>,
    pub(super) body: &'db Body,
    pub(super) map: SourceMap<'db>,
    /// The outermost item's own tree. Its offsets count from the start of that item.
    pub(super) root: SyntaxNode,
    /// Where the item starts in the file's tree.
    start: TreeOffset,
    /// Two kinds of hint need this, and with a register limit no query keeps it.
    summary: OnceCell<Option<Summary>>,
}

impl<'db> Subject<'db> {
    pub(super) fn new(file: File<'db>, item: Item<'db>) -> Self {
        let db = file.db;
        Self {
            file,
            item,
            body: glassc_hir::typeck(db, item),
            map: glassc_hir::source_map(db, item),
            root: item.syntax(db).syntax(),
            start: item.outermost(db).tree_range(db).start(),
            summary: OnceCell::new(),
        }
    }

    /// The item's own part of the body, if it is a function.
    pub(super) fn procedure(&self) -> Option<Procedure<'db>> {
        glassc_hir::procedure(self.file.db, self.item)
    }

    /// What the code generator made of the item, if it is a function without errors.
    pub(super) fn summary(&self) -> Option<&Summary> {
        let File { db, settings, .. } = self.file;
        if !self.item.is_function(db) {
            return None;
        }

        let registers = RegisterLimit::allowed(settings.registers);
        let compile = || code::summary_with(db, self.item, settings.level(), registers);
        self.summary.get_or_init(compile).as_ref()
    }

    pub(super) fn first_token(&self, node: NodeId) -> Option<SyntaxToken> {
        self.token_at(self.map.tree_range(node).start())
    }

    /// The token of [`Self::root`] at an offset of the file's tree.
    fn token_at(&self, offset: TreeOffset) -> Option<SyntaxToken> {
        let byte = TreeRange::at(offset.checked_sub(self.start)?, 1.into());
        if !self.root.text_range().contains_range(byte) {
            return None;
        }
        self.root.covering_element(byte).into_token()
    }

    /// Where a node of [`Self::root`] is in the file's tree.
    pub(super) fn tree_range(&self, node: &SyntaxNode) -> TreeRange {
        node.text_range() + self.start
    }

    /// Where a node of [`Self::root`] ends in the file.
    pub(super) fn end_of(&self, node: &SyntaxNode) -> Option<u32> {
        let last = node.last_token()?.text_range() + self.start;
        Some(self.in_file(last)?.end)
    }

    /// Where a node is written in the file.
    pub(super) fn written(&self, node: NodeId) -> Option<FileRange> {
        self.in_file(self.map.tree_range(node))
    }

    /// The text that stands for exactly this part of the tree. A piece of a macro's expansion has
    /// none, but the whole expansion has the macro's call.
    pub(super) fn in_file(&self, range: TreeRange) -> Option<FileRange> {
        let parse = self.file.parse();
        let is_spliced = |offset| parse.is_spliced(TreeRange::empty(offset));
        let file_offset = |offset| parse.span(TreeRange::empty(offset)).range.start;

        // In the tree, a macro's call is the token just before its expansion.
        let mut start = range.start();
        if is_spliced(start) {
            let call = self.token_at(start)?.prev_token()?;
            start = call.text_range().start() + self.start;
        }

        if is_spliced(start) || is_spliced(range.end()) {
            return None;
        }
        Some(FileRange::new(file_offset(start), file_offset(range.end())))
    }
}
