//! The interpreter as the library sees it. Every access gets the checks that the program's own get.

use std::io::{BufRead, Write};

use glassc_hir::Target;

use super::code::Pc;
use super::fault::{Fault, Step, misuse};
use super::interpreter::Interpreter;
use super::library::{Argument, Machine, Storage};
use super::memory::Kind;
use super::value::{Contents, Value};

impl Machine for Interpreter<'_> {
    fn target(&self) -> Target {
        self.program.target
    }

    fn warn(&mut self, fault: Fault) {
        self.add_warning(fault);
    }

    #[inline]
    fn load(&self, pointer: Value, bytes: usize) -> Step<Value> {
        self.memory.load(pointer, bytes)
    }

    #[inline]
    fn store(&mut self, pointer: Value, bytes: usize, value: Value) -> Step {
        self.memory.store(pointer, bytes, value)
    }

    fn copy(&mut self, to: Value, from: Value, size: u64) -> Step {
        self.memory.copy(to, from, size)
    }

    fn fill(&mut self, pointer: Value, byte: u8, size: u64) -> Step {
        self.memory.fill(pointer, byte, size)
    }

    fn allocate(
        &mut self,
        storage: Storage,
        size: u64,
        align: u64,
        contents: Contents,
    ) -> Option<Value> {
        let kind = match storage {
            Storage::Heap => Kind::Heap,
            Storage::Variable(name) => Kind::Static(name),
            Storage::Literal => Kind::Literal,
        };
        self.memory.allocate(kind, size, align, contents)
    }

    fn block_size(&self, block: Value) -> Step<u64> {
        self.memory.block_size(block)
    }

    fn free(&mut self, block: Value) -> Step {
        self.memory.free(block)
    }

    fn allocate_on_stack(&mut self, size: u64) -> Step<Value> {
        self.memory.push(Kind::Local(""), size)
    }

    fn variadic_area(&mut self, arguments: &[Argument], fixed: usize) -> Step<Value> {
        self.push_variadic_area(arguments, fixed)
    }

    fn input(&mut self) -> &mut dyn BufRead {
        self.streams.input
    }

    fn output(&mut self) -> &mut dyn Write {
        self.streams.output
    }

    fn errors(&mut self) -> &mut dyn Write {
        self.streams.errors
    }

    fn call_back(&mut self, function: Value, arguments: &[Value]) -> Step {
        self.enter_callback(function, arguments)
    }

    fn save_context(&mut self, buffer: Value) -> Step {
        let context = JumpBuffer {
            depth: self.frames.len(),
            serial: self.frame().serial,
            pc: self.pc,
        };
        context.store(self, buffer)
    }

    fn restore_context(&mut self, buffer: Value) -> Step<usize> {
        let context = JumpBuffer::load(self, buffer)?;
        if !context.is_live(self) {
            return misuse(
                "the buffer was not filled by `setjmp` in a function that is still running",
            );
        }

        let mut abandoned_callbacks = 0;
        self.count_departure(self.pc);
        while self.frames.len() > context.depth {
            if self.pop_frame().is_callback {
                abandoned_callbacks += 1;
            }
            self.count_departure(self.pc);
        }

        self.count_arrival(context.pc);
        self.pc = context.pc;
        Ok(abandoned_callbacks)
    }
}

/// What `setjmp` writes into a `jmp_buf`, as three numbers of four bytes.
struct JumpBuffer {
    /// How many frames there were.
    depth: usize,
    /// The serial number of the frame that called `setjmp`.
    serial: u32,
    /// The instruction after that call.
    pc: Pc,
}

impl JumpBuffer {
    fn store(&self, interpreter: &mut Interpreter<'_>, buffer: Value) -> Step {
        let fields = [self.depth as u32, self.serial, self.pc].map(u32::to_le_bytes);
        interpreter
            .memory
            .store_bytes(buffer, fields.as_flattened())
    }

    fn load(interpreter: &Interpreter<'_>, buffer: Value) -> Step<Self> {
        let field = |index: i64| interpreter.memory.load(buffer.plus(4 * index), 4);
        Ok(Self {
            depth: field(0)?.bits as usize,
            serial: field(1)?.bits as u32,
            pc: field(2)?.bits as Pc,
        })
    }

    /// Whether its frame is still on the stack, and its instruction is in that frame's function.
    /// The program can write anything into the buffer, so no field is trusted.
    fn is_live(&self, interpreter: &Interpreter<'_>) -> bool {
        let frame = interpreter.frames.get(self.depth.wrapping_sub(1));
        let site = interpreter
            .program
            .sites
            .get((self.pc as usize).wrapping_sub(1));
        match (frame, site) {
            (Some(frame), Some(site)) => {
                frame.serial == self.serial && frame.routine.function == site.function
            }
            _ => false,
        }
    }
}
