//! `glassc test`: runs programs against the files beside them, as the compiler contest does.
//!
//! `NAME.in` is a program's input, and `NAME.out` is the transcript that it should give.
//!
//! | module | its job |
//! | --- | --- |
//! | `tester` | tests one program, or writes its `.out` file |
//! | `random` | tests a random program, and keeps it if it fails |
//! | `ranking` | compares the cycles of a compiler's code with those of glassc's |
//! | `record` | holds the result of one test |
//! | `human`, `json`, `junit` | print the results |

mod human;
mod json;
mod junit;
mod random;
mod ranking;
mod record;
mod tester;

use std::path::PathBuf;

use rayon::prelude::*;

use self::record::{Record, Tally};
use self::tester::Tester;
use super::batch::{find_sources, progress_bar};
use super::trial::TrialFlags;
use super::write::{print, print_styled};
use super::{Failure, Flags, program};
use crate::judge::Level;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 if every test passes, 1 if one fails, and 2 for a wrong call."
)]
pub(super) struct Args {
    /// Programs, or folders of them
    #[arg(required_unless_present = "random", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write each program's .out file from its run
    #[arg(long, conflicts_with_all = ["compiler", "random"])]
    bless: bool,
    #[command(flatten)]
    trial: TrialFlags,
    /// Start your compiler on several programs at once
    #[arg(long, requires = "compiler")]
    parallel: bool,
    /// Rank the cycles of your compiler's code among those of glassc's levels
    #[arg(long, requires = "compiler", conflicts_with = "qemu")]
    cycles: bool,
    /// Test this many random programs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    random: Option<u32>,
    /// The seed of the first random program
    #[arg(long, value_name = "N", default_value = "1", requires = "random")]
    seed: u64,
    /// Keep the random programs to what this lab of PKU's course has covered [default: contest, or lv9 for Koopa IR]
    #[arg(long, requires = "random", ignore_case = true)]
    #[arg(
        default_value_t,
        default_value_if("emits", "koopa", "lv9"),
        hide_default_value = true
    )]
    level: Level,
    /// Where the random programs that fail are kept
    #[arg(
        long,
        value_name = "FOLDER",
        default_value = "failures",
        requires = "random"
    )]
    keep: PathBuf,
    /// How to print the results
    #[arg(long, default_value = "human", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
    Junit,
}

enum Test {
    File(PathBuf),
    Random { seed: u64 },
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let tester = Tester::new(args)?;
    let files = find_programs(args)?;
    let count = files.len() + args.random.unwrap_or(0) as usize;

    let seeds = (0..args.random.unwrap_or(0)).map(|offset| args.seed.wrapping_add(offset.into()));
    let tests = files
        .into_iter()
        .map(Test::File)
        .chain(seeds.map(|seed| Test::Random { seed }));

    let progress = progress_bar("testing", count);
    let run_one = |(position, test): (usize, Test)| {
        let record = tester.test(&test)?;

        // A random program that passes is of no interest.
        let is_listed = matches!(test, Test::File(_)) || record.finding.is_some();
        if args.format == Format::Human && is_listed {
            progress.suspend(|| print_styled(&human::entry(&record)))?;
        }
        progress.inc(1);
        Ok((position, record))
    };
    let records: Result<Vec<_>, Failure> = tests.enumerate().par_bridge().map(run_one).collect();
    progress.finish_and_clear();

    let mut records = records?;
    records.sort_by_key(|&(position, _)| position);
    let records: Vec<_> = records.into_iter().map(|(_, record)| record).collect();
    conclude(&records, args.format)
}

fn find_programs(args: &Args) -> Result<Vec<PathBuf>, Failure> {
    let mut paths = find_sources(&args.paths)?;
    paths.retain(|path| path.extension().is_none_or(|ending| ending != "h"));
    if let Some(missing) = paths.iter().find(|path| !path.is_file()) {
        let message = format!("there is no file or folder {}", missing.display());
        return Err(Failure::Usage(message));
    }

    for path in &paths {
        program::require_compiled(path, &args.flags)?;
    }
    Ok(paths)
}

fn conclude(records: &[Record], format: Format) -> Result<(), Failure> {
    let tally = Tally::of(records);
    let text = match format {
        Format::Human => human::summary(records, tally),
        Format::Json => json::report(records, tally),
        Format::Junit => junit::report(records, tally),
    };
    print(text.as_bytes())?;

    if tally.skipped == records.len() {
        let message = "no program has a .out file; --bless writes them";
        Err(Failure::Usage(message.into()))
    } else if tally.failed > 0 {
        Err(Failure::Program)
    } else {
        Ok(())
    }
}
