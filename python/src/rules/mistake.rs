//! The error for a mistake in Python rules, which names the method and the moves that led there.

use std::cell::RefCell;
use std::fmt::Display;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use tournoi::Fault;

use super::move_name::MoveName;
use crate::history::History;

/// Of a longer game, only so many moves are shown from each end.
const SHOWN_AT_EACH_END: usize = 50;

thread_local!(static IMAGINED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// The way to a position, where `None` stands for a call of `sample`.
pub type Trail = History<Option<MoveName>>;

/// The moves between the last sample and this thread's last mistake, which a bot reports.
#[pyfunction]
pub fn last_imagined_moves() -> Vec<String> {
    IMAGINED.take()
}

/// `problem` follows the method's name, as in "returned None".
#[cold]
pub fn mistake(method: &str, trail: &Trail, problem: impl Display) -> Fault {
    let steps = trail.moves();
    let imagined = steps.rsplit(Option::is_none).next().unwrap_or_default();
    IMAGINED.set(imagined.iter().flatten().map(ToString::to_string).collect());

    let name = |step: &Option<MoveName>| step.map_or("(a sample)".into(), |mv| mv.to_string());
    let mut names: Vec<_> = steps.iter().map(name).collect();
    if let Some(skipped @ 1..) = names.len().checked_sub(2 * SHOWN_AT_EACH_END) {
        let middle = SHOWN_AT_EACH_END..SHOWN_AT_EACH_END + skipped;
        names.splice(middle, [format!("({skipped} more)")]);
    }
    let place = if names.is_empty() {
        "This was before the first move.".into()
    } else {
        format!("The moves that led there: {}", names.join(", "))
    };
    Fault::BrokenGame(format!("`{method}` {problem}\n{place}"))
}

#[cold]
pub fn raised(py: Python, method: &str, trail: &Trail, error: &PyErr) -> Fault {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        return Fault::Quit;
    }
    let frames = error.traceback(py).and_then(|frames| frames.format().ok()).unwrap_or_default();
    mistake(method, trail, format!("raised {error}\n{frames}").trim_end())
}

/// For a result that Tournoi itself has refused.
#[cold]
pub fn refused(py: Python, method: &str, trail: &Trail, what: &str, error: &PyErr) -> Fault {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        return Fault::Quit;
    }
    mistake(method, trail, format!("gave {what}: {}", error.value(py)))
}
