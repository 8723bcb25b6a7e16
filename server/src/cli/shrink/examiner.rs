//! Decides whether a smaller program may take the place of the original. It must
//!
//! 1. have no error, and no new warning of a kind that may trip a compiler by itself;
//! 2. run to its end on the interpreter, and be [fair](crate::run::run_fairly);
//! 3. fail at the same step as the original, and with the same code.

use std::time::{Duration, Instant};

use glassc_backend::fairness::Leniency;
use glassc_hir::Code;
use glassc_syntax::Text;
use indicatif::ProgressBar;

use super::Args;
use crate::cli::Program;
use crate::cli::case::{Case, expected_of, finding_of, usual_rules};
use crate::config::Settings;
use crate::ide::format;
use crate::judge::{Compiler, Finding, Limits, Mishap, Oracle, Step, Tree};
use crate::languages::Diagnostic;
use crate::run::cleanup::PrivateFolder;
use crate::run::{FairRun, Objection, Rules};

/// Even in code that never runs, these could give a second bug the look of the first.
const RISKY_WARNINGS: [Code; 6] = [
    Code::NotSysy,
    Code::Undeclared,
    Code::MissingReturn,
    Code::DivisionByZero,
    Code::OutOfBounds,
    Code::InfiniteRecursion,
];

/// A smaller program may run this many times as long as the original.
const MOST_SLOWDOWN: u32 = 4;
/// On top of that, for a busy computer.
const SPARE_TIME: Duration = Duration::from_secs(2);
/// If the failure is a hang, each step that is kept waits that long. So there is less to spare.
const SPARE_TIME_IN_HANG: Duration = Duration::from_millis(300);
/// In a hasty search, a run is endless after so many instructions for each of the interpreter's steps.
const HASTY_INSTRUCTIONS_PER_STEP: u64 = 100;
const TRIVIAL_PROGRAM: &str = "int main() { return 0; }\n";

pub(super) struct Examiner<'a> {
    args: &'a Args,
    compiler: &'a Compiler,
    /// Each smaller program is written to its file.
    case: Case,
    settings: Settings,
    folder: PrivateFolder,

    pub(super) original_text: String,
    original_failure: Option<Finding>,
    allowed_warnings: Vec<Code>,
    rules: Rules,
    /// While the search is hasty, what a compiler or a run may take.
    hasty_time: Option<Duration>,

    /// Why no more programs can be tried.
    breakdown: Option<String>,
    /// It counts the runs of the compiler.
    progress: ProgressBar,
}

impl<'a> Examiner<'a> {
    /// Fails unless the original is a fair test that the compiler fails.
    pub(super) fn new(args: &'a Args, compiler: &'a Compiler) -> Result<Self, Mishap> {
        let original = Case::of(&args.file, &args.flags)?;
        let (program, warnings) = original.load_with_warnings()?;
        let (reference, rules) = strictest_fair_run(&original, &program, args.trial.limits())?;

        let mut examiner = Self {
            args,
            compiler,
            case: original,
            settings: program.settings.clone(),
            folder: PrivateFolder::new("glassc-shrink")?,
            original_text: program.file().text().to_string(),
            original_failure: None,
            allowed_warnings: risky(&warnings).collect(),
            rules,
            hasty_time: None,
            breakdown: None,
            progress: ProgressBar::new_spinner(),
        };
        examiner.study_original(reference)?;
        Ok(examiner)
    }

    /// Learns how the original fails, and how long a trial takes.
    fn study_original(&mut self, reference: FairRun) -> Result<(), Mishap> {
        let mut start = Instant::now();
        let failure = self.failure(reference)?;
        let failure = failure.ok_or_else(|| self.refusal("the compiler gets {} right"))?;
        if !self.matches(&failure) {
            return Err(self.refusal("the failure of {} does not have the text of --matching"));
        }

        let name = self.args.file.file_name().unwrap_or_default();
        self.case.file = self.folder.path().join(name);

        // A hang says nothing of how long a sound trial takes.
        let mut spare_time = SPARE_TIME;
        if failure.is_endless() {
            spare_time = SPARE_TIME_IN_HANG;
            start = Instant::now();
            std::fs::write(&self.case.file, TRIVIAL_PROGRAM)?;
            _ = self.compiler.compile(&self.case.file, self.rules.time);
        }

        let time = MOST_SLOWDOWN * start.elapsed() + spare_time;
        self.hasty_time = Some(time.min(self.rules.time));
        self.original_failure = Some(failure);
        Ok(())
    }

    /// `reason` has `{}` for the original's name.
    fn refusal(&self, reason: &str) -> Mishap {
        let reason = reason.replace("{}", &self.args.file.display().to_string());
        Mishap::Call(format!("{reason}, so there is nothing to shrink"))
    }

