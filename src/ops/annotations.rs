//! Annotates a game for the browser, with a value for each position and a verdict on each move.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::core::erased::{AnyGame, AnyState};
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::report::transcript::Transcript;
use crate::solve::{Assessment, Coach};
use crate::util::error::Error;

/// The time limit for a review's searches. Moves that are reached later are not searched.
const REVIEW_TIME: Duration = Duration::from_secs(10);

/// The notes on one frame of a game. The web app's addresses and scripts call them "insights".
#[derive(Default, Serialize)]
pub(crate) struct Annotation {
    /// The normalised payoff that the chosen seat can expect.
    pub chance: Option<f64>,
    pub value: Option<String>,
    /// The mistake in the move that led to this frame, if any.
    pub mistake: Option<String>,
    /// The seat that made the move that led to this frame.
    #[serde(skip)]
    pub seat: usize,
}

/// Annotates up to `frames` frames, starting at `first`, with the expected payoff of `seat`.
pub(crate) fn annotate(
    coach: &Coach,
    transcript: &Transcript,
    first: usize,
    frames: usize,
    seat: usize,
) -> Result<Vec<Annotation>, Error> {
    let deadline = Instant::now() + REVIEW_TIME;
    let game = &transcript.game;
    let mut replay = transcript.after(first);
    let mut assessment = coach.assess(game, &replay.state)?;
    let mut annotations =
        vec![Annotation::of(transcript, &replay.state, assessment.as_ref(), seat)];
    for &mv in transcript.moves.iter().skip(first).take(frames - 1) {
        let mover = replay.mover().unwrap_or_default();
        let judged = assessment.take().filter(|_| !replay.is_opening(mv));
        let mistake = judged.and_then(|assessment| assessment.mistake(mv));
        replay.play(mv);
        if !coach.searches(game) || Instant::now() < deadline {
            assessment = coach.assess(game, &replay.state)?;
        }
        annotations.push(Annotation {
            mistake: mistake.map(|mistake| mistake.text),
            seat: mover,
            ..Annotation::of(transcript, &replay.state, assessment.as_ref(), seat)
        });
    }
    Ok(annotations)
}

impl Annotation {
    /// The value of a position for `seat`.
    fn of(
        transcript: &Transcript,
        state: &AnyState,
        assessment: Option<&Assessment>,
        seat: usize,
    ) -> Self {
        let Transcript { game, names, .. } = transcript;
        let chance = expected_payoff(game, state, assessment, seat);
        let mover = game.mover(state);
        let value = if let Some(mover) = mover
            && let Some(Assessment::Exact(moves)) = assessment
        {
            Some(format!("With best play this is {} for {}.", moves.best(), names[mover]))
        } else {
            let is_proven =
                matches!(assessment, Some(Assessment::Searched(moves)) if moves.is_certain());
            let kind = match assessment {
                Some(Assessment::Expected(_)) if game.players() == 2 || mover == Some(seat) => {
                    "with best play"
                }
                _ if is_proven || mover.is_none() => "certain",
                _ => "estimated",
            };
            let range = PayoffRange::of(game);
            let figure = if range.is_shares() { "Chances" } else { "Payoff" };
            chance.map(|chance| {
                format!("{figure} of {}: {}, {kind}.", names[seat], range.show_normalised(chance))
            })
        };
        Self { chance, value, ..Self::default() }
    }
}

fn expected_payoff(
    game: &AnyGame,
    state: &AnyState,
    assessment: Option<&Assessment>,
    seat: usize,
) -> Option<f64> {
    let range = PayoffRange::of(game);
    let Some(mover) = game.mover(state) else {
        return Some(range.normalise(game.payoff(state, seat)));
    };
    let for_mover = match assessment {
        Some(Assessment::Exact(moves)) => Some(moves.best().normalised()),
        Some(Assessment::Expected(moves)) if seat == mover => {
            return Some(range.normalise(moves.best()));
        }
        Some(Assessment::Expected(moves)) => Some(range.normalise(moves.best())),
        Some(Assessment::Searched(moves)) => Some(moves.best().value),
        _ => None,
    };
    if let Some(payoff) = for_mover.filter(|_| game.players() == 2 && range.sum.is_some()) {
        return Some(if seat == mover { payoff } else { 1.0 - payoff });
    }
    let mut estimates = vec![0.0; game.players()];
    game.evaluate(state, &mut estimates).then(|| range.normalise(estimates[seat].into()))
}
