//! What the passes on one function may ask about the rest of the file, and how the answers are worked out.
//!
//! Each function gives a small [`Summary`]. The call graph's strongly connected components, found by Tarjan's
//! algorithm, tell which functions are recursive and carry effects from callees to callers.

use std::borrow::Cow;
use std::sync::Arc;

use glassc_hir::Linkage;
use glassc_hir::typed::{AddressBase, Datum, DatumKind, Object};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::ir::{Callee, Function, Op};
use crate::opt::facts::alias::Aliases;
use crate::opt::facts::effects::{Effects, UNKNOWN};

/// A chain of inlined calls is cut here, which also bounds how deep the queries nest.
const DEEPEST_INLINING: u32 = 16;

/// Names are those of the assembly.
pub(crate) trait Program {
    fn function(&self, name: &SmolStr) -> Option<&FunctionFacts>;
    fn object(&self, name: &SmolStr) -> Option<&ObjectFacts>;
    /// The function in SSA form, unless it is large or recursive.
    fn inline_body(&self, name: &SmolStr) -> Option<&Function>;
}

/// For passes that are to depend on nothing but their own function.
pub(crate) struct Isolated;

impl Program for Isolated {
    fn function(&self, _: &SmolStr) -> Option<&FunctionFacts> {
        None
    }

    fn object(&self, _: &SmolStr) -> Option<&ObjectFacts> {
        None
    }

    fn inline_body(&self, _: &SmolStr) -> Option<&Function> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FunctionFacts {
    pub(crate) effects: Effects,
    pub(crate) is_recursive: bool,
    pub(crate) may_be_inlined: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ObjectFacts {
    pub(crate) size: u64,
    /// Whether a pointer to it may be had anywhere but from its name.
    pub(crate) escapes: bool,
    /// Its contents, if nothing ever changes them.
    pub(crate) constant: Option<Arc<[Datum]>>,
}

/// What the rest of the file needs to know of a function's body.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    name: SmolStr,
    /// Without those of its direct callees.
    effects: Effects,
    callees: Vec<SmolStr>,
    /// The names that it uses and the file does not define.
    imports: Vec<SmolStr>,
    escaping: Vec<SmolStr>,
    written: Vec<SmolStr>,
    statics: Vec<Object>,
    may_be_inlined: bool,
}

impl Summary {
    /// `function` has been through the early passes.
    pub(crate) fn new(function: &Function, statics: &[Object]) -> Self {
        let mut function = Cow::Borrowed(function);
        if function.calls_setjmp() {
            crate::opt::ssa::construct(function.to_mut());
        }
        let function = &*function;
        let aliases = Aliases::new(function, &Isolated);
        let (effects, written) = Effects::of_body(function, &aliases);
        let names = |wanted: &dyn Fn(_) -> bool| {
            let mut names: Vec<_> = function
                .globals
                .iter()
                .filter(|it| wanted(it.0))
                .map(|it| it.1.name.clone())
                .collect();
            names.sort_unstable();
            names
        };
        let callee = |op: &Op| {
            if let Op::Call(call) = op {
                Some(call.callee)
            } else {
                None
            }
        };
        let direct = |callee| {
            if let Callee::Direct(global) = callee {
                Some(global)
            } else {
                None
            }
        };
        let called: FxHashSet<_> = function
            .insts()
            .filter_map(|inst| callee(&inst.op).and_then(direct))
            .collect();
        Self {
            name: function.name.clone(),
            effects,
            callees: names(&|global| called.contains(&global)),
            imports: names(&|global| !function.globals[global].is_defined),
            escaping: names(&|global| {
                function.globals[global].bytes.is_none() && aliases.lets_escape(global)
            }),
            written: names(&|global| written.contains(&global)),
            statics: statics.to_vec(),
            may_be_inlined: true,
        }
    }

    pub(crate) fn forbid_inlining(&mut self) {
        self.may_be_inlined = false;
    }

