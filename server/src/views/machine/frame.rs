//! The `frame` view: the stack frame from its top down, with the owner of each slot.
//!
//! ```text
//! offset  bytes  holds
//! ──────  ─────  sp on entry: the caller's frame lies above
//! sp+8    8      saved s0
//! sp+4    4      spilled: int m
//! sp+0    4      padding
//! ──────  ─────  sp in the body
//! ```

use std::cmp::Reverse;

use glassc_backend::machine::{Function, Reg, SlotInfo, SlotRole, Variable};
use glassc_backend::queries::code;
use glassc_hir::Item;
use glassc_hir::typed::Body;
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

    let slots = slots_from_the_top(function);
    if size > 0 || !slots.is_empty() {
        let mut writer = Writer {
            function,
            size,
            body: glassc_hir::typeck(db, item),
            origins,
            table: Table::with_header(["offset", "bytes", "holds"]),
        };
        writer.add_frame(&slots);
        writer.table.write(&mut output);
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
    body: &'a Body,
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
        let variables = &slot.info.variables;
        let local = variables.iter().find_map(|variable| variable.local);
        let source = local.and_then(|local| self.origins.node(self.body[local].node));

        let address = self.address(slot.offset);
        let holds = contents(slot.info, self.body);
        self.add_row([&address, &slot.info.size.to_string(), &holds], source);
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

fn contents(slot: &SlotInfo, body: &Body) -> String {
    let variables_or = |otherwise: &str| {
        if slot.variables.is_empty() {
            otherwise.into()
        } else {
            declarations(&slot.variables, body)
        }
    };

    match slot.role {
        SlotRole::Local => variables_or("a temporary"),
        SlotRole::Spill => format!("spilled: {}", variables_or("a temporary")),
        SlotRole::Incoming => format!("argument: {}", variables_or("without a name")),
        SlotRole::Variadic => "the argument registers, gathered for `va_arg`".into(),
        SlotRole::Saved(Reg::RA) => "saved ra, the return address".into(),
        SlotRole::Saved(reg) => format!("saved {reg}"),
    }
}

/// Such as `int a[4], int n`. Several variables can share one slot.
fn declarations(variables: &[Variable], body: &Body) -> String {
    let declaration = |variable: &Variable| match variable.local {
        Some(local) => body[local].ty.declaration(&variable.name),
        None => variable.name.to_string(),
    };

    let mut declarations: Vec<_> = variables.iter().map(declaration).collect();
    declarations.sort_unstable();
    declarations.dedup();
    declarations.join(", ")
}
