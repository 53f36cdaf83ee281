//! The operations behind the command line, one for each command.
//!
//! An operation prints nothing. Long operations take an [`Observer`](crate::Observer), which is
//! told of their progress and may cancel them. A result displays as the command prints it, and
//! serializes as its `--json` does.

mod agent_stats;
mod analyze;
#[cfg(feature = "web")]
pub(crate) mod annotations;
mod blunders;
mod check;
pub(crate) mod coaching;
mod collect;
mod copy;
mod executor;
mod feedback;
mod forfeit_warnings;
mod game_review;
mod games;
mod generate;
mod grade;
mod list;
mod marks;
mod mistakes;
mod rate;
mod replay;
mod report;
mod result_sink;
mod run;
#[cfg(feature = "web")]
pub(crate) mod run_tail;
mod scene;
mod solve;
mod train;
mod trial;
mod tune;
mod watched;

pub use crate::report::html::Chart;
pub use crate::report::review::{Balance, ForfeitGroup, Placing, Review};
pub use crate::runs::{AgentTimes, Incident, SlowMove};
pub use analyze::{Analysis, Analyze, Choice};
pub use blunders::Blunders;
pub use check::{Check, Checked};
pub use collect::{Collect, Collected, Status, Student};
pub use copy::copy;
pub use feedback::Feedback;
pub use game_review::{GameReview, ReviewedMove};
pub use games::{FoundGame, GamePage, GameResult, Games};
pub use generate::{Generate, Generated};
pub use grade::{AgentGrade, Grade, Grades};
pub use list::{Bundled, Catalogue, Key, TypeInfo, agents_for, list};
pub use marks::{Mark, Marked, Marks};
pub use mistakes::{AgentMistakes, CostlyPosition, FindMistakes, Mistakes};
pub use rate::{Rate, Ratings};
pub use replay::Replay;
pub(crate) use report::RunOutput;
pub use report::{Report, charts};
pub use run::Run;
pub use scene::Scene;
pub use solve::Solve;
pub use train::{ModelInfo, Train, Training, inspect};
pub use trial::Trial;
pub use tune::{Tune, Tuning};
