//! Annotates a game for the browser, with a value for each position and a verdict on each move.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::coach::Coach;
use crate::core::erased::{AnyGame, AnyState};
use crate::core::game::{Game, moves_of};
use crate::core::value::ExactValue;
use crate::report::transcript::Transcript;
use crate::solve::{RankedMoves, ValuedMoves};
use crate::util::error::Error;

/// The time limit for a review's searches. Moves that are reached later are not searched.
const REVIEW_TIME: Duration = Duration::from_secs(10);

/// The notes on one frame of a game. The web app's addresses and scripts call them "insights".
#[derive(Default, Serialize)]
pub(crate) struct Annotation {
    /// The payoff that the chosen seat can expect.
    pub chance: Option<f64>,
    pub value: Option<String>,
    /// The mistake in the move that led to this frame, if any.
    pub mistake: Option<String>,
    /// The seat that made the move that led to this frame.
    #[serde(skip)]
    pub seat: usize,
}

/// The exact or estimated value of a position.
#[derive(Default)]
struct PositionValue {
    /// The expected payoff of each seat. The list is empty if they are unknown.
    chances: Vec<f64>,
    exact: Option<ExactValue>,
    ranked: Option<RankedMoves>,
}

impl Coach {
    /// Annotates up to `frames` frames, starting at `first`, with the expected payoff of `seat`.
    pub fn review(
        &self,
        transcript: &Transcript,
        first: usize,
        frames: usize,
        seat: usize,
    ) -> Result<Vec<Annotation>, Error> {
        let deadline = Instant::now() + REVIEW_TIME;
        let game = &transcript.game;
        let mut replay = transcript.after(first);
        let mut position_value = self.position_value(game, &replay.state, true)?;
        let mut annotations = vec![position_value.annotation(transcript, &replay.state, seat)];
        for &mv in transcript.moves.iter().skip(first).take(frames - 1) {
            let before = replay.state.clone();
            let is_choice = !replay.is_opening(mv);
            replay.play(mv);
            let next = self.position_value(game, &replay.state, Instant::now() < deadline)?;
            let mistake = if is_choice {
                self.mistake(game, &before, mv, position_value.ranked.as_ref())?
            } else {
                None
            };
            let mover = game.mover(&before).unwrap_or_default();
            annotations.push(Annotation {
                mistake,
                seat: mover,
                ..next.annotation(transcript, &replay.state, seat)
            });
            position_value = next;
        }
        Ok(annotations)
    }

    fn position_value(
        &self,
        game: &AnyGame,
        state: &AnyState,
        may_search: bool,
    ) -> Result<PositionValue, Error> {
        let seats = 0..game.players();
        let Some(mover) = game.mover(state) else {
            return Ok(PositionValue {
                chances: seats.map(|seat| game.payoff(state, seat)).collect(),
                ..PositionValue::default()
            });
        };
        let mut position_value = PositionValue::default();
        let legal = moves_of(game, state);
        if let Some(solution) = &self.solution {
            position_value.exact = ValuedMoves::of(&**solution, &game.view(state, mover), &legal)?
                .map(|moves| moves.best());
        } else if may_search {
            position_value.ranked = self.rank_moves(game, state)?;
        }
        let own = match position_value.exact {
            Some(value) => Some(f64::from(value.signed().signum() + 1) / 2.0),
            None => position_value.ranked.as_ref().map(|moves| moves.best().value),
        };
        let mut estimates = vec![0.0; game.players()];
        if let Some(own) = own.filter(|_| game.players() == 2) {
            position_value.chances =
                seats.map(|seat| if seat == mover { own } else { 1.0 - own }).collect();
        } else if game.evaluate(state, &mut estimates) {
            position_value.chances = estimates.into_iter().map(f64::from).collect();
        }
        Ok(position_value)
    }
}

impl PositionValue {
    fn annotation(&self, transcript: &Transcript, state: &AnyState, seat: usize) -> Annotation {
        let names = &transcript.names;
        let chance = self.chances.get(seat).copied();
        let is_certain = self.ranked.as_ref().is_some_and(RankedMoves::is_certain);
        let mover = transcript.game.mover(state);
        let value = if let Some(mover) = mover
            && let Some(value) = self.exact
        {
            Some(format!("With best play this is {value} for {}.", names[mover]))
        } else {
            chance.map(|chance| {
                let kind = if is_certain || mover.is_none() { "certain" } else { "estimated" };
                format!("Chances of {}: {:.0}%, {kind}.", names[seat], 100.0 * chance)
            })
        };
        Annotation { chance, value, ..Annotation::default() }
    }
}
