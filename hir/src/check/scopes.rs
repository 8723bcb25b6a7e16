//! The symbol table: block scopes (C17 6.2.1), and which symbol each name in the text means.
//!
//! One hash table holds a stack of meanings for each name. A declaration pushes a meaning, and the
//! end of its scope pops it, so finding a name takes the same time at any depth.
//!
//! ```text
//! int x;                 x: [0]          the depths of the meanings of `x`
//! void f(int x) {        x: [0, 1]
//!     { float x; }       x: [0, 1, 2]
//!     x = 1;             x: [0, 1]
//! }
//! ```
//!
//! A name from the file scope enters the table when the item first uses it.

use std::sync::Arc;

use glassc_syntax::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checker;
use crate::file_scope::{Effect, last_meaning, lookup};
use crate::surface::Ident;
use crate::symbol::Namespace;
use crate::{Code, Finding, Mention, NodeId, Role, Symbol, SymbolId, SymbolKind, Ty};

/// The depth of the file scope.
const FILE_DEPTH: u32 = 0;

type Key = (Namespace, Name);

#[derive(Default)]
pub(super) struct Scopes {
    /// Each name's meanings, the innermost last.
    meanings: FxHashMap<Key, SmallVec<[Meaning; 2]>>,
    /// The names that the open scopes declare, in order.
    declared: Vec<Key>,
    /// The open block scopes, the innermost last.
    open: Vec<OpenScope>,
}

#[derive(Clone, Copy)]
struct Meaning {
    /// How many block scopes were open at the declaration.
    depth: u32,
    symbol: SymbolId,
}

struct OpenScope {
    node: NodeId,
    /// Where its names begin in [`Scopes::declared`].
    first_declared: usize,
}

impl Scopes {
    fn depth(&self) -> u32 {
        self.open.len() as u32
    }

    fn innermost(&self, key: &Key) -> Option<Meaning> {
        self.meanings.get(key)?.last().copied()
    }

    fn push(&mut self, key: Key, meaning: Meaning) {
        self.meanings.entry(key).or_default().push(meaning);
    }

    /// Closes scopes until only `depth` are open, and forgets what they declared.
    fn close_down_to(&mut self, depth: usize) {
        for key in self.declared.drain(self.open[depth].first_declared..) {
            if let Some(meanings) = self.meanings.get_mut(&key) {
                meanings.pop();
            }
        }
        self.open.truncate(depth);
    }
}

// Opening scopes, and finding names.
impl Checker<'_> {
    /// Runs `check` in a new scope, which is that of `node`.
    pub(super) fn scoped<T>(&mut self, node: NodeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scopes.open.len();
        let outer_cleanup = self.flow.last_cleanup;
        let outer_labels = self.local_label_count();

        self.open_scope(node);
        let result = check(self);

        self.scopes.close_down_to(depth);
        self.flow.last_cleanup = outer_cleanup;
        self.close_local_labels(outer_labels);
        result
    }

    /// Opens a scope that ends with the enclosing call of [`Self::scoped`].
    pub(super) fn open_scope(&mut self, node: NodeId) {
        let first_declared = self.scopes.declared.len();
        self.scopes.open.push(OpenScope {
            node,
            first_declared,
        });
    }

    /// `None` at file scope.
    pub(super) fn innermost_scope(&self) -> Option<NodeId> {
        self.scopes.open.last().map(|scope| scope.node)
    }

    pub(super) fn at_file_scope(&self) -> bool {
        self.scopes.open.is_empty()
    }

    /// What `name` means here.
    pub(super) fn resolve(&mut self, namespace: Namespace, name: &Name) -> Option<SymbolId> {
        Some(self.meaning(namespace, name)?.symbol)
    }

    /// What the innermost scope itself declares `name` to be.
    pub(super) fn in_this_scope(&mut self, namespace: Namespace, name: &Name) -> Option<SymbolId> {
        let Meaning { depth, symbol } = if self.at_file_scope() {
            self.meaning(namespace, name)?
        } else {
            self.scopes.innermost(&(namespace, name.clone()))?
        };

        let is_declared_here =
            depth == self.scopes.depth() && self.symbol(symbol).kind != SymbolKind::Undeclared;
        is_declared_here.then_some(symbol)
    }

    fn meaning(&mut self, namespace: Namespace, name: &Name) -> Option<Meaning> {
        let key = (namespace, name.clone());
        if let Some(meaning) = self.scopes.innermost(&key) {
            return Some(meaning);
        }

        let symbol = self.in_file_scope(namespace, name)?.clone();
        let meaning = Meaning {
            depth: FILE_DEPTH,
            symbol: self.add_symbol(symbol),
        };
        self.scopes.push(key, meaning);
        Some(meaning)
    }

    /// What the file has declared `name` to be, up to this item.
    pub(super) fn in_file_scope(&self, namespace: Namespace, name: &Name) -> Option<&Arc<Symbol>> {
        match &self.file {
            Some(file) => file.visible(namespace, name),
            None => {
                self.note_asked(name);
                lookup(self.db, self.item, namespace, name.clone()).as_ref()
            }
        }
    }

    /// What `name` means at the end of the file. Only a body can know that.
    pub(super) fn at_end_of_file(&self, name: &Name) -> Option<Arc<Symbol>> {
        if !self.in_body() {
            return None;
        }
        self.note_asked(name);
        last_meaning(self.db, self.item.unit(self.db), name.clone()).clone()
    }

    /// The type that the file gives a tag, or else the outermost block that has it.
    pub(super) fn outermost_tag(&self, tag: &Name) -> Option<&Ty> {
        if let Some(symbol) = self.in_file_scope(Namespace::Tag, tag) {
            return Some(&symbol.ty);
        }

        let meanings = self.scopes.meanings.get(&(Namespace::Tag, tag.clone()))?;
        Some(&self.symbol(meanings.first()?.symbol).ty)
    }
}

