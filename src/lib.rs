//! Game-playing agents meet, and you learn quickly and rightly how good each one is.
//!
//! - To add an agent, implement [`Agent`] and [`AgentSpec`].
//! - To add a game, implement [`Game`] and [`GameSpec`].
//! - Call [`main`] from your own `main` to get the whole command line with your types in it, or
//!   play a config from code with [`Tournament`].

#[path = "../agents/mod.rs"]
mod agents;
mod cli;
pub mod conformance;
mod core;
pub mod games;
mod learn;
mod play;
mod report;
mod runs;
mod setup;
mod spec;
mod stats;
mod util;

pub use crate::cli::main;
pub use crate::core::agent::{Agent, Candidate, Fault, Reasoning, Turn};
pub use crate::core::erased::{AnyGame, AnyMove, AnyState, AnyView};
pub use crate::core::features::{Decision, Features};
pub use crate::core::game::Game;
pub use crate::core::presentation::Presentation;
pub use crate::core::rng::Rng;
pub use crate::play::plan::{Format, Seats, Sprt};
pub use crate::setup::config::inline::build_agent;
pub use crate::setup::registry::{GameSpec, Rules};
pub use crate::setup::tournament::Tournament;
pub use crate::spec::{AgentSpec, Slot};
pub use crate::stats::{Gap, PointSummary, SprtReport, Standing, Summary, Verdict};
pub use crate::util::error::{Error, SpecError};