    /// Ends the hasty search. Fails if it has broken down.
    pub(super) fn take_full_time(&mut self) -> Result<(), Mishap> {
        self.hasty_time = None;
        self.breakdown
            .take()
            .map_or(Ok(()), |message| Err(Mishap::Call(message)))
    }

    /// Gives how often the compiler has run.
    pub(super) fn finish(self) -> usize {
        let runs = self.progress.position();
        self.progress.finish_and_clear();
        runs as usize
    }

    /// The program's failure, if it meets all three conditions.
    pub(super) fn same_failure(&mut self, text: &str) -> Result<Option<Finding>, Mishap> {
        std::fs::write(&self.case.file, text)?;
        let Some(reference) = self.reference() else {
            return Ok(None);
        };

        let is_same = |failure: &Finding| {
            let original = self.original_failure.as_ref();
            original.is_some_and(|original| failure.is_like(original)) && self.matches(failure)
        };
        Ok(self.failure(reference)?.filter(is_same))
    }

    /// The run of the case's file, if that meets the first two conditions.
    fn reference(&self) -> Option<FairRun> {
        let (program, warnings) = self.case.load_with_warnings().ok()?;
        if !risky(&warnings).all(|code| self.allowed_warnings.contains(&code)) {
            return None;
        }
        self.case.run_fairly(&program, self.rules).ok()
    }

    /// How the compiler fails on the case's file, if it does.
    fn failure(&self, reference: FairRun) -> Result<Option<Finding>, Mishap> {
        let trial = &self.args.trial;
        let limits = self.limits(reference.steps);
        self.progress.inc(1);

        match trial.try_compiler(self.compiler, &self.case, limits) {
            Ok(run) => Ok(expected_of(reference)
                .compare(&run.transcript, trial.strict)
                .err()),
            Err(Mishap::Test(finding)) => Ok(Some(finding)),
            Err(mishap) => Err(mishap),
        }
    }

    fn limits(&self, steps: u64) -> Limits {
        let full = self.args.trial.limits_after(steps);
        let (Some(time), Some(failure)) = (self.hasty_time, &self.original_failure) else {
            return full;
        };

        if failure.step == Step::Run && failure.is_endless() && !self.args.trial.qemu {
            let instructions = steps.saturating_mul(HASTY_INSTRUCTIONS_PER_STEP);
            Limits {
                instructions,
                ..full
            }
        } else {
            Limits { time, ..full }
        }
    }

    fn matches(&self, failure: &Finding) -> bool {
        let report = anstream::adapter::strip_str(&failure.message).to_string();
        self.args
            .matching
            .as_ref()
            .is_none_or(|text| report.contains(text))
    }

    /// Formatted, and with no blank line.
    pub(super) fn tidied(&self, text: &str) -> String {
        let program = self.program(text);
        let formatted = format::apply(
            text,
            &format::edits(program.file(), None, Default::default()),
        );

        let lines = formatted.lines().filter(|line| !line.trim().is_empty());
        lines.map(|line| format!("{line}\n")).collect()
    }

    fn program(&self, text: &str) -> Program {
        let text = Text::new(text.into());
        Program::with_settings(&self.case.name, text, self.settings.clone(), &[])
    }
}

impl Oracle for Examiner<'_> {
    fn parse(&self, text: &str) -> Tree {
        Tree::new(self.program(text).file().parse())
    }

    fn still_fails(&mut self, text: &str) -> bool {
        if self.breakdown.is_some() {
            return false;
        }

        match self.same_failure(text) {
            Ok(Some(_)) => {
                self.progress
                    .set_message(format!("shrinking: {} bytes are left", text.len()));
                true
            }
            Ok(None) | Err(Mishap::Test(_)) => false,
            Err(Mishap::Call(message)) => {
                self.breakdown = Some(message);
                false
            }
        }
    }

    fn output(&self, text: &str) -> Option<Vec<u8>> {
        std::fs::write(&self.case.file, text).ok()?;
        let program = self.case.load().ok()?;
        Some(self.case.run_fairly(&program, self.rules).ok()?.output)
    }
}

/// A smaller program may overflow an `int` only if the original does.
fn strictest_fair_run(
    case: &Case,
    program: &Program,
    limits: Limits,
) -> Result<(FairRun, Rules), Finding> {
    let mut rules = Rules {
        leniency: Leniency::None,
        ..usual_rules(limits)
    };

    let run = match case.run_fairly(program, rules) {
        Err(Objection::Unfair(_)) => {
            rules = usual_rules(limits);
            case.run_fairly(program, rules)
        }
        outcome => outcome,
    };
    let run = run.map_err(|objection| finding_of(objection, limits))?;

    rules.steps = run.steps.saturating_mul(MOST_SLOWDOWN.into());
    Ok((run, rules))
}

fn risky(warnings: &[Diagnostic]) -> impl Iterator<Item = Code> {
    let is_present = |&code: &Code| warnings.iter().any(|warning| warning.code == code.into());
    RISKY_WARNINGS.into_iter().filter(is_present)
}
