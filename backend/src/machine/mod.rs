//! The machine IR: RISC-V instructions in basic blocks.
//!
//! Instruction selection writes it with as many virtual registers as it likes. Register allocation
//! then replaces them with physical ones:
//!
//! ```text
//! mv    %0, a0
//! addiw %1, %0, 1          addiw a0, a0, 1
//! mv    a0, %1             ret
//! ret
//! ```
//!
//! This module holds the data and its liveness analysis. The stages are listed in `codegen`.
//!
//! - `function`: a function, with its blocks, virtual registers and stack slots.
//! - `inst`: an instruction, and the registers that it uses and defines.
//! - `opcode`: the table of operations.
//! - `registers`: registers, their roles in the calling convention, and sets of them.
//! - `liveness`: which registers hold a value that may be read later.
//! - `size`, `frequency` and `goal`: the bytes of an instruction, how often a block runs, and how
//!   the one is weighed against the other.
//!
//! On RV64, a register that holds a 32-bit integer, signed or not, holds it sign-extended. Only
//! `codegen/bits/demanded.rs` breaks that rule, where nothing reads the upper bits.

pub(crate) mod frequency;
mod function;
mod goal;
mod inst;
pub(crate) mod liveness;
mod opcode;
mod registers;
pub(crate) mod size;

pub use self::function::{BasicBlock, Function, Slot, SlotInfo, SlotRole, Virtual};
pub(crate) use self::goal::gain;
pub use self::inst::{Imm, Inst};
pub(crate) use self::inst::{fits_immediate, split_immediate};
pub use self::opcode::{Format, Opcode};
pub use self::registers::{Class, Reg, RegSet};
pub use crate::ir::{Block, Global, Origin, Type, Variable};

// These live in `codegen`. They are named here for programs that use their older paths.
pub use crate::codegen::{Code, Entry, compile, prepare};
