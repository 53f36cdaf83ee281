//! The one judge of moves, behind hints, reviews and the blunder counts of a grade.

use std::sync::{Arc, OnceLock};

use super::analyst::Analyst;
use super::assessment::{Advice, Assessment};
use super::solutions::quick_solution;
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
    method: OnceLock<&'static str>,
}

impl Coach {
    pub fn open(game: &AnyGame, analyst: Analyst, observer: &dyn Observer) -> Result<Self, Error> {
        let solution = quick_solution(game, "For exact verdicts", observer)?;
        Ok(Self { solution: solution.map(Arc::from), ..Self::by_search(analyst) })
    }

    pub fn by_solution(solution: Arc<dyn Solution<AnyGame>>) -> Self {
        Self { solution: Some(solution), analyst: None, method: OnceLock::new() }
    }

    pub fn by_search(analyst: Analyst) -> Self {
        Self { solution: None, analyst: Some(analyst), method: OnceLock::new() }
    }

    /// Whether the verdicts rest on search, which is slow and mostly proves nothing.
    pub fn searches(&self, game: &AnyGame) -> bool {
        self.solution.is_none() && game.perfect_information()
    }

    pub fn can_judge(&self, game: &AnyGame) -> bool {
        self.solution.is_some() || self.searches(game)
    }

    /// What the verdicts rest on, in a sentence.
    pub fn method(&self, game: &AnyGame) -> &'static str {
        if self.searches(game) {
            return "Values and mistakes are estimates by search, unless they say that they are proven.";
        }
        self.method.get_or_init(|| match self.assess(game, &game.start(&mut Rng::new(0))) {
            Ok(Some(Assessment::Exact(_) | Assessment::Expected(_))) => {
                "Values and mistakes are exact."
            }
            Ok(Some(Assessment::Mixed(_, Some(_)))) => {
                "Marked are the moves that lose against sound play, however they are mixed."
            }
            Ok(Some(Assessment::Recommended(_))) => {
                "The game's solution gives no values, so no move was judged."
            }
            _ if self.solution.is_none() => "This game is too large to judge its moves.",
            _ => "Marked are the moves that one sound strategy hardly ever makes; another might.",
        })
    }

    /// As `assess`, but a forced move is not worth a search.
    pub fn assess_choice(
        &self,
        game: &AnyGame,
        state: &AnyState,
    ) -> Result<Option<Assessment>, Error> {
        if moves_of(game, state).len() > 1 { self.assess(game, state) } else { Ok(None) }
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
