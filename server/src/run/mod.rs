//! Runs a whole file: on the interpreter, which reports faults and counts what runs, or under QEMU.

pub(crate) mod cleanup;
mod job;
mod parts;
mod problem;
mod profile;
mod qemu;
mod session;

pub(crate) use self::job::{Input, Job, Launch, Order};
pub(crate) use self::parts::Parts;
pub(crate) use self::problem::Problem;
pub(crate) use self::profile::{Profile, Recorder};
pub(crate) use self::qemu::{Executable, QemuError, shell_status};
pub(crate) use self::session::{Outcome, Session};
