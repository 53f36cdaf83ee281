//! Bots' processes between games.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::process::Process;
use super::program::Program;
use super::system::open_file_limit;
use crate::util::parallel::lock;

const MAX_IDLE: usize = 64;
/// The processes that were put back last belong to the tables that are being played.
const IN_USE: usize = 4;
const FILES_PER_PROCESS: u64 = 5;
/// So many files are left for the run's own, and for processes that are starting or ending.
const SPARE_FILES: u64 = 80;

#[derive(Default)]
pub struct Pool {
    bots: AtomicUsize,
    /// Each process, busy or idle, holds a clone.
    places: Arc<()>,
    /// Each process with its bot's id, the longest idle first.
    idle: Mutex<VecDeque<(usize, Process)>>,
}

impl Pool {
    pub fn new_id(&self) -> usize {
        self.bots.fetch_add(1, Ordering::Relaxed)
    }

    /// Starts a process, after stopping idle ones if the limit on open files calls for it.
    pub fn start(&self, program: &Arc<Program>) -> io::Result<Process> {
        let place = self.places.clone();
        let capacity =
            open_file_limit().unwrap_or(u64::MAX).saturating_sub(SPARE_FILES) / FILES_PER_PROCESS;
        while Arc::strong_count(&self.places) as u64 > capacity {
            let Some(surplus) = take_any(&mut lock(&self.idle)) else { break };
            drop(surplus);
        }
        Process::start(program.clone(), place)
    }

    pub fn take(&self, bot: usize) -> Option<Process> {
        let mut idle = lock(&self.idle);
        let index = idle.iter().rposition(|(owner, _)| *owner == bot)?;
        idle.remove(index).map(|(_, process)| process)
    }

    pub fn put(&self, bot: usize, process: Process) {
        let mut idle = lock(&self.idle);
        idle.push_back((bot, process));
        let surplus = if idle.len() > MAX_IDLE { take_any(&mut idle) } else { None };
        // Stopping a process takes a while, so the lock goes first.
        drop(idle);
        drop(surplus);
    }
}

/// A round robin comes back to its bots in turn, so the longest idle is the next to be needed.
fn take_any(idle: &mut VecDeque<(usize, Process)>) -> Option<(usize, Process)> {
    idle.remove(rand::random_range(0..idle.len().saturating_sub(IN_USE).max(1)))
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Closing every input first lets the processes exit at the same time.
        lock(&self.idle).iter_mut().for_each(|(_, process)| process.close_input());
    }
}
