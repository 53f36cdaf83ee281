//! Plays one game, whatever the game and whoever the agents.

use std::time::Instant;

use tracing::{Level, debug, enabled, info, info_span};

use super::moves::Moves;
use super::record::{Clock, Fixture, Forfeit, Record};
use crate::core::agent::{Agent, Factory, Fault, Turn};
use crate::core::erased::AnyMove;
use crate::core::game::{Game, moves_of};
use crate::core::presentation::narrate;
use crate::core::referee::{Outcome, PerSeat, ask, checked_moves, dismiss};
use crate::core::rng::Rng;
use crate::util::observer::Observer;

/// Is told each move as it is made, secret ones included, and may end the game.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(AnyMove) -> Result<(), Fault>;

/// What to note about a game, besides its result.
pub(crate) struct Notes<'a> {
    /// Every agent's name, by its place in the config.
    pub agents: &'a [String],
    pub moves: usize,
    pub time: bool,
    /// Whether secret moves may be logged. Not while a player can read the log.
    pub log_secrets: bool,
    pub watcher: Option<Watcher<'a>>,
    /// Cancelling ends the game before its next move, as if a person had quit.
    pub observer: &'a dyn Observer,
}

/// A game with the agents that have been entered for it, whatever its type.
pub(crate) trait Lineup: Send + Sync {
    /// Plays a fixture. The only errors are the faults that end a whole run.
    fn play(&self, fixture: Fixture, notes: Notes) -> Result<Record, Fault>;
}

pub(crate) struct TypedLineup<G: Game> {
    pub game: G,
    /// By their places in the config.
    pub agents: Vec<Factory<G>>,
}

impl<G: Game> Lineup for TypedLineup<G> {
    fn play(&self, fixture: Fixture, notes: Notes) -> Result<Record, Fault> {
        let _span = info_span!("game", number = fixture.id.number).entered();
        let names = notes.agents;
        info!(seats = ?fixture.names(names), "start");
        let mut playing = Playing::new(&self.game, fixture, notes);
        playing.play_opening()?;
        let mut seats = self.seat(&playing.fixture);
        let forfeit = playing.play_out(&mut seats)?;
        let record = playing.finish(&mut seats, forfeit)?;
        info!(
            payoffs = ?record.outcome.payoffs,
            length = record.length,
            verdict = record.verdict(&record.fixture.names(names)),
            "result"
        );
        Ok(record)
    }
}

impl<G: Game> TypedLineup<G> {
    fn seat(&self, fixture: &Fixture) -> PerSeat<Seat<G>> {
        let seat = |(&agent, &seed): (&usize, &u64)| Seat {
            agent: self.agents[agent].make(),
            rng: Rng::new(seed),
            clock: Clock::default(),
        };
        fixture.seats.iter().zip(&fixture.seat_seeds).map(seat).collect()
    }
}

struct Seat<G: Game> {
    agent: Box<dyn Agent<G>>,
    rng: Rng,
    clock: Clock,
}

/// A game in progress.
struct Playing<'a, 'n, G: Game> {
    game: &'a G,
    fixture: Fixture,
    notes: Notes<'n>,
    state: G::State,
    chance: Rng,
    played: u64,
    moves: Moves,
}

impl<'a, 'n, G: Game> Playing<'a, 'n, G> {
    fn new(game: &'a G, fixture: Fixture, notes: Notes<'n>) -> Self {
        let mut chance = Rng::new(fixture.chance_seed);
        let state = game.start(&mut chance);
        Self { game, fixture, notes, state, chance, played: 0, moves: Moves::default() }
    }

    /// Random moves, but none that ends the game: the agents must have something left to play.
    fn play_opening(&mut self) -> Result<(), Fault> {
        let mut rng = Rng::new(!self.fixture.chance_seed);
        for _ in 0..self.fixture.opening_moves {
            let mut moves = moves_of(self.game, &self.state);
            rng.shuffle(&mut moves);
            let goes_on = |&mv: &G::Move| goes_on_after(self.game, &self.state, mv, &self.chance);
            let Some(mv) = moves.into_iter().find(goes_on) else { break };
            self.advance(mv, true)?;
        }
        Ok(())
    }

    fn play_out(&mut self, seats: &mut [Seat<G>]) -> Result<Option<Box<Forfeit>>, Fault> {
        let mut buffer = Vec::new();
        while let Some(mover) = self.game.mover(&self.state) {
            if self.notes.observer.is_cancelled() {
                return Err(Fault::Quit);
            }
            let started = self.notes.time.then(Instant::now);
            let legal = checked_moves(self.game, &self.state, mover, &mut buffer)?;
            let view = self.game.view(&self.state, mover);
            let Seat { agent, rng, clock } = &mut seats[mover];
            let answer = ask(&mut **agent, Turn::new(self.game, mover, &view, legal, rng));
            if let Some(started) = started {
                clock.add(Clock { time: started.elapsed(), moves: 1 });
            }
            match answer {
                Ok(mv) => self.advance(mv, false)?,
                Err(Fault::Forfeit(text)) => return Ok(Some(Box::new(Forfeit::new(mover, &text)))),
                Err(fault) => return Err(fault),
            }
        }
        Ok(None)
    }

    fn finish(self, seats: &mut [Seat<G>], forfeit: Option<Box<Forfeit>>) -> Result<Record, Fault> {
        let Self { game, state, .. } = self;
        let (outcome, ending) = match &forfeit {
            Some(forfeit) => (self.fixture.outcome_of_forfeit(forfeit.seat), Forfeit::ENDING),
            None => (Outcome::of(game, &state)?, game.ending(&state)),
        };
        for seat in &mut *seats {
            dismiss(&mut *seat.agent, &outcome.payoffs);
        }
        let timed = if self.notes.time { &*seats } else { &[] };
        Ok(Record {
            fixture: self.fixture,
            moves: self.moves,
            outcome,
            length: game.length(&state).unwrap_or(self.played),
            ending: ending.into(),
            forfeit,
            clocks: timed.iter().map(|seat| seat.clock).collect(),
        })
    }

    #[inline(always)]
    fn advance(&mut self, mv: G::Move, opening: bool) -> Result<(), Fault> {
        self.played += 1;
        if enabled!(Level::DEBUG) {
            self.play_and_log(mv, opening);
        } else {
            self.game.play(&mut self.state, mv, &mut self.chance);
        }
        if self.moves.len() < self.notes.moves {
            self.moves.push(mv);
        }
        self.notes.watcher.as_mut().map_or(Ok(()), |watcher| watcher(AnyMove::new(mv)))
    }

    #[cold]
    fn play_and_log(&mut self, mv: G::Move, opening: bool) {
        let game = self.game;
        let before = self.state.clone();
        game.play(&mut self.state, mv, &mut self.chance);
        let names = self.fixture.names(self.notes.agents);
        let seat = game.mover(&before).unwrap_or_default();
        let shown = self.notes.log_secrets || !game.next_move_is_secret(&before);
        let story = narrate(game, &before, mv, &self.state, &names);
        debug!(
            ply = self.played,
            seat = seat + 1,
            agent = names[seat],
            "move" = shown.then(|| mv.to_string()),
            opening = opening.then_some(true),
            story = anstream::adapter::strip_str(&story).to_string().replace('\n', " "),
            "move"
        );
    }
}

/// Whether the game would still be running after a move.
pub(super) fn goes_on_after<G: Game>(
    game: &G,
    state: &G::State,
    mv: G::Move,
    chance: &Rng,
) -> bool {
    let mut next = state.clone();
    game.play(&mut next, mv, &mut chance.clone());
    game.mover(&next).is_some()
}
