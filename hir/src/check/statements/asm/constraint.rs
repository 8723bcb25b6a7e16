//! An operand's constraint: the forms that the text can take it in.
//!
//! `"=&r"` is an output in an integer register, written early. `"rK"` is an input in a register,
//! or a number from 0 to 31.

use std::ops::RangeInclusive;

use crate::asm::{AwaitedConstant, Bank};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Direction {
    #[default]
    Input,
    /// `=`
    Output,
    /// `+`
    Update,
}

#[derive(Default)]
pub(super) struct Constraint {
    pub(super) direction: Direction,
    pub(super) is_early: bool,
    pub(super) banks: Vec<Bank>,
    pub(super) takes_memory: bool,
    pub(super) takes_symbol: bool,
    pub(super) numbers: Vec<RangeInclusive<i64>>,
    /// The number or the name of the output whose register this input must be in.
    pub(super) matches: Option<String>,
}

const ANY_NUMBER: RangeInclusive<i64> = i64::MIN..=i64::MAX;

impl Constraint {
    /// The error is a character that has no meaning here.
    pub(super) fn parse(text: &str) -> Result<Self, char> {
        // Commas part the alternatives. Any one will do, if all operands take the same one.
        let mut rest = text.split(',').next().unwrap_or_default();

        let mut constraint = Self::default();
        while let Some(letter) = rest.chars().next() {
            if let Some((output, after)) = super::template::split_reference(rest) {
                constraint.matches = Some(output.into());
                rest = after;
            } else {
                constraint.add(letter)?;
                rest = &rest[letter.len_utf8()..];
            }
        }
        Ok(constraint)
    }

    fn add(&mut self, letter: char) -> Result<(), char> {
        match letter {
            '=' => self.direction = Direction::Output,
            '+' => self.direction = Direction::Update,
            '&' => self.is_early = true,

            'r' => self.banks.push(Bank::Int),
            'f' => self.banks.push(Bank::Float),
            'm' | 'o' | 'A' => self.takes_memory = true,

            'I' => self.numbers.push(-2048..=2047),
            'J' => self.numbers.push(0..=0),
            'K' => self.numbers.push(0..=31),
            'n' => self.numbers.push(ANY_NUMBER),
            's' | 'S' => self.takes_symbol = true,

            'i' => "ns".chars().try_for_each(|part| self.add(part))?,
            'g' | 'X' => "rmi".chars().try_for_each(|part| self.add(part))?,

            // These only advise gcc's allocator.
            '%' | '?' | '!' | '*' | ' ' => {}
            _ => return Err(letter),
        }
        Ok(())
    }

    pub(super) fn takes_number(&self, number: i64) -> bool {
        self.numbers.iter().any(|range| range.contains(&number))
    }

    /// What it allows, if nothing but a constant will do.
    pub(super) fn only_constants(&self) -> Option<AwaitedConstant> {
        let takes_constant = self.takes_symbol || !self.numbers.is_empty();
        if !takes_constant || self.takes_memory || !self.banks.is_empty() {
            return None;
        }

        // Of any two of the ranges, one holds the other.
        let widest = self.numbers.iter().max_by_key(|range| range.end());
        Some(AwaitedConstant {
            numbers: widest.map(|range| [*range.start(), *range.end()]),
            takes_symbol: self.takes_symbol,
        })
    }

    /// Whether nothing but a place in memory will do.
    pub(super) fn needs_memory(&self) -> bool {
        self.takes_memory && self.banks.is_empty() && self.numbers.is_empty()
    }
}
