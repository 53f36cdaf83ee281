//! Hints and verdicts on moves: by a game's solution where it has one at hand, or else by search.

use itertools::Itertools;

use crate::agents::{COACHING_NODES, analyst};
use crate::core::erased::{AnyGame, AnyMove, AnyState};
use crate::core::game::{Game, moves_of};
use crate::core::solution::{Effort, Solution};
use crate::setup::rules::Rules;
use crate::solve::{Advice, Analyst, RankedMoves, advice, adviser_within, blunder, open_if_solved};
use crate::util::error::Error;
use crate::util::observer::Observer;
use crate::util::parallel::all_cores;

/// Of the usual budget, where a sound strategy must be learnt first.
const EFFORT: f64 = 0.2;

pub(crate) struct Coach {
    pub(super) solution: Option<Box<dyn Solution<AnyGame>>>,
    analyst: Analyst,
}

impl Coach {
    pub fn new(rules: &Rules, observer: &dyn Observer) -> Result<Self, Error> {
        let game = rules.game();
        let solution = if game.perfect_information() {
            open_if_solved(game, "For exact verdicts", observer)?
        } else {
            adviser_within(game, Effort { scale: EFFORT, ..Effort::new(all_cores(), observer) })?
        };
        let analyst = analyst(game, COACHING_NODES, |text| rules.agent(text, observer))?;
        Ok(Self { solution, analyst })
    }

    /// What its verdicts rest on, in a sentence.
    pub fn method(&self, game: &AnyGame) -> &'static str {
        match (&self.solution, game.perfect_information()) {
            (Some(_), true) => "Values and mistakes are exact.",
            (None, true) => {
                "Values and mistakes are estimates by search, unless they say that they are proven."
            }
            (Some(_), false) => "Marked are the moves that a sound strategy hardly ever makes.",
            (None, false) => "This game is too large to judge its moves.",
        }
    }

    /// It rests on the mover's view alone.
    #[cfg(feature = "web")]
    pub fn hint(&self, game: &AnyGame, state: &AnyState) -> Result<Advice, Error> {
        if let Some(advice) = self.advice(game, state)? {
            return Ok(advice);
        }
        let seat = game.mover(state).ok_or_else(|| Error::input("the game is over"))?;
        let view = game.view(state, seat);
        self.analyst.advise(game, seat, &view, &moves_of(game, state))
    }

    /// What search makes of a position, where the verdicts rest on that.
    pub fn rank_moves(
        &self,
        game: &AnyGame,
        state: &AnyState,
    ) -> Result<Option<RankedMoves>, Error> {
        let needs_search = self.solution.is_none() && game.perfect_information();
        let Some(seat) = game.mover(state).filter(|_| needs_search) else { return Ok(None) };
        self.analyst
            .rank_moves(game, seat, &game.view(state, seat), &moves_of(game, state))
            .map(Some)
    }

    /// What to say of a move, if it is a mistake. `ranked` is that of `state`.
    pub fn mistake(
        &self,
        game: &AnyGame,
        state: &AnyState,
        played: AnyMove,
        ranked: Option<&RankedMoves>,
    ) -> Result<Option<String>, Error> {
        let Some(solution) = &self.solution else {
            return Ok(ranked.and_then(|moves| moves.mistake(played)).map(|mistake| mistake.text));
        };
        if game.perfect_information() {
            return blunder(game, &**solution, state, played);
        }
        let advice = self.advice(game, state)?;
        Ok(advice.filter(|advice| !advice.moves.contains(&played)).map(|advice| advice.text))
    }

    fn advice(&self, game: &AnyGame, state: &AnyState) -> Result<Option<Advice>, Error> {
        let Some((solution, seat)) = self.solution.as_ref().zip(game.mover(state)) else {
            return Ok(None);
        };
        advice(&**solution, &game.view(state, seat), &moves_of(game, state))
    }
}

/// Who made how many mistakes, in a sentence. Each of `seats` made one.
pub(crate) fn tally(seats: impl Iterator<Item = usize>, names: &[String]) -> String {
    let counts = seats.counts();
    if counts.is_empty() {
        return "No mistake was found.".into();
    }
    let each = counts.iter().sorted().map(|(&seat, count)| format!("{} {count}", names[seat]));
    format!("Mistakes: {}.", each.format(", "))
}
