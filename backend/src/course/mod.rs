//! The formats of compiler courses: Eeyore and Tigger from Peking University's MiniC, and a stack machine.
//!
//! They know only 32-bit integers and five arithmetic operators, fewer than the optimiser uses. So the IR as it is
//! first lowered is narrowed to a [`Program`] that says no more than Eeyore can, and each format is written from that.

mod data;
mod eeyore;
mod narrow;
mod select;
mod stack;
mod tigger;

use glassc_hir::Place;
use glassc_hir::typed::Object;
use smol_str::SmolStr;

use crate::Checkpoint;
use crate::ir::{self, Origin};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Eeyore,
    Tigger,
    Stack,
}

/// What a line, or a refusal, comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Declaration(Place),
    /// A position in [`Input::functions`], and an origin in that function.
    Code(usize, Origin),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub source: Option<Source>,
}

/// Something that a format has no way to say.
#[derive(Debug, PartialEq, Eq)]
pub struct Inexpressible {
    /// It completes the sentence "Eeyore cannot express …".
    pub what: String,
    pub source: Source,
}

pub struct Input<'a> {
    pub functions: &'a [&'a ir::Function],
    pub objects: &'a [&'a Object],
    /// The position of the one function to write, rather than the whole program.
    pub only: Option<usize>,
    /// Whether the program has pointers other than array parameters, and so might compare one with null.
    pub has_pointers: bool,
    /// The number of the source line of an origin in a function, for the contest's timer.
    pub line_of: &'a dyn Fn(usize, Origin) -> u32,
    pub checkpoint: Checkpoint<'a>,
}

pub fn write(format: Format, input: &Input<'_>) -> Result<Vec<Line>, Inexpressible> {
    let program = narrow::program(input)?;
    let mut listing = Listing::default();
    match format {
        Format::Eeyore => eeyore::write(&program, &mut listing),
        Format::Tigger => tigger::write(program, &mut listing, input.checkpoint)?,
        Format::Stack => stack::write(&program, &mut listing),
    }
    Ok(listing.lines)
}

struct Program {
    globals: Vec<Global>,
    functions: Vec<Function>,
    /// Otherwise the globals are there only to be named.
    is_whole: bool,
}

struct Global {
    name: SmolStr,
    /// `None` for a scalar whose address is never taken.
    array_bytes: Option<u64>,
    /// The offset and the value of each word that is not zero.
    words: Vec<(i32, i32)>,
    source: Source,
}

struct Function {
    name: SmolStr,
    /// How many of the locals, from the first, are parameters.
    parameters: usize,
    locals: Vec<Local>,
    /// Labels are numbered from zero in each function. It ends with a jump or a return.
    statements: Vec<(Statement, Source)>,
    labels: usize,
    source: Source,
}

#[derive(Clone, Default)]
struct Local {
    /// `None` for a temporary.
    name: Option<SmolStr>,
    array_bytes: Option<u64>,
}

/// As a value, an array stands for its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Variable {
    Local(usize),
    Global(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Value {
    Variable(Variable),
    Number(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Operator {
    fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
struct Operation(Value, Operator, Value);

/// The word at an offset in bytes from an address.
#[derive(Clone, Copy, Debug)]
struct Element(Variable, Value);

/// A global scalar occurs only in a `Copy`, so nothing else depends on when it is read.
#[derive(Clone, Debug)]
enum Statement {
    Copy(Variable, Value),
    Negate(Variable, Value),
    Compute(Variable, Operation),
    Load(Variable, Element),
    Store(Element, Value),
    Call {
        result: Option<Variable>,
        name: SmolStr,
        arguments: Vec<Value>,
    },
    Label(usize),
    Goto(usize),
    If(Operation, usize),
    Return(Option<Value>),
}

impl Statement {
    fn target(&self) -> Option<Variable> {
        match *self {
            Self::Copy(to, _) | Self::Negate(to, _) | Self::Compute(to, _) | Self::Load(to, _) => {
                Some(to)
            }
            Self::Call { result, .. } => result,
            Self::Store(..) | Self::Label(_) | Self::Goto(_) | Self::If(..) | Self::Return(_) => {
                None
            }
        }
    }

    /// What it reads, from left to right.
    fn operands(&self) -> Vec<Value> {
        match *self {
            Self::Copy(_, value) | Self::Negate(_, value) | Self::Return(Some(value)) => {
                vec![value]
            }
            Self::Compute(_, Operation(left, _, right))
            | Self::If(Operation(left, _, right), _) => vec![left, right],
            Self::Load(_, Element(base, offset)) => vec![Value::Variable(base), offset],
            Self::Store(Element(base, offset), value) => vec![Value::Variable(base), offset, value],
            Self::Call { ref arguments, .. } => arguments.clone(),
            Self::Label(_) | Self::Goto(_) | Self::Return(None) => Vec::new(),
        }
    }
}

impl Function {
    /// How often each local is written, and how often read.
    fn count_mentions(&self) -> Vec<(u32, u32)> {
        let mut counts = vec![(0, 0); self.locals.len()];
        for (statement, _) in &self.statements {
            if let Some(Variable::Local(local)) = statement.target() {
                counts[local].0 += 1;
            }
            for operand in statement.operands() {
                if let Value::Variable(Variable::Local(local)) = operand {
                    counts[local].1 += 1;
                }
            }
        }
        counts
    }
}

#[derive(Default)]
struct Listing {
    lines: Vec<Line>,
    /// How many labels the functions so far have used.
    labels: usize,
}

impl Listing {
    fn push(&mut self, text: String, source: Source) {
        self.lines.push(Line {
            text,
            source: Some(source),
        });
    }

    fn start_function(&mut self) {
        if !self.lines.is_empty() {
            self.lines.push(Line {
                text: String::new(),
                source: None,
            });
        }
    }
}
