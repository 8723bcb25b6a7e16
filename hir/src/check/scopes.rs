//! Block scopes, and the record of which symbol each name in the text means.

use std::sync::Arc;

use glassc_syntax::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checker;
use crate::file_scope::lookup;
use crate::surface::Ident;
use crate::symbol::Namespace;
use crate::{Code, Mention, NodeId, Role, Symbol, SymbolId, SymbolKind, Ty};

type Key = (Namespace, Name);

#[derive(Default)]
pub(super) struct Scopes {
    /// Each name's meanings with their depths, the innermost last. Depth 0 is the file.
    meanings: FxHashMap<Key, SmallVec<[(u32, SymbolId); 2]>>,
    declared: Vec<Key>,
    /// For each open scope, its node and how many names preceded it.
    open: Vec<(NodeId, usize)>,
}

impl Checker<'_> {
    pub(super) fn at_file_scope(&self) -> bool {
        self.scopes.open.is_empty()
    }

    pub(super) fn scoped<T>(&mut self, node: NodeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scopes.open.len();
        self.open_scope(node);
        let result = check(self);

        let Scopes {
            meanings,
            declared,
            open,
        } = &mut self.scopes;
        for key in declared.drain(open[depth].1..) {
            meanings.get_mut(&key).and_then(SmallVec::pop);
        }
        open.truncate(depth);
        result
    }

    /// Opens a scope that ends with the enclosing call of [`Self::scoped`].
    pub(super) fn open_scope(&mut self, node: NodeId) {
        self.scopes.open.push((node, self.scopes.declared.len()));
    }

    /// The type that the file gives a tag, or else the outermost block that has it.
    pub(super) fn outermost_tag(&self, tag: &Name) -> Option<&Ty> {
        let in_file = match &self.file {
            Some(file) => file.visible(Namespace::Tag, tag, usize::MAX),
            None => lookup(self.db, self.item, Namespace::Tag, tag.clone()).as_ref(),
        };
        let symbol = in_file.or_else(|| {
            let (_, id) = self
                .scopes
                .meanings
                .get(&(Namespace::Tag, tag.clone()))?
                .first()?;
            Some(self.symbol(*id))
        });
        Some(&symbol?.ty)
    }

    pub(super) fn symbol(&self, id: SymbolId) -> &Arc<Symbol> {
        &self.body.facts[id]
    }

    pub(super) fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        Arc::make_mut(&mut self.body.facts.symbols[id.0 as usize])
    }

    pub(super) fn add_symbol(&mut self, symbol: impl Into<Arc<Symbol>>) -> SymbolId {
        self.body.facts.symbols.push(symbol.into());
        SymbolId(self.body.facts.symbols.len() as u32 - 1)
    }

    pub(super) fn mention(&mut self, node: NodeId, symbol: SymbolId, role: Role) {
        self.body
            .facts
            .mentions
            .push(Mention { node, symbol, role });
    }

    fn meaning(&mut self, namespace: Namespace, name: &Name) -> Option<(u32, SymbolId)> {
        let key = (namespace, name.clone());
        if let Some(&meaning) = self
            .scopes
            .meanings
            .get(&key)
            .and_then(|meanings| meanings.last())
        {
            return Some(meaning);
        }
        let symbol = match &self.file {
            Some(file) => file.visible(namespace, name, usize::MAX)?.clone(),
            None => lookup(self.db, self.item, namespace, name.clone()).clone()?,
        };
        let meaning = (0, self.add_symbol(symbol));
        self.scopes.meanings.entry(key).or_default().push(meaning);
        Some(meaning)
    }

    pub(super) fn resolve(&mut self, namespace: Namespace, name: &Name) -> Option<SymbolId> {
        self.meaning(namespace, name).map(|(_, symbol)| symbol)
    }

    /// What the innermost scope itself declares `name` to be.
    pub(super) fn in_this_scope(&mut self, namespace: Namespace, name: &Name) -> Option<SymbolId> {
        let (depth, symbol) = if self.at_file_scope() {
            self.meaning(namespace, name)?
        } else {
            *self
                .scopes
                .meanings
                .get(&(namespace, name.clone()))?
                .last()?
        };
        (depth as usize == self.scopes.open.len()
            && self.symbol(symbol).kind != SymbolKind::Undeclared)
            .then_some(symbol)
    }

    /// A symbol that `name` declares here.
    pub(super) fn new_symbol(&self, name: &Ident, kind: SymbolKind, ty: Ty) -> Symbol {
        Symbol {
            place: Some(self.place(name.node)),
            scope: self.scopes.open.last().map(|(node, _)| *node),
            in_header: self.item.in_header(self.db),
            ..Symbol::new(name.name.clone(), kind, ty)
        }
    }

    /// Makes `id` the meaning of its name from here on. At file scope, call it again after changing the symbol.
    pub(super) fn bind(&mut self, namespace: Namespace, id: SymbolId) {
        let (symbol, depth) = (self.symbol(id).clone(), self.scopes.open.len() as u32);
        let key = (namespace, symbol.name.clone());
        match &mut self.file {
            Some(file) if depth == 0 => file.bind(namespace, symbol),
            _ => self.scopes.declared.push(key.clone()),
        }
        self.scopes
            .meanings
            .entry(key)
            .or_default()
            .push((depth, id));
    }

    /// Makes `id` the meaning of its name for the rest of the item, whatever scope is open.
    pub(super) fn bind_for_item(&mut self, id: SymbolId) {
        self.scopes
            .meanings
            .entry((Namespace::Ordinary, self.symbol(id).name.clone()))
            .or_default()
            .insert(0, (0, id));
    }

    /// Declares an ordinary name that may be declared only once in its scope.
    pub(super) fn define(&mut self, name: &Ident, symbol: Symbol) -> SymbolId {
        let earlier = self.in_this_scope(Namespace::Ordinary, &name.name);
        let id = self.add_symbol(symbol);
        self.mention(name.node, id, Role::Definition);
        match earlier {
            Some(earlier) => {
                self.report_redefinition(name, earlier);
                self.bind_after_clash(id, earlier);
            }
            None => self.bind(Namespace::Ordinary, id),
        }
        id
    }

    pub(super) fn report_redefinition(&mut self, name: &Ident, earlier: SymbolId) {
        let Symbol { place, kind, .. } = &**self.symbol(earlier);
        let (place, text) = (*place, &name.name);
        let message = match kind {
            _ if place.is_none() => {
                format!("`{text}` is a function of the SysY library; choose another name")
            }
            SymbolKind::Local {
                is_parameter: true, ..
            }
            | SymbolKind::PrototypeParameter => {
                format!("`{text}` is already a parameter")
            }
            SymbolKind::Function(_) => format!("`{text}` is already defined as a function"),
            _ => format!("`{text}` is already defined in this scope"),
        };
        self.report(Code::Redefined, name.node, message)
            .see(place, format!("the earlier `{text}` is here"));
    }

    /// Later uses may mean either of two clashing symbols. If the choice matters, nothing is said about them.
    pub(super) fn bind_after_clash(&mut self, mut id: SymbolId, earlier: SymbolId) {
        let (new, old) = (self.symbol(id), self.symbol(earlier));
        if !new.ty.matches(&old.ty) {
            id = self.add_symbol(Symbol {
                ty: self.types.error.clone(),
                ..(**new).clone()
            });
        }
        self.bind(Namespace::Ordinary, id);
    }

    /// Reports a name once for the item.
    pub(super) fn report_undeclared(&mut self, name: &Name, node: NodeId, message: String) {
        self.report(Code::Undeclared, node, message);
        let id = self.add_symbol(Symbol::new(
            name.clone(),
            SymbolKind::Undeclared,
            self.types.error.clone(),
        ));
        self.bind_for_item(id);
    }
}
