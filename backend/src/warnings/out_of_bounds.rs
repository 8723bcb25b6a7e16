//! `out-of-bounds`: an index that is known, and is outside its array.
//!
//! It rests on constant propagation, and on the `CheckIndex` instructions of the checked IR.
//!
//! ```before
//! int a[5];
//! int warned(void) { int i = 2; return a[i + 3]; }
//! int quiet(void) { int i = 2; return a[i + 2]; }
//! ```
//! ```after
//! in warned, at `a[i + 3]`:
//!     index 5 is out of bounds: the indices of `a` go from 0 to 4
//! ```

use glassc_hir::typed::ExprKind;
use glassc_hir::{Code, Finding, Length, NodeId, TyKind};

use super::Flow;
use crate::analysis::Constants;
use crate::ir::{Inst, Op};

struct Array<'a> {
    /// It has a name if it is a whole variable.
    name: Option<&'a str>,
    length: u64,
}

pub(super) fn check(flow: &Flow<'_>, inst: &Inst, known: &Constants) -> Option<Finding> {
    let Op::CheckIndex { index, length } = inst.op else {
        return None;
    };
    let index = known.value(index)?;
    if index.unsigned() < length {
        return None;
    }

    // For `&a[i]` the instruction's length is one too many, so the type's is preferred.
    let node = inst.origin.node;
    let array = array_at(flow, node).unwrap_or(Array { name: None, length });
    let name = match array.name {
        Some(name) => format!("`{name}`"),
        None => "the array".into(),
    };

    let message = format!(
        "index {} is out of bounds: the indices of {name} go from 0 to {}",
        index.bits,
        array.length - 1
    );
    Some(Finding::new(Code::OutOfBounds, node, message))
}

/// The array that is indexed at `node`.
fn array_at<'a>(flow: &Flow<'a>, node: NodeId) -> Option<Array<'a>> {
    let body = flow.body;
    let ExprKind::Index { pointer, .. } = body[flow.source().expr_at(node)?].kind else {
        return None;
    };
    let ExprKind::AddressOf { place, .. } = body[pointer].kind else {
        return None;
    };
    let TyKind::Array(_, Length::Known(length)) = *body[place].ty.kind() else {
        return None;
    };

    let name = match body[place].kind {
        ExprKind::Local(local) => Some(body[local].name.as_str()),
        ExprKind::Global(symbol) => Some(body.facts[symbol].name.as_str()),
        _ => None,
    };
    Some(Array { name, length })
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::warnings::tests::check_example(file!());
    }
}
