//! Games whose code is loaded while the program runs, as the Python package does.

use std::sync::Arc;

use crate::util::error::Error;

/// The types of game that only the Python package registers.
pub(crate) const PYTHON_GAMES: [&str; 3] = ["python", "open-spiel", "pettingzoo"];

/// What is known of a game once its code has been loaded.
pub struct Loaded {
    /// The `[game]` table, with the defaults that the code has filled in.
    pub table: serde_json::Value,
    /// A checksum of the rules. A run is not resumed after it has changed.
    pub version: String,
    /// The conformance suite, for a user's game, which has no tests of its own to call it from.
    pub check: Option<Arc<dyn Fn() -> Result<(), Error> + Send + Sync>>,
}
