//! Fills the holes in the text of an extended `asm`.
//!
//! | hole | becomes |
//! | --- | --- |
//! | `%0`, `%[name]` | the operand |
//! | `%z0` | the same, but `zero` for the constant 0 |
//! | `%i0` | `i`, unless the operand is a register |
//! | `%c0` | a constant |
//! | `%l2`, `%l[name]` | a label of an `asm goto` |
//! | `%=` | a number that differs in each copy of the statement |
//! | `%%` | `%` |

use glassc_syntax::Name;

use super::operands::Form;
use crate::asm::Piece;

pub(super) struct Holes<'a> {
    /// The outputs, and then the inputs.
    pub(super) forms: &'a [Form],
    /// The names of those, and then of the labels.
    pub(super) names: &'a [Option<&'a Name>],
    /// gcc numbers each `+` output again after the inputs, and before the labels.
    pub(super) hidden_inputs: usize,
}

impl Holes<'_> {
    /// The error is a message.
    pub(super) fn fill(&self, mut text: &str) -> Result<Vec<Piece>, String> {
        let mut pieces = Vec::new();
        while let Some((before, hole)) = text.split_once('%') {
            push_text(&mut pieces, before);
            text = self.fill_one(hole, &mut pieces)?;
        }

        push_text(&mut pieces, text);
        Ok(pieces)
    }

    /// `hole` is all that follows a `%`. Returns what follows the hole.
    fn fill_one<'t>(&self, hole: &'t str, pieces: &mut Vec<Piece>) -> Result<&'t str, String> {
        if let Some(rest) = hole.strip_prefix('%') {
            push_text(pieces, "%");
            return Ok(rest);
        }
        if let Some(rest) = hole.strip_prefix('=') {
            pieces.push(Piece::Unique);
            return Ok(rest);
        }

        let modifier = hole.chars().next().filter(char::is_ascii_alphabetic);
        let after_modifier = &hole[usize::from(modifier.is_some())..];
        let Some((reference, rest)) = split_reference(after_modifier) else {
            return Err("a `%` needs an operand after it; write `%%` for the character".into());
        };
        let Some(position) = self.position(reference) else {
            return Err(format!("this `asm` has no operand `{reference}`"));
        };

        match (self.forms.get(position), modifier) {
            (Some(form), _) => push_operand(pieces, form, modifier)?,
            (None, None | Some('l')) => pieces.push(Piece::Label(position - self.forms.len())),
            (None, Some(other)) => return Err(format!("`%{other}` does not apply to a label")),
        }
        Ok(rest)
    }

    /// Where an operand or a label stands in `names`.
    fn position(&self, reference: &str) -> Option<usize> {
        let Ok(number) = reference.parse::<usize>() else {
            let is_wanted = |name: &Option<&Name>| name.is_some_and(|name| name == reference);
            return self.names.iter().position(is_wanted);
        };
        if number < self.forms.len() {
            return Some(number);
        }

        let position = number.checked_sub(self.hidden_inputs)?;
        let labels = self.forms.len()..self.names.len();
        labels.contains(&position).then_some(position)
    }
}

/// Parts the `12` or the `[name]` at the start of `text` from the rest. The brackets are dropped.
pub(super) fn split_reference(text: &str) -> Option<(&str, &str)> {
    if let Some(named) = text.strip_prefix('[') {
        return named.split_once(']');
    }

    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| text.split_at(digits))
}

fn push_operand(
    pieces: &mut Vec<Piece>,
    form: &Form,
    modifier: Option<char>,
) -> Result<(), String> {
    match (modifier, form) {
        (Some('i'), Form::Register(_)) => {}
        (Some('i'), _) => push_text(pieces, "i"),
        (Some('z'), Form::Number(0)) => push_text(pieces, "zero"),

        (None | Some('z' | 'c'), Form::Number(number)) => push_text(pieces, &number.to_string()),
        (None | Some('z' | 'c'), Form::Symbol(symbol)) => push_text(pieces, symbol),
        (None | Some('z'), Form::Register(position)) => pieces.push(Piece::Operand(*position)),
        (None | Some('c'), Form::Awaited(position)) => pieces.push(Piece::Operand(*position)),
        (None | Some('z'), Form::Memory(position)) => {
            push_text(pieces, "0(");
            pieces.push(Piece::Operand(*position));
            push_text(pieces, ")");
        }

        (Some('c'), _) => return Err("`%c` needs a constant operand".into()),
        (Some('l'), _) => return Err("`%l` needs a label".into()),
        (Some(other), _) => return Err(format!("the modifier `%{other}` is not supported")),
    }
    Ok(())
}

fn push_text(pieces: &mut Vec<Piece>, text: &str) {
    match pieces.last_mut() {
        Some(Piece::Text(last)) => last.push_str(text),
        _ => pieces.push(Piece::Text(text.into())),
    }
}
