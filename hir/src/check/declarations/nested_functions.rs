//! GNU C's nested functions: definitions in a block, and `auto` declarations of them.
//!
//! ```c
//! int is_even(int n) {
//!     auto int odd(int);                                      // is_even.odd
//!     int even(int n) { return n == 0 || odd(n - 1); }        // is_even.even
//!     int odd(int n) { return n != 0 && even(n - 1); }
//!     return even(n);
//! }
//! ```
//!
//! The scopes around a nested function stay open while it is checked, so it sees their names with no
//! more work. Only the [`Flow`] is its own. The comments give the names in the assembly.

use std::sync::Arc;

use glassc_syntax::Name;
use glassc_syntax::SyntaxKind::{ExternKw, RegisterKw, StaticKw};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Declared;
use super::linkage::{disagreement, merge};
use crate::check::Checker;
use crate::check::statements::Flow;
use crate::nest::Nested;
use crate::surface::{self, Ident};
use crate::symbol::Namespace;
use crate::typed::Stmt;
use crate::{Code, LinkAttributes, Linkage, Linked, NodeId, Role, Symbol, SymbolId, SymbolKind};

/// The functions of a nest share their tables, so compiling each takes some time for all of them.
const MAX_NESTED_FUNCTIONS: usize = 1000;

/// The nested functions that have been declared so far, by their names in the assembly.
#[derive(Default)]
pub(crate) struct NestNames {
    /// How many functions have asked for each name.
    namesakes: FxHashMap<Name, u32>,
    defined: FxHashSet<Name>,
    /// The first `auto` declaration of each function that has one.
    promised: Vec<(Name, Ident)>,
    attributes: FxHashMap<Name, LinkAttributes>,
    /// How many definitions have begun.
    count: usize,
}

/// A nested function that is being checked.
pub(crate) struct OpenFunction {
    pub(crate) name: Name,
    link: Name,
    /// The whole definition.
    pub(super) node: NodeId,
    /// Its position among the nested functions, in the order of the text.
    position: usize,
}

