//! Plays one game, whatever the game and whoever the agents.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use tracing::{Level, debug, enabled, info, info_span};

use crate::core::agent::{Agent, Factory, Fault, Turn};
use crate::core::erased::AnyMove;
use crate::core::game::{Game, list_moves, moves_of};
use crate::core::presentation::narrate;
use crate::core::rng::Rng;
use crate::play::record::{Clock, Fixture, Forfeit, PerSeat, Record};
use crate::util::text::excerpt;

/// Is told each move as it is made, secret ones included, and may end the game.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(AnyMove) -> Result<(), Fault>;

/// An agent, as the runner seats it.
pub(crate) struct Player<G: Game> {
    pub agents: Factory<G>,
    /// `random` fills most spare seats and reads neither the view nor the list of moves, which
    /// can be thousands long. So the runner draws its moves itself.
    pub is_random: bool,
}

/// What to note about a game, besides its result.
pub(crate) struct Notes<'a> {
    /// Every agent's name, by its place in the config.
    pub agents: &'a [String],
    pub moves: usize,
    pub time: bool,
    /// Whether secret moves may be logged. Not while a player can read the log.
    pub log_secrets: bool,
    pub watcher: Option<Watcher<'a>>,
}

/// Plays a fixture. The only errors are the faults that end a whole run.
pub(crate) fn play<G: Game>(
    game: &G,
    agents: &[Player<G>],
    fixture: Fixture,
    notes: Notes,
) -> Result<Record, Fault> {
    let _span = info_span!("game", number = fixture.id.number).entered();
    info!(seats = ?fixture.names(notes.agents), "start");
    let mut chance = Rng::new(fixture.chance_seed);
    let state = game.start(&mut chance);
    let mut table =
        Table { game, fixture: &fixture, notes, state, chance, played: 0, moves: Vec::new() };
    table.play_opening()?;

    let seat = |(&agent, &seed): (&usize, &u64)| Seat {
        agent: (!agents[agent].is_random).then(|| (agents[agent].agents)()),
        rng: Rng::new(seed),
        clock: Clock::default(),
    };
    let mut seats: PerSeat<_> = fixture.seats.iter().zip(&fixture.seat_seeds).map(seat).collect();
    let forfeit = table.play_out(&mut seats)?;

    let Table { state, notes, played, moves, .. } = table;
    let (payoffs, ending): (PerSeat<_>, _) = match &forfeit {
        Some(forfeit) => (forfeit.payoffs(seats.len()), Forfeit::ENDING),
        None => {
            ((0..seats.len()).map(|seat| game.payoff(&state, seat)).collect(), game.ending(&state))
        }
    };
    for agent in seats.iter_mut().filter_map(|seat| seat.agent.as_mut()) {
        // The result stands, whatever an agent does on hearing it.
        let _ = catch_unwind(AssertUnwindSafe(|| agent.finish(&payoffs)));
    }
    let record = Record {
        fixture,
        moves,
        payoffs,
        length: game.length(&state).unwrap_or(played),
        ending: ending.into(),
        forfeit,
        clocks: if notes.time { seats.iter().map(|seat| seat.clock).collect() } else { Vec::new() },
    };
    info!(
        payoffs = ?record.payoffs,
        length = record.length,
        verdict = record.verdict(&record.fixture.names(notes.agents)),
        "result"
    );
    Ok(record)
}

struct Seat<G: Game> {
    agent: Option<Box<dyn Agent<G>>>,
    rng: Rng,
    clock: Clock,
}

/// Asks an agent for its move, and turns a panic or an illegal answer into a forfeit.
#[inline(always)]
pub(crate) fn ask<G: Game>(agent: &mut dyn Agent<G>, turn: Turn<G>) -> Result<G::Move, Fault> {
    // A quick move costs less than passing a fault's bytes along, or a mispredicted search.
    let (legal, mut fault) = (turn.legal, None);
    match catch_unwind(AssertUnwindSafe(|| {
        agent.choose(turn).map_err(|why| fault = Some(why)).ok()
    })) {
        Ok(Some(mv)) if legal.iter().fold(false, |found, &other| found | (other == mv)) => Ok(mv),
        answer => Err(fault.unwrap_or_else(|| Fault::Forfeit(offence(answer)))),
    }
}

#[cold]
fn offence(answer: std::thread::Result<Option<impl std::fmt::Display>>) -> String {
    match answer {
        Ok(mv) => format!("played the illegal move `{}`", itertools::join(mv, "")),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            format!(
                "panicked: {}",
                excerpt(message.or_else(|| panic.downcast_ref().copied()).unwrap_or_default())
            )
        }
    }
}

struct Table<'a, 'n, G: Game> {
    game: &'a G,
    fixture: &'a Fixture,
    notes: Notes<'n>,
    state: G::State,
    chance: Rng,
    played: u64,
    moves: Vec<String>,
}

impl<G: Game> Table<'_, '_, G> {
    /// Random moves, but none that ends the game: the agents must have something left to play.
    fn play_opening(&mut self) -> Result<(), Fault> {
        let mut rng = Rng::new(!self.fixture.chance_seed);
        for _ in 0..self.fixture.opening_moves {
            let mut moves = moves_of(self.game, &self.state);
            rng.shuffle(&mut moves);
            let goes_on = |&mv: &G::Move| {
                let mut next = self.state.clone();
                self.game.play(&mut next, mv, &mut self.chance.clone());
                self.game.mover(&next).is_some()
            };
            let Some(mv) = moves.into_iter().find(goes_on) else { break };
            self.advance(mv, true)?;
        }
        Ok(())
    }

    fn play_out(&mut self, seats: &mut [Seat<G>]) -> Result<Option<Box<Forfeit>>, Fault> {
        let mut buffer = Vec::new();
        while let Some(mover) = self.game.mover(&self.state) {
            let Seat { agent, rng, clock } = &mut seats[mover];
            let started = self.notes.time.then(Instant::now);
            let answer = match agent {
                None => Ok(self.game.random_move(&self.state, &mut buffer, rng)),
                Some(agent) => {
                    let legal = list_moves(self.game, &self.state, &mut buffer);
                    let view = self.game.view(&self.state, mover);
                    if legal.is_empty() {
                        return Err(Fault::Abort(format!(
                            "the game is not over, yet has no move in {view:?}"
                        )));
                    }
                    ask(&mut **agent, Turn::new(self.game, mover, &view, legal, rng))
                }
            };
            if let Some(started) = started {
                clock.add(Clock { time: started.elapsed(), moves: 1 });
            }
            match answer {
                Ok(mv) => self.advance(mv, false)?,
                Err(Fault::Forfeit(text)) => {
                    let (reason, details) = text.split_once('\n').unwrap_or((&text, ""));
                    let (reason, details) = (reason.into(), details.into());
                    return Ok(Some(Box::new(Forfeit { seat: mover, reason, details })));
                }
                Err(fault) => return Err(fault),
            }
        }
        Ok(None)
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
            self.moves.push(mv.to_string());
        }
        self.notes.watcher.as_mut().map_or(Ok(()), |watcher| watcher(AnyMove::new(mv)))
    }

    #[cold]
    fn play_and_log(&mut self, mv: G::Move, opening: bool) {
        let (game, before) = (self.game, self.state.clone());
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
