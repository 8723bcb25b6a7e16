//! The entries that describe a file's functions and variables.
//!
//! ```text
//! CompileUnit "main.c"
//!     Variable "total"
//!     Subprogram "main"
//!         FormalParameter "argc"
//!         InlinedSubroutine, of "square", called on line 7
//!     BaseType "int"
//! ```

use glassc_hir::{ItemId, Target};
use rustc_hash::FxHashMap;

use super::dwarf::{self, Attribute, Entry, Tag, Value};
use super::program::{Function, InlinedCall, Local, SourceLine, Variable};
use super::ranges::{CodeRange, Ranges, Stay};
use super::types::{Records, SharedEntries};
use super::writer::Files;

const PRODUCER: &str = concat!("glassc ", env!("CARGO_PKG_VERSION"));
/// The standard's `DW_LANG_C99`, which is the latest C that DWARF 4 knows.
const LANGUAGE: u8 = 0x0c;
/// The standard's `DW_INL_inlined`.
const INLINED: u8 = 1;

const LINE_TABLE: &str = ".L.debug.lines";

/// The entries so far.
pub(super) struct Symbols<'a> {
    target: Target,
    pub(super) files: Files,
    shared: SharedEntries<'a>,
    entries: Vec<Entry>,
    /// The position of each function among the entries.
    functions: FxHashMap<ItemId, usize>,
    all_code: Vec<CodeRange>,
    /// The section `.debug_ranges`.
    range_lists: Vec<String>,
    /// The section `.debug_loc`.
    location_lists: Vec<String>,
}

impl<'a> Symbols<'a> {
    pub(super) fn new(target: Target, records: Records<'a>) -> Self {
        Self {
            target,
            files: Files::default(),
            shared: SharedEntries::new(records),
            entries: Vec::new(),
            functions: FxHashMap::default(),
            all_code: Vec::new(),
            range_lists: dwarf::start_of_section(".debug_ranges", ".L.debug.ranges"),
            location_lists: dwarf::start_of_section(".debug_loc", ".L.debug.locations"),
        }
    }

    pub(super) fn add_function(
        &mut self,
        function: &Function,
        code: CodeRange,
        ranges: &Ranges<'_>,
    ) {
        let result = self.shared.type_of(&function.result, function.item);
        let mut entry = self
            .declaration(Tag::Subprogram, &function.name, &function.declared)
            .with_flag(Attribute::External, function.is_external)
            .with_flag(Attribute::Prototyped, true)
            .with(Attribute::Type, result)
            .with(Attribute::LowPc, Value::Address(code.start.clone()))
            .with(Attribute::HighPc, Value::Address(code.end.clone()))
            .with(Attribute::FrameBase, Value::CallFrameAddress);

        for (local, stays) in function.locals.iter().zip(&ranges.stays) {
            entry.children.push(self.local(local, stays, function.item));
        }
        let calls = self.inlined_calls(&function.inlined, &ranges.inlined);
        entry.children.extend(calls);

        self.all_code.push(code);
        self.functions.insert(function.item, self.entries.len());
        self.entries.push(entry);
    }

    /// A debugger shows one without a location as "optimized out".
    fn local(&mut self, local: &Local, stays: &[Stay], item: ItemId) -> Entry {
        let tag = if local.is_parameter {
            Tag::FormalParameter
        } else {
            Tag::Variable
        };
        let location = match local.in_frame {
            Some(place) => Some(Value::InFrame(place)),
            None => (!stays.is_empty()).then(|| self.location_list(stays)),
        };

        Entry::new(tag)
            .named(&local.name)
            .with(Attribute::Type, self.shared.type_of(&local.ty, item))
            .with(Attribute::Location, location)
    }

