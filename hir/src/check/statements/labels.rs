//! Named labels and `goto` (C17 6.8.1, 6.8.6.1), with GNU C's `&&label` and `goto *address`.
//!
//! A label is visible in its whole function, so a `goto` may come before it. The first mention of
//! a name makes the label. At the end of the function, those still undefined are reported.
//!
//! GNU C's `__label__ done;` makes a label that is visible only in its block, so that a macro with
//! a label can be used twice.
//!
//! A nested function has labels of its own. Those that it lacks are looked for in the functions
//! around it, but only to say that no jump can go there.

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use super::Flow;
use crate::check::Checker;
use crate::surface::{self, Ident};
use crate::typed::{ExprId, ExprKind, LabelId, StmtKind};
use crate::{Code, NodeId, Role, Symbol, SymbolId, SymbolKind, Value};

/// The labels of one function.
#[derive(Default)]
pub(super) struct Labels {
    /// How many there are, those of `case` and `default` included.
    count: u32,
    named: FxHashMap<Name, NamedLabel>,
    /// The names that `__label__` has declared in the open blocks, each with the label that it hides.
    hidden: Vec<(Name, Option<NamedLabel>)>,
    /// The labels whose address is taken, in order.
    addressed: Vec<LabelId>,
    /// The "address" of each of those: one more than its position, so that none is null.
    addresses: FxHashMap<LabelId, usize>,
    /// The labels that the functions inside this one use, and do not have.
    wanted_inside: Vec<Ident>,
}

#[derive(Clone, Copy)]
struct NamedLabel {
    id: LabelId,
    symbol: SymbolId,
    first_use: Option<NodeId>,
    is_defined: bool,
}

impl NamedLabel {
    fn use_without_definition(self) -> Option<NodeId> {
        self.first_use.filter(|_| !self.is_defined)
    }
}

impl Labels {
    pub(super) fn new_label(&mut self) -> LabelId {
        self.count += 1;
        LabelId(self.count - 1)
    }

    fn address(&mut self, label: LabelId) -> usize {
        *self.addresses.entry(label).or_insert_with(|| {
            self.addressed.push(label);
            self.addressed.len()
        })
    }
}

