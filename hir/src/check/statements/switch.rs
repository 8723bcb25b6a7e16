//! `switch`, with its `case` and `default` labels (C17 6.8.4.2).
//!
//! The labels may lie anywhere in the body. Each becomes a plain label, and is entered in a table
//! of the innermost `switch`:
//!
//! ```text
//! switch (n) {                    1 ... 1 → L0
//!     case 1: a();                4 ... 9 → L1
//!     case 4 ... 9: b();          default → L2
//!     default: c();
//! }                               L0: a();  L1: b();  L2: c();
//! ```

use std::collections::BTreeMap;

use crate::check::Checker;
use crate::surface::{self, Bounds};
use crate::typed::{ExprId, LabelId, StmtKind, Switch};
use crate::{Code, NodeId, Ty, Value};

/// A `switch` whose body is being checked.
pub(super) struct OpenSwitch {
    /// The promoted type of its value.
    ty: Ty,
    /// The statement expression that holds it.
    inside: Option<usize>,
    /// By their first values. No two overlap.
    cases: BTreeMap<i128, Case>,
    default: Option<Target>,
}

/// A range of values. A plain `case` is a range of one.
struct Case {
    last: i128,
    target: Target,
}

#[derive(Clone, Copy)]
struct Target {
    label: LabelId,
    /// The text of the label.
    node: NodeId,
}

impl Checker<'_> {
    pub(super) fn switch(&mut self, value: &surface::Expr, body: &surface::Stmt) -> StmtKind {
        let value = self.switch_value(value);

        self.flow.switches.push(OpenSwitch {
            ty: self.ty(value),
            inside: self.flow.nesting.current,
            cases: BTreeMap::new(),
            default: None,
        });
        let body = self.substatement(body);
        let open = self
            .flow
            .switches
            .pop()
            .expect("the body closes only its own `switch`es");

        let cases = open
            .cases
            .into_iter()
            .map(|(first, case)| (first, case.last, case.target.label))
            .collect();
        let default = open.default.map(|target| target.label);
        StmtKind::Switch(Box::new(Switch {
            value,
            cases,
            default,
            body,
        }))
    }

    fn switch_value(&mut self, written: &surface::Expr) -> ExprId {
        let value = self.value(written);
        let ty = self.ty(value);

        if ty.is_wide_integer() {
            let message = format!("a `switch` on `{ty}` is not supported");
            return self.reject(Code::Unsupported, self.node(value), message);
        }
        if !ty.is_integer() && !ty.is_error() {
            let message = format!("a `switch` needs an integer, not `{ty}`");
            return self.reject(Code::BadOperand, self.node(value), message);
        }
        self.convert(value, &self.promotion(value))
    }

    /// `case first:`, or GNU C's `case first ... last:`. `None` if the label is left out.
    pub(super) fn case_label(&mut self, bounds: &Bounds, node: NodeId) -> Option<LabelId> {
        let (first, last) = self
            .constant_bounds(bounds, "the value of a `case`")?
            .into_inner();
        let target = self.switch_target(node)?;

        if let Some(earlier) = self.flow.switches.last_mut()?.add_case(first, last, target) {
            self.report_duplicate_label(node, earlier);
        }
        Some(target.label)
    }

    /// `default:`. `None` if the label is left out.
    pub(super) fn default_label(&mut self, node: NodeId) -> Option<LabelId> {
        let target = self.switch_target(node)?;

        if let Some(earlier) = self.flow.switches.last_mut()?.default.replace(target) {
            self.report_duplicate_label(node, earlier);
        }
        Some(target.label)
    }

    /// A new label here, to which the innermost `switch` jumps. `None` if there is no `switch`.
    fn switch_target(&mut self, node: NodeId) -> Option<Target> {
        let label = self.flow.labels.new_label();
        let Some(open) = self.flow.switches.last() else {
            let message = "this label must be inside a `switch`";
            self.report(Code::StrayJump, node, message);
            return None;
        };

        self.flow.nesting.add_label(label);
        self.flow.nesting.add_jump(open.inside, label, node);
        Some(Target { label, node })
    }

    fn report_duplicate_label(&mut self, node: NodeId, earlier: Target) {
        let earlier = self.place(earlier.node);
        let message = "this `switch` already has this label";
        self.report(Code::DuplicateCase, node, message)
            .see(Some(earlier), "the earlier one is here");
    }
}

impl OpenSwitch {
    /// Adds a range of values. If it overlaps an earlier one, returns the target of that instead.
    fn add_case(&mut self, first: i128, last: i128, target: Target) -> Option<Target> {
        let converted = |value| Value::wrapped(value, &self.ty).as_int().unwrap_or(value);
        let first = converted(first);
        let last = converted(last);
        if first > last {
            // An empty range is never taken.
            return None;
        }

        // If any range overlaps this one, the last that starts at or before `last` does.
        if let Some((_, nearest)) = self.cases.range(..=last).next_back()
            && nearest.last >= first
        {
            return Some(nearest.target);
        }

        self.cases.insert(first, Case { last, target });
        None
    }
}
