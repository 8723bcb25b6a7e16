//! Finds the C in a SysY file that SysY lacks. It compiles, but a student's own compiler need not parse it.

use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{Language, TreeOffset, TreeRange};
use rowan::{GreenNodeData, Language as _, NodeOrToken};

pub(crate) fn message(what: &str) -> std::string::String {
    format!("{what} is C, but not SysY")
}

/// Each construct in an item, with its range from the item's start.
pub(crate) fn beyond_sysy(item: &GreenNodeData) -> Vec<(TreeRange, std::string::String)> {
    let mut found = Vec::new();
    visit(item, 0.into(), [Root; 3], &mut found);
    found
}

/// `above` holds the kinds of the three nearest ancestors, the parent first.
fn visit(
    node: &GreenNodeData,
    start: TreeOffset,
    above: [SyntaxKind; 3],
    found: &mut Vec<(TreeRange, std::string::String)>,
) {
    let kind = Language::kind_from_raw(node.kind());
    let what = match (kind, above) {
        (ParamList, [_, _, Declaration]) => Some("a prototype"),
        (Pointer, _) => Some("a pointer"),
        (CastExpr, _) => Some("a cast"),
        (CommaExpr, _) => Some("the comma operator"),
        (NamedLabel, _) => Some("a label"),
        (InitEntry, _) => Some("a designator"),
        (StmtExpr, _) => Some("a statement expression"),
        (CompoundLiteral, _) => Some("a compound literal"),
        (AssignExpr, [parent, ..]) if !matches!(parent, ExprStmt | ForStep) => {
            Some("an assignment inside an expression")
        }
        (StringLiteral, [parent, ..]) if parent != ArgList => Some("a string outside a call"),
        _ => None,
    };
    if let Some(what) = what {
        found.push((TreeRange::at(start, node.text_len()), message(what)));
        // What is inside these would only say the same again.
        if matches!(
            kind,
            ParamList | Pointer | CastExpr | CompoundLiteral | InitEntry
        ) {
            return;
        }
    }
    let mut at = start;
    for child in node.children() {
        match child {
            NodeOrToken::Node(child) => visit(child, at, [kind, above[0], above[1]], found),
            NodeOrToken::Token(token) => {
                let is_foreign = match Language::kind_from_raw(token.kind()) {
                    VoidKw => above[0] == Param,
                    IntKw | FloatKw | ConstKw | IfKw | ElseKw | WhileKw | BreakKw | ContinueKw
                    | ReturnKw | CaseKw | DefaultKw => false,
                    Star => kind == PrefixExpr,
                    Character | Question | Dot | Arrow | Ellipsis | Amp | Pipe | Caret | Shl
                    | Shr | Tilde | PlusPlus | MinusMinus => true,
                    AmpEq | PipeEq | CaretEq | ShlEq | ShrEq => true,
                    other => other.is_keyword(),
                };
                if is_foreign {
                    found.push((
                        TreeRange::at(at, token.text_len()),
                        message(&format!("`{}`", token.text())),
                    ));
                }
            }
        }
        at += child.text_len();
    }
}