// Symbols and their declarations.
impl Checker<'_> {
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

    /// Records that the name at `node` means `symbol`. Navigation and renaming read these records.
    pub(super) fn mention(&mut self, node: NodeId, symbol: SymbolId, role: Role) {
        self.body
            .facts
            .mentions
            .push(Mention { node, symbol, role });
    }

    /// A symbol that `name` declares here.
    pub(super) fn new_symbol(&self, name: &Ident, kind: SymbolKind, ty: Ty) -> Symbol {
        Symbol {
            place: Some(self.place(name.node)),
            scope: self.innermost_scope(),
            in_header: self.item.in_header(self.db),
            ..Symbol::new(name.name.clone(), kind, ty)
        }
    }

    /// Makes `id` the meaning of its name from here on.
    ///
    /// The file scope keeps a copy of the symbol. So there, call this again after changing it.
    pub(super) fn bind(&mut self, namespace: Namespace, id: SymbolId) {
        let symbol = self.symbol(id).clone();
        let key = (namespace, symbol.name.clone());
        let depth = self.scopes.depth();

        match &mut self.file {
            Some(file) if depth == FILE_DEPTH => file.apply(Effect::Bind(namespace, symbol)),
            _ => self.scopes.declared.push(key.clone()),
        }
        self.scopes.push(key, Meaning { depth, symbol: id });
    }

    /// Makes `id` the meaning of its name for the rest of the item, whatever scope is open.
    pub(super) fn bind_for_item(&mut self, id: SymbolId) {
        let key = (Namespace::Ordinary, self.symbol(id).name.clone());
        let meaning = Meaning {
            depth: FILE_DEPTH,
            symbol: id,
        };
        self.scopes
            .meanings
            .entry(key)
            .or_default()
            .insert(0, meaning);
    }

    /// Declares an ordinary name that may be declared only once in its scope (C17 6.7).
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
        let earlier = self.symbol(earlier);
        let place = earlier.place;
        let problem = match earlier.kind {
            _ if place.is_none() => "a function of the SysY library; choose another name",
            SymbolKind::Local {
                is_parameter: true, ..
            }
            | SymbolKind::PrototypeParameter => "already a parameter",
            SymbolKind::Function(_) => "already defined as a function",
            _ => "already defined in this scope",
        };

        let Ident { name, node } = name;
        self.report(Code::Redefined, *node, format!("`{name}` is {problem}"))
            .see(place, format!("the earlier `{name}` is here"));
    }

    /// Binds the later of two clashing symbols. A use of the name may mean either, so if their
    /// types differ the name gets the error type, and nothing is said about its uses.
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

    /// Reports an undeclared name, and binds it so that the item's other uses are not reported.
    pub(super) fn report_undeclared(
        &mut self,
        name: &Name,
        node: NodeId,
        message: String,
    ) -> &mut Finding {
        let error = self.types.error.clone();
        let id = self.add_symbol(Symbol::new(name.clone(), SymbolKind::Undeclared, error));
        self.bind_for_item(id);

        self.report(Code::Undeclared, node, message)
    }
}
