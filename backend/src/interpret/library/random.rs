//! `rand`, with the sequence that the target's C library gives.

use std::collections::VecDeque;

use super::RealLibrary;

pub(super) enum Random {
    /// glibc's additive lagged Fibonacci generator, x(n) = x(n - 3) + x(n - 31), with its last
    /// 31 values.
    Additive(VecDeque<i32>),
    /// picolibc's linear congruential generator, which has Knuth's multiplier.
    Congruential(u64),
}

impl Random {
    pub(super) fn new(library: RealLibrary, seed: i32) -> Self {
        if library == RealLibrary::Picolibc {
            return Self::Congruential((seed as u32).into());
        }

        // The first values come from Park and Miller's generator.
        let lehmer =
            |&last: &i32| Some((16807 * i64::from(last)).rem_euclid(i32::MAX.into()) as i32);
        let first = if seed == 0 { 1 } else { seed };
        let mut values: VecDeque<_> = std::iter::successors(Some(first), lehmer)
            .take(31)
            .collect();
        values.rotate_left(3);

        // glibc throws away ten rounds, which still resemble the seed.
        let mut random = Self::Additive(values);
        for _ in 0..310 {
            random.next();
        }
        random
    }

    pub(super) fn next(&mut self) -> u32 {
        match self {
            Self::Additive(values) => {
                let sum = values[0].wrapping_add(values[28]);
                values.pop_front();
                values.push_back(sum);
                sum as u32 >> 1
            }
            Self::Congruential(state) => {
                *state = state
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1);
                (*state >> 32) as u32 & i32::MAX as u32
            }
        }
    }
}
