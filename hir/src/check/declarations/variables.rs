//! Local variables, and the rules that every variable keeps.
//!
//! A variable needs a complete type of limited size. Its initialiser may complete the type, as in
//! `int a[] = {1, 2}`. If it is `const`, its symbol keeps the value for constant expressions.

use std::sync::Arc;

use glassc_syntax::SyntaxKind::RegisterKw;

use super::Declared;
use crate::check::Checker;
use crate::check::initializers::Initialized;
use crate::surface::{self, Ident};
use crate::typed::{Datum, Initializer, LocalId, Stmt, StmtKind};
use crate::{Code, Length, NodeId, Symbol, SymbolId, SymbolKind, Ty, TyKind};

/// The largest variable. Code reaches its data and its frame with 32-bit offsets.
const MAX_OBJECT_BYTES: u64 = (1 << 31) - (1 << 20);

/// When a variable without an initialiser must have a complete type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CompleteBy {
    Declaration,
    /// For a tentative definition (C17 6.9.2).
    EndOfFile,
}

impl Checker<'_> {
    /// A variable of automatic storage.
    pub(super) fn local_variable(&mut self, declared: &Declared, out: &mut Vec<Stmt>) {
        let Ident { name, node } = declared.name;
        let ty = self.storable_type(declared, CompleteBy::Declaration);

        // The name is visible in its own initialiser (C17 6.2.1).
        let local = self.new_local(name.clone(), ty.clone(), *node);
        let is_register = declared.specified.storage == Some(RegisterKw);
        if is_register && let Some(register) = &declared.syntax.asm_label {
            self.name_register(local, register);
        }

        let kind = SymbolKind::Local {
            id: local,
            is_parameter: false,
            is_register,
        };
        let symbol = self.declared_symbol(declared, kind, ty.clone());
        let id = self.define(declared.name, symbol);

        let kind = match &declared.syntax.initializer {
            Some(written) if ty.has_variable_size() => {
                let message = "an array of variable length takes no initialiser";
                self.report(Code::BadInitializer, written.node(), message);
                return;
            }
            Some(written) => {
                let initializer = self.initialize(declared, id, written).initializer;
                if ty.is_const() {
                    self.remember_const_local(local, id, &initializer);
                }
                StmtKind::Let(local, Some(initializer))
            }
            None if ty.has_variable_size() => StmtKind::LetDynamic(local, self.size_of(&ty, *node)),
            None => StmtKind::Let(local, None),
        };
        out.push(Stmt { kind, node: *node });

        // The initialiser may have changed the symbol's type.
        let ty = self.symbol(id).ty.clone();
        let stored = &mut self.body.locals[local.index()];
        stored.align = ty.align().max(declared.attributes.align.unwrap_or(1));
        stored.ty = ty;

        if let Some(function) = declared.attributes.cleanup {
            self.add_cleanup(local, function);
        }
    }

    /// Keeps the contents of a `const` local if they are constant. In SysY they must be.
    fn remember_const_local(&mut self, local: LocalId, id: SymbolId, initializer: &Initializer) {
        let needed_as = self.is_sysy().then_some("the value of a `const`");
        self.constant_contents(id, initializer, needed_as);

        if let Some(table) = self.symbol(id).table.clone() {
            self.local_tables.insert(local, table);
        }
    }

    pub(super) fn declared_symbol(&self, declared: &Declared, kind: SymbolKind, ty: Ty) -> Symbol {
        Symbol {
            may_be_unused: declared.attributes.excuse_disuse(),
            is_naked: declared.attributes.link.is_naked && declared.is_function(),
            is_thread_local: declared.specified.is_thread_local && !declared.is_function(),
            deprecation: declared.attributes.deprecation,
            format: declared.attributes.format,
            ..self.new_symbol(declared.name, kind, ty)
        }
    }

    /// The variable's type if it can be given storage, or else the error type.
    pub(super) fn storable_type(&mut self, declared: &Declared, complete_by: CompleteBy) -> Ty {
        let Ident { name, node } = declared.name;
        let ty = &declared.ty;
        let is_tentative = complete_by == CompleteBy::EndOfFile && !declared.has_initializer();

        if self.is_sysy() && ty.is_const() && !declared.has_initializer() && !ty.is_error() {
            let message = format!("the constant `{name}` needs a value");
            return self.bad_type(Code::BadInitializer, *node, message);
        }
        if ty.is_complete() {
            return self.within_size_limit(ty, *node);
        }

        match ty.kind() {
            TyKind::Void => {
                let message = format!("the variable `{name}` cannot be `void`");
                self.bad_type(Code::BadDeclaration, *node, message)
            }
            TyKind::Array(_, Length::Unknown) if declared.has_initializer() => {
                self.report_not_sysy(*node, "an array without a size");
                ty.clone()
            }
            // An incomplete integer type is an enum whose list comes later.
            TyKind::Array(_, Length::Unknown) | TyKind::Record(..) | TyKind::Int(_)
                if is_tentative =>
            {
                ty.clone()
            }
            TyKind::Array(_, Length::Unknown) => {
                let message = format!("the array `{name}` needs a size");
                self.bad_type(Code::BadArraySize, *node, message)
            }
            _ => {
                let message = format!("`{name}` has the type `{ty}`, which is not defined yet");
                self.bad_type(Code::IncompleteType, *node, message)
            }
        }
    }

    /// `ty`, or the error type if it is too large for one object.
    pub(crate) fn within_size_limit(&mut self, ty: &Ty, node: NodeId) -> Ty {
        if self.fits_size_limit(ty.size().unwrap_or(0), node) {
            ty.clone()
        } else {
            self.types.error.clone()
        }
    }

    /// Whether one object may have this size. If not, that is reported.
    pub(crate) fn fits_size_limit(&mut self, size: u64, node: NodeId) -> bool {
        if size > MAX_OBJECT_BYTES {
            let limit = MAX_OBJECT_BYTES >> 20;
            let message = format!("this takes {size} bytes, and the limit is {limit} MiB");
            self.report(Code::TooLarge, node, message);
        }
        size <= MAX_OBJECT_BYTES
    }

    /// Checks the initialiser of the symbol `id`, which may give an array its size.
    pub(super) fn initialize(
        &mut self,
        declared: &Declared,
        id: SymbolId,
        written: &surface::Initializer,
    ) -> Initialized {
        let ty = self.symbol(id).ty.clone();
        let object = match declared.inferred_from {
            Some(value) => self.initializer_of_value(&ty, value),
            None => self.initializer(&ty, written),
        };

        if object.ty != self.symbol(id).ty {
            self.symbol_mut(id).ty = self.within_size_limit(&object.ty, declared.name.node);
        }
        object
    }

    /// The bytes that an initialiser gives, if they are constant. A `const` symbol keeps them.
    ///
    /// With `needed_as`, a part that is not constant is an error.
    pub(super) fn constant_contents(
        &mut self,
        id: SymbolId,
        initializer: &Initializer,
        needed_as: Option<&str>,
    ) -> Option<Arc<[Datum]>> {
        let ty = self.symbol(id).ty.clone();
        let data = self.static_data(initializer, needed_as);
        if !ty.is_const() || ty.is_volatile() {
            return data;
        }

        let first_part = initializer.parts.first();
        let value = first_part.and_then(|part| self.body.constant(part.value));
        if data.is_none() && self.is_sysy() {
            // Errors at its uses would only repeat that it is not a constant.
            self.symbol_mut(id).ty = self.types.error.clone();
        } else if ty.is_arithmetic() && value.is_some() {
            self.symbol_mut(id).value = value;
        } else {
            self.symbol_mut(id).table.clone_from(&data);
        }
        data
    }
}
