//! Clears or copies a range of memory, one word at a time. A long range gets a loop.
//!
//! ```before
//! void f(void) { int array[100] = {0}; }
//! ```
//! ```after
//! f_f [0]
//!   var 400 T0 // array
//!   var t0
//!   var t1
//!   t0 = T0 + 4
//!   t1 = 0
//! l0:
//!   t0[t1] = 0
//!   t1 = t1 + 4
//!   if t1 < 396 goto l0
//!   T0[0] = 0
//!   return
//! end f_f
//! ```

use super::{Narrowed, Narrower, SMALL_INTEGERS};
use crate::course::program::{
    Element, Operation, Operator, Statement, Value, Variable, WORD_BYTES,
};
use crate::ir::{Address, Base};

/// More words than this are cleared or copied by a loop.
const MOST_UNROLLED_WORDS: u64 = 8;

impl Narrower<'_> {
    /// Copies `size` bytes, or without a source clears them.
    pub(super) fn fill(&mut self, to: Address, from: Option<Address>, size: u64) -> Narrowed {
        if !size.is_multiple_of(WORD_BYTES) {
            return Err(SMALL_INTEGERS.into());
        }

        // The formats have no constants in memory, so the words of one are stored as numbers.
        if let Some(from) = from
            && let Base::Global(global) = from.base
            && let Some(bytes) = &self.ir.globals[global].bytes
        {
            return self.store_bytes(to, &bytes[from.offset as usize..][..size as usize]);
        }

        let words = size / WORD_BYTES;
        if words <= MOST_UNROLLED_WORDS {
            self.fill_unrolled(to, from, words)
        } else {
            self.fill_by_loop(to, from, size)
        }
    }

    fn store_bytes(&mut self, to: Address, bytes: &[u8]) -> Narrowed {
        let (words, _) = bytes.as_chunks();
        for (index, &word) in (0..).zip(words) {
            let element = self.word_at(to, index)?;
            let value = Value::Number(i32::from_le_bytes(word));
            self.push(Statement::Store(element, value));
        }
        Ok(())
    }

    fn fill_unrolled(&mut self, to: Address, from: Option<Address>, words: u64) -> Narrowed {
        for index in 0..words {
            let source = from.map(|from| self.word_at(from, index)).transpose()?;
            let target = self.word_at(to, index)?;
            self.move_word(target, source);
        }
        Ok(())
    }

    fn fill_by_loop(&mut self, to: Address, from: Option<Address>, size: u64) -> Narrowed {
        let to = self.pointer(to)?;
        let from = from.map(|from| self.pointer(from)).transpose()?;
        let counter = self.temporary(|counter| Statement::Copy(counter, Value::ZERO));

        let start = self.function.label_count;
        self.function.label_count += 1;
        self.push(Statement::Label(start));

        let offset = Value::Variable(counter);
        let element = |base| Element { base, offset };
        self.move_word(element(to), from.map(element));

        let step = Operation::new(offset, Operator::Add, Value::Number(WORD_BYTES as i32));
        let has_more = Operation::new(offset, Operator::Lt, Value::Number(size as i32));
        self.push(Statement::Compute(counter, step));
        self.push(Statement::If(has_more, start));
        Ok(())
    }

    /// Copies one word, or without a source clears it.
    fn move_word(&mut self, target: Element, source: Option<Element>) {
        let word = match source {
            Some(source) => self.temporary(|to| Statement::Load(to, source)).into(),
            None => Value::ZERO,
        };
        self.push(Statement::Store(target, word));
    }

    fn word_at(&mut self, start: Address, index: u64) -> Narrowed<Element> {
        let offset = start.offset + (index * WORD_BYTES) as i32;
        self.element(Address { offset, ..start })
    }

    /// A variable that holds the address.
    fn pointer(&mut self, address: Address) -> Narrowed<Variable> {
        let element = self.element(address)?;
        if element.offset == Value::ZERO {
            return Ok(element.base);
        }
        Ok(self.temporary(|to| Statement::Compute(to, element.address())))
    }
}

#[cfg(test)]
mod tests {
    use crate::course::Format;
    use crate::course::testing::check_example;

    #[test]
    fn example() {
        check_example(Format::Eeyore, file!());
    }
}
