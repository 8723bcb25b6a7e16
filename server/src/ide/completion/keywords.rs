//! The keywords that fit a position.

use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{SyntaxNode, SyntaxToken};

use super::position::Position;

const SYSY_TYPES: &str = "int float void const";
const C_TYPES: &str = "char short long double signed unsigned _Bool struct union enum volatile";
const C_STORAGE: &str = "static extern typedef inline _Static_assert";

/// The keywords and directives that are often the last word of their line.
pub(super) const ENDING_LINES: [&str; 3] = ["else", "do", "endif"];

/// What always comes after a keyword, and so is inserted with it.
pub(super) fn opening(keyword: &str, returns_value: bool) -> &'static str {
    match keyword {
        "if" | "while" | "for" | "switch" => " (",
        "sizeof" => "(",
        "case" | "goto" => " ",
        "return" if returns_value => " ",
        _ => "",
    }
}

pub(super) fn fitting(
    position: &Position,
    anchor: Option<&SyntaxToken>,
    is_c: bool,
) -> Vec<&'static str> {
    let groups = match position {
        Position::Declaration => vec![(true, SYSY_TYPES), (is_c, C_TYPES), (is_c, C_STORAGE)],
        Position::NewName => vec![(
            is_c && anchor
                .is_some_and(|it| matches!(it.kind(), UnsignedKw | SignedKw | LongKw | ShortKw)),
            "int long char",
        )],
        Position::Expression { may_be_type, .. } => {
            vec![
                (is_c, "sizeof"),
                (is_c && *may_be_type, SYSY_TYPES),
                (is_c && *may_be_type, C_TYPES),
            ]
        }
        Position::Statement(open) => {
            let in_loop = open
                .ancestors()
                .any(|it| matches!(it.kind(), WhileStmt | DoStmt | ForStmt));
            let in_switch = open.ancestors().any(|it| it.kind() == SwitchStmt);
            vec![
                (true, "if while return"),
                (anchor.is_some_and(ends_if_arm), "else"),
                (in_loop || in_switch, "break"),
                (in_loop, "continue"),
                (in_switch, "case default"),
                (true, SYSY_TYPES),
                (is_c, "for do switch goto"),
                (is_c, C_TYPES),
                (is_c, C_STORAGE),
            ]
        }
        Position::Member(..) | Position::Tag(_) | Position::Label => Vec::new(),
    };
    groups
        .into_iter()
        .filter(|(fits, _)| *fits)
        .flat_map(|(_, words)| words.split(' '))
        .collect()
}

fn ends_if_arm(token: &SyntaxToken) -> bool {
    let ends_here = |node: &SyntaxNode| node.text_range().end() == token.text_range().end();
    matches!(token.kind(), Semi | RBrace)
        && token
            .parent_ancestors()
            .take_while(ends_here)
            .any(|node| node.kind() == IfArm)
}
