//! Links a program: finds what `main` can reach, and what each name means.
//!
//! It is a worklist algorithm. At first only `main` is wanted. Making a symbol, by decoding a
//! function or reading an initialiser, adds the names that it uses to the list. A name means the
//! program's own definition if there is one, and otherwise the library's.
//!
//! The constructors and destructors are wanted as `main` is. As with GNU ld, `__start_hooks` and
//! `__stop_hooks` are the two ends of the section `hooks`.

use std::sync::Arc;

use glassc_hir::Target;
use glassc_hir::typed::{AddressBase, Datum, DatumKind, Object};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::code::Pc;
use super::data::Data;
use super::decode::decode;
use super::fault::Site;
use super::library::RealLibrary;
use super::library::{self, Export};
use super::module::{Definition, Hook, Module, resolve};
use super::peek::peeks;
use super::program::{Bound, Program, Section, Symbol};
use crate::emit::Binding;
use crate::ir::{Function, GlobalInfo};

/// A name that neither the program nor the interpreter's library defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    pub name: SmolStr,
    /// Its first use, or the first use of the variable whose initialiser names it. `main` itself
    /// has none.
    pub site: Option<Site>,
}

impl Program {
    /// Links one file. A [`Site`] counts positions in `functions`. `objects` includes the `static`
    /// variables inside them.
    pub fn link(functions: &[&Function], objects: &[&Object]) -> Result<Self, Vec<Missing>> {
        Self::link_modules(&[Module::new(functions, objects, |_| Binding::Global)])
    }

    /// Links several files. A [`Site`] counts positions in the functions of all of them, one file
    /// after another.
    pub fn link_modules(modules: &[Module<'_>]) -> Result<Self, Vec<Missing>> {
        match Linker::starting_at_main(modules) {
            Some(linker) => linker.link(),
            None => Err(vec![Missing {
                name: "main".into(),
                site: None,
            }]),
        }
    }
}

/// Uses with equal keys share a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'p> {
    Name {
        name: &'p str,
        /// The module that defines it, if one does.
        definer: Option<usize>,
    },
    Literal(&'p Arc<[u8]>),
    Absent,
}

/// A symbol that is needed, and its first use.
#[derive(Clone, Copy)]
struct Wanted<'p> {
    key: Key<'p>,
    site: Option<Site>,
}

struct Linker<'p> {
    program: Program,
    modules: &'p [Module<'p>],
    /// The module whose definition is being linked.
    user: usize,
    /// The worklist. A position in it is also a position among the program's symbols.
    wanted: Vec<Wanted<'p>>,
    positions: FxHashMap<Key<'p>, u32>,
}

