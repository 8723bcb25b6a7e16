//! A linked program: what the assembler makes, and what the simulator runs.
//!
//! The code is real machine code. Each instruction takes four bytes, because a compressed one is assembled as its full
//! form. The addresses, from low to high, are:
//!
//! | addresses | what is there |
//! | --- | --- |
//! | below [`Image::TEXT_START`] | nothing, so a null pointer faults |
//! | from there | the code |
//! | the next pages | the [imports](Import), which no segment covers |
//! | from [`Image::DATA_START`], or after the imports | constants, then variables |
//! | from [`Image::end`] | free for the heap and the stack |

use std::ops::Range;

/// The width of the integer registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Xlen {
    Rv32,
    Rv64,
}

impl Xlen {
    pub fn bits(self) -> u32 {
        match self {
            Xlen::Rv32 => 32,
            Xlen::Rv64 => 64,
        }
    }

    pub fn bytes(self) -> u32 {
        self.bits() / 8
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    pub xlen: Xlen,
    /// The names of the files of assembly. A [`Place`] refers to one by its index.
    pub files: Vec<String>,
    /// In order of address. Each starts on a page of its own, and none is empty. At most one holds code.
    pub segments: Vec<Segment>,
    /// In order of address. Numeric labels and those that start with `.L` are left out.
    pub symbols: Vec<Symbol>,
    /// The symbols that are used, and that no file defines. In order of address.
    pub imports: Vec<Import>,
    /// One entry for each machine instruction, in order of address. Data among the code has none.
    pub lines: Vec<Line>,
    /// The addresses of the functions to call before `main`, in the order of the calls.
    pub constructors: Vec<u64>,
    /// The addresses of the functions to call at `exit`, in the order of the calls.
    pub destructors: Vec<u64>,
    /// The value that `tp` must have, if the program has thread-local variables. There is one thread.
    pub thread_pointer: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    pub address: u64,
    /// The first bytes. The rest, up to `size`, are zero.
    pub bytes: Vec<u8>,
    pub size: u64,
    pub access: Access,
}

/// What a program may do with a segment, besides reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    Execute,
    ReadOnly,
    Write,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    pub name: String,
    pub address: u64,
    /// What `.size` says. Without that, a function reaches to the next function, and a variable to the next symbol.
    pub size: u64,
    pub kind: SymbolKind,
    pub is_global: bool,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// A label in code that `.type` calls a function, that is global, that is named `main`, or that a call names.
    Function,
    /// Any other label in code.
    Label,
    /// A label outside the code.
    Variable,
}

/// A symbol for the library to supply. It has [`Import::SIZE`] bytes of addresses to itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import {
    pub name: String,
    pub address: u64,
    /// Where it is first used.
    pub place: Place,
}

impl Import {
    pub const SIZE: u64 = 16;
}

/// A line of assembly. For what a macro expands to, this is the line that calls the macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// An index into [`Image::files`].
    pub file: u32,
    /// The first line is 0.
    pub line: u32,
}

/// Where an instruction came from. The instructions of one pseudo-instruction have the same place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    pub address: u64,
    pub place: Place,
}

impl Image {
    pub const PAGE_SIZE: u64 = 0x1000;
    /// As in RARS.
    pub const TEXT_START: u64 = 0x40_0000;
    /// As in Venus.
    pub const DATA_START: u64 = 0x1000_0000;
    /// No segment reaches past this address.
    pub const LIMIT: u64 = 0x6000_0000;

    /// The first page boundary above all segments and imports. It is at least [`Image::DATA_START`].
    pub fn end(&self) -> u64 {
        let segment_ends = self.segments.iter().map(|segment| segment.addresses().end);
        let import_ends = self
            .imports
            .iter()
            .map(|import| import.address + Import::SIZE);
        segment_ends
            .chain(import_ends)
            .fold(Image::DATA_START, u64::max)
            .next_multiple_of(Image::PAGE_SIZE)
    }

    pub fn code(&self) -> Option<&Segment> {
        self.segments
            .iter()
            .find(|segment| segment.access == Access::Execute)
    }

    /// The global symbol of this name, or else the first local one.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols
            .iter()
            .filter(|symbol| symbol.name == name)
            .min_by_key(|symbol| !symbol.is_global)
    }

    /// The function or variable that holds this address.
    pub fn symbol_at(&self, address: u64) -> Option<&Symbol> {
        let below = &self.symbols[..self
            .symbols
            .partition_point(|symbol| symbol.address <= address)];
        let nearest = below
            .iter()
            .rev()
            .find(|symbol| symbol.kind != SymbolKind::Label && symbol.size > 0)?;
        (address - nearest.address < nearest.size).then_some(nearest)
    }

    pub fn import_at(&self, address: u64) -> Option<&Import> {
        let offset = address.checked_sub(self.imports.first()?.address)?;
        self.imports
            .get(usize::try_from(offset / Import::SIZE).ok()?)
    }

    /// The line of the instruction that starts at this address.
    pub fn place_of(&self, address: u64) -> Option<Place> {
        let index = self
            .lines
            .binary_search_by_key(&address, |line| line.address)
            .ok()?;
        Some(self.lines[index].place)
    }
}

impl Segment {
    pub fn addresses(&self) -> Range<u64> {
        self.address..self.address + self.size
    }
}
