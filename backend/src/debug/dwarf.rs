//! Writes a tree of debugging information entries (DWARF 4, chapter 7) as assembly.
//!
//! An entry has a tag and attributes. Its *abbreviation*, in `.debug_abbrev`, lists the tag and the
//! name and form of each attribute. So `.debug_info` needs only the values:
//!
//! ```text
//! .debug_abbrev    5: BaseType, no children, Name as a string, ByteSize and Encoding as numbers
//! .debug_info      5, "int", 4, 5
//!                  5, "double", 8, 4
//! ```

use glassc_hir::Target;
use rustc_hash::FxHashMap;

use super::program::InFrame;
use crate::emit::{directive, quoted};
use crate::machine::Reg;

const VERSION: u16 = 4;

const INFO_START: &str = ".L.debug.info";
const INFO_END: &str = ".L.debug.info.end";
const ABBREVIATIONS: &str = ".L.debug.abbreviations";

const OP_ADDRESS: u8 = 0x03;
const OP_DEREFERENCE: u8 = 0x06;
const OP_SIGNED_CONSTANT: u8 = 0x11;
const OP_PLUS: u8 = 0x22;
const OP_REGISTER: u8 = 0x90;
const OP_FRAME_BASE_PLUS: u8 = 0x91;
const OP_CALL_FRAME_ADDRESS: u8 = 0x9c;

/// The standard's `DW_TAG_…`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tag {
    ArrayType = 0x01,
    FormalParameter = 0x05,
    Member = 0x0d,
    PointerType = 0x0f,
    CompileUnit = 0x11,
    StructureType = 0x13,
    SubroutineType = 0x15,
    UnionType = 0x17,
    UnspecifiedParameters = 0x18,
    InlinedSubroutine = 0x1d,
    SubrangeType = 0x21,
    BaseType = 0x24,
    ConstType = 0x26,
    Subprogram = 0x2e,
    Variable = 0x34,
    VolatileType = 0x35,
}

/// The standard's `DW_AT_…`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Attribute {
    Location = 0x02,
    Name = 0x03,
    ByteSize = 0x0b,
    BitSize = 0x0d,
    StmtList = 0x10,
    LowPc = 0x11,
    HighPc = 0x12,
    Language = 0x13,
    CompDir = 0x1b,
    Inline = 0x20,
    Producer = 0x25,
    Prototyped = 0x27,
    AbstractOrigin = 0x31,
    Count = 0x37,
    DataMemberLocation = 0x38,
    DeclFile = 0x3a,
    DeclLine = 0x3b,
    Declaration = 0x3c,
    Encoding = 0x3e,
    External = 0x3f,
    FrameBase = 0x40,
    Type = 0x49,
    Ranges = 0x55,
    CallFile = 0x58,
    CallLine = 0x59,
    DataBitOffset = 0x6b,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Text(String),
    Number(u64),
    /// The attribute holds.
    True,
    Address(String),
    /// A label in another debug section.
    SectionOffset(String),
    Reference(EntryId),
    /// A location: the memory at a label.
    AtLabel(String),
    /// A location: memory that is found from the function's frame base.
    InFrame(InFrame),
    /// A frame base: `sp` on entry.
    CallFrameAddress,
}

impl Value {
    /// The standard's `DW_FORM_…`, which says how the value is stored.
    fn form(&self) -> u8 {
        match self {
            Self::Address(_) => 0x01,
            Self::Text(_) => 0x08,
            Self::Number(_) => 0x0f,
            Self::Reference(_) => 0x13,
            Self::SectionOffset(_) => 0x17,
            Self::AtLabel(_) | Self::InFrame(_) | Self::CallFrameAddress => 0x18,
            Self::True => 0x19,
        }
    }

    /// A location is a little program, and starts with its length in bytes.
    fn write(&self, target: Target, lines: &mut Vec<String>) {
        let program = |length, op: u8| directive(".byte", format_args!("{length}, {op:#x}"));

        match self {
            Self::Text(text) => lines.push(directive(".string", quoted(text.as_bytes()))),
            Self::Number(number) => lines.push(directive(".uleb128", number)),
            Self::True => {}
            Self::Address(label) => lines.push(address(label, target)),
            Self::SectionOffset(label) => lines.push(directive(".4byte", label)),
            Self::Reference(id) => {
                let offset = format!("{}-{INFO_START}", id.label());
                lines.push(directive(".4byte", offset));
            }
            Self::AtLabel(label) => {
                lines.push(program(1 + target.word_bytes(), OP_ADDRESS));
                lines.push(address(label, target));
            }
            Self::InFrame(InFrame::Own(offset)) => {
                lines.push(program(
                    1 + signed_leb128_bytes(*offset),
                    OP_FRAME_BASE_PLUS,
                ));
                lines.push(directive(".sleb128", offset));
            }
            &Self::InFrame(InFrame::Outer {
                link,
                levels,
                offset,
            }) => {
                let offset = offset as i64;
                let length =
                    3 + signed_leb128_bytes(link) + u64::from(levels) + signed_leb128_bytes(offset);
                let operation = |op: u8| directive(".byte", format_args!("{op:#x}"));

                lines.extend([
                    directive(".uleb128", length),
                    operation(OP_FRAME_BASE_PLUS),
                    directive(".sleb128", link),
                ]);
                lines.extend((0..levels).map(|_| operation(OP_DEREFERENCE)));
                lines.extend([
                    operation(OP_SIGNED_CONSTANT),
                    directive(".sleb128", offset),
                    operation(OP_PLUS),
                ]);
            }
            Self::CallFrameAddress => lines.push(program(1, OP_CALL_FRAME_ADDRESS)),
        }
    }
}

