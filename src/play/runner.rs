//! Plays one game, whatever the game and whoever the agents.

use std::time::Instant;

use tracing::{Level, debug, enabled};

use super::moves::Moves;
use super::record::{Fixture, Forfeit, Record};
use super::timing::SeatTime;
use crate::core::agent::{Agent, Fault, MoveTime, Turn};
use crate::core::erased::{AnyGame, AnyMove};
use crate::core::game::{Game, USUAL_MOVES, find_move, is_among, moves_of};
use crate::core::presentation::narrate;
use crate::core::referee::{Outcome, PerSeat, ask, brief, checked_moves, dismiss};
use crate::core::rng::Rng;
use crate::core::series::Briefing;
use crate::util::observer::Observer;
use crate::util::text::excerpt;

/// Is told each step as it is made, secret moves included, and may end the game.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(Step) -> Result<(), Fault>;

pub(crate) enum Step {
    Move(AnyMove),
    /// So many moves are taken back, which is none if nobody had one to take back.
    Back(u64),
}

/// What to note about a game, besides its result.
pub(crate) struct Notes<'a> {
    /// Every agent's name, by its place in the config.
    pub agents: &'a [String],
    pub moves: usize,
    pub time: bool,
    pub is_trial: bool,
    /// Whether secret moves may be logged. Not while a player can read the log.
    pub log_secrets: bool,
    pub watcher: Option<Watcher<'a>>,
    /// Cancelling ends the game before its next move, as if a person had quit.
    pub observer: &'a dyn Observer,
    /// The game from the opening's position, if it has one.
    pub start: Option<&'a AnyGame>,
    /// The seats whose moves may be taken back.
    pub may_undo: &'a [usize],
}

impl<'a> Notes<'a> {
    /// Nothing but the result.
    pub fn new(agents: &'a [String], observer: &'a dyn Observer) -> Self {
        Self {
            agents,
            moves: 0,
            time: false,
            is_trial: false,
            log_secrets: true,
            watcher: None,
            observer,
            start: None,
            may_undo: &[],
        }
    }
}

/// Plays a fixture between `players`, who are known to each other by `ids`.
pub(super) fn play<G: Game>(
    game: &G,
    fixture: Fixture,
    players: &mut [Box<dyn Agent<G>>],
    ids: &[usize],
    notes: Notes,
) -> Result<Record, Fault> {
    let game = notes.start.and_then(AnyGame::downcast).unwrap_or(game);
    let mut seats = PerSeat::new();
    for (seat, agent) in players.iter_mut().enumerate() {
        let place = u64::from(fixture.id.place) + 1;
        let games = place + u64::from(fixture.id.rest);
        let briefing = Briefing {
            has_series: fixture.has_series,
            is_trial: notes.is_trial,
            ..Briefing::new(seat, place, games, ids)
        };
        let fault = brief(&mut **agent, briefing).err().map(Box::new);
        seats.push(Seat { agent: &mut **agent, rng: Rng::new(fixture.seat_seeds[seat]), fault });
    }
    let mut playing = Playing::new(game, fixture, notes);
    if playing.fixture.opening_length() > 0 {
        playing.play_opening()?;
    }
    let forfeit = playing.play_out(&mut seats)?;
    playing.finish(&mut seats, forfeit)
}

struct Seat<'a, G: Game> {
    agent: &'a mut dyn Agent<G>,
    rng: Rng,
    /// From before the game. It is the answer to the first question.
    fault: Option<Box<Fault>>,
}

/// The game before a move that may be taken back.
struct Snapshot<G: Game> {
    state: G::State,
    chance: Rng,
    played: u64,
    moves: Moves,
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
    times: Vec<SeatTime>,
    snapshots: Vec<Snapshot<G>>,
    /// Whether a log, a record or a watcher wants to hear of the moves.
    is_followed: bool,
}

impl<'a, 'n, G: Game> Playing<'a, 'n, G> {
    fn new(game: &'a G, fixture: Fixture, notes: Notes<'n>) -> Self {
        let mut chance = Rng::new(fixture.chance_seed);
        let state = game.start(&mut chance);
        let times = vec![SeatTime::default(); if notes.time { game.players() } else { 0 }];
        Self {
            is_followed: enabled!(Level::DEBUG) || notes.moves > 0 || notes.watcher.is_some(),
            game,
            fixture,
            notes,
            state,
            chance,
            played: 0,
            moves: Moves::default(),
            times,
            snapshots: Vec::new(),
        }
    }

