//! From a config to a tournament that is ready to play.

pub(crate) mod builder;
pub(crate) mod class_list;
pub(crate) mod config;
mod games;
pub(crate) mod inline;
pub(crate) mod keys;
pub(crate) mod loaded;
pub(crate) mod problem;
pub(crate) mod registry;
pub(crate) mod rules;
pub(crate) mod tournament;
mod wrapping;
