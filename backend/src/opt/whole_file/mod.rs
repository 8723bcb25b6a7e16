//! Interprocedural analysis: works out what the passes may ask about the rest of the file.
//!
//! 1. `summary` reduces each function to the little that others need to know of it. Most edits to a
//!    body leave its summary as it was, and then nothing here runs again.
//! 2. `call_graph` finds the recursive functions, and carries effects from callees to callers.
//! 3. `callers` counts the calls of each function, and `arguments` finds the constants that they pass.
//! 4. `loans` finds the pointers that callees only read through.
//! 5. This file finds the variables whose addresses escape, and those that never change.

mod arguments;
mod call_graph;
mod callers;
mod components;
mod loans;
mod summary;

use glassc_hir::typed::{AddressBase, DatumKind, Object};
use glassc_hir::{CodeOptions, Dialect, Linkage};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use self::call_graph::CallGraph;
use self::loans::Readers;
pub(crate) use self::summary::Summary;
use super::facts::effects::Effects;
use super::facts::library::LibraryFunction;
use super::facts::program::{FunctionFacts, ObjectFacts};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct FileFacts {
    pub(crate) functions: FxHashMap<SmolStr, FunctionFacts>,
    pub(crate) objects: FxHashMap<SmolStr, ObjectFacts>,
}

/// What a file has beside its functions.
pub(crate) struct Surroundings<'a> {
    /// The variables that it defines outside its functions.
    pub(crate) objects: &'a [Object],
    /// The variables and functions that code which the compiler cannot read may use.
    pub(crate) exposed: FxHashSet<&'a str>,
    pub(crate) dialect: Dialect,
    pub(crate) options: &'a CodeOptions,
}

#[cfg(test)]
impl Surroundings<'_> {
    /// Those of a C file that has only functions.
    pub(crate) fn none() -> Self {
        Self {
            objects: &[],
            exposed: FxHashSet::default(),
            dialect: Dialect::C,
            options: CodeOptions::of(glassc_hir::Target::Rv64),
        }
    }
}

impl FileFacts {
    pub(crate) fn new<'a>(summaries: &[&'a Summary], mut file: Surroundings<'a>) -> Self {
        let mut facts = Self::default();
        facts.add_library(summaries, &file);

        // A SysY file with a `main` is the whole program, unless it uses what the library lacks.
        let is_whole_program = file.dialect == Dialect::SysY
            && summaries.iter().any(|summary| summary.name == "main")
            && imports(summaries).all(|name| facts.functions.contains_key(name));

        let statics = summaries.iter().flat_map(|summary| &summary.statics);
        let objects: Vec<_> = file.objects.iter().chain(statics).collect();
        let in_data = objects.iter().copied().flat_map(addresses_in_initializer);
        let in_data: Vec<_> = in_data.map(SmolStr::as_str).collect();
        let unreadable = file.exposed.clone();
        file.exposed.extend(in_data);

        CallGraph::new(summaries).add_facts(&mut facts.functions);
        callers::add_facts(summaries, &file.exposed, &mut facts.functions);

        let reach = Reach::new(summaries, &facts.functions, file.exposed);
        for object in objects {
            let other_files_see_it = object.linkage == Linkage::External && !is_whole_program;
            let name = object.link.as_str();
            let may_be_written = other_files_see_it || reach.written.contains(name);
            let is_constant =
                (object.ty.is_const() || !may_be_written) && !unreadable.contains(name);

            let known = ObjectFacts {
                size: object.size,
                align: object.align,
                escapes: other_files_see_it || reach.escaping.contains(name),
                constant: is_constant.then(|| object.data.clone()),
            };
            facts.objects.insert(object.link.clone(), known);
        }
        facts
    }

    fn add_library(&mut self, summaries: &[&Summary], file: &Surroundings<'_>) {
        for name in imports(summaries) {
            let is_c = file.dialect != Dialect::SysY;
            let library = LibraryFunction::named(name)
                .filter(|_| is_c && file.options.knows_library_function(name));
            let effects = if is_c {
                library.map(LibraryFunction::effects)
            } else {
                Effects::of_sysy_library(name)
            };

            if let Some(effects) = effects {
                let facts = FunctionFacts {
                    effects,
                    library,
                    may_make_tail_calls: true,
                    ..FunctionFacts::default()
                };
                self.functions.insert(name.clone(), facts);
            }
        }
    }
}

/// What the file's code may do to its variables.
struct Reach<'a> {
    /// Those that a pointer may lead to.
    escaping: FxHashSet<&'a str>,
    written: FxHashSet<&'a str>,
}

impl<'a> Reach<'a> {
    fn new(
        summaries: &[&'a Summary],
        functions: &FxHashMap<SmolStr, FunctionFacts>,
        exposed: FxHashSet<&'a str>,
    ) -> Self {
        let readers = Readers::find(summaries, functions);
        let mut escaping = exposed.clone();
        let mut written = exposed;

        for summary in summaries {
            written.extend(summary.written.iter().map(SmolStr::as_str));

            for (name, loan) in &summary.escaping {
                escaping.insert(name);
                if !readers.only_read(loan) {
                    written.insert(name);
                }
            }
        }
        Self { escaping, written }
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

        FileFacts::new(&summaries, Surroundings::none()).functions[name].clone()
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
