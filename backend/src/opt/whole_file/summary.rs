//! What the rest of the file needs to know of one function's body.
//!
//! ```text
//! void f(void) {          callees:  g
//!     count = limit;      effects:  reads `limit`, writes `count`
//!     g(&buffer);         written:  count
//! }                       escaping: buffer
//! ```

use std::borrow::Cow;
use std::collections::BTreeMap;

use cranelift_entity::EntitySet;
use glassc_hir::asm::Template;
use glassc_hir::typed::Object;
use smol_str::SmolStr;

use super::arguments::{self, CallSummary};
use super::loans::{Loan, Uses};
use crate::analysis::Cfg;
use crate::ir::{Base, Callee, Exit, Function, Global, Op, Type};
use crate::opt::facts::alias::{Aliases, Place, Root};
use crate::opt::facts::callees::Callees;
use crate::opt::facts::effects::{Effects, Footprint, UNKNOWN};
use crate::opt::facts::program::Isolated;
use crate::opt::ssa;

/// Each list of names is sorted, so that moving code about does not change the summary.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub(super) name: SmolStr,
    pub(super) parameters: Vec<Type>,
    /// Without the effects of its `callees`.
    pub(super) effects: Effects,
    /// The functions that it calls by name.
    pub(super) callees: Vec<SmolStr>,
    /// One entry for each of those calls.
    pub(super) calls: Vec<CallSummary>,
    /// The functions and variables whose addresses it takes, or that its `asm` names.
    pub(super) addressed: Vec<SmolStr>,
    /// The names that it uses and the file does not define.
    pub(super) imports: Vec<SmolStr>,
    /// The globals whose addresses it lets escape, and where to.
    pub(super) escaping: BTreeMap<SmolStr, Loan>,
    /// Where it passes on each parameter.
    pub(super) parameter_loans: Vec<Loan>,
    /// The globals that it writes by name.
    pub(super) written: Vec<SmolStr>,
    /// Its `static` variables.
    pub(super) statics: Vec<Object>,
    pub(super) may_be_inlined: bool,
    pub(super) may_make_tail_calls: bool,
    /// Whether a call may reach another body than this one.
    pub(super) is_opaque: bool,
    pub(crate) is_declared_inline: bool,
    /// Whether it is left out of the assembly if nothing in the file mentions it.
    pub(crate) is_private: bool,
}

impl Summary {
    /// `function` has been through the early passes.
    pub(crate) fn new(function: &Function, statics: &[Object]) -> Self {
        // Alias analysis needs SSA form, but on some functions no pass has run.
        let mut function = Cow::Borrowed(function);
        if function.must_stay_as_written() {
            ssa::construct(function.to_mut());
        }
        let function = &*function;

        let aliases = Aliases::new(function, &Isolated);
        let callees = Callees::new(function, &Isolated);
        let written = written_globals(function, &aliases);
        let escapes =
            |global| function.globals[global].bytes.is_none() && aliases.lets_escape(global);

        let uses = Uses::new(function);
        let parameters = function.parameters.iter();
        let mut escaping = BTreeMap::new();
        for (global, info) in function
            .globals
            .iter()
            .filter(|&(global, _)| escapes(global))
        {
            escaping.insert(info.name.clone(), uses.loan_of_global(global));
        }

        // The text of an `asm` may do anything with a variable that it names.
        for word in function.asm_templates().flat_map(Template::words) {
            escaping.insert(word.into(), None);
        }

        Self {
            name: function.name.clone(),
            parameters: parameters
                .clone()
                .map(|&reg| function.regs[reg].ty)
                .collect(),
            parameter_loans: parameters.map(|&reg| uses.loan_of(&[reg])).collect(),
            effects: own_effects(function, &aliases),
            callees: sorted_names(function, |global| callees.contains(global)),
            calls: arguments::calls(function),
            addressed: addressed(function),
            imports: sorted_names(function, |global| !function.globals[global].is_defined),
            escaping,
            written: sorted_names(function, |global| written.contains(global)),
            statics: statics.to_vec(),
            may_be_inlined: true,
            may_make_tail_calls: true,
            is_opaque: false,
            is_declared_inline: false,
            is_private: false,
        }
    }

