//! Run folders: a manifest, and a line for each game in schedule order.
//!
//! The lines are always the start of the folder's share of the schedule, so resuming is a matter
//! of counting them, and joining shards of taking turns among them.

mod changes;
mod claim;
mod games;
mod manifest;
mod shards;
mod stored_run;

pub(crate) use claim::Claim;
pub(crate) use games::{Reader, Writer};
pub(crate) use manifest::Manifest;
pub use stored_run::StoredRun;
