//! The directives that define symbols, or say something about them.

use std::ops::Range;

use crate::assembler::cursor::Cursor;
use crate::assembler::diagnostic::{Code, Parsed, fault};
use crate::assembler::lexer::{Token, TokenKind};
use crate::assembler::sections::SectionKind;
use crate::assembler::symbols::{Binding, Definition, Symbol};
use crate::assembler::value::Value;
use crate::assembler::{Assembler, is_mnemonic, macros};
use crate::image::Image;
use crate::isa::Register;

/// Without a stated alignment, a variable of `.comm` is aligned to its size, up to this.
const MAX_NATURAL_ALIGNMENT: u64 = 16;

impl Assembler<'_> {
    pub(in crate::assembler) fn define(
        &mut self,
        name: &str,
        definition: Definition,
        range: Range<usize>,
    ) -> Parsed {
        match self
            .symbols
            .define(name, definition, self.span(range.clone()))
        {
            Ok(()) => Ok(()),
            Err(first) => fault(
                Code::Redefined,
                range,
                format!("`{name}` is already defined on line {}", first.line + 1),
            ),
        }
    }

    fn mentioned(&mut self, cursor: &mut Cursor) -> Parsed<&mut Symbol> {
        let name = cursor.symbol()?;
        let span = self.span(cursor.last());
        cursor.eat(",");
        Ok(self.symbols.named(name, span))
    }

    pub(super) fn bind(&mut self, binding: Binding, cursor: &mut Cursor) -> Parsed {
        loop {
            let symbol = self.mentioned(cursor)?;
            let stays = binding == Binding::Global && symbol.is_exported();
            if !stays {
                symbol.binding = binding;
            }
            if cursor.is_at_end() {
                return Ok(());
            }
        }
    }

    /// With a size, it is the `.comm` of RARS.
    pub(super) fn extern_directive(&mut self, cursor: &mut Cursor) -> Parsed {
        if cursor
            .rest()
            .last()
            .is_some_and(|last| last.kind == TokenKind::Number)
        {
            return self.common(Binding::Common, cursor);
        }
        cursor.take_rest();
        Ok(())
    }

    /// `.comm NAME, SIZE, ALIGNMENT`
    pub(super) fn common(&mut self, binding: Binding, cursor: &mut Cursor) -> Parsed {
        let name = cursor.symbol()?;
        let range = cursor.last();
        cursor.eat(",");
        let size = self.bounded(cursor, "the size", 0..=Image::LIMIT as i64)? as u64;
        let natural = size.next_power_of_two().min(MAX_NATURAL_ALIGNMENT);
        let alignment = if cursor.eat(",") {
            self.alignment(cursor)?
        } else {
            natural
        };

        if self
            .symbols
            .find(name)
            .is_some_and(|symbol| symbol.binding == Binding::Common)
        {
            return Ok(());
        }

        let section = self
            .sections
            .find_or_add(".bss.common", SectionKind::Variables);
        section.alignment = section.alignment.max(alignment);
        section.skip(section.size().next_multiple_of(alignment) - section.size());
        let position = section.end;
        section.skip(size);
        self.define(name, Definition::Label(position), range)?;

        let symbol = self.symbols.named(name, self.statement);
        symbol.size = Some(Value::number(size as i64));
        if symbol.binding != Binding::Local {
            symbol.binding = symbol.binding.max(binding).min(Binding::Common);
        }
        Ok(())
    }

    /// `.type NAME, @function`
    pub(super) fn type_directive(&mut self, cursor: &mut Cursor) -> Parsed {
        let symbol = self.mentioned(cursor)?;
        let kind = cursor.word();
        symbol.is_function |= matches!(kind.trim_matches(['@', '%', '"']), "function" | "STT_FUNC");
        Ok(())
    }

    pub(super) fn size_directive(&mut self, cursor: &mut Cursor) -> Parsed {
        let name = cursor.symbol()?;
        let span = self.span(cursor.last());
        cursor.expect(",")?;

        let size = self.expression(cursor)?;
        self.symbols.named(name, span).size = Some(size);
        Ok(())
    }

    /// `.set NAME, VALUE`, or `NAME = VALUE`.
    pub(in crate::assembler) fn set(&mut self, cursor: &mut Cursor) -> Parsed {
        let name = cursor.symbol()?;
        let range = cursor.last();
        _ = cursor.eat(",") || cursor.eat("=");
        if name == "." {
            return self.org(cursor);
        }

        let value = self.expression(cursor)?;
        self.define(name, Definition::Equal(value), range)
    }

    pub(super) fn set_once(&mut self, cursor: &mut Cursor) -> Parsed {
        match cursor.peek() {
            Some(name) if self.symbols.is_defined(name.text) => fault(
                Code::Redefined,
                name.range(),
                format!("`{}` is already defined", name.text),
            ),
            _ => self.set(cursor),
        }
    }

    /// In RARS, the name can stand for any text, such as a register.
    pub(super) fn eqv(&mut self, cursor: &mut Cursor) -> Parsed {
        let mut after_name = *cursor;
        let name = after_name.symbol()?;
        after_name.eat(",");

        let is_text = |token: &Token| {
            let is_word = Register::named(token.text).is_some() || is_mnemonic(token.text);
            token.kind == TokenKind::String || (is_word && !self.symbols.is_defined(token.text))
        };
        if !after_name.rest().iter().any(is_text) {
            return self.set(cursor);
        }

        self.macros
            .synonyms
            .insert(name.into(), macros::spelling(after_name.rest()).into());
        cursor.take_rest();
        Ok(())
    }
}
