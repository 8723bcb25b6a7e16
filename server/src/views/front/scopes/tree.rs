//! The tree of scopes, made from the symbols that the checker has left.
//!
//! A scope is a range of the syntax tree, and two such ranges nest or are apart. So in the order of
//! their starts, a scope's parent is the innermost earlier scope that has not ended yet.

use std::cmp::Reverse;

use glassc_hir::{Item, Symbol, SymbolKind};
use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{FileRange, Name, SyntaxKind, SyntaxNode, SyntaxToken, TreeOffset, TreeRange};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Database as _;

use super::entry::{Entry, NameSpace};
use crate::ide::File;
use crate::ide::symbols::{Occurrence, is_same};

/// A position in [`ScopeTree::scopes`].
pub(super) type ScopeId = usize;

pub(super) const FILE_SCOPE: ScopeId = 0;

pub(super) struct ScopeTree<'db> {
    pub(super) file: File<'db>,
    /// In preorder.
    pub(super) scopes: Vec<Scope<'db>>,
    /// What headers and SysY's library add to the file scope. It is too much to list.
    pub(super) imported: FxHashMap<(NameSpace, Name), &'db Symbol>,
}

pub(super) struct Scope<'db> {
    /// Such as `function main` or `block`.
    pub(super) title: String,
    pub(super) source: FileRange,
    pub(super) parent: Option<ScopeId>,
    pub(super) depth: usize,
    /// In the order of their declarations.
    pub(super) entries: Vec<Entry<'db>>,
    range: TreeRange,
    /// The first position that is past it.
    end: TreeOffset,
    /// The position of each name's entry.
    positions: FxHashMap<(NameSpace, Name), usize>,
}

/// What a name would mean, if a nearer declaration did not hide it.
pub(super) enum Hidden<'tree, 'db> {
    Own(&'tree Entry<'db>),
    Imported(&'db Symbol),
}

impl<'db> ScopeTree<'db> {
    /// The file scope has what `items` declare. Only `bodies` add the scopes inside them.
    pub(super) fn new(file: File<'db>, items: &[Item<'db>], bodies: &[Item<'db>]) -> Self {
        let root = file.parse().syntax();
        let mut tree = Self {
            file,
            scopes: vec![Scope::new(
                "file".into(),
                root.text_range(),
                file.whole_range(),
            )],
            imported: FxHashMap::default(),
        };

        for &item in items {
            for declaration in file.declarations_at_file_scope(item) {
                tree.scopes[FILE_SCOPE].declare(Entry::new(file, &declaration));
            }
        }
        tree.add_imported(items.last().copied());

        for &item in bodies {
            file.db.unwind_if_revision_cancelled();
            tree.add_scopes_of(item, &root);
        }
        tree
    }

    fn add_imported(&mut self, last: Option<Item<'db>>) {
        for symbol in glassc_hir::globals_visible_at(self.file.db, self.file.unit, last) {
            let key = (NameSpace::of(symbol), symbol.name.clone());
            if !self.scopes[FILE_SCOPE].positions.contains_key(&key) {
                self.imported.insert(key, symbol);
            }
        }
    }

    fn add_scopes_of(&mut self, item: Item<'db>, root: &SyntaxNode) {
        let mut by_range: FxHashMap<TreeRange, Vec<Occurrence>> = FxHashMap::default();
        for block in inner_blocks(root, item.tree_range(self.file.db)) {
            by_range.entry(block.text_range()).or_default();
        }
        if item.is_function(self.file.db) {
            by_range.entry(item.tree_range(self.file.db)).or_default();
        }
        for (range, declaration) in inner_declarations(self.file, item) {
            by_range.entry(range).or_default().push(declaration);
        }

        let mut in_preorder: Vec<_> = by_range.into_iter().collect();
        in_preorder.sort_by_key(|(range, _)| (range.start(), Reverse(range.end())));
        for (range, declarations) in in_preorder {
            let mut scope = Scope::new(title(root, range), range, self.file.range_of(range));
            scope.end = end_of_scope(root, range);
            for declaration in &declarations {
                scope.declare(Entry::new(self.file, declaration));
            }
            self.add(scope);
        }
    }

    fn add(&mut self, mut scope: Scope<'db>) {
        let mut open = self.outwards_from(self.scopes.len() - 1);
        let parent = open.find(|&id| self.scopes[id].range.contains_range(scope.range));
        drop(open);

        let parent = parent.unwrap_or(FILE_SCOPE);
        scope.parent = Some(parent);
        scope.depth = self.scopes[parent].depth + 1;
        self.scopes.push(scope);
    }

    /// A scope, its parent, and so on to the file scope.
    pub(super) fn outwards_from(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(id), |&id| self.scopes[id].parent)
    }

    pub(super) fn position_of(&self, cursor: u32) -> TreeOffset {
        self.file.parse().tree_offset(cursor)
    }

