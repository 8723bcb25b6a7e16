//! Names with linkage: functions and global variables (C17 6.2.2).
//!
//! All declarations of such a name mean one thing, so each is compared with the one before it. They
//! either conflict, or are merged into a symbol that has what both say:
//!
//! ```c
//! extern int a[];
//! int a[3];           // merged: `a` is an `int[3]`, and is defined
//! static int a[3];    // a conflict: `a` was external
//! ```

use glassc_syntax::Name;
use glassc_syntax::SyntaxKind::{AutoKw, RegisterKw, StaticKw, ThreadLocalKw};

use super::{Declared, thread_locals};
use crate::check::Checker;
use crate::check::expressions::never_returns;
use crate::surface::{self, Ident};
use crate::symbol::Namespace;
use crate::typed::ExprKind;
use crate::{Code, Linkage, Linked, Place, Role, Symbol, SymbolId, SymbolKind};

impl Checker<'_> {
    /// Declares a function or a variable with linkage, and merges it with its earlier declarations.
    pub(super) fn declare_linked(&mut self, declared: &Declared, role: Role) -> SymbolId {
        self.check_linkable(declared);
        let label = match &declared.syntax.asm_label {
            Some(label) => self.asm_label(label),
            None => None,
        };
        let mut symbol = self.linked_symbol(declared, role, label.as_ref());

        let mut clash = None;
        if let Some(earlier) = self.earlier_declaration(declared.name) {
            if self.report_clash(declared, role, earlier) {
                clash = Some(earlier);
            } else {
                merge(&mut symbol, self.symbol(earlier), label.as_ref());
            }
        }
        if let Some(linked) = symbol.linked() {
            self.record_link(declared, linked, role);
        }

        let id = self.add_symbol(symbol);
        self.mention(declared.name.node, id, role);
        match clash {
            Some(earlier) => self.bind_after_clash(id, earlier),
            None => self.bind(Namespace::Ordinary, id),
        }
        id
    }

    /// Reports what only a local variable may have.
    fn check_linkable(&mut self, declared: &Declared) {
        let storage = declared.specified.storage;
        if storage == Some(RegisterKw) && declared.syntax.asm_label.is_some() {
            let message = "a global register variable is supported only in `sp`, `gp` or `tp`";
            self.report(Code::Unsupported, declared.specified.node, message);
        } else if matches!(storage, Some(AutoKw | RegisterKw)) {
            let message = "`auto` and `register` apply only to local variables";
            self.report(Code::BadDeclaration, declared.specified.node, message);
        }

        if declared.ty.is_variably_modified() {
            let Ident { name, node } = declared.name;
            let message = format!(
                "`{name}` is not a local variable, so its type cannot have a variable length"
            );
            self.report(Code::NotConstant, *node, message);
        }
    }

    /// The name in the assembly that GNU C's `asm("name")` gives a symbol.
    fn asm_label(&mut self, label: &surface::Expr) -> Option<Name> {
        let string = self.expr(label);
        let ExprKind::String(bytes) = &self.body[string].kind else {
            return None;
        };

        let without_terminator = &bytes[..bytes.len() - 1];
        if let Ok(name) = str::from_utf8(without_terminator)
            && is_assembly_name(name)
        {
            return Some(name.into());
        }

        let message = "an `asm` label must be a symbol's name";
        self.report(Code::BadDeclaration, label.node, message);
        None
    }

    /// The symbol as this one declaration describes it.
    fn linked_symbol(&self, declared: &Declared, role: Role, label: Option<&Name>) -> Symbol {
        let name = &declared.name.name;
        let is_defined = role == Role::Definition;
        let linked = Linked {
            link: label.unwrap_or(name).clone(),
            linkage: match declared.specified.storage {
                Some(StaticKw) => Linkage::Internal,
                _ => Linkage::External,
            },
            is_defined,
            never_returns: declared.attributes.never_returns
                || (!is_defined
                    && never_returns(name)
                    && self.code_options.knows_library_function(name)),
            is_inline: declared.is_inline_only(),
        };

        let kind = if declared.is_function() {
            SymbolKind::Function(linked)
        } else {
            SymbolKind::Object(linked)
        };
        self.declared_symbol(declared, kind, declared.ty.clone())
    }

    /// The declaration that a new one of `name` must agree with.
    fn earlier_declaration(&mut self, name: &Ident) -> Option<SymbolId> {
        if let Some(id) = self.in_this_scope(Namespace::Ordinary, &name.name) {
            return Some(id);
        }
        if let Some(id) = self.resolve(Namespace::Ordinary, &name.name)
            && linkage_of(self.symbol(id)) != Linkage::None
        {
            return Some(id);
        }

        // A local may hide it, or the file may declare it further down.
        let symbol = self
            .at_end_of_file(&name.name)
            .filter(|symbol| symbol.linked().is_some())?;
        let is_later = self
            .in_file_scope(Namespace::Ordinary, &name.name)
            .is_none();
        if is_later && linkage_of(&symbol) == Linkage::Internal {
            let message = format!(
                "this declares `{}` as external, but the file makes it `static`",
                name.name
            );
            self.report(Code::ConflictingDeclaration, name.node, message)
                .see(symbol.place, "it is `static` here");
        }
        Some(self.add_symbol(symbol))
    }

    /// Reports how a declaration clashes with an earlier one. Returns whether it does.
    fn report_clash(&mut self, declared: &Declared, role: Role, earlier: SymbolId) -> bool {
        let Ident { name, node } = declared.name;
        let old = self.symbol(earlier).clone();
        let is_definition = role == Role::Definition;

        // Only the SysY library has no place in the text.
        let redefines_library = is_definition && old.place.is_none();
        let is_same_kind = is_same_kind(declared, &old);

        if is_definition
            && is_same_kind
            && let Some(place) = self.rival_definition(declared)
        {
            let message = format!("`{name}` is already defined");
            self.report(Code::Redefined, *node, message)
                .see(Some(place), format!("the earlier `{name}` is here"));
        } else if !is_same_kind || redefines_library {
            self.report_redefinition(declared.name, earlier);
        } else if let Some(message) = disagreement(declared, role, &old) {
            self.report(Code::ConflictingDeclaration, *node, message)
                .see(old.place, "the other declaration is here");
        } else {
            return false;
        }
        true
    }

    /// An earlier definition that forbids this one. C allows many definitions of a variable, if at
    /// most one has an initialiser (C17 6.9.2).
    fn rival_definition(&self, declared: &Declared) -> Option<Place> {
        let earlier = self.file.as_ref()?.definition(&declared.name.name)?;

        let one_is_tentative = earlier.is_tentative || !declared.has_initializer();
        let may_repeat = !self.is_sysy() && !declared.is_function() && one_is_tentative;
        (!may_repeat).then_some(earlier.place)
    }
}

