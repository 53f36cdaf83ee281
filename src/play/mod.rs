//! Which games are played, and the playing of one.

pub(crate) mod batch;
pub(crate) mod game_record;
pub(crate) mod lineup;
pub(crate) mod moves;
pub(crate) mod plan;
pub(crate) mod playout;
pub(crate) mod record;
pub(crate) mod record_checker;
pub(crate) mod replay;
pub(crate) mod retirement;
pub(crate) mod runner;
pub(crate) mod schedule;
pub(crate) mod session;
mod stepper;
pub(crate) mod timing;
