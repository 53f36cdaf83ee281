//! Waits for processes, and asks what only Unix can say of them.

use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

pub fn wait_until(deadline: Instant, mut is_done: impl FnMut() -> bool) {
    while !is_done() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// A bot is in the background, so the kernel stops it if it touches the terminal.
#[cfg(unix)]
pub fn is_stopped_by_terminal(child: &Child) -> bool {
    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, waitid};

    let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let status = waitid(WaitId::Pid(Pid::from_child(child)), options).ok().flatten();
    let signal = status.and_then(|status| status.stopping_signal());
    signal.is_some_and(|signal| [Signal::TTIN.as_raw(), Signal::TTOU.as_raw()].contains(&signal))
}

#[cfg(not(unix))]
pub fn is_stopped_by_terminal(_child: &Child) -> bool {
    false
}

/// Whether a process seems to have been told to end, as a scheduler tells a whole job.
#[cfg(unix)]
pub fn was_told_to_end(status: ExitStatus) -> bool {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::Signal;

    // A shell or a runtime that catches a signal exits with 128 more than its number.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    [Signal::HUP, Signal::INT, Signal::TERM, Signal::KILL]
        .iter()
        .any(|known| signal == Some(known.as_raw()))
}

#[cfg(not(unix))]
pub fn was_told_to_end(_status: ExitStatus) -> bool {
    false
}

#[cfg(unix)]
pub fn open_file_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Nofile).current
}

#[cfg(not(unix))]
pub fn open_file_limit() -> Option<u64> {
    None
}
