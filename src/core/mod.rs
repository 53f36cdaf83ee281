//! The traits for games and agents, a game's optional abilities, and their erased forms.

pub(crate) mod agent;
pub(crate) mod encoding;
pub(crate) mod erased;
pub(crate) mod evidence;
pub(crate) mod features;
pub(crate) mod game;
pub(crate) mod outcome;
pub(crate) mod payoffs;
pub(crate) mod presentation;
pub(crate) mod referee;
pub(crate) mod rng;
mod script;
pub(crate) mod series;
pub(crate) mod solution;
pub(crate) mod value;
