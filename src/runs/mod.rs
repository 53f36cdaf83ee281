//! Run folders: a manifest, and a line for each game in schedule order.
//!
//! The lines are always a prefix of the folder's share of the schedule. So a run resumes by
//! counting the lines, and shards are joined by reading from each folder in turn.

mod changes;
mod cursor;
mod diagnostics;
mod feedback_pages;
mod folder_conflict;
mod game_checker;
mod games;
mod locked_folder;
mod manifest;
mod names;
mod packed_points;
mod played_moves;
mod reader;
mod redo;
mod redo_swap;
mod replay_check;
mod shards;
mod status;
mod stored_agents;
mod stored_run;
mod times;
mod tuning;
mod versions;

pub(crate) use changes::check_same_game;
pub(crate) use diagnostics::Diagnostics;
pub use diagnostics::Incident;
pub(crate) use feedback_pages::{FEEDBACK, page_names, pages_of};
pub(crate) use game_checker::GameChecker;
pub(crate) use games::GamesWriter;
pub(crate) use locked_folder::{FolderRequest, LockedFolder};
pub(crate) use manifest::Manifest;
pub use played_moves::PlayedMove;
pub(crate) use reader::GamesReader;
pub(crate) use redo::Redo;
pub(crate) use redo_swap::{REPLACED, current_path, is_pending_draft};
pub(crate) use status::{stamp, written};
pub use stored_run::StoredRun;
pub(crate) use times::Times;
pub use times::{AgentTimes, SlowMove};
pub(crate) use tuning::{Confirmation, TuningFolder, TuningState};
pub(crate) use versions::Version;
