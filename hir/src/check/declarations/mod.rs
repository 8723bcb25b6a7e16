//! Declarations (C17 6.7). Each name in one is sent to the code for its kind:
//!
//! | declaration | kind | file |
//! | --- | --- | --- |
//! | `typedef int T;` | a typedef | here |
//! | `int f(void);` | a prototype | here |
//! | `int a;` in a block | a local variable | [`variables`] |
//! | `int a;` at file scope, `extern int a;`, `static int a;` | a static object | [`objects`] |
//! | `int f(void) { ... }` | a function's definition | [`functions`] |
//! | the same in a block, and `auto int f(void);` | a nested function | [`nested_functions`] |
//!
//! A function or a global variable may be declared many times. [`linkage`] merges those
//! declarations. [`link_attributes`] records what they tell the linker, and [`aliases`] those that
//! stand for another symbol.

mod aliases;
mod auto_type;
mod fixed_registers;
mod functions;
mod link_attributes;
mod linkage;
mod nested_functions;
mod objects;
mod thread_locals;
mod variables;

use glassc_syntax::SyntaxKind::{AutoKw, ExternKw, StaticKw, TypedefKw};

pub(super) use self::nested_functions::{NestNames, OpenFunction};
use super::Checker;
use super::attributes::{Attributes, Subject};
use super::types::Specified;
use crate::surface::{Declaration, Derivation, Ident, InitDeclarator, ParameterList};
use crate::symbol::Namespace;
use crate::typed::{ExprId, Stmt};
use crate::{Code, NodeId, Role, SymbolKind, Ty};

/// One name of a declaration.
struct Declared<'s> {
    name: &'s Ident,
    ty: Ty,
    specified: &'s Specified,
    attributes: Attributes,
    syntax: &'s InitDeclarator,
    /// With `__auto_type`, the initialiser, which has been checked already.
    inferred_from: Option<ExprId>,
}

impl Declared<'_> {
    fn is_function(&self) -> bool {
        self.ty.signature().is_some()
    }

    fn has_initializer(&self) -> bool {
        self.syntax.initializer.is_some()
    }

    /// A function's parameters, unless its type comes from a typedef.
    fn parameter_list(&self) -> Option<&ParameterList> {
        match self.syntax.declarator.steps.last() {
            Some(Derivation::Function(list)) => Some(list),
            _ => None,
        }
    }

    /// Whether it leaves the external definition to another one, as C99's `inline` does.
    fn is_inline_only(&self) -> bool {
        let is_extern = self.specified.storage == Some(ExternKw);
        let is_static = self.specified.storage == Some(StaticKw);

        // GNU C's older rule has `extern` the other way round.
        let defers = is_static || is_extern == self.attributes.is_gnu_inline;
        self.specified.is_inline && defers
    }
}

impl Checker<'_> {
    /// Checks a declaration, and appends to `out` what must run for it.
    pub(super) fn declaration(
        &mut self,
        declaration: &Declaration,
        node: NodeId,
        out: &mut Vec<Stmt>,
    ) {
        let Some(first) = declaration.declarators.first() else {
            self.declaration_without_names(declaration, node);
            return;
        };
        let inferred_from = self.infer_type(declaration);
        let first_expr = self.body.exprs.len();
        let specified = self.specifiers(&declaration.specifiers, first.declarator.node);
        let repeated = self.operands_to_repeat(first_expr);

        for (position, syntax) in declaration.declarators.iter().enumerate() {
            if position > 0 {
                self.pending_lengths.extend(&repeated);
            }
            let (ty, attributes) =
                self.declared_type(&specified, &syntax.declarator, &syntax.attributes);
            self.emit_lengths(node, out);

            if let Some(name) = &syntax.declarator.name {
                let declared = Declared {
                    name,
                    ty,
                    specified: &specified,
                    attributes,
                    syntax,
                    inferred_from,
                };
                self.declare(declared, out);
            }
        }
    }

    /// Such as `struct s { int a; };` or `__attribute__((fallthrough));`.
    fn declaration_without_names(&mut self, declaration: &Declaration, node: NodeId) {
        let specifiers = &declaration.specifiers;
        if declaration.is_only_attributes() {
            let attributes = self.attributes(&specifiers.attributes, Attributes::default());
            self.weak_alias_pragma(&attributes);
            return;
        }

        self.lone_specifiers(specifiers, node);
        if specifiers.types.is_empty() {
            let message = "this declaration declares no name";
            self.warn_in_c(Code::BadDeclaration, node, message);
        }
        self.pending_lengths.clear();
    }

    fn declare(&mut self, declared: Declared, out: &mut Vec<Stmt>) {
        let storage = declared.specified.storage;

        if let Some(initializer) = &declared.syntax.initializer
            && (declared.is_function() || storage == Some(TypedefKw))
        {
            let name = &declared.name.name;
            let message = format!("`{name}` is not a variable, so it takes no initialiser");
            self.report(Code::BadInitializer, initializer.node(), message);
        }

        let subject = match storage {
            Some(TypedefKw) => Subject::Typedef,
            _ if declared.is_function() => Subject::Function,
            Some(ExternKw) => Subject::Global,
            _ if self.at_file_scope() => Subject::Global,
            Some(StaticKw) => Subject::StaticLocal,
            _ => Subject::Local,
        };
        self.check_subject(&declared.attributes, subject, declared.name.node);
        self.check_thread_local(&declared);

        if self.declare_in_fixed_register(&declared, subject, out) {
            return;
        }
        match subject {
            Subject::Typedef => self.typedef(&declared),
            Subject::Function => self.prototype(&declared),
            Subject::Global => self.linked_variable(declared),
            Subject::StaticLocal => self.static_local(declared),
            Subject::Local | Subject::Part => self.local_variable(&declared, out),
        }
    }

    fn typedef(&mut self, declared: &Declared) {
        let name = declared.name;
        let mut ty = match declared.attributes.align {
            Some(align) => declared.ty.aligned(align),
            None => declared.ty.clone(),
        };
        if declared.attributes.is_transparent_union {
            ty = self.transparent_union(ty, name.node);
        }
        if declared.attributes.link.interrupt.is_some() && declared.is_function() {
            self.refuse(name.node, "`interrupt` on a typedef of a function type");
        }

        // A typedef may be repeated with the same type.
        if let Some(earlier) = self.in_this_scope(Namespace::Ordinary, &name.name)
            && self.symbol(earlier).kind == SymbolKind::Typedef
            && self.symbol(earlier).ty.is_same_as(&ty)
        {
            self.mention(name.node, earlier, Role::Declaration);
        } else {
            self.define(
                name,
                self.declared_symbol(declared, SymbolKind::Typedef, ty),
            );
        }
    }

    fn prototype(&mut self, declared: &Declared) {
        if !self.at_file_scope() && declared.specified.storage == Some(StaticKw) {
            let message = "a function declared inside another cannot be `static`";
            self.report(Code::BadDeclaration, declared.specified.node, message);
        }
        if let Some(list) = declared.parameter_list()
            && self.is_old_style(list)
        {
            let message = "these parameters have no types";
            self.warn_in_c(Code::BadDeclaration, list.node, message);
        }

        if declared.specified.storage == Some(AutoKw) && self.in_body() {
            self.declare_nested(declared, Role::Declaration);
        } else {
            self.declare_linked(declared, Role::Declaration);
        }
    }
}
