//! Typed HIR: a function with every name resolved, every expression typed and every conversion
//! written out. The checker makes it, and the back end lowers it to the IR.
//!
//! ```c
//! double half(int n) { return n / 2; }
//! ```
//!
//! The body is `Return(Convert(Binary(Divide, Local n, Constant)))`. Statements form a tree.
//! Expressions lie in one array, and name their operands by [`ExprId`].

use std::num::NonZeroU32;
use std::ops::Index;
use std::sync::Arc;

use glassc_syntax::{Name, NameSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::asm;
use crate::constant::Value;
pub use crate::datum::{AddressBase, Datum, DatumKind};
pub use crate::ids::{ExprId, LabelId, LocalId};
use crate::ids::{NodeId, Place, SymbolId};
use crate::nest::Nest;
pub use crate::nest::Procedure;
pub use crate::operator::{BinaryOp, UnaryOp};
use crate::symbol::{Facts, Linkage, Symbol};
use crate::ty::layout::Bits;
use crate::ty::{RecordId, Ty};

/// What the checker makes of one function, and of the functions that are nested in it. Those share
/// its tables, and a [`Procedure`] picks out the part of each.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Body {
    pub facts: Facts,
    /// `None` if the function's header is too broken to tell.
    pub function: Option<Function>,
    /// Whether there is an error here, or in a declaration that the function uses.
    pub is_flawed: bool,
    pub locals: Vec<Local>,
    /// The `static` variables inside the function.
    pub statics: Vec<Object>,
    /// The assembly names of the symbols that declarations inside the function mark as weak.
    pub weak_references: Vec<Name>,
    pub(crate) exprs: Vec<Expr>,
    /// The values of the constant expressions.
    pub(crate) values: Vec<Value>,
    /// The structs and unions that the function defines.
    pub(crate) records: FxHashMap<RecordId, Ty>,
    /// The section that an attribute gives a `static` variable, by its name in the assembly.
    pub(crate) sections: FxHashMap<Name, Name>,
    /// The names in the assembly of the `static` variables with the attribute `used`.
    pub(crate) kept: FxHashSet<Name>,
    /// The same for those that are `_Thread_local`.
    pub(crate) thread_locals: FxHashSet<Name>,
    /// The locals with the attribute `cleanup`.
    pub(crate) cleanups: FxHashMap<LocalId, Cleanup>,
    /// For a label in the scope of such locals, the last of them.
    pub(crate) label_scopes: FxHashMap<LabelId, LocalId>,
    pub(crate) nest: Nest,
    /// The names about which the checker has asked the file scope.
    pub(crate) asked: NameSet,
}

