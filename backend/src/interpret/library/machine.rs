//! What the library needs from whatever executes the program.
//!
//! The interpreter is one [`Machine`]. The library's tests have a much smaller one, whose memory is
//! a plain array of bytes.

use std::io::{BufRead, Write};

use glassc_hir::Target;

use crate::interpret::fault::{Fault, Step};
use crate::interpret::value::{Contents, Value};
use crate::ir::Type;

/// A running program, as the library sees it.
///
/// The machine checks each access, and the library passes its faults on. A machine that keeps no
/// shadows makes every value with [`Value::number`].
pub(in crate::interpret) trait Machine {
    fn target(&self) -> Target;

    /// Reports a fault that does not end the run.
    fn warn(&mut self, fault: Fault);

    // Reading and writing memory

    /// Reads up to eight bytes, and extends them with zeros.
    fn load(&self, pointer: Value, bytes: usize) -> Step<Value>;

    /// Writes the lowest `bytes` bytes of a value, which are at most eight.
    fn store(&mut self, pointer: Value, bytes: usize, value: Value) -> Step;

    /// Copies `size` bytes. The two ranges may overlap.
    fn copy(&mut self, to: Value, from: Value, size: u64) -> Step;

    fn fill(&mut self, pointer: Value, byte: u8, size: u64) -> Step;

    /// The string functions read byte by byte. Here the compiler knows the size, which is faster.
    fn load_byte(&self, pointer: Value) -> Step<Value> {
        self.load(pointer, 1)
    }

    fn store_bytes(&mut self, pointer: Value, bytes: &[u8]) -> Step {
        for (offset, &byte) in (0..).zip(bytes) {
            self.store(pointer.plus(offset), 1, Value::number(byte.into()))?;
        }
        Ok(())
    }

    // Getting memory

    /// A new object, or `None` if there is no room.
    fn allocate(
        &mut self,
        storage: Storage,
        size: u64,
        align: u64,
        contents: Contents,
    ) -> Option<Value>;

    /// The size of the heap block that starts at the pointer.
    fn block_size(&self, block: Value) -> Step<u64>;

    fn free(&mut self, block: Value) -> Step;

    /// Memory that lasts until the library function returns.
    fn allocate_on_stack(&mut self, size: u64) -> Step<Value>;

    /// The `va_list` of a call to a library function that has `fixed` named parameters.
    fn variadic_area(&mut self, arguments: &[Argument], fixed: usize) -> Step<Value>;

    // The standard streams

    /// An error of the kind `Interrupted` ends the run. Any other error is the end of the input.
    fn input(&mut self) -> &mut dyn BufRead;

    fn output(&mut self) -> &mut dyn Write;

    fn errors(&mut self) -> &mut dyn Write;

    // Control

    /// Arranges that the program goes on by calling one of its own functions. This returns at once.
    /// When that function has returned, the machine gives its result to `Library::resume`.
    fn call_back(&mut self, function: Value, arguments: &[Value]) -> Step;

    /// For `setjmp`: writes into a `jmp_buf` where the present call returns to.
    fn save_context(&mut self, buffer: Value) -> Step;

    /// For `longjmp`: makes the present call return to where a `jmp_buf` says.
    /// The result is the number of callbacks that the jump leaves, which will never return.
    fn restore_context(&mut self, buffer: Value) -> Step<usize>;
}

/// What a new object is for. It tells how long the object lives, and how a report names it.
#[derive(Clone, Copy)]
pub(in crate::interpret) enum Storage {
    /// A block that lives until it is freed.
    Heap,
    /// A variable of the library, with its name.
    Variable(&'static str),
    /// A string that the library returns.
    Literal,
}

/// An argument of a call.
#[derive(Clone, Copy)]
pub(in crate::interpret) struct Argument {
    pub(in crate::interpret) value: Value,
    pub(in crate::interpret) ty: Type,
}
