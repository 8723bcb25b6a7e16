//! Calls and returns.
//!
//! All frames share one vector of registers. A frame's registers start where its caller's end:
//!
//! ```text
//! | main                                           | f
//! | parameters | presets | slots | temporaries     | parameters | presets | ...
//! ```
//!
//! A call fills in the parameters, copies the presets, and creates an object for each stack slot.

use smallvec::SmallVec;

use super::code::{CallSite, Callee, Instruction, Preset, Routine};
use super::fault::{Fault, Step, misuse};
use super::interpreter::{Frame, Interpreter};
use super::library::Argument;
use super::memory::{Kind, STACK_BYTES};
use super::program::Symbol;
use super::value::{Contents, Value};

/// How many registers are added beyond the need, so that few calls have to grow the vector.
const SPARE_REGISTERS: usize = 1024;
/// The psABI has this many registers for integer arguments, and as many for floats.
const ARGUMENT_REGISTERS: usize = 8;

impl<'p> Interpreter<'p> {
    /// Creates the program's variables, and works out the presets, which need their addresses.
    pub(super) fn load_program(&mut self) -> Step {
        self.addresses = self.program.load(&mut self.memory)?;

        let value_of = |preset: &Preset| match *preset {
            Preset::Number(bits) => Value::number(bits),
            Preset::AddressOf(symbol) => self.addresses[symbol as usize],
            Preset::Unset => Value::UNSET,
        };
        let presets = self.program.symbols.iter().map(|symbol| match symbol {
            Symbol::Routine(routine) => routine.presets.iter().map(value_of).collect(),
            _ => Vec::new(),
        });
        self.presets = presets.collect();
        Ok(())
    }

    /// Enters `main` or a constructor, with the `argc`, `argv` and `envp` of a command that was
    /// given no arguments.
    pub(super) fn enter_from_outside(&mut self, symbol: u32) -> Step {
        const NAME: &[u8] = b"program\0";
        let word = self.memory.word;

        let name = self.allocate_zeros(Kind::Literal, NAME.len())?;
        self.memory.store_bytes(name, NAME)?;

        // `argv` holds the name and a null. That null also serves as the empty environment.
        let argv = self.allocate_zeros(Kind::Static("argv"), 2 * word)?;
        self.memory.store(argv, word, name)?;
        let envp = argv.plus(word as i64);

        let function = self.addresses[symbol as usize];
        self.enter_callback(function, &[Value::number(1), argv, envp])
    }

    fn allocate_zeros(&mut self, kind: Kind<'p>, size: usize) -> Result<Value, Fault> {
        self.memory
            .allocate(kind, size as u64, 1, Contents::Zeros)
            .ok_or(Fault::OutOfMemory)
    }

    /// The position of the symbol that is called.
    #[inline(always)]
    pub(super) fn callee(&self, call: &CallSite) -> Step<usize> {
        match call.callee {
            Callee::Symbol(symbol) => Ok(symbol as usize),
            Callee::Pointer(pointer) => {
                self.function_at(self.registers[self.frame().base + pointer.index()])
            }
        }
    }

    fn function_at(&self, pointer: Value) -> Step<usize> {
        match self.memory.kind(pointer)? {
            Kind::Function(symbol) if self.addresses[symbol as usize].bits == pointer.bits => {
                Ok(symbol as usize)
            }
            _ => Err(Fault::NotAFunction.into()),
        }
    }

    pub(super) fn arguments(&self, call: &CallSite) -> SmallVec<[Argument; ARGUMENT_REGISTERS]> {
        let registers = &self.registers[self.frame().base..];
        let arguments = call.arguments.iter().map(|argument| Argument {
            value: registers[argument.register.index()],
            ty: argument.ty,
        });
        arguments.collect()
    }

    #[inline(always)]
    pub(super) fn call_routine(
        &mut self,
        symbol: usize,
        routine: &'p Routine,
        call: &CallSite,
    ) -> Step {
        if call.is_tail || routine.variadic {
            return self.call_with_saved_arguments(symbol, routine, call);
        }

        // An ordinary call copies its arguments straight from one frame to the next.
        let base = self.frame().base;
        self.enter(symbol, routine, |interpreter, position| {
            let argument = call.arguments.get(position)?;
            Some(interpreter.registers[base + argument.register.index()])
        })
    }

    /// A tail call overwrites the frame that holds its arguments, and a variadic call needs them
    /// twice. So both save them first.
    fn call_with_saved_arguments(
        &mut self,
        symbol: usize,
        routine: &'p Routine,
        call: &CallSite,
    ) -> Step {
        let arguments = self.arguments(call);
        let mut is_callback = false;
        if call.is_tail {
            is_callback = self.pop_frame().is_callback;
        }

        self.enter(symbol, routine, |_, position| {
            Some(arguments.get(position)?.value)
        })?;
        self.frame_mut().is_callback = is_callback;

        if routine.variadic {
            let area = self.push_variadic_area(&arguments, routine.parameters.len())?;
            self.frame_mut().variadic_area = area;
        }
        Ok(())
    }