    /// The innermost scope that has begun before `position`, and has not ended there.
    pub(super) fn scope_at(&self, position: TreeOffset) -> ScopeId {
        let is_open = |scope: &Scope| scope.range.start() < position && position < scope.end;
        self.scopes.iter().rposition(is_open).unwrap_or(FILE_SCOPE)
    }

    /// What an entry of `scope` hides. `extern int n;` in a block does not hide the `n` that it
    /// stands for.
    pub(super) fn hidden_by(&self, scope: ScopeId, entry: &Entry) -> Option<Hidden<'_, 'db>> {
        let key = entry.key();
        let mut outer_scopes = self.outwards_from(scope).skip(1);
        let own = outer_scopes.find_map(|outer| {
            let outer = &self.scopes[outer];
            let candidate = &outer.entries[*outer.positions.get(&key)?];
            candidate.is_known_at(entry.start).then_some(candidate)
        });

        let (hidden, symbol) = match own {
            Some(own) => (Hidden::Own(own), own.symbol),
            None => {
                let symbol = *self.imported.get(&key)?;
                (Hidden::Imported(symbol), symbol)
            }
        };
        (!is_same(symbol, entry.symbol)).then_some(hidden)
    }
}

impl<'db> Scope<'db> {
    fn new(title: String, range: TreeRange, source: FileRange) -> Self {
        Self {
            title,
            source,
            parent: None,
            depth: 0,
            entries: Vec::new(),
            range,
            end: range.end(),
            positions: FxHashMap::default(),
        }
    }

    /// A second declaration of a name is no new entry, though it may complete the type.
    fn declare(&mut self, entry: Entry<'db>) {
        match self.positions.get(&entry.key()) {
            Some(&position) => self.entries[position].symbol = entry.symbol,
            None => {
                self.positions.insert(entry.key(), self.entries.len());
                self.entries.push(entry);
            }
        }
    }
}

/// The declarations that are not at file scope, each with the range of its scope.
fn inner_declarations<'db>(file: File<'db>, item: Item<'db>) -> Vec<(TreeRange, Occurrence<'db>)> {
    let map = glassc_hir::source_map(file.db, item);
    let mut declarations = Vec::new();
    for occurrence in file.occurrences_in(item).filter(Occurrence::declares) {
        if let Some(scope) = occurrence.symbol.scope {
            declarations.push((map.tree_range(scope), occurrence));
        }
    }

    // A function's parameters are checked with its header, and again with its body, which wins.
    let mut seen = FxHashSet::default();
    declarations.reverse();
    declarations.retain(|(_, declaration)| seen.insert(declaration.tree_range()));
    declarations.retain(|(_, declaration)| declaration.symbol.kind != SymbolKind::Undeclared);
    declarations.sort_by_key(|(_, declaration)| declaration.tree_range().start());
    declarations
}

/// The blocks of an item, even those that declare nothing. A function's body is not one of them: it
/// shares a scope with the parameters.
fn inner_blocks(root: &SyntaxNode, item: TreeRange) -> impl Iterator<Item = SyntaxNode> {
    let is_inner_block = |node: &SyntaxNode| {
        let parent = node.parent().map(|parent| parent.kind());
        node.kind() == SyntaxKind::Block && parent != Some(SyntaxKind::FunctionDef)
    };

    let node = root.covering_element(item).into_node();
    let descendants = node.into_iter().flat_map(|node| node.descendants());
    descendants.filter(is_inner_block)
}

/// A block whose `}` has not been typed yet stays open up to the next token.
fn end_of_scope(root: &SyntaxNode, range: TreeRange) -> TreeOffset {
    let node = root.covering_element(range).into_node();
    let lacks_brace = |node: SyntaxNode| {
        node.kind() == SyntaxKind::Block
            && ast::token_kinds(&node).last() != Some(SyntaxKind::RBrace)
    };
    if !std::iter::successors(node, SyntaxNode::last_child).any(lacks_brace) {
        return range.end();
    }

    let after = root.token_at_offset(range.end()).right_biased();
    let mut later = std::iter::successors(after, SyntaxToken::next_token);
    let next = later.find(|token| !token.kind().is_trivia());
    let last_inside = next.map_or(root.text_range().end(), |token| token.text_range().start());
    last_inside.max(range.end()) + TreeOffset::from(1)
}

fn title(root: &SyntaxNode, range: TreeRange) -> String {
    let Some(node) = root.covering_element(range).into_node() else {
        return "statement".into();
    };

    match node.kind() {
        SyntaxKind::FunctionDef => format!("function {}", function_name(&node).unwrap_or_default()),
        SyntaxKind::Block => "block".into(),
        SyntaxKind::ParamList => "prototype".into(),
        SyntaxKind::ForStmt => "for".into(),
        _ => "statement".into(),
    }
}

fn function_name(node: &SyntaxNode) -> Option<String> {
    let declarator = ast::FunctionDef::cast(node.clone())?.head()?.declarator()?;
    let name = declarator
        .syntax()
        .descendants()
        .find_map(ast::Name::cast)?;
    Some(ast::leaf_text(name.syntax()).to_owned())
}
