//! A table of a struct's members, with the padding between them. For `struct { char c; int n; }`:
//!
//! | offset | bytes | member |
//! | ---: | ---: | :--- |
//! | 0 | 1 | `char c` |
//! | 1 | 3 | *padding* |
//! | 4 | 4 | `int n` |

use std::fmt::Display;

use glassc_hir::{Field, Record};

const MAX_FIELDS: usize = 64;

pub(super) fn table(record: &Record) -> String {
    let mut table = Table {
        markdown: "| offset | bytes | member |\n| ---: | ---: | :--- |".into(),
        end: 0,
    };

    for field in record.fields.iter().take(MAX_FIELDS) {
        table.add_field(field);
    }

    if record.fields.len() > MAX_FIELDS {
        table.add_gap_until(record.size, "*more members*");
    } else {
        table.add_gap_until(record.size, "*padding*");
    }
    table.markdown
}

struct Table {
    markdown: String,
    /// The first byte after the members so far. In a union, the last one need not reach furthest.
    end: u64,
}

impl Table {
    fn add_field(&mut self, field: &Field) {
        let first_bit = field.offset * 8 + field.bits.map_or(0, |bits| bits.shift.into());
        let start = first_bit / 8;
        self.add_gap_until(start, "*padding*");

        let name = field.name.as_deref().unwrap_or_default();
        let member = format!("`{}`", field.ty.declaration(name));
        let end = if let Some(bits) = field.bits {
            let offset = format!("{start}, bit {}", first_bit % 8);
            self.add_row(offset, format!("{} bits", bits.width), &member);
            (first_bit + u64::from(bits.width)).div_ceil(8)
        } else {
            let size = field.ty.size().unwrap_or(0);
            self.add_row(start, size, &member);
            start + size
        };
        self.end = self.end.max(end);
    }

    fn add_gap_until(&mut self, offset: u64, label: &str) {
        if offset > self.end {
            self.add_row(self.end, offset - self.end, label);
        }
    }

    fn add_row(&mut self, offset: impl Display, size: impl Display, member: &str) {
        self.markdown += &format!("\n| {offset} | {size} | {member} |");
    }
}
