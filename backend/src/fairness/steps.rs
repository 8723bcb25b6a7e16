//! Cuts an expression into *steps*: the reads, calls and assignments whose order C may leave open.
//!
//! ```text
//! a[i] = f(g) + h()       steps: g, f(…), h(), i, the store
//! ```
//!
//! The steps form a tree, and the only rule is that a step comes after its operands (C17 6.5).
//! Two steps *clash* if neither is an operand of the other, and one may write what the other uses.
//!
//! An operand that waits for another, as the right one of `&&` does, is an expression of its own.
//! To the expression around it, all that it does belongs to the step of the `&&`.

use glassc_hir::typed::{Body, ExprId, ExprKind, Initializer, LocalId, Procedure, StmtKind};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::effects::{Analysis, Effects, Summaries};
use super::{Ambiguity, Step};
use crate::lower::Anchor;

pub(super) fn ambiguities(
    function: usize,
    procedure: Procedure<'_>,
    summaries: &Summaries,
) -> Vec<Ambiguity> {
    let cutter = Cutter {
        function,
        body: procedure.body(),
        analysis: Analysis::new(procedure, summaries),
    };

    let mut found = Vec::new();
    for root in roots(procedure) {
        found.extend(cutter.ambiguity(Anchor::Expr(root), &cutter.expression(root)));
    }
    for (local, initializer) in initializers(procedure) {
        found.extend(cutter.ambiguity(Anchor::Initializer(local), &cutter.parts(initializer)));
    }
    found
}

/// The expressions that are not evaluated together with any other.
fn roots(procedure: Procedure<'_>) -> impl Iterator<Item = ExprId> {
    let mut inner = FxHashSet::default();
    for (_, expr) in procedure.exprs() {
        inner.extend(Operands::of(&expr.kind).first);
    }
    (procedure.exprs().map(|(id, _)| id)).filter(move |id| !inner.contains(id))
}

fn initializers(procedure: Procedure<'_>) -> impl Iterator<Item = (LocalId, &Initializer)> {
    let body = procedure.body();
    let declared = body
        .statements()
        .filter_map(|statement| match &statement.kind {
            StmtKind::Let(local, Some(initializer)) => Some((*local, initializer)),
            _ => None,
        });
    let literals = body.exprs().filter_map(|(_, expr)| match &expr.kind {
        ExprKind::CompoundLiteral(local, initializer) => Some((*local, &**initializer)),
        _ => None,
    });

    let all = declared.chain(literals);
    all.filter(move |&(local, _)| body.owner_of(local) == Some(procedure))
}

struct Operands {
    /// Those that are always evaluated, in any order. glassc takes them in this one.
    first: SmallVec<[ExprId; 3]>,
    /// Those that wait for another.
    later: SmallVec<[ExprId; 3]>,
}

impl Operands {
    fn of(kind: &ExprKind) -> Self {
        let mut first = kind.operands();
        let later = match *kind {
            ExprKind::Assign {
                place,
                value: operand,
            }
            | ExprKind::Modify { place, operand, .. } => {
                first = smallvec![operand, place];
                smallvec![]
            }
            ExprKind::Logical { .. } | ExprKind::Conditional(..) | ExprKind::Comma(_) => {
                first.drain(1..).collect()
            }
            ExprKind::CompoundLiteral(..) | ExprKind::Block(_) => std::mem::take(&mut first),
            _ => smallvec![],
        };
        Self { first, later }
    }
}

/// A step, before it is known whether it clashes.
struct Candidate {
    expr: ExprId,
    effects: Effects,
    /// Its operands are the candidates from this position up to its own.
    first_operand: usize,
}

/// What the walk over an expression still has to do.
enum Visit {
    /// `is_read` is false for a place that is only located, such as the left side of `=`.
    Enter {
        expr: ExprId,
        is_read: bool,
    },
    Leave {
        expr: ExprId,
        first_operand: usize,
    },
}

struct Cutter<'a> {
    function: usize,
    body: &'a Body,
    analysis: Analysis<'a>,
}

