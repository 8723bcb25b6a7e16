//! `unsequenced`: an expression changes a variable and also uses it, in no fixed order. Its result
//! is undefined (C17 6.5).
//!
//! The smallest expression that holds both the change and the use decides. `&&`, `||`, `?:` and the
//! comma order their operands, and other operators do not.
//!
//! ```before
//! void warned(int *a, int i) { a[i] = i++; }
//! void quiet(int *a, int i) { a[0] = i++ && i; i = twice(i++); }
//! ```
//! ```after
//! at `i++`:
//!     `i` is changed here and used nearby, in no fixed order
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lint, Subject};
use crate::diagnostic::Code;
use crate::ids::SymbolId;
use crate::typed::{Body, ExprId, ExprKind, LocalId};

/// A change is compared with this many mentions on each side, and up to this many operators above
/// it. So a huge expression takes linear time.
const NEIGHBOURS: usize = 4;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Local(LocalId),
    Global(SymbolId),
}

struct Tree<'a> {
    body: &'a Body,
    parents: Vec<Option<ExprId>>,
    /// In the order of the text.
    mentions: FxHashMap<Variable, Vec<ExprId>>,
}

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    let body = subject.body;
    let tree = Tree::new(body);
    let mut reported = FxHashSet::default();

    for (change, expr) in body.exprs() {
        if let ExprKind::Assign { place, .. } | ExprKind::Modify { place, .. } = expr.kind
            && tree.parent(change).is_some()
            && let Some(variable) = variable(body, place)
            && let Some(meeting) = tree.first_clash(change, place, variable)
            && reported.insert((meeting, variable))
        {
            let name = match variable {
                Variable::Local(local) => &body[local].name,
                Variable::Global(symbol) => &body.facts[symbol].name,
            };
            let message = format!("`{name}` is changed here and used nearby, in no fixed order");
            let range = subject.range_of(change);
            lints.push(Lint::new(Code::Unsequenced, range, message));
        }
    }
}

/// The variable that an expression names. The checker's own temporaries do not count.
fn variable(body: &Body, expr: ExprId) -> Option<Variable> {
    match body[expr].kind {
        ExprKind::Local(local) if !body[local].name.is_empty() => Some(Variable::Local(local)),
        ExprKind::Global(symbol) => Some(Variable::Global(symbol)),
        _ => None,
    }
}

impl<'a> Tree<'a> {
    fn new(body: &'a Body) -> Self {
        let mut parents = vec![None; body.exprs.len()];
        let mut mentions = FxHashMap::<_, Vec<_>>::default();

        for (id, expr) in body.exprs() {
            // `&x` does not use the value of `x`.
            let is_address = matches!(expr.kind, ExprKind::AddressOf { .. });
            for operand in expr.kind.operands() {
                if !is_address || variable(body, operand).is_none() {
                    parents[operand.0 as usize] = Some(id);
                }
            }
            if let Some(variable) = variable(body, id) {
                mentions.entry(variable).or_default().push(id);
            }
        }
        Self {
            body,
            parents,
            mentions,
        }
    }

    fn parent(&self, expr: ExprId) -> Option<ExprId> {
        self.parents[expr.0 as usize]
    }

    /// The expression itself, and then those around it.
    fn ancestors(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(expr), |&inner| self.parent(inner)).take(MAX_DEPTH)
    }

    /// Where `change`, which assigns to `place`, meets an unordered use of its variable.
    fn first_clash(&self, change: ExprId, place: ExprId, variable: Variable) -> Option<ExprId> {
        let mentions = &self.mentions[&variable];
        let position = mentions.binary_search(&place).ok()?;

        let nearby = mentions[position.saturating_sub(NEIGHBOURS)..].iter();
        nearby
            .take(2 * NEIGHBOURS + 1)
            .find_map(|&mention| self.clash(change, mention))
    }

    fn clash(&self, change: ExprId, mention: ExprId) -> Option<ExprId> {
        let holds_mention = |outer: &ExprId| self.ancestors(mention).any(|other| other == *outer);
        let meeting = self.ancestors(change).find(holds_mention)?;

        let is_ordered = match self.body[meeting].kind {
            _ if meeting == change => true,
            ExprKind::Assign { place, .. } if place == mention => {
                self.is_finished_inside(change, meeting)
            }
            ExprKind::Logical { .. }
            | ExprKind::Conditional(..)
            | ExprKind::Comma(_)
            | ExprKind::CompoundLiteral(..) => true,
            _ => false,
        };
        (!is_ordered).then_some(meeting)
    }

    /// Whether a sequence point follows `change` before the operands of `outer` have their values.
    fn is_finished_inside(&self, change: ExprId, outer: ExprId) -> bool {
        let ends_with_sequence_point = |inner: ExprId| {
            self.parent(inner)
                .is_some_and(|parent| match &self.body[parent].kind {
                    ExprKind::Call { .. } | ExprKind::Block(_) => true,
                    ExprKind::Conditional(test, ..) => *test == inner,
                    ExprKind::Logical { operands, .. } | ExprKind::Comma(operands) => {
                        operands.last() != Some(&inner)
                    }
                    _ => false,
                })
        };

        self.ancestors(change)
            .take_while(|&inner| inner != outer)
            .any(ends_with_sequence_point)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
