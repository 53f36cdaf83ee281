//! General helpers that know nothing of games.

pub(crate) mod bundle;
pub(crate) mod csv_table;
pub(crate) mod entropy;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod frozen_json;
pub(crate) mod grid;
pub(crate) mod guard;
pub(crate) mod hand_in;
pub(crate) mod observer;
pub(crate) mod parallel;
pub(crate) mod personal_names;
pub(crate) mod temporary;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod text;
pub(crate) mod wildcards;
