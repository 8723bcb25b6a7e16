//! What names mean, and where they are mentioned. Hover, navigation and renaming read these tables.
//!
//! ```c
//! int twice(int n) { return n + n; }
//! ```
//!
//! Here `n` is one [`Symbol`] with three [`Mention`]s: a definition and two reads.

mod linkage;

use std::ops::Index;
use std::sync::Arc;

use glassc_syntax::Name;
pub(crate) use linkage::DeclaredLink;
pub use linkage::{Alias, LinkAttributes, Linkage, Linked, Privilege, Visibility};

use crate::asm::Register;
use crate::constant::Value;
use crate::datum::Datum;
use crate::diagnostic::Finding;
use crate::ids::{LabelId, LocalId, NodeId, Place, SymbolId};
use crate::ty::Ty;
use crate::ty::layout::Bits;

/// Something that has a name: a variable, a function, a type, a field or a label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: Name,
    pub kind: SymbolKind,
    pub ty: Ty,
    /// The name in its first declaration, which identifies the symbol. The built-in library has
    /// none.
    pub place: Option<Place>,
    /// The block, statement or parameter list in which it is visible; `None` at file scope.
    pub scope: Option<NodeId>,
    /// The value of an enumerator, or of a `const` scalar with a constant initialiser.
    pub value: Option<Value>,
    /// The contents of a `const` array in SysY, whose elements are constants.
    pub(crate) table: Option<Arc<[Datum]>>,
    pub in_header: bool,
    /// Whether to give no warning if nothing uses it.
    pub(crate) may_be_unused: bool,
    /// Its attribute `deprecated`.
    pub(crate) deprecation: Option<Place>,
    /// What its attribute `format` says.
    pub(crate) format: Option<Format>,
    pub(crate) is_naked: bool,
    pub(crate) register: Option<Register>,
    pub(crate) is_thread_local: bool,
}

/// How a function takes a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub(crate) family: Family,
    /// The position of the format among the arguments, from 0.
    pub(crate) position: u8,
    /// The position of the first value. `None` if the values come in a `va_list`.
    pub(crate) first_value: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Printf,
    Scanf,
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
            deprecation: None,
            format: None,
            is_naked: false,
            register: None,
            is_thread_local: false,
        }
    }

    /// For a variable such as `register void *current asm("tp")`, its register. It has no address.
    pub fn register(&self) -> Option<Register> {
        self.register
    }

    /// Whether it is a function with the attribute `naked`.
    pub fn is_naked(&self) -> bool {
        self.is_naked
    }

    /// Whether it is a variable of which each thread has its own copy.
    pub fn is_thread_local(&self) -> bool {
        self.is_thread_local
    }

    /// For a function or a variable of static storage, how it is linked.
    pub fn linked(&self) -> Option<&Linked> {
        match &self.kind {
            SymbolKind::Object(linked) | SymbolKind::Function(linked) => Some(linked),
            _ => None,
        }
    }

    pub(crate) fn linked_mut(&mut self) -> Option<&mut Linked> {
        match &mut self.kind {
            SymbolKind::Object(linked) | SymbolKind::Function(linked) => Some(linked),
            _ => None,
        }
    }
}

/// `struct list` and a variable `list` do not collide (C17 6.2.3). Labels, and the members of each
/// record, have name spaces too, which are kept elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Ordinary,
    Tag,
}

/// What a mention does with its symbol.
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
    /// The values of the operations in a declaration at file scope, operands first. A body keeps
    /// its own.
    pub constants: Vec<(NodeId, Value, Ty)>,
}

impl Index<SymbolId> for Facts {
    type Output = Arc<Symbol>;

    fn index(&self, id: SymbolId) -> &Arc<Symbol> {
        &self.symbols[id.index()]
    }
}
