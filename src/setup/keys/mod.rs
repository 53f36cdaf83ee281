//! Reads a TOML table into a type, and knows which key any error is about.
//!
//! serde tells a deserializer what a type wants, so these deserializers need no error text to
//! word a mistake or to list a type's keys.

mod error;
mod probe;
mod table;
mod value;

use std::cell::Cell;

use serde::de::DeserializeOwned;
use toml::Table;

use super::problem::Problem;
use crate::spec::ReadSpec;
use error::KeyError;
pub(crate) use probe::{SpecKeys, probe};
use table::TableReader;

pub(crate) fn read<T: DeserializeOwned>(table: &Table) -> Result<T, Problem> {
    let key = Cell::new(None);
    T::deserialize(TableReader { table, key: &key }).map_err(|why| problem(key.get(), why))
}

/// Reads the keys of a registered type. `table` no longer has its `type`.
pub(crate) fn read_spec<T: ?Sized>(table: &Table, read: ReadSpec<T>) -> Result<Box<T>, Problem> {
    let key = Cell::new(None);
    let reader = TableReader { table, key: &key };
    read(&mut <dyn erased_serde::Deserializer>::erase(reader))
        .map_err(|why| problem(key.get(), why))
}

/// The problem of a missing key. It points to a misspelling of the key if the table has one.
pub(crate) fn missing(field: &'static str, table: &Table) -> Problem {
    let (key, error) = KeyError::Missing(field).find_misspelling(table);
    problem(key, error)
}

fn problem(key: Option<&str>, why: impl std::fmt::Display) -> Problem {
    match key {
        Some(key) => Problem::at(key, why),
        None => Problem::here(why),
    }
}
