//! One trial of a compiler: it compiles a case, and what it wrote is run.
//! `test` and `shrink` share this, and the options that go with it.

use std::time::Duration;

use super::Failure;
use super::case::Case;
use crate::judge::{Compiler, Emits, Limits, Mishap, Run, Runner};

/// The limit on the instructions of a program that is known to be short.
const AMPLE_INSTRUCTIONS: u64 = 100_000_000;
/// For a longer one, it allows so many for each basic block that the interpreter has entered.
const INSTRUCTIONS_PER_STEP: u64 = 1000;

#[derive(clap::Args)]
pub(super) struct TrialFlags {
    /// Your own compiler, as in 'build/compiler -riscv {in} -o {out}'; no shell is started
    #[arg(long, value_name = "COMMAND")]
    pub(super) compiler: Option<String>,
    /// What your compiler writes
    #[arg(
        long,
        default_value = "riscv",
        requires = "compiler",
        ignore_case = true
    )]
    pub(super) emits: Emits,
    /// Compare byte for byte, as PKU's grader does
    #[arg(long)]
    pub(super) strict: bool,
    /// Only warn of the faults that hardware would let pass
    #[arg(long, requires = "compiler", conflicts_with = "qemu")]
    keep_going: bool,
    /// Link the real assembly with a RISC-V gcc and run it under QEMU
    #[arg(long)]
    pub(super) qemu: bool,
    /// Fail a compiler or a program that runs for longer than this
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl TrialFlags {
    pub(super) fn compiler(&self, is_parallel: bool) -> Result<Option<Compiler>, Failure> {
        self.require_assembly("--qemu", self.qemu)?;
        self.require_assembly("--keep-going", self.keep_going)?;

        let compiler = |command| Compiler::new(command, self.emits, is_parallel);
        self.compiler
            .as_deref()
            .map(compiler)
            .transpose()
            .map_err(Failure::Usage)
    }

    /// Refuses a flag that means nothing for Koopa IR.
    pub(super) fn require_assembly(&self, flag: &str, is_given: bool) -> Result<(), Failure> {
        if is_given && self.emits == Emits::Koopa {
            return Err(Failure::Usage(format!(
                "{flag} is for assembly, and not for --emits koopa"
            )));
        }
        Ok(())
    }

    pub(super) fn limits(&self) -> Limits {
        Limits::of_time(Duration::from_secs(self.timeout.into()))
    }

    /// For a program that has ended on the interpreter after so many `steps`.
    pub(super) fn limits_after(&self, steps: u64) -> Limits {
        Limits {
            instructions: AMPLE_INSTRUCTIONS.max(steps.saturating_mul(INSTRUCTIONS_PER_STEP)),
            ..self.limits()
        }
    }

    pub(super) fn try_compiler(
        &self,
        compiler: &Compiler,
        case: &Case,
        limits: Limits,
    ) -> Result<Run, Mishap> {
        let runner = Runner {
            settings: &case.flags.settings(&case.name)?,
            input: &case.input,
            limits,
            keeps_going: self.keep_going,
        };

        let code = compiler.compile(&case.file, limits.time)?;
        let name = &case.name.display().to_string();
        match self.emits {
            Emits::Riscv if self.qemu => runner.emulate_foreign(name, code),
            Emits::Riscv => Ok(runner.simulate(name, code)?),
            Emits::Koopa => Ok(runner.interpret_koopa(name, code)?),
        }
    }

    /// The same with glassc's own compiler.
    pub(super) fn try_glassc(&self, case: &Case, limits: Limits) -> Result<Run, Mishap> {
        let program = case.load()?;
        let mut settings = program.settings.clone();
        settings.target.get_or_insert_default();

        let runner = Runner {
            settings: &settings,
            input: &case.input,
            limits,
            keeps_going: false,
        };
        if self.qemu {
            runner.emulate(&[program.assembly()], program.machine())
        } else {
            Ok(runner.simulate(&program.name, program.assembly())?)
        }
    }
}
