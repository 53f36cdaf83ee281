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

/// Like [`table`], where `nim.py:sticks=9` also stands for the game in that file, with its keys.
pub(crate) fn game_table(text: &str) -> Result<Table, Error> {
    let Some((file, keys)) = python_file(text) else { return table(text) };
    let mut params = table(&format!("python:{keys}"))?;
    let mut game =
        Table::from_iter(["type", "class"].iter().filter_map(|key| params.remove_entry(*key)));
    game.extend([("file".into(), file.into()), ("params".into(), params.into())]);
    Ok(game)
}

/// The file and the keys, if `text` begins with the path of a Python file.
pub(crate) fn python_file(text: &str) -> Option<(&str, &str)> {
    let ends = text.match_indices(':').map(|(place, _)| place).chain([text.len()]);
    let mut parts = ends.map(|end| (&text[..end], text.get(end + 1..).unwrap_or_default()));
    parts.find(|(file, _)| file.to_lowercase().ends_with(".py") && !file.contains('='))
}

/// Whatever is not a TOML value is text, so paths and positions need no quotes.
pub(crate) fn value(text: &str) -> Value {
    text.trim().parse().unwrap_or_else(|_| text.trim().into())
}

/// Splits at the commas that are outside brackets and quotes.
fn split_pairs(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let mut quoted = false;
    text.split(move |c| {
        match c {
            '"' => quoted = !quoted,
            '[' | '{' | '(' if !quoted => depth += 1,
            ']' | '}' | ')' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0 && !quoted
    })
}
