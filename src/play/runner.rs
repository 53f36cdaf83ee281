//! Plays one game, whatever the game and whoever the agents.

use std::time::Instant;

use tracing::{Level, debug, enabled};

use super::moves::MoveRecorder;
use super::record::{Fixture, Forfeit, Record};
use super::stepper::Stepper;
use super::timing::SeatTime;
use crate::core::agent::{Agent, Fault, MoveTime};
use crate::core::erased::{AnyGame, AnyMove};
use crate::core::game::{Game, find_move};
use crate::core::presentation::{may_reveal, narrate};
use crate::core::referee::brief;
use crate::core::rng::Rng;
use crate::core::series::Briefing;
use crate::util::observer::Observer;
use crate::util::text::excerpt;

/// A function that is told each step as it is made, secret moves included, and may end the game.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(Step) -> Result<(), Fault>;

pub(crate) enum Step {
    Move(AnyMove),
    /// So many moves are taken back, which is none if nobody had one to take back.
    Back(u64),
}

/// How to play a game, and what to keep of it besides its result.
pub(crate) struct GameOptions<'a> {
    /// Every agent's name, by its place in the config.
    pub agents: &'a [String],
    /// How many of the first moves the record keeps.
    pub moves_kept: usize,
    pub is_timed: bool,
    pub is_trial: bool,
    /// Whether secret moves may be logged. They may not while a player can read the log.
    pub log_secrets: bool,
    pub watcher: Option<Watcher<'a>>,
    /// Cancelling ends the game before its next move, as if a person had quit.
    pub observer: &'a dyn Observer,
    /// The game from the opening's position, if it has one.
    pub start: Option<&'a AnyGame>,
    /// The seats whose moves may be taken back.
    pub may_undo: &'a [usize],
}

impl<'a> GameOptions<'a> {
    /// Options that keep nothing but the result.
    pub fn new(agents: &'a [String], observer: &'a dyn Observer) -> Self {
        Self {
            agents,
            moves_kept: 0,
            is_timed: false,
            is_trial: false,
            log_secrets: true,
            watcher: None,
            observer,
            start: None,
            may_undo: &[],
        }
    }
}

/// An agent at its seat, for one game.
pub(super) struct SeatedAgent<G: Game> {
    pub agent: Box<dyn Agent<G>>,
    rng: Rng,
    /// A fault from before the game, which is the answer to the agent's first question.
    early_fault: Option<Box<Fault>>,
}

impl<G: Game> SeatedAgent<G> {
    /// Tells the agent that its game begins.
    #[inline]
    pub fn new(mut agent: Box<dyn Agent<G>>, briefing: Briefing, seed: u64) -> Self {
        let early_fault = brief(&mut *agent, briefing).err().map(Box::new);
        Self { agent, rng: Rng::new(seed), early_fault }
    }
}

/// Plays a fixture between the agents at its `seats`.
pub(super) fn play<G: Game>(
    game: &G,
    fixture: Fixture,
    seats: &mut [SeatedAgent<G>],
    options: &mut GameOptions,
) -> Result<Record, Fault> {
    let game = options.start.and_then(AnyGame::downcast).unwrap_or(game);
    let mut runner = Runner {
        game,
        stepper: Stepper::start(game, Rng::new(fixture.chance_seed))?,
        fixture: &fixture,
        played: 0,
        recorder: MoveRecorder::new(),
        times: vec![SeatTime::default(); if options.is_timed { seats.len() } else { 0 }],
        history: Vec::new(),
        undo_points: Vec::new(),
        is_traced: enabled!(Level::DEBUG)
            || options.watcher.is_some()
            || !options.may_undo.is_empty(),
        options,
    };
    if fixture.opening_length() > 0 {
        runner.play_opening()?;
    }
    let forfeit = runner.play_out(seats)?;
    let stepper = &runner.stepper;
    for (seat, seated) in seats.iter_mut().enumerate() {
        stepper.tell_result(game, seat, &mut *seated.agent);
    }
    let ending = if forfeit.is_some() { Forfeit::ENDING } else { game.ending(stepper.state()) };
    Ok(Record {
        length: game.length(stepper.state()).unwrap_or(runner.played),
        ending: ending.into(),
        forfeit,
        outcome: runner.stepper.into_outcome().expect("the game is over"),
        moves: runner.recorder.moves,
        times: runner.times,
        fixture,
    })
}

