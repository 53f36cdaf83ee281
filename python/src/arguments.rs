//! Reads the arguments of the methods that users call directly.

use pyo3::prelude::*;

use crate::error::wrong_input;

fn refuse<T>(expected: &str, value: &Bound<PyAny>) -> PyResult<T> {
    Err(wrong_input(format!("expected {expected}, not {}", value.repr()?)))
}

pub fn seed(value: &Bound<PyAny>) -> PyResult<Option<u64>> {
    value.extract().or_else(|_| refuse("a seed from 0 to 2**64 - 1", value))
}

pub fn whole(value: &Bound<PyAny>) -> PyResult<i64> {
    value.extract().or_else(|_| refuse("a whole number", value))
}

pub fn number(value: &Bound<PyAny>) -> PyResult<f64> {
    value.extract().or_else(|_| refuse("a number", value))
}

pub fn text(value: &Bound<PyAny>) -> PyResult<String> {
    value.extract().or_else(|_| refuse("a string", value))
}

pub fn items<'py>(value: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    value.try_iter().or_else(|_| refuse("a list", value))?.collect()
}