impl<'p> Linker<'p> {
    /// `None` if no module defines a function `main`.
    fn starting_at_main(modules: &'p [Module<'p>]) -> Option<Self> {
        let user = (0..modules.len()).find_map(|user| resolve(modules, user, "main"))?;
        let Definition::Function(_, main) = modules[user].definition("main")? else {
            return None;
        };

        let library = if main.target == Target::Rv32 || modules[user].is_for_bare_metal {
            RealLibrary::Picolibc
        } else {
            RealLibrary::Glibc
        };

        let mut linker = Self {
            program: Program::empty(main.target, library),
            modules,
            user,
            wanted: Vec::new(),
            positions: FxHashMap::default(),
        };
        linker.want_name("main", None);
        linker.program.constructors = linker.want_hooks(|module| &module.constructors);
        linker.program.destructors = linker.want_hooks(|module| &module.destructors);
        Some(linker)
    }

    /// The positions of the hooks of all modules, by their priorities.
    fn want_hooks(&mut self, hooks_of: for<'m> fn(&'m Module<'p>) -> &'m [Hook<'p>]) -> Vec<u32> {
        let mut hooks = Vec::new();
        for (definer, module) in self.modules.iter().enumerate() {
            hooks.extend(hooks_of(module).iter().map(|&hook| (definer, hook)));
        }
        hooks.sort_by_key(|(_, hook)| hook.priority);

        let mut positions = Vec::new();
        for (definer, hook) in hooks {
            self.user = definer;
            positions.push(self.want_name(hook.name, None));
        }
        positions
    }

    fn link(mut self) -> Result<Program, Vec<Missing>> {
        let mut missing = Vec::new();
        let mut next = 0;
        while let Some(&wanted) = self.wanted.get(next) {
            match self.make_symbol(wanted) {
                Ok(symbol) => self.program.symbols.push(symbol),
                Err(name) => missing.push(name),
            }
            next += 1;
        }

        if missing.is_empty() {
            Ok(self.program)
        } else {
            Err(missing)
        }
    }

    /// This may add to the worklist.
    fn make_symbol(&mut self, Wanted { key, site }: Wanted<'p>) -> Result<Symbol, Missing> {
        let (name, definer) = match key {
            Key::Literal(bytes) => return Ok(Symbol::Literal(bytes.clone())),
            Key::Absent => return Ok(Symbol::Absent),
            Key::Name { name, definer } => (name, definer),
        };

        if let Some(definer) = definer
            && let Some(definition) = self.modules[definer].definition(name)
        {
            self.user = definer;
            return Ok(match definition {
                Definition::Function(position, function) => self.routine(position, function),
                Definition::Object(object) => self.variable(object.into(), &object.data, site),
                Definition::Data(data) => self.variable(data.clone(), &data.parts, site),
                Definition::Alias(_) => unreachable!("an alias is wanted as its target"),
            });
        }
        if let Some(bound) = self.section_bound(name, site) {
            return Ok(bound);
        }

        match library::find(name) {
            Some(Export::Function(builtin)) => Ok(Symbol::Builtin(builtin)),
            Some(Export::Stream(stream)) => Ok(Symbol::Stream(stream)),
            None => Err(Missing {
                name: name.into(),
                site,
            }),
        }
    }

    /// `position` counts the functions of the module that is being linked.
    fn routine(&mut self, position: usize, function: &'p Function) -> Symbol {
        let earlier_modules = self.modules[..self.user].iter();
        let earlier_functions: usize = earlier_modules.map(Module::function_count).sum();
        let position = earlier_functions + position;

        for origin in peeks(function) {
            self.program.peeks.insert(Site {
                function: position,
                origin,
            });
        }

        let start = self.program.code.len() as Pc;
        let mut symbol_of = |global, site| self.want_global(global, site);
        let decoded = decode(function, position, start, &mut symbol_of);
        self.program.code.extend(decoded.code);
        self.program.sites.extend(decoded.sites);
        Symbol::Routine(decoded.routine)
    }

    /// `parts` are those of `data`, but live as long as the modules.
    fn variable(&mut self, data: Data, parts: &'p [Datum], site: Option<Site>) -> Symbol {
        let mut pointees = Vec::new();
        for datum in parts {
            if let DatumKind::Address(address) = &datum.kind {
                pointees.push(match &address.0 {
                    AddressBase::Symbol(name) => self.want_name(name, site),
                    AddressBase::String(bytes) => self.want(Key::Literal(bytes), site),
                });
            }
        }

        Symbol::Variable { data, pointees }
    }

    fn want_global(&mut self, global: &'p GlobalInfo, site: Site) -> u32 {
        match &global.bytes {
            Some(bytes) => self.want(Key::Literal(bytes), Some(site)),
            None => self.want_name(&global.name, Some(site)),
        }
    }

    /// `__start_NAME` or `__stop_NAME`, if some variable is in the section `NAME`.
    fn section_bound(&mut self, name: &'p str, site: Option<Site>) -> Option<Symbol> {
        let (bound, section) = self.bound_named(name)?;
        let sections = &self.program.sections;
        if let Some(known) = sections.iter().position(|known| known.name == section) {
            return Some(Symbol::Bound(known, bound));
        }

        let mut members = Vec::new();
        for (definer, module) in self.modules.iter().enumerate() {
            for placed in module
                .placed
                .iter()
                .filter(|placed| placed.section == section)
            {
                members.push(self.want_definition(placed.name, Some(definer), site) as usize);
            }
        }

        let name = section.into();
        self.program.sections.push(Section { name, members });
        Some(Symbol::Bound(self.program.sections.len() - 1, bound))
    }

    fn bound_named(&self, name: &'p str) -> Option<(Bound, &'p str)> {
        let (bound, section) = match name.strip_prefix("__start_") {
            Some(section) => (Bound::Start, section),
            None => (Bound::Stop, name.strip_prefix("__stop_")?),
        };

        let mut placed = self.modules.iter().flat_map(|module| &module.placed);
        let exists = placed.any(|placed| placed.section == section);
        exists.then_some((bound, section))
    }

    fn want_name(&mut self, mut name: &'p str, site: Option<Site>) -> u32 {
        let mut definer = resolve(self.modules, self.user, name);
        let mut is_weak = self.modules[self.user].refers_weakly(name);

        // The target of a weak reference may be an alias in another file, but that is the end.
        while let Some(module) = definer
            && let Some(Definition::Alias(alias)) = self.modules[module].definition(name)
        {
            name = &alias.target;
            is_weak = alias.is_weak_reference;
            if alias.is_weak_reference {
                definer = resolve(self.modules, module, name);
            }
        }

        let is_provided = || library::find(name).is_some() || self.bound_named(name).is_some();
        if definer.is_none() && is_weak && !is_provided() {
            return self.want(Key::Absent, site);
        }
        self.want_definition(name, definer, site)
    }

    fn want_definition(
        &mut self,
        name: &'p str,
        definer: Option<usize>,
        site: Option<Site>,
    ) -> u32 {
        let position = self.want(Key::Name { name, definer }, site);
        if let Some(definer) = definer
            && let Some(align) = self.modules[definer].alignment(name)
        {
            self.program.alignments.insert(position as usize, align);
        }
        position
    }

    /// The position of a symbol. A new one is added to the worklist.
    fn want(&mut self, key: Key<'p>, site: Option<Site>) -> u32 {
        *self.positions.entry(key).or_insert_with(|| {
            self.wanted.push(Wanted { key, site });
            self.wanted.len() as u32 - 1
        })
    }
}
