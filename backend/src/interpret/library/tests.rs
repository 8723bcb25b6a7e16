//! Tests the library on a second machine, which has nothing in common with the interpreter.

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::ops::Range;

use glassc_hir::Target;

use super::{Argument, Export, Library, Machine, Outcome, Storage, find};
use crate::interpret::fault::{Cause, Fault, Step, misuse};
use crate::interpret::value::{Contents, Value};
use crate::ir::Type;

const WORD: usize = 8;
const MEMORY_BYTES: usize = 4096;

/// A machine whose memory is one array of bytes, and whose pointers are indices into it.
#[derive(Default)]
struct FlatMachine {
    /// It grows with each allocation.
    bytes: Vec<u8>,
    /// The size of each block that has not been freed, by its address.
    blocks: BTreeMap<i64, u64>,
    input: &'static [u8],
    /// Both output streams.
    output: Vec<u8>,
    /// The arguments of the callback that the library waits for.
    callback_arguments: Vec<Value>,
}

impl FlatMachine {
    fn range(&self, pointer: Value, size: u64) -> Step<Range<usize>> {
        let start = pointer.bits as usize;
        match start.checked_add(size as usize) {
            Some(end) if end <= self.bytes.len() => Ok(start..end),
            _ => Err(Fault::WildPointer(start as u64).into()),
        }
    }
}

impl Machine for FlatMachine {
    fn target(&self) -> Target {
        Target::Rv64
    }

    fn warn(&mut self, fault: Fault) {
        panic!("a machine without shadows got the warning: {fault}");
    }

    fn load(&self, pointer: Value, bytes: usize) -> Step<Value> {
        let mut word = [0; WORD];
        word[..bytes].copy_from_slice(&self.bytes[self.range(pointer, bytes as u64)?]);
        Ok(Value::number(i64::from_le_bytes(word)))
    }

    fn store(&mut self, pointer: Value, bytes: usize, value: Value) -> Step {
        let range = self.range(pointer, bytes as u64)?;
        self.bytes[range].copy_from_slice(&value.bits.to_le_bytes()[..bytes]);
        Ok(())
    }

    fn copy(&mut self, to: Value, from: Value, size: u64) -> Step {
        let source = self.range(from, size)?;
        let target = self.range(to, size)?;
        self.bytes.copy_within(source, target.start);
        Ok(())
    }

    fn fill(&mut self, pointer: Value, byte: u8, size: u64) -> Step {
        let range = self.range(pointer, size)?;
        self.bytes[range].fill(byte);
        Ok(())
    }

    fn allocate(&mut self, _: Storage, size: u64, _: u64, _: Contents) -> Option<Value> {
        let start = (self.bytes.len() + 1).next_multiple_of(16);
        let end = start.saturating_add(size as usize);
        if end > MEMORY_BYTES {
            return None;
        }

        self.bytes.resize(end, 0);
        self.blocks.insert(start as i64, size);
        Some(Value::number(start as i64))
    }

    fn block_size(&self, block: Value) -> Step<u64> {
        Ok(*self.blocks.get(&block.bits).ok_or(Fault::BadFree)?)
    }

    fn free(&mut self, block: Value) -> Step {
        self.blocks.remove(&block.bits).ok_or(Fault::BadFree)?;
        Ok(())
    }

    fn allocate_on_stack(&mut self, size: u64) -> Step<Value> {
        let block = self.allocate(Storage::Heap, size, 1, Contents::Unset);
        Ok(block.ok_or(Fault::StackOverflow)?)
    }

    fn variadic_area(&mut self, arguments: &[Argument], fixed: usize) -> Step<Value> {
        let variadic = &arguments[fixed..];
        let area = self.allocate_on_stack((WORD * variadic.len()) as u64)?;
        for (position, argument) in variadic.iter().enumerate() {
            self.store(area.plus((WORD * position) as i64), WORD, argument.value)?;
        }
        Ok(area)
    }

    fn input(&mut self) -> &mut dyn BufRead {
        &mut self.input
    }

    fn output(&mut self) -> &mut dyn Write {
        &mut self.output
    }

    fn errors(&mut self) -> &mut dyn Write {
        &mut self.output
    }

    fn call_back(&mut self, _: Value, arguments: &[Value]) -> Step {
        self.callback_arguments = arguments.to_vec();
        Ok(())
    }

    fn save_context(&mut self, _: Value) -> Step {
        misuse("this machine has no frames")
    }

    fn restore_context(&mut self, _: Value) -> Step<usize> {
        misuse("this machine has no frames")
    }
}

/// The library on a flat machine. A test plays the part of the program.
struct Fixture {
    machine: FlatMachine,
    library: Library,
}

