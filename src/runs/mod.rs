//! Run folders: a manifest, and a line for each game in schedule order.
//!
//! The lines are always the start of the folder's share of the schedule, so resuming is a matter
//! of counting them, and joining shards of taking turns among them.

mod changes;
mod games;
mod join;
mod manifest;

pub(crate) use games::{GAMES, Reader, Writer};
pub(crate) use join::Joined;
pub(crate) use manifest::{MANIFEST, Manifest};
