//! Walks the tree and says, for the gap before each token, whether a line must or may break there.

use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{SyntaxElement, SyntaxNode};

use super::plan::{Gap, GroupId, Style, has_newline};
use super::stream::Stream;

fn parts(node: &SyntaxNode) -> impl Iterator<Item = SyntaxElement> + use<> {
    node.children_with_tokens()
        .filter(|part| !part.kind().is_trivia())
}

/// Each part, with the kind of the one before it.
fn pairs(node: &SyntaxNode) -> impl Iterator<Item = (Option<SyntaxKind>, SyntaxElement)> + use<> {
    parts(node).scan(None, |previous, part| {
        Some((previous.replace(part.kind()), part))
    })
}

impl Stream<'_> {
    pub(super) fn node(&mut self, node: &SyntaxNode) {
        match node.kind() {
            Root => parts(node).for_each(|item| self.statement(&item)),
            FunctionDef => self.function(node),
            Block | FieldList => self.braces(node),
            IfStmt | IfArm | WhileStmt | DoStmt | ForStmt | SwitchStmt => self.control(node),
            LabeledStmt => self.labeled(node),
            Declaration => self.declaration(node),
            InitDeclarator | InitEntry | Enumerator | AssignExpr => self.assignment(node),
            InitList | EnumeratorList => self.list(node),
            ArgList | ParamList | GenericExpr | BuiltinExpr | StaticAssert | Asm => {
                self.arguments(node)
            }
            ChainExpr | CommaExpr | StringLiteral => self.chain(node),
            ConditionalExpr => {
                self.grouped(Style::Choice, |this, group| this.choice(node, group, false))
            }
            _ => parts(node).for_each(|part| self.part(&part)),
        }
    }

    fn part(&mut self, part: &SyntaxElement) {
        match part {
            SyntaxElement::Node(node) => self.node(node),
            SyntaxElement::Token(token) => self.token(token),
        }
    }

    fn after(&mut self, gap: Gap, part: &SyntaxElement) {
        self.gap = gap;
        self.part(part);
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.level += 1;
        write(self);
        self.level -= 1;
    }

    fn grouped(&mut self, style: Style, write: impl FnOnce(&mut Self, GroupId)) {
        let group = self.open(style);
        write(self, group);
        self.close(group);
    }

    fn statement(&mut self, statement: &SyntaxElement) {
        let is_spare_semicolon =
            matches!(statement.kind(), EmptyStmt | Semi) && self.follows_block_or_macro();
        self.after(
            if is_spare_semicolon {
                Gap::Glue
            } else {
                Gap::Line
            },
            statement,
        );
    }

    /// Whether the reader sees a block. One that a single macro call stands for looks like a plain statement.
    fn is_block(&self, part: &SyntaxElement) -> bool {
        let is_spliced =
            |part: SyntaxElement| part.as_token().is_none_or(|token| self.is_spliced(token));
        part.as_node().is_some_and(|node| {
            node.kind() == Block && !node.children_with_tokens().all(is_spliced)
        })
    }

    fn function(&mut self, node: &SyntaxNode) {
        for (previous, part) in pairs(node) {
            match (previous, part.kind()) {
                (_, Declaration) | (Some(Declaration), _) => self.after(Gap::Line, &part),
                (_, Block) => self.after(Gap::Attach, &part),
                _ => self.part(&part),
            }
        }
    }

    fn braces(&mut self, node: &SyntaxNode) {
        let is_empty = node
            .children_with_tokens()
            .all(|part| matches!(part.kind(), LBrace | RBrace | Whitespace));
        let mut outer = None;
        for part in parts(node) {
            match part.kind() {
                LBrace => {
                    self.after(
                        if node.kind() == FieldList {
                            Gap::Attach
                        } else {
                            self.gap
                        },
                        &part,
                    );
                    outer = self.group.take();
                }
                RBrace if is_empty => self.part(&part),
                RBrace => self.indented(|this| this.after(Gap::Outdent, &part)),
                _ => self.indented(|this| this.statement(&part)),
            }
        }
        self.group = self.group.or(outer);
    }

    fn control(&mut self, node: &SyntaxNode) {
        let (mut header, mut follows_block) = (None, false);
        for (previous, part) in pairs(node) {
            match (previous, part.kind()) {
                (Some(_), ElseKw | WhileKw) => self.after(
                    if follows_block {
                        Gap::Attach
                    } else {
                        Gap::Line
                    },
                    &part,
                ),
                (Some(ElseKw), IfArm) => self.after(Gap::Attach, &part),
                (Some(RParen), Semi) => self.part(&part),
                (Some(RParen | ElseKw | DoKw), _) if self.is_block(&part) => {
                    self.after(Gap::Attach, &part)
                }
                (Some(RParen | ElseKw | DoKw), _) => {
                    self.indented(|this| this.after(Gap::Line, &part))
                }
                (_, ForInit) => {
                    header = Some(self.open(Style::Chain));
                    self.part(&part);
                }
                (_, Condition | ForStep) => self.after(header.map_or(self.gap, Gap::Soft), &part),
                (_, RParen) => {
                    header
                        .take()
                        .into_iter()
                        .for_each(|group| self.close(group));
                    self.part(&part);
                }
                _ => self.part(&part),
            }
            let body = part
                .as_node()
                .filter(|node| node.kind() == IfArm)
                .and_then(SyntaxNode::last_child_or_token);
            follows_block = self.is_block(&body.unwrap_or(part));
        }
        header.into_iter().for_each(|group| self.close(group));
    }

    fn labeled(&mut self, node: &SyntaxNode) {
        for (previous, part) in pairs(node) {
            if matches!(part.kind(), NamedLabel | CaseLabel | DefaultLabel) {
                self.after(Gap::Outdent, &part);
            } else if (previous != Some(NamedLabel) || self.ends_in_macro)
                && self.is_block(&part)
                && self.level > 0
            {
                self.level -= 1;
                self.after(Gap::Attach, &part);
                self.level += 1;
            } else {
                self.after(
                    if part.kind() == EmptyStmt {
                        Gap::Glue
                    } else {
                        Gap::Line
                    },
                    &part,
                );
            }
        }
    }

    fn declaration(&mut self, node: &SyntaxNode) {
        let (has_several, mut group) = (parts(node).any(|part| part.kind() == Comma), None);
        for part in parts(node) {
            if part.kind() == InitDeclarator && has_several {
                self.gap = group.map_or(self.gap, Gap::Soft);
                group = group.or_else(|| Some(self.open(Style::Chain)));
            }
            self.part(&part);
        }
        group.into_iter().for_each(|group| self.close(group));
    }

    fn assignment(&mut self, node: &SyntaxNode) {
        for (previous, part) in pairs(node) {
            match part.kind() {
                InitList => self.after(Gap::Attach, &part),
                _ if previous.is_some_and(SyntaxKind::is_assignment) => {
                    self.grouped(Style::Value, |this, group| {
                        this.after(Gap::Soft(group), &part)
                    });
                }
                _ => self.part(&part),
            }
        }
    }

    /// The author's line breaks between the elements stay, since they often show the rows of a table.
    fn list(&mut self, node: &SyntaxNode) {
        let starts_line = |element: SyntaxNode| {
            let before = std::iter::successors(
                element.prev_sibling_or_token(),
                SyntaxElement::prev_sibling_or_token,
            );
            before
                .map_while(SyntaxElement::into_token)
                .take_while(|it| it.kind().is_trivia())
                .any(|it| has_newline(it.text()))
        };
        let is_laid_out = node.children().skip(1).any(starts_line);
        let has_rows = !is_laid_out
            && node
                .children()
                .any(|child| matches!(child.kind(), InitList | InitEntry));
        let (is_enum, mut group) = (node.kind() == EnumeratorList, None);
        for (previous, part) in pairs(node) {
            match (previous, part.kind(), group) {
                (_, LBrace, None) => {
                    self.after(if is_enum { Gap::Attach } else { self.gap }, &part);
                    group = Some(self.open(if is_enum || has_rows {
                        Style::Rows
                    } else {
                        Style::List
                    }));
                }
                (Some(LBrace), RBrace, _) | (_, Comma, _) | (_, _, None) => self.part(&part),
                (_, kind, Some(group)) => {
                    self.keeps_break = true;
                    self.after(
                        if kind == RBrace {
                            Gap::Close(group)
                        } else {
                            Gap::Soft(group)
                        },
                        &part,
                    );
                }
            }
        }
        group.into_iter().for_each(|group| self.close(group));
    }

    fn arguments(&mut self, node: &SyntaxNode) {
        let mut group = None;
        for (previous, part) in pairs(node) {
            if previous == Some(LParen) && part.kind() != RParen && group.is_none() {
                group = Some(self.open(Style::Arguments));
                self.gap = group.map_or(self.gap, Gap::Soft);
            } else if previous == Some(Comma) {
                self.gap = group.map_or(self.gap, Gap::Soft);
            }
            self.part(&part);
        }
        group.into_iter().for_each(|group| self.close(group));
    }

    fn chain(&mut self, node: &SyntaxNode) {
        self.grouped(Style::Chain, |this, group| {
            for (previous, part) in pairs(node) {
                if previous.is_some() && (part.as_node().is_some() || part.kind() == String) {
                    // Strings side by side are mostly the lines of one text.
                    this.keeps_break = part.kind() == String;
                    this.gap = Gap::Soft(group);
                }
                this.part(&part);
            }
        });
    }

    /// `a ? b : c ? d : e` is one group with a line for each case.
    fn choice(&mut self, node: &SyntaxNode, group: GroupId, is_continued: bool) {
        let has_cases = is_continued
            || node
                .last_child()
                .is_some_and(|last| last.kind() == ConditionalExpr);
        for (previous, part) in pairs(node) {
            match (previous, part.kind(), part.as_node()) {
                (Some(Colon), ConditionalExpr, Some(rest)) => self.choice(rest, group, true),
                (Some(Question), Colon, _) => self.part(&part),
                (_, Colon, _) => self.after(Gap::Soft(group), &part),
                (_, Question, _) if !has_cases => self.after(Gap::Soft(group), &part),
                _ => self.part(&part),
            }
        }
    }
}
