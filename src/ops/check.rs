//! Checks a tournament without playing it.

use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::trial::Trial;
use crate::play::plan::show_spec;
use crate::play::schedule::Schedule;
use crate::setup::tournament::Tournament;
use crate::util::error::Error;
use crate::util::observer::{Observer, check_cancelled};
use crate::util::text::count;

/// The size of a tournament, and the results of its bots' trials.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The number of games that the tournament would play.
    pub games: u64,
    /// Whether an SPRT may stop the tournament sooner.
    pub may_stop_early: bool,
    /// The number of agents.
    pub agents: usize,
    /// The number of tables, at all points together.
    pub tables: usize,
    /// The number of points in the sweep.
    pub points: usize,
    /// Whether the game is written in Python, and has passed the [conformance](crate::conformance) suite.
    pub(crate) game_conforms: bool,
    /// One trial for each agent that [asks for it](crate::Slot::request_trial), and for each set of
    /// its keys.
    pub trials: Vec<Trial>,
}

/// `tournoi check`: counts a tournament's games, and gives each bot a trial.
///
/// ```
/// use tournoi::{Quiet, Tournament, ops::Check};
///
/// let tournament = Tournament::builder().game("bobail").agent("a", "mcts").games(30).build()?;
/// assert_eq!(Check::new(&tournament).games(10).execute(&Quiet)?.games, 30);
/// # Ok::<(), tournoi::Error>(())
/// ```
#[must_use]
#[doc(alias = "dry run")]
pub struct Check<'a> {
    tournament: &'a Tournament,
    games: u32,
}

impl<'a> Check<'a> {
    /// The default is two games, because the second shows whether a bot survives the end of the
    /// first.
    pub(crate) const USUAL_GAMES: u32 = 2;

    /// A check with two trial games for each bot.
    pub fn new(tournament: &'a Tournament) -> Self {
        Self { tournament, games: Self::USUAL_GAMES }
    }

    /// Gives each bot this many trial games, unless it forfeits one.
    pub fn games(self, games: u32) -> Self {
        Self { games: games.max(1), ..self }
    }

    /// Plays the trials.
    ///
    /// # Errors
    /// When the game breaks its contract, or a trial cannot be played. A bot that fails its trial is not an error.
    pub fn execute(self, observer: &dyn Observer) -> Result<Checked, Error> {
        let plan = &self.tournament.plan;
        let games = self.tournament.setups.iter().filter_map(|setup| setup.rules.loaded.as_ref());
        let mut game_conforms = false;
        for game in games.unique_by(|game| &game.version) {
            let Some(check) = &game.check else { continue };
            check_cancelled(observer)?;
            check().map_err(|why| why.during(format!("the game `{}`", show_spec(&game.table))))?;
            game_conforms = true;
        }
        let mut tried = BTreeSet::new();
        let mut trials = Vec::new();
        for (point, setup) in plan.points.iter().zip(&self.tournament.setups) {
            for bot in 0..plan.agents.len() {
                if setup.entries[bot].info.wants_trial
                    && tried.insert((bot, point.agents[bot].spec.to_string()))
                {
                    trials.push(Trial::play(plan, setup, bot, self.games, observer)?);
                }
            }
        }
        let schedule = Schedule::new(plan, &[]);
        Ok(Checked {
            games: schedule.len(),
            may_stop_early: plan.sprt.is_some(),
            agents: plan.agents.len(),
            tables: schedule.tables.len(),
            points: plan.points.len(),
            game_conforms,
            trials,
        })
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bound = if self.may_stop_early { "at most " } else { "" };
        let plural = if self.games == 1 { "" } else { "s" };
        let agents = count(self.agents as u64, "agent");
        let tables = count(self.tables as u64, "table");
        let points = count(self.points as u64, "point");
        write!(f, "{bound}{} game{plural} ({agents}, {tables}, {points})", self.games)
    }
}
