//! The one way to step through a game, which the runner, a `Session` and a `Batch` all use.

use super::record::Forfeit;
use crate::core::agent::{Agent, Fault, Turn};
use crate::core::game::{Game, USUAL_MOVES};
use crate::core::outcome::Outcome;
use crate::core::referee::{self, checked_moves};
use crate::core::rng::Rng;
use crate::util::observer::Observer;

/// A game in progress. Each position is checked against the contract of [`Game`] as it is reached.
#[derive(Clone)]
pub(crate) struct Stepper<G: Game> {
    state: G::State,
    chance: Rng,
    mover: Option<usize>,
    legal: Vec<G::Move>,
    outcome: Option<Outcome>,
}

impl<G: Game> Stepper<G> {
    #[inline(always)]
    pub fn start(game: &G, mut chance: Rng) -> Result<Self, Fault> {
        let state = game.start(&mut chance);
        let legal = Vec::with_capacity(USUAL_MOVES);
        let mut stepper = Self { state, chance, mover: None, legal, outcome: None };
        stepper.check_position(game)?;
        Ok(stepper)
    }

    /// As `start`, but without an allocation.
    pub fn restart(&mut self, game: &G, mut chance: Rng) -> Result<(), Fault> {
        self.state = game.start(&mut chance);
        self.chance = chance;
        self.outcome = None;
        self.check_position(game)
    }

    /// The game after `moves`. This is how moves are taken back.
    pub fn replay(game: &G, chance_seed: u64, moves: &[G::Move]) -> Result<Self, Fault> {
        let mut stepper = Self::start(game, Rng::new(chance_seed))?;
        for &mv in moves {
            stepper.play(game, mv)?;
        }
        Ok(stepper)
    }

    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// The seat that moves next, or `None` once the game is over.
    pub fn mover(&self) -> Option<usize> {
        self.mover
    }

    /// The mover's moves, which are none once the game is over.
    pub fn legal(&self) -> &[G::Move] {
        &self.legal
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    #[inline(always)]
    pub fn into_outcome(self) -> Option<Outcome> {
        self.outcome
    }

    /// Plays one of the legal moves.
    #[inline(always)]
    pub fn play(&mut self, game: &G, mv: G::Move) -> Result<(), Fault> {
        game.play(&mut self.state, mv, &mut self.chance);
        self.check_position(game)
    }

    /// Whether the game would still be running after a move.
    pub fn goes_on_after(&self, game: &G, mv: G::Move) -> bool {
        goes_on_after(game, &self.state, mv, &self.chance)
    }

    /// Asks the agent of `mover` for a legal move.
    #[inline(always)]
    pub fn ask(
        &self,
        game: &G,
        mover: usize,
        agent: &mut dyn Agent<G>,
        rng: &mut Rng,
        observer: &dyn Observer,
    ) -> Result<G::Move, Fault> {
        let own_view;
        let view = match game.borrow_view(&self.state) {
            Some(view) => view,
            None => {
                own_view = game.view(&self.state, mover);
                &own_view
            }
        };
        referee::ask(agent, Turn::new(game, mover, view, &self.legal, rng).observed_by(observer))
    }

    /// Ends the game by the fault of `mover`, with the result that `pay` gives for that seat. A
    /// fault that is not the mover's own is passed on.
    #[cold]
    pub fn forfeit(
        &mut self,
        game: &G,
        mover: usize,
        fault: Fault,
        pay: impl FnOnce(usize) -> Outcome,
    ) -> Result<Forfeit, Fault> {
        if !matches!(fault, Fault::Forfeit(_) | Fault::Undo) {
            return Err(fault);
        }
        self.mover = None;
        self.legal.clear();
        self.outcome = Some(pay(mover));
        let view = serde_json::to_value(game.view(&self.state, mover)).unwrap_or_default();
        Ok(Forfeit { view: Some(view), ..Forfeit::new(mover, &fault.to_string()) })
    }

    /// Tells the agent of `seat` how the game has ended, if it has.
    #[inline]
    pub fn tell_result(&self, game: &G, seat: usize, agent: &mut dyn Agent<G>) {
        if let Some(outcome) = &self.outcome {
            referee::dismiss(agent, Some(&game.view(&self.state, seat)), &outcome.payoffs);
        }
    }

    #[inline(always)]
    fn check_position(&mut self, game: &G) -> Result<(), Fault> {
        self.mover = game.mover(&self.state);
        match self.mover {
            Some(mover) => checked_moves(game, &self.state, mover, &mut self.legal).map(drop),
            None => self.check_end(game),
        }
    }

    #[inline(never)]
    fn check_end(&mut self, game: &G) -> Result<(), Fault> {
        self.legal.clear();
        self.outcome = Some(Outcome::of(game, &self.state)?);
        Ok(())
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
