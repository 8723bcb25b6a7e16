//! Temporary folders and child processes, which must not outlive this process.
//!
//! Each is removed when it is dropped. But a signal runs no destructor. So each is also on a list,
//! and a thread goes through that list before it lets the signal end the process. The thread starts
//! with the first entry. Until then there is nothing to clean up, and a signal acts as usual.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// A process that is still writing into a folder can make its removal fail.
const REMOVAL_ATTEMPTS: usize = 5;

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers {
    folders: Vec::new(),
    children: Vec::new(),
    last_step: None,
});

struct Leftovers {
    folders: Vec<PathBuf>,
    /// Their process ids.
    children: Vec<u32>,
    /// See [`before_signal`].
    last_step: Option<Box<dyn FnOnce() + Send>>,
}

impl Leftovers {
    fn remove_all(&mut self) {
        for child in self.children.drain(..) {
            system::kill(child);
        }
        for folder in self.folders.drain(..) {
            remove_folder(&folder);
        }
    }
}

/// Whoever ends the process keeps this lock, so nothing is added after the list was gone through.
fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove_folder(folder: &Path) {
    for _ in 0..REMOVAL_ATTEMPTS {
        if std::fs::remove_dir_all(folder).is_ok() {
            return;
        }
    }
}

/// The list, after making sure that the thread for signals runs.
fn guarded_leftovers() -> MutexGuard<'static, Leftovers> {
    static WATCH: Once = Once::new();
    WATCH.call_once(system::watch_signals);
    leftovers()
}

/// Ends the process without its destructors, and still leaves nothing behind.
pub(crate) fn exit(status: i32) -> ! {
    let mut leftovers = leftovers();
    leftovers.remove_all();
    std::process::exit(status)
}

/// Does short work that must not be left half done. A signal ends the process only after it.
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _signals_wait = guarded_leftovers();
    work()
}

/// Has `step` run first when a signal ends the process.
pub(super) fn before_signal(step: impl FnOnce() + Send + 'static) {
    guarded_leftovers().last_step = Some(Box::new(step));
}

/// A temporary folder that only this user can enter, since it holds their source.
pub(crate) struct PrivateFolder(PathBuf);

impl PrivateFolder {
    pub(crate) fn new(prefix: &str) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(prefix);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));

        let mut leftovers = guarded_leftovers();
        let path = builder.tempdir()?.keep();
        leftovers.folders.push(path.clone());
        Ok(Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        remove_folder(&self.0);
        leftovers.folders.retain(|folder| *folder != self.0);
    }
}

/// A child process that is killed when this is dropped. If it leads a process group, a signal ends
/// the whole group.
pub(crate) struct OwnedChild(pub(crate) Child);

impl OwnedChild {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut leftovers = guarded_leftovers();
        let child = command.spawn()?;
        leftovers.children.push(child.id());
        Ok(Self(child))
    }
}

impl Drop for OwnedChild {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        if self.0.kill().is_ok() {
            self.0.wait().ok();
        }
        leftovers.children.retain(|&child| child != self.0.id());
    }
}

/// A child process in a group of its own, so that whatever it starts ends with it.
pub(crate) struct OwnedGroup {
    leader: OwnedChild,
    status: Option<ExitStatus>,
}

impl OwnedGroup {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);

        Ok(Self {
            leader: OwnedChild::spawn(command)?,
            status: None,
        })
    }

    /// The leader's status, once it has ended. The rest of the group is then killed.
    pub(crate) fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        let leader = &mut self.leader.0;
        if self.status.is_none() && system::has_ended(leader)? {
            system::kill_group(leader);
            self.status = Some(leader.wait()?);
        }
        Ok(self.status)
    }
}

impl Drop for OwnedGroup {
    fn drop(&mut self) {
        if self.status.is_none() {
            system::kill_group(&self.leader.0);
        }
    }
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::process::Child;

    use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
    use signal_hook::iterator::Signals;

    pub(super) fn watch_signals() {
        let ignored = ignored_signals().unwrap_or(0);
        let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ]
            .into_iter()
            .filter(|signal| ignored & (1 << (signal - 1)) == 0);
        let Ok(mut signals) = Signals::new(fatal) else {
            return;
        };

        std::thread::spawn(move || {
            for signal in signals.forever() {
                end_by(signal);
            }
        });
    }

    fn end_by(signal: i32) {
        let mut leftovers = super::leftovers();
        if let Some(step) = leftovers.last_step.take() {
            step();
        }
        leftovers.remove_all();
        signal_hook::low_level::emulate_default_handler(signal).ok();
    }

    /// One bit for each signal that the parent wants ignored, as `nohup` does. Only Linux tells.
    fn ignored_signals() -> Option<u64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status
            .lines()
            .find_map(|line| line.strip_prefix("SigIgn:"))?;
        u64::from_str_radix(mask.trim(), 16).ok()
    }

    pub(super) fn kill(child: u32) {
        let Some(child) = Pid::from_raw(child as i32) else {
            return;
        };

        // A failure means that the child is gone already.
        if process::kill_process_group(child, Signal::KILL).is_err() {
            process::kill_process(child, Signal::KILL).ok();
        }
        process::waitpid(Some(child), WaitOptions::empty()).ok();
    }

    /// Does not reap the child, so no other process can get its id yet.
    pub(super) fn has_ended(child: &mut Child) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = process::waitid(WaitId::Pid(Pid::from_child(child)), options)?;
        Ok(status.is_some())
    }

    pub(super) fn kill_group(leader: &Child) {
        process::kill_process_group(Pid::from_child(leader), Signal::KILL).ok();
    }
}

/// Other systems have no signals to watch, and no process groups.
#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::Child;

    pub(super) fn watch_signals() {}

    pub(super) fn kill(_: u32) {}

    pub(super) fn has_ended(child: &mut Child) -> io::Result<bool> {
        Ok(child.try_wait()?.is_some())
    }

    pub(super) fn kill_group(_: &Child) {}
}
