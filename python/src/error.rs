//! The library's errors as Python's.

use std::fmt::Display;

use pyo3::prelude::*;
use tournoi::binding::guard_rules;
use tournoi::{Error, ErrorKind};

pyo3::import_exception!(tournoi.errors, InputError);
pyo3::import_exception!(tournoi.errors, FileError);
pyo3::import_exception!(tournoi.errors, DataError);
pyo3::import_exception!(tournoi.errors, ConflictError);
pyo3::import_exception!(tournoi.errors, UnsupportedError);
pyo3::import_exception!(tournoi.errors, AgentError);
pyo3::import_exception!(tournoi.errors, GameError);
pyo3::import_exception!(tournoi.errors, TournoiError);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| {
            let message = error.to_string();
            match error.kind() {
                ErrorKind::Input => InputError::new_err(message),
                ErrorKind::Io => FileError::new_err(message),
                ErrorKind::Data => DataError::new_err(message),
                ErrorKind::Conflict => ConflictError::new_err(message),
                ErrorKind::Unsupported | ErrorKind::Unsolved => UnsupportedError::new_err(message),
                ErrorKind::Agent => AgentError::new_err(message),
                ErrorKind::Game => GameError::new_err(message),
                ErrorKind::Cancelled => pyo3::exceptions::PyKeyboardInterrupt::new_err(()),
                _ => TournoiError::new_err(message),
            }
        })
    }
}

/// Does `work`, and raises the error of any Python rules that it meets a mistake in.
pub fn guarded<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    guard_rules(work).map_err(Error::from).or_raise()
}

/// Like [`guarded`], without the interpreter's lock, for work that may fail by itself too.
pub fn detached<T: Send>(
    py: Python,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    guarded(|| py.detach(work))?.or_raise()
}

pub fn wrong_input(message: impl Display) -> PyErr {
    InputError::new_err(message.to_string())
}

pub fn unsupported(ability: &str) -> PyErr {
    UnsupportedError::new_err(format!("this game has no {ability}"))
}
