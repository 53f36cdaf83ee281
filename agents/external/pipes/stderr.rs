//! The end of a bot's standard error.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::ChildStderr;
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use crate::util::parallel::lock;
use crate::util::text::printable;

const BYTES_KEPT: usize = 2000;
const LINES_SHOWN: usize = 12;

/// A thread reads all that the bot writes there, so that the bot never blocks on it.
pub struct StderrTail(Arc<Mutex<VecDeque<u8>>>);

impl StderrTail {
    pub fn new(stderr: ChildStderr) -> io::Result<Self> {
        let tail = Arc::<Mutex<_>>::default();
        let shared = tail.clone();
        std::thread::Builder::new().spawn(move || keep_tail(stderr, &shared))?;
        Ok(Self(tail))
    }

    pub fn is_closed(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    pub fn last_lines(&self) -> String {
        let tail = String::from_utf8_lossy(lock(&self.0).make_contiguous()).into_owned();
        printable(&tail.lines().tail(LINES_SHOWN).join("\n"))
    }
}

fn keep_tail(mut stderr: ChildStderr, tail: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; 1 << 16];
    while let Ok(read @ 1..) = stderr.read(&mut buffer) {
        tracing::trace!(text = ?String::from_utf8_lossy(&buffer[..read]), "a bot's standard error");
        let mut tail = lock(tail);
        tail.extend(&buffer[read.saturating_sub(BYTES_KEPT)..read]);
        let surplus = tail.len().saturating_sub(BYTES_KEPT);
        tail.drain(..surplus);
    }
}