impl Checker<'_> {
    /// The label that `name` uses or defines, as `role` says.
    pub(super) fn named_label(&mut self, name: &Ident, role: Role) -> LabelId {
        let mut label = match self.flow.labels.named.get(&name.name) {
            Some(&label) => label,
            None => self.new_named_label(name),
        };

        if role == Role::Definition {
            self.flow.nesting.add_label(label.id);
            if label.is_defined {
                self.report_redefinition(name, label.symbol);
            } else {
                self.symbol_mut(label.symbol).place = Some(self.place(name.node));
                label.is_defined = true;
            }
        } else {
            label.first_use.get_or_insert(name.node);
        }

        self.flow.labels.named.insert(name.name.clone(), label);
        self.mention(name.node, label.symbol, role);
        label.id
    }

    fn new_named_label(&mut self, name: &Ident) -> NamedLabel {
        let id = self.flow.labels.new_label();
        let symbol = Symbol {
            scope: Some(self.flow.scope),
            ..self.new_symbol(name, SymbolKind::Label(id), self.types.void.clone())
        };

        NamedLabel {
            id,
            symbol: self.add_symbol(symbol),
            first_use: None,
            is_defined: false,
        }
    }

    /// `__label__ names;`
    pub(super) fn declare_local_labels(&mut self, names: &[Ident]) {
        for name in names {
            let label = self.new_named_label(name);
            self.symbol_mut(label.symbol).scope = self.innermost_scope();
            self.mention(name.node, label.symbol, Role::Declaration);

            let outer = self.flow.labels.named.insert(name.name.clone(), label);
            self.flow.labels.hidden.push((name.name.clone(), outer));
        }
    }

    /// How many local labels are in scope.
    pub(crate) fn local_label_count(&self) -> usize {
        self.flow.labels.hidden.len()
    }

    /// Ends the scopes of all local labels but the first `count`.
    pub(crate) fn close_local_labels(&mut self, count: usize) {
        for (name, outer) in self.flow.labels.hidden.split_off(count).into_iter().rev() {
            let named = &mut self.flow.labels.named;
            let closed = match outer {
                Some(outer) => named.insert(name.clone(), outer),
                None => named.remove(&name),
            };

            self.report_jumps_out_to(&name);
            if let Some(node) = closed.and_then(NamedLabel::use_without_definition) {
                let message = format!("this block has no label `{name}`");
                self.report(Code::Undeclared, node, message);
            }
        }
    }

    /// `goto name;`
    pub(super) fn goto(&mut self, name: &Ident, node: NodeId) -> StmtKind {
        let label = self.named_label(name, Role::Read);
        let from = self.flow.nesting.current;
        self.flow.nesting.add_jump(from, label, node);
        StmtKind::Goto(label)
    }

    /// `goto *address;`
    pub(super) fn computed_goto(&mut self, address: &surface::Expr) -> StmtKind {
        let address = self.value(address);
        let ty = self.ty(address);

        let address = if ty.pointee().is_some() || ty.is_error() {
            self.convert(address, &self.types.pointer(&self.types.void))
        } else {
            let message = format!("`goto *` needs the address of a label, not `{ty}`");
            self.reject(Code::TypeMismatch, self.node(address), message)
        };
        StmtKind::ComputedGoto(address)
    }

    /// `&&label`. A small number serves as well as an address, and needs nothing of the back end.
    pub(crate) fn label_address(&mut self, name: &Ident, node: NodeId) -> ExprId {
        if self.is_sysy() {
            return self.reject(Code::Syntax, node, "expected an expression before `&&`");
        }
        if !self.in_body() {
            let message = "the address of a label must be inside its function";
            return self.reject(Code::NotConstant, node, message);
        }

        let label = self.named_label(name, Role::Read);
        let address = Value::Int(self.flow.labels.address(label) as i128);
        let ty = self.types.pointer(&self.types.void);
        self.add_folded(ExprKind::Constant, ty, node, Some(address))
    }

    pub(crate) fn take_addressed_labels(&mut self) -> Vec<LabelId> {
        std::mem::take(&mut self.flow.labels.addressed)
    }

    /// Reports each label that is never defined, at its first use. A nested function leaves that to
    /// `outer`, which may have the label.
    pub(crate) fn report_missing_labels(&mut self, outer: Option<&mut Flow>) {
        let mut missing = Vec::new();
        for wanted in std::mem::take(&mut self.flow.labels.wanted_inside) {
            if self.flow.labels.named.contains_key(&wanted.name) {
                self.report_jump_out(&wanted);
            } else {
                missing.push(wanted);
            }
        }

        for (name, label) in &self.flow.labels.named {
            if let Some(node) = label.use_without_definition() {
                let name = name.clone();
                missing.push(Ident { name, node });
            }
        }
        missing.sort_unstable_by_key(|label| label.node);

        if let Some(outer) = outer {
            outer.labels.wanted_inside.extend(missing);
            return;
        }
        for Ident { name, node } in missing {
            let message = format!("this function has no label `{name}`");
            self.report(Code::Undeclared, node, message);
        }
    }

    /// Reports the nested functions that use the local label `name`, whose scope is ending.
    fn report_jumps_out_to(&mut self, name: &Name) {
        let wanted = &mut self.flow.labels.wanted_inside;
        let uses: Vec<_> = wanted.extract_if(.., |used| used.name == *name).collect();
        for used in &uses {
            self.report_jump_out(used);
        }
    }

    fn report_jump_out(&mut self, label: &Ident) {
        let message = format!(
            "a `goto` out of a nested function is not supported: `{}` is a label of a function \
             around this one; return a value, and test it there",
            label.name
        );
        self.report(Code::Unsupported, label.node, message);
    }
}
