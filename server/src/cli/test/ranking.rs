//! Ranks the code of a compiler among glassc's levels, by the cycles of the simulator's model.
//!
//! ```text
//! cycles: -O3 1,020 | -O2 1,100 | -Os 1,190 | -O1 1,300 | yours 2,750 | -O0 3,900
//! ```

use std::fmt;

use clap::ValueEnum;
use indicatif::HumanCount;

use crate::cli::batch::counted;
use crate::cli::case::Case;
use crate::cli::trial::TrialFlags;
use crate::config::{Opt, TargetName};
use crate::judge::{Cost, Mishap};

/// The level that the table measures by.
const YARDSTICK: Opt = Opt::O2;
const YOURS: &str = "yours";

/// The cycles of one program.
pub(super) struct Ranking {
    yours: u64,
    levels: Vec<(Opt, u64)>,
}

impl Ranking {
    /// Compiles the case at each level, for the machine that the compiler's code ran on.
    pub(super) fn measure(case: &Case, yours: Cost, trial: &TrialFlags) -> Result<Self, Mishap> {
        let mut case = case.clone();
        if case.flags.settings(&case.name)?.target.is_none() {
            case.flags.target = Some(TargetName(yours.machine));
        }

        let mut levels = Vec::new();
        for &opt in Opt::value_variants() {
            case.flags.opt = Some(opt);
            let run = trial.try_glassc(&case, trial.limits())?;
            levels.extend(run.cost.map(|cost| (opt, cost.cycles)));
        }

        Ok(Self {
            yours: yours.cycles,
            levels,
        })
    }

    /// Each name with its cycles, always in the same order.
    pub(super) fn entries(&self) -> impl Iterator<Item = (String, u64)> {
        let levels = self
            .levels
            .iter()
            .map(|(opt, cycles)| (opt.to_string(), *cycles));
        [(YOURS.to_owned(), self.yours)].into_iter().chain(levels)
    }

    fn yardstick(&self) -> u64 {
        let entry = self.levels.iter().find(|&&(opt, _)| opt == YARDSTICK);
        entry.expect("every level is measured").1
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_by_key(|&(_, cycles)| cycles);

        let cells = entries
            .iter()
            .map(|(name, cycles)| format!("{name} {}", HumanCount(*cycles)));
        write!(out, "cycles: {}", Vec::from_iter(cells).join(" | "))
    }
}

/// The ranking over all the programs. It is empty if there are none.
pub(super) fn table(rankings: &[&Ranking]) -> String {
    let Some(first) = rankings.first() else {
        return String::new();
    };

    // In a geometric mean, a long program counts no more than a short one.
    let mut means: Vec<_> = first.entries().map(|(name, _)| (name, 1.0)).collect();
    for ranking in rankings {
        for ((_, mean), (_, cycles)) in means.iter_mut().zip(ranking.entries()) {
            let ratio = cycles as f64 / ranking.yardstick() as f64;
            *mean *= ratio.powf(1.0 / rankings.len() as f64);
        }
    }
    means.sort_by(|(_, left), (_, right)| left.total_cmp(right));

    let programs = counted(rankings.len(), "program");
    let mut table =
        format!("cycles as a multiple of {YARDSTICK}'s, in the geometric mean of {programs}:\n");
    for (name, mean) in means {
        table += &format!("{mean:8.2}  {name}\n");
    }
    table
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn the_table_has_the_geometric_means_in_order() {
        let ranking = |yours, o0, o2| Ranking {
            yours,
            levels: vec![(Opt::O0, o0), (Opt::O2, o2)],
        };
        let short = ranking(5, 90, 10);
        let long = ranking(8000, 4000, 1000);

        assert_eq!(
            long.to_string(),
            "cycles: -O2 1,000 | -O0 4,000 | yours 8,000"
        );
        expect![[r#"
            cycles as a multiple of -O2's, in the geometric mean of 2 programs:
                1.00  -O2
                2.00  yours
                6.00  -O0
        "#]]
        .assert_eq(&table(&[&short, &long]));
    }
}
