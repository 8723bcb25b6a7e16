//! Runs a program: on the interpreter or the simulator, which report faults and count what runs,
//! or under QEMU.
//!
//! A run on the interpreter:
//! - [`parts`], [`symbols`] and [`files`] gather what the program's files define.
//! - [`session`] links and runs them, and [`problem`] describes what went wrong.
//! - [`koopa`] does the same for a text in Koopa IR.
//! - [`fairness`] tells whether every correct compiler would give the same result.
//!
//! A run that an editor starts is a process of its own:
//! - In the server, [`job`] prepares it. [`companions`] finds its files, each a [`member`].
//! - An [`order`] goes to that process, and a [`record`] comes back, written by the [`recorder`].
//! - [`stop`] lets the process save the record before a signal ends it.
//! - [`profile`] is what the server keeps of the record.
//!
//! [`simulation`] and [`qemu`] run assembly. [`cleanup`] removes temporary folders and child
//! processes.

pub(crate) mod cleanup;
mod companions;
mod fairness;
mod files;
mod job;
mod koopa;
mod member;
mod order;
mod parts;
mod problem;
mod profile;
mod qemu;
mod record;
mod recorder;
mod session;
mod simulation;
mod stop;
mod symbols;

pub(crate) use self::fairness::{Capture, FairRun, Objection, Rules, run_fairly};
pub(crate) use self::files::Source;
pub(crate) use self::job::{Job, Launch, Wishes};
pub(crate) use self::koopa::KoopaSession;
pub(crate) use self::order::Order;
pub(crate) use self::parts::Parts;
pub(crate) use self::problem::{Place, Problem};
pub(crate) use self::profile::{Check, Profile, Results, RunFile};
pub(crate) use self::qemu::{Executable, QemuError, shell_status};
pub(crate) use self::record::Keeper;
pub(crate) use self::recorder::Recorder;
pub(crate) use self::session::{Outcome, Session};
pub(crate) use self::simulation::{Assembled, AssemblySource, Includes, Simulation};
pub(crate) use self::stop::Stop;
