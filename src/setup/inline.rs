//! Games and agents as the command line writes them: `type` or `type:key=value,key=value`.

use toml::{Table, Value};

use super::problem::Problem;
use crate::util::error::Error;
use crate::util::text::excerpt;

/// The table that `text` stands for.
pub(crate) fn table(text: &str) -> Result<Table, Error> {
    let (kind, keys) = text.split_once(':').unwrap_or((text, ""));
    let mut table = Table::from_iter([("type".into(), kind.trim().into())]);
    for pair in split_pairs(keys).filter(|pair| !pair.trim().is_empty()) {
        let wrong = |what| Problem::here(format!("`{}` {what}", excerpt(pair))).typed_as(text);
        let (key, value) =
            pair.split_once('=').ok_or_else(|| wrong("is not of the form key=value"))?;
        if table.insert(key.trim().into(), self::value(value)).is_some() {
            return Err(wrong("sets a key a second time"));
        }
    }
    Ok(table)
}

/// Whatever is not a TOML value is text, so paths and positions need no quotes.
pub(crate) fn value(text: &str) -> Value {
    text.trim().parse().unwrap_or_else(|_| text.trim().into())
}

/// Splits at the commas that are outside lists and quotes.
fn split_pairs(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let mut quoted = false;
    text.split(move |c| {
        match c {
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0 && !quoted
    })
}
