//! Walks the tree, and says for the gap before each token whether a line must or may break there.
//!
//! There is one method for each kind of construct. Its comment shows the gaps: `⏎` is a line break
//! that must be there, and `·` is one that may be.

use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{Parse, SyntaxElement, SyntaxNode};

use super::layout::Layout;
use super::plan::{Gap, GroupId, Plan, Style, has_newline};
use super::stream::Stream;

pub(super) fn plan(parse: &Parse, layout: Layout) -> Plan {
    let mut walker = Walker {
        stream: Stream::new(parse),
        layout,
    };

    for item in parts(&parse.syntax()) {
        walker.statement(&item);
    }
    walker.stream.finish()
}

struct Walker<'a> {
    stream: Stream<'a>,
    layout: Layout,
}

impl Walker<'_> {
    fn node(&mut self, node: &SyntaxNode) {
        match node.kind() {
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
            ConditionalExpr => self.conditional(node),
            _ => {
                for part in parts(node) {
                    self.part(&part);
                }
            }
        }
    }

    /// `⏎ statement`, but the needless `;` in `};` stays on its line.
    fn statement(&mut self, statement: &SyntaxElement) {
        if matches!(statement.kind(), EmptyStmt | Semi) && self.stream.is_at_spare_semicolon() {
            self.after(Gap::Glue, statement);
        } else {
            self.after(Gap::Line, statement);
        }
    }

    /// `int f() {`, or in the old style `int f(a) ⏎ int a; ⏎ {`
    fn function(&mut self, node: &SyntaxNode) {
        for (previous, part) in parts_with_previous(node) {
            match (previous, part.kind()) {
                (_, Declaration) | (Some(Declaration), _) => self.after(Gap::Line, &part),
                (_, Block) => self.after(self.layout.before_function_body(), &part),
                _ => self.part(&part),
            }
        }
    }

    /// `{ ⏎ a; ⏎ b; ⏎ }`, or `{}`
    fn braces(&mut self, node: &SyntaxNode) {
        let is_empty = node
            .children_with_tokens()
            .all(|part| matches!(part.kind(), LBrace | RBrace | Whitespace));

        let is_switch = node
            .parent()
            .is_some_and(|parent| parent.kind() == SwitchStmt);
        let indents_twice = is_switch && self.layout.indents_cases;

        // The statements inside are not a part of any group that the braces are in.
        let mut outer_group = None;
        for part in parts(node) {
            match part.kind() {
                LBrace => {
                    if node.kind() == FieldList {
                        self.stream.gap = self.layout.before_brace();
                    }
                    self.part(&part);
                    outer_group = self.stream.builder.group.take();
                }
                RBrace if is_empty => self.part(&part),
                RBrace => self.indented(|walker| walker.after(Gap::Outdent, &part)),
                _ if indents_twice => {
                    self.indented(|outer| outer.indented(|walker| walker.statement(&part)));
                }
                _ => self.indented(|walker| walker.statement(&part)),
            }
        }

        let builder = &mut self.stream.builder;
        builder.group = builder.group.or(outer_group);
    }

    /// `if (a) { … } else if (b) ⏎ c; ⏎ else { … }`, and `for (a; · b; · c) { … }`
    fn control(&mut self, node: &SyntaxNode) {
        let mut for_head = None;
        let mut follows_block = false;

        for (previous, part) in parts_with_previous(node) {
            match (previous, part.kind()) {
                (Some(_), ElseKw) if follows_block => self.after(self.layout.before_else(), &part),
                (Some(_), WhileKw) if follows_block => self.after(Gap::Attach, &part),
                (Some(_), ElseKw | WhileKw) => self.after(Gap::Line, &part),
                (Some(ElseKw), IfArm) => self.after(Gap::Attach, &part),
                // The end of `do … while (a);`.
                (Some(RParen), Semi) => self.part(&part),
                (Some(RParen | ElseKw | DoKw), _) => self.body(&part),
                (_, ForInit) => {
                    for_head = Some(self.open(Style::Chain));
                    self.part(&part);
                }
                (_, Condition | ForStep) => {
                    self.allow_break(for_head);
                    self.part(&part);
                }
                (_, RParen) => {
                    self.close(for_head.take());
                    self.part(&part);
                }
                _ => self.part(&part),
            }
            follows_block = self.ends_with_block(part);
        }
        self.close(for_head);
    }

    fn body(&mut self, body: &SyntaxElement) {
        if self.is_block(body) {
            self.after(self.layout.before_brace(), body);
        } else {
            self.indented(|walker| walker.after(Gap::Line, body));
        }
    }

    /// `⏎ case 1: ⏎ a;`, or `⏎ case 1: { … }`
    fn labeled(&mut self, node: &SyntaxNode) {
        for (previous, part) in parts_with_previous(node) {
            // A block stays on the line of a `case`, or of a macro that ends in a label.
            let may_own_block = previous != Some(NamedLabel) || self.stream.ends_in_macro;

            match part.kind() {
                NamedLabel | CaseLabel | DefaultLabel => self.after(Gap::Outdent, &part),
                _ if may_own_block && self.is_block(&part) && self.stream.builder.level > 0 => {
                    self.stream.builder.level -= 1;
                    self.after(self.layout.before_brace(), &part);
                    self.stream.builder.level += 1;
                }
                EmptyStmt => self.after(Gap::Glue, &part),
                _ => self.after(Gap::Line, &part),
            }
        }
    }

    /// `int a, · b, · c;`
    fn declaration(&mut self, node: &SyntaxNode) {
        let has_several = parts(node).any(|part| part.kind() == Comma);

        let mut group = None;
        for part in parts(node) {
            if part.kind() == InitDeclarator && has_several {
                match group {
                    None => group = Some(self.open(Style::Chain)),
                    Some(_) => self.allow_break(group),
                }
            }
            self.part(&part);
        }
        self.close(group);
    }

    /// `a = · value`, or `a = { … }`
    fn assignment(&mut self, node: &SyntaxNode) {
        for (previous, part) in parts_with_previous(node) {
            if part.kind() == InitList {
                self.after(Gap::Attach, &part);
            } else if previous.is_some_and(SyntaxKind::is_assignment) {
                let group = self.open(Style::Value);
                self.after(Gap::Soft(group), &part);
                self.stream.builder.close(group);
            } else {
                self.part(&part);
            }
        }
    }

    /// `{ · a, · b · }`
    ///
    /// The author's line breaks between the elements stay, since they often show a table's rows.
    fn list(&mut self, node: &SyntaxNode) {
        let mut group = None;

        for (previous, part) in parts_with_previous(node) {
            match (previous, part.kind(), group) {
                (_, LBrace, None) => {
                    if node.kind() == EnumeratorList {
                        self.stream.gap = self.layout.before_brace();
                    }
                    self.part(&part);
                    group = Some(self.open(style_of_list(node)));
                }
                (Some(LBrace), RBrace, _) | (_, Comma, _) | (_, _, None) => self.part(&part),
                (_, RBrace, Some(group)) => {
                    self.stream.keeps_break = true;
                    self.after(Gap::Close(group), &part);
                }
                (_, _, Some(group)) => {
                    self.stream.keeps_break = true;
                    self.after(Gap::Soft(group), &part);
                }
            }
        }
        self.close(group);
    }

    /// `( · a, · b)`
    fn arguments(&mut self, node: &SyntaxNode) {
        let mut group = None;

        for (previous, part) in parts_with_previous(node) {
            if previous == Some(LParen) && part.kind() != RParen && group.is_none() {
                group = Some(self.open(Style::Arguments));
                self.allow_break(group);
            } else if previous == Some(Comma) {
                self.allow_break(group);
            }
            self.part(&part);
        }
        self.close(group);
    }

    /// `a + · b + · c`, or `"a" · "b"`
    fn chain(&mut self, node: &SyntaxNode) {
        let group = self.open(Style::Chain);

        for (previous, part) in parts_with_previous(node) {
            let is_operand = part.as_node().is_some() || part.kind() == String;
            if is_operand && previous.is_some() {
                // Strings side by side are mostly the lines of one text.
                self.stream.keeps_break = part.kind() == String;
                self.stream.gap = Gap::Soft(group);
            }
            self.part(&part);
        }
        self.stream.builder.close(group);
    }

    /// `a · ? b · : c`. A row of them has a line for each case: `a ? b · : c ? d · : e`.
    fn conditional(&mut self, node: &SyntaxNode) {
        let last = node.last_child();
        let is_row = last.is_some_and(|last| last.kind() == ConditionalExpr);

        let group = self.open(Style::Choice);
        let before_question = if is_row { None } else { Some(group) };
        self.cases(node, group, before_question);
        self.stream.builder.close(group);
    }

    /// `before_question` is the group that may break the line before a `?`.
    fn cases(&mut self, node: &SyntaxNode, group: GroupId, before_question: Option<GroupId>) {
        for (previous, part) in parts_with_previous(node) {
            match (previous, part.kind(), part.as_node()) {
                (Some(Colon), ConditionalExpr, Some(rest)) => self.cases(rest, group, None),
                // GNU C's `a ?: b`.
                (Some(Question), Colon, _) => self.part(&part),
                (_, Colon, _) => self.after(Gap::Soft(group), &part),
                (_, Question, _) => {
                    self.allow_break(before_question);
                    self.part(&part);
                }
                _ => self.part(&part),
            }
        }
    }

    fn part(&mut self, part: &SyntaxElement) {
        match part {
            SyntaxElement::Node(node) => self.node(node),
            SyntaxElement::Token(token) => self.stream.token(token),
        }
    }

    /// Adds the part, with `gap` before its first token.
    fn after(&mut self, gap: Gap, part: &SyntaxElement) {
        self.stream.gap = gap;
        self.part(part);
    }

    fn indented(&mut self, add: impl FnOnce(&mut Self)) {
        self.stream.builder.level += 1;
        add(self);
        self.stream.builder.level -= 1;
    }

    fn open(&mut self, style: Style) -> GroupId {
        self.stream.builder.open(style)
    }

    /// Lets the group, if there is one, break the line before the next token.
    fn allow_break(&mut self, group: Option<GroupId>) {
        if let Some(group) = group {
            self.stream.gap = Gap::Soft(group);
        }
    }

    /// Closes the group, if one was opened.
    fn close(&mut self, group: Option<GroupId>) {
        if let Some(group) = group {
            self.stream.builder.close(group);
        }
    }

    /// Whether the reader sees a block. One that a macro stands for looks like a plain statement.
    fn is_block(&self, part: &SyntaxElement) -> bool {
        let is_spelled_token = |child: SyntaxElement| {
            let token = child.as_token();
            token.is_some_and(|token| !self.stream.is_spliced(token))
        };
        part.as_node().is_some_and(|node| {
            node.kind() == Block && node.children_with_tokens().any(is_spelled_token)
        })
    }

    /// Whether the part is a block, or an arm of an `if` whose body is a block.
    fn ends_with_block(&self, part: SyntaxElement) -> bool {
        let last = match part.as_node() {
            Some(arm) if arm.kind() == IfArm => arm.last_child_or_token(),
            _ => None,
        };
        self.is_block(&last.unwrap_or(part))
    }
}

