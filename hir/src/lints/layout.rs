//! How statements are laid out on their lines.

use glassc_syntax::SyntaxKind::{
    Block, ForStmt, IfArm, IfStmt, LabeledStmt, MacroCall, WhileStmt, Whitespace,
};
use glassc_syntax::{SyntaxNode, SyntaxToken};

const TAB_STOP: usize = 8;

/// The white space and comments before a token, the nearest first.
pub(super) fn trivia_before(token: Option<SyntaxToken>) -> impl Iterator<Item = SyntaxToken> {
    std::iter::successors(token, SyntaxToken::prev_token)
        .skip(1)
        .take_while(|token| token.kind().is_trivia())
}

/// The white space before a token that starts its line.
pub(super) fn indentation(token: Option<SyntaxToken>) -> Option<String> {
    let space = trivia_before(token).find(|trivia| trivia.kind() != MacroCall)?;
    let (_, indentation) = space.text().rsplit_once('\n')?;
    (space.kind() == Whitespace).then(|| indentation.into())
}

/// The column of a statement that starts its line, counted from 0.
pub(super) fn column(statement: &SyntaxNode) -> Option<usize> {
    let advance = |column: usize, space: char| match space {
        '\t' => (column + 1).next_multiple_of(TAB_STOP),
        _ => column + 1,
    };
    let indentation = indentation(statement.first_token())?;
    Some(indentation.chars().fold(0, advance))
}

/// Whether a statement is on the same line as the token before it.
pub(super) fn continues_line(statement: &SyntaxNode) -> bool {
    trivia_before(statement.first_token()).all(|trivia| !trivia.text().contains('\n'))
}

/// The statement with which an `if`, a `while` or a `for` ends.
pub(super) fn last_body(guard: &SyntaxNode) -> Option<SyntaxNode> {
    if !matches!(guard.kind(), IfStmt | WhileStmt | ForStmt) {
        return None;
    }

    let last = guard.last_child()?;
    match last.kind() {
        IfArm => last.last_child(),
        _ => Some(last),
    }
}

/// The statement after this one in its block.
pub(super) fn next_statement(statement: &SyntaxNode) -> Option<SyntaxNode> {
    let parent = statement.parent()?;
    match parent.kind() {
        Block => statement.next_sibling(),
        LabeledStmt => next_statement(&parent),
        _ => None,
    }
}
