//! A loop's counter, and a model of it that tells whether the loop ends.

use std::ops::RangeInclusive;

use fastrand::Rng;

/// The model gives up on a loop after this many iterations.
const MOST_TRIPS: usize = 70;

#[derive(Clone, Copy)]
pub(super) struct CounterType {
    pub(super) name: &'static str,
    bits: u32,
    is_signed: bool,
    /// For a pointer, the size of what it points to.
    pub(super) pointee: Option<i128>,
}

impl CounterType {
    pub(super) fn random(random: &mut Rng, word: u32) -> Self {
        let integer = |name: &'static str, bits| Self {
            name,
            bits,
            is_signed: !name.starts_with("unsigned"),
            pointee: None,
        };
        let pointer = |name, size| Self {
            name,
            bits: word,
            is_signed: false,
            pointee: Some(size),
        };

        match random.u8(..20) {
            0 => integer("signed char", 8),
            1 => integer("unsigned char", 8),
            2 => integer("short", 16),
            3 => integer("unsigned short", 16),
            4..9 => integer("int", 32),
            9..12 => integer("unsigned", 32),
            12..14 => integer("long long", 64),
            14..16 => integer("unsigned long long", 64),
            16..18 => pointer("char *", 1),
            _ => pointer("int *", 4),
        }
    }

    fn range(self) -> RangeInclusive<i128> {
        let size = 1 << self.bits;
        let low = if self.is_signed { -size / 2 } else { 0 };
        low..=low + size - 1
    }

    pub(super) fn wrap(self, value: i128) -> i128 {
        let low = *self.range().start();
        low + (value - low).rem_euclid(1 << self.bits)
    }

    /// A value at or near a place where this type, or a narrower one, wraps.
    pub(super) fn near_an_edge(self, random: &mut Rng) -> i128 {
        let half = 1 << (self.bits - 1);
        let edge = random.choice([0, 0, 0, half, half, 1 << 31, 1 << 32]);
        let distance = random.choice([0, 1, 3, 9, 40]).unwrap();

        self.wrap(edge.unwrap() + random.i128(-distance..=distance) * self.unit())
    }

    /// What `i++` adds.
    pub(super) fn unit(self) -> i128 {
        self.pointee.unwrap_or(1)
    }

    /// `None` if C leaves it undefined, as it does when a pointer wraps.
    pub(super) fn add(self, value: i128, step: i128) -> Option<i128> {
        let sum = value + step * self.unit();
        (self.pointee.is_none() || self.range().contains(&sum)).then(|| self.wrap(sum))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    For,
    DoWhile,
    /// The test reads the value from before the step, as `while (n--)` does.
    StepAfterTest,
}

/// The part of a loop that is the same in each call.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub(super) ty: CounterType,
    pub(super) form: Form,
    pub(super) test: &'static str,
    pub(super) step: i128,
}

impl Counter {
    pub(super) fn random(random: &mut Rng, word: u32) -> Self {
        let steps = [1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 7, 100, 1 << 23, 1 << 30];
        let forms = [
            Form::For,
            Form::For,
            Form::For,
            Form::DoWhile,
            Form::StepAfterTest,
        ];

        let rises = random.bool();
        let faces_the_step = random.u8(..10) > 0;
        let tests = if rises == faces_the_step {
            ["<", "<", "<=", "!="]
        } else {
            [">", ">=", ">=", "!="]
        };

        Self {
            ty: CounterType::random(random, word),
            form: random.choice(forms).unwrap(),
            test: random.choice(tests).unwrap(),
            step: random.choice(steps).unwrap() * if rises { 1 } else { -1 },
        }
    }

    fn passes(&self, value: i128, bound: i128) -> bool {
        match self.test {
            "<" => value < bound,
            "<=" => value <= bound,
            ">" => value > bound,
            ">=" => value >= bound,
            _ => value != bound,
        }
    }

    /// The values that the body sees, if the loop ends soon and is well defined.
    pub(super) fn values(&self, start: i128, bound: i128) -> Option<Vec<i128>> {
        let mut values = Vec::new();
        let mut value = start;

        while values.len() < MOST_TRIPS {
            let is_tested = self.form != Form::DoWhile || !values.is_empty();
            let next = self.ty.add(value, self.step);
            let steps_first = self.form == Form::StepAfterTest;

            if is_tested && !self.passes(value, bound) {
                return (!steps_first || next.is_some()).then_some(values);
            }
            values.push(if steps_first { next? } else { value });
            value = next?;
        }
        None
    }
}
