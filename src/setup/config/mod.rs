//! Reads a config, and checks all of it before any game is played.

mod agent_list;
pub(super) mod agent_table;
mod broken_agent;
mod each;
mod extra_agents;
pub(super) mod extras;
mod hand_ins;
mod limits;
mod opening_book;
mod overrides;
pub(super) mod prepare;
mod sections;
mod source;
mod sweep;
pub(super) mod tune_table;
mod tuning_round;

pub(crate) use limits::check_plan;
pub use source::Config;
pub(crate) use sweep::set_key;
pub(crate) use tune_table::{EXAMPLE as EXAMPLE_RANGE, TuneRange, TuneTable};
pub(crate) use tuning_round::TuningRound;
