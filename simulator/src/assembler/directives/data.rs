//! The directives that list numbers or strings.
//!
//! RARS and Venus add three spellings: blanks in place of commas, `.word 7:100` for a hundred
//! sevens, and a list that goes on in the next line.

use crate::assembler::cursor::Cursor;
use crate::assembler::diagnostic::{Code, Parsed, Severity, fault};
use crate::assembler::fixup::{Field, Fixup, Relocation, fits_in};
use crate::assembler::lexer::TokenKind;
use crate::assembler::sections::SectionKind;
use crate::assembler::value::Value;
use crate::assembler::{Assembler, literals};

/// What a directive lists. A size is in bytes.
#[derive(Clone, Copy)]
pub(in crate::assembler) enum Data {
    Integers(usize),
    Floats(usize),
    Strings { is_terminated: bool },
    Leb { is_signed: bool },
}

impl Data {
    pub(super) fn of(directive: &str) -> Option<Data> {
        Some(match directive {
            ".byte" => Data::Integers(1),
            ".half" | ".short" | ".hword" | ".2byte" => Data::Integers(2),
            ".word" | ".long" | ".int" | ".4byte" => Data::Integers(4),
            ".dword" | ".quad" | ".8byte" => Data::Integers(8),
            ".float" | ".single" => Data::Floats(4),
            ".double" => Data::Floats(8),
            ".ascii" => Data::Strings {
                is_terminated: false,
            },
            ".string" | ".asciz" | ".asciiz" => Data::Strings {
                is_terminated: true,
            },
            ".uleb128" => Data::Leb { is_signed: false },
            ".sleb128" => Data::Leb { is_signed: true },
            _ => return None,
        })
    }
}

impl Assembler<'_> {
    pub(in crate::assembler) fn data_directive(
        &mut self,
        data: Data,
        cursor: &mut Cursor,
    ) -> Parsed {
        self.open_list = Some(data);
        if self.section().kind == SectionKind::Discarded {
            cursor.take_rest();
        }

        let has_commas = cursor.rest().iter().any(|token| token.text == ",");
        while !cursor.is_at_end() {
            match data {
                Data::Integers(size) => self.integer_item(size, has_commas, cursor)?,
                Data::Floats(size) => self.float_item(size, cursor)?,
                Data::Strings { is_terminated } => self.string_item(is_terminated, cursor)?,
                Data::Leb { is_signed } => self.leb_item(is_signed, cursor)?,
            }
            cursor.eat(",");
        }
        Ok(())
    }

    fn integer_item(&mut self, size: usize, has_commas: bool, cursor: &mut Cursor) -> Parsed {
        let start = *cursor;
        let value = match number_before_negative(*cursor) {
            Some(length) if !has_commas => {
                let value = self.expression(&mut Cursor::new(&cursor.rest()[..length]))?;
                (0..length).for_each(|_| _ = cursor.advance());
                value
            }
            _ => self.expression(cursor)?,
        };
        let span = self.span(cursor.since(start));

        let Some(number) = value.as_number() else {
            self.push_fixup(Field::Data(size), value, *cursor, start);
            return Ok(());
        };
        if !fits_in(number, size) {
            let message = format!(
                "{number} does not fit in {} bits, so its high bits are lost",
                size * 8
            );
            self.report(Severity::Warning, Code::Truncated, span, message);
        }
        self.repeated_item(&number.to_le_bytes()[..size], cursor)
    }

    fn float_item(&mut self, size: usize, cursor: &mut Cursor) -> Parsed {
        let start = *cursor;
        let mut text = String::new();
        while !cursor.is_at(",")
            && !cursor.is_at(":")
            && (matches!(&*text, "" | "-" | "+") || cursor.touches_next())
        {
            let Some(token) = cursor.advance() else { break };
            text += token.text;
        }

        match literals::float(&text, size) {
            Some(bits) => self.repeated_item(&bits.to_le_bytes()[..size], cursor),
            None if text.is_empty() => cursor.expected(Code::Syntax, "a number"),
            None => fault(
                Code::Syntax,
                cursor.since(start),
                format!("`{text}` is not a floating-point number"),
            ),
        }
    }

    fn repeated_item(&mut self, bytes: &[u8], cursor: &mut Cursor) -> Parsed {
        if !cursor.eat(":") {
            self.section().push(bytes);
            return Ok(());
        }
        let count = self.size(cursor)?;
        self.repeat(bytes, count, cursor)
    }

    /// Strings with no comma between them are one string.
    fn string_item(&mut self, is_terminated: bool, cursor: &mut Cursor) -> Parsed {
        let mut bytes = literals::string(cursor.string()?)?;
        if is_terminated
            && cursor
                .peek()
                .is_none_or(|next| next.kind != TokenKind::String)
        {
            bytes.push(0);
        }
        self.section().push(&bytes);
        Ok(())
    }

    fn leb_item(&mut self, is_signed: bool, cursor: &mut Cursor) -> Parsed {
        let start = *cursor;
        let value = if is_signed {
            Value::number(self.constant(cursor)?)
        } else {
            self.expression(cursor)?
        };
        let Some(number) = value.as_number() else {
            self.push_fixup(Field::Leb, value, *cursor, start);
            return Ok(());
        };

        let mut rest = if is_signed {
            i128::from(number)
        } else {
            i128::from(number as u64)
        };
        let last_group = if is_signed { -64..64 } else { 0..128 };
        while !last_group.contains(&rest) {
            self.section().push(&[rest as u8 | 0x80]);
            rest >>= 7;
        }
        self.section().push(&[rest as u8 & 0x7f]);
        Ok(())
    }

    fn push_fixup(&mut self, field: Field, value: Value, cursor: Cursor, start: Cursor) {
        let (at, span) = (self.section().end, self.span(cursor.since(start)));
        self.fixups.push(Fixup {
            at,
            field,
            relocation: Relocation::Absolute,
            value,
            span,
        });
        self.section().push(&[0; 8][..field.size()]);
    }
}

/// In `.word 1 -2`, the minus starts a second number. This gives the tokens of the first.
fn number_before_negative(cursor: Cursor) -> Option<usize> {
    let length = 1 + usize::from(cursor.is_at("-"));
    let [number, minus, next, ..] = cursor.rest().get(length - 1..)? else {
        return None;
    };

    let are_numbers = number.kind == TokenKind::Number && next.kind == TokenKind::Number;
    let is_sign = minus.text == "-" && number.end() < minus.start && minus.end() == next.start;
    (are_numbers && is_sign).then_some(length)
}