/// A game of a run, while it is played.
struct Runner<'a, 'o, G: Game> {
    game: &'a G,
    stepper: Stepper<G>,
    fixture: &'a Fixture,
    options: &'a mut GameOptions<'o>,
    played: u64,
    recorder: MoveRecorder<G::Move>,
    times: Vec<SeatTime>,
    /// Every move so far, if any may be taken back.
    history: Vec<G::Move>,
    /// How many moves came before each one that may be taken back.
    undo_points: Vec<usize>,
    /// Whether a log, a watcher or the history wants to hear of the moves.
    is_traced: bool,
}

impl<G: Game> Runner<'_, '_, G> {
    /// Plays the book's moves and then random ones, but none that ends the game: the agents must
    /// have something left to play.
    #[inline(never)]
    fn play_opening(&mut self) -> Result<(), Fault> {
        let Self { game, fixture, .. } = *self;
        for text in fixture.book_moves() {
            let mv = find_move(self.stepper.legal(), text);
            let Some(mv) = mv.filter(|&mv| self.stepper.goes_on_after(game, mv)) else {
                return Err(Fault::Abort(format!(
                    "the opening `{}` does not suit the luck of game {}",
                    excerpt(&fixture.book_moves().join(" ")),
                    fixture.id.number
                )));
            };
            self.advance(mv, true)?;
        }
        let mut rng = Rng::new(!fixture.chance_seed);
        for _ in 0..fixture.opening_moves {
            let mut moves = self.stepper.legal().to_vec();
            rng.shuffle(&mut moves);
            let goes_on = |&mv: &G::Move| self.stepper.goes_on_after(game, mv);
            let Some(mv) = moves.into_iter().find(goes_on) else { break };
            self.advance(mv, true)?;
        }
        Ok(())
    }

    /// Lets the agents move until the game is over.
    fn play_out(&mut self, seats: &mut [SeatedAgent<G>]) -> Result<Option<Box<Forfeit>>, Fault> {
        let game = self.game;
        let mut answer = None;
        if self.is_plain(seats) {
            answer = self.play_plainly(seats)?.map(Err);
        }
        while let Some(mover) = self.stepper.mover() {
            if answer.is_none() && self.options.observer.is_cancelled() {
                return Err(Fault::Quit);
            }
            match answer.take().unwrap_or_else(|| self.ask_and_time(mover, &mut seats[mover])) {
                Ok(mv) => self.advance(mv, false)?,
                Err(Fault::Undo) if self.options.may_undo.contains(&mover) => self.undo()?,
                Err(fault) => {
                    let pay = |seat| self.fixture.outcome_of_forfeit(seat);
                    return Ok(Some(Box::new(self.stepper.forfeit(game, mover, fault, pay)?)));
                }
            }
        }
        Ok(None)
    }

    /// Whether nothing is timed or traced, and no agent has failed already.
    fn is_plain(&self, seats: &[SeatedAgent<G>]) -> bool {
        let has_fault = seats.iter().any(|seat| seat.early_fault.is_some());
        !(self.options.is_timed || self.is_traced || has_fault)
    }

