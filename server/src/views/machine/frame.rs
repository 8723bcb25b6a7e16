//! The stack frame from its top down: each slot with its offset, size and owner.

use glassc_backend::machine::{Code, Reg, SlotInfo, SlotRole, Variable};
use glassc_hir::Item;
use glassc_hir::typed::Body;

use super::allocation::table;
use super::with_code;
use crate::views::{Origins, Output, Refusal, Request};

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    with_code(request, item, |code| {
        frame(
            code,
            glassc_hir::typeck(request.db, item),
            &Origins::new(request.db, item, &code.function.inlined),
        )
    })
}

fn frame(code: &Code, body: &Body, origins: &Origins<'_>) -> Output {
    let (function, size, mut output) = (&code.function, code.frame.size as i64, Output::default());
    let title = if size == 0 {
        "no frame, since it fits in caller-saved registers".into()
    } else {
        format!("frame of {size} bytes")
    };
    output.push(
        format!("{}: {title}", function.name),
        origins.range(function.origin),
    );
    let mut slots: Vec<_> = function
        .slots
        .values()
        .filter_map(|slot| Some((slot.offset?, slot)))
        .collect();
    slots.retain(|(_, slot)| slot.size > 0);
    slots.sort_by_key(|(offset, _)| std::cmp::Reverse(*offset));
    if slots.is_empty() && size == 0 {
        return output;
    }

    // Offsets count from `sp` as the function finds it, which is where a frame pointer points.
    let place = |offset: i64| {
        if function.has_frame_pointer {
            format!("s0{offset:+}")
        } else {
            format!("sp{:+}", offset + size)
        }
    };
    let row = |offset, bytes: i64, holds: &str| [place(offset), bytes.to_string(), holds.into()];
    let rule = |holds: &str| (["─".repeat(6), "─".repeat(5), holds.into()], None);
    let padding = |from: i64, to: i64| (from < to).then(|| (row(from, to - from, "padding"), None));
    let slot_row = |&(offset, slot): &(i64, &SlotInfo)| {
        let local = slot.variables.iter().find_map(|variable| variable.local);
        (
            row(offset, slot.size as i64, &owner(slot, body)),
            local.and_then(|local| origins.node(body[local].node)),
        )
    };
    let (theirs, ours) = slots.split_at(slots.partition_point(|(offset, _)| *offset >= 0));
    let mut rows = vec![(["offset", "bytes", "holds"].map(String::from), None)];
    rows.extend(theirs.iter().map(slot_row));
    rows.push(rule("sp on entry: the caller's frame lies above"));
    let mut top = 0;
    for it @ (offset, slot) in ours {
        rows.extend(
            padding(offset + slot.size as i64, top)
                .into_iter()
                .chain([slot_row(it)]),
        );
        top = *offset;
    }
    let outgoing = function.outgoing as i64;
    rows.extend(padding(outgoing - size, top));
    if function.has_frame_pointer {
        rows.push((
            [
                "",
                "any",
                "arrays of variable length, and what `alloca` gives",
            ]
            .map(String::from),
            None,
        ));
    }
    if outgoing > 0 {
        rows.push((
            [
                "sp+0".into(),
                outgoing.to_string(),
                "arguments that calls take on the stack".into(),
            ],
            None,
        ));
    }
    rows.extend((size > 0).then(|| rule("sp in the body")));
    table(&mut output, rows);
    output
}

fn owner(slot: &SlotInfo, body: &Body) -> String {
    let declare = |it: &Variable| {
        it.local.map_or_else(
            || it.name.to_string(),
            |local| body[local].ty.declaration(&it.name),
        )
    };
    let mut names: Vec<_> = slot.variables.iter().map(declare).collect();
    names.sort_unstable();
    names.dedup();
    let names = |otherwise: &str| {
        if names.is_empty() {
            otherwise.into()
        } else {
            names.join(", ")
        }
    };
    match slot.role {
        SlotRole::Local => names("a temporary"),
        SlotRole::Spill => format!("spilled: {}", names("a temporary")),
        SlotRole::Incoming => format!("argument: {}", names("without a name")),
        SlotRole::Variadic => "the argument registers, gathered for `va_arg`".into(),
        SlotRole::Saved(Reg::RA) => "saved ra, the return address".into(),
        SlotRole::Saved(reg) => format!("saved {reg}"),
    }
}
