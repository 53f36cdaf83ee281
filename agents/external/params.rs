//! A bot's own keys, which Tournoi passes on, and can sweep and tune.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::play::plan::show_value;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Params(BTreeMap<String, Value>);

impl Params {
    /// The command with each `{KEY}` replaced by its value.
    pub fn fill_in(&self, command: &[String]) -> Vec<String> {
        command.iter().map(|word| self.fill_in_word(word)).collect()
    }

    /// Keys are replaced from left to right, so that nothing within a value is taken for a key.
    fn fill_in_word(&self, word: &str) -> String {
        let mut pieces = word.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(key, rest)| Some((self.0.get(key)?, rest))) {
                Some((value, rest)) => filled.extend([&show_value(value), rest]),
                None => filled.extend(["{", piece]),
            }
        }
        filled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_keys_in_braces_are_replaced_and_only_once() {
        let params: Params = serde_json::from_str(r#"{"a": "{b}", "b": 0.5}"#).unwrap();
        assert_eq!(params.fill_in_word("{a}={b}{c}{{b}}{"), "{b}=0.5{c}{0.5}{");
    }
}
