//! What names mean, and where they are mentioned. Hover, navigation and renaming all read these tables.

use std::ops::Index;
use std::sync::Arc;

use glassc_syntax::Name;

use crate::typed::{Datum, LabelId, LocalId};
use crate::{Bits, Finding, NodeId, Place, Ty, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: Name,
    pub kind: SymbolKind,
    pub ty: Ty,
    /// The name in its first declaration, which identifies the symbol. The built-in library has none.
    pub place: Option<Place>,
    /// The block, statement or parameter list in which it is visible; `None` at file scope.
    pub scope: Option<NodeId>,
    /// The value of an enumerator, or of a `const` scalar with a constant initialiser.
    pub value: Option<Value>,
    /// The contents of a `const` array in SysY, whose elements are constants.
    pub(crate) table: Option<Arc<[Datum]>>,
    pub in_header: bool,
    pub(crate) may_be_unused: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A variable in a function's frame or registers.
    Local {
        id: LocalId,
        is_parameter: bool,
        is_register: bool,
    },
    /// A parameter of a declaration that is not a definition.
    PrototypeParameter,
    /// A variable of static storage.
    Object(Linked),
    Function(Linked),
    Typedef,
    Enumerator,
    /// The tag of a struct, a union or an enum.
    Tag,
    Field {
        offset: u64,
        bits: Option<Bits>,
    },
    Label(LabelId),
    /// A name that has been reported as undeclared.
    Undeclared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    Internal,
    /// A `static` variable inside a function.
    None,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linked {
    /// The name in the assembly.
    pub link: Name,
    pub linkage: Linkage,
    /// Whether this file defines it.
    pub is_defined: bool,
    pub never_returns: bool,
    /// Every declaration so far says `inline`, and none `extern`.
    pub is_inline: bool,
}

impl Linked {
    pub(crate) fn external(link: Name) -> Self {
        Self {
            link,
            linkage: Linkage::External,
            is_defined: false,
            never_returns: false,
            is_inline: false,
        }
    }
}

impl Symbol {
    pub(crate) fn new(name: Name, kind: SymbolKind, ty: Ty) -> Self {
        Self {
            name,
            kind,
            ty,
            place: None,
            scope: None,
            value: None,
            table: None,
            in_header: false,
            may_be_unused: false,
        }
    }

    pub fn linked(&self) -> Option<&Linked> {
        if let SymbolKind::Object(linked) | SymbolKind::Function(linked) = &self.kind {
            Some(linked)
        } else {
            None
        }
    }

    pub(crate) fn linked_mut(&mut self) -> Option<&mut Linked> {
        if let SymbolKind::Object(linked) | SymbolKind::Function(linked) = &mut self.kind {
            Some(linked)
        } else {
            None
        }
    }
}

/// Tags, labels and ordinary names do not collide. Each record's members are a name space of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Ordinary,
    Tag,
}

/// A position in [`Facts::symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A prototype, an `extern`, or a tag without a body.
    Declaration,
    Definition,
    Read,
    Write,
    /// The operand of `+=`, `++` and the like.
    Update,
    Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub node: NodeId,
    pub symbol: SymbolId,
    pub role: Role,
}

/// What checking a declaration or a body found out about its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub findings: Vec<Finding>,
    /// The symbols that the text declares or uses.
    pub symbols: Vec<Arc<Symbol>>,
    pub mentions: Vec<Mention>,
    /// The values of the operations in a declaration at file scope, operands first. A body keeps its own.
    pub constants: Vec<(NodeId, Value, Ty)>,
}

impl Index<SymbolId> for Facts {
    type Output = Arc<Symbol>;

    fn index(&self, id: SymbolId) -> &Arc<Symbol> {
        &self.symbols[id.0 as usize]
    }
}
