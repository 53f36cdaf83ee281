//! Plays a bot against a random agent, to test whether the bot works well enough for a run.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

use super::forfeit_warnings::describe;
use crate::agents::BASELINE;
use crate::core::agent::MoveTime;
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::play::plan::{Edition, Plan};
use crate::play::record::{Fixture, Forfeit, GameId};
use crate::play::runner::GameOptions;
use crate::play::timing::SeatTime;
use crate::setup::registry::bundled_name;
use crate::setup::tournament::PointSetup;
use crate::util::error::Error;
use crate::util::files;
use crate::util::observer::{Observer, Task};
use crate::util::text::{count, milliseconds, printable};

/// How a bot did against random play.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// The bot's name.
    pub agent: String,
    /// The reason why the bot failed, if it did.
    pub forfeit: Option<Forfeit>,
    /// The number of games that the bot finished.
    pub games: u32,
    /// The bot's slowest move, with its time limits and its slowest start.
    #[serde(skip)]
    slowest: MoveTime,
    /// The most time that the bot spent on one game.
    #[serde(skip)]
    slowest_game: Duration,
    /// A checksum of the moves of all games.
    #[serde(skip)]
    moves: String,
}

impl Trial {
    pub(super) fn play(
        plan: &Plan,
        setup: &PointSetup,
        bot: usize,
        games: u32,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let name = &plan.agents[bot];
        let opponent = setup.rules.factory(&bundled_name(BASELINE), observer)?;
        let lineup = setup.rules.lineup(&[setup.entries[bot].factory.clone(), opponent]);
        let names = [name.clone(), BASELINE.into()];
        let players = setup.rules.game.players();
        let series = plan.settings.series as u32;
        let task =
            Task::begin(observer, &format!("trying {}", printable(name)), Some(games.into()));
        let mut trial = Self {
            agent: name.clone(),
            forfeit: None,
            games: 0,
            slowest: MoveTime::default(),
            slowest_game: Duration::ZERO,
            moves: String::new(),
        };
        let mut agents = lineup.begin_series();
        let mut seeds = Rng::new(0);
        for game in 0..games {
            let place = game % series;
            if place == 0 {
                agents = lineup.begin_series();
            }
            let own_seat = game as usize % players;
            let fixture = Fixture {
                id: GameId { place, rest: series - 1 - place, ..GameId::default() },
                seats: (0..players).map(|seat| usize::from(seat != own_seat)).collect(),
                seat_seeds: (0..players).map(|_| seeds.bits()).collect(),
                chance_seed: seeds.bits(),
                opening: None,
                opening_moves: 0,
                has_series: series > 1,
                edition: Edition::default(),
                payoff_range: PayoffRange::of(&setup.rules.game),
            };
            let mut options = GameOptions {
                moves_kept: usize::MAX,
                is_timed: true,
                is_trial: true,
                ..GameOptions::new(&names, observer)
            };
            let record = agents.play(fixture, &mut options)?;
            trial.moves =
                files::checksum((trial.moves + &record.moves.iter().join(" ")).as_bytes());
            if let Some(forfeit) = record.forfeit {
                return Ok(Self { forfeit: Some(*forfeit), ..trial });
            }
            trial.add(record.times[own_seat]);
            task.advance(1)?;
        }
        Ok(trial)
    }

    fn add(&mut self, time: SeatTime) {
        let startup = self.slowest.startup.max(time.startup);
        let slowest = std::cmp::max_by_key(self.slowest, time.slowest, |mv| mv.thinking);
        self.slowest = MoveTime { startup, ..slowest };
        self.slowest_game = self.slowest_game.max(time.clock.time);
        self.games += 1;
    }
}

/// Has each agent in this process play trial games, whose moves show later whether it has changed.
pub(super) fn add_evidence_of_play(
    plan: &mut Plan,
    setup: &PointSetup,
    observer: &dyn Observer,
) -> Result<(), Error> {
    const GAMES: u32 = 20;
    for agent in setup.entries.iter().positions(|entry| entry.info.is_replayed()) {
        let moves = Trial::play(plan, setup, agent, GAMES, observer)?.moves;
        Arc::make_mut(&mut plan.points[0].agents[agent]).evidence.get_or_insert_default().play =
            Some(moves);
    }
    Ok(())
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(forfeit) = &self.forfeit {
            return f.write_str(&printable(&describe(&self.agent, forfeit)));
        }
        let MoveTime { thinking, startup, move_limit, game_limit } = self.slowest;
        write!(f, "{} finished a trial game. ", printable(&self.agent))?;
        let games = count(self.games.into(), "game");
        write!(f, "In {games}: slowest move {}", time_and_limit(thinking, move_limit))?;
        if game_limit.is_some() {
            write!(f, ", slowest game {}", time_and_limit(self.slowest_game, game_limit))?;
        }
        match startup {
            Some(startup) => write!(f, ", start-up {}.", milliseconds(startup)),
            None => f.write_str("."),
        }
    }
}

fn time_and_limit(time: Duration, limit: Option<Duration>) -> String {
    match limit {
        Some(limit) => {
            let share = 100.0 * time.div_duration_f64(limit);
            format!("{} of {} ms ({share:.0}%)", milliseconds(time), limit.as_millis())
        }
        None => milliseconds(time),
    }
}