/// What happens when a local with the attribute `cleanup` goes out of scope.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Cleanup {
    pub(crate) call: ExprId,
    /// The last such local that is in scope where this one is declared.
    pub(crate) outer: Option<LocalId>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Function {
    pub symbol: Arc<Symbol>,
    pub result: Ty,
    pub variadic: bool,
    /// Each parameter, and the type in which it arrives. That differs from its own only in an
    /// old-style definition.
    pub parameters: Vec<(LocalId, Ty)>,
    pub statements: Vec<Stmt>,
    /// The labels whose address is taken. The "address" of each is one more than its position here.
    pub addressed_labels: Vec<LabelId>,
    /// The name in the header.
    pub name: NodeId,
    /// The closing brace.
    pub end: NodeId,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Local {
    /// Empty for a compound literal, the length of an array, and the like.
    pub name: Name,
    pub ty: Ty,
    pub align: u64,
    pub node: NodeId,
}

impl Body {
    /// The value of a constant expression.
    pub fn constant(&self, expr: ExprId) -> Option<Value> {
        let number = self[expr].value?;
        Some(self.values[number.get() as usize - 1])
    }

    /// Every expression, operands before their operators.
    pub fn exprs(&self) -> impl Iterator<Item = (ExprId, &Expr)> {
        (0..).map(ExprId).zip(&self.exprs)
    }

    pub fn local_ids(&self) -> impl Iterator<Item = LocalId> + use<> {
        (0..self.locals.len() as u32).map(LocalId)
    }

    /// The section that an attribute gives one of [`Self::statics`].
    pub fn section_of(&self, object: &Object) -> Option<&Name> {
        self.sections.get(&object.link)
    }

    /// Whether code that does not name one of [`Self::statics`] may reach it, as `used` and
    /// `section` say.
    pub fn exposes(&self, object: &Object) -> bool {
        self.kept.contains(&object.link) || self.sections.contains_key(&object.link)
    }

    /// The call to make when a local with the attribute `cleanup` goes out of scope.
    pub fn cleanup(&self, local: LocalId) -> Option<ExprId> {
        Some(self.cleanups.get(&local)?.call)
    }

    /// The locals with the attribute `cleanup` that are in scope at a label, the last first.
    pub fn cleanups_at(&self, label: LabelId) -> impl Iterator<Item = LocalId> {
        let last = self.label_scopes.get(&label).copied();
        std::iter::successors(last, |local| self.cleanups[local].outer)
    }
}

impl Index<ExprId> for Body {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

impl Index<LocalId> for Body {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.locals[id.index()]
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub node: NodeId,
    /// If the expression is constant, the position of its value in `Body::values`, counted from 1.
    pub(crate) value: Option<NonZeroU32>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ExprKind {
    Error,
    /// A literal, an enumerator or a size. [`Body::constant`] gives its value.
    Constant,

    // These are places (lvalues). Where a value is needed, the place is read.
    Local(LocalId),
    /// A function, or a variable of static storage.
    Global(SymbolId),
    /// Its bytes, with the terminator.
    String(Arc<[u8]>),
    Deref(ExprId),
    /// `*(pointer + index)`, where an element takes `scale` bytes.
    Index {
        pointer: ExprId,
        index: ExprId,
        scale: i64,
    },
    /// The field at this position of the base's record.
    Member {
        base: ExprId,
        field: u32,
    },
    CompoundLiteral(LocalId, Box<Initializer>),

    // The rest are values.
    /// `&`, or an array or a function that decays.
    AddressOf {
        place: ExprId,
        implicit: bool,
    },
    Convert {
        operand: ExprId,
        implicit: bool,
    },
    Unary(UnaryOp, ExprId),
    /// Both operands have one type, except in a shift. A long chain leans to the left.
    Binary(BinaryOp, ExprId, ExprId),
    /// `pointer + index * scale`, in bytes.
    Offset {
        pointer: ExprId,
        index: ExprId,
        scale: i64,
    },
    /// `&&` if `all`, else `||`.
    Logical {
        all: bool,
        operands: Box<[ExprId]>,
    },
    /// `test ? then : otherwise`.
    Conditional(ExprId, ExprId, ExprId),
    Comma(Box<[ExprId]>),
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// `place op= operand`, `++` or `--`. `value` is what is stored, in terms of `OldValue` and
    /// `Operand`.
    Modify {
        place: ExprId,
        operand: ExprId,
        value: ExprId,
        yields_old: bool,
    },
    /// Inside a `Modify`: what its place held before.
    OldValue,
    /// Inside a `Modify`: the value of its operand.
    Operand,
    /// The callee is a pointer to a function.
    Call {
        callee: ExprId,
        arguments: Box<[ExprId]>,
    },
    /// A statement expression, and the expression that gives its value.
    Block(Box<(Vec<Stmt>, Option<ExprId>)>),
    /// The number of the line on which the expression stands. The back end fills it in last, so
    /// that moving a line does not change the body.
    Line,
    /// The address of the first variadic argument.
    VariadicArea,
    /// `va_arg` on the list at this place.
    NextArgument(ExprId),
    Alloca(ExprId),
    Trap,
}

/// The parts of an object that are given, in the order of their offsets. The rest is zero.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Initializer {
    pub parts: Vec<InitPart>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct InitPart {
    pub offset: u64,
    pub bits: Option<Bits>,
    pub value: ExprId,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub node: NodeId,
}

#[derive(Debug, PartialEq, Eq)]
pub enum StmtKind {
    Expr(ExprId),
    Let(LocalId, Option<Initializer>),
    /// An array of variable length, and its size in bytes.
    LetDynamic(LocalId, ExprId),
    Block(Vec<Stmt>),
    /// The condition and body of the `if` and of each `else if`, and then the last `else`.
    If(Vec<(ExprId, Stmt)>, Option<Box<Stmt>>),
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: Box<Stmt>,
        /// False for `do ... while`.
        tests_first: bool,
    },
    Switch(Box<Switch>),
    Label(LabelId),
    Goto(LabelId),
    /// `goto *address`. See [`Function::addressed_labels`].
    ComputedGoto(ExprId),
    Break,
    Continue,
    Return(Option<ExprId>),
    Asm(Box<asm::Statement>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Switch {
    pub value: ExprId,
    /// The first value, last value and label of each case. They are sorted and do not overlap.
    pub cases: Vec<(i128, i128, LabelId)>,
    pub default: Option<LabelId>,
    pub body: Stmt,
}

/// A variable of static storage, as it goes into the program's image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    /// The name in the assembly.
    pub link: Name,
    pub linkage: Linkage,
    pub ty: Ty,
    pub size: u64,
    pub align: u64,
    /// The parts that are not zero, in order. A huge array with few values costs little.
    pub data: Arc<[Datum]>,
    pub place: Place,
}
