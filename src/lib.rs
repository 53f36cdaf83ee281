//! Game-playing agents meet, and you learn quickly and rightly how good each one is.
//!
//! - To add an agent, implement [`Agent`] and [`AgentSpec`].
//! - To add a game, implement [`Game`] and [`GameSpec`].
//! - Call [`main`] from your own `main` to get the whole command line with your types in it.
//! - Or build a [`Tournament`] in code. The [`ops`] do all that the command line does, a
//!   [`StoredRun`] reads a run folder, and a [`Session`] plays one game a step at a time.

// Some helpers serve only the web app.
#![cfg_attr(not(feature = "web"), allow(dead_code, unused_imports))]

#[path = "../agents/mod.rs"]
mod agents;
mod cli;
pub mod conformance;
mod core;
pub mod games;
mod learn;
pub mod ops;
mod play;
mod report;
mod runs;
mod setup;
mod solve;
mod spec;
mod stats;
mod util;
#[cfg(feature = "web")]
mod web;

pub use crate::cli::{main, main_with};
pub use crate::core::agent::{Agent, Candidate, Factory, Fault, MoveTime, Reasoning, Turn};
pub use crate::core::encoding::Encoding;
pub use crate::core::erased::{AnyGame, AnyMove, AnyState, AnyView};
pub use crate::core::features::{Decision, Features};
pub use crate::core::game::Game;
pub use crate::core::payoffs::PayoffRange;
pub use crate::core::presentation::Presentation;
pub use crate::core::rng::Rng;
pub use crate::core::series::{Briefing, SeriesLabel};
pub use crate::core::solution::{Account, BestResponse, Effort, Exam, Solution, Solver};
pub use crate::core::value::{ExactValue, KnownWin};
pub use crate::learn::{Criterion, ModelKind, TrainSettings, Validation};
pub use crate::play::batch::Batch;
pub use crate::play::game_record::GameRecord;
pub use crate::play::plan::{Format, Seats, Sprt};
pub use crate::play::record::Forfeit;
pub use crate::play::session::{Session, read_move};
pub use crate::runs::{PlayedMove, StoredRun};
pub use crate::setup::builder::TournamentBuilder;
pub use crate::setup::config::Config;
pub use crate::setup::rules::{GameSpec, Rules, build_agent};
pub use crate::setup::tournament::Tournament;
pub use crate::spec::{AgentSpec, GenericSpec, Slot};
pub use crate::stats::{
    BestPoint, CurveStep, Gap, PointSummary, SprtReport, Standing, Summary, Verdict,
};
pub use crate::util::error::{Error, ErrorKind, SpecError};
pub use crate::util::observer::{Canceller, Observer, Quiet};

/// What the Python package needs beyond the API. It changes with that package.
#[doc(hidden)]
pub mod binding {
    pub use crate::core::erased::{erase_view, typed_view};
    pub use crate::core::game::validate;
    pub use crate::core::outcome::best_paid;
    pub use crate::core::referee::{guard_rules, stop_game};
    pub use crate::setup::loaded::Loaded;
    pub use crate::spec::Params;
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../tests/data/docs-0.1/library.md")]
struct LibraryPageOfLastRelease;
