//! The `frame` view: the stack frame from its top down. It names the owner of each slot, after the
//! reason why that is not in a register.
//!
//! ```text
//! offset  bytes  holds
//! ──────  ─────  sp on entry: the caller's frame lies above
//! sp+24   8      saved s0
//! sp+20   4      spilled: int m
//! sp+16   4      address taken: int n
//! sp+12   4      padding
//! sp+8    4      used by a nested function: int k
//! sp+0    8      static link, to the frame of outer
//! ──────  ─────  sp in the body
//! ```

use std::cmp::Reverse;

use glassc_backend::frame_record::{Entry, FrameRecord, Holds};
use glassc_backend::machine::{Function, Reg, SlotInfo, SlotRole, Variable};
use glassc_backend::queries::code;
use glassc_backend::{InMemory, Residence};
use glassc_hir::Item;
use glassc_hir::typed::{Local, LocalId, Procedure};
use glassc_syntax::FileRange;

use crate::config::RegisterLimit;
use crate::views::columns::Table;
use crate::views::{Origins, Output, Refusal, Request};

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let db = request.db;
    let registers = RegisterLimit::allowed(request.registers);
    let code = code::machine_for(db, item, request.level, registers)
        .ok_or_else(|| Refusal::has_errors(db, item))?;

    let function = &code.function;
    let origins = Origins::new(db, item, &function.inlined);
    let size = code.frame.size as i64;

    let name = &function.name;
    let title = match size {
        0 => format!("{name}: no frame, since it fits in caller-saved registers"),
        _ => format!("{name}: frame of {size} bytes"),
    };
    let mut output = Output::default();
    output.push(title, origins.range(function.origin));

    let procedure = glassc_hir::procedure(db, item).expect("it has code");
    let mut writer = Writer {
        function,
        size,
        contents: Contents {
            procedure,
            residence: Residence::of(procedure),
            record: FrameRecord::of(procedure, request.unit.options(db).target),
        },
        origins,
        table: Table::with_header(["offset", "bytes", "holds"]),
    };

    let slots = slots_from_the_top(function);
    let notes = writer.notes_on_links(&slots);
    if size > 0 || !slots.is_empty() {
        writer.add_frame(&slots);
        writer.table.write(&mut output);
    }
    for note in notes {
        output.push(format!("  {note}"), None);
    }
    Ok(output)
}

/// A slot that takes room on the stack.
struct PlacedSlot<'a> {
    /// From `sp` as it is on entry. So it is negative in the function's own frame.
    offset: i64,
    info: &'a SlotInfo,
}

fn slots_from_the_top(function: &Function) -> Vec<PlacedSlot<'_>> {
    let mut slots = Vec::new();
    for info in function.slots.values() {
        if let Some(offset) = info.offset
            && info.size > 0
        {
            slots.push(PlacedSlot { offset, info });
        }
    }

    slots.sort_by_key(|slot| Reverse(slot.offset));
    slots
}

struct Writer<'a> {
    function: &'a Function,
    /// The size of the frame in bytes.
    size: i64,
    contents: Contents<'a>,
    origins: Origins<'a>,
    table: Table<3>,
}

