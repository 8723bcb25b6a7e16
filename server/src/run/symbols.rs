//! What a linker sees of a file: the names that it defines, and the names that each of those uses.

use std::path::Path;

use glassc_backend::driver::{Emission, function_symbol};
use glassc_backend::emit::Binding;
use glassc_backend::queries::middle::checked_ir;
use glassc_hir::typed::{AddressBase, DatumKind, Object};
use glassc_hir::{
    Alias, BUILT_IN_FOLDER, Db, Dialect, Item, LinkAttributes, Linkage, Options, Unit,
    link_attributes,
};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Symbols {
    /// By the name in the assembly.
    pub(super) definitions: FxHashMap<String, Definition>,
    /// The names that the file has from the C library's headers.
    pub(super) from_library: FxHashSet<String>,
    /// The names that it uses, and that need not be defined.
    pub(super) weak_references: FxHashSet<String>,
    /// The constructors and destructors, which run though nothing calls them.
    pub(super) hooks: Vec<String>,
}

pub(super) struct Definition {
    pub(super) binding: Binding,
    pub(super) align: Option<u64>,
    /// A function with errors uses nothing.
    pub(super) uses: Vec<String>,
}

impl Symbols {
    pub(super) fn of(db: &dyn Db, unit: Unit) -> Self {
        let mut symbols = Self {
            from_library: library_names(db, unit),
            ..Self::default()
        };
        for item in glassc_hir::functions(db, unit) {
            symbols.add_function(db, item);
            for &nested in glassc_hir::nested_functions(db, item) {
                symbols.add_function(db, nested);
            }

            let body = glassc_hir::typeck(db, item);
            for object in &body.statics {
                symbols.add_object(db, unit, object);
            }
            for name in &body.weak_references {
                symbols.weak_references.insert(name.to_string());
            }
        }
        for object in glassc_hir::objects(db, unit) {
            symbols.add_object(db, unit, object);
        }
        for alias in glassc_hir::aliases(db, unit) {
            symbols.add_alias(db, unit, alias);
        }

        symbols.add_weak_references(db, unit);

        // As in its assembly, a whole SysY program exports only `main`.
        if unit.options(db).dialect == Dialect::SysY && symbols.exports("main") {
            for (name, definition) in &mut symbols.definitions {
                if name != "main" {
                    definition.binding = Binding::Local;
                }
            }
        }
        symbols
    }

    pub(super) fn binding(&self, name: &str) -> Option<Binding> {
        Some(self.definitions.get(name)?.binding)
    }

    /// Whether other files can use this file's definition of the name.
    pub(super) fn exports(&self, name: &str) -> bool {
        matches!(self.binding(name), Some(Binding::Global | Binding::Weak))
    }

    /// Adds the used names that are declared weak at file scope.
    fn add_weak_references(&mut self, db: &dyn Db, unit: Unit) {
        let definitions = self.definitions.values();
        let used: FxHashSet<_> = definitions
            .flat_map(|definition| &definition.uses)
            .collect();

        for name in used {
            if link_attributes(db, unit, &name.as_str().into()).is_weak {
                self.weak_references.insert(name.clone());
            }
        }
    }

    fn add_function(&mut self, db: &dyn Db, item: Item<'_>) {
        let symbol = function_symbol(db, item);
        let binding = match symbol.emission {
            // The copy for inlining serves only if no file has the real function.
            Emission::Never => Binding::Weak,
            _ => symbol.binding,
        };

        let globals = checked_ir(db, item)
            .iter()
            .flat_map(|function| function.globals.values());
        let named = globals.filter(|global| global.bytes.is_none());
        let uses = named.map(|global| global.name.to_string()).collect();
        let definition = Definition {
            binding,
            align: symbol.align,
            uses,
        };
        self.definitions.insert(symbol.link.to_string(), definition);

        let attributes = link_attributes(db, item.unit(db), &symbol.link);
        if attributes.constructor.is_some() || attributes.destructor.is_some() {
            self.hooks.push(symbol.link.to_string());
        }
    }

    fn add_alias(&mut self, db: &dyn Db, unit: Unit, alias: &Alias) {
        let definition = Definition {
            binding: binding(alias.linkage, &link_attributes(db, unit, &alias.link)),
            align: None,
            uses: vec![alias.target.to_string()],
        };
        self.definitions.insert(alias.link.to_string(), definition);
    }

    fn add_object(&mut self, db: &dyn Db, unit: Unit, object: &Object) {
        // A common variable gives way to another file's, as a weak one does.
        let mut attributes = link_attributes(db, unit, &object.link);
        attributes.is_weak |= glassc_hir::is_common(db, unit, &object.link);

        let uses = object.data.iter().filter_map(|datum| match &datum.kind {
            DatumKind::Address(address) if let AddressBase::Symbol(name) = &address.0 => {
                Some(name.to_string())
            }
            _ => None,
        });
        let definition = Definition {
            binding: binding(object.linkage, &attributes),
            align: attributes.align,
            uses: uses.collect(),
        };
        self.definitions.insert(object.link.to_string(), definition);
    }
}

fn binding(linkage: Linkage, attributes: &LinkAttributes) -> Binding {
    match linkage {
        Linkage::External if attributes.is_weak => Binding::Weak,
        Linkage::External => Binding::Global,
        _ => Binding::Local,
    }
}

pub(super) fn is_library_header(path: &Path, options: &Options) -> bool {
    let is_in_sysroot = options
        .sysroot
        .as_ref()
        .is_some_and(|root| path.starts_with(glassc_hir::real_path(root)));
    path.starts_with(BUILT_IN_FOLDER) || is_in_sysroot
}

/// The names that the C library's headers declare for the file.
fn library_names(db: &dyn Db, unit: Unit) -> FxHashSet<String> {
    let is_from_library = |item: &&Item<'_>| {
        if !item.in_header(db) {
            return false;
        }
        let header = item.span(db).header;
        header.is_some_and(|(header, _)| is_library_header(&header.path, unit.options(db)))
    };

    glassc_hir::items(db, unit)
        .iter()
        .filter(is_from_library)
        .flat_map(|&item| &glassc_hir::declared(db, item).symbols)
        .filter_map(|symbol| glassc_hir::linkage_of(db, unit, &symbol.name))
        .map(|linked| linked.link.to_string())
        .collect()
}
