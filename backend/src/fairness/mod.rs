//! What it takes to tell whether a run is *fair*: whether every correct compiler gives its result.
//!
//! - [`lower`] gives IR in which the interpreter catches more undefined behaviour than usual.
//! - [`ambiguities`] finds the expressions whose operands may disturb each other, such as
//!   `next() - next()`. [`lower`] can evaluate them in any [`Order`] that C allows.
//!
//! An ambiguity is only a suspect: in `fib(n - 1) + fib(n - 2)`, both calls may well count in one
//! global. So the caller runs the program in the other orders too, and compares the results.
//!
//! `effects` says what an expression may read and write, `steps` cuts an expression into the parts
//! that have an order, and `orders` lists their orders.

mod effects;
mod orders;
mod steps;

use glassc_hir::typed::{ExprId, Procedure};
use glassc_hir::{CodeOptions, NodeId};

use self::effects::Summaries;
pub use self::orders::Order;
use crate::ir::Function;
pub use crate::lower::Leniency;
use crate::lower::{Anchor, Strict, lower_strictly};

/// An expression, or an initialiser, with steps that may disturb each other.
pub struct Ambiguity {
    /// A position among the functions of the program.
    pub function: usize,
    /// The calls and assignments in those steps. If none of them runs, the order does not matter.
    pub writers: Vec<NodeId>,
    /// A change that C leaves undefined in any order, as in `i++ + i++`.
    pub unsequenced: Option<NodeId>,
    anchor: Anchor,
    /// In the order in which glassc takes them.
    steps: Vec<Step>,
}

struct Step {
    expr: ExprId,
    node: NodeId,
    /// How many of the steps just before it are its operands, which come first in any order.
    operands: usize,
}

/// `procedures` are all the functions of a program.
pub fn ambiguities(procedures: &[Procedure<'_>]) -> Vec<Ambiguity> {
    let summaries = Summaries::of(procedures);

    let mut found = Vec::new();
    for (function, &procedure) in procedures.iter().enumerate() {
        found.extend(steps::ambiguities(function, procedure, &summaries));
    }
    found
}

/// The strict IR of a function, with an order for some of its own ambiguities.
pub fn lower(
    procedure: Procedure<'_>,
    options: &CodeOptions,
    leniency: Leniency,
    orders: &[(&Ambiguity, &Order)],
) -> Option<Function> {
    let hoisted = orders.iter().map(|(ambiguity, order)| {
        let operands = order.0.iter().map(|&step| ambiguity.steps[step].expr);
        (ambiguity.anchor, operands.collect())
    });
    lower_strictly(
        procedure,
        options,
        Strict::new(procedure.body(), leniency, hoisted.collect()),
    )
}
