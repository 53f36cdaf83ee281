//! The agents that have been entered for a game, and those that sit down for one series.

use tracing::{info, info_span};

use super::record::{Fixture, Record};
use super::runner::{self, Notes};
use crate::core::agent::{Agent, Factory, Fault};
use crate::core::game::Game;
use crate::core::referee::{PerSeat, release};
use crate::core::series::SeriesLabel;

/// A game with its agents, whatever its type.
pub(crate) trait Lineup: Send + Sync {
    fn begin_series(&self) -> Box<dyn Party + '_>;
}

/// The players of one series. The only errors are the faults that end a whole run.
pub(crate) trait Party {
    fn play(&mut self, fixture: Fixture, notes: Notes) -> Result<Record, Fault>;
    fn end(&mut self, first_game: u64) -> Result<(), Fault>;
}

pub(crate) struct TypedLineup<G: Game> {
    pub game: G,
    /// By their places in the config.
    pub agents: Vec<Factory<G>>,
}

impl<G: Game> Lineup for TypedLineup<G> {
    fn begin_series(&self) -> Box<dyn Party + '_> {
        Box::new(TypedParty { lineup: self, members: PerSeat::new() })
    }
}

struct TypedParty<'a, G: Game> {
    lineup: &'a TypedLineup<G>,
    /// In the order in which they first sat down. A member's id is its place here, from 1.
    members: PerSeat<Member<G>>,
}

/// An agent that holds several seats is several members.
struct Member<G: Game> {
    /// Its place in the config.
    agent: usize,
    /// Absent during a game, and after a forfeit, which may have left it in any state.
    player: Option<Box<dyn Agent<G>>>,
}

impl<G: Game> TypedParty<'_, G> {
    /// The id of the member at each seat.
    fn seat(&mut self, fixture: &Fixture) -> PerSeat<usize> {
        let mut ids = PerSeat::new();
        for &agent in &fixture.seats {
            let is_free = |id: &usize| self.members[id - 1].agent == agent && !ids.contains(id);
            let known = (1..=self.members.len()).find(is_free);
            if known.is_none() {
                self.members.push(Member { agent, player: None });
            }
            ids.push(known.unwrap_or(self.members.len()));
        }
        ids
    }

    fn take_player(&mut self, id: usize) -> Box<dyn Agent<G>> {
        let Member { agent, player } = &mut self.members[id - 1];
        player.take().unwrap_or_else(|| self.lineup.agents[*agent].make())
    }
}

impl<G: Game> Party for TypedParty<'_, G> {
    fn play(&mut self, fixture: Fixture, notes: Notes) -> Result<Record, Fault> {
        let _span = info_span!("game", number = fixture.id.number).entered();
        let names = notes.agents;
        info!(seats = ?fixture.names(names), "start");
        let ids = self.seat(&fixture);
        let mut players: PerSeat<_> = ids.iter().map(|&id| self.take_player(id)).collect();
        let record = runner::play(&self.lineup.game, fixture, &mut players, &ids, notes)?;
        for (seat, player) in players.into_iter().enumerate() {
            if record.forfeit.as_ref().is_none_or(|forfeit| forfeit.seat != seat) {
                self.members[ids[seat] - 1].player = Some(player);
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
        for (member, id) in self.members.iter_mut().zip(1..) {
            if let Some(player) = &mut member.player {
                release(&mut **player, SeriesLabel { first_game, id })?;
            }
        }
        Ok(())
    }
}
