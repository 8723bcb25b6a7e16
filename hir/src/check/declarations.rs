//! Declarations of variables, functions and typedefs, with C's rules of linkage and definition.

use std::sync::Arc;

use glassc_syntax::SyntaxKind::{AutoKw, ExternKw, RegisterKw, StaticKw, TypedefKw};

use super::Checker;
use super::attributes::Attributes;
use super::initializers::Initialized;
use super::types::Specified;
use crate::file_scope::{Definition, last_meaning, lookup};
use crate::surface::{self, Declaration, Derivation, Ident, InitDeclarator};
use crate::symbol::Namespace;
use crate::typed::{Datum, Initializer, Object, Stmt, StmtKind};
use crate::{
    Code, Length, Linkage, Linked, NodeId, Role, Symbol, SymbolId, SymbolKind, Ty, TyKind,
};

/// The largest variable. Code reaches its data and its frame with 32-bit offsets.
const MAX_OBJECT_BYTES: u64 = (1 << 31) - (1 << 20);

/// One name of a declaration.
pub(super) struct Declared<'s> {
    pub(super) name: &'s Ident,
    pub(super) ty: Ty,
    pub(super) specified: &'s Specified,
    pub(super) attributes: Attributes,
    pub(super) syntax: &'s InitDeclarator,
}

