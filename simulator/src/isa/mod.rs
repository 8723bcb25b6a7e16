//! The instruction set as assembly spells it: mnemonics, operands, and their bits.
//!
//! A [`Form`] is one way to write one instruction. `add a0, a1, a2` has the form
//! `add rd, rs1, rs2`. Its word is the form's fixed bits, with each operand put into its field.
//! The assembler and the disassembler read the same forms.

mod aliases;
mod csrs;
mod decode;
mod instructions;
mod operand;
mod registers;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use self::csrs::csr_number;
pub(crate) use self::decode::decode_with_aliases;
pub use self::decode::{Decoded, Transfer, decode, disassemble};
pub(crate) use self::operand::{FENCE_LETTERS, Operand, ROUNDING_MODES};
pub use self::registers::{FLOAT_REGISTER_NAMES, INT_REGISTER_NAMES, Register};
use crate::image::Xlen;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub(crate) mnemonic: &'static str,
    pub(crate) operands: &'static [Operand],
    /// The word with all operands zero.
    pub(crate) bits: u32,
    /// The only register width that has this form.
    pub(crate) only: Option<Xlen>,
}

/// The lowest bit of `funct3` turns a branch into its opposite.
pub(crate) const OPPOSITE_BRANCH: u32 = 1 << 12;

/// The endings of an atomic instruction, and the bits that they set.
const ORDERINGS: [(&str, u32); 3] = [(".aqrl", 3 << 25), (".aq", 2 << 25), (".rl", 1 << 25)];

static BY_MNEMONIC: LazyLock<FxHashMap<&str, Vec<Form>>> = LazyLock::new(|| {
    let mut table = FxHashMap::<&str, Vec<Form>>::default();
    for form in all_forms() {
        table.entry(form.mnemonic).or_default().push(form);
    }
    table
});

impl Form {
    pub(crate) fn exists_on(&self, xlen: Xlen) -> bool {
        self.only.is_none_or(|only| only == xlen)
    }

    fn is_atomic(&self) -> bool {
        self.bits & 0x7f == 0x2f
    }
}

pub(crate) fn all_forms() -> impl Iterator<Item = Form> {
    instructions::forms()
        .chain(aliases::printed())
        .chain(aliases::others())
}

pub(crate) fn mnemonics() -> impl Iterator<Item = &'static str> {
    BY_MNEMONIC.keys().copied()
}

/// The forms of a mnemonic in lower case, and the bits that an ending such as `.aq` adds to them.
pub(crate) fn forms_of(mnemonic: &str) -> (&'static [Form], u32) {
    if let Some(forms) = BY_MNEMONIC.get(mnemonic) {
        return (forms, 0);
    }

    let ordered = ORDERINGS.iter().find_map(|&(ending, bits)| {
        let forms = BY_MNEMONIC.get(mnemonic.strip_suffix(ending)?)?;
        forms[0].is_atomic().then_some((&forms[..], bits))
    });
    ordered.unwrap_or((&[], 0))
}

/// The word of a machine instruction with these operands, which must fit their fields.
pub(crate) fn encode(mnemonic: &str, operands: &[i64]) -> u32 {
    let form = &BY_MNEMONIC[mnemonic][0];
    let fields = form.operands.iter().zip(operands);
    fields.fold(form.bits, |word, (operand, &value)| {
        word | operand.encode(value)
    })
}
