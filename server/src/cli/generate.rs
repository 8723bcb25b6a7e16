//! `glassc generate`: prints a random SysY program.

use std::hash::{BuildHasher, RandomState};

use super::{Failure, print};
use crate::judge::{Level, generate};

/// A seed that glassc picks is short enough to type.
const PICKED_SEEDS: u64 = 1_000_000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The same seed gives the same program [default: any, which the first line names]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Keep to what this lab of PKU's course has covered
    #[arg(long, default_value_t, ignore_case = true)]
    level: Level,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let any_seed = || RandomState::new().hash_one(()) % PICKED_SEEDS;
    let seed = args.seed.unwrap_or_else(any_seed);
    print(generate(seed, args.level).as_bytes())
}
