//! `BitSet` against the standard library's sets.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::analysis::BitSet;

#[test]
fn bit_sets_behave_as_sets() {
    for (seed, capacity) in (0..).zip([1, 64, 65, 1024, 1025, 20_000]) {
        let mut rng = Rng::with_seed(seed);
        let mut sets = vec![(BitSet::new(capacity), BTreeSet::new()); 3];
        assert!(BitSet::full(capacity).ones().eq(0..capacity));

        for _ in 0..1000 {
            let (other, other_model) = sets[rng.usize(..3)].clone();
            let (set, model) = &mut sets[rng.usize(..3)];
            let number = rng.usize(..capacity);

            match rng.usize(..12) {
                0 => {
                    set.intersect_with(&other);
                    *model = &*model & &other_model;
                }
                1 => {
                    set.difference_with(&other);
                    *model = &*model - &other_model;
                }
                2..5 => {
                    set.union_with(&other);
                    *model = &*model | &other_model;
                }
                5..7 => set.remove(model.pop_first().unwrap_or(number)),
                _ => {
                    set.insert(number);
                    model.insert(number);
                }
            }

            assert!(set.ones().eq(model.iter().copied()));
            assert_eq!(
                (set.is_empty(), set.contains(number)),
                (model.is_empty(), model.contains(&number))
            );
            assert_eq!(*set == other, *model == other_model);
        }
    }
}
