//! What a node of the abstract tree is called: by its operator or its keyword, where it has one.

// `SyntaxKind` has a `String` too.
use std::string::String;

use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{SyntaxElement, SyntaxNode, SyntaxToken, ast};
use rowan::WalkEvent;

use crate::ide::spacing;

/// A longer spelling, such as that of a long string, is cut off. It is in bytes.
const MAX_SPELLING: usize = 80;

/// The label of a node, and a detail such as the type of a cast.
pub(super) fn label(node: &SyntaxNode) -> (String, Option<String>) {
    let word = |word: &str| (word.to_owned(), None);
    let with_parts = |label: String, kinds: &[SyntaxKind]| (label, parts(node, kinds));

    match node.kind() {
        Literal | StringLiteral | NameRef | LabelAddress => (spelled(node), None),
        RecordType | EnumType => ("define".into(), Some(spelled(node))),
        Enumerator => (parts(node, &[Name]).unwrap_or_default(), None),

        Block => word("block"),
        EmptyStmt => match parts(node, &[Name]) {
            None => word("empty statement"),
            labels => ("__label__".into(), labels),
        },
        LabeledStmt => with_parts("label".into(), &[NamedLabel, CaseLabel, DefaultLabel]),
        DoStmt => word("do-while"),

        CallExpr => word("call"),
        IndexExpr => word("[]"),
        ConditionalExpr => word("?:"),
        StmtExpr => word("statement expression"),
        PostfixExpr => (format!("postfix {}", first_token(node)), None),
        MemberExpr => (
            first_token(node) + &parts(node, &[Name]).unwrap_or_default(),
            None,
        ),
        CastExpr => with_parts("cast".into(), &[TypeName]),
        CompoundLiteral => with_parts("compound literal".into(), &[TypeName]),
        GenericArm => (parts(node, &[TypeName]).unwrap_or("default".into()), None),

        InitList => word("{}"),
        InitEntry => with_parts("at".into(), &[FieldDesignator, IndexDesignator]),
        AsmOperand => word("operand"),
        Error => ("error".into(), Some(spelled(node))),

        // `while`, `return`, `goto out`, `sizeof int`, `=`, unary `-` and the like.
        _ => with_parts(
            first_token(node),
            &[Name, TypeName, FieldDesignator, IndexDesignator],
        ),
    }
}

/// The keyword or the operator.
fn first_token(node: &SyntaxNode) -> String {
    let first = ast::tokens(node).next();
    first.map_or("error".into(), |token| token.text().to_owned())
}

/// The children of these kinds, as they are written.
fn parts(node: &SyntaxNode, kinds: &[SyntaxKind]) -> Option<String> {
    let chosen = node.children().filter(|part| kinds.contains(&part.kind()));
    let spellings: Vec<_> = chosen.map(|part| spelled(&part)).collect();
    (!spellings.is_empty()).then(|| cut_short(spellings.join(" ")))
}

/// A node's tokens on one line. The members of a struct or an enum are left out.
pub(super) fn spelled(node: &SyntaxNode) -> String {
    let mut text = String::new();
    let mut previous: Option<SyntaxToken> = None;

    let mut walk = node.preorder_with_tokens();
    while let Some(event) = walk.next() {
        match event {
            WalkEvent::Enter(SyntaxElement::Node(inner)) => {
                if matches!(inner.kind(), FieldList | EnumeratorList) {
                    walk.skip_subtree();
                }
            }
            WalkEvent::Enter(SyntaxElement::Token(token)) if !token.kind().is_trivia() => {
                if previous.is_some_and(|previous| spacing::between(&previous, &token)) {
                    text.push(' ');
                }
                text += &token.text().replace(['\r', '\n'], "");
                previous = Some(token);
            }
            _ => {}
        }
    }
    cut_short(text)
}

fn cut_short(mut text: String) -> String {
    if text.len() > MAX_SPELLING {
        text.truncate(text.floor_char_boundary(MAX_SPELLING));
        text.push('…');
    }
    text
}
