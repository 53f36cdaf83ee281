//! Python values as JSON.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde_json::{Map, Number, Value};

/// The JSON readers of bots have limits of about this size.
const MAX_DEPTH: usize = 100;

/// What may stand in a value besides the types of JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Allowed {
    /// Arrays and dataclasses, as in a view.
    Data,
    /// Also sets and other objects, as in a state that is its own view.
    Objects,
}

pub fn to_json(value: &Bound<PyAny>, allowed: Allowed) -> PyResult<Value> {
    convert(value, allowed, 0)
}

fn convert(value: &Bound<PyAny>, allowed: Allowed, depth: usize) -> PyResult<Value> {
    let inner = |item: &Bound<PyAny>| convert(item, allowed, depth + 1);
    if depth > MAX_DEPTH {
        Err(PyTypeError::new_err(format!(
            "it refers back to itself, or is nested more than {MAX_DEPTH} deep"
        )))
    } else if value.is_none() {
        Ok(Value::Null)
    } else if let Ok(truth) = value.cast::<PyBool>() {
        Ok(truth.is_true().into())
    } else if value.is_instance_of::<PyInt>() {
        // JSON has no safe way to write a larger number, such as a large bitboard.
        let number = value
            .extract::<i64>()
            .map(Value::from)
            .or_else(|_| value.extract::<u64>().map(Value::from));
        number.or_else(|_| Ok(value.str()?.to_cow()?.into()))
    } else if let Ok(text) = value.cast::<PyString>() {
        Ok(text.to_cow()?.into())
    } else if let Ok(number) = value.cast::<PyFloat>() {
        // JSON has no infinity.
        Ok(Number::from_f64(number.value()).map_or_else(|| value.to_string().into(), Value::Number))
    } else if allowed == Allowed::Objects && is_container_with_attributes(value) {
        // Its JSON would lack the attributes, so different states would count as one.
        Err(PyTypeError::new_err("it is a list or a dictionary with attributes; use a plain class"))
    } else if is_named_tuple(value) {
        inner(&value.call_method0(intern!(value.py(), "_asdict"))?)
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        value.try_iter()?.map(|item| inner(&item?)).collect()
    } else if let Ok(dict) = value.cast::<PyDict>() {
        let mut map = Map::new();
        for (key, item) in dict.iter().collect::<Vec<_>>() {
            map.insert(key_text(inner(&key)?, allowed)?, inner(&item)?);
        }
        Ok(map.into())
    } else {
        let simplify = value.py().import("tournoi._views")?.getattr("simplify")?;
        inner(&simplify.call1((value, allowed == Allowed::Objects))?)
    }
}

fn is_container_with_attributes(value: &Bound<PyAny>) -> bool {
    let is_subclass = value.is_instance_of::<PyList>() && !value.is_exact_instance_of::<PyList>()
        || value.is_instance_of::<PyDict>() && !value.is_exact_instance_of::<PyDict>();
    let attributes = || value.getattr(intern!(value.py(), "__dict__"));
    is_subclass && attributes().is_ok_and(|own| !own.is(value) && own.len().is_ok_and(|n| n > 0))
}

fn is_named_tuple(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyTuple>()
        && !value.is_exact_instance_of::<PyTuple>()
        && value.hasattr(intern!(value.py(), "_asdict")).unwrap_or(false)
}

fn key_text(key: Value, allowed: Allowed) -> PyResult<String> {
    match key {
        Value::String(text) => Ok(text),
        Value::Array(_) | Value::Object(_) if allowed == Allowed::Data => {
            Err(PyTypeError::new_err(format!(
                "it has the key {key}, where a key is a string or a number"
            )))
        }
        _ => Ok(key.to_string()),
    }
}
