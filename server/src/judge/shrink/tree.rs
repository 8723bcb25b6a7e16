//! A program's syntax tree, with the place of each node in the text and the uses of each name.
//!
//! Names are resolved by their scopes alone. A mistake here only costs a step, since the oracle
//! checks each one.

use std::sync::Arc;

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{FileRange, Parse, SyntaxKind, SyntaxNode, Text, TreeOffset};
use rowan::WalkEvent;
use rustc_hash::FxHashMap;

use super::step::Step;

pub(crate) struct Tree {
    text: Arc<Text>,
    /// The functions and declarations of the file itself, without those of its headers.
    pub(super) items: Vec<SyntaxNode>,
    /// The comments and the directives.
    pub(super) trivia: Vec<FileRange>,
    ranges: FxHashMap<SyntaxNode, FileRange>,
    pub(super) symbols: Vec<Symbol>,
    /// For each use of a name, a position in `symbols`.
    meanings: FxHashMap<SyntaxNode, usize>,
}

/// A variable, a parameter or a function.
pub(super) struct Symbol {
    pub(super) declarator: ast::Declarator,
    pub(super) uses: Vec<SyntaxNode>,
}

impl Symbol {
    /// The `[3]`s of an array.
    pub(super) fn dimensions(&self) -> Vec<SyntaxNode> {
        let parts = self.declarator.syntax().children();
        parts
            .filter(|part| part.kind() == SyntaxKind::ArraySuffix)
            .collect()
    }

    /// The declarator with its initialiser. A parameter has none.
    pub(super) fn definition(&self) -> Option<ast::InitDeclarator> {
        ast::InitDeclarator::cast(self.declarator.syntax().parent()?)
    }
}

impl Tree {
    pub(crate) fn new(parse: &Parse) -> Self {
        let root = parse.syntax();
        let mut tree = Self {
            text: parse.text().clone(),
            items: Vec::new(),
            trivia: Vec::new(),
            ranges: FxHashMap::default(),
            symbols: Vec::new(),
            meanings: FxHashMap::default(),
        };

        let mut places = FxHashMap::<TreeOffset, FileRange>::default();
        for token in root
            .descendants_with_tokens()
            .filter_map(|part| part.into_token())
        {
            let span = parse.span(token.text_range());
            match token.kind() {
                _ if span.header.is_some() => {}
                SyntaxKind::Comment | SyntaxKind::Directive => tree.trivia.push(span.range),
                kind if kind.is_trivia() => {}
                _ => _ = places.insert(token.text_range().start(), span.range),
            }
        }

        tree.locate(&root, &places);
        tree.items = root
            .children()
            .filter(|item| tree.ranges.contains_key(item))
            .collect();
        tree.resolve();
        tree
    }

    /// A node reaches from its first token to its last.
    fn locate(&mut self, root: &SyntaxNode, tokens: &FxHashMap<TreeOffset, FileRange>) {
        for event in root.preorder() {
            let WalkEvent::Leave(node) = event else {
                continue;
            };

            let parts = node
                .children_with_tokens()
                .filter_map(|part| match part.as_node() {
                    Some(child) => self.ranges.get(child).copied(),
                    None => tokens.get(&part.text_range().start()).copied(),
                });
            if let Some(range) = parts.reduce(FileRange::cover) {
                self.ranges.insert(node, range);
            }
        }
    }

    fn resolve(&mut self) {
        use SyntaxKind::{Block, Declarator, ForStmt, FunctionDef, NameRef};

        let mut scopes = vec![FxHashMap::<String, usize>::default()];
        for event in self.items.clone().iter().flat_map(SyntaxNode::preorder) {
            match event {
                WalkEvent::Enter(node) => match node.kind() {
                    FunctionDef | Block | ForStmt => scopes.push(FxHashMap::default()),
                    Declarator => _ = self.declare(node, &mut scopes),
                    NameRef => {
                        let name = ast::leaf_text(&node);
                        if let Some(&symbol) = scopes.iter().rev().find_map(|scope| scope.get(name))
                        {
                            self.symbols[symbol].uses.push(node.clone());
                            self.meanings.insert(node, symbol);
                        }
                    }
                    _ => {}
                },
                WalkEvent::Leave(node) => {
                    if matches!(node.kind(), FunctionDef | Block | ForStmt) {
                        scopes.pop();
                    }
                }
            }
        }
    }

