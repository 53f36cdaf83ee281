//! A hash of what a Python value holds, by which a change in place is noticed.

use std::hash::Hasher;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{
    PyBool, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyIterator, PyList, PyModule, PySet,
    PyString, PyTuple, PyType,
};
use rustc_hash::FxHasher;

/// A state may lead on to all states before it, or round in a circle, so only so much is read.
const MAX_DEPTH: usize = 16;
const MAX_VALUES: usize = 100_000;

static ENUM: PyOnceLock<Py<PyType>> = PyOnceLock::new();

/// Whether a value is made of tuples, numbers and strings alone. This is quicker than hashing it.
pub fn is_immutable(value: &Bound<PyAny>, depth: usize) -> bool {
    if is_atom(value) {
        return true;
    }
    let Ok(tuple) = value.cast::<PyTuple>() else { return value.is_instance_of::<PyFrozenSet>() };
    depth < MAX_DEPTH && tuple.iter_borrowed().all(|item| is_immutable(&item, depth + 1))
}

#[inline]
fn is_atom(value: &Bound<PyAny>) -> bool {
    value.is_exact_instance_of::<PyInt>()
        || value.is_exact_instance_of::<PyString>()
        || value.is_none()
        || value.is_exact_instance_of::<PyBool>()
        || value.is_exact_instance_of::<PyFloat>()
        || value.is_exact_instance_of::<PyBytes>()
}

/// `rules` is left out, since a state may refer to it, and it may keep caches.
pub fn content_hash(value: &Bound<PyAny>, rules: &Py<PyAny>) -> u64 {
    let mut hasher = ContentHasher { rules, hasher: FxHasher::default(), values: 0 };
    hasher.add(value, 0);
    hasher.hasher.finish()
}

struct ContentHasher<'a> {
    rules: &'a Py<PyAny>,
    hasher: FxHasher,
    values: usize,
}

impl ContentHasher<'_> {
    fn add(&mut self, value: &Bound<PyAny>, depth: usize) {
        self.values += 1;
        if let Ok(number) = value.cast_exact::<PyFloat>() {
            self.hasher.write_u64(number.value().to_bits());
        } else if is_atom(value) {
            self.hasher.write_isize(value.hash().unwrap_or(0));
        } else if depth < MAX_DEPTH && self.values < MAX_VALUES {
            self.hasher.write_usize(value.get_type_ptr() as usize);
            // What cannot be read counts as unchanged.
            let _ = self.add_parts(value, depth + 1);
            self.hasher.write_usize(depth);
        }
    }

    fn add_parts(&mut self, value: &Bound<PyAny>, depth: usize) -> PyResult<()> {
        if let Ok(list) = value.cast::<PyList>() {
            list.iter().for_each(|item| self.add(&item, depth));
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            tuple.iter_borrowed().for_each(|item| self.add(&item, depth));
        } else if let Ok(dict) = value.cast::<PyDict>() {
            // Reading an item may run code, which must not meet a dictionary that is being walked.
            for (key, item) in dict.iter().collect::<Vec<_>>() {
                self.add(&key, depth);
                self.add(&item, depth);
            }
        } else if value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>() {
            let mut sum = 0_u64;
            for item in value.try_iter()? {
                let outer = std::mem::take(&mut self.hasher);
                self.add(&item?, depth);
                sum = sum.wrapping_add(std::mem::replace(&mut self.hasher, outer).finish());
            }
            self.hasher.write_u64(sum);
        } else if value.is_instance(ENUM.import(value.py(), "enum", "Enum")?)? {
            self.hasher.write_usize(value.as_ptr() as usize);
        } else if !(value.is_callable()
            || value.is(self.rules)
            || value.is_instance_of::<PyModule>())
        {
            self.add_object(value, depth)?;
        }
        Ok(())
    }

    /// An object without a dictionary, such as an array, is read as `pickle` would read it.
    fn add_object(&mut self, value: &Bound<PyAny>, depth: usize) -> PyResult<()> {
        let py = value.py();
        if let Some(attributes) = value.getattr_opt(intern!(py, "__dict__"))? {
            self.add(&attributes, depth);
            return Ok(());
        }
        for part in value.call_method1(intern!(py, "__reduce_ex__"), (2,))?.try_iter()? {
            match part?.cast_into::<PyIterator>() {
                Ok(items) => items.flatten().for_each(|item| self.add(&item, depth)),
                Err(other) => self.add(&other.into_inner(), depth),
            }
        }
        Ok(())
    }
}
