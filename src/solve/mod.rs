//! Exact solutions of the bundled games.

pub(crate) mod bobail;
pub(crate) mod three_pebbles;
