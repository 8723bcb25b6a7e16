//! Declarations that give another symbol a second name.
//!
//! ```c
//! void on_tick(void) __attribute__((alias("idle")));          // this file must define `idle`
//! #pragma weak on_reset = idle                                // the same, and weak
//! static void trace(void) __attribute__((weakref("log")));    // no file has to define `log`
//! ```
//!
//! The targets are looked for at the end of the file.

use glassc_syntax::Name;

use super::Declared;
use super::linkage::is_assembly_name;
use crate::check::Checker;
use crate::check::attributes::Attributes;
use crate::file_scope::Effect;
use crate::symbol::Namespace;
use crate::typed::ExprId;
use crate::{Alias, Code, Linkage, Linked, NodeId, Role};

impl Checker<'_> {
    /// Does nothing unless the declaration has `alias` or `weakref`.
    pub(super) fn record_alias(&mut self, declared: &Declared, linked: &Linked, role: Role) {
        let name = declared.name;
        let is_weak_reference = declared.attributes.is_weak_reference;
        let Some(target) = declared.attributes.alias else {
            if is_weak_reference {
                let message = "`weakref` is ignored, since it names no target";
                self.warn_in_c(Code::BadDeclaration, name.node, message);
            }
            return;
        };

        if role == Role::Definition {
            let message = format!("`{}` is defined here, so it cannot be an alias", name.name);
            self.report(Code::BadDeclaration, name.node, message);
        } else if is_weak_reference && linked.linkage == Linkage::External {
            let message = format!("`{}` is a `weakref`, so it must be `static`", name.name);
            self.report(Code::BadDeclaration, name.node, message);
        } else if let Some(mut alias) = self.new_alias(linked, target) {
            alias.is_weak_reference = is_weak_reference;
            alias.is_function = Some(declared.is_function());
            self.define_alias(&name.name, name.node, alias);
        }
    }

    /// Does nothing unless the attributes stand for a `#pragma weak NAME = OTHER`.
    pub(super) fn weak_alias_pragma(&mut self, attributes: &Attributes) {
        let (Some(string), Some(target)) = (attributes.weak_name, attributes.alias) else {
            return;
        };
        let name = self.name_in(string);
        let node = self.node(string);
        if self.in_body() {
            self.refuse(node, "an alias inside a function");
            return;
        }

        let symbol = self.in_file_scope(Namespace::Ordinary, &name);
        let declared = symbol.and_then(|symbol| symbol.linked()).cloned();
        let linked = declared.unwrap_or_else(|| Linked::external(name.clone()));

        if let Some(alias) = self.new_alias(&linked, target) {
            let mut known = self.declared_link(&linked.link, linked.linkage);
            known.attributes.is_weak = linked.linkage == Linkage::External;
            self.set_declared_link(&linked.link, known);
            self.define_alias(&name, node, alias);
        }
    }

    fn new_alias(&mut self, linked: &Linked, string: ExprId) -> Option<Alias> {
        let target = self.name_in(string);
        let node = self.node(string);
        if !is_assembly_name(&target) {
            let message = "the target of an alias must be a symbol's name";
            self.report(Code::BadDeclaration, node, message);
            return None;
        }

        Some(Alias {
            link: linked.link.clone(),
            linkage: linked.linkage,
            target,
            is_weak_reference: false,
            is_function: None,
            place: self.place(node),
        })
    }

    /// `name` is the alias's name in C, and stands at `node`.
    fn define_alias(&mut self, name: &Name, node: NodeId, alias: Alias) {
        let mut known = self.declared_link(&alias.link, alias.linkage);
        known.attributes.is_alias = true;
        known.attributes.is_weak |= alias.is_weak_reference;
        self.set_declared_link(&alias.link, known);

        let place = self.place(node);
        let Some(file) = &mut self.file else { return };
        if let Some(earlier) = file.definition(name).map(|earlier| earlier.place) {
            self.report(
                Code::Redefined,
                node,
                format!("`{name}` is already defined"),
            )
            .see(Some(earlier), format!("the earlier `{name}` is here"));
        } else {
            file.apply(Effect::Define(Box::new((name.clone(), place))));
            file.apply(Effect::AddAlias(Box::new(alias)));
        }
    }
}
