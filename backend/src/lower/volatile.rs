//! Copies of a struct, a union or an array that is `volatile`, or that has a `volatile` member.
//!
//! A `move` of the whole object could be dropped, or made with wider accesses than a device allows.
//! So each member is moved by itself, in its own width:
//!
//! ```before
//! struct Port { unsigned char control; volatile unsigned short status; };
//! void reset(struct Port *port, struct Port *first) { *port = *first; }
//! ```
//! ```after
//! function reset(port: i64, first: i64) {
//!   slot slot0, 4 align 2
//! B0:
//!   %2 = load.u8 volatile [first]
//!   store.u8 volatile [slot0], %2
//!   %3 = load.u16 volatile [first + 2]
//!   store.u16 volatile [slot0 + 2], %3
//!   %4 = load.u8 volatile [slot0]
//!   store.u8 volatile [port], %4
//!   %5 = load.u16 volatile [slot0 + 2]
//!   store.u16 volatile [port + 2], %5
//!   return
//! }
//! ```

use glassc_hir::{Length, Ty, TyKind};

use super::Lowerer;
use super::abi::Shape;
use super::builder::{Comparison, Volatile};
use super::leaves::access;
use super::memory::{Chunk, chunks};
use crate::ir::{Address, BinaryOp, Test};

/// A larger object is moved by a loop, in pieces as wide as its alignment.
const MOST_BYTES_BY_MEMBER: u64 = 256;

impl Lowerer<'_> {
    /// `align` is the alignment that both addresses have.
    pub(super) fn copy_volatile(
        &mut self,
        to: Address,
        from: Address,
        shape: Shape<'_>,
        align: u64,
    ) {
        let Shape::Memory { size, ty, .. } = shape else {
            return;
        };
        if size > MOST_BYTES_BY_MEMBER {
            self.copy_in_loop(to, from, size, align);
            return;
        }

        let mut members = Vec::new();
        match ty {
            Some(ty) => self.collect_members(ty, 0, align, &mut members),
            None => self.collect_bytes(0, size, align, &mut members),
        }
        for chunk in members {
            self.copy_chunk(to, from, chunk, Volatile::Yes);
        }
    }

    /// Appends the accesses for a part of type `ty`, at `offset` in an object of `align`.
    fn collect_members(&self, ty: &Ty, offset: u64, align: u64, members: &mut Vec<Chunk>) {
        let Some(size @ 1..) = ty.size() else { return };
        let usable = self.usable_align(align, offset);

        match (ty.kind(), access(ty)) {
            (_, Some(access)) if usable >= size => members.push(Chunk { offset, access }),
            (TyKind::Array(element, Length::Known(length)), _) => {
                for index in 0..*length {
                    let offset = offset + index * (size / length);
                    self.collect_members(element, offset, align, members);
                }
            }
            (TyKind::Record(_, Some(record)), _) if !record.is_union => {
                for field in &record.fields {
                    let offset = offset + field.offset;
                    let Some(bits) = field.bits else {
                        self.collect_members(&field.ty, offset, align, members);
                        continue;
                    };
                    let usable = self.usable_align(align, offset);
                    self.collect_bytes(offset, bits.bytes.into(), usable, members);
                }
            }
            _ => self.collect_bytes(offset, size, usable.min(ty.align()), members),
        }
    }

    /// Bit-fields share their unit, which is moved only once.
    fn collect_bytes(&self, offset: u64, size: u64, align: u64, members: &mut Vec<Chunk>) {
        let end = offset + size;
        while members
            .last()
            .is_some_and(|last| last.offset >= offset && last.end() <= end)
        {
            members.pop();
        }

        for chunk in chunks(size, align.min(self.code.word.bytes())) {
            members.push(Chunk {
                offset: offset + chunk.offset,
                ..chunk
            });
        }
    }

    fn copy_in_loop(&mut self, to: Address, from: Address, size: u64, align: u64) {
        // A typedef may give an object more alignment than its size allows.
        let width = (1 << size.trailing_zeros())
            .min(align)
            .min(self.code.word.bytes());
        let chunk = chunks(width, width).next().expect("the width is not 0");

        let done = self.code.function.temporary(self.code.word);
        self.code.assign(done, self.code.word_constant(0));
        let again = self.code.new_block();
        self.code.start(again);

        let to = self.indexed(to, done.into(), 1);
        let from = self.indexed(from, done.into(), 1);
        self.copy_chunk(to, from, chunk, Volatile::Yes);
        let next = self
            .code
            .immediate(BinaryOp::Add, done.into(), width as i64);
        self.code.assign(done, next);

        let after = self.code.new_block();
        let size = self.code.word_constant(size as i64);
        let has_more = Comparison::new(Test::LtUnsigned, done.into(), size);
        self.code.branch(has_more, again, after);
        self.code.start(after);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
