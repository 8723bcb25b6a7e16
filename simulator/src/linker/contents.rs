//! The bytes of the segments: the data, the instructions, and the values of the fixups.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::placement::Placement;
use super::{Input, LinkError, fail_with};
use crate::assembler::fixup::{Field, Fixup, Relocation};
use crate::assembler::sections::Position;
use crate::assembler::value::Resolved;
use crate::assembler::{Code, Diagnostic};
use crate::image::{Segment, Xlen};
use crate::isa::Operand;

/// `values` has the value of each symbol of each file.
pub(super) fn segments(
    inputs: &[Input],
    values: &[Vec<Resolved>],
    placement: &Placement,
) -> Result<Vec<Segment>, Vec<LinkError>> {
    let mut segments: Vec<_> = placement
        .segments
        .iter()
        .map(|(access, addresses)| {
            let size = addresses.end - addresses.start;
            let ends = inputs
                .iter()
                .flat_map(extents)
                .filter(|extent| addresses.contains(&extent.start));
            let length = ends
                .map(|extent| extent.end - addresses.start)
                .max()
                .unwrap_or(0);
            Segment {
                address: addresses.start,
                bytes: vec![0; length as usize],
                size,
                access: *access,
            }
        })
        .collect();

    let mut errors = Vec::new();
    for (input, values) in inputs.iter().zip(values) {
        let mut write = |at: Position, bytes: &[u8]| merge(&mut segments, input.address(at), bytes);

        for run in input
            .object
            .sections
            .iter()
            .flat_map(|section| &section.runs)
        {
            write(run.at, &run.bytes);
        }
        for instruction in &input.object.instructions {
            write(instruction.at, &instruction.word.to_le_bytes());
        }

        let relocator = Relocator::new(input, values, placement);
        for fixup in &input.object.fixups {
            match relocator
                .number(fixup)
                .and_then(|number| fixup.bits(number, input.object.xlen))
            {
                Ok(bits) => write(fixup.at, &bits.to_le_bytes()[..fixup.field.size()]),
                Err(diagnostic) => errors.push(input.error(diagnostic)),
            }
        }
    }

    errors.dedup();
    fail_with(errors)?;
    Ok(segments)
}

/// The addresses that a file gives bytes for.
fn extents<'a>(input: &'a Input) -> impl Iterator<Item = Range<u64>> + 'a {
    let object = input.object;
    let runs = object
        .sections
        .iter()
        .flat_map(|section| &section.runs)
        .map(|run| (run.at, run.bytes.len()));
    let instructions = object
        .instructions
        .iter()
        .map(|instruction| (instruction.at, 4));
    let fixups = object
        .fixups
        .iter()
        .map(|fixup| (fixup.at, fixup.field.size()));

    let all = runs.chain(instructions).chain(fixups);
    all.map(|(at, size)| input.address(at)..input.address(at) + size as u64)
}

/// Sets bits at an address. What belongs to a discarded section lies in no segment.
fn merge(segments: &mut [Segment], address: u64, bytes: &[u8]) {
    if let Some(segment) = segments
        .iter_mut()
        .find(|segment| segment.addresses().contains(&address))
    {
        let start = (address - segment.address) as usize;
        for (byte, bits) in segment.bytes[start..].iter_mut().zip(bytes) {
            *byte |= bits;
        }
    }
}

/// The pointers in a table such as `.init_array`, without the null ones.
pub(super) fn pointers(segments: &[Segment], table: Range<u64>, xlen: Xlen) -> Vec<u64> {
    let Some(segment) = segments
        .iter()
        .find(|segment| segment.addresses().contains(&table.start))
    else {
        return Vec::new();
    };

    let offset = |address: u64| ((address - segment.address) as usize).min(segment.bytes.len());
    let entries =
        segment.bytes[offset(table.start)..offset(table.end)].chunks_exact(xlen.bytes() as usize);
    let values = entries.map(|bytes| {
        bytes
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | u64::from(byte))
    });
    values.filter(|&pointer| pointer != 0).collect()
}

struct Relocator<'a> {
    input: &'a Input<'a>,
    values: &'a [Resolved],
    thread_pointer: i64,
    /// The fixups of `%pcrel_hi`, by their addresses.
    auipcs: FxHashMap<i64, &'a Fixup>,
}

impl<'a> Relocator<'a> {
    fn new(input: &'a Input, values: &'a [Resolved], placement: &Placement) -> Self {
        let fixups = input.object.fixups.iter();
        let auipcs = fixups.filter(|fixup| {
            (fixup.field, fixup.relocation) == (Field::Part(Operand::Imm20), Relocation::PcRelative)
        });

        Self {
            input,
            values,
            thread_pointer: placement.thread_pointer.unwrap_or(0) as i64,
            auipcs: auipcs
                .map(|fixup| (input.address(fixup.at) as i64, fixup))
                .collect(),
        }
    }

    fn number(&self, fixup: &Fixup) -> Result<i64, Diagnostic> {
        let error = |code, message: &str| Err(Diagnostic::error(code, fixup.span, message.into()));
        let Resolved::Number(value) = fixup.value.resolved(self.values) else {
            return error(Code::NotConstant, "the linker cannot work out this value");
        };

        match fixup.relocation {
            Relocation::Constant | Relocation::Absolute => Ok(value),
            Relocation::PcRelative => Ok(value.wrapping_sub(self.input.address(fixup.at) as i64)),
            Relocation::TpRelative => Ok(value.wrapping_sub(self.thread_pointer)),
            Relocation::OfAuipc => match self.auipcs.get(&value) {
                Some(auipc) => self.number(auipc),
                None => error(
                    Code::Operand,
                    "`%pcrel_lo` takes the label of the `auipc` that has the `%pcrel_hi`, and not the symbol",
                ),
            },
        }
    }
}
