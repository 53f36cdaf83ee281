//! One of a batch's games, with its opponents.

use serde::{Deserialize, Serialize};

use crate::core::agent::{Agent, Factory};
use crate::core::encoding::Encoding;
use crate::core::game::Game;
use crate::core::referee::brief;
use crate::core::rng::Rng;
use crate::core::series::Briefing;
use crate::play::stepper::Stepper;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, check_cancelled};

const MAX_DEALS: usize = 1000;

/// What all games of a batch have in common.
pub struct Setup<G: Game> {
    pub game: G,
    /// The agents of all seats but the learner's. Without any, the caller moves for every seat.
    pub opponents: Vec<Factory<G>>,
    /// Without a seat, the learner's is drawn for each game.
    pub learners_seat: Option<usize>,
}

impl<G: Game> Setup<G> {
    #[inline]
    pub fn encoding(&self) -> &dyn Encoding<G> {
        self.game.encoding().expect("only a game with an encoding makes a batch")
    }
}

/// All that it takes to make a board again.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    pub seed: u64,
    /// The place of each move among the legal ones.
    moves: Vec<u32>,
    /// Whether the last step ended the game before this one.
    pub has_ended: bool,
    pub is_truncated: bool,
}

impl History {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }
}

/// The opponent at each seat, with its generator. The list is empty in a batch without opponents.
type Seats<G> = Vec<Option<(Box<dyn Agent<G>>, Rng)>>;

pub struct Board<G: Game> {
    pub stepper: Stepper<G>,
    pub history: History,
    pub mover: usize,
    /// The action of each legal move.
    pub actions: Vec<u32>,
    seats: Seats<G>,
}

impl<G: Game> Board<G> {
    /// The opponents are asked for their earlier moves again, so that they remember the game.
    pub fn new(
        setup: &Setup<G>,
        mut history: History,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let moves = std::mem::take(&mut history.moves);
        let mut seeds = Rng::new(history.seed);
        let stepper = Stepper::start(&setup.game, Rng::new(seeds.bits()))?;
        let seats = seat_opponents(setup, seeds)?;
        let mut board = Self { stepper, history, mover: 0, actions: Vec::new(), seats };
        for place in moves {
            board.ask_opponent(setup, observer)?;
            board.make_move(setup, place as usize)?;
        }
        board.wait_for_learner(setup, observer)?;
        Ok(board)
    }

    /// Makes the legal move at `place`, and lets the opponents answer. A game that ends starts again.
    #[inline]
    pub fn play(
        &mut self,
        setup: &Setup<G>,
        place: usize,
        payoffs: &mut [f32],
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let played =
            self.make_move(setup, place).and_then(|()| self.let_opponents_move(setup, observer));
        if played.is_ok() && self.list_actions(setup) {
            (self.history.has_ended, self.history.is_truncated) = (false, false);
            return Ok(());
        }
        // A broken game starts again too, so that the batch can still be looked at.
        self.end_game(setup, payoffs, observer).and(played)
    }

    fn end_game(
        &mut self,
        setup: &Setup<G>,
        payoffs: &mut [f32],
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let outcome = self.stepper.outcome();
        self.history.has_ended = outcome.is_some();
        self.history.is_truncated =
            outcome.is_some() && setup.encoding().is_truncated(self.stepper.state());
        for (payoff, &paid) in payoffs.iter_mut().zip(outcome.iter().flat_map(|end| &end.payoffs)) {
            *payoff = paid as f32;
        }
        self.start_next(setup)?;
        self.wait_for_learner(setup, observer)
    }

    fn start_next(&mut self, setup: &Setup<G>) -> Result<(), Error> {
        self.history.seed = Rng::new(!self.history.seed).bits();
        self.history.moves.clear();
        let mut seeds = Rng::new(self.history.seed);
        self.stepper.restart(&setup.game, Rng::new(seeds.bits()))?;
        self.seats = seat_opponents(setup, seeds)?;
        Ok(())
    }

    /// Plays on to the learner's move, in a new game if the opponents end this one before it.
    fn wait_for_learner(&mut self, setup: &Setup<G>, observer: &dyn Observer) -> Result<(), Error> {
        for _ in 0..MAX_DEALS {
            self.let_opponents_move(setup, observer)?;
            if self.list_actions(setup) {
                return Ok(());
            }
            self.start_next(setup)?;
        }
        Err(Error::new(
            ErrorKind::Unsupported,
            "every game is over before the learner's first move",
        ))
    }

    /// Notes the mover and its actions. Returns false if the game is over.
    #[inline]
    fn list_actions(&mut self, setup: &Setup<G>) -> bool {
        let Some(mover) = self.stepper.mover() else { return false };
        let view = setup.game.view(self.stepper.state(), mover);
        let action = |&mv| setup.encoding().action(&view, mv) as u32;
        self.mover = mover;
        self.actions.clear();
        self.actions.extend(self.stepper.legal().iter().map(action));
        true
    }

    #[inline]
    fn let_opponents_move(
        &mut self,
        setup: &Setup<G>,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        while !self.seats.is_empty()
            && let Some(place) = self.ask_opponent(setup, observer)?
        {
            self.make_move(setup, place)?;
        }
        Ok(())
    }

    /// The place of the next move, if it is an opponent's.
    fn ask_opponent(
        &mut self,
        setup: &Setup<G>,
        observer: &dyn Observer,
    ) -> Result<Option<usize>, Error> {
        let Some(mover) = self.stepper.mover() else { return Ok(None) };
        let Some(Some((agent, rng))) = self.seats.get_mut(mover) else { return Ok(None) };
        check_cancelled(observer)?;
        let chosen = self.stepper.ask(&setup.game, mover, &mut **agent, rng, observer);
        let chosen = chosen.map_err(|fault| Error::from(fault).during("an opponent failed"))?;
        Ok(self.stepper.legal().iter().position(|&mv| mv == chosen))
    }

    #[inline]
    fn make_move(&mut self, setup: &Setup<G>, place: usize) -> Result<(), Error> {
        let changed = || Error::new(ErrorKind::Data, "the batch's moves do not fit its game");
        let mv = *self.stepper.legal().get(place).ok_or_else(changed)?;
        self.stepper.play(&setup.game, mv)?;
        self.history.moves.push(place as u32);
        for (seat, opponent) in self.seats.iter_mut().enumerate() {
            if let Some((agent, _)) = opponent {
                self.stepper.tell_result(&setup.game, seat, &mut **agent);
            }
        }
        Ok(())
    }
}

fn seat_opponents<G: Game>(setup: &Setup<G>, mut seeds: Rng) -> Result<Seats<G>, Error> {
    let mut seats = Vec::new();
    if !setup.opponents.is_empty() {
        let ids: Vec<_> = (1..=setup.game.players()).collect();
        seats.extend(
            setup.opponents.iter().map(|agents| Some((agents.make(), Rng::new(seeds.bits())))),
        );
        seats.insert(setup.learners_seat.unwrap_or_else(|| seeds.below(ids.len())), None);
        for (seat, opponent) in seats.iter_mut().enumerate() {
            if let Some((agent, _)) = opponent {
                brief(&mut **agent, Briefing::new(seat, 1, 1, &ids))?;
            }
        }
    }
    Ok(seats)
}