impl Fixture {
    fn new() -> Self {
        let mut machine = FlatMachine::default();
        let mut library = Library::new(super::RealLibrary::Glibc);
        library.start(&mut machine).unwrap();
        Self { machine, library }
    }

    fn try_call(&mut self, name: &str, arguments: &[i64]) -> Step<Outcome> {
        let Some(Export::Function(builtin)) = find(name) else {
            panic!("the library has no function `{name}`");
        };
        let argument = |&bits: &i64| Argument {
            value: Value::number(bits),
            ty: Type::I64,
        };
        let arguments: Vec<_> = arguments.iter().map(argument).collect();
        self.library.call(&mut self.machine, builtin, &arguments)
    }

    fn call(&mut self, name: &str, arguments: &[i64]) -> i64 {
        match self.try_call(name, arguments).unwrap() {
            Outcome::Returned([result, _]) => result.bits,
            Outcome::Waiting => panic!("`{name}` made a callback"),
        }
    }

    /// Puts a string into memory, and gives its address.
    fn string(&mut self, text: &str) -> i64 {
        let address = self.call("calloc", &[text.len() as i64 + 1, 1]);
        self.machine
            .store_bytes(Value::number(address), text.as_bytes())
            .unwrap();
        address
    }

    fn text_at(&self, address: i64) -> &str {
        let bytes = &self.machine.bytes[address as usize..];
        std::ffi::CStr::from_bytes_until_nul(bytes)
            .unwrap()
            .to_str()
            .unwrap()
    }
}

#[test]
fn strlen_counts_up_to_the_terminator() {
    let mut fixture = Fixture::new();
    let text = fixture.string("glass");

    assert_eq!(fixture.call("strlen", &[text]), 5);
    assert_eq!(fixture.call("strlen", &[text + 5]), 0);
}

#[test]
fn memcpy_copies_only_its_count_and_returns_the_target() {
    let mut fixture = Fixture::new();
    let source = fixture.string("abcdef");
    let target = fixture.string("------");

    assert_eq!(fixture.call("memcpy", &[target + 1, source, 3]), target + 1);
    assert_eq!(fixture.text_at(target), "-abc--");
}

#[test]
fn snprintf_cuts_the_text_but_returns_its_whole_length() {
    let mut fixture = Fixture::new();
    let buffer = fixture.call("malloc", &[32]);
    let format = fixture.string("%s %04d %.2f");
    let name = fixture.string("pi");
    let real = 2.675_f64.to_bits() as i64;

    assert_eq!(
        fixture.call("snprintf", &[buffer, 32, format, name, -7, real]),
        12
    );
    assert_eq!(fixture.text_at(buffer), "pi -007 2.67");

    assert_eq!(
        fixture.call("snprintf", &[buffer, 6, format, name, -7, real]),
        12
    );
    assert_eq!(fixture.text_at(buffer), "pi -0");
}

#[test]
fn input_and_output_go_through_the_machine() {
    let mut fixture = Fixture::new();
    fixture.machine.input = b" 42 words\n";
    let format = fixture.string("%s");
    let word = fixture.call("malloc", &[16]);

    assert_eq!(fixture.call("getint", &[]), 42);
    assert_eq!(fixture.call("scanf", &[format, word]), 1);
    assert_eq!(fixture.call("scanf", &[format, word]), -1);

    fixture.call("puts", &[word]);
    assert_eq!(fixture.machine.output, b"words\n");
}

#[test]
fn malloc_sets_errno_when_the_machine_has_no_room() {
    let mut fixture = Fixture::new();
    assert_eq!(fixture.call("malloc", &[MEMORY_BYTES as i64]), 0);

    fixture.call("perror", &[0]);
    assert_eq!(fixture.machine.output, b"Cannot allocate memory\n");
}

#[test]
fn qsort_asks_the_machine_for_each_comparison() {
    let mut fixture = Fixture::new();
    let letters = fixture.string("library");

    let mut outcome = fixture.try_call("qsort", &[letters, 7, 1, 0]).unwrap();
    while outcome == Outcome::Waiting {
        let machine = &mut fixture.machine;
        let left = machine.load_byte(machine.callback_arguments[0]).unwrap();
        let right = machine.load_byte(machine.callback_arguments[1]).unwrap();
        let comparison = Value::number(left.bits - right.bits);
        outcome = fixture.library.resume(machine, comparison).unwrap();
    }

    assert_eq!(fixture.text_at(letters), "abilrry");
    assert!(!fixture.library.is_waiting());
}

#[test]
fn a_fault_of_the_machine_ends_the_call() {
    let mut fixture = Fixture::new();
    let stop = fixture.try_call("strlen", &[1 << 20]).unwrap_err();
    assert!(matches!(
        *stop.0,
        Cause::Fault(Fault::WildPointer(0x10_0000))
    ));
}
