//! Makes the abstract tree from the lossless one. Most nodes keep their shape, and get a label.
//! This file has those that change their shape.

// `SyntaxKind` has a `String` too.
use std::string::String;

use glassc_syntax::SyntaxKind::*;
use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{FileRange, Parse, SyntaxElement, SyntaxNode};

use super::labels::{label, spelled};
use super::outline::{Item, ItemId, Outline};

pub(super) struct Builder<'a> {
    parse: &'a Parse,
    pub(super) outline: Outline,
}

impl<'a> Builder<'a> {
    pub(super) fn new(parse: &'a Parse) -> Self {
        Self {
            parse,
            outline: Outline::default(),
        }
    }

    /// What a node becomes. That is most often one tree, but `int a, b;` gives two.
    pub(super) fn trees(&mut self, node: &SyntaxNode) -> Vec<ItemId> {
        match node.kind() {
            ParenExpr | ExprStmt | Condition | ArgList | ForInit | ForStep | FieldList
            | EnumeratorList => self.children(node),
            InitEntry if node.children().count() == 1 => self.children(node),

            // These are a part of their parent's label.
            Name | TypeName | Specifiers | Declarator | Attribute => Vec::new(),
            FieldDesignator | IndexDesignator | NamedLabel | CaseLabel | DefaultLabel => Vec::new(),

            FunctionDef => vec![self.function(node)],
            Declaration => self.declaration(node),
            IfStmt => self.if_statement(node).into_iter().collect(),
            ForStmt => vec![self.for_statement(node)],
            ChainExpr => self.chain(node).into_iter().collect(),
            _ => vec![self.labelled(node)],
        }
    }

    fn labelled(&mut self, node: &SyntaxNode) -> ItemId {
        let children = self.children(node);
        let (label, detail) = label(node);
        self.add(label, detail, self.source(node), children)
    }

    fn children(&mut self, node: &SyntaxNode) -> Vec<ItemId> {
        let children = node.children();
        children.flat_map(|child| self.trees(&child)).collect()
    }

    /// The statements of the body are the function's own children.
    fn function(&mut self, node: &SyntaxNode) -> ItemId {
        let mut head = Vec::new();
        let mut children = Vec::new();
        for part in node.children() {
            match part.kind() {
                Specifiers | InitDeclarator => head.push(spelled(&part)),
                Block => children.extend(self.children(&part)),
                _ => children.extend(self.trees(&part)),
            }
        }

        let head = head.join(" ").trim().to_owned();
        self.add("function", Some(head), self.source(node), children)
    }

    /// One tree for each struct, union or enum that it defines, and one for each declarator.
    fn declaration(&mut self, node: &SyntaxNode) -> Vec<ItemId> {
        let specifiers = node.children().find(|part| part.kind() == Specifiers);
        let base = specifiers.as_ref().map(spelled).unwrap_or_default();

        let mut trees = Vec::new();
        for specifier in specifiers.iter().flat_map(SyntaxNode::children) {
            let is_body = |part: SyntaxNode| matches!(part.kind(), FieldList | EnumeratorList);
            if specifier.children().any(is_body) {
                trees.push(self.labelled(&specifier));
            }
        }

        for declarator in node.children().filter_map(ast::InitDeclarator::cast) {
            trees.push(self.declarator(&base, &declarator));
        }
        if trees.is_empty() {
            trees.push(self.add("declare", Some(base), self.source(node), Vec::new()));
        }
        trees
    }

    /// Its child is its initialiser.
    fn declarator(&mut self, base: &str, node: &ast::InitDeclarator) -> ItemId {
        let mut declared = vec![base.to_owned()];
        let mut children = Vec::new();
        for part in node.syntax().children() {
            match part.kind() {
                Declarator | Asm => declared.push(spelled(&part)),
                BitWidth => declared.push(format!(": {}", spelled(&part))),
                _ => children.extend(self.trees(&part)),
            }
        }

        let source = self.source(node.syntax());
        self.add("declare", Some(declared.join(" ")), source, children)
    }

    /// Each `else if` becomes an `if` in the `else` of the one before. So the last is made first.
    fn if_statement(&mut self, node: &SyntaxNode) -> Option<ItemId> {
        let statement = ast::IfStmt::cast(node.clone())?;
        let arms: Vec<_> = statement.arms().collect();

        let mut otherwise = self.trees_of(statement.otherwise());
        for arm in arms.iter().rev() {
            let test = self.trees_of(arm.condition());
            let then = self.trees_of(arm.body());
            let children = self.in_roles([("test", test), ("then", then), ("else", otherwise)]);

            let start = self.source(arm.syntax()).start;
            let source = FileRange::new(start, self.source(node).end.max(start));
            otherwise = vec![self.add("if", None, source, children)];
        }
        otherwise.pop()
    }

    fn for_statement(&mut self, node: &SyntaxNode) -> ItemId {
        let mut parts = Vec::new();
        for part in node.children() {
            let role = match part.kind() {
                ForInit => "init",
                Condition => "test",
                ForStep => "step",
                _ => "body",
            };
            parts.push((role, self.trees(&part)));
        }

        let children = self.in_roles(parts);
        self.add("for", None, self.source(node), children)
    }

    /// `a - b + c` is `(a - b) + c`: each operator takes all that is before it as its left operand.
    fn chain(&mut self, node: &SyntaxNode) -> Option<ItemId> {
        let mut whole = self.source(node);
        let mut left = None;
        let mut has_operator = false;

        for part in node.children_with_tokens() {
            match part {
                SyntaxElement::Token(token) if token.kind().precedence().is_some() => {
                    left = Some(self.add(token.text(), None, whole, left.into_iter().collect()));
                    has_operator = true;
                }
                SyntaxElement::Token(_) => {}
                SyntaxElement::Node(operand) => {
                    let mut trees = self.trees(&operand);
                    whole.end = self.source(&operand).end.max(whole.start);
                    match left {
                        Some(operator) if has_operator => {
                            let operator = self.outline.item_mut(operator);
                            operator.children.extend(trees);
                            operator.source = whole;
                        }
                        _ => left = trees.pop(),
                    }
                }
            }
        }
        left
    }

    fn trees_of(
        &mut self,
        node: Option<impl AstNode<Language = glassc_syntax::Language>>,
    ) -> Vec<ItemId> {
        node.map_or_else(Vec::new, |node| self.trees(node.syntax()))
    }

    /// Gives each tree its role, and returns them all.
    fn in_roles(
        &mut self,
        parts: impl IntoIterator<Item = (&'static str, Vec<ItemId>)>,
    ) -> Vec<ItemId> {
        let mut all = Vec::new();
        for (role, trees) in parts {
            for &tree in &trees {
                self.outline.item_mut(tree).role = Some(role);
            }
            all.extend(trees);
        }
        all
    }

    fn add(
        &mut self,
        label: impl Into<String>,
        detail: Option<String>,
        source: FileRange,
        children: Vec<ItemId>,
    ) -> ItemId {
        self.outline.add(Item {
            label: label.into(),
            detail,
            role: None,
            source,
            children,
        })
    }

    fn source(&self, node: &SyntaxNode) -> FileRange {
        self.parse.span(node.text_range()).range
    }
}
