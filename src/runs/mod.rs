//! Run folders: a manifest, and a line for each game in schedule order.
//!
//! The lines are always a prefix of the folder's share of the schedule. So a run resumes by
//! counting the lines, and shards are joined by reading from each folder in turn.

mod changes;
mod claim;
mod cursor;
mod games;
mod journal;
mod manifest;
mod played_moves;
mod reader;
mod redo;
mod refusal;
mod shards;
mod shelf;
mod stored_run;
mod times;
mod tuning;

pub(crate) use claim::{Claim, Request};
pub(crate) use games::Writer;
pub use journal::Incident;
pub(crate) use journal::Journal;
pub(crate) use manifest::Manifest;
pub use played_moves::PlayedMove;
pub(crate) use reader::Reader;
pub(crate) use redo::Redo;
pub(crate) use shelf::{FEEDBACK, current};
pub use stored_run::StoredRun;
pub(crate) use times::Times;
pub use times::{AgentTimes, SlowMove};
pub(crate) use tuning::{Confirmation, Notebook, TuningFolder};
