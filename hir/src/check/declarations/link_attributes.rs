//! Records what a declaration tells the linker and the code generator. Any declaration of a name
//! may add to that:
//!
//! ```c
//! void on_tick(void) __attribute__((interrupt, section(".fast")));
//! __attribute__((weak)) void on_tick(void) {}      // a weak interrupt handler in `.fast`
//! ```

use glassc_syntax::Name;

use super::Declared;
use crate::check::Checker;
use crate::file_scope::Effect;
use crate::linking::returns_twice;
use crate::symbol::DeclaredLink;
use crate::typed::{ExprId, Object};
use crate::{Code, LinkAttributes, Linkage, Linked, Role};

impl Checker<'_> {
    /// `linked` has the earlier declarations merged in.
    pub(super) fn record_link(&mut self, declared: &Declared, linked: &Linked, role: Role) {
        self.check_link_attributes(declared, linked);
        let attributes = link_attributes(declared, linked, role);
        if self.in_body() {
            self.record_link_in_body(declared, linked, attributes);
            return;
        }

        if let Some(section) = declared.attributes.section {
            self.record_section(&linked.link, section);
        }
        self.record_alias(declared, linked, role);
        self.record_visibility(declared, linked);

        // Most declarations are plain prototypes in headers, and need no entry.
        if role == Role::Definition || attributes != LinkAttributes::default() {
            let mut known = self.declared_link(&linked.link, linked.linkage);
            known.attributes.include(attributes);
            self.set_declared_link(&linked.link, known);

            let merged = known.attributes;
            if attributes.has_special_frame() || role == Role::Definition {
                self.check_handler(declared, merged, role);
            }
        }
    }

    /// The file scope's entry for a name in the assembly.
    pub(super) fn declared_link(&self, link: &Name, linkage: Linkage) -> DeclaredLink {
        let file = self.file.as_ref().expect("a body records no link");
        file.link(link).unwrap_or(DeclaredLink::new(linkage))
    }

    pub(super) fn set_declared_link(&mut self, link: &Name, declared: DeclaredLink) {
        let file = self.file.as_mut().expect("a body records no link");
        file.apply(Effect::SetLink(Box::new((link.clone(), declared))));
    }

    fn record_section(&mut self, link: &Name, string: ExprId) {
        let section = self.name_in(string);
        let Some(file) = &mut self.file else { return };

        let first = file.section(link).cloned().unwrap_or(section);
        file.apply(Effect::SetSection(Box::new((link.clone(), first.clone()))));
        self.check_same_section(string, &first);
    }

    /// The first declaration that has an attribute, or stands under a pragma, decides.
    fn record_visibility(&mut self, declared: &Declared, linked: &Linked) {
        let Some(file) = &self.file else { return };
        let of_pragma = file.visibility();
        let Some(visibility) = declared.attributes.visibility.or(of_pragma) else {
            return;
        };
        if linked.linkage != Linkage::External {
            return;
        }

        let mut known = self.declared_link(&linked.link, linked.linkage);
        if !known.has_visibility {
            known.has_visibility = true;
            known.attributes.visibility = visibility;
            self.set_declared_link(&linked.link, known);
        } else if known.attributes.visibility != visibility
            && declared.attributes.visibility.is_some()
        {
            let message = "this visibility is ignored, since an earlier declaration has another";
            self.warn_in_c(Code::ConflictingDeclaration, declared.name.node, message);
        }
    }

    fn check_link_attributes(&mut self, declared: &Declared, linked: &Linked) {
        let name = declared.name;

        if declared.attributes.link.is_weak && linked.linkage != Linkage::External {
            let message = format!("`{}` is `static`, so it cannot be weak", name.name);
            self.report(Code::BadDeclaration, name.node, message);
        }
        if declared.attributes.returns_twice && !returns_twice(&linked.link) {
            self.refuse(
                name.node,
                "`returns_twice` on a function other than `setjmp` and its kin",
            );
        }
    }

    /// The hardware passes nothing to an interrupt handler, and takes nothing from it.
    fn check_handler(&mut self, declared: &Declared, attributes: LinkAttributes, role: Role) {
        let (Some(signature), Some(_)) = (declared.ty.signature(), attributes.interrupt) else {
            return;
        };

        let problem = if attributes.is_naked {
            "cannot be `naked`"
        } else if role != Role::Definition {
            return;
        } else if !signature.result.is_void() && !signature.result.is_error() {
            "cannot return a value"
        } else if !signature.parameters.is_empty() {
            "cannot have parameters"
        } else {
            return;
        };

        let name = declared.name;
        let message = format!("`{}` is an interrupt handler, so it {problem}", name.name);
        self.report(Code::BadDeclaration, name.node, message);
    }

    /// A body cannot change what the rest of the file knows. It can only ask for a weak reference.
    fn record_link_in_body(
        &mut self,
        declared: &Declared,
        linked: &Linked,
        attributes: LinkAttributes,
    ) {
        let node = declared.name.node;
        if declared.attributes.alias.is_some() {
            self.refuse(node, "an alias inside a function");
        }
        if !attributes.is_weak {
            return;
        }

        let unit = self.item.unit(self.db);
        self.note_asked(&linked.link);
        if linked.is_defined && !crate::link_attributes(self.db, unit, &linked.link).is_weak {
            self.refuse(
                node,
                "`weak` inside a function, for a name that the file defines,",
            );
        }
        self.body.weak_references.push(linked.link.clone());
    }

    /// The same as [`Self::record_link`], for a `static` variable inside a function.
    pub(super) fn record_private_link(&mut self, declared: &Declared, object: &Object) {
        if let Some(string) = declared.attributes.section {
            let section = self.name_in(string);
            self.check_contents(object, &section);
            self.body.sections.insert(object.link.clone(), section);
        }
        if declared.specified.is_thread_local {
            self.body.thread_locals.insert(object.link.clone());
        }
        if declared.attributes.link.is_kept {
            self.body.kept.insert(object.link.clone());
        }
    }

    /// Reports a variable with a value in a section that can hold only zeros.
    pub(super) fn check_contents(&mut self, object: &Object, section: &Name) {
        if !object.data.is_empty() && crate::holds_only_zeros(section) {
            let message = format!("a variable in the section `{section}` must start as zero");
            self.report(Code::BadInitializer, object.place.node, message);
        }
    }
}

/// What this one declaration says.
fn link_attributes(declared: &Declared, linked: &Linked, role: Role) -> LinkAttributes {
    let mut attributes = declared.attributes.link;
    attributes.align = declared.attributes.align;
    attributes.is_thread_local = declared.specified.is_thread_local;
    attributes.is_defined_elsewhere = role == Role::Definition
        && linked.linkage == Linkage::External
        && declared.attributes.is_gnu_inline
        && declared.is_inline_only();

    if !declared.is_function() {
        attributes.is_naked = false;
        attributes.interrupt = None;
        attributes.constructor = None;
        attributes.destructor = None;
    }
    attributes.is_kept |= attributes.constructor.is_some() || attributes.destructor.is_some();
    attributes
}
