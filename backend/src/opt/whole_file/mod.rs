//! Interprocedural analysis: works out what the passes may ask about the rest of the file.
//!
//! 1. `summary` reduces each function to the little that others need to know of it. Most edits to a
//!    body leave its summary as it was, and then nothing here runs again.
//! 2. `call_graph` finds the recursive functions, and carries effects from callees to callers.
//! 3. `callers` counts the calls of each function.
//! 4. This file finds the variables whose addresses escape, and those that never change.

mod call_graph;
mod callers;
mod components;
mod summary;

use glassc_hir::Linkage;
use glassc_hir::typed::{AddressBase, DatumKind, Object};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use self::call_graph::CallGraph;
pub(crate) use self::summary::Summary;
use super::facts::effects::Effects;
use super::facts::program::{Callers, FunctionFacts, ObjectFacts};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct FileFacts {
    pub(crate) functions: FxHashMap<SmolStr, FunctionFacts>,
    pub(crate) objects: FxHashMap<SmolStr, ObjectFacts>,
}

impl FileFacts {
    /// `objects` are the variables that the file defines outside its functions.
    pub(crate) fn new(summaries: &[&Summary], objects: &[Object], is_sysy: bool) -> Self {
        let mut facts = Self::default();
        if is_sysy {
            facts.add_sysy_library(summaries);
        }

        // A SysY file with a `main` is the whole program, unless it uses what the library lacks.
        let is_whole_program = is_sysy
            && summaries.iter().any(|summary| summary.name == "main")
            && imports(summaries).all(|name| facts.functions.contains_key(name));

        CallGraph::new(summaries).add_facts(&mut facts.functions);

        let statics = summaries.iter().flat_map(|summary| &summary.statics);
        let in_data = objects
            .iter()
            .chain(statics)
            .flat_map(addresses_in_initializer);
        callers::add_facts(summaries, in_data, &mut facts.functions);

        facts.add_objects(summaries, objects, is_whole_program);
        facts
    }

    /// Notes that code which the compiler cannot read may use the variable or function `name`.
    pub(crate) fn expose(&mut self, name: &str) {
        if let Some(object) = self.objects.get_mut(name) {
            object.escapes = true;
            object.constant = None;
        }
        if let Some(function) = self.functions.get_mut(name) {
            function.callers.are_all_known = false;
        }
    }

    fn add_sysy_library(&mut self, summaries: &[&Summary]) {
        for name in imports(summaries) {
            if let Some(effects) = Effects::of_sysy_library(name) {
                let facts = FunctionFacts {
                    effects,
                    is_recursive: false,
                    may_be_inlined: false,
                    may_make_tail_calls: true,
                    is_declared_inline: false,
                    callers: Callers::default(),
                };
                self.functions.insert(name.clone(), facts);
            }
        }
    }

    fn add_objects(&mut self, summaries: &[&Summary], globals: &[Object], is_whole_program: bool) {
        let statics = summaries.iter().flat_map(|summary| &summary.statics);
        let objects = globals.iter().chain(statics);

        let mut escaping = FxHashSet::default();
        let mut written = FxHashSet::default();
        for summary in summaries {
            escaping.extend(&summary.escaping);
            written.extend(&summary.written);
        }
        escaping.extend(objects.clone().flat_map(addresses_in_initializer));

        for object in objects {
            let other_files_see_it = object.linkage == Linkage::External && !is_whole_program;
            let escapes = other_files_see_it || escaping.contains(&object.link);
            let may_be_written = escapes || written.contains(&object.link);
            let is_constant = object.ty.is_const() || !may_be_written;

            let facts = ObjectFacts {
                size: object.size,
                escapes,
                constant: is_constant.then(|| object.data.clone()),
            };
            self.objects.insert(object.link.clone(), facts);
        }
    }
}

/// The names that the file uses and does not define.
fn imports<'a>(summaries: &'a [&Summary]) -> impl Iterator<Item = &'a SmolStr> {
    summaries.iter().flat_map(|summary| &summary.imports)
}

/// For `int *p = &x;` this gives `x`.
fn addresses_in_initializer(object: &Object) -> impl Iterator<Item = &SmolStr> {
    object.data.iter().filter_map(|datum| {
        if let DatumKind::Address(address) = &datum.kind
            && let AddressBase::Symbol(name) = &address.0
        {
            Some(name)
        } else {
            None
        }
    })
}

#[cfg(test)]
mod tests {
    use glassc_hir::Target;

    use super::*;
    use crate::ir::parse_all;

    const FILE: &str = "
        function top() {
        B0:
          call @ping()
          return
        }
        function ping() {
        B0:
          call @pong()
          return
        }
        function pong() {
        B0:
          store [@count], 0
          call @ping()
          return
        }
        function get() -> i32 {
        B0:
          x = load [@count]
          return x
        }
        function spin() {
        B0:
          goto B1
        B1:
          goto B1
        }";

    fn facts_of(name: &str) -> FunctionFacts {
        let functions = parse_all(FILE, Target::Rv64).unwrap();
        let summaries: Vec<_> = functions
            .iter()
            .map(|function| Summary::new(function, &[]))
            .collect();
        let summaries: Vec<_> = summaries.iter().collect();

        FileFacts::new(&summaries, &[], false).functions[name].clone()
    }

    #[test]
    fn only_the_functions_on_a_cycle_are_recursive() {
        assert!(facts_of("ping").is_recursive);
        assert!(facts_of("pong").is_recursive);
        assert!(!facts_of("top").is_recursive);
    }

    #[test]
    fn a_caller_has_the_effects_of_its_callees() {
        let writes = facts_of("top").effects.writes;
        assert!(writes.has_name(&"count".into()));
        assert!(!writes.has_name(&"other".into()));
    }

    #[test]
    fn a_function_that_only_reads_is_pure_but_an_endless_loop_is_not() {
        assert!(facts_of("get").effects.is_pure());
        assert!(!facts_of("spin").effects.is_pure());
    }
}
