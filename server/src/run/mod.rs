//! Runs a program: on the interpreter, which reports faults and counts what runs, or under QEMU.

pub(crate) mod cleanup;
mod companions;
mod job;
mod order;
mod parts;
mod problem;
mod profile;
mod qemu;
mod recorder;
mod session;
mod stop;
mod symbols;

pub(crate) use self::job::{Job, Launch, Wishes};
pub(crate) use self::order::Order;
pub(crate) use self::parts::Parts;
pub(crate) use self::problem::{Place, Problem};
pub(crate) use self::profile::{Check, Profile, Results, RunFile};
pub(crate) use self::qemu::{Executable, QemuError, shell_status};
pub(crate) use self::recorder::Recorder;
pub(crate) use self::session::{Outcome, Session, Source};
pub(crate) use self::stop::Stop;
