//! Keeps Tournoi's own agents and solutions from a hand-in, which could pass them off as its own.

use std::path::Path;

use super::error::Error;

/// A hand-in has this variable, and in a sandbox also this file, which it cannot remove.
pub(crate) const MARKER_VARIABLE: &str = "TOURNOI_HAND_IN";
pub(crate) const MARKER_FILE: &str = "/.tournoi-hand-in";

pub(crate) fn check_is_no_hand_in() -> Result<(), Error> {
    if std::env::var_os(MARKER_VARIABLE).is_some() || Path::new(MARKER_FILE).exists() {
        return Err(Error::input(
            "a hand-in may not use bundled agents or solutions, unless the config gives it `bundled_agents = true`",
        ));
    }
    Ok(())
}
