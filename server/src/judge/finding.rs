//! Why a test failed.

use std::fmt;

use serde::Serialize;

use crate::run::{Problem, QemuError};

/// The steps of a test, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step {
    /// The test itself is at fault: it cannot be read, has errors, or is not fair.
    Source,
    Compile,
    /// For Koopa IR, its parsing and checking.
    Assemble,
    Run,
    Compare,
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) step: Step,
    /// A stable name for the kind of failure.
    pub(crate) code: String,
    /// It may have several lines, and colours.
    pub(crate) message: String,
}

impl Finding {
    pub(crate) fn new(step: Step, code: &str, message: impl Into<String>) -> Self {
        Self {
            step,
            code: code.into(),
            message: message.into(),
        }
    }

    /// It gets the code of the first error among the problems.
    pub(crate) fn of_problems(step: Step, headline: &str, problems: &[Problem]) -> Self {
        let error = problems.iter().find(|problem| problem.is_error);
        let reports: String = problems.iter().map(Problem::render).collect();
        let message = format!("{headline}\n{reports}");
        Self::new(
            step,
            error.map_or("fault", |error| &error.code),
            message.trim_start(),
        )
    }

    /// As in "compile: the compiler crashed".
    pub(crate) fn with_step(&self) -> String {
        format!("{}: {}", self.step, self.message)
    }

    /// Whether it took a limit to stop the step.
    pub(crate) fn is_endless(&self) -> bool {
        matches!(self.code.as_str(), "timeout" | "flood")
    }

    /// Whether the two may well have one cause. A compiler must also have ended in the same way.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let tells_ending = self.step == Step::Compile && !self.is_endless();
        let ends_alike = self.message.lines().next() == other.message.lines().next();
        self.step == other.step && self.code == other.code && (ends_alike || !tells_ending)
    }
}

/// Why a test did not pass.
pub(crate) enum Mishap {
    /// This program fails, and the others are still tested.
    Test(Finding),
    /// No other program would do better, as when QEMU is missing. The command ends.
    Call(String),
}

impl From<Finding> for Mishap {
    fn from(finding: Finding) -> Self {
        Self::Test(finding)
    }
}

impl From<QemuError> for Mishap {
    fn from(error: QemuError) -> Self {
        match error {
            QemuError::Host(message) => Self::Call(message),
            QemuError::Program(message) => Finding::new(Step::Assemble, "link", message).into(),
        }
    }
}

/// For a temporary file, which no other test could write either.
impl From<std::io::Error> for Mishap {
    fn from(error: std::io::Error) -> Self {
        Self::Call(format!("cannot use a temporary file: {error}"))
    }
}
