//! Clears or copies a range of memory, such as an array or a struct, without calling a library.
//!
//! Each store is as wide as the alignment allows. A long range gets a loop.
//!
//! ```before
//! function f(p: i64, q: i64) {
//! B0:
//!   clear [p], 11 align 8
//!   move [p], [q], 8 align 4
//!   return
//! }
//! ```
//! ```after
//! B0:
//!   mv      p, a0
//!   mv      q, a1
//!   sd      zero, 0(p)
//!   sh      zero, 8(p)
//!   sb      zero, 10(p)
//!   lw      v0, 0(q)
//!   sw      v0, 0(p)
//!   lw      v1, 4(q)
//!   sw      v1, 4(p)
//!   ret
//! ```

use super::memory::{AddressMode, machine_slot};
use super::{Selector, ZERO};
use crate::ir::{Address, Base};
use crate::machine::BasicBlock;
use crate::machine::Opcode::*;

/// A range that takes more stores than this is filled by a loop.
const MOST_INLINE_STORES: u64 = 16;
const STORES_PER_ITERATION: u64 = 8;

impl Selector<'_> {
    /// Copies `size` bytes, or without a source clears them.
    pub(super) fn fill(&mut self, to: Address, from: Option<Address>, size: u64, align: u8) {
        let mut width = self.widest_access(to, size, align);
        if let Some(from) = from {
            width = width.min(self.widest_access(from, size, align));
        }

        if size / width <= MOST_INLINE_STORES {
            let to = self.address_mode(to, size);
            let from = from.map(|from| self.address_mode(from, size));
            self.fill_inline(to, from, size, width);
        } else {
            self.fill_by_loop(to, from, size, width);
        }
    }

    /// How many bytes one load or store may move. A slot is given the alignment that allows most.
    fn widest_access(&mut self, address: Address, size: u64, align: u8) -> u64 {
        let word = self.word.bytes();

        if let Base::Slot(slot) = address.base
            && size >= word
            && address.offset % word as i32 == 0
        {
            let slot = &mut self.function.slots[machine_slot(slot)];
            slot.align = slot.align.max(word);
            return word;
        }
        u64::from(align).clamp(1, word)
    }

    fn fill_by_loop(&mut self, to: Address, from: Option<Address>, size: u64, width: u64) {
        let stride = width * STORES_PER_ITERATION;
        let remainder = size % stride;

        // Before the loop: the pointers, and where the last iteration ends.
        let to = self.pointer(to);
        let from = from.map(|from| self.pointer(from));
        let end = self.temporary(self.word);
        self.add_constant(end, to, (size - remainder) as i64);

        let body = self.function.blocks.push(BasicBlock::default());
        let after = self.function.blocks.push(BasicBlock::default());
        self.emit_bare(J);
        self.function.blocks[self.block].successors.push(body);

        // The loop.
        self.block = body;
        let to_mode = AddressMode::register(to, 0);
        let from_mode = from.map(|from| AddressMode::register(from, 0));
        self.fill_inline(to_mode, from_mode, stride, width);

        if let Some(from) = from {
            self.set_immediate(Addi, from, from, stride as i64);
        }
        self.set_immediate(Addi, to, to, stride as i64);
        self.set(Bne, ZERO, to, end);
        self.function.blocks[body].successors = [body, after].into();

        // The rest of the IR's block follows the last bytes.
        self.block = after;
        self.fill_inline(to_mode, from_mode, remainder, width);
    }

    fn fill_inline(&mut self, to: AddressMode, from: Option<AddressMode>, size: u64, width: u64) {
        let mut done = 0;
        while done < size {
            let (bytes, load, store) = match width.min(size - done) {
                8.. => (8, Ld, Sd),
                4.. => (4, Lw, Sw),
                2.. => (2, Lhu, Sh),
                _ => (1, Lbu, Sb),
            };

            let mut value = ZERO;
            if let Some(from) = from {
                value = self.temporary(self.word);
                self.load_from(load, value, from.plus(done));
            }
            self.store_to(store, value, to.plus(done));
            done += bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::isel::testing::{check, check_example};

    #[test]
    fn example() {
        check_example(file!());
    }

    #[test]
    fn a_long_range_gets_a_loop() {
        check(
            "function f(p: i64) {
            B0:
              clear [p], 140 align 8
              return
            }",
            expect![[r#"
                B0:
                  mv      p, a0
                  mv      v0, p
                  addi    v1, v0, 128
                  j       B1
                B1:
                  sd      zero, 0(v0)
                  sd      zero, 8(v0)
                  sd      zero, 16(v0)
                  sd      zero, 24(v0)
                  sd      zero, 32(v0)
                  sd      zero, 40(v0)
                  sd      zero, 48(v0)
                  sd      zero, 56(v0)
                  addi    v0, v0, 64
                  bne     v0, v1, B1 else B2
                B2:
                  sd      zero, 0(v0)
                  sw      zero, 8(v0)
                  ret
            "#]],
        );
    }

    #[test]
    fn a_slot_is_aligned_for_wide_stores() {
        check(
            "function f() {
              slot text, 16 align 1
            B0:
              clear [text], 16 align 1
              return
            }",
            expect![[r#"
                B0:
                  sd      zero, slot0(sp)
                  sd      zero, slot0+8(sp)
                  ret
            "#]],
        );
    }
}
