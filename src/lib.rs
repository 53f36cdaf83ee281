//! Game-playing agents meet, and you learn quickly and rightly how good each one is.
//!
//! - To add an agent, implement [`Agent`] and [`AgentSpec`].
//! - To add a game, implement [`Game`] and [`GameSpec`].
//! - Call [`main`] from your own `main` to get the whole command line with your types in it, or
//!   play a config from code with [`Tournament`].

mod agent;
#[path = "../agents/mod.rs"]
mod agents;
mod bundle;
mod cli;
mod config;
pub mod conformance;
mod console;
mod context;
mod dataset;
mod erased;
mod error;
mod features;
mod files;
mod findings;
mod game;
pub mod games;
mod learning;
mod output;
mod parallel;
mod plan;
mod playout;
mod presentation;
mod record;
mod registry;
mod replay;
mod rng;
mod runner;
mod schedule;
mod solve;
mod spec;
mod stats;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod tournament;

pub use agent::{Agent, Candidate, Fault, Reasoning, Turn};
pub use cli::main;
pub use config::inline::build_agent;
pub use erased::{AnyGame, AnyMove, AnyState, AnyView};
pub use error::{Error, SpecError};
pub use features::{Decision, Features};
pub use game::Game;
pub use presentation::Presentation;
pub use registry::{GameSpec, Rules};
pub use rng::Rng;
pub use spec::{AgentSpec, Slot};
pub use stats::{PointSummary, Standing, Summary};
pub use tournament::Tournament;
