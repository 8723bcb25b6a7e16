//! Finds the C in a SysY file that SysY lacks. glassc compiles it, but a student's own compiler
//! need not.
//!
//! ```c
//! int twice(int *p) { return *p << 1; }   // a pointer, `*` and `<<` are C, but not SysY
//! ```
//!
//! It walks rowan's green tree, which needs no allocation for each node.

use glassc_syntax::{Language, SyntaxKind, TreeOffset, TreeRange};
use rowan::{GreenNodeData, Language as _, NodeOrToken};

/// A piece of C that is not SysY.
pub(crate) struct Construct {
    /// From the item's start.
    pub(crate) range: TreeRange,
    pub(crate) message: String,
}

/// The kinds of the three nearest ancestors of a node.
#[derive(Clone, Copy)]
struct Ancestors {
    parent: SyntaxKind,
    grandparent: SyntaxKind,
    great_grandparent: SyntaxKind,
}

/// The constructs in an item, in order.
pub(crate) fn beyond_sysy(item: &GreenNodeData) -> Vec<Construct> {
    let ancestors = Ancestors {
        parent: SyntaxKind::Root,
        grandparent: SyntaxKind::Root,
        great_grandparent: SyntaxKind::Root,
    };

    let mut found = Vec::new();
    visit(item, 0.into(), ancestors, &mut found);
    found
}

pub(crate) fn message(what: &str) -> String {
    format!("{what} is C, but not SysY")
}

fn visit(
    node: &GreenNodeData,
    start: TreeOffset,
    ancestors: Ancestors,
    found: &mut Vec<Construct>,
) {
    let kind = Language::kind_from_raw(node.kind());
    if let Some(what) = describe_c_node(kind, ancestors) {
        found.push(Construct {
            range: TreeRange::at(start, node.text_len()),
            message: message(what),
        });
        if is_reported_whole(kind) {
            return;
        }
    }

    let ancestors = Ancestors {
        parent: kind,
        grandparent: ancestors.parent,
        great_grandparent: ancestors.grandparent,
    };
    let mut offset = start;
    for child in node.children() {
        match child {
            NodeOrToken::Node(child) => visit(child, offset, ancestors, found),
            NodeOrToken::Token(token) => {
                if is_c_token(Language::kind_from_raw(token.kind()), ancestors) {
                    found.push(Construct {
                        range: TreeRange::at(offset, token.text_len()),
                        message: message(&format!("`{}`", token.text())),
                    });
                }
            }
        }
        offset += child.text_len();
    }
}

/// What to call a node that SysY lacks. `None` if SysY has it.
fn describe_c_node(kind: SyntaxKind, ancestors: Ancestors) -> Option<&'static str> {
    use SyntaxKind::*;

    let what = match kind {
        ParamList if ancestors.great_grandparent == Declaration => "a prototype",
        Pointer => "a pointer",
        CastExpr => "a cast",
        CommaExpr => "the comma operator",
        NamedLabel => "a label",
        InitEntry => "a designator",
        StmtExpr => "a statement expression",
        CompoundLiteral => "a compound literal",
        AssignExpr if !matches!(ancestors.parent, ExprStmt | ForStep) => {
            "an assignment inside an expression"
        }
        StringLiteral if ancestors.parent != ArgList => "a string outside a call",
        _ => return None,
    };
    Some(what)
}

/// Whether a warning inside such a node would only repeat the warning for the node.
fn is_reported_whole(kind: SyntaxKind) -> bool {
    use SyntaxKind::*;

    matches!(
        kind,
        ParamList | Pointer | CastExpr | CompoundLiteral | InitEntry
    )
}

fn is_c_token(kind: SyntaxKind, ancestors: Ancestors) -> bool {
    use SyntaxKind::*;

    match kind {
        // SysY writes `f()`, and not `f(void)`.
        VoidKw => ancestors.grandparent == Param,
        IntKw | FloatKw | ConstKw | IfKw | ElseKw | WhileKw | BreakKw | ContinueKw | ReturnKw => {
            false
        }
        // The `switch` around these has its own warning.
        CaseKw | DefaultKw => false,
        Star => ancestors.parent == PrefixExpr,
        Character | Question | Dot | Arrow | Ellipsis | PlusPlus | MinusMinus => true,
        Amp | Pipe | Caret | Shl | Shr | Tilde => true,
        AmpEq | PipeEq | CaretEq | ShlEq | ShrEq => true,
        other => other.is_keyword(),
    }
}
