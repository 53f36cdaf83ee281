//! Bots' processes between games.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::process::Process;
use crate::util::parallel::lock;

/// Each process holds four file descriptors, of the 1,024 that many systems allow.
const MAX_IDLE: usize = 64;

#[derive(Default)]
pub struct Pool {
    bots: AtomicUsize,
    /// Each process with its bot's id, the longest idle first.
    idle: Mutex<VecDeque<(usize, Process)>>,
}

impl Pool {
    pub fn new_id(&self) -> usize {
        self.bots.fetch_add(1, Ordering::Relaxed)
    }

    pub fn take(&self, bot: usize) -> Option<Process> {
        let mut idle = lock(&self.idle);
        let index = idle.iter().rposition(|(owner, _)| *owner == bot)?;
        idle.remove(index).map(|(_, process)| process)
    }

    pub fn put(&self, bot: usize, process: Process) {
        let mut idle = lock(&self.idle);
        idle.push_back((bot, process));
        let surplus = if idle.len() > MAX_IDLE { idle.pop_front() } else { None };
        // Stopping a process takes a while, so the lock goes first.
        drop(idle);
        drop(surplus);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // They then all use the same time to exit.
        lock(&self.idle).iter_mut().for_each(|(_, process)| process.close_input());
    }
}
