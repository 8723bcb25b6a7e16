//! The calls that are inlined at every level.
//!
//! ```c
//! static inline long read_csr(int number) {
//!     long value;
//!     asm volatile("csrr %0, %1" : "=r"(value) : "i"(number));
//!     return value;
//! }
//! ```
//!
//! A function with `always_inline` asks for that. So does an inline function like this one, which
//! has no meaning until a call gives it a constant.

use glassc_hir::typed::{Body, StmtKind};
use glassc_hir::{
    Db, Item, NodeId, Role, Unit, function_named, link_attributes, linkage_of, typeck,
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::lowering::lower_plain;
use crate::ir::Function;
use crate::opt::{self, Context, Isolated};

/// A constant may pass through this many inline functions on its way to an `asm`.
const LONGEST_WAY: u8 = 8;
/// A chain of inlined calls is cut here, and what is left stays a call.
const DEEPEST_INLINING: usize = 64;

/// A function with those calls inlined.
#[derive(Clone, PartialEq)]
pub(crate) struct Expanded {
    pub(crate) function: Function,
    /// For each entry of [`Function::inlined`], the function's own call that brought it in.
    pub(crate) inlined_calls: Vec<NodeId>,
}

/// `None` if the function has errors, or stays as it was lowered. Most do.
#[salsa::tracked]
pub(crate) fn expanded<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Expanded> {
    let unit = item.unit(db);
    let body = typeck(db, item);
    let is_forced = |callee: &SmolStr| is_always_inlined(db, unit, callee);
    if !has_awaiting_asm(body) && !callees(body).any(is_forced) {
        return None;
    }

    let mut inliner = Inliner {
        db,
        bodies: FxHashMap::default(),
        open: Vec::new(),
    };
    let mut expanded = inliner.expand(item)?;

    if expanded.function.awaited_constants().next().is_some() {
        let checkpoint = || db.unwind_if_revision_cancelled();
        let mut context = Context::new(&Isolated, &checkpoint, Vec::new());
        opt::find_asm_constants(&mut expanded.function, &mut context);
    }
    Some(expanded)
}

/// Whether every call of the function with this name is inlined, as far as that is possible.
fn is_always_inlined(db: &dyn Db, unit: Unit, name: &SmolStr) -> bool {
    let Some(linked) = linkage_of(db, unit, name).filter(|linked| linked.is_defined) else {
        return false;
    };

    let attributes = link_attributes(db, unit, &linked.link);
    let is_asked_for = attributes.is_always_inlined && !attributes.has_special_frame();
    is_asked_for || needs_constants(db, unit, name, LONGEST_WAY)
}

/// Whether a body has an `asm` that waits for a constant, or would have one after inlining.
fn leads_to_awaiting_asm(db: &dyn Db, item: Item<'_>, depth: u8) -> bool {
    let body = typeck(db, item);
    let needs = |callee| needs_constants(db, item.unit(db), callee, depth);
    has_awaiting_asm(body) || callees(body).any(needs)
}

/// The same, at the usual depth.
pub(crate) fn may_await_constants(db: &dyn Db, item: Item<'_>) -> bool {
    leads_to_awaiting_asm(db, item, LONGEST_WAY)
}

/// Whether the function is an inline one whose `asm` may wait for a constant from its caller.
fn needs_constants(db: &dyn Db, unit: Unit, name: &SmolStr, depth: u8) -> bool {
    depth > 0 && is_inline(db, unit, name) && *awaits(db, unit, name.clone(), depth - 1)
}

/// A firewall: an edit of an inline function does not change the answer for its callers.
#[salsa::tracked]
fn awaits(db: &dyn Db, unit: Unit, name: SmolStr, depth: u8) -> bool {
    function_named(db, unit, &name).is_some_and(|item| leads_to_awaiting_asm(db, item, depth))
}

pub(crate) fn is_inline(db: &dyn Db, unit: Unit, name: &SmolStr) -> bool {
    let linked = linkage_of(db, unit, name).filter(|linked| linked.is_defined);
    linked.is_some_and(|linked| {
        linked.is_inline || link_attributes(db, unit, &linked.link).is_always_inlined
    })
}

fn has_awaiting_asm(body: &Body) -> bool {
    body.statements().any(|statement| match &statement.kind {
        StmtKind::Asm(asm) => asm.template.awaits_constant(),
        _ => false,
    })
}

/// The names of the functions that a body calls, and that the file defines.
fn callees(body: &Body) -> impl Iterator<Item = &SmolStr> {
    let calls = body
        .facts
        .mentions
        .iter()
        .filter(|mention| mention.role == Role::Call);
    let symbols = calls.map(|mention| &body.facts[mention.symbol]);
    symbols
        .filter(|symbol| symbol.linked().is_some_and(|linked| linked.is_defined))
        .map(|symbol| &symbol.name)
}

/// Works bottom-up, so that each body has its own calls inlined before it is copied.
struct Inliner<'db> {
    db: &'db dyn Db,
    /// The finished bodies, by their names in the assembly.
    bodies: FxHashMap<SmolStr, Function>,
    /// The functions that are being expanded. A call of one of them is recursive, and stays.
    open: Vec<Item<'db>>,
}

impl<'db> Inliner<'db> {
    fn expand(&mut self, item: Item<'db>) -> Option<Expanded> {
        let db = self.db;
        let unit = item.unit(db);
        let mut function = lower_plain(db, item)?;

        self.open.push(item);
        for name in callees(typeck(db, item)) {
            if is_always_inlined(db, unit, name) {
                self.add_body(unit, name);
            }
        }
        self.open.pop();

        let mut inlined_calls = Vec::new();
        opt::inline_all(&mut function, &self.bodies, &mut inlined_calls);
        Some(Expanded {
            function,
            inlined_calls,
        })
    }

    fn add_body(&mut self, unit: Unit, name: &SmolStr) -> Option<()> {
        let link = &linkage_of(self.db, unit, name)?.link;
        let item = function_named(self.db, unit, name)?;
        let is_too_deep = self.open.len() > DEEPEST_INLINING;
        if is_too_deep || self.open.contains(&item) || self.bodies.contains_key(link) {
            return None;
        }

        let body = self.expand(item)?.function;
        if body.has_fixed_frame() && !body.calls_setjmp() && !body.takes_frame_pointer() {
            self.bodies.insert(link.clone(), body);
        }
        Some(())
    }
}
