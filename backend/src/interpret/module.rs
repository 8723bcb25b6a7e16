//! The files of a program, and which definition a name means in each.

use glassc_hir::Machine;
use glassc_hir::typed::Object;
use glassc_hir::{Alias, LinkAttributes};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::data::Data;
use crate::emit::Binding;
use crate::ir::Function;

/// What one file defines.
pub struct Module<'p> {
    functions: &'p [&'p Function],
    definitions: FxHashMap<&'p str, Entry<'p>>,
    weak_references: FxHashSet<SmolStr>,
    pub(super) is_for_bare_metal: bool,
    pub(super) constructors: Vec<Hook<'p>>,
    pub(super) destructors: Vec<Hook<'p>>,
    /// The variables that name a section, in order.
    pub(super) placed: Vec<Placed<'p>>,
}

/// A function that runs before or after `main`.
#[derive(Clone, Copy)]
pub(super) struct Hook<'p> {
    pub(super) name: &'p str,
    pub(super) priority: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Placed<'p> {
    pub(super) name: &'p str,
    pub(super) section: &'p str,
}

#[derive(Clone, Copy)]
struct Entry<'p> {
    definition: Definition<'p>,
    binding: Binding,
    align: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) enum Definition<'p> {
    /// With its position among the functions of its file.
    Function(usize, &'p Function),
    Object(&'p Object),
    /// A variable that does not come from C.
    Data(&'p Data),
    Alias(&'p Alias),
}

impl<'p> Module<'p> {
    /// `objects` includes the `static` variables inside the functions. `binding` is asked about
    /// the name of each definition.
    pub fn new(
        functions: &'p [&'p Function],
        objects: &[&'p Object],
        binding: impl Fn(&str) -> Binding,
    ) -> Self {
        let mut definitions = FxHashMap::default();
        let mut define = |name: &'p str, definition| {
            let entry = Entry {
                definition,
                binding: binding(name),
                align: None,
            };
            definitions.insert(name, entry);
        };

        for &object in objects {
            define(&object.link, Definition::Object(object));
        }
        for (position, &function) in functions.iter().enumerate() {
            define(&function.name, Definition::Function(position, function));
        }

        Self {
            functions,
            definitions,
            weak_references: FxHashSet::default(),
            is_for_bare_metal: false,
            constructors: Vec::new(),
            destructors: Vec::new(),
            placed: Vec::new(),
        }
    }

    pub(crate) fn define_data(&mut self, data: &'p Data) {
        let entry = Entry {
            definition: Definition::Data(data),
            binding: Binding::Global,
            align: None,
        };
        self.definitions.insert(&data.link, entry);
    }

    pub fn define_alias(&mut self, alias: &'p Alias, binding: Binding) {
        let entry = Entry {
            definition: Definition::Alias(alias),
            binding,
            align: None,
        };
        self.definitions.insert(&alias.link, entry);
    }

    /// Has a function of this file run before or after `main`, if its attributes say so.
    pub fn add_hooks(&mut self, name: &'p str, attributes: &LinkAttributes) {
        let hook = |priority| Hook { name, priority };
        self.constructors.extend(attributes.constructor.map(hook));
        self.destructors.extend(attributes.destructor.map(hook));
    }

    /// Puts a variable of this file at the end of a section.
    pub fn place(&mut self, name: &'p str, section: &'p str) {
        self.placed.push(Placed { name, section });
    }

    /// Says which machine the file is for. That of `main` decides how the C library behaves.
    pub fn set_machine(&mut self, machine: &Machine) {
        self.is_for_bare_metal = machine.is_bare_metal();
    }

    /// Says that the file uses the name weakly: if nothing defines it, its address is 0.
    pub fn refer_weakly(&mut self, name: &str) {
        self.weak_references.insert(name.into());
    }

    /// Puts a function or a variable of this file at a multiple of `align`.
    pub fn align(&mut self, name: &str, align: u64) {
        if let Some(entry) = self.definitions.get_mut(name) {
            entry.align = Some(align);
        }
    }

    pub(super) fn refers_weakly(&self, name: &str) -> bool {
        self.weak_references.contains(name)
    }

    pub(super) fn alignment(&self, name: &str) -> Option<u64> {
        self.definitions.get(name)?.align
    }

    pub(super) fn function_count(&self) -> usize {
        self.functions.len()
    }

    pub(super) fn definition(&self, name: &str) -> Option<Definition<'p>> {
        Some(self.definitions.get(name)?.definition)
    }

    fn binding(&self, name: &str) -> Option<Binding> {
        Some(self.definitions.get(name)?.binding)
    }
}

/// Which module's definition a name means in the module `user`: its own `static` one, or else the
/// first global one, or else the first weak one.
pub(super) fn resolve(modules: &[Module<'_>], user: usize, name: &str) -> Option<usize> {
    if modules.get(user)?.binding(name) == Some(Binding::Local) {
        return Some(user);
    }

    let first = |binding| {
        modules
            .iter()
            .position(|module| module.binding(name) == Some(binding))
    };
    first(Binding::Global).or_else(|| first(Binding::Weak))
}
