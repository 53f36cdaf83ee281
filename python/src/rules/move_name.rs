//! The moves of Python games. Each string is kept once and for good, so that a move is `Copy`.

use std::fmt;
use std::hash::{Hash, Hasher};

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString};

/// The [`Entry`] of every string that has been a move.
static KNOWN: PyOnceLock<Py<PyDict>> = PyOnceLock::new();

#[derive(Clone, Copy)]
pub struct MoveName(&'static Name);

struct Name {
    text: String,
    object: Py<PyString>,
}

#[pyclass(frozen)]
struct Entry(MoveName);

impl MoveName {
    pub fn of(object: &Bound<PyAny>) -> PyResult<Self> {
        let Ok(string) = object.cast::<PyString>() else {
            return Err(PyTypeError::new_err(format!(
                "a move is a string, not {}",
                object.repr()?
            )));
        };
        let py = object.py();
        let known = KNOWN.get_or_init(py, || PyDict::new(py).unbind()).bind(py);
        if let Some(entry) = known.get_item(string)? {
            return Ok(entry.cast::<Entry>()?.get().0);
        }
        let text = string.to_cow()?.into_owned();
        if text.is_empty() || text.trim() != text || text.contains(char::is_control) {
            let why = format!("a move is one line without space at its ends, not {text:?}");
            return Err(PyValueError::new_err(why));
        }
        let object = PyString::new(py, &text).unbind();
        let name = Self(Box::leak(Box::new(Name { text, object })));
        // Another thread may have added the same string meanwhile.
        let entry = known.call_method1("setdefault", (&name.0.object, Entry(name)))?;
        Ok(entry.cast::<Entry>()?.get().0)
    }

    pub fn object(self) -> &'static Py<PyString> {
        &self.0.object
    }
}

impl PartialEq for MoveName {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for MoveName {}

impl Hash for MoveName {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.text.hash(hasher);
    }
}

impl fmt::Debug for MoveName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.0.text, f)
    }
}

impl fmt::Display for MoveName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0.text)
    }
}
