//! The agents that have been entered for a game, and those that play one series.

use smallvec::SmallVec;
use tracing::{info, info_span};

use super::plan::Edition;
use super::record::{Fixture, Record};
use super::runner::{self, GameOptions, SeatedAgent};
use crate::core::agent::{Agent, Factory, Fault};
use crate::core::game::Game;
use crate::core::referee::{PerSeat, guard_rules, release};
use crate::core::series::{Briefing, SeriesLabel};

/// A game with the factories of its agents, whatever the game's type.
pub(crate) trait Lineup: Send + Sync {
    fn begin_series(&self) -> Box<dyn SeriesAgents + '_>;
}

/// The agents of one series. The only errors are the faults that end a whole run.
pub(crate) trait SeriesAgents {
    fn play(&mut self, fixture: Fixture, options: &mut GameOptions) -> Result<Record, Fault>;
    fn end(&mut self, first_game: u64) -> Result<(), Fault>;
}

pub(crate) struct TypedLineup<G: Game> {
    pub game: G,
    /// The factory of each agent, by its place in the config.
    pub factories: Vec<Factory<G>>,
}

impl<G: Game> Lineup for TypedLineup<G> {
    fn begin_series(&self) -> Box<dyn SeriesAgents + '_> {
        Box::new(TypedSeriesAgents { lineup: self, players: PerSeat::new() })
    }
}

struct TypedSeriesAgents<'a, G: Game> {
    lineup: &'a TypedLineup<G>,
    /// The players in the order in which they first sat down. A player's id is its place, from 1.
    players: PerSeat<Player<G>>,
}

/// One instance of an agent. An agent that holds several seats is several players.
struct Player<G: Game> {
    /// The agent's place in the config.
    entry: usize,
    /// The instance is absent during a game, and after a forfeit, which may have left it in any state.
    agent: Option<Box<dyn Agent<G>>>,
}

impl<G: Game> TypedSeriesAgents<'_, G> {
    /// The id of the player at each seat.
    fn assign_ids(&mut self, fixture: &Fixture) -> PerSeat<usize> {
        let mut ids = PerSeat::new();
        for &entry in &fixture.seats {
            let is_free = |id: &usize| self.players[id - 1].entry == entry && !ids.contains(id);
            let known = (1..=self.players.len()).find(is_free);
            if known.is_none() {
                self.players.push(Player { entry, agent: None });
            }
            ids.push(known.unwrap_or(self.players.len()));
        }
        ids
    }

    fn take_agent(&mut self, id: usize) -> Box<dyn Agent<G>> {
        let Player { entry, agent } = &mut self.players[id - 1];
        agent.take().unwrap_or_else(|| self.lineup.factories[*entry].make())
    }
}

impl<G: Game> SeriesAgents for TypedSeriesAgents<'_, G> {
    fn play(&mut self, fixture: Fixture, options: &mut GameOptions) -> Result<Record, Fault> {
        let _span = info_span!("game", number = fixture.id.number).entered();
        let names = options.agents;
        info!(seats = ?fixture.names(names), "start");
        let ids = self.assign_ids(&fixture);
        let place = u64::from(fixture.id.place) + 1;
        let mut seats = SmallVec::<[_; 4]>::new();
        for (seat, &id) in ids.iter().enumerate() {
            let briefing = Briefing {
                has_series: fixture.has_series,
                is_trial: options.is_trial,
                bots_run_in_config_folder: fixture.edition < Edition::Third,
                ..Briefing::new(seat, place, place + u64::from(fixture.id.rest), &ids)
            };
            seats.push(SeatedAgent::new(self.take_agent(id), briefing, fixture.seat_seeds[seat]));
        }
        let record =
            guard_rules(|| runner::play(&self.lineup.game, fixture, &mut seats, options))??;
        for (seat, seated) in seats.drain(..).enumerate() {
            if record.forfeit.as_ref().is_none_or(|forfeit| forfeit.seat != seat) {
                self.players[ids[seat] - 1].agent = Some(seated.agent);
            }
        }
        info!(
            payoffs = ?record.outcome.payoffs,
            length = record.length,
            verdict = record.verdict(&record.fixture.names(names)),
            "result"
        );
        Ok(record)
    }

    fn end(&mut self, first_game: u64) -> Result<(), Fault> {
        for (player, id) in self.players.iter_mut().zip(1..) {
            if let Some(agent) = &mut player.agent {
                release(&mut **agent, SeriesLabel { first_game, id })?;
            }
        }
        Ok(())
    }
}
