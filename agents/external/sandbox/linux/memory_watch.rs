//! Kills a sandbox whose processes hold too much memory, whether or not the bot is to move.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use procfs::process::Process;
use rustix::process::{Pid, Signal, kill_process};

use crate::agents::external::usage::proportional_kb;

const INTERVAL: Duration = Duration::from_millis(100);

pub struct MemoryWatch {
    limit_mb: u64,
    is_passed: Arc<AtomicBool>,
    /// Dropping the sender ends the thread.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

impl MemoryWatch {
    pub fn begin(init: Pid, limit_mb: u64) -> io::Result<Self> {
        let is_passed = Arc::new(AtomicBool::new(false));
        let verdict = is_passed.clone();
        let (sender, receiver) = channel();
        // The sandbox's own /proc lists only its processes.
        let processes = PathBuf::from(format!("/proc/{init}/root/proc"));
        let thread = std::thread::Builder::new().spawn(move || {
            while receiver.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if hold_more_than(&processes, limit_mb << 10) {
                    verdict.store(true, Ordering::SeqCst);
                    let _ = kill_process(init, Signal::KILL);
                }
            }
        })?;
        Ok(Self { limit_mb, is_passed, thread: Some((sender, thread)) })
    }

    pub fn limit_passed(&self) -> Option<u64> {
        self.is_passed.load(Ordering::SeqCst).then_some(self.limit_mb)
    }
}

impl Drop for MemoryWatch {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn hold_more_than(processes: &Path, limit_kb: u64) -> bool {
    let all = || {
        let all =
            procfs::process::all_processes_with_root(processes).into_iter().flatten().flatten();
        // The init is a copy of Tournoi.
        all.filter(|process| process.pid != 1).filter_map(|process| with_memory(process, processes))
    };
    // The sum counts shared pages again for each process, but is far quicker to find.
    all().map(|(_, kb)| kb).sum::<u64>() > limit_kb
        && all().filter_map(|(process, _)| proportional_kb(&process)).sum::<u64>() > limit_kb
}

/// The process and its resident memory. Once its first thread has ended, only another shows that.
fn with_memory(process: Process, processes: &Path) -> Option<(Process, u64)> {
    let kb = |process: &Process| Some((process.statm().ok()?.resident * procfs::page_size()) >> 10);
    if let own @ 1.. = kb(&process)? {
        return Some((process, own));
    }
    let last = process.tasks().ok()?.flatten().last()?;
    let thread = Process::new_with_root(processes.join(last.tid.to_string())).ok()?;
    kb(&thread).map(|own| (thread, own))
}