impl Cutter<'_> {
    /// The candidates in postorder.
    fn expression(&self, root: ExprId) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let mut stack = vec![Visit::Enter {
            expr: root,
            is_read: true,
        }];

        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Enter { expr, .. } if self.body.constant(expr).is_some() => {}
                Visit::Enter { expr, is_read } => {
                    if is_read {
                        let first_operand = candidates.len();
                        stack.push(Visit::Leave {
                            expr,
                            first_operand,
                        });
                    }
                    stack.extend(self.operands_to_enter(expr).rev());
                }
                Visit::Leave {
                    expr,
                    first_operand,
                } => candidates.extend(self.candidate(expr, first_operand)),
            }
        }
        candidates
    }

    fn operands_to_enter(&self, id: ExprId) -> impl DoubleEndedIterator<Item = Visit> {
        let kind = &self.body[id].kind;
        let located = match *kind {
            ExprKind::Assign { place, .. }
            | ExprKind::Modify { place, .. }
            | ExprKind::AddressOf { place, .. }
            | ExprKind::NextArgument(place) => Some(place),
            ExprKind::Member { base, .. } if is_place(&self.body[base].kind) => Some(base),
            _ => None,
        };

        (Operands::of(kind).first.into_iter()).map(move |expr| Visit::Enter {
            expr,
            is_read: Some(expr) != located,
        })
    }

    fn candidate(&self, expr: ExprId, first_operand: usize) -> Option<Candidate> {
        let mut effects = self.analysis.own(expr);
        for operand in Operands::of(&self.body[expr].kind).later {
            effects.add(&self.all_effects(operand));
        }

        (!effects.is_empty()).then_some(Candidate {
            expr,
            effects,
            first_operand,
        })
    }

    /// The parts of an initialiser come in any order, but each as a whole (C17 6.7.9).
    fn parts(&self, initializer: &Initializer) -> Vec<Candidate> {
        // `[first ... last] = value` gives one expression to many parts.
        let mut seen = FxHashSet::default();
        let values = initializer.parts.iter().map(|part| part.value);

        let mut candidates = Vec::new();
        for expr in values.filter(|&value| seen.insert(value)) {
            let effects = self.all_effects(expr);
            if !effects.is_empty() {
                let first_operand = candidates.len();
                candidates.push(Candidate {
                    expr,
                    effects,
                    first_operand,
                });
            }
        }
        candidates
    }

    fn all_effects(&self, root: ExprId) -> Effects {
        let mut effects = Effects::default();
        for expr in self.subtree(root) {
            effects.add(&self.analysis.own(expr));
        }
        effects
    }

    fn subtree(&self, root: ExprId) -> impl Iterator<Item = ExprId> {
        let mut stack = vec![root];
        std::iter::from_fn(move || {
            let expr = stack.pop()?;
            stack.extend(self.body[expr].kind.operands());
            Some(expr)
        })
    }

    /// Keeps the candidates that clash with another.
    fn ambiguity(&self, anchor: Anchor, candidates: &[Candidate]) -> Option<Ambiguity> {
        let mut clashes = vec![false; candidates.len()];
        let mut unsequenced = None;

        for (writer, changing) in candidates.iter().enumerate() {
            if !changing.effects.has_writes() {
                continue;
            }
            for (other, using) in candidates.iter().enumerate() {
                let is_ordered = (changing.first_operand..=writer).contains(&other)
                    || (using.first_operand..other).contains(&writer);

                if !is_ordered && changing.effects.disturbs(&using.effects) {
                    clashes[writer] = true;
                    clashes[other] = true;
                }
                if let Anchor::Expr(_) = anchor
                    && self.is_unsequenced(changing.expr, using.expr, is_ordered)
                {
                    unsequenced = Some(self.body[changing.expr].node);
                }
            }
        }

        let steps = self.steps(candidates, &clashes);
        let inside = steps.iter().flat_map(|step| self.subtree(step.expr));
        let writers = inside.filter(|&expr| self.analysis.own(expr).has_writes());
        let writers = writers.map(|expr| self.body[expr].node).collect();

        (!steps.is_empty() || unsequenced.is_some()).then_some(Ambiguity {
            function: self.function,
            writers,
            unsequenced,
            anchor,
            steps,
        })
    }

    fn steps(&self, candidates: &[Candidate], clashes: &[bool]) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut steps_before = Vec::new();

        for (candidate, &clashes) in candidates.iter().zip(clashes) {
            steps_before.push(steps.len());
            if clashes {
                steps.push(Step {
                    expr: candidate.expr,
                    node: self.body[candidate.expr].node,
                    operands: steps.len() - steps_before[candidate.first_operand],
                });
            }
        }
        steps
    }

    /// Whether `change` stores into the place that `other` uses, with no sequence point between.
    fn is_unsequenced(&self, change: ExprId, other: ExprId, is_ordered: bool) -> bool {
        let Some(place) = self.stored_place(change) else {
            return false;
        };

        match self.stored_place(other) {
            None => !is_ordered && self.is_same(place, other),
            Some(other_place) => {
                let has_order = is_ordered && !self.reaches_unsequenced(other, change);
                !has_order && self.is_same(place, other_place)
            }
        }
    }

    fn stored_place(&self, expr: ExprId) -> Option<ExprId> {
        match self.body[expr].kind {
            ExprKind::Assign { place, .. } | ExprKind::Modify { place, .. } => Some(place),
            _ => None,
        }
    }

    /// Whether `inner` is below `outer` with only plain operators between, as in `i = i++ + 1`.
    fn reaches_unsequenced(&self, outer: ExprId, inner: ExprId) -> bool {
        let mut stack = self.body[outer].kind.operands().into_vec();
        while let Some(expr) = stack.pop() {
            let kind = &self.body[expr].kind;
            if expr == inner {
                return true;
            }
            if !matches!(kind, ExprKind::Call { .. }) && Operands::of(kind).later.is_empty() {
                stack.extend(kind.operands());
            }
        }
        false
    }

    /// Whether two expressions are spelled alike, and change nothing.
    fn is_same(&self, first: ExprId, second: ExprId) -> bool {
        use ExprKind::*;

        let body = self.body;
        if let Some(value) = body.constant(first) {
            return body.constant(second) == Some(value);
        }

        let (left, right) = (&body[first].kind, &body[second].kind);
        let is_same_operator = match (left, right) {
            (Local(_) | Global(_), _) => left == right,
            (Member { field, .. }, Member { field: other, .. }) => field == other,
            (Deref(_), Deref(_))
            | (Index { .. }, Index { .. })
            | (AddressOf { .. }, AddressOf { .. })
            | (Convert { .. }, Convert { .. }) => body[first].ty == body[second].ty,
            _ => false,
        };

        let mut pairs = left.operands().into_iter().zip(right.operands());
        is_same_operator && pairs.all(|(left, right)| self.is_same(left, right))
    }
}

fn is_place(kind: &ExprKind) -> bool {
    use ExprKind::*;

    matches!(
        kind,
        Local(_) | Global(_) | Deref(_) | Index { .. } | Member { .. } | CompoundLiteral(..)
    )
}