    /// The function's own calls, each with those inside it.
    fn inlined_calls(
        &mut self,
        calls: &[InlinedCall],
        all_ranges: &[Vec<CodeRange>],
    ) -> Vec<Entry> {
        let mut children = vec![Vec::new(); calls.len()];
        let mut outermost = Vec::new();

        // Backwards, so that each call is complete before it joins its parent.
        for (index, call) in calls.iter().enumerate().rev() {
            let ranges = &all_ranges[index];
            if ranges.is_empty() {
                continue;
            }

            let mut entry = self.inlined_call(call, ranges);
            entry.children = std::mem::take(&mut children[index]);
            match call.parent {
                Some(parent) => children[parent].push(entry),
                None => outermost.push(entry),
            }
        }
        outermost
    }

    fn inlined_call(&mut self, call: &InlinedCall, ranges: &[CodeRange]) -> Entry {
        let callee = self
            .declaration(Tag::Subprogram, &call.callee, &call.declared)
            .with_number(Attribute::Inline, INLINED);
        let entry = Entry::new(Tag::InlinedSubroutine)
            .with(Attribute::AbstractOrigin, self.shared.share(callee))
            .with(Attribute::Ranges, self.range_list(ranges));

        match &call.call {
            Some(line) => entry
                .with_number(Attribute::CallFile, self.files.number(line))
                .with_number(Attribute::CallLine, line.number),
            None => entry,
        }
    }

    /// A function's `static` variables must be added after the function.
    pub(super) fn add_variable(&mut self, variable: &Variable) {
        let ty = self.shared.type_of(&variable.ty, variable.item);
        let entry = self
            .declaration(Tag::Variable, &variable.name, &variable.declared)
            .with_flag(Attribute::External, variable.is_external)
            .with(Attribute::Type, ty)
            .with(
                Attribute::Location,
                Value::AtLabel(variable.label.to_string()),
            );

        match self.functions.get(&variable.item) {
            Some(&function) => self.entries[function].children.push(entry),
            None => self.entries.push(entry),
        }
    }

    fn declaration(&mut self, tag: Tag, name: &str, line: &SourceLine) -> Entry {
        Entry::new(tag)
            .named(name)
            .with_number(Attribute::DeclFile, self.files.number(line))
            .with_number(Attribute::DeclLine, line.number)
    }

    fn range_list(&mut self, ranges: &[CodeRange]) -> Value {
        let label = format!(".L.debug.ranges.{}", self.range_lists.len());
        self.range_lists.push(format!("{label}:"));

        let bounds = ranges.iter().flat_map(|range| [&*range.start, &*range.end]);
        for bound in bounds.chain(["0", "0"]) {
            self.range_lists.push(dwarf::address(bound, self.target));
        }
        Value::SectionOffset(label)
    }

    fn location_list(&mut self, stays: &[Stay]) -> Value {
        let label = format!(".L.debug.locations.{}", self.location_lists.len());
        let address = |label: &str| dwarf::address(label, self.target);

        let lines = &mut self.location_lists;
        lines.push(format!("{label}:"));
        for Stay { range, reg } in stays {
            lines.extend([address(&range.start), address(&range.end)]);
            lines.extend(dwarf::in_register(*reg));
        }
        lines.extend([address("0"), address("0")]);
        Value::SectionOffset(label)
    }

    /// All the debug sections. The assembler fills `.debug_line`.
    pub(super) fn sections(mut self, file: String, folder: String) -> Vec<String> {
        // Each function may be in a section of its own. So the ranges are whole addresses, which is
        // what a `LowPc` of 0 says.
        let all_code = std::mem::take(&mut self.all_code);
        let mut unit = Entry::new(Tag::CompileUnit)
            .with(Attribute::Producer, Value::Text(PRODUCER.into()))
            .with_number(Attribute::Language, LANGUAGE)
            .named(&file)
            .with(Attribute::CompDir, Value::Text(folder))
            .with(Attribute::LowPc, Value::Address("0".into()))
            .with(Attribute::Ranges, self.range_list(&all_code))
            .with(Attribute::StmtList, Value::SectionOffset(LINE_TABLE.into()));
        unit.children = self.entries;
        unit.children.extend(self.shared.finish());

        let line_table = dwarf::start_of_section(".debug_line", LINE_TABLE);
        [
            dwarf::sections(&unit, self.target),
            self.range_lists,
            self.location_lists,
            line_table,
        ]
        .concat()
    }
}
