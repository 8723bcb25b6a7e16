//! The directives that leave room: alignments, `.space`, `.fill` and `.org`.

use crate::assembler::Assembler;
use crate::assembler::cursor::Cursor;
use crate::assembler::diagnostic::{Code, Parsed, fault};
use crate::assembler::sections::{GapKind, SectionKind};
use crate::image::Image;

const MAX_ALIGNMENT_POWER: i64 = 24;

impl Assembler<'_> {
    pub(super) fn align_to_power(&mut self, cursor: &mut Cursor) -> Parsed {
        let power = self.bounded(
            cursor,
            "the alignment, which is a power of two,",
            0..=MAX_ALIGNMENT_POWER,
        )?;
        self.align(1 << power, cursor)
    }

    pub(super) fn align_to_bytes(&mut self, cursor: &mut Cursor) -> Parsed {
        let alignment = self.alignment(cursor)?;
        self.align(alignment, cursor)
    }

    /// A number of bytes.
    pub(super) fn alignment(&mut self, cursor: &mut Cursor) -> Parsed<u64> {
        let start = *cursor;
        let alignment = self
            .bounded(cursor, "the alignment", 0..=1 << MAX_ALIGNMENT_POWER)?
            .max(1) as u64;
        if !alignment.is_power_of_two() {
            return fault(
                Code::Misaligned,
                cursor.since(start),
                format!("the alignment {alignment} is not a power of two"),
            );
        }
        Ok(alignment)
    }

    /// `.align 4, FILL, MOST`
    fn align(&mut self, mut alignment: u64, cursor: &mut Cursor) -> Parsed {
        let fill = self.optional(cursor)?.map(|fill| fill as u8);
        let most = self
            .optional(cursor)?
            .filter(|&most| most > 0)
            .map_or(u64::MAX, |most| most as u64);

        let (span, section) = (self.statement, self.section());
        let is_code = section.kind == SectionKind::Code;
        if is_code && alignment == 2 {
            // That is enough for compressed instructions, but here each takes four bytes.
            alignment = 4;
        }
        section.alignment = section.alignment.max(alignment);

        if is_code || !section.gaps.is_empty() {
            section.push_gap(
                GapKind::Align {
                    alignment,
                    most,
                    fill,
                },
                span,
            );
            return Ok(());
        }
        let padding = section.size().next_multiple_of(alignment) - section.size();
        self.repeat(
            &[fill.unwrap_or(0)],
            if padding <= most { padding } else { 0 },
            cursor,
        )
    }

    /// `.space SIZE, FILL`
    pub(super) fn space(&mut self, cursor: &mut Cursor) -> Parsed {
        let size = self.size(cursor)?;
        let fill = self.optional(cursor)?.unwrap_or(0);
        self.repeat(&[fill as u8], size, cursor)
    }

    /// `.fill COUNT, SIZE, VALUE`. Only the lowest four bytes of the value count.
    pub(super) fn fill(&mut self, cursor: &mut Cursor) -> Parsed {
        let count = self.size(cursor)?;
        let size = self.optional(cursor)?.unwrap_or(1).clamp(0, 8) as usize;
        let value = u64::from(self.optional(cursor)?.unwrap_or(0) as u32);
        self.repeat(&value.to_le_bytes()[..size], count, cursor)
    }

    /// `.org OFFSET, FILL`, where the offset may also be a place in this section.
    pub(in crate::assembler) fn org(&mut self, cursor: &mut Cursor) -> Parsed {
        let start = *cursor;
        let target = self.expression(cursor)?;
        let range = cursor.since(start);
        let fill = self.optional(cursor)?.map(|fill| fill as u8);

        let here = self.label_here();
        let distance = self.symbols.fixed_distance(here, target);
        match (
            target.as_number().map(u64::try_from),
            distance.map(u64::try_from),
        ) {
            (Some(Ok(offset @ ..Image::LIMIT)), _) => {
                let span = self.statement;
                self.section().push_gap(GapKind::Org { offset, fill }, span);
                Ok(())
            }
            (_, Some(Ok(distance))) => self.repeat(&[fill.unwrap_or(0)], distance, cursor),
            (None, None) => fault(
                Code::Unsupported,
                range,
                "this is supported only for a number, or a known distance from here",
            ),
            _ => fault(
                Code::ImmediateRange,
                range,
                "this place is before the present one, or beyond the end of memory",
            ),
        }
    }

    pub(super) fn size(&mut self, cursor: &mut Cursor) -> Parsed<u64> {
        Ok(self.bounded(cursor, "the size", 0..=i64::MAX)? as u64)
    }

    /// A comma and a constant. Either may be left out.
    fn optional(&mut self, cursor: &mut Cursor) -> Parsed<Option<i64>> {
        if !cursor.eat(",") || cursor.is_at(",") || cursor.is_at_end() {
            return Ok(None);
        }
        self.constant(cursor).map(Some)
    }

    /// Zeros take no memory here, however many they are.
    pub(super) fn repeat(&mut self, bytes: &[u8], count: u64, cursor: &Cursor) -> Parsed {
        let size = count.saturating_mul(bytes.len() as u64);
        if size >= Image::LIMIT {
            let message = format!(
                "this takes {size} bytes, but a program has room for {} MiB",
                Image::LIMIT >> 20
            );
            return fault(Code::TooLarge, cursor.whole(), message);
        }

        if bytes.iter().all(|&byte| byte == 0) {
            self.section().skip(size);
        } else {
            self.spend(size as usize, cursor)?;
            self.section().push(&bytes.repeat(count as usize));
        }
        Ok(())
    }
}
