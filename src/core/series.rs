//! What an agent learns of the series that it plays in.

use std::fmt;

/// All that an agent is told before a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Briefing<'a> {
    /// The agent's seat in this game, from 0.
    pub seat: usize,
    /// The game's place in the series, from 1.
    pub game: u64,
    /// The length of the series.
    pub games: u64,
    /// Who is at each seat. A player keeps its id through the series, and the id says nothing else.
    pub ids: &'a [usize],
    /// Whether `match.series` is above 1, so that nothing may be carried over from another series.
    pub has_series: bool,
    /// Whether the game is only a [trial](crate::Slot::request_trial), which counts for nothing.
    pub is_trial: bool,
    /// Whether the run began before hand-ins ran in their own folders.
    pub(crate) bots_run_in_config_folder: bool,
}

impl<'a> Briefing<'a> {
    /// A briefing to give to an agent, in a test or from another agent.
    pub fn new(seat: usize, game: u64, games: u64, ids: &'a [usize]) -> Self {
        let has_series = games > 1;
        Self {
            seat,
            game,
            games,
            ids,
            has_series,
            is_trial: false,
            bots_run_in_config_folder: false,
        }
    }
}

/// Tells one player's series from all others of its run. It displays as a name for a file, such as
/// `game-101-player-2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeriesLabel {
    /// The number of the series' first game in the run.
    pub first_game: u64,
    /// The player's [id](Briefing::ids).
    pub id: usize,
}

impl fmt::Display for SeriesLabel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "game-{}-player-{}", self.first_game, self.id)
    }
}