pub(super) fn is_assembly_name(name: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() || "_.$".contains(character);
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_allowed)
}

fn linkage_of(symbol: &Symbol) -> Linkage {
    symbol
        .linked()
        .map_or(Linkage::None, |linked| linked.linkage)
}

/// Whether both are functions or both are variables with linkage, as far as their types tell.
fn is_same_kind(new: &Declared, old: &Symbol) -> bool {
    let was_function = matches!(old.kind, SymbolKind::Function(_));
    let is_in_doubt = old.ty.is_error() || new.ty.is_error();

    linkage_of(old) != Linkage::None && (was_function == new.is_function() || is_in_doubt)
}

/// The message for two declarations whose types or linkages differ.
pub(super) fn disagreement(new: &Declared, role: Role, old: &Symbol) -> Option<String> {
    let name = &new.name.name;

    // `int f() {}` defines a function without parameters, though it makes no prototype.
    let had_parameters = old
        .ty
        .signature()
        .is_some_and(|signature| !signature.parameters.is_empty());
    let has_empty_list = new
        .parameter_list()
        .is_some_and(|list| list.parameters.is_empty());
    let lacks_parameters = role == Role::Definition && had_parameters && has_empty_list;

    if !new.ty.matches(&old.ty) || lacks_parameters {
        let new = new.ty.declaration(name);
        let old = old.ty.declaration(name);
        return Some(format!("`{new}` does not agree with `{old}`"));
    }

    let was_static = linkage_of(old) == Linkage::Internal;
    match new.specified.storage {
        Some(StaticKw) if !was_static => Some(format!(
            "`{name}` is `static` here, but not in its earlier declaration"
        )),
        None | Some(ThreadLocalKw) if was_static && !new.is_function() => Some(format!(
            "`{name}` is `static` in its earlier declaration, but not here"
        )),
        _ => thread_locals::disagreement(new, old),
    }
}

/// Gives `new` what the earlier declaration has settled. `label` is the new one's `asm` label.
pub(super) fn merge(new: &mut Symbol, old: &Symbol, label: Option<&Name>) {
    new.ty = new.ty.composite(&old.ty);
    new.place = old.place;
    new.value = old.value;
    new.table = old.table.clone();
    new.may_be_unused |= old.may_be_unused;
    new.deprecation = new.deprecation.or(old.deprecation);
    new.format = new.format.or(old.format);
    new.is_naked |= old.is_naked;

    let (Some(new), Some(old)) = (new.linked_mut(), old.linked()) else {
        return;
    };
    if label.is_none() {
        new.link = old.link.clone();
    }
    new.linkage = old.linkage;

    // The file may define its own `exit`, and that one may return.
    let replaces_library = new.is_defined && never_returns(&new.link);
    new.never_returns |= old.never_returns && !replaces_library;
    new.is_defined |= old.is_defined;
    new.is_inline &= old.is_inline;
}
