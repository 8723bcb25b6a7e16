//! Nested functions reach the variables around them through static links (Appel, "Modern Compiler
//! Implementation", sections 6.1 and 7.2).
//!
//! The link is a hidden first argument: the address of the [`FrameRecord`] of the function in which
//! the callee is defined. The callee keeps it in its own record, which makes a chain:
//!
//! ```before
//! int outer(int n) {
//!     int middle(int m) {
//!         int inner(void) { return n + m; }
//!         return inner();
//!     }
//!     return middle(1);
//! }
//! ```
//! ```after
//! function outer(%0) -> i32 {
//!   slot outer.frame, 4 align 4
//! B0:
//!   store [outer.frame], %0
//!   %1: i64 = address [outer.frame]
//!   %2 = call @outer.middle(%1, 1)
//!   return %2
//! }
//! function outer.middle(link: i64, %1) -> i32 {
//!   slot outer.middle.frame, 12 align 8
//! B0:
//!   store [outer.middle.frame], link
//!   store [outer.middle.frame + 8], %1
//!   %2: i64 = address [outer.middle.frame]
//!   %3 = call @outer.middle.inner(%2)
//!   return %3
//! }
//! function outer.middle.inner(link: i64) -> i32 {
//!   slot outer.middle.inner.frame, 8 align 8
//! B0:
//!   store [outer.middle.inner.frame], link
//!   %1: i64 = load [link]
//!   %2 = load [%1]
//!   %3 = load [link + 8]
//!   %4 = add %2, %3
//!   return %4
//! }
//! ```
//!
//! The front end has found which functions need a link, and which variables are captured.

use glassc_hir::typed::{LocalId, Procedure};
use rustc_hash::FxHashMap;

use super::builder::Volatile;
use super::{Lowerer, Mode};
use crate::frame_record::{Entry, FrameRecord, Holds, LINK_OFFSET};
use crate::ir::{Access, Address, Base, Callee, Operand, Reg, RegInfo, SlotInfo, Variable};

/// How the function that is being lowered finds its own record and those around it.
#[derive(Default)]
pub(super) struct Frames {
    link: Option<Reg>,
    own_record: Option<Address>,
    /// Where each captured variable is in the record of its function.
    entries: FxHashMap<LocalId, Entry>,
}

impl<'a> Lowerer<'a> {
    /// Lays out the function's record and those around it, and gives its own a slot.
    pub(super) fn make_frame_record(&mut self) {
        for procedure in self.procedure.outwards() {
            let target = self.options.machine.target();
            let record = match self.mode {
                Mode::Plain => FrameRecord::of(procedure, target),
                _ => FrameRecord::of_addresses(procedure, target),
            };

            for &entry in &record.entries {
                if let Some(local) = entry.local() {
                    self.frames.entries.insert(local, entry);
                }
            }
            if procedure == self.procedure && !record.entries.is_empty() {
                self.frames.own_record = Some(self.code.aligned_slot(slot_for(record)));
            }
        }
    }

    /// The home of one of the function's own variables, if that is in its record.
    pub(super) fn home_in_record(&mut self, local: LocalId) -> Option<Address> {
        let entry = *self.frames.entries.get(&local)?;
        (entry.holds == Holds::Variable(local)).then(|| self.field(self.procedure, entry.offset))
    }

    /// Makes the link the next parameter, and stores it in the record.
    pub(super) fn receive_static_link(&mut self) {
        let variable = Variable {
            name: "link".into(),
            local: None,
        };
        let link = self.code.function.regs.push(RegInfo {
            ty: self.code.word,
            variable: Some(variable),
        });
        self.code.function.parameters.push(link);
        self.frames.link = Some(link);

        self.store_in_record(LINK_OFFSET, link.into());
    }

    /// For a captured variable that lies outside the record, notes there where it is.
    pub(super) fn publish_address(&mut self, local: LocalId) {
        if let Some(&entry) = self.frames.entries.get(&local)
            && entry.holds == Holds::AddressOf(local)
        {
            let address = self.code.pointer(self.home(local).address());
            self.store_in_record(entry.offset, address);
        }
    }

    /// The address of a variable of a function around this one.
    pub(super) fn outer_variable(&mut self, local: LocalId) -> Address {
        let owner = self.body.owner_of(local).expect("a function declares it");
        let entry = self.frames.entries[&local];

        let address = self.field(owner, entry.offset);
        match entry.holds {
            Holds::AddressOf(_) => self.follow(address),
            _ => address,
        }
    }

    /// The link to pass in a call of a nested function that needs one.
    pub(super) fn static_link_for(&mut self, callee: Callee) -> Option<Operand> {
        let Callee::Direct(global) = callee else {
            return None;
        };
        let name = &self.code.function.globals[global].name;
        let callee = self.body.nested_function_linked_as(name)?;
        if !callee.has_static_link() {
            return None;
        }

        let record = self.record_of(callee.parent()?);
        Some(self.code.pointer(record))
    }

    /// The record of the function itself, or of one around it. Each level further out than the
    /// parent takes a load.
    fn record_of(&mut self, wanted: Procedure<'a>) -> Address {
        if wanted == self.procedure {
            return self.frames.own_record.expect("it has a link or captures");
        }

        let link = self.frames.link.expect("it reaches out, so it has a link");
        let mut record = Address::new(Base::Reg(link));
        let around = self.procedure.outwards().skip(1);
        for _ in around.take_while(|&procedure| procedure != wanted) {
            let its_link = self.code.displaced(record, LINK_OFFSET as i64);
            record = self.follow(its_link);
        }
        record
    }

    fn field(&mut self, owner: Procedure<'a>, offset: u64) -> Address {
        let record = self.record_of(owner);
        self.code.displaced(record, offset as i64)
    }

    /// Where the pointer at `address` points.
    fn follow(&mut self, address: Address) -> Address {
        let word = Access::Whole(self.code.word);
        let pointer = self.code.load(address, word, Volatile::No);
        self.code.pointee(pointer)
    }

    fn store_in_record(&mut self, offset: u64, pointer: Operand) {
        let address = self.field(self.procedure, offset);
        let word = Access::Whole(self.code.word);
        self.code.store(address, word, pointer, Volatile::No);
    }
}

fn slot_for(record: FrameRecord) -> SlotInfo {
    SlotInfo {
        size: record.size,
        align: record.align,
        variable: Some(Variable {
            name: record.name,
            local: None,
        }),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
