//! Variables of static storage, and constants. A run of zeros is one line, however long.

use glassc_hir::typed::{AddressBase, Datum, DatumKind, Object};
use glassc_hir::{Target, Ty};

use super::{Binding, INDENT, directive, introduce};

/// An object up to this size goes where the linker can reach it from `gp` in one instruction.
const SMALL: u64 = 8;
const NUMBERS_IN_A_LINE: usize = 8;
const CHARACTERS_IN_A_LINE: usize = 96;

pub(super) fn private_name(owner: &str, number: usize) -> String {
    format!(".L.data.{owner}.{number}")
}

/// The variable, followed by the strings to which it points.
pub fn object(object: &Object, binding: Binding, target: Target) -> Vec<String> {
    let mut lines = vec![section(object), directive(".balign", object.align.max(1))];
    lines.extend(introduce(&object.link, binding, "object"));
    let (mut end, mut strings, mut string_count) = (0, Vec::new(), 0);
    let follows = |a: &Datum, b: &Datum| match (&a.kind, &b.kind) {
        (DatumKind::Number { bytes, .. }, DatumKind::Number { bytes: next, .. }) => {
            bytes == next && a.offset + u64::from(*bytes) == b.offset
        }
        _ => false,
    };
    for run in object.data.chunk_by(follows) {
        zeros(run[0].offset - end, &mut lines);
        let size = match &run[0].kind {
            DatumKind::Number { bytes, .. } => {
                let bits = |it: &Datum| {
                    if let DatumKind::Number { bits, .. } = it.kind {
                        Some(bits)
                    } else {
                        None
                    }
                };
                let values: Vec<_> = run.iter().filter_map(bits).collect();
                if is_floats(&object.ty, *bytes) {
                    lines.extend(values.iter().map(|bits| float(*bytes, *bits)));
                } else {
                    numbers(*bytes, &values, &mut lines);
                }
                u64::from(*bytes)
            }
            DatumKind::Address(address) => {
                let base = match &address.0 {
                    AddressBase::Symbol(name) => name.to_string(),
                    AddressBase::String(bytes) => {
                        let name = private_name(&object.link, string_count);
                        string_count += 1;
                        constant(&name, bytes, &mut strings);
                        name
                    }
                };
                let sum = if address.1 == 0 {
                    base
                } else {
                    format!("{base}{:+}", address.1)
                };
                lines.push(directive(unit(target.word_bytes() as u8), sum));
                target.word_bytes()
            }
        };
        end = run[0].offset + size * run.len() as u64;
    }
    // Even an empty object has an address of its own.
    zeros(object.size.max(1).saturating_sub(end), &mut lines);
    lines.push(directive(
        ".size",
        format_args!("{}, {}", object.link, object.size),
    ));
    if !strings.is_empty() {
        lines.push(directive(".section", ".rodata"));
        lines.append(&mut strings);
    }
    lines
}

fn section(object: &Object) -> String {
    let is_constant = object.ty.is_const() && !object.ty.is_volatile();
    let has_addresses = || {
        object
            .data
            .iter()
            .any(|datum| matches!(datum.kind, DatumKind::Address(_)))
    };
    match (object.data.is_empty(), object.size <= SMALL) {
        (false, _) if is_constant && has_addresses() => {
            directive(".section", ".data.rel.ro,\"aw\"")
        }
        (false, _) if is_constant => directive(".section", ".rodata"),
        (false, true) => directive(".section", ".sdata,\"aw\""),
        (true, true) => directive(".section", ".sbss,\"aw\",@nobits"),
        (false, false) => format!("{INDENT}.data"),
        (true, false) => format!("{INDENT}.bss"),
    }
}

/// Bytes without a type. Their size is a multiple of the alignment that they need.
pub(super) fn constant(name: &str, bytes: &[u8], lines: &mut Vec<String>) {
    let text = bytes.strip_suffix(&[0]).filter(|text| is_text(text));
    let align = 1 << bytes.len().trailing_zeros().clamp(2, 4);
    lines.extend([directive(".balign", align), format!("{name}:")]);
    if let Some(text) = text {
        return string(text, ".string", lines);
    }
    let (words, rest) = bytes.as_chunks::<4>();
    let words: Vec<_> = words
        .iter()
        .map(|word| u64::from(u32::from_le_bytes(*word)))
        .collect();
    for run in words.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
        if run[0] == 0 {
            zeros(4 * run.len() as u64, lines)
        } else {
            numbers(4, run, lines)
        }
    }
    numbers(
        1,
        &rest.iter().copied().map(u64::from).collect::<Vec<_>>(),
        lines,
    );
}

fn zeros(count: u64, lines: &mut Vec<String>) {
    lines.extend((count > 0).then(|| directive(".zero", count)));
}

fn unit(bytes: u8) -> &'static str {
    [".byte", ".half", ".word", ".dword"][bytes.ilog2() as usize]
}

fn numbers(bytes: u8, values: &[u64], lines: &mut Vec<String>) {
    if bytes == 1 && values.len() > 3 {
        let text: Vec<_> = values.iter().map(|value| *value as u8).collect();
        if is_text(&text) {
            return string(&text, ".ascii", lines);
        }
    }
    let unused = 64 - 8 * u32::from(bytes);
    let signed = |value: &u64| {
        if bytes == 1 {
            *value as i64
        } else {
            (*value as i64) << unused >> unused
        }
    };
    for row in values.chunks(NUMBERS_IN_A_LINE) {
        let row: Vec<_> = row.iter().map(|value| signed(value).to_string()).collect();
        lines.push(directive(unit(bytes), row.join(", ")));
    }
}

fn is_floats(ty: &Ty, bytes: u8) -> bool {
    ty.innermost().is_float() && ty.innermost().size() == Some(bytes.into())
}

/// The bits are exact, and the comment is for the reader.
fn float(bytes: u8, bits: u64) -> String {
    if bytes == 4 {
        directive(
            ".word",
            format_args!("{bits:#010x}  # {:?}", f32::from_bits(bits as u32)),
        )
    } else {
        directive(
            ".dword",
            format_args!("{bits:#018x}  # {:?}", f64::from_bits(bits)),
        )
    }
}

fn is_text(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| {
        text.chars()
            .all(|it| !it.is_control() || "\n\t\r\x1b".contains(it))
    })
}

/// `ending` is the directive of the last line.
fn string(text: &[u8], ending: &str, lines: &mut Vec<String>) {
    let (whole_rows, last) =
        text.split_at(text.len().saturating_sub(1) / CHARACTERS_IN_A_LINE * CHARACTERS_IN_A_LINE);
    for (name, row) in whole_rows
        .chunks(CHARACTERS_IN_A_LINE)
        .map(|row| (".ascii", row))
        .chain([(ending, last)])
    {
        let mut quoted = String::from('"');
        for &byte in row {
            match byte {
                b'"' | b'\\' => quoted.extend(['\\', byte.into()]),
                b'\n' => quoted.push_str("\\n"),
                b'\t' => quoted.push_str("\\t"),
                b' '..=b'~' => quoted.push(byte.into()),
                _ => quoted += &format!("\\{byte:03o}"),
            }
        }
        lines.push(directive(name, quoted + "\""));
    }
}
