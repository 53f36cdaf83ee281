//! Reads a TOML table into a type, and knows which key any error is about.

use std::cell::Cell;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use toml::{Table, Value};

use super::Problem;
use crate::util::text::{excerpt, suggest};

/// Deserializes `table`. typetag buffers whatever precedes `type`, which would lose the key that
/// an error belongs to, so `type` goes first.
fn deserialize<T: DeserializeOwned>(table: &Table) -> Result<T, (Option<&str>, String)> {
    let current = Cell::new(None);
    let mut entries = table.iter().sorted_by_key(|(key, _)| *key != "type");
    let tracked = std::iter::from_fn(|| {
        let entry = entries.next();
        current.set(entry.map(|(key, _)| key.as_str()));
        entry.map(|(key, value)| (Value::String(key.clone()), value.clone()))
    });
    T::deserialize(MapDeserializer::<_, toml::de::Error>::new(tracked))
        .map_err(|why| (current.get(), why.message().trim_end().to_owned()))
}

pub(crate) fn read<T: DeserializeOwned>(table: &Table) -> Result<T, Problem> {
    deserialize(table).map_err(|(key, message)| {
        if let Some(field) = message.strip_prefix("missing field ").filter(|_| key.is_none()) {
            return missing(field.trim_matches('`'), table);
        }
        Problem {
            path: key.into_iter().map(String::from).collect(),
            message: reword(key, &message),
        }
    })
}

/// The problem of a missing key, blamed on a misspelling of it if the table has one.
pub(super) fn missing(field: &str, table: &Table) -> Problem {
    match table.keys().find(|key| is_misspelling(key, field)) {
        Some(key) => Problem::at(key, format!("unknown key `{key}`; did you mean `{field}`?")),
        None => Problem::here(format!("the key `{field}` is missing")),
    }
}

fn is_misspelling(key: &str, of: &str) -> bool {
    strsim::damerau_levenshtein(&excerpt(key).to_lowercase(), of) <= 1
}

/// Splits serde's message about an unknown name into that name and the known ones.
fn unknown_and_known<'a>(message: &'a str, start: &str) -> Option<(&'a str, Vec<&'a str>)> {
    let (unknown, known) = message
        .strip_prefix(start)?
        .rsplit_once("`, expected")
        .or_else(|| message.strip_prefix(start)?.rsplit_once("`, there are no"))?;
    Some((unknown, known.split('`').skip(1).step_by(2).collect()))
}

/// Puts serde's message in the words of someone who writes configs.
fn reword(key: Option<&str>, message: &str) -> String {
    if let Some((unknown, known)) = unknown_and_known(message, "unknown field `") {
        // An agent's `name` is taken out before its type sees the table.
        let near_name = unknown != "name" && is_misspelling(unknown, "name");
        let known = known.into_iter().chain(near_name.then_some("name"));
        return format!("unknown key `{}`; {}", excerpt(unknown), suggest(unknown, known));
    }
    if let Some((unknown, known)) = unknown_and_known(message, "unknown variant `") {
        let what = if key == Some("type") { "type" } else { "value" };
        return format!("unknown {what} `{}`; {}", excerpt(unknown), suggest(unknown, known));
    }
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message.into();
    };
    let expected = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" if found.starts_with("invalid value") => {
            "a whole number that is neither negative nor so large"
        }
        "u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "a list in square brackets",
        "a map" => "a table",
        _ if key == Some("type") || expected == "string only" => "text in quotes",
        other => other,
    };
    format!("{}, expected {expected}", excerpt(found))
}

/// A registered type, as `list` shows it.
pub(crate) struct Registered<T> {
    pub name: String,
    pub keys: Vec<String>,
    /// The spec with no key set, unless it requires one.
    pub default: Option<T>,
}

/// The types registered for a spec trait. typetag and serde tell their names only in errors.
pub(crate) fn registered<T: DeserializeOwned>() -> Vec<Registered<T>> {
    let table = |name: &str| Table::from_iter([("type".into(), name.into())]);
    let known = |table: &Table, start: &str| -> Vec<String> {
        let message = deserialize::<T>(table).err().map(|(_, message)| message).unwrap_or_default();
        let names = unknown_and_known(&message, start).map(|(_, known)| known).unwrap_or_default();
        names.into_iter().map(String::from).collect()
    };
    let describe = |name: String| {
        let mut probe = table(&name);
        let default = deserialize(&probe).ok();
        probe.insert(String::new(), 0.into());
        Registered { keys: known(&probe, "unknown field `"), name, default }
    };
    known(&table(""), "unknown variant `").into_iter().map(describe).collect()
}
