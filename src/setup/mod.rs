//! From a config to a tournament that is ready to play.

pub(crate) mod config;
pub(crate) mod registry;
pub(crate) mod tournament;
