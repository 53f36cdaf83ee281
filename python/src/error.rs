//! The library's errors as Python's.

use std::fmt::Display;

use pyo3::prelude::*;
use tournoi::{Error, ErrorKind};

pyo3::import_exception!(tournoi.errors, InputError);
pyo3::import_exception!(tournoi.errors, FileError);
pyo3::import_exception!(tournoi.errors, DataError);
pyo3::import_exception!(tournoi.errors, ConflictError);
pyo3::import_exception!(tournoi.errors, UnsupportedError);
pyo3::import_exception!(tournoi.errors, AgentError);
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
                ErrorKind::Cancelled => pyo3::exceptions::PyKeyboardInterrupt::new_err(()),
                _ => TournoiError::new_err(message),
            }
        })
    }
}

pub fn wrong_input(message: impl Display) -> PyErr {
    InputError::new_err(message.to_string())
}

pub fn unsupported(ability: &str) -> PyErr {
    UnsupportedError::new_err(format!("this game has no {ability}"))
}