    /// The loop that most games take. It ends with the game, or at an agent's fault.
    #[inline(never)]
    fn play_plainly(&mut self, seats: &mut [SeatedAgent<G>]) -> Result<Option<Fault>, Fault> {
        let GameOptions { observer, moves_kept, .. } = *self.options;
        let game = self.game;
        while let Some(mover) = self.stepper.mover() {
            if observer.is_cancelled() {
                return Err(Fault::Quit);
            }
            let seat = &mut seats[mover];
            let mv = match self.stepper.ask(game, mover, &mut *seat.agent, &mut seat.rng, observer)
            {
                Ok(mv) => mv,
                Err(fault) => return Ok(Some(fault)),
            };
            self.played += 1;
            if self.played <= moves_kept as u64 {
                self.recorder.push(mv);
            }
            self.stepper.play(game, mv)?;
        }
        Ok(None)
    }

    #[inline(never)]
    fn ask_and_time(&mut self, mover: usize, seat: &mut SeatedAgent<G>) -> Result<G::Move, Fault> {
        let started = Instant::now();
        let answer = match seat.early_fault.take() {
            Some(fault) => Err(*fault),
            None => self.stepper.ask(
                self.game,
                mover,
                &mut *seat.agent,
                &mut seat.rng,
                self.options.observer,
            ),
        };
        if let Some(time) = self.times.get_mut(mover) {
            let measured = MoveTime { thinking: started.elapsed(), ..MoveTime::default() };
            time.add(self.played + 1, seat.agent.last_move_time().unwrap_or(measured));
        }
        answer
    }

    #[inline(never)]
    fn advance(&mut self, mv: G::Move, is_opening: bool) -> Result<(), Fault> {
        self.played += 1;
        if self.played <= self.options.moves_kept as u64 {
            self.recorder.push(mv);
        }
        if self.is_traced {
            return self.play_and_trace(mv, is_opening);
        }
        self.stepper.play(self.game, mv)
    }

    #[cold]
    fn play_and_trace(&mut self, mv: G::Move, is_opening: bool) -> Result<(), Fault> {
        let mover = self.stepper.mover().unwrap_or_default();
        let before = self.stepper.state().clone();
        let checked = self.stepper.play(self.game, mv);
        if checked.is_ok() && !self.options.may_undo.is_empty() {
            self.remember(&before, mover, mv, is_opening);
        }
        if enabled!(Level::DEBUG) {
            self.log(&before, mover, mv, is_opening);
        }
        self.tell_watcher(Step::Move(AnyMove::new(mv)))?;
        checked
    }

    /// Keeps what an undo needs.
    fn remember(&mut self, before: &G::State, mover: usize, mv: G::Move, is_opening: bool) {
        let people = self.options.may_undo;
        // One person could take back another's secret move, and see it.
        let shares_secrets = people.len() > 1 && !self.game.hides_nothing();
        if shares_secrets || may_reveal(self.game, before, self.stepper.state()) {
            self.undo_points.clear();
        } else if !is_opening && people.contains(&mover) {
            self.undo_points.push(self.history.len());
        }
        self.history.push(mv);
    }

    fn log(&self, before: &G::State, seat: usize, mv: G::Move, is_opening: bool) {
        let names = self.fixture.names(self.options.agents);
        let is_shown = self.options.log_secrets || !self.game.next_move_is_secret(before);
        let story = narrate(self.game, before, mv, self.stepper.state(), &names);
        debug!(
            ply = self.played,
            seat = seat + 1,
            agent = names[seat],
            "move" = is_shown.then(|| mv.to_string()),
            opening = is_opening.then_some(true),
            story = anstream::adapter::strip_str(&story).to_string().replace('\n', " "),
            "move"
        );
    }

    #[cold]
    fn undo(&mut self) -> Result<(), Fault> {
        let played = self.played;
        if let Some(kept) = self.undo_points.pop() {
            self.history.truncate(kept);
            self.recorder.truncate(kept);
            self.played = kept as u64;
            self.stepper = Stepper::replay(self.game, self.fixture.chance_seed, &self.history)?;
        }
        self.tell_watcher(Step::Back(played - self.played))
    }

    fn tell_watcher(&mut self, step: Step) -> Result<(), Fault> {
        self.options.watcher.as_mut().map_or(Ok(()), |watcher| watcher(step))
    }
}