    /// For a function whose callers may reach another body than this one.
    pub(crate) fn make_opaque(&mut self) {
        self.forbid_inlining();
        self.effects.include(&UNKNOWN);
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct FileFacts {
    pub(crate) functions: FxHashMap<SmolStr, FunctionFacts>,
    pub(crate) objects: FxHashMap<SmolStr, ObjectFacts>,
}

impl FileFacts {
    /// A SysY file with a `main` is the whole program, unless it declares things that SysY's library lacks.
    pub(crate) fn new(summaries: &[&Summary], objects: &[Object], is_sysy: bool) -> Self {
        let (mut facts, mut is_whole_program) = (
            Self::default(),
            is_sysy && summaries.iter().any(|it| it.name == "main"),
        );
        for name in summaries.iter().flat_map(|it| &it.imports) {
            match Effects::of_sysy_library(name).filter(|_| is_sysy) {
                Some(effects) => {
                    facts.functions.insert(
                        name.clone(),
                        FunctionFacts {
                            effects,
                            is_recursive: false,
                            may_be_inlined: false,
                        },
                    );
                }
                None => is_whole_program = false,
            }
        }
        facts.add_functions(summaries);

        let objects = objects
            .iter()
            .chain(summaries.iter().flat_map(|it| &it.statics));
        let mut escaping: FxHashSet<_> = summaries.iter().flat_map(|it| &it.escaping).collect();
        for datum in objects.clone().flat_map(|object| &object.data[..]) {
            if let DatumKind::Address(address) = &datum.kind
                && let AddressBase::Symbol(name) = &address.0
            {
                escaping.insert(name);
            }
        }
        let written: FxHashSet<_> = summaries.iter().flat_map(|it| &it.written).collect();
        for object in objects {
            let escapes = escaping.contains(&object.link)
                || (object.linkage == Linkage::External && !is_whole_program);
            let is_constant = object.ty.is_const() || !(escapes || written.contains(&object.link));
            let constant = is_constant.then(|| object.data.clone());
            facts.objects.insert(
                object.link.clone(),
                ObjectFacts {
                    size: object.size,
                    escapes,
                    constant,
                },
            );
        }
        facts
    }

    fn add_functions(&mut self, summaries: &[&Summary]) {
        let numbers: FxHashMap<_, _> = summaries
            .iter()
            .enumerate()
            .map(|(number, it)| (&it.name, number))
            .collect();
        let calls = |it: &&Summary| {
            it.callees
                .iter()
                .filter_map(|name| numbers.get(name).copied())
                .collect()
        };
        let edges: Vec<Vec<usize>> = summaries.iter().map(calls).collect();
        let mut depths = vec![0; summaries.len()];
        for component in components(&edges) {
            let (mut effects, first) = (Effects::default(), component[0]);
            for summary in component.iter().map(|&member| summaries[member]) {
                effects.include(&summary.effects);
                for name in &summary.callees {
                    match self.functions.get(name) {
                        Some(callee) => effects.include(&callee.effects),
                        None if numbers.contains_key(name) => {}
                        None => effects.include(&UNKNOWN),
                    }
                }
            }
            let is_recursive = component.len() > 1 || edges[first].contains(&first);
            let depth = 1 + edges[first]
                .iter()
                .map(|&callee| depths[callee])
                .max()
                .unwrap_or(0);
            let may_be_inlined =
                summaries[first].may_be_inlined && !is_recursive && depth <= DEEPEST_INLINING;
            for member in component {
                depths[member] = if may_be_inlined { depth } else { 0 };
                let facts = FunctionFacts {
                    effects: effects.clone(),
                    is_recursive,
                    may_be_inlined,
                };
                self.functions.insert(summaries[member].name.clone(), facts);
            }
        }
    }
}

/// The strongly connected components, each after all that it leads to.
fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    const DONE: usize = usize::MAX;
    // The lowest place on `open` that each vertex is known to reach.
    let mut lowest = vec![None; edges.len()];
    let (mut open, mut components) = (Vec::new(), Vec::new());
    for root in 0..edges.len() {
        let (mut path, mut next) = (Vec::new(), Some(root));
        loop {
            if let Some(vertex) = next.filter(|&vertex| lowest[vertex].is_none()) {
                lowest[vertex] = Some(open.len());
                path.push((vertex, open.len(), edges[vertex].iter()));
                open.push(vertex);
            }
            let Some((vertex, place, rest)) = path.last_mut() else {
                break;
            };
            next = rest.next().copied();
            if next.is_none() {
                lowest[*vertex] = edges[*vertex]
                    .iter()
                    .map(|&to| lowest[to])
                    .fold(lowest[*vertex], Ord::min);
                if lowest[*vertex] == Some(*place) {
                    open[*place..]
                        .iter()
                        .for_each(|&member| lowest[member] = Some(DONE));
                    components.push(open.split_off(*place));
                }
                path.pop();
            }
        }
    }
    components
}
