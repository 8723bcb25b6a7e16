//! The files of a program that is to run on the interpreter, with what each defines.

use glassc_backend::emit::Binding;
use glassc_backend::interpret::Module;
use glassc_backend::ir::Function;
use glassc_backend::queries::middle::checked_ir;
use glassc_hir::{Db, Unit, aliases, functions, link_attributes, objects, section_of, typeck};

use super::parts::Parts;
use super::symbols::Symbols;

/// A file of the program, which has no errors.
pub(crate) struct Source<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) unit: Unit,
    /// How messages call it.
    pub(crate) name: &'db str,
}

pub(super) struct File<'db> {
    pub(super) source: Source<'db>,
    pub(super) parts: Parts<'db>,
    /// The interpreter numbers the functions of all files in a row. This is this file's first.
    pub(super) first_function: usize,
    pub(super) symbols: Symbols,
}

impl File<'_> {
    /// The file as the interpreter's linker takes it.
    pub(super) fn module(&self) -> Module<'_> {
        self.module_with(&self.parts.functions)
    }

    /// The same, with other code for its functions.
    pub(super) fn module_with<'p>(&'p self, functions: &'p [&'p Function]) -> Module<'p> {
        let binding = |name: &str| self.symbols.binding(name).unwrap_or(Binding::Local);
        let mut module = Module::new(functions, &self.parts.objects, binding);
        module.set_machine(&self.source.unit.code_options(self.source.db).machine);

        for (name, definition) in &self.symbols.definitions {
            if let Some(align) = definition.align {
                module.align(name, align);
            }
        }
        for name in &self.symbols.weak_references {
            module.refer_weakly(name);
        }

        let Source { db, unit, .. } = self.source;
        for alias in aliases(db, unit) {
            module.define_alias(alias, binding(&alias.link));
        }
        for name in &self.symbols.hooks {
            module.add_hooks(name, &link_attributes(db, unit, &name.as_str().into()));
        }
        self.place_variables(&mut module);
        module
    }

    /// Tells the module of each variable that names a section.
    fn place_variables<'p>(&'p self, module: &mut Module<'p>) {
        let Source { db, unit, .. } = self.source;

        for item in functions(db, unit) {
            let body = typeck(db, item);
            for object in &body.statics {
                if let Some(section) = body.section_of(object) {
                    module.place(&object.link, section);
                }
            }
        }
        for object in objects(db, unit) {
            if let Some(section) = section_of(db, unit, &object.link) {
                module.place(&object.link, section);
            }
        }
    }
}

pub(super) struct Files<'db>(pub(super) Vec<File<'db>>);

impl<'db> Files<'db> {
    pub(super) fn gather(sources: impl IntoIterator<Item = Source<'db>>) -> Self {
        let mut files = Vec::new();
        let mut first_function = 0;
        for source in sources {
            let parts = Parts::gather(source.db, source.unit, checked_ir);
            let symbols = Symbols::of(source.db, source.unit);
            let count = parts.functions.len();
            files.push(File {
                source,
                parts,
                first_function,
                symbols,
            });
            first_function += count;
        }
        Self(files)
    }

    /// The file of the function with this number, and the function's position in its parts.
    pub(super) fn locate(&self, function: usize) -> (&File<'db>, usize) {
        let earlier_files = self
            .0
            .partition_point(|file| file.first_function <= function);
        let file = &self.0[earlier_files - 1];
        (file, function - file.first_function)
    }
}
