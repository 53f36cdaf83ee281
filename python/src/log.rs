//! Holds the library's notes and warnings, until Python's logger can be given them. The thread
//! that logs one must not wait for the interpreter's lock.

use std::fmt::Debug;
use std::sync::{Mutex, Once};

use pyo3::prelude::*;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Subscriber};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::prelude::*;

use crate::lock;

/// Each message, after a flag that says whether it is a warning.
static MESSAGES: Mutex<Vec<(bool, String)>> = Mutex::new(Vec::new());

struct Warnings;

impl<S: Subscriber> Layer<S> for Warnings {
    fn on_event(&self, event: &Event, _: Context<S>) {
        if event.metadata().target().starts_with("tournoi::") {
            event.record(&mut |_: &Field, message: &dyn Debug| add(true, &format!("{message:?}")));
        }
    }
}

/// Starts to hold warnings. The command line has a log of its own, which then stays.
pub fn listen() {
    static STARTED: Once = Once::new();
    let subscriber =
        || tracing_subscriber::registry().with(Warnings.with_filter(LevelFilter::WARN));
    STARTED.call_once(|| drop(subscriber().try_init()));
}

pub fn add(is_warning: bool, text: &str) {
    lock(&MESSAGES).push((is_warning, text.into()));
}

pub fn take() -> Vec<(bool, String)> {
    std::mem::take(&mut lock(&MESSAGES))
}

pub fn pass_on(py: Python) -> PyResult<()> {
    let messages = take();
    if !messages.is_empty() {
        py.import("tournoi._long_calls")?.call_method1("log_messages", (messages,))?;
    }
    Ok(())
}
