//! Runs one stage on machine code that is written as text.
//!
//! ```text
//! slot0: Spill, 8 bytes
//! B0:
//!     mv      %x, a0
//!     addi    %x, %x, 1 * 2000 times
//!     beqz    %x, B1 else B2
//! B1:
//!     call    g {a0, a1}
//! ```
//!
//! Instructions are written as `emit::unallocated` prints them, with these additions:
//!
//! - A virtual register is `%` and a name. It holds a 64-bit integer.
//! - Braces list the registers that a call or a return reads.
//! - `* N times` repeats an instruction.

mod parse;
mod print;

pub(crate) use self::parse::parse;
pub(crate) use self::print::{
    name, name_list, print, print_blocks, print_entries, print_entries_of,
};
use super::{Entry, linear};
use crate::doc_examples;
use crate::machine::Function;

/// Checks the example at the top of the file `source`, in which `pass` must change something.
#[track_caller]
pub(crate) fn check_example(source: &str, pass: impl Fn(&mut Function)) {
    doc_examples::check(source, |text| {
        let mut function = parse(text);
        assert_eq!(
            print(&function),
            text,
            "the example is not as it is printed"
        );

        pass(&mut function);
        assert_ne!(print(&function), text, "the pass changed nothing");
        print(&function)
    });
}

/// Checks that `pass` leaves `text` alone.
#[track_caller]
pub(crate) fn check_unchanged(pass: impl Fn(&mut Function), text: &str) {
    let before = parse(text);
    let mut after = before.clone();
    pass(&mut after);
    assert!(before == after, "the pass made this:\n{}", print(&after));
}

/// The blocks of `text` as one list, in the order in which they are written.
pub(crate) fn flattened(text: &str) -> Vec<Entry> {
    flatten_in_order(&mut parse(text))
}

pub(crate) fn flatten_in_order(function: &mut Function) -> Vec<Entry> {
    let order: Vec<_> = function.blocks.keys().collect();
    linear::flatten(function, &order)
}
