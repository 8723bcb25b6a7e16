//! Variables of static storage, each of which becomes an [`Object`] in the program's image.
//!
//! At file scope, a variable with no initialiser and no `extern` is a *tentative definition*
//! (C17 6.9.2). It makes an object full of zeros, which a later declaration may replace:
//!
//! ```c
//! int a[];            // tentative, and its type is not complete
//! extern int a[3];    // completes the type
//! int a[3] = {1};     // the definition
//! int a[3];           // changes nothing
//! ```

use std::sync::Arc;

use glassc_syntax::SyntaxKind::{ExternKw, StaticKw};

use super::Declared;
use super::variables::CompleteBy;
use crate::check::Checker;
use crate::file_scope::{Effect, Variable};
use crate::symbol::Namespace;
use crate::typed::{Datum, Object};
use crate::{Code, Length, Linkage, Linked, NodeId, Role, SymbolId, SymbolKind, TyKind};

impl Checker<'_> {
    /// A variable at file scope, or an `extern` one in a block.
    pub(super) fn linked_variable(&mut self, mut declared: Declared) {
        let initializer = declared.syntax.initializer.as_ref();
        if let Some(initializer) = initializer
            && !self.at_file_scope()
        {
            let message = "an `extern` variable inside a function takes no initialiser";
            self.report(Code::BadInitializer, initializer.node(), message);
        }

        let is_extern = declared.specified.storage == Some(ExternKw);
        // C has no `static extern`, so a `static` alias looks like a tentative definition.
        let is_static_alias =
            declared.specified.storage == Some(StaticKw) && declared.attributes.alias.is_some();
        let has_no_object = (is_extern || is_static_alias) && initializer.is_none();

        let mut role = Role::Declaration;
        if self.at_file_scope() && !has_no_object {
            let complete_by = if self.is_sysy() {
                CompleteBy::Declaration
            } else {
                CompleteBy::EndOfFile
            };
            declared.ty = self.storable_type(&declared, complete_by);
            role = Role::Definition;
        }
        let id = self.declare_linked(&declared, role);

        if self.makes_object(&declared, role) {
            self.define_global(&declared, id);
        } else if let Some(initializer) = initializer {
            // It is checked only for its own errors and names.
            self.initializer(&declared.ty, initializer);
        }
    }

    /// Whether a declaration makes the variable's object, or makes it anew.
    fn makes_object(&self, declared: &Declared, role: Role) -> bool {
        if !self.at_file_scope() {
            return false;
        }

        let name = &declared.name.name;
        match self.file.as_ref().and_then(|file| file.definition(name)) {
            // Even a mere declaration may complete the type of a tentative definition.
            Some(earlier) => earlier.is_tentative,
            None => role == Role::Definition,
        }
    }

    /// Adds the variable to the file's objects, in the place of its tentative definition if any.
    fn define_global(&mut self, declared: &Declared, id: SymbolId) {
        let name = &declared.name.name;
        let object = self.static_object(declared, id);

        let section = self
            .file
            .as_ref()
            .and_then(|file| file.section(&object.link));
        if let Some(section) = section.cloned() {
            self.check_contents(&object, &section);
        }

        // The initialiser may have given the symbol a length or a value.
        if self.resolve(Namespace::Ordinary, name) == Some(id) {
            self.bind(Namespace::Ordinary, id);
        }

        let Some(file) = &mut self.file else { return };
        file.apply(Effect::DefineVariable(Box::new(Variable {
            name: name.clone(),
            object,
            is_tentative: !declared.has_initializer(),
        })));
    }

    /// A `static` variable inside a function.
    pub(super) fn static_local(&mut self, declared: Declared) {
        let mut ty = self.storable_type(&declared, CompleteBy::Declaration);
        if ty.has_variable_size() {
            let message = "the size of a `static` array must be a constant";
            ty = self.bad_type(Code::NotConstant, declared.name.node, message);
        }

        let kind = SymbolKind::Object(self.private_link(&declared.name.name));
        let id = self.define(declared.name, self.declared_symbol(&declared, kind, ty));

        let object = self.static_object(&declared, id);
        self.record_private_link(&declared, &object);
        self.body.statics.push(object);
    }

    /// A name in the assembly for an object that has no linkage, such as `count.main.0`.
    pub(crate) fn private_link(&mut self, name: &str) -> Linked {
        let owner = match &self.file {
            Some(file) => file.position().to_string(),
            None => self.item.name(self.db).to_string(),
        };
        let link = format!("{name}.{owner}.{}", self.next_number());

        Linked {
            linkage: Linkage::None,
            is_defined: true,
            ..Linked::external(link.into())
        }
    }

    /// Checks the initialiser of the symbol `id`, and makes its object.
    fn static_object(&mut self, declared: &Declared, id: SymbolId) -> Object {
        let align = declared.attributes.align;
        let node = declared.name.node;
        let Some(written) = &declared.syntax.initializer else {
            return self.object(id, Arc::default(), align, node);
        };

        self.as_static_initializer(|this| {
            let initialized = this.initialize(declared, id, written);
            let needed_as = Some("the initialiser of a global or `static` variable");
            let data = this.constant_contents(id, &initialized.initializer, needed_as);

            let mut object = this.object(id, data.unwrap_or_default(), align, node);
            object.size += initialized.tail;
            object
        })
    }

    /// Runs `check` with the rules for the initialiser of a static object.
    pub(super) fn as_static_initializer<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_static_initializer, true);
        let result = self.folding_const(check);
        self.in_static_initializer = outer;
        result
    }

    /// The object of the symbol `id`. `align` is what an attribute asks for.
    pub(crate) fn object(
        &self,
        id: SymbolId,
        data: Arc<[Datum]>,
        align: Option<u64>,
        node: NodeId,
    ) -> Object {
        let symbol = self.symbol(id);
        let Linked { link, linkage, .. } = match symbol.linked() {
            Some(linked) => linked.clone(),
            None => Linked::external(symbol.name.clone()),
        };

        let size = match symbol.ty.kind() {
            // An array whose size is never given has one element.
            TyKind::Array(element, Length::Unknown) => element.size(),
            _ => symbol.ty.size(),
        };

        Object {
            link,
            linkage,
            ty: symbol.ty.clone(),
            size: size.unwrap_or(0),
            align: symbol.ty.align().max(align.unwrap_or(1)),
            data,
            place: self.place(node),
        }
    }

    /// At the end of the file, gives a tentative definition the type that has been defined since.
    pub(crate) fn complete_object(&mut self, object: &mut Object) {
        let node = object.place.node;
        let ty = self.completed(&object.ty);
        if ty.is_array() {
            return;
        }

        object.ty = if ty.is_complete() {
            self.within_size_limit(&ty, node)
        } else {
            let message = format!(
                "`{}` has the type `{ty}`, which is never defined",
                object.link
            );
            self.bad_type(Code::IncompleteType, node, message)
        };
        object.size = object.ty.size().unwrap_or(0);
        object.align = object.align.max(object.ty.align());
    }
}