impl Writer<'_> {
    fn add_frame(&mut self, slots: &[PlacedSlot<'_>]) {
        let (in_caller, own) = slots.split_at(slots.partition_point(|slot| slot.offset >= 0));
        for slot in in_caller {
            self.add_slot(slot);
        }
        self.add_rule("sp on entry: the caller's frame lies above");

        let mut top = 0;
        for slot in own {
            self.add_padding(slot.offset + slot.info.size as i64, top);
            self.add_slot(slot);
            top = slot.offset;
        }

        // The arguments for calls lie at the very bottom.
        let outgoing = self.function.outgoing as i64;
        self.add_padding(outgoing - self.size, top);
        if self.function.has_frame_pointer {
            let holds = "arrays of variable length, and what `alloca` gives";
            self.add_row(["", "any", holds], None);
        }
        if outgoing > 0 {
            let holds = "arguments that calls take on the stack";
            self.add_row(["sp+0", &outgoing.to_string(), holds], None);
        }

        if self.size > 0 {
            self.add_rule("sp in the body");
        }
    }

    fn add_slot(&mut self, slot: &PlacedSlot<'_>) {
        if self.contents.record.fills(slot.info) {
            self.add_record(slot.offset);
            return;
        }

        let variables = &slot.info.variables;
        let local = variables.iter().find_map(|variable| variable.local);
        let holds = self.contents.of_slot(slot.info);
        self.add_bytes(slot.offset, slot.info.size, &holds, local);
    }

    /// The static link, and the variables that nested functions use.
    fn add_record(&mut self, start: i64) {
        let mut top = start + self.contents.record.size as i64;
        for entry in self.contents.record.entries.clone().iter().rev() {
            let offset = start + entry.offset as i64;
            self.add_padding(offset + entry.size as i64, top);

            let holds = self.contents.of_entry(entry);
            self.add_bytes(offset, entry.size, &holds, entry.local());
            top = offset;
        }
    }

    fn add_bytes(&mut self, offset: i64, size: u64, holds: &str, local: Option<LocalId>) {
        let body = self.contents.procedure.body();
        let source = local.and_then(|local| self.origins.node(body[local].node));
        self.add_row([&self.address(offset), &size.to_string(), holds], source);
    }

    /// Where the function's static link comes from, and where those of its nested functions lead.
    fn notes_on_links(&self, slots: &[PlacedSlot<'_>]) -> Vec<String> {
        let Contents {
            procedure, record, ..
        } = &self.contents;

        let mut notes = Vec::new();
        if procedure.has_static_link() {
            let parent = self.contents.parent_name();
            notes.push(format!(
                "Its caller passes it a static link to the frame of {parent}."
            ));
        } else if procedure.parent().is_some() {
            notes.push("It needs no static link: it uses no frame but its own.".into());
        }

        let is_linked_here =
            |nested: Procedure| nested.has_static_link() && nested.parent() == Some(*procedure);
        if procedure.body().nested_functions().any(is_linked_here)
            && let Some(slot) = slots.iter().find(|slot| record.fills(slot.info))
        {
            let address = self.address(slot.offset);
            notes.push(format!("A static link to this frame points to {address}."));
        }
        notes
    }

    fn add_padding(&mut self, bottom: i64, top: i64) {
        if bottom < top {
            let bytes = (top - bottom).to_string();
            self.add_row([&self.address(bottom), &bytes, "padding"], None);
        }
    }

    fn add_rule(&mut self, meaning: &str) {
        self.add_row(["──────", "─────", meaning], None);
    }

    fn add_row(&mut self, cells: [&str; 3], source: Option<FileRange>) {
        self.table.push(cells.map(String::from), source);
    }

    /// The address as the code writes it. A frame pointer has the value that `sp` had on entry.
    fn address(&self, offset: i64) -> String {
        if self.function.has_frame_pointer {
            format!("s0{offset:+}")
        } else {
            format!("sp{:+}", offset + self.size)
        }
    }
}

/// Words for what the slots of one function hold.
struct Contents<'a> {
    procedure: Procedure<'a>,
    residence: Residence<'a>,
    record: FrameRecord,
}

impl Contents<'_> {
    fn of_slot(&self, slot: &SlotInfo) -> String {
        let variables_or = |otherwise: &str| match &slot.variables[..] {
            [] => otherwise.into(),
            variables => listed(variables, ", ", |variable| self.declaration(variable)),
        };

        match slot.role {
            SlotRole::Local if slot.variables.is_empty() => "a temporary".into(),
            SlotRole::Local => listed(&slot.variables, "; ", |variable| self.with_reason(variable)),
            SlotRole::Spill => format!("spilled: {}", variables_or("a temporary")),
            SlotRole::Incoming => format!("argument: {}", variables_or("without a name")),
            SlotRole::Variadic => "the argument registers, gathered for `va_arg`".into(),
            SlotRole::Saved(Reg::RA) => "saved ra, the return address".into(),
            SlotRole::Saved(reg) => format!("saved {reg}"),
        }
    }

    fn of_entry(&self, entry: &Entry) -> String {
        let Some(local) = entry.local() else {
            return format!("static link, to the frame of {}", self.parent_name());
        };

        let Local { name, ty, .. } = &self.procedure.body()[local];
        let what = match entry.holds {
            _ if name.is_empty() => "the length of an array".into(),
            Holds::AddressOf(_) => format!("the address of {name}"),
            _ => ty.declaration(name),
        };
        format!("{}: {what}", reason(InMemory::Captured))
    }

    fn parent_name(&self) -> &str {
        let parent = self.procedure.parent();
        parent.map_or("", |parent| &parent.function().symbol.name)
    }

    /// Such as `aggregate: int a[4]`.
    fn with_reason(&self, variable: &Variable) -> String {
        let why = match variable.local {
            Some(local) => self.residence.in_memory(local).map_or("in memory", reason),
            None if variable.name == self.record.name => reason(InMemory::Captured),
            None => "in memory in an inlined function",
        };
        format!("{why}: {}", self.declaration(variable))
    }

    fn declaration(&self, variable: &Variable) -> String {
        match variable.local {
            Some(local) => self.procedure.body()[local].ty.declaration(&variable.name),
            None => variable.name.to_string(),
        }
    }
}

fn reason(why: InMemory) -> &'static str {
    match why {
        InMemory::Captured => "used by a nested function",
        InMemory::Aggregate => "aggregate",
        InMemory::TooWide => "too wide for a register",
        InMemory::AddressTaken => "address taken",
        InMemory::Shared => "volatile or atomic",
        InMemory::CallsSetjmp => "kept for `longjmp`",
        _ => "in memory",
    }
}

/// Several variables can share one slot.
fn listed(variables: &[Variable], separator: &str, text: impl Fn(&Variable) -> String) -> String {
    let mut texts: Vec<_> = variables.iter().map(text).collect();
    texts.sort_unstable();
    texts.dedup();
    texts.join(separator)
}
