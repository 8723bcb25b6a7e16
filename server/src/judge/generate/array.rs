//! Arrays: their shapes, their initialisers, and indices that stay in bounds.

use super::Generator;
use super::interval::Interval;
use super::scope::{Role, Variable};
use super::term::{Term, Type};

/// In a frame, an array of this many elements is out of the reach of a 12-bit offset.
pub(super) const LARGE: i64 = 520;
/// The most entries between one pair of braces.
const MOST_ENTRIES: usize = 6;

impl Generator {
    pub(super) fn some_lengths(&mut self) -> Vec<i64> {
        match self.rng.u32(0..10) {
            0 => vec![self.rng.i64(LARGE..2 * LARGE)],
            1..5 => vec![self.rng.i64(1..=8)],
            5..9 => vec![self.rng.i64(1..=4), self.rng.i64(2..=5)],
            _ => (0..3).map(|_| self.rng.i64(2..=3)).collect(),
        }
    }

    /// As in `[2][num1 + 1]`.
    pub(super) fn dimensions(&mut self, lengths: &[i64]) -> String {
        let mut text = String::new();
        for &length in lengths {
            text += &format!("[{}]", self.constant_equal_to(length));
        }
        text
    }

    fn constant_equal_to(&mut self, value: i64) -> Term {
        let constant = self.variable(|found| {
            let is_known = found.role == Role::Constant && found.range.only_value().is_some();
            is_known && found.ty == Type::Int && found.range.magnitude() < 1000
        });
        let Some(constant) = constant.filter(|_| self.rng.bool()) else {
            return Term::int(value);
        };

        match value - constant.range.low {
            0 => constant.term(),
            lack @ 1.. => constant.term().binary("+", Term::int(lack)),
            excess => constant.term().binary("-", Term::int(-excess)),
        }
    }

    /// An initialiser with flat, nested or mixed braces, which may stop early.
    pub(super) fn list(&mut self, array: &Variable, lengths: &[i64]) -> String {
        let size = |lengths: &[i64]| lengths.iter().product::<i64>();

        let mut entries = Vec::new();
        let mut position = 0;
        while position < size(lengths) && entries.len() < MOST_ENTRIES && !self.one_in(8) {
            // Braces stand for the largest part that starts here.
            let mut parts = (1..lengths.len()).map(|dimension| &lengths[dimension..]);
            match parts.find(|&part| position % size(part) == 0) {
                Some(part) if !self.one_in(3) => {
                    entries.push(self.list(array, part));
                    position += size(part);
                }
                _ => {
                    entries.push(self.entry(array).to_string());
                    position += 1;
                }
            }
        }
        format!("{{{}}}", entries.join(", "))
    }

    /// SysY allows no float in the initialiser of an `int` array.
    fn entry(&mut self, array: &Variable) -> Term {
        let depth = self.pick(&[0, 0, 0, 1]);
        let term = self.expression(array.ty, depth);
        self.limited(term, array.range.high)
    }

    /// One of the elements of an array, or the variable itself if it is none.
    pub(super) fn element(&mut self, variable: &Variable) -> Term {
        self.part(variable, 0).term()
    }

    /// Indexes the variable until it has so many dimensions left.
    pub(super) fn part(&mut self, variable: &Variable, dimensions: usize) -> Variable {
        let mut part = variable.clone();
        while part.lengths.len() > dimensions {
            part = part.part(&self.index(part.lengths[0]));
        }
        part
    }

    fn index(&mut self, length: i64) -> Term {
        let bounds = Interval::new(0, length - 1);
        let counter =
            self.variable(|found| found.role == Role::Counter && bounds.contains(found.range));

        match (self.rng.u32(0..8), counter) {
            (0..4, Some(counter)) => counter.term(),
            (4, Some(counter)) => Term::int(length - 1).binary("-", counter.term()),
            (5, _) if length > 1 => {
                let remainder = self.expression(Type::Int, 0).binary("%", Term::int(length));
                let positive = remainder.binary("+", Term::int(length));
                positive.binary("%", Term::int(length))
            }
            _ if length >= LARGE => Term::int(self.pick(&[0, 1, 511, 512, length - 1])),
            _ => Term::int(self.rng.i64(0..length)),
        }
    }

    /// Writes a loop over the rows or the elements of an array.
    pub(super) fn for_each_part(&mut self, array: &Variable, visit: fn(&mut Self, &Variable)) {
        self.counted_loop(array.lengths[0], |this, counter| {
            visit(this, &array.part(counter));
        });
    }
}
