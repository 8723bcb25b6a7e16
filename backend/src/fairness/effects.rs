//! What an expression or a function may read and write. In doubt, the answer has too much.
//!
//! ```c
//! int count;
//! int next() { count = count + 1; return count; }    // reads and writes `count`
//! int twice(int a[]) { return a[0] + next(); }       // the same, and reads through a pointer
//! ```

use glassc_hir::typed::{Body, ExprId, ExprKind, LocalId, Procedure};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::lower::{InMemory, Residence};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Resource {
    /// A local that no pointer reaches.
    Private(LocalId),
    Local(LocalId),
    /// A local that a nested function uses. Those of two nests may be taken for one.
    Captured(LocalId),
    Global(SmolStr),
    /// Whatever a pointer can reach.
    Memory,
    /// The streams, and all else that the library remembers.
    Library,
    Anything,
}

#[derive(Clone, Default)]
struct Resources(FxHashSet<Resource>);

impl Resources {
    fn meets(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0) || self.covers_some(other) || other.covers_some(self)
    }

    fn covers_some(&self, other: &Self) -> bool {
        let is_memory = |part: &Resource| {
            matches!(
                part,
                Resource::Local(_) | Resource::Captured(_) | Resource::Global(_)
            )
        };

        self.0.contains(&Resource::Anything) && !other.0.is_empty()
            || self.0.contains(&Resource::Memory) && other.0.iter().any(is_memory)
    }
}

#[derive(Clone, Default)]
pub(super) struct Effects {
    reads: Resources,
    writes: Resources,
}

impl Effects {
    pub(super) fn is_empty(&self) -> bool {
        self.size() == 0
    }

    pub(super) fn has_writes(&self) -> bool {
        !self.writes.0.is_empty()
    }

    /// Whether these writes may change what the other reads or writes.
    pub(super) fn disturbs(&self, other: &Self) -> bool {
        self.writes.meets(&other.reads) || self.writes.meets(&other.writes)
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.reads.0.extend(other.reads.0.iter().cloned());
        self.writes.0.extend(other.writes.0.iter().cloned());
    }

    fn size(&self) -> usize {
        self.reads.0.len() + self.writes.0.len()
    }

    fn writing(resources: impl IntoIterator<Item = Resource>) -> Self {
        Self {
            reads: Resources::default(),
            writes: Resources(resources.into_iter().collect()),
        }
    }
}

/// The effects of a call, by the function's name in the assembly.
pub(super) struct Summaries(FxHashMap<SmolStr, Effects>);

impl Summaries {
    /// Starts with no effects, and goes through the functions until no summary grows.
    pub(super) fn of(procedures: &[Procedure<'_>]) -> Self {
        let names = procedures.iter().map(|procedure| procedure.link().clone());
        let mut summaries = Self(names.map(|name| (name, Effects::default())).collect());

        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for &procedure in procedures {
                let name = procedure.link();
                let effects = Analysis::new(procedure, &summaries).of_call();
                has_grown |= effects.size() > summaries.0[name].size();
                summaries.0.insert(name.clone(), effects);
            }
        }
        summaries
    }
}

/// Finds the effects of one function's expressions.
pub(super) struct Analysis<'a> {
    body: &'a Body,
    procedure: Procedure<'a>,
    summaries: &'a Summaries,
    residence: Residence<'a>,
}

impl<'a> Analysis<'a> {
    pub(super) fn new(procedure: Procedure<'a>, summaries: &'a Summaries) -> Self {
        Self {
            body: procedure.body(),
            procedure,
            summaries,
            residence: Residence::of(procedure),
        }
    }

    /// What a caller can notice of the function.
    fn of_call(&self) -> Effects {
        let mut effects = Effects::default();
        for (id, _) in self.procedure.exprs() {
            effects.add(&self.own(id));
        }

        for resources in [&mut effects.reads, &mut effects.writes] {
            (resources.0).retain(|part| !matches!(part, Resource::Private(_) | Resource::Local(_)));
        }
        effects
    }

    /// The effects of an expression, without those of its operands. A place counts as read.
    pub(super) fn own(&self, id: ExprId) -> Effects {
        let expr = &self.body[id];
        match expr.kind {
            _ if self.body.constant(id).is_some() => Effects::default(),
            ExprKind::Assign { place, .. }
            | ExprKind::Modify { place, .. }
            | ExprKind::NextArgument(place) => Effects::writing(self.resource(place)),
            ExprKind::Call {
                callee,
                ref arguments,
            } => self.call(callee, arguments),
            ExprKind::Block(_) => Effects::writing([Resource::Anything]),
            _ if expr.ty.is_array() || expr.ty.signature().is_some() => Effects::default(),
            _ => Effects {
                reads: Resources(self.resource(id).into_iter().collect()),
                writes: Resources::default(),
            },
        }
    }

    fn call(&self, callee: ExprId, arguments: &[ExprId]) -> Effects {
        let body = self.body;
        let ExprKind::AddressOf { place, .. } = body[callee].kind else {
            return Effects::writing([Resource::Library, Resource::Memory]);
        };
        let ExprKind::Global(symbol) = body[place].kind else {
            return Effects::writing([Resource::Library, Resource::Memory]);
        };

        let linked = body.facts[symbol].linked();
        if let Some(summary) = linked.and_then(|linked| self.summaries.0.get(&linked.link)) {
            return summary.clone();
        }

        // The library reaches the program's memory only through an argument. An alias has no
        // summary either, but it is the program's own code.
        let is_own = linked.is_some_and(|linked| linked.is_defined);
        let has_pointer = arguments.iter().any(|&id| !body[id].ty.is_arithmetic());
        let memory = (is_own || has_pointer).then_some(Resource::Memory);
        Effects::writing(memory.into_iter().chain([Resource::Library]))
    }

    fn local(&self, local: LocalId) -> Resource {
        match self.residence.in_memory(local) {
            Some(InMemory::Captured) => Resource::Captured(local),
            Some(_) => Resource::Local(local),
            None => Resource::Private(local),
        }
    }

    /// What a place is a part of. `None` if the expression is no place.
    fn resource(&self, mut place: ExprId) -> Option<Resource> {
        let body = self.body;
        loop {
            place = match body[place].kind {
                ExprKind::Local(local) => return Some(self.local(local)),
                ExprKind::Global(symbol) => {
                    return Some(Resource::Global(body.facts[symbol].linked()?.link.clone()));
                }
                ExprKind::Member { base, .. } => base,
                ExprKind::Index { pointer, .. } | ExprKind::Deref(pointer) => {
                    match body[pointer].kind {
                        ExprKind::AddressOf { place, .. } => place,
                        _ => return Some(Resource::Memory),
                    }
                }
                _ => return None,
            };
        }
    }
}