/// Enumerators get a line each. So do inner lists and designators, unless the author has laid the
/// list out already.
fn style_of_list(list: &SyntaxNode) -> Style {
    let is_laid_out = list.children().skip(1).any(|element| starts_line(&element));
    let has_rows = list
        .children()
        .any(|element| matches!(element.kind(), InitList | InitEntry));

    if list.kind() == EnumeratorList || (has_rows && !is_laid_out) {
        Style::Rows
    } else {
        Style::List
    }
}

fn starts_line(element: &SyntaxNode) -> bool {
    let previous = element.prev_sibling_or_token();
    std::iter::successors(previous, SyntaxElement::prev_sibling_or_token)
        .map_while(SyntaxElement::into_token)
        .take_while(|token| token.kind().is_trivia())
        .any(|trivia| has_newline(trivia.text()))
}

/// A node's children, without trivia.
fn parts(node: &SyntaxNode) -> impl Iterator<Item = SyntaxElement> + use<> {
    node.children_with_tokens()
        .filter(|part| !part.kind().is_trivia())
}

/// Each part, after the kind of the one before it.
fn parts_with_previous(
    node: &SyntaxNode,
) -> impl Iterator<Item = (Option<SyntaxKind>, SyntaxElement)> + use<> {
    let mut previous = None;
    parts(node).map(move |part| (previous.replace(part.kind()), part))
}
