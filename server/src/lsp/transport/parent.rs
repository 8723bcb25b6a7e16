//! Ends the server when the editor's process does, even if something else keeps its input open.

use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) fn end_with_process(id: u32) {
    std::thread::spawn(move || {
        while is_alive(id) {
            std::thread::sleep(POLL_INTERVAL);
        }
        super::frames::exit();
    });
}

#[cfg(unix)]
fn is_alive(id: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};

    // 0 names no process, so there is none to outlive.
    let Some(pid) = i32::try_from(id).ok().and_then(Pid::from_raw) else {
        return true;
    };
    test_kill_process(pid) != Err(rustix::io::Errno::SRCH) && !is_zombie(id)
}

/// A process that has ended keeps its id until its parent asks for its status. Linux tells which
/// those are.
#[cfg(unix)]
fn is_zombie(id: u32) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{id}/status"));
    status.is_ok_and(|status| status.contains("\nState:\tZ"))
}

/// Here the server ends with its input alone.
#[cfg(not(unix))]
fn is_alive(_: u32) -> bool {
    true
}