    /// Enters a function for the library, which is resumed with the result.
    pub(super) fn enter_callback(&mut self, function: Value, arguments: &[Value]) -> Step {
        let symbol = self.function_at(function)?;
        let Symbol::Routine(routine) = &self.program.symbols[symbol] else {
            return misuse("a library function cannot be a callback here; wrap it in one of yours");
        };

        self.enter(symbol, routine, |_, position| {
            arguments.get(position).copied()
        })?;
        self.frame_mut().is_callback = true;
        Ok(())
    }

    /// Pushes a frame, and goes to the routine's first block. `argument` gives each by position.
    #[inline(always)]
    fn enter(
        &mut self,
        symbol: usize,
        routine: &'p Routine,
        argument: impl Fn(&Self, usize) -> Option<Value>,
    ) -> Step {
        let base = match self.frames.last() {
            Some(caller) => caller.base + caller.routine.registers,
            None => 0,
        };
        self.make_room_for_frame(base + routine.registers)?;

        // An old-style declaration lets a call pass too few arguments.
        for (position, &ty) in routine.parameters.iter().enumerate() {
            let value = argument(self, position).unwrap_or(Value::UNSET);
            self.registers[base + position] = value.fitted(ty);
        }

        let presets = &self.presets[symbol];
        let first_preset = base + routine.parameters.len();
        let first_slot = first_preset + presets.len();
        self.registers[first_preset..first_slot].copy_from_slice(presets);

        let stack_depth = self.memory.stack_depth();
        for (register, slot) in (first_slot..).zip(&routine.slots) {
            self.registers[register] = self.memory.push(Kind::Local(&slot.name), slot.size)?;
        }

        self.calls_made = self.calls_made.wrapping_add(1);
        self.frames.push(Frame {
            routine,
            base,
            stack_depth,
            return_to: self.pc,
            variadic_area: Value::NULL,
            serial: self.calls_made,
            is_callback: false,
        });
        self.pc = routine.blocks[0];
        self.counts[self.pc as usize] += 1;
        Ok(())
    }

    /// Makes room for one more frame, whose registers end at `end`.
    #[inline(always)]
    fn make_room_for_frame(&mut self, end: usize) -> Step {
        if end > self.registers.len() {
            let bytes = end * size_of::<Value>() + self.frames.len() * size_of::<Frame<'_>>();
            if bytes as u64 + self.memory.stack_bytes() > STACK_BYTES {
                return Err(Fault::StackOverflow.into());
            }

            let growth = end + SPARE_REGISTERS - self.registers.len();
            if !self.memory.host.reserve(&mut self.registers, growth) {
                return Err(Fault::StackOverflow.into());
            }
            self.registers.resize(end + SPARE_REGISTERS, Value::UNSET);
        }

        if !self.memory.host.reserve(&mut self.frames, 1) {
            return Err(Fault::StackOverflow.into());
        }
        Ok(())
    }

    /// Ends the life of the innermost frame's variables, and goes back to its caller.
    #[inline(always)]
    pub(super) fn pop_frame(&mut self) -> Frame<'p> {
        let frame = self.frames.pop().expect("code runs only in a frame");
        self.memory.pop_to(frame.stack_depth);
        self.pc = frame.return_to;
        frame
    }

    /// Gives results to the call that precedes the next instruction.
    #[inline(always)]
    pub(super) fn deliver(&mut self, results: [Value; 2]) {
        if let Instruction::Call(call) = &self.program.code[self.pc as usize - 1] {
            for (destination, result) in call.results.iter().zip(results) {
                self.set_register(destination.register, result.fitted(destination.ty));
            }
        }
    }

    /// Lays out the arguments after the first `fixed` as the psABI does, in an object on the stack.
    /// The result is the address at which `va_arg` starts.
    pub(super) fn push_variadic_area(
        &mut self,
        arguments: &[Argument],
        fixed: usize,
    ) -> Step<Value> {
        let word = self.memory.word as u64;
        let (named, variadic) = arguments.split_at(fixed.min(arguments.len()));

        // The named arguments are not stored, but they decide how the others are aligned.
        let start = named_arguments_size(named, word);
        let mut end = start;
        let mut offsets = Vec::new();
        for argument in variadic {
            let bytes = argument.ty.bytes().max(word);
            let offset = end.next_multiple_of(bytes);
            offsets.push(offset);
            end = offset + bytes;
        }

        let area = self.memory.push(Kind::VariadicArguments, end)?;
        for (argument, offset) in variadic.iter().zip(offsets) {
            let bytes = argument.ty.bytes().max(word) as usize;
            self.memory
                .store(area.plus(offset as i64), bytes, argument.value)?;
        }
        Ok(area.plus(start as i64))
    }
}

/// The bytes that named arguments take in the integer registers, and on the stack after those.
fn named_arguments_size(arguments: &[Argument], word: u64) -> u64 {
    let mut size: u64 = 0;
    let mut float_registers = 0;
    for argument in arguments {
        if argument.ty.is_float() && float_registers < ARGUMENT_REGISTERS {
            float_registers += 1;
            continue;
        }

        let bytes = argument.ty.bytes().max(word);
        let is_on_stack = size >= ARGUMENT_REGISTERS as u64 * word;
        if is_on_stack {
            size = size.next_multiple_of(bytes);
        }
        size += bytes;
    }
    size
}
