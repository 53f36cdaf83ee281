//! Lets Ctrl-C stop native work that was called from Python directly, such as one long move.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use tournoi::Observer;

use crate::error::guarded;
use crate::{lock, log};

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);

thread_local!(static THREAD: ThreadId = thread::current().id());

/// Does `work` without the interpreter's lock. Its observer cancels once Python raises an exception
/// in this thread, and that exception is then returned.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&dyn Observer) -> T + Send,
) -> PyResult<T> {
    log::listen();
    let observer = InterruptObserver {
        caller: THREAD.with(|id| *id),
        last_look: Mutex::new(Instant::now()),
        error: Mutex::default(),
        is_cancelled: AtomicBool::new(false),
    };
    let result = guarded(|| py.detach(|| work(&observer)));
    log::pass_on(py)?;
    lock(&observer.error).take().map_or(result, Err)
}

struct InterruptObserver {
    caller: ThreadId,
    last_look: Mutex<Instant>,
    error: Mutex<Option<PyErr>>,
    is_cancelled: AtomicBool,
}

impl InterruptObserver {
    fn look_if_due(&self) {
        let mut last_look = lock(&self.last_look);
        if last_look.elapsed() < TIME_BETWEEN_LOOKS {
            return;
        }
        // Python handles signals, and exceptions sent by another thread, only while it runs code.
        if let Err(error) = Python::attach(|py| {
            py.run(c"for _ in range(2): pass", Some(&pyo3::types::PyDict::new(py)), None)
        }) {
            *lock(&self.error) = Some(error);
            self.is_cancelled.store(true, Relaxed);
        }
        *last_look = Instant::now();
    }
}

impl Observer for InterruptObserver {
    fn note(&self, text: &str) {
        log::add(false, text);
    }

    fn warn(&self, text: &str) {
        log::add(true, text);
    }

    fn is_cancelled(&self) -> bool {
        if !self.is_cancelled.load(Relaxed) && THREAD.with(|id| *id == self.caller) {
            self.look_if_due();
        }
        self.is_cancelled.load(Relaxed)
    }
}
