//! A *nest* is a function at file scope with the functions that are defined inside it. They share
//! one typed body, since they share their variables:
//!
//! ```text
//! int sum(int n) {                                locals: n, total, k
//!     int total = 0;                              `sum` owns n and total
//!     void add(int k) { total += k; }             `add` owns k, and captures total
//!     ...
//! ```
//!
//! A [`Procedure`] is one function's part of that body. The locals, the expressions and the nodes
//! of a nested function each have a range of numbers, which holds the ranges of those inside it.

use std::ops::Range;

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use crate::ids::{ExprId, LocalId, NodeId};
use crate::symbol::{LinkAttributes, Symbol, SymbolKind};
use crate::typed::{Body, Expr, Function, Object};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Nest {
    /// In the order of the text.
    pub(crate) nested: Vec<Nested>,
    /// The position of each, by its name in the assembly.
    pub(crate) by_link: FxHashMap<Name, usize>,
    /// The locals that a function other than their own uses, sorted.
    pub(crate) captured: Vec<LocalId>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Nested {
    pub(crate) function: Function,
    /// The whole definition.
    pub(crate) node: NodeId,
    /// `None` for the outermost function.
    pub(crate) parent: Option<usize>,
    pub(crate) locals: Range<usize>,
    pub(crate) exprs: Range<usize>,
    pub(crate) attributes: LinkAttributes,
    pub(crate) has_static_link: bool,
}

/// One function of a body: the outermost, or a nested one.
#[derive(Clone, Copy)]
pub struct Procedure<'b> {
    body: &'b Body,
    function: &'b Function,
    /// Its position in [`Nest::nested`], or `None` for the outermost.
    pub(crate) position: Option<usize>,
}

/// Only the functions of one body are compared.
impl PartialEq for Procedure<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
    }
}

impl Body {
    /// The function itself, and then its nested functions.
    pub fn procedures(&self) -> impl Iterator<Item = Procedure<'_>> {
        self.procedure(None)
            .into_iter()
            .chain(self.nested_functions())
    }

    /// The nested functions at any depth, in the order of the text.
    pub fn nested_functions(&self) -> impl Iterator<Item = Procedure<'_>> {
        (0..self.nest.nested.len()).filter_map(|position| self.procedure(Some(position)))
    }

    /// The definition of a symbol that names a nested function.
    pub fn nested_function(&self, symbol: &Symbol) -> Option<Procedure<'_>> {
        match &symbol.kind {
            SymbolKind::Function(linked) => self.nested_function_linked_as(&linked.link),
            _ => None,
        }
    }

    /// The nested function with this name in the assembly.
    pub fn nested_function_linked_as(&self, link: &str) -> Option<Procedure<'_>> {
        self.procedure(Some(*self.nest.by_link.get(link)?))
    }

    /// The function that declares a local.
    pub fn owner_of(&self, local: LocalId) -> Option<Procedure<'_>> {
        self.innermost(local.index(), |nested| nested.locals.clone())
    }

    /// The innermost function that holds a node.
    pub fn procedure_around(&self, node: NodeId) -> Option<Procedure<'_>> {
        self.innermost(node.0 as usize, Nested::nodes)
    }

    /// Whether a function inside the local's own uses it.
    pub fn is_captured(&self, local: LocalId) -> bool {
        self.nest.captured.binary_search(&local).is_ok()
    }

    pub(crate) fn procedure(&self, position: Option<usize>) -> Option<Procedure<'_>> {
        let function = match position {
            Some(position) => &self.nest.nested[position].function,
            None => self.function.as_ref()?,
        };
        Some(Procedure {
            body: self,
            function,
            position,
        })
    }

    /// The innermost function whose range holds `number`. It is the last one that starts by then,
    /// or one around that.
    fn innermost(&self, number: usize, range: RangeOf) -> Option<Procedure<'_>> {
        let nested = &self.nest.nested;
        let started = nested.partition_point(|function| range(function).start <= number);

        let mut outwards = std::iter::successors(started.checked_sub(1), |&at| nested[at].parent);
        self.procedure(outwards.find(|&at| range(&nested[at]).contains(&number)))
    }
}

/// Picks one of the ranges of a nested function.
type RangeOf = fn(&Nested) -> Range<usize>;

impl Nested {
    fn nodes(&self) -> Range<usize> {
        self.node.0 as usize..self.function.end.0 as usize + 1
    }
}

impl<'b> Procedure<'b> {
    pub fn body(self) -> &'b Body {
        self.body
    }

    pub fn function(self) -> &'b Function {
        self.function
    }

    /// Its name in the assembly.
    pub fn link(self) -> &'b Name {
        let symbol = &self.function.symbol;
        symbol.linked().map_or(&symbol.name, |linked| &linked.link)
    }

    /// Its whole definition.
    pub fn node(self) -> NodeId {
        self.nested().map(|nested| nested.node).unwrap_or_default()
    }

    pub(crate) fn contains(self, node: NodeId) -> bool {
        (self.node()..=self.function.end).contains(&node)
    }

    /// The function in which it is defined.
    pub fn parent(self) -> Option<Self> {
        self.body.procedure(self.nested()?.parent)
    }

    /// The function itself, then its parent, and so on to the outermost.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |procedure| procedure.parent())
    }

    /// Whether its callers pass it the address of its parent's frame.
    pub fn has_static_link(self) -> bool {
        self.nested().is_some_and(|nested| nested.has_static_link)
    }

    /// The attributes of a nested function. Those of the outermost are the file scope's.
    pub fn nested_attributes(self) -> Option<LinkAttributes> {
        Some(self.nested()?.attributes)
    }

    /// Its own parameters and variables.
    pub fn locals(self) -> impl Iterator<Item = LocalId> {
        let own = self.own(self.body.locals.len(), |nested| nested.locals.clone());
        own.map(|number| LocalId(number as u32))
    }

    /// Those of its locals that the functions inside it use.
    pub fn captured(self) -> impl Iterator<Item = LocalId> {
        let captured = self.body.nest.captured.iter().copied();
        captured.filter(move |&local| self.body.owner_of(local) == Some(self))
    }

    /// Its own expressions, operands before their operators.
    pub fn exprs(self) -> impl Iterator<Item = (ExprId, &'b Expr)> {
        let own = self.own(self.body.exprs.len(), |nested| nested.exprs.clone());
        own.map(move |number| (ExprId(number as u32), &self.body.exprs[number]))
    }

    /// Its own `static` variables.
    pub fn statics(self) -> impl Iterator<Item = &'b Object> {
        let statics = self.body.statics.iter();
        statics.filter(move |object| self.body.procedure_around(object.place.node) == Some(self))
    }

    fn nested(self) -> Option<&'b Nested> {
        Some(&self.body.nest.nested[self.position?])
    }

    /// The numbers in its range that are in the range of no function inside it. The range of the
    /// outermost is `0..total`.
    fn own(self, total: usize, range: RangeOf) -> impl Iterator<Item = usize> {
        let whole = self.nested().map_or(0..total, range);
        let holes = (self.body.nest.nested.iter())
            .filter(move |nested| nested.parent == self.position)
            .map(range);

        let mut start = whole.start;
        (holes.chain(std::iter::once(whole.end..whole.end)))
            .flat_map(move |hole| std::mem::replace(&mut start, hole.end)..hole.start)
    }
}
