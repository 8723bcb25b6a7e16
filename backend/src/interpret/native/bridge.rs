//! A [`Processor`] as the library's `Machine`, for the length of one call.

use std::cell::Cell;
use std::io::{self, BufRead, Write};

use glassc_hir::Target;

use super::Processor;
use crate::interpret::fault::{Fault, Step};
use crate::interpret::interpreter::Streams;
use crate::interpret::library::{Argument, Machine, Storage};
use crate::interpret::value::{Contents, Value};

pub(super) struct Bridge<'a, 's, P: Processor> {
    target: Target,
    processor: &'a mut P,
    streams: &'a mut Streams<'s>,
    /// The first fault that the processor has found. The library's own errors cannot carry it.
    error: Cell<Option<P::Error>>,
    /// The latest unset bits that the library has read.
    unset: Cell<Option<P::Unset>>,
    /// Takes the place of the output after a fault.
    sink: io::Sink,
    abandoned_calls: usize,
}

impl<'a, 's, P: Processor> Bridge<'a, 's, P> {
    pub(super) fn new(target: Target, processor: &'a mut P, streams: &'a mut Streams<'s>) -> Self {
        Self {
            target,
            processor,
            streams,
            error: Cell::new(None),
            unset: Cell::new(None),
            sink: io::sink(),
            abandoned_calls: 0,
        }
    }

    /// The processor's fault, or else the number of calls that a `longjmp` has left.
    pub(super) fn finish(self) -> Result<usize, P::Error> {
        self.error
            .into_inner()
            .map_or(Ok(self.abandoned_calls), Err)
    }

    /// Keeps an error, and ends the library function.
    fn checked<T>(&self, result: Result<T, P::Error>) -> Step<T> {
        result.map_err(|error| {
            self.error.set(self.error.take().or(Some(error)));
            Fault::Abort.into()
        })
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut P) -> Result<T, P::Error>) -> Step<T> {
        let result = work(self.processor);
        self.checked(result)
    }
}

fn address(pointer: Value) -> u64 {
    pointer.bits as u64
}

fn pointer(address: u64) -> Value {
    Value::number(address as i64)
}

impl<P: Processor> Machine for Bridge<'_, '_, P> {
    fn target(&self) -> Target {
        self.target
    }

    fn warn(&mut self, fault: Fault) {
        if let (Fault::Uninitialized(what), Some(unset)) = (fault, self.unset.get()) {
            self.with(|processor| processor.depend_on(unset, what)).ok();
        }
    }

    fn load(&self, pointer: Value, bytes: usize) -> Step<Value> {
        let (bits, unset) = self.checked(self.processor.load(address(pointer), bytes))?;
        if unset.is_none() {
            return Ok(Value::number(bits as i64));
        }

        self.unset.set(unset);
        Ok(Value::UNSET.plus(bits as i64))
    }

    fn store(&mut self, pointer: Value, bytes: usize, value: Value) -> Step {
        self.with(|processor| processor.store(address(pointer), bytes, value.bits as u64))
    }

    fn copy(&mut self, to: Value, from: Value, size: u64) -> Step {
        self.with(|processor| processor.copy(address(to), address(from), size))
    }

    fn fill(&mut self, pointer: Value, byte: u8, size: u64) -> Step {
        self.with(|processor| processor.fill(address(pointer), byte, size))
    }

    fn allocate(&mut self, _: Storage, size: u64, align: u64, contents: Contents) -> Option<Value> {
        let block = pointer(self.processor.allocate(size, align)?);
        if matches!(contents, Contents::Zeros) {
            self.fill(block, 0, size).ok()?;
        }
        Some(block)
    }

    fn block_size(&self, block: Value) -> Step<u64> {
        self.checked(self.processor.block_size(address(block)))
    }

    fn free(&mut self, block: Value) -> Step {
        self.with(|processor| processor.free(address(block)))
    }

    fn allocate_on_stack(&mut self, size: u64) -> Step<Value> {
        Ok(pointer(self.processor.reserve_stack(size)))
    }

    /// Each named argument of a variadic function takes one integer register.
    fn variadic_area(&mut self, _: &[Argument], fixed: usize) -> Step<Value> {
        let start = self.with(P::spill_arguments)?;
        Ok(pointer(start + fixed as u64 * self.target.word_bytes()))
    }

    fn input(&mut self) -> &mut dyn BufRead {
        self.streams.input
    }

    fn output(&mut self) -> &mut dyn Write {
        match self.error.get_mut() {
            Some(_) => &mut self.sink,
            None => self.streams.output,
        }
    }

    fn errors(&mut self) -> &mut dyn Write {
        self.streams.errors
    }

    fn call_back(&mut self, function: Value, arguments: &[Value]) -> Step {
        let arguments: Vec<_> = arguments.iter().copied().map(address).collect();
        self.processor.call(address(function), &arguments);
        Ok(())
    }

    fn save_context(&mut self, buffer: Value) -> Step {
        self.with(|processor| processor.save_context(address(buffer)))
    }

    fn restore_context(&mut self, buffer: Value) -> Step<usize> {
        self.abandoned_calls = self.with(|processor| processor.restore_context(address(buffer)))?;
        Ok(self.abandoned_calls)
    }
}
