//! The small language from which every format is written: three-address statements on 32-bit
//! integers and arrays of them, with labels in place of blocks. It is Eeyore without its spelling.

use smol_str::SmolStr;

use super::Source;

pub(super) const WORD_BYTES: u64 = 4;

pub(super) struct Program {
    pub(super) globals: Vec<Global>,
    pub(super) functions: Vec<Function>,
    /// Otherwise the globals are there only to be named, and are not written.
    pub(super) is_whole: bool,
}

pub(super) struct Global {
    pub(super) name: SmolStr,
    /// `None` for a scalar whose address is never taken.
    pub(super) array_bytes: Option<u64>,
    /// The words that do not start as zero, in order.
    pub(super) words: Vec<Word>,
    pub(super) source: Source,
}

/// The first value of one word of a global.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) offset: i32,
    pub(super) value: i32,
}

pub(super) struct Function {
    pub(super) name: SmolStr,
    /// How many of the locals, from the first, are parameters.
    pub(super) parameter_count: usize,
    pub(super) locals: Vec<Local>,
    /// It ends with a jump or a return.
    pub(super) body: Vec<Located>,
    /// Labels are numbered from zero in each function, in the order in which they stand.
    pub(super) label_count: usize,
    pub(super) source: Source,
}

#[derive(Clone, Default)]
pub(super) struct Local {
    /// `None` for a temporary.
    pub(super) name: Option<SmolStr>,
    pub(super) array_bytes: Option<u64>,
}

/// A statement, and what it comes from.
pub(super) struct Located {
    pub(super) statement: Statement,
    pub(super) source: Source,
}

/// A global scalar occurs only in a `Copy`, so nothing else depends on when it is read.
#[derive(Clone, Debug)]
pub(super) enum Statement {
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
    /// Jumps to the label if the comparison holds.
    If(Operation, usize),
    Return(Option<Value>),
}

/// A position in [`Function::locals`] or [`Program::globals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Variable {
    Local(usize),
    Global(usize),
}

/// As a value, an array stands for its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Variable(Variable),
    Number(i32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operation {
    pub(super) left: Value,
    pub(super) operator: Operator,
    pub(super) right: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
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

/// The word at an offset in bytes from an address.
#[derive(Clone, Copy, Debug)]
pub(super) struct Element {
    pub(super) base: Variable,
    pub(super) offset: Value,
}

/// How often a variable is written and read.
#[derive(Clone, Copy, Default)]
pub(super) struct Mentions {
    pub(super) defs: u32,
    pub(super) uses: u32,
}

impl Function {
    /// The mentions of each local.
    pub(super) fn count_mentions(&self) -> Vec<Mentions> {
        let mut mentions = vec![Mentions::default(); self.locals.len()];

        for Located { statement, .. } in &self.body {
            if let Some(Variable::Local(local)) = statement.target() {
                mentions[local].defs += 1;
            }
            for operand in statement.operands() {
                if let Value::Variable(Variable::Local(local)) = operand {
                    mentions[local].uses += 1;
                }
            }
        }
        mentions
    }
}

impl Statement {
    pub(super) fn at(self, source: Source) -> Located {
        Located {
            statement: self,
            source,
        }
    }

    /// The variable that it assigns.
    pub(super) fn target(&self) -> Option<Variable> {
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
    pub(super) fn operands(&self) -> Vec<Value> {
        match *self {
            Self::Copy(_, value) | Self::Negate(_, value) | Self::Return(Some(value)) => {
                vec![value]
            }
            Self::Compute(_, operation) | Self::If(operation, _) => {
                vec![operation.left, operation.right]
            }
            Self::Load(_, element) => vec![element.base.into(), element.offset],
            Self::Store(element, value) => vec![element.base.into(), element.offset, value],
            Self::Call { ref arguments, .. } => arguments.clone(),
            Self::Label(_) | Self::Goto(_) | Self::Return(None) => Vec::new(),
        }
    }
}

impl Value {
    pub(super) const ZERO: Self = Self::Number(0);
}

impl From<Variable> for Value {
    fn from(variable: Variable) -> Self {
        Self::Variable(variable)
    }
}

impl Operation {
    pub(super) fn new(left: Value, operator: Operator, right: Value) -> Self {
        Self {
            left,
            operator,
            right,
        }
    }
}

impl Operator {
    pub(super) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }
}

impl Element {
    /// The sum that gives its address.
    pub(super) fn address(self) -> Operation {
        Operation::new(self.base.into(), Operator::Add, self.offset)
    }
}
