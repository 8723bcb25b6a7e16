//! The initial contents of a variable of static storage.
//!
//! ```c
//! int table[1000] = { [2] = 7 };   // one datum: the 4-byte number 7, at offset 8
//! int *third = &table[2];          // one datum: the address of `table` plus 8, at offset 0
//! ```

use std::sync::Arc;

use glassc_syntax::Name;

/// One part of a variable that is not zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datum {
    /// In bytes from the start of the variable.
    pub offset: u64,
    pub kind: DatumKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DatumKind {
    Number {
        bytes: u8,
        bits: u64,
    },
    /// An address that the linker fills in, and the number of bytes to add to it.
    Address(Box<(AddressBase, i64)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AddressBase {
    /// A function or a variable, by its name in the assembly.
    Symbol(Name),
    /// A string literal, by its bytes.
    String(Arc<[u8]>),
}