    /// The book's moves and then random ones, but none that ends the game: the agents must have
    /// something left to play.
    #[inline(never)]
    fn play_opening(&mut self) -> Result<(), Fault> {
        for text in self.fixture.book_moves().to_vec() {
            let mv = find_move(&moves_of(self.game, &self.state), &text);
            let Some(mv) = mv.filter(|&mv| goes_on_after(self.game, &self.state, mv, &self.chance))
            else {
                return Err(Fault::Abort(format!(
                    "the opening `{}` does not suit the luck of game {}",
                    excerpt(&self.fixture.book_moves().join(" ")),
                    self.fixture.id.number
                )));
            };
            self.advance(mv, true)?;
        }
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
        let mut buffer = Vec::with_capacity(USUAL_MOVES);
        while let Some(mover) = self.game.mover(&self.state) {
            if self.notes.observer.is_cancelled() {
                return Err(Fault::Quit);
            }
            let started = self.notes.time.then(Instant::now);
            let legal = checked_moves(self.game, &self.state, mover, &mut buffer)?;
            let view = self.game.view(&self.state, mover);
            let Seat { agent, rng, fault } = &mut seats[mover];
            let answer = match fault.take() {
                Some(fault) => Err(*fault),
                None => ask(*agent, Turn::new(self.game, mover, &view, legal, rng)),
            };
            if let Some(started) = started {
                let measured = MoveTime { thinking: started.elapsed(), ..MoveTime::default() };
                self.times[mover].add(self.played + 1, agent.last_move_time().unwrap_or(measured));
            }
            let may_undo = is_among(mover, self.notes.may_undo);
            match answer {
                Ok(mv) => {
                    if may_undo {
                        self.take_snapshot();
                    }
                    self.advance(mv, false)?;
                }
                Err(Fault::Undo) if may_undo => self.undo()?,
                Err(fault @ (Fault::Forfeit(_) | Fault::Undo)) => {
                    let view = Some(serde_json::to_value(&view).unwrap_or_default());
                    return Ok(Some(Box::new(Forfeit {
                        view,
                        ..Forfeit::new(mover, &fault.to_string())
                    })));
                }
                Err(fault) => return Err(fault),
            }
        }
        Ok(None)
    }

    #[cold]
    fn take_snapshot(&mut self) {
        self.snapshots.push(Snapshot {
            state: self.state.clone(),
            chance: self.chance.clone(),
            played: self.played,
            moves: self.moves.clone(),
        });
    }

    #[cold]
    fn undo(&mut self) -> Result<(), Fault> {
        let played = self.played;
        if let Some(snapshot) = self.snapshots.pop() {
            Snapshot::<G> {
                state: self.state,
                chance: self.chance,
                played: self.played,
                moves: self.moves,
            } = snapshot;
        }
        self.tell(Step::Back(played - self.played))
    }

    fn tell(&mut self, step: Step) -> Result<(), Fault> {
        self.notes.watcher.as_mut().map_or(Ok(()), |watcher| watcher(step))
    }

    fn finish(self, seats: &mut [Seat<G>], forfeit: Option<Box<Forfeit>>) -> Result<Record, Fault> {
        let Self { game, state, .. } = self;
        let (outcome, ending) = match &forfeit {
            Some(forfeit) => (self.fixture.outcome_of_forfeit(forfeit.seat), Forfeit::ENDING),
            None => (Outcome::of(game, &state)?, game.ending(&state)),
        };
        for (seat, Seat { agent, .. }) in seats.iter_mut().enumerate() {
            dismiss(*agent, Some(&game.view(&state, seat)), &outcome.payoffs);
        }
        Ok(Record {
            fixture: self.fixture,
            moves: self.moves,
            outcome,
            length: game.length(&state).unwrap_or(self.played),
            ending: ending.into(),
            forfeit,
            times: self.times,
        })
    }

    #[inline(always)]
    fn advance(&mut self, mv: G::Move, opening: bool) -> Result<(), Fault> {
        self.played += 1;
        if self.is_followed {
            return self.play_and_tell(mv, opening);
        }
        self.game.play(&mut self.state, mv, &mut self.chance);
        Ok(())
    }

    #[inline(never)]
    fn play_and_tell(&mut self, mv: G::Move, opening: bool) -> Result<(), Fault> {
        if enabled!(Level::DEBUG) {
            self.play_and_log(mv, opening);
        } else {
            self.game.play(&mut self.state, mv, &mut self.chance);
        }
        if self.moves.len() < self.notes.moves {
            self.moves.push(mv);
        }
        if self.notes.watcher.is_some() { self.tell(Step::Move(AnyMove::new(mv))) } else { Ok(()) }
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
