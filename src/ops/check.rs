//! Tries out a tournament without playing it.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use super::forfeits::describe;
use crate::agents::BASELINE;
use crate::core::game::Game;
use crate::play::plan::Edition;
use crate::play::record::{Fixture, Forfeit, GameId};
use crate::play::runner::Notes;
use crate::play::schedule::Schedule;
use crate::setup::registry::bundled_name;
use crate::setup::tournament::{Tournament, Venue};
use crate::util::error::Error;
use crate::util::observer::{Observer, Task};
use crate::util::text::{count, printable};

/// How large a tournament is, and how its bots did in their trials.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The games that it would play.
    pub games: u64,
    /// Whether an SPRT may stop it sooner.
    pub may_stop_early: bool,
    /// The number of agents.
    pub agents: usize,
    /// The number of tables, at all points together.
    pub tables: usize,
    /// The number of points in the sweep.
    pub points: usize,
    /// One for each agent that [asks for it](crate::Slot::request_trial), and each set of its keys.
    pub trials: Vec<Trial>,
}

/// How a bot did against random play.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// Its name.
    pub agent: String,
    /// Why it failed, if it did.
    pub forfeit: Option<Forfeit>,
}

/// `tournoi check`: counts a tournament's games, and gives each bot a trial.
///
/// ```
/// use tournoi::{Quiet, Tournament, ops};
///
/// let tournament = Tournament::builder().game("bobail").agent("a", "mcts").games(30).build()?;
/// assert_eq!(ops::check(&tournament, &Quiet)?.games, 30);
/// # Ok::<(), tournoi::Error>(())
/// ```
///
/// # Errors
/// When a trial cannot be played. A bot that fails one is no error.
pub fn check(tournament: &Tournament, observer: &dyn Observer) -> Result<Checked, Error> {
    let plan = &tournament.plan;
    let mut tried = BTreeSet::new();
    let mut trials = Vec::new();
    for (point, venue) in plan.points.iter().zip(&tournament.venues) {
        for (bot, name) in plan.agents.iter().enumerate() {
            if venue.entries[bot].traits.wants_trial
                && tried.insert((bot, point.agents[bot].spec.to_string()))
            {
                trials.push(Trial {
                    agent: name.clone(),
                    forfeit: try_out(venue, bot, name, observer)?,
                });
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
        trials,
    })
}

fn try_out(
    venue: &Venue,
    bot: usize,
    name: &str,
    observer: &dyn Observer,
) -> Result<Option<Forfeit>, Error> {
    let opponent = venue.rules.offer(&bundled_name(BASELINE), observer)?;
    let lineup = venue.rules.lineup(&[venue.entries[bot].offer.clone(), opponent]);
    let names = [name.into(), BASELINE.into()];
    let players = venue.rules.game.players();
    let fixture = Fixture {
        id: GameId { number: 0, table: 0, ordinal: 0, index: 0 },
        seats: (0..players).map(|seat| usize::from(seat > 0)).collect(),
        seat_seeds: (1..=players as u64).collect(),
        chance_seed: 0,
        opening_moves: 0,
        edition: Edition::default(),
    };
    let _task = Task::begin(observer, &format!("trying {}", printable(name)), None);
    // The second game shows whether it survives the end of the first.
    for _ in 0..2 {
        let notes = Notes {
            agents: &names,
            moves: 0,
            time: false,
            log_secrets: true,
            watcher: None,
            observer,
        };
        if let Some(forfeit) = lineup.play(fixture.clone(), notes)?.forfeit {
            return Ok(Some(*forfeit));
        }
    }
    Ok(None)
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

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.forfeit {
            Some(forfeit) => f.write_str(&printable(&describe(&self.agent, forfeit))),
            None => write!(f, "{} finished a trial game.", self.agent),
        }
    }
}
