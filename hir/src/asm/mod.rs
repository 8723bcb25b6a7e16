//! Inline assembly, once it has been checked.
//!
//! The checker settles the form of each operand. A constant or a symbol goes straight into the
//! text. A place in memory becomes a register with its address. So only registers are left for the
//! back end:
//!
//! ```text
//! asm("lw %0, %1; addi %0, %0, %2" : "=r"(x) : "m"(*p), "I"(4));
//!
//! text        lw %0, 0(%1); addi %0, %0, 4
//! operand 0   written, and then stored in `x`
//! operand 1   read, with the value `&*p`
//! ```

mod registers;
pub mod text;

use std::fmt;

pub use self::registers::{Bank, REGISTER_NAMES, Register};
use crate::ids::{ExprId, LabelId};

/// An `asm` statement inside a function.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    pub template: Template,
    /// One for each of [`Template::operands`].
    pub bindings: Vec<Binding>,
    /// Where an `asm goto` may jump.
    pub labels: Vec<LabelId>,
}

/// The expressions behind a register operand. For `"+r"(x)`, both are the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The value that the register gets before the text runs.
    pub input: Option<ExprId>,
    /// The place that gets the register's value afterwards.
    pub output: Option<ExprId>,
}

/// The text of a statement, and all that the compiler knows of what it does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Template {
    pub pieces: Vec<Piece>,
    pub operands: Vec<Operand>,
    /// The other registers that the text changes.
    pub clobbers: Vec<Register>,
    /// Whether it must run even if nothing needs its outputs.
    pub is_volatile: bool,
    /// Whether it has the `memory` clobber, or an operand in memory.
    pub touches_memory: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// The register of the operand at this position.
    Operand(usize),
    /// The label at this position of [`Statement::labels`].
    Label(usize),
    /// `%=`, a number that differs in each copy of the statement.
    Unique,
}

/// A register that the text reads, writes, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operand {
    pub bank: Bank,
    /// The register of a variable such as `register long code asm("a7")`.
    pub fixed: Option<Register>,
    pub is_read: bool,
    pub is_written: bool,
    /// An *early clobber* is written before the last input is read, so no input may share it.
    pub is_early: bool,
    /// For an input that the text takes only as a constant, but whose value the checker does not
    /// know, as in `"i"(parameter)`. The back end must find it, or else it is an error.
    pub awaited: Option<AwaitedConstant>,
}

/// The constants that a constraint allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AwaitedConstant {
    /// The first and the last number, if it allows any.
    pub numbers: Option<[i64; 2]>,
    pub takes_symbol: bool,
}

impl AwaitedConstant {
    pub fn takes_number(self, number: i64) -> bool {
        self.numbers
            .is_some_and(|[first, last]| (first..=last).contains(&number))
    }
}

impl Operand {
    /// An integer input.
    pub const INPUT: Self = Self {
        bank: Bank::Int,
        fixed: None,
        is_read: true,
        is_written: false,
        is_early: false,
        awaited: None,
    };

    /// An integer output that shares its register with nothing.
    pub const EARLY_OUTPUT: Self = Self {
        bank: Bank::Int,
        fixed: None,
        is_read: false,
        is_written: true,
        is_early: true,
        awaited: None,
    };

    /// Whether its register is taken when the text starts.
    pub fn is_busy_at_start(self) -> bool {
        self.is_read || self.is_early
    }
}

impl Template {
    /// The registers that the program itself has chosen: the clobbers, and those of variables.
    pub fn chosen_registers(&self) -> impl Iterator<Item = Register> {
        let fixed = self.operands.iter().filter_map(|operand| operand.fixed);
        self.clobbers.iter().copied().chain(fixed)
    }

    /// Whether an operand is [`Operand::awaited`].
    pub fn awaits_constant(&self) -> bool {
        self.operands
            .iter()
            .any(|operand| operand.awaited.is_some())
    }

    /// The words of the text. Any of them may name a function, a variable or a register.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().flat_map(|piece| match piece {
            Piece::Text(written) => text::words(written),
            _ => text::words(""),
        })
    }

    /// Whether the assembler would refuse a second copy of the text.
    pub fn defines_name(&self) -> bool {
        text::defines_name(&self.to_string())
    }
}

/// The text, with a mark for each hole.
impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => f.write_str(text)?,
                Piece::Operand(position) => write!(f, "%{position}")?,
                Piece::Label(position) => write!(f, "%l{position}")?,
                Piece::Unique => f.write_str("%=")?,
            }
        }
        Ok(())
    }
}
