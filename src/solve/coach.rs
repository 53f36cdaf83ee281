//! The one judge of moves, behind hints, reviews and the blunder counts of a grade.

use std::sync::Arc;

use super::analyst::Analyst;
use super::assessment::{Advice, Assessment};
use super::solutions::{solution_at_hand, solution_for_advice};
use crate::core::erased::{AnyGame, AnyState};
use crate::core::game::{Game, moves_of};
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::util::error::Error;
use crate::util::observer::Observer;

/// Judges by a solution where there is one, and otherwise by search. It looks only at what the
/// mover can see.
#[derive(Clone)]
pub(crate) struct Coach {
    solution: Option<Arc<dyn Solution<AnyGame>>>,
    analyst: Option<Analyst>,
}

impl Coach {
    /// A coach with the best solution that can be had at once, or can be learnt in seconds.
    pub fn open(game: &AnyGame, analyst: Analyst, observer: &dyn Observer) -> Result<Self, Error> {
        let solution = if game.perfect_information() {
            solution_at_hand(game, "For exact verdicts", observer)?
        } else {
            solution_for_advice(game, observer)?
        };
        Ok(Self { solution: solution.map(Arc::from), analyst: Some(analyst) })
    }

    pub fn by_solution(solution: Arc<dyn Solution<AnyGame>>) -> Self {
        Self { solution: Some(solution), analyst: None }
    }

    pub fn by_search(analyst: Analyst) -> Self {
        Self { solution: None, analyst: Some(analyst) }
    }

    /// Whether the verdicts rest on search, which is slow and mostly proves nothing.
    pub fn searches(&self, game: &AnyGame) -> bool {
        self.solution.is_none() && game.perfect_information()
    }

    fn has_regrets(&self, game: &AnyGame) -> bool {
        let at_start = self.assess(game, &game.start(&mut Rng::new(0)));
        matches!(at_start, Ok(Some(Assessment::Mixed(_, Some(_)))))
    }

    pub fn can_judge(&self, game: &AnyGame) -> bool {
        self.solution.is_some() || self.searches(game)
    }

    /// What the verdicts rest on, in a sentence.
    pub fn method(&self, game: &AnyGame) -> &'static str {
        match (self.solution.is_some(), game.perfect_information()) {
            (true, _) if game.hides_nothing() => "Values and mistakes are exact.",
            (false, true) => {
                "Values and mistakes are estimates by search, unless they say that they are proven."
            }
            (true, _) if self.has_regrets(game) => {
                "Marked are the moves that lose against sound play, however they are mixed."
            }
            (true, _) => {
                "Marked are the moves that one sound strategy hardly ever makes; another might."
            }
            (false, false) => "This game is too large to judge its moves.",
        }
    }

    /// What is known of the mover's moves. Search cannot tell a mistake in a game with secrets,
    /// where a good player must vary its moves.
    pub fn assess(&self, game: &AnyGame, state: &AnyState) -> Result<Option<Assessment>, Error> {
        if self.searches(game) {
            return self.search(game, state);
        }
        let (Some(solution), Some(seat)) = (&self.solution, game.mover(state)) else {
            return Ok(None);
        };
        Assessment::by_solution(game, &**solution, &game.view(state, seat), &moves_of(game, state))
    }

    /// Advice for the mover. Where no move can be judged, search still suggests one.
    pub fn hint(&self, game: &AnyGame, state: &AnyState) -> Result<Advice, Error> {
        let assessment = match self.assess(game, state)? {
            Some(assessment) => Some(assessment),
            None => self.search(game, state)?,
        };
        let assessment = assessment.ok_or_else(|| Error::input("there is no move to suggest"))?;
        Ok(assessment.advice())
    }

    fn search(&self, game: &AnyGame, state: &AnyState) -> Result<Option<Assessment>, Error> {
        let (Some(analyst), Some(seat)) = (&self.analyst, game.mover(state)) else {
            return Ok(None);
        };
        let view = game.view(state, seat);
        let ranked = analyst.rank_moves(game, seat, &view, &moves_of(game, state))?;
        Ok(Some(Assessment::Searched(ranked)))
    }
}
