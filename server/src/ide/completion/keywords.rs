//! The keywords that fit a position.

use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{SyntaxNode, SyntaxToken};

use super::position::Position;
use crate::ide::File;

const SYSY_TYPES: &str = "int float void const";
const C_TYPES: &str = "char short long double signed unsigned _Bool struct union enum volatile";
const C_STORAGE: &str = "static extern typedef inline _Static_assert";

/// The keywords and directives that are often the last word of their line.
pub(super) const ENDING_LINES: [&str; 3] = ["else", "do", "endif"];

/// The likeliest first. `anchor` is the token before the word that is being typed.
pub(super) fn fitting(
    file: File,
    position: &Position,
    anchor: Option<&SyntaxToken>,
) -> Vec<&'static str> {
    let is_c = !file.is_sysy();
    let groups = match position {
        Position::Declaration if is_c => vec![SYSY_TYPES, C_TYPES, C_STORAGE],
        Position::Declaration => vec![SYSY_TYPES],
        Position::NewName if is_c && anchor.is_some_and(is_size_or_sign) => vec!["int long char"],
        Position::Expression {
            may_be_type: true, ..
        } if is_c => vec!["sizeof", SYSY_TYPES, C_TYPES],
        Position::Expression { .. } if is_c => vec!["sizeof"],
        Position::Statement(open) => {
            let mut groups = statement_keywords(open, anchor);
            if is_c {
                groups.extend(["for do switch goto", C_TYPES, C_STORAGE]);
            }
            groups
        }
        _ => Vec::new(),
    };

    groups.iter().flat_map(|group| group.split(' ')).collect()
}

/// What always comes after a keyword, and so is inserted with it.
pub(super) fn opening(keyword: &str, returns_value: bool) -> Option<&'static str> {
    match keyword {
        "if" | "while" | "for" | "switch" => Some(" ("),
        "sizeof" => Some("("),
        "case" | "goto" => Some(" "),
        "return" if returns_value => Some(" "),
        _ => None,
    }
}

/// The keywords for a statement inside `open`, but for those that only C has in any place.
fn statement_keywords(open: &SyntaxNode, anchor: Option<&SyntaxToken>) -> Vec<&'static str> {
    let around = || open.ancestors().map(|node| node.kind());
    let in_loop = around().any(|kind| matches!(kind, WhileStmt | DoStmt | ForStmt));
    let in_switch = around().any(|kind| kind == SwitchStmt);

    let mut groups = vec!["if while return"];
    if anchor.is_some_and(ends_if_arm) {
        groups.push("else");
    }
    if in_loop || in_switch {
        groups.push("break");
    }
    if in_loop {
        groups.push("continue");
    }
    if in_switch {
        groups.push("case default");
    }
    groups.push(SYSY_TYPES);
    groups
}

/// After such a word, the type may go on: `unsigned long int`.
fn is_size_or_sign(token: &SyntaxToken) -> bool {
    matches!(token.kind(), UnsignedKw | SignedKw | LongKw | ShortKw)
}

fn ends_if_arm(token: &SyntaxToken) -> bool {
    let ends_here = |node: &SyntaxNode| node.text_range().end() == token.text_range().end();
    let mut ending_here = token.parent_ancestors().take_while(ends_here);
    matches!(token.kind(), Semi | RBrace) && ending_here.any(|node| node.kind() == IfArm)
}