/// Each byte holds seven bits, and one of the bits is the sign.
fn signed_leb128_bytes(number: i64) -> u64 {
    let magnitude = if number < 0 { !number } else { number };
    let bits = i64::BITS - magnitude.leading_zeros() + 1;
    bits.div_ceil(7).into()
}

pub(super) fn address(label: &str, target: Target) -> String {
    directive(&format!(".{}byte", target.word_bytes()), label)
}

/// A location in a list. DWARF numbers RISC-V's registers as [`Reg`] does.
pub(super) fn in_register(reg: Reg) -> [String; 2] {
    let program = format!("{OP_REGISTER:#x}, {}", reg.index());
    [directive(".2byte", 2), directive(".byte", program)]
}

/// Names an entry that others refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct EntryId(pub(super) usize);

impl EntryId {
    fn label(self) -> String {
        format!(".L.debug.entry.{}", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub(super) id: Option<EntryId>,
    tag: Tag,
    attributes: Vec<(Attribute, Value)>,
    pub(super) children: Vec<Entry>,
}

impl Entry {
    pub(super) fn new(tag: Tag) -> Self {
        Self {
            id: None,
            tag,
            attributes: Vec::new(),
            children: Vec::new(),
        }
    }

    /// Adds the attribute, if there is a value.
    pub(super) fn with(mut self, attribute: Attribute, value: impl Into<Option<Value>>) -> Self {
        let value = value.into();
        self.attributes
            .extend(value.map(|value| (attribute, value)));
        self
    }

    pub(super) fn with_number(self, attribute: Attribute, number: impl Into<u64>) -> Self {
        self.with(attribute, Value::Number(number.into()))
    }

    pub(super) fn with_flag(self, attribute: Attribute, holds: bool) -> Self {
        self.with(attribute, holds.then_some(Value::True))
    }

    /// An empty name is left out.
    pub(super) fn named(self, name: &str) -> Self {
        let name = (!name.is_empty()).then(|| Value::Text(name.into()));
        self.with(Attribute::Name, name)
    }

    fn abbreviation(&self) -> Abbreviation {
        let attributes = self.attributes.iter();
        Abbreviation {
            tag: self.tag,
            has_children: !self.children.is_empty(),
            forms: attributes
                .map(|(name, value)| (*name, value.form()))
                .collect(),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Abbreviation {
    tag: Tag,
    has_children: bool,
    forms: Vec<(Attribute, u8)>,
}

impl Abbreviation {
    /// All the numbers are LEB128, but only the code may need more than one byte.
    fn lines(&self, code: usize) -> [String; 2] {
        let mut bytes = format!("{:#x}, {}", self.tag as u8, u8::from(self.has_children));
        for &(attribute, form) in &self.forms {
            bytes += &format!(", {:#x}, {form:#x}", attribute as u8);
        }

        [
            directive(".uleb128", code),
            directive(".byte", bytes + ", 0, 0"),
        ]
    }
}

/// The sections `.debug_info` and `.debug_abbrev` for the entry of a whole file.
pub(super) fn sections(unit: &Entry, target: Target) -> Vec<String> {
    let mut sections = Sections {
        target,
        codes: FxHashMap::default(),
        info: start_of_section(".debug_info", INFO_START),
        abbreviations: start_of_section(".debug_abbrev", ABBREVIATIONS),
    };

    // The length does not count its own four bytes.
    sections.info.extend([
        directive(".4byte", format_args!("{INFO_END}-{INFO_START}-4")),
        directive(".2byte", VERSION),
        directive(".4byte", ABBREVIATIONS),
        directive(".byte", target.word_bytes()),
    ]);
    sections.write(unit);

    sections.info.push(format!("{INFO_END}:"));
    sections.abbreviations.push(directive(".byte", 0));
    [sections.info, sections.abbreviations].concat()
}

pub(super) fn start_of_section(name: &str, label: &str) -> Vec<String> {
    let section = directive(".section", format_args!("{name},\"\",@progbits"));
    vec![section, format!("{label}:")]
}

struct Sections {
    target: Target,
    codes: FxHashMap<Abbreviation, usize>,
    info: Vec<String>,
    abbreviations: Vec<String>,
}

impl Sections {
    fn write(&mut self, entry: &Entry) {
        let code = self.code_of(entry.abbreviation());
        self.info.extend(entry.id.map(|id| id.label() + ":"));
        self.info.push(directive(
            ".uleb128",
            format_args!("{code}  # {:?}", entry.tag),
        ));

        for (_, value) in &entry.attributes {
            value.write(self.target, &mut self.info);
        }
        for child in &entry.children {
            self.write(child);
        }
        if !entry.children.is_empty() {
            self.info.push(directive(".byte", 0));
        }
    }

    /// The code 0 ends a list of children, so the first is 1.
    fn code_of(&mut self, abbreviation: Abbreviation) -> usize {
        let next = self.codes.len() + 1;
        *self.codes.entry(abbreviation).or_insert_with_key(|new| {
            self.abbreviations.extend(new.lines(next));
            next
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_signed_number_needs_a_bit_for_its_sign() {
        let sizes = [0, 63, 64, -64, -65, -8192, -8193].map(super::signed_leb128_bytes);
        assert_eq!(sizes, [1, 1, 2, 1, 2, 2, 3]);
    }
}
