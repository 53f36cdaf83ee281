//! The lines that pass between Tournoi and a bot.

use serde::Serialize;
use serde_json::Value;

use super::limits::Limits;
use super::params::Params;
use crate::core::agent::Fault;
use crate::core::erased::AnyView;
use crate::util::text::excerpt;

/// Fields may be added within a version.
pub const PROTOCOL: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Message<'a> {
    Start {
        protocol: u32,
        game: &'a Value,
        params: &'a Params,
        seat: usize,
        seed: u64,
        #[serde(flatten)]
        limits: Limits,
        series: Place,
        ids: &'a [usize],
    },
    Move {
        view: &'a AnyView,
        legal: &'a [String],
        time_left_ms: u64,
        /// This is for the Python package alone.
        #[serde(skip_serializing_if = "Option::is_none")]
        packed_view: Option<String>,
    },
    End {
        payoffs: &'a [f64],
        view: Option<&'a AnyView>,
    },
}

#[derive(Clone, Copy, Serialize)]
pub struct Place {
    pub game: u64,
    pub games: u64,
}

impl Message<'_> {
    pub fn line(&self) -> Result<String, Fault> {
        let json = serde_json::to_string(self)
            .map_err(|why| Fault::Abort(format!("the view is not JSON: {why}")))?;
        Ok(json + "\n")
    }
}

/// The index of the legal move that a bot's reply names.
pub fn read_reply(line: &str, legal: &[String]) -> Result<usize, String> {
    let reply: Value = serde_json::from_str(line).unwrap_or_default();
    if let (Some(reason), Value::Null) = (reply["forfeit"].as_str(), &reply["move"]) {
        return Err(excerpt(reason));
    }
    let Some(mv) = reply["move"].as_str() else {
        let clue = if reply["move"].is_number() {
            ": a move is a string in quotes, not a number"
        } else {
            ""
        };
        return Err(format!(
            r#"answered `{}`, which is not of the form {{"move": "{}"}}{clue}"#,
            excerpt(line.trim()),
            legal[0]
        ));
    };
    legal
        .iter()
        .position(|text| text == mv)
        .ok_or_else(|| format!("played the illegal move `{}`", excerpt(mv)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::read_reply;

    proptest! {
        #![proptest_config(crate::util::testing::seeded())]

        #[test]
        fn only_a_legal_move_is_accepted(line in r#"\PC*|(\{|\}|\[|\]|"move"|:|,|"a"|"b"|"c"|1|null| )*"#) {
            let legal = ["a".to_owned(), "b".to_owned()];
            match read_reply(&line, &legal) {
                Ok(index) => prop_assert!(line.contains("move") && line.contains(&legal[index])),
                Err(why) => prop_assert!(why.len() < 1000 && !why.contains(char::is_control)),
            }
        }
    }
}