impl Checker<'_> {
    pub(super) fn declaration(
        &mut self,
        declaration: &Declaration,
        node: NodeId,
        out: &mut Vec<Stmt>,
    ) {
        if declaration.is_only_attributes() {
            self.attributes(&declaration.specifiers.attributes, Attributes::default());
            return;
        }

        let subject = declaration
            .declarators
            .first()
            .map_or(node, |first| first.declarator.node);
        let specified = self.specifiers(
            &declaration.specifiers,
            subject,
            declaration.declarators.is_empty(),
        );
        if declaration.declarators.is_empty() && declaration.specifiers.types.is_empty() {
            self.strict(
                Code::BadDeclaration,
                node,
                "this declaration declares no name",
            );
        }
        if declaration.declarators.is_empty() {
            self.pending.clear();
        }
        for syntax in &declaration.declarators {
            let (ty, attributes) =
                self.declared_type(&specified, &syntax.declarator, &syntax.attributes);
            out.extend(self.pending.drain(..).map(|store| Stmt {
                kind: StmtKind::Expr(store),
                node,
            }));
            let Some(name) = &syntax.declarator.name else {
                continue;
            };
            let it = Declared {
                name,
                ty,
                specified: &specified,
                attributes,
                syntax,
            };
            let is_function = it.ty.signature().is_some();
            if let Some(initializer) = syntax
                .initializer
                .as_ref()
                .filter(|_| is_function || specified.storage == Some(TypedefKw))
            {
                self.report(
                    Code::BadInitializer,
                    initializer.node(),
                    format!(
                        "`{}` is not a variable, so it takes no initialiser",
                        name.name
                    ),
                );
            }
            match specified.storage {
                Some(TypedefKw) => self.typedef(it),
                _ if is_function => self.prototype(it),
                Some(ExternKw) => self.linked_variable(it),
                _ if self.at_file_scope() => self.linked_variable(it),
                Some(StaticKw) => self.static_local(it),
                _ => self.local(it, out),
            }
        }
    }

    fn typedef(
        &mut self,
        Declared {
            name,
            ty,
            attributes,
            ..
        }: Declared,
    ) {
        let ty = attributes
            .align
            .map_or(ty.clone(), |align| ty.aligned(align));
        match self.in_this_scope(Namespace::Ordinary, &name.name) {
            Some(id)
                if self.symbol(id).kind == SymbolKind::Typedef
                    && self.symbol(id).ty.is_same_as(&ty) =>
            {
                self.mention(name.node, id, Role::Declaration);
            }
            _ => _ = self.define(name, self.new_symbol(name, SymbolKind::Typedef, ty)),
        }
    }

    fn prototype(&mut self, it: Declared) {
        if !self.at_file_scope() && it.specified.storage == Some(StaticKw) {
            self.report(
                Code::BadDeclaration,
                it.specified.node,
                "a function declared inside another cannot be `static`",
            );
        }
        if let Some(Derivation::Function(list)) = it.syntax.declarator.steps.last()
            && list
                .parameters
                .first()
                .is_some_and(surface::Parameter::is_bare_name)
            && !self.is_sysy()
        {
            self.strict(
                Code::BadDeclaration,
                list.node,
                "these parameters have no types",
            );
        }
        self.declare_linked(&it, Role::Declaration);
    }

    /// Declares a function or a variable that has linkage, and merges it with its earlier declarations.
    pub(super) fn declare_linked(&mut self, it: &Declared, role: Role) -> SymbolId {
        let Declared {
            name, specified, ..
        } = *it;
        let is_function = it.ty.signature().is_some();
        if matches!(specified.storage, Some(AutoKw | RegisterKw)) {
            self.report(
                Code::BadDeclaration,
                specified.node,
                "`auto` and `register` apply only to local variables",
            );
        }
        if it.ty.is_variably_modified() {
            let message = format!(
                "`{}` is not a local variable, so its type cannot have a variable length",
                name.name
            );
            self.report(Code::NotConstant, name.node, message);
        }
        let label = it
            .syntax
            .asm_label
            .as_ref()
            .and_then(|label| self.asm_label(label));
        let linked = Linked {
            link: label.clone().unwrap_or(name.name.clone()),
            linkage: if specified.storage == Some(StaticKw) {
                Linkage::Internal
            } else {
                Linkage::External
            },
            is_defined: role == Role::Definition,
            never_returns: it.attributes.never_returns
                || (role != Role::Definition && super::builtins::never_returns(&name.name)),
            is_inline: Self::is_inline_only(it),
        };
        let kind = if is_function {
            SymbolKind::Function(linked)
        } else {
            SymbolKind::Object(linked)
        };
        let mut symbol = Symbol {
            may_be_unused: it.attributes.may_be_unused,
            ..self.new_symbol(name, kind, it.ty.clone())
        };

        let earlier = self.earlier_declaration(name);
        let clash = earlier.filter(|&earlier| self.clashes(it, role, earlier));
        if let Some(old) = earlier
            .filter(|_| clash.is_none())
            .map(|id| self.symbol(id).clone())
        {
            merge(&mut symbol, &old, label.is_some());
        }
        if let Some(linked) = symbol.linked() {
            self.record_link(it, linked, role);
        }
        let id = self.add_symbol(symbol);
        self.mention(name.node, id, role);
        match clash {
            Some(earlier) => self.bind_after_clash(id, earlier),
            None => self.bind(Namespace::Ordinary, id),
        }
        id
    }

    fn earlier_declaration(&mut self, name: &Ident) -> Option<SymbolId> {
        if let Some(id) = self.in_this_scope(Namespace::Ordinary, &name.name) {
            return Some(id);
        }
        let has_linkage = |symbol: &Symbol| {
            symbol
                .linked()
                .is_some_and(|linked| linked.linkage != Linkage::None)
        };
        if let Some(id) = self
            .resolve(Namespace::Ordinary, &name.name)
            .filter(|&id| has_linkage(self.symbol(id)))
        {
            return Some(id);
        }
        // A local may hide it, or the file may declare it further down.
        let anywhere = self
            .file
            .is_none()
            .then(|| last_meaning(self.db, self.item.unit(self.db), name.name.clone()).clone());
        let symbol = anywhere
            .flatten()
            .filter(|symbol| symbol.linked().is_some())?;
        let is_later = lookup(self.db, self.item, Namespace::Ordinary, name.name.clone()).is_none();
        if is_later
            && symbol
                .linked()
                .is_some_and(|linked| linked.linkage == Linkage::Internal)
        {
            let message = format!(
                "this declares `{}` as external, but the file makes it `static`",
                name.name
            );
            self.report(Code::ConflictingDeclaration, name.node, message)
                .see(symbol.place, "it is `static` here");
        }
        Some(self.add_symbol(symbol))
    }

    /// Reports how a declaration with linkage is at odds with an earlier one, if it is.
    fn clashes(&mut self, it: &Declared, role: Role, earlier: SymbolId) -> bool {
        let (old, name) = (self.symbol(earlier).clone(), &it.name.name);
        let is_function = it.ty.signature().is_some();
        let is_same_kind = old
            .linked()
            .is_some_and(|linked| linked.linkage != Linkage::None)
            && (matches!(old.kind, SymbolKind::Function(_)) == is_function
                || old.ty.is_error()
                || it.ty.is_error());
        let definition = self
            .file
            .as_ref()
            .and_then(|file| file.definitions.get(name))
            .filter(|_| role == Role::Definition);
        let may_repeat = |old: &Definition| {
            !self.is_sysy() && !is_function && (old.is_tentative || it.syntax.initializer.is_none())
        };
        if let Some(place) = definition
            .filter(|old| is_same_kind && !may_repeat(old))
            .map(|old| old.place)
        {
            self.report(
                Code::Redefined,
                it.name.node,
                format!("`{name}` is already defined"),
            )
            .see(Some(place), format!("the earlier `{name}` is here"));
            return true;
        }
        if !is_same_kind || (old.place.is_none() && role == Role::Definition) {
            self.report_redefinition(it.name, earlier);
            return true;
        }
        let was_internal = old
            .linked()
            .is_some_and(|linked| linked.linkage == Linkage::Internal);
        // `int f() {}` defines a function without parameters, though it makes no prototype.
        let lacks_parameters = role == Role::Definition
            && old
                .ty
                .signature()
                .is_some_and(|old| !old.parameters.is_empty())
            && matches!(it.syntax.declarator.steps.last(), Some(Derivation::Function(list)) if list.parameters.is_empty());
        let message = match it.specified.storage {
            _ if !it.ty.matches(&old.ty) || lacks_parameters => {
                format!(
                    "`{}` does not agree with `{}`",
                    it.ty.declaration(name),
                    old.ty.declaration(name)
                )
            }
            Some(StaticKw) if !was_internal => {
                format!("`{name}` is `static` here, but not in its earlier declaration")
            }
            None if was_internal && !is_function => {
                format!("`{name}` is `static` in its earlier declaration, but not here")
            }
            _ => return false,
        };
        self.report(Code::ConflictingDeclaration, it.name.node, message)
            .see(old.place, "the other declaration is here");
        true
    }

    fn linked_variable(&mut self, mut it: Declared) {
        let initializer = it.syntax.initializer.as_ref();
        if let Some(initializer) = initializer.filter(|_| !self.at_file_scope()) {
            self.report(
                Code::BadInitializer,
                initializer.node(),
                "an `extern` variable inside a function takes no initialiser",
            );
        }
        let defines = self.at_file_scope()
            && (it.specified.storage != Some(ExternKw) || initializer.is_some());
        if defines {
            it.ty = self.storable(&it, !self.is_sysy());
        }
        let id = self.declare_linked(
            &it,
            if defines {
                Role::Definition
            } else {
                Role::Declaration
            },
        );
        let earlier = self
            .file
            .as_ref()
            .and_then(|file| file.definitions.get(&it.name.name));
        let (position, is_open) = (
            earlier.and_then(|it| it.object),
            earlier.map(|it| it.is_tentative),
        );
        // A declaration may complete the type of a tentative definition, and a tentative one changes no other.
        if !self.at_file_scope() || !is_open.unwrap_or(defines) {
            initializer.map(|initializer| self.initializer(&it.ty, initializer));
            return;
        }
        let object = self.static_object(&it, id);
        // The initialiser may have given the symbol a length or a value.
        if self.resolve(Namespace::Ordinary, &it.name.name) == Some(id) {
            self.bind(Namespace::Ordinary, id);
        }
        let Some(file) = &mut self.file else { return };
        let (place, position) = (object.place, position.unwrap_or(file.objects.len()));
        file.objects
            .splice(position..file.objects.len().min(position + 1), [object]);
        file.definitions.insert(
            it.name.name.clone(),
            Definition {
                place,
                is_tentative: initializer.is_none(),
                object: Some(position),
            },
        );
    }

    fn static_local(&mut self, mut it: Declared) {
        it.ty = self.storable(&it, false);
        if it.ty.has_variable_size() {
            it.ty = self.bad_type(
                Code::NotConstant,
                it.name.node,
                "the size of a `static` array must be a constant",
            );
        }
        let kind = SymbolKind::Object(self.private_link(&it.name.name));
        let id = self.define(
            it.name,
            Symbol {
                may_be_unused: it.attributes.may_be_unused,
                ..self.new_symbol(it.name, kind, it.ty.clone())
            },
        );
        let object = self.static_object(&it, id);
        self.body.statics.push(object);
    }

    /// A name in the assembly for an object that has no linkage.
    pub(super) fn private_link(&mut self, name: &str) -> Linked {
        let owner = self
            .file
            .as_ref()
            .map_or(self.item.name(self.db).to_string(), |file| {
                file.position().to_string()
            });
        let link = format!("{name}.{owner}.{}", self.next_number()).into();
        Linked {
            linkage: Linkage::None,
            is_defined: true,
            ..Linked::external(link)
        }
    }

    fn static_object(&mut self, it: &Declared, id: SymbolId) -> Object {
        let Some(syntax) = &it.syntax.initializer else {
            return self.object(id, Arc::default(), it.attributes.align, it.name.node);
        };

        let outer = std::mem::replace(&mut self.in_static_initializer, true);
        let (data, tail) = self.folding_const(true, |this| {
            let Initialized {
                initializer, tail, ..
            } = this.initialize(it, id, syntax);
            let needed_as = Some("the initialiser of a global or `static` variable");
            (this.constant_contents(id, &initializer, needed_as), tail)
        });
        self.in_static_initializer = outer;

        let mut object = self.object(
            id,
            data.unwrap_or_default(),
            it.attributes.align,
            it.name.node,
        );
        object.size += tail;
        object
    }

    /// At the end of the file, gives a tentative definition the type that has been defined since.
    pub(super) fn complete_object(&mut self, object: &mut Object) {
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

    pub(super) fn object(
        &self,
        id: SymbolId,
        data: Arc<[Datum]>,
        align: Option<u64>,
        node: NodeId,
    ) -> Object {
        let symbol = self.symbol(id);
        let Linked { link, linkage, .. } = symbol
            .linked()
            .cloned()
            .unwrap_or(Linked::external(symbol.name.clone()));
        // An array whose size is never given has one element.
        let size = match symbol.ty.kind() {
            TyKind::Array(element, Length::Unknown) => element.size(),
            _ => symbol.ty.size(),
        }
        .unwrap_or(0);
        let align = symbol.ty.align().max(align.unwrap_or(1));
        Object {
            link,
            linkage,
            ty: symbol.ty.clone(),
            size,
            align,
            data,
            place: self.place(node),
        }
    }

    /// The variable's type if it can be given storage, or else the error type.
    fn storable(&mut self, it: &Declared, may_be_tentative: bool) -> Ty {
        let (Ident { name, node }, ty) = (it.name, &it.ty);
        let has_initializer = it.syntax.initializer.is_some();
        if self.is_sysy() && ty.is_const() && !has_initializer && !ty.is_error() {
            return self.bad_type(
                Code::BadInitializer,
                *node,
                format!("the constant `{name}` needs a value"),
            );
        }
        match ty.kind() {
            TyKind::Void => self.bad_type(
                Code::BadDeclaration,
                *node,
                format!("the variable `{name}` cannot be `void`"),
            ),
            TyKind::Array(_, Length::Unknown) if has_initializer => {
                self.not_sysy(*node, "an array without a size");
                ty.clone()
            }
            TyKind::Array(_, Length::Unknown) if may_be_tentative => ty.clone(),
            TyKind::Array(_, Length::Unknown) => self.bad_type(
                Code::BadArraySize,
                *node,
                format!("the array `{name}` needs a size"),
            ),
            TyKind::Record(..) | TyKind::Int(_)
                if may_be_tentative && !has_initializer && !ty.is_complete() =>
            {
                ty.clone()
            }
            _ if !ty.is_complete() => self.bad_type(
                Code::IncompleteType,
                *node,
                format!("`{name}` has the type `{ty}`, which is not defined yet"),
            ),
            _ => self.within_size_limit(ty, *node),
        }
    }

    pub(super) fn within_size_limit(&mut self, ty: &Ty, node: NodeId) -> Ty {
        if self.fits_size_limit(ty.size().unwrap_or(0), node) {
            ty.clone()
        } else {
            self.types.error.clone()
        }
    }

    /// Reports a size that is too large for one object.
    pub(super) fn fits_size_limit(&mut self, size: u64, node: NodeId) -> bool {
        if size > MAX_OBJECT_BYTES {
            let limit = MAX_OBJECT_BYTES >> 20;
            let message = format!("this takes {size} bytes, and the limit is {limit} MiB");
            self.report(Code::TooLarge, node, message);
        }
        size <= MAX_OBJECT_BYTES
    }

    /// Checks the initialiser, which may give an array its size.
    fn initialize(
        &mut self,
        it: &Declared,
        id: SymbolId,
        syntax: &surface::Initializer,
    ) -> Initialized {
        let object = self.initializer(&self.symbol(id).ty.clone(), syntax);
        if object.ty != self.symbol(id).ty {
            self.symbol_mut(id).ty = self.within_size_limit(&object.ty, it.name.node);
        }
        object
    }

    fn local(&mut self, it: Declared, out: &mut Vec<Stmt>) {
        let (ty, node) = (self.storable(&it, false), it.name.node);
        let local = self.new_local(it.name.name.clone(), ty.clone(), node);
        let kind = SymbolKind::Local {
            id: local,
            is_parameter: false,
            is_register: it.specified.storage == Some(RegisterKw),
        };
        let id = self.define(
            it.name,
            Symbol {
                may_be_unused: it.attributes.may_be_unused,
                ..self.new_symbol(it.name, kind, ty.clone())
            },
        );
        let kind = match &it.syntax.initializer {
            Some(syntax) if ty.has_variable_size() => {
                self.report(
                    Code::BadInitializer,
                    syntax.node(),
                    "an array of variable length takes no initialiser",
                );
                return;
            }
            None if ty.has_variable_size() => StmtKind::LetDynamic(local, self.size_of(&ty, node)),
            None => StmtKind::Let(local, None),
            Some(syntax) => {
                let initializer = self.initialize(&it, id, syntax).initializer;
                if ty.is_const() {
                    self.constant_contents(
                        id,
                        &initializer,
                        self.is_sysy().then_some("the value of a `const`"),
                    );
                    if let Some(table) = self.symbol(id).table.clone() {
                        self.local_tables.insert(local, table);
                    }
                }
                StmtKind::Let(local, Some(initializer))
            }
        };
        let ty = self.symbol(id).ty.clone();
        let local = &mut self.body.locals[local.index()];
        (local.align, local.ty) = (ty.align().max(it.attributes.align.unwrap_or(1)), ty);
        out.push(Stmt { kind, node });
    }

    /// The bytes that an initialiser gives, if they are constant. A `const` symbol keeps them as its value.
    /// With `needed_as`, a part that is not constant is an error.
    fn constant_contents(
        &mut self,
        id: SymbolId,
        initializer: &Initializer,
        needed_as: Option<&str>,
    ) -> Option<Arc<[Datum]>> {
        let ty = self.symbol(id).ty.clone();
        let data = self.static_data(initializer, needed_as);
        let value = initializer
            .parts
            .first()
            .and_then(|part| self.body.constant(part.value));
        if ty.is_const() && !ty.is_volatile() {
            let (is_sysy, error) = (self.is_sysy(), self.types.error.clone());
            let symbol = self.symbol_mut(id);
            match &data {
                // Its uses would only repeat that it is not a constant.
                None if is_sysy => symbol.ty = error,
                _ if ty.is_arithmetic() && value.is_some() => symbol.value = value,
                _ => symbol.table.clone_from(&data),
            }
        }
        data
    }
}

/// Gives `new` what the earlier declaration of the same thing has settled.
fn merge(new: &mut Symbol, old: &Symbol, has_label: bool) {
    new.ty = new.ty.composite(&old.ty);
    (new.place, new.value, new.table) = (old.place, old.value, old.table.clone());
    new.may_be_unused |= old.may_be_unused;
    if let (Some(new), Some(old)) = (new.linked_mut(), old.linked()) {
        if !has_label {
            new.link = old.link.clone();
        }
        new.linkage = old.linkage;
        // A library function that never returns may be this file's own, which does.
        new.never_returns |=
            old.never_returns && !(new.is_defined && super::builtins::never_returns(&new.link));
        new.is_defined |= old.is_defined;
        new.is_inline &= old.is_inline;
    }
}