    fn declare(&mut self, node: SyntaxNode, scopes: &mut [FxHashMap<String, usize>]) -> Option<()> {
        let owner = node.parent()?.parent()?;
        let scope = match owner.kind() {
            SyntaxKind::FunctionDef => scopes.first_mut()?,
            SyntaxKind::Declaration => scopes.last_mut()?,
            SyntaxKind::ParamList
                if owner.ancestors().nth(3)?.kind() == SyntaxKind::FunctionDef =>
            {
                scopes.last_mut()?
            }
            _ => return None,
        };

        let declarator = ast::Declarator::cast(node)?;
        let name = ast::leaf_text(declarator.name()?.syntax()).to_owned();
        scope.insert(name, self.symbols.len());
        self.symbols.push(Symbol {
            declarator,
            uses: Vec::new(),
        });
        Some(())
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// All the nodes of one type, each before those inside it.
    pub(super) fn all<N: AstNode<Language = glassc_syntax::Language>>(
        &self,
    ) -> impl Iterator<Item = N> {
        self.items
            .iter()
            .flat_map(SyntaxNode::descendants)
            .filter_map(N::cast)
    }

    pub(super) fn range(&self, node: &SyntaxNode) -> FileRange {
        self.ranges.get(node).copied().unwrap_or_default()
    }

    pub(super) fn ranges(&self, nodes: impl IntoIterator<Item = SyntaxNode>) -> Vec<FileRange> {
        nodes.into_iter().map(|node| self.range(&node)).collect()
    }

    pub(super) fn source(&self, node: &SyntaxNode) -> &str {
        &self.text()[self.range(node).bytes()]
    }

    /// The source of an expression, fit to stand as an operand.
    pub(super) fn operand_source(&self, expression: &SyntaxNode) -> String {
        use SyntaxKind::{CallExpr, IndexExpr, Literal, NameRef, ParenExpr};

        match expression.kind() {
            Literal | NameRef | ParenExpr | CallExpr | IndexExpr => self.source(expression).into(),
            _ => format!("({})", self.source(expression)),
        }
    }

    /// Whether an expression is a number, and not an array, a row, a function or a string.
    pub(super) fn is_number(&self, expression: &SyntaxNode) -> bool {
        let mut base = expression.clone();
        let mut indices = 0;
        while let (SyntaxKind::IndexExpr, Some(array)) = (base.kind(), base.first_child()) {
            base = array;
            indices += 1;
        }

        let is_callee = expression
            .parent()
            .is_some_and(|parent| parent.kind() == SyntaxKind::CallExpr);
        let dimensions = self
            .meaning(&base)
            .map_or(0, |symbol| symbol.dimensions().len());
        !is_callee && indices >= dimensions && base.kind() != SyntaxKind::StringLiteral
    }

    pub(super) fn meaning(&self, name: &SyntaxNode) -> Option<&Symbol> {
        Some(&self.symbols[*self.meanings.get(name)?])
    }

    /// glassc allows `int a[0]`, but a SysY compiler need not.
    pub(super) fn has_empty_array(&self) -> bool {
        let mut lengths = self
            .all::<ast::ArraySuffix>()
            .filter_map(|suffix| suffix.length());
        lengths.any(|length| self.source(length.syntax()) == "0")
    }

    /// Whether the step deletes a declaration, but leaves a use of it. This spares the oracle.
    pub(super) fn is_orphaning(&self, step: &Step) -> bool {
        let [edit] = &step.edits[..] else {
            return false;
        };
        let is_deleted = |node: &SyntaxNode| edit.range.contains(self.range(node));
        let is_orphaned = |symbol: &Symbol| {
            is_deleted(symbol.declarator.syntax()) && !symbol.uses.iter().all(is_deleted)
        };
        edit.text.is_empty() && self.symbols.iter().any(is_orphaned)
    }
}

/// Whether the node is the left side of an assignment.
pub(super) fn is_assigned(node: &SyntaxNode) -> bool {
    let is_in_assignment = node
        .parent()
        .is_some_and(|parent| parent.kind() == SyntaxKind::AssignExpr);
    is_in_assignment && node.prev_sibling().is_none()
}

/// The innermost statement or declaration that holds the node.
pub(super) fn statement_of(node: &SyntaxNode) -> Option<SyntaxNode> {
    node.ancestors()
        .find(|outer| ast::Stmt::can_cast(outer.kind()))
}

/// Whether the node is in a block or in the file, and is not the body of an `if` or a loop.
pub(super) fn is_in_list(node: &SyntaxNode) -> bool {
    let parent = node.parent().map(|parent| parent.kind());
    matches!(parent, Some(SyntaxKind::Block | SyntaxKind::Root))
}

/// Whether the statement is the `return` of a value that ends its function. That always stays.
pub(super) fn is_final_return(node: &SyntaxNode) -> bool {
    let has_value =
        ast::ReturnStmt::cast(node.clone()).is_some_and(|found| found.value().is_some());
    let owner = node.ancestors().nth(2).map(|owner| owner.kind());
    has_value && owner == Some(SyntaxKind::FunctionDef) && node.next_sibling().is_none()
}