impl Checker<'_> {
    /// Checks a definition in a block. Only the lengths in its result's type are added to `out`.
    pub(crate) fn nested_function(
        &mut self,
        function: &surface::Function,
        node: NodeId,
        out: &mut Vec<Stmt>,
    ) {
        if self.in_prototype {
            self.refuse(node, "a nested function in the type of a parameter");
            return;
        }

        let declared = self.with_header(function, |this, declared| {
            (
                declared.name.node,
                this.declare_nested(declared, Role::Definition),
            )
        });
        self.emit_lengths(node, out);
        let Some((name, id)) = declared else {
            self.body.is_flawed = true;
            return;
        };

        if self.is_sysy() {
            self.report(
                Code::Syntax,
                name,
                "in SysY, a function cannot be defined inside another",
            );
        }
        if self.nest.count == MAX_NESTED_FUNCTIONS {
            let message = format!("a function can hold at most {MAX_NESTED_FUNCTIONS} others");
            self.report(Code::TooLarge, name, message);
        }
        self.nested_body(function, self.symbol(id).clone(), node);
    }

    fn nested_body(&mut self, function: &surface::Function, symbol: Arc<Symbol>, node: NodeId) {
        let linked = symbol.linked().expect("a function has a link");
        let link = linked.link.clone();
        let open = OpenFunction {
            name: symbol.name.clone(),
            link: link.clone(),
            node,
            position: self.nest.count,
        };
        self.nest.count += 1;

        let parent = self.flow.nested.as_ref().map(|outer| outer.position);
        let finished_before = self.body.nest.nested.len();
        let first_local = self.body.locals.len();
        let first_expr = self.body.exprs.len();

        let checked = self.apart_from_outer(|this| this.definition(function, symbol, Some(open)));
        let Some(function) = checked else {
            // Its block has not been read, so no later function has a number yet.
            self.nest.count -= 1;
            self.body.is_flawed = true;
            return;
        };

        // It goes before the functions inside it, which were finished first.
        let nested = Nested {
            function,
            node,
            parent,
            locals: first_local..self.body.locals.len(),
            exprs: first_expr..self.body.exprs.len(),
            attributes: self.nest.attributes[&link],
            has_static_link: false,
        };
        self.body.nest.nested.insert(finished_before, nested);
    }

    /// Runs `check` without what the checker knows of the statement that it is in the middle of.
    fn apart_from_outer<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let mut outer = std::mem::replace(&mut self.flow, Flow::new(self.types.error.clone()));
        let is_sysy = self.is_sysy();
        let folds_const = std::mem::replace(&mut self.folds_const, is_sysy);
        let in_static_initializer = std::mem::take(&mut self.in_static_initializer);

        let result = check(self);
        self.report_missing_labels(Some(&mut outer));

        self.flow = outer;
        self.folds_const = folds_const;
        self.in_static_initializer = in_static_initializer;
        result
    }

    /// Declares a nested function, and merges it with an `auto` declaration in the same block.
    pub(super) fn declare_nested(&mut self, declared: &Declared, role: Role) -> SymbolId {
        self.check_nested_specifiers(declared);

        let name = declared.name;
        let earlier = self.in_this_scope(Namespace::Ordinary, &name.name);
        let clash = earlier.filter(|&earlier| self.report_nested_clash(declared, role, earlier));
        let merged = earlier.filter(|_| clash.is_none());

        let link = match merged.and_then(|earlier| self.symbol(earlier).linked()) {
            Some(linked) => linked.link.clone(),
            None => self.nested_link(&name.name),
        };
        let kind = SymbolKind::Function(Linked {
            linkage: Linkage::None,
            is_defined: true,
            never_returns: declared.attributes.never_returns,
            ..Linked::external(link.clone())
        });
        let mut symbol = self.declared_symbol(declared, kind, declared.ty.clone());
        if let Some(earlier) = merged {
            merge(&mut symbol, self.symbol(earlier), None);
        }

        let attributes = self.nest.attributes.entry(link.clone()).or_default();
        attributes.include(declared.attributes.link);
        attributes.align = attributes.align.max(declared.attributes.align);
        if role == Role::Definition {
            self.nest.defined.insert(link);
        } else if earlier.is_none() {
            self.nest.promised.push((link, name.clone()));
        }

        let id = self.add_symbol(symbol);
        self.mention(name.node, id, role);
        match clash {
            Some(earlier) => self.bind_after_clash(id, earlier),
            None => self.bind(Namespace::Ordinary, id),
        }
        id
    }

    /// A name in the assembly: `main.helper`, and for a second one in `main`, `main.2.helper`. That
    /// of a `static` variable ends in a number, so the two cannot collide.
    fn nested_link(&mut self, name: &Name) -> Name {
        let outer = match &self.flow.nested {
            Some(outer) => &outer.link,
            None => self.item.name(self.db),
        };

        let plain = Name::from(format!("{outer}.{name}"));
        let count = self.nest.namesakes.entry(plain.clone()).or_default();
        *count += 1;
        match *count {
            1 => plain,
            later => format!("{outer}.{later}.{name}").into(),
        }
    }

    /// Reports what only a function with linkage can have.
    fn check_nested_specifiers(&mut self, declared: &Declared) {
        if let Some(storage @ (StaticKw | ExternKw | RegisterKw)) = declared.specified.storage {
            let keyword = storage.spelling().unwrap_or_default();
            let message = format!("a nested function cannot be `{keyword}`");
            self.report(Code::BadDeclaration, declared.specified.node, message);
        }

        let attributes = &declared.attributes;
        let refused = [
            (attributes.link.is_weak, "`weak`"),
            (attributes.link.is_naked, "`naked`"),
            (attributes.link.interrupt.is_some(), "`interrupt`"),
            (attributes.link.constructor.is_some(), "`constructor`"),
            (attributes.link.destructor.is_some(), "`destructor`"),
            (attributes.section.is_some(), "`section`"),
            (attributes.alias.is_some(), "`alias`"),
            (attributes.returns_twice, "`returns_twice`"),
            (declared.syntax.asm_label.is_some(), "an `asm` label"),
        ];
        if let Some((_, what)) = refused.iter().find(|(is_present, _)| *is_present) {
            self.refuse(declared.name.node, &format!("{what} on a nested function"));
        }
    }

    /// Reports how a declaration clashes with an earlier one in its block. Returns whether it does.
    fn report_nested_clash(&mut self, declared: &Declared, role: Role, earlier: SymbolId) -> bool {
        let Ident { name, node } = declared.name;
        let old = self.symbol(earlier).clone();

        let message = match &old.kind {
            SymbolKind::Function(linked) if linked.linkage != Linkage::None => format!(
                "`{name}` is declared above as a function of the file; to declare a nested \
                 function, write `auto` before that declaration"
            ),
            SymbolKind::Function(linked)
                if role == Role::Declaration || !self.nest.defined.contains(&linked.link) =>
            {
                match disagreement(declared, role, &old) {
                    Some(message) => message,
                    None => return false,
                }
            }
            _ => {
                self.report_redefinition(declared.name, earlier);
                return true;
            }
        };

        // The mistake is not that the earlier declaration has no definition.
        let earlier_link = old.linked().map(|linked| linked.link.clone());
        self.nest.defined.extend(earlier_link);
        self.report(Code::ConflictingDeclaration, *node, message)
            .see(old.place, "the other declaration is here");
        true
    }

    /// At the end of the outermost function, reports each `auto` declaration that promised in vain.
    pub(super) fn report_undefined_nested_functions(&mut self) {
        for (link, Ident { name, node }) in std::mem::take(&mut self.nest.promised) {
            if !self.nest.defined.contains(&link) {
                let message = format!(
                    "this block declares the nested function `{name}`, but does not define it"
                );
                self.report(Code::BadDeclaration, node, message);
            }
        }
    }
}