    pub(crate) fn forbid_inlining(&mut self) {
        self.may_be_inlined = false;
    }

    pub(crate) fn forbid_tail_calls(&mut self) {
        self.may_make_tail_calls = false;
    }

    /// Notes that code which does not name the variable may reach it.
    pub(crate) fn expose(&mut self, name: &SmolStr) {
        self.escaping.insert(name.clone(), None);
    }

    /// For a function whose callers may reach another body than this one.
    pub(crate) fn make_opaque(&mut self) {
        self.is_opaque = true;
        self.forbid_inlining();
        self.effects.include(&UNKNOWN);
    }
}

fn sorted_names(function: &Function, is_wanted: impl Fn(Global) -> bool) -> Vec<SmolStr> {
    let mut names = Vec::new();
    for (global, info) in &function.globals {
        if is_wanted(global) {
            names.push(info.name.clone());
        }
    }

    names.sort_unstable();
    names
}

fn addressed(function: &Function) -> Vec<SmolStr> {
    let words = function.asm_templates().flat_map(Template::words);
    let mut names: Vec<_> = words.map(SmolStr::from).collect();

    for inst in function.insts() {
        if let Op::AddressOf { address, .. } = inst.op
            && let Base::Global(global) = address.base
            && function.globals[global].bytes.is_none()
        {
            names.push(function.globals[global].name.clone());
        }
    }

    names.sort_unstable();
    names.dedup();
    names
}

fn written_globals(function: &Function, aliases: &Aliases<'_>) -> EntitySet<Global> {
    let mut written = EntitySet::new();
    for inst in function.insts() {
        if let Some(place) = Place::written_by(&inst.op)
            && let Root::Global(global) = aliases.root(place.address.base)
        {
            written.insert(global);
        }
    }
    written
}

/// The effects of everything but the direct calls.
fn own_effects(function: &Function, aliases: &Aliases<'_>) -> Effects {
    let mut effects = Effects::default();
    if !can_always_return(function) {
        effects.include(&UNKNOWN);
    }

    for inst in function.insts() {
        match &inst.op {
            Op::Call(call) if matches!(call.callee, Callee::Indirect(_)) => {
                effects.include(&UNKNOWN);
            }
            Op::Asm(asm) => effects.include(Effects::of_asm(&asm.template)),
            Op::Load { volatile, .. } | Op::Store { volatile, .. } => {
                effects.is_observable |= volatile;
            }
            _ => {}
        }

        if let Some(place) = Place::read_by(&inst.op) {
            let root = aliases.root(place.address.base);
            add_access(&mut effects.reads, root, function);
        }
        if let Some(place) = Place::written_by(&inst.op) {
            let root = aliases.root(place.address.base);
            add_access(&mut effects.writes, root, function);
        }
    }
    effects
}

fn add_access(footprint: &mut Footprint, root: Root, function: &Function) {
    match root {
        // No caller can see the frame, and what is read-only cannot differ from call to call.
        Root::Slot(_) => {}
        Root::Global(global) if function.globals[global].is_read_only => {}

        Root::Global(global) => footprint.add_name(&function.globals[global].name),
        Root::Parameter | Root::Unknown => footprint.through_pointers = true,
    }
}

/// Whether a path leads from every block to a `return`. C lets a compiler assume that a loop with a
/// way out will take it.
fn can_always_return(function: &Function) -> bool {
    let cfg = Cfg::new(function);
    let mut worklist: Vec<_> = cfg
        .blocks()
        .filter(|&block| matches!(function.blocks[block].exit, Exit::Return(_)))
        .collect();

    let mut can_return = EntitySet::new();
    while let Some(block) = worklist.pop() {
        if can_return.insert(block) {
            worklist.extend(cfg.predecessors(block));
        }
    }
    cfg.blocks().all(|block| can_return.contains(block))
}
