//! Finds the statements of an item that hold a syntax error.
//!
//! The parser repairs such a statement by a guess, so what the checker says of it may be wrong.
//!
//! ```c
//! int f(void) {
//!     int a = b +;   // only the syntax error is reported, and not `b`
//!     return c;      // `c` is reported as undeclared
//! }
//! ```

use glassc_syntax::ast::{AstNode, Stmt};
use glassc_syntax::{FileRange, Parse, SyntaxKind, SyntaxNode, TreeOffset, TreeRange};
use rustc_hash::FxHashSet;

const ONE_BYTE: TreeOffset = TreeOffset::new(1);

pub(super) struct Damage {
    /// The item's own tree.
    root: SyntaxNode,
    /// The damaged statements, by their ranges from the item's start.
    statements: FxHashSet<TreeRange>,
}

impl Damage {
    /// `item` is the range of `root` in the file's tree. `errors` are the ranges of all the file's
    /// syntax errors, in order.
    pub(super) fn new(
        parse: &Parse,
        root: SyntaxNode,
        item: TreeRange,
        errors: &[FileRange],
    ) -> Self {
        let in_file = parse.span(item).range;
        let first = errors.partition_point(|error| error.start < in_file.start);
        let errors_inside = errors[first..]
            .iter()
            .take_while(|error| error.start <= in_file.end);

        let mut statements = FxHashSet::default();
        for error in errors_inside {
            // A missing token belongs to the statement of the token before it, and so may a token
            // that was not expected. So look at the byte before each end of the error.
            for edge in [error.start, error.end] {
                let byte_before = edge.saturating_sub(1).max(in_file.start);
                let in_tree = parse.tree_offset(byte_before);
                let in_item = in_tree.clamp(item.start(), item.end() - ONE_BYTE) - item.start();
                statements.insert(statement_around(&root, TreeRange::at(in_item, ONE_BYTE)));
            }
        }
        Self { root, statements }
    }

    /// Whether the innermost statement around `range` is damaged.
    pub(super) fn covers(&self, range: TreeRange) -> bool {
        self.statements
            .contains(&statement_around(&self.root, range))
    }
}

/// The range of the innermost statement around `range`, or else that of the whole item.
fn statement_around(root: &SyntaxNode, range: TreeRange) -> TreeRange {
    let is_statement =
        |node: &SyntaxNode| Stmt::can_cast(node.kind()) || node.kind() == SyntaxKind::IfArm;

    match root.covering_element(range).ancestors().find(is_statement) {
        Some(statement) => statement.text_range(),
        None => root.text_range(),
    }
}
