//! Holds a long call's progress for the main thread to show, and takes its Ctrl-C.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use pyo3::prelude::*;
use tournoi::Observer;

use crate::{lock, log};

#[pyclass(frozen, module = "tournoi._native")]
#[derive(Default)]
pub struct ProgressObserver {
    /// The tasks that have begun, with the innermost last.
    tasks: Mutex<Vec<Task>>,
    /// The steps of the innermost task.
    done: AtomicU64,
    is_cancelled: AtomicBool,
}

struct Task {
    name: String,
    total: Option<u64>,
    /// The steps that the enclosing task had done when this one began.
    outer_done: u64,
}

#[pymethods]
impl ProgressObserver {
    #[new]
    fn new() -> Self {
        log::listen();
        Self::default()
    }

    fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// What is being done, the steps so far, and their total if that is known.
    fn progress(&self) -> Option<(String, u64, Option<u64>)> {
        lock(&self.tasks)
            .last()
            .map(|task| (task.name.clone(), self.done.load(Relaxed), task.total))
    }

    fn take_messages(&self) -> Vec<(bool, String)> {
        log::take()
    }
}

impl Observer for ProgressObserver {
    fn begin(&self, task: &str, total: Option<u64>) {
        lock(&self.tasks).push(Task {
            name: task.into(),
            total,
            outer_done: self.done.swap(0, Relaxed),
        });
    }

    fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
    }

    fn end(&self) {
        if let Some(task) = lock(&self.tasks).pop() {
            self.done.store(task.outer_done, Relaxed);
        }
    }

    fn note(&self, text: &str) {
        log::add(false, text);
    }

    fn warn(&self, text: &str) {
        log::add(true, text);
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}
