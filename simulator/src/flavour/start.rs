//! The code that talks to the simulator: the start-up, and the environment calls.

use super::program::{OWN_PREFIX, Program};
use super::{Flavour, Listing, Written};
use crate::linker::map::ReferenceKind;

/// An environment call with one argument, and its number.
struct Call {
    /// The library's own name for it comes last. A program may take the others for itself.
    names: &'static [&'static str],
    in_rars: u32,
    in_venus: Option<u32>,
}

const EXIT: Call = Call {
    names: &["exit", "__exit"],
    in_rars: 93,
    in_venus: Some(17),
};

const CALLS: [Call; 4] = [
    Call {
        names: &["putint", "__put_int"],
        in_rars: 1,
        in_venus: Some(1),
    },
    Call {
        names: &["putch", "__put_byte"],
        in_rars: 11,
        in_venus: Some(11),
    },
    // It has the three arguments of Linux's `read`.
    Call {
        names: &["__read"],
        in_rars: 63,
        in_venus: None,
    },
    EXIT,
];

impl Call {
    fn instructions(&self, flavour: Flavour) -> Vec<String> {
        match (flavour, self.in_venus) {
            (Flavour::Rars, _) => vec![format!("li a7, {}", self.in_rars), "ecall".into()],
            (Flavour::Venus, Some(number)) => {
                vec![
                    "mv a1, a0".into(),
                    format!("li a0, {number}"),
                    "ecall".into(),
                ]
            }
            (Flavour::Venus, None) => Vec::new(),
        }
    }
}

/// The assembly of a function for each call, in a section of its own.
pub(super) fn environment_calls(flavour: Flavour) -> String {
    let mut text = String::new();
    for call in CALLS {
        let instructions = call.instructions(flavour);
        if instructions.is_empty() {
            continue;
        }

        text += &format!(".section .text.{}\n", call.names[0]);
        for name in call.names {
            text += &format!(".weak {name}\n{name}:\n");
        }
        text += &format!("{}\nret\n", instructions.join("\n"));
    }
    text
}

pub(super) fn write(program: &Program, listing: &mut Listing) -> Written {
    let main = program.image.symbol("main");
    let main = main.ok_or("the program has no function `main`")?;

    listing.push_label(OWN_PREFIX);
    // RARS starts with a stack that is not aligned.
    listing.push("andi sp, sp, -16");
    complete_jump_tables(program, listing)?;

    listing.push("li a0, 0");
    listing.push("li a1, 0");
    listing.push(&format!("call {}", program.label_at(main.address)?));
    for instruction in EXIT.instructions(program.flavour) {
        listing.push(&instruction);
    }
    Ok(())
}

/// These assemblers cannot subtract labels. So a table is written with the addresses of its cases,
/// and the start-up turns them into distances.
fn complete_jump_tables(program: &Program, listing: &mut Listing) -> Written {
    let references = program.pieces().flat_map(|(_, it)| program.references(it));
    let distances = references.filter_map(|(at, reference)| match reference.kind {
        ReferenceKind::Distance { from } => Some((at, from)),
        _ => None,
    });
    let entries: Vec<_> = distances.collect();

    let tables = entries.chunk_by(|&(at, from), &next| next == (at + 4, from));
    for (number, table) in tables.enumerate() {
        let (first, from) = table[0];
        if first != from {
            let owner = program.owner(first);
            return Err(format!(
                "{owner} has a difference of addresses that is not supported"
            ));
        }

        let again = format!("{OWN_PREFIX}_table_{number}");
        listing.push(&format!("la t0, {}", program.label_at(from)?));
        listing.push(&format!("li t1, {}", 4 * table.len()));
        listing.push("add t1, t0, t1");
        listing.push_label(&again);
        for instruction in [
            "addi t1, t1, -4",
            "lw t2, 0(t1)",
            "sub t2, t2, t0",
            "sw t2, 0(t1)",
        ] {
            listing.push(instruction);
        }
        listing.push(&format!("bne t1, t0, {again}"));
    }
    Ok(())
}
