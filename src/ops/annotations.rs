//! Annotates a game for the browser, with a value for each position and a verdict on each move.

use std::ops::Range;

use serde::Serialize;

use crate::core::erased::{AnyGame, AnyMove, AnyState};
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::report::transcript::Transcript;
use crate::solve::{Assessment, Coach};
use crate::util::error::Error;

/// The notes on one frame of a game. The web app's addresses and scripts call them "insights".
#[derive(Default, Serialize)]
pub(crate) struct Annotation {
    /// The normalised payoff that the chosen seat can expect.
    pub chance: Option<f64>,
    pub value: Option<String>,
    /// The mistake in the move that led to this frame, if any.
    pub mistake: Option<String>,
    /// The spots of a move that was better than the mistake.
    pub better: Vec<String>,
    /// The seat that made the move that led to this frame.
    #[serde(skip)]
    pub seat: usize,
}

/// Annotates frames with the expected payoff of `seat`. It ends early, though not before the first
/// frame, once `must_stop` is true.
pub(crate) fn annotate(
    coach: &Coach,
    transcript: &Transcript,
    frames: Range<usize>,
    seat: usize,
    must_stop: impl Fn() -> bool,
) -> Result<Vec<Annotation>, Error> {
    let game = &transcript.game;
    // A frame's move is judged in the position before it.
    let first_move = frames.start.saturating_sub(1);
    let mut replay = transcript.after(first_move);
    let mut assessment = coach.assess(game, &replay.state)?;
    let mut annotations = Vec::new();
    let mut winner = None;
    if frames.start == 0 {
        annotations.push(Annotation::of(
            transcript,
            &replay.state,
            assessment.as_ref(),
            None,
            seat,
        ));
    }
    for &mv in &transcript.moves[first_move..frames.end - 1] {
        let mover = replay.mover().unwrap_or_default();
        // No reply escapes a proven win, though a search from there may not prove that again.
        if winner.is_none_or(|winner| winner == mover) {
            let keeps_win = assessment.iter().any(|own| keeps_a_proven_win(own, mv));
            winner = (keeps_win && game.players() == 2).then_some(mover);
        }
        let judged = assessment.filter(|_| !replay.is_opening(mv));
        let mistake = judged.and_then(|assessment| assessment.mistake(mv));
        let better = mistake.as_ref().and_then(|mistake| mistake.better.first());
        replay.play(mv);
        assessment = coach.assess(game, &replay.state)?;
        annotations.push(Annotation {
            better: better.map_or(Vec::new(), |&mv| game.presentation().spots(mv)),
            mistake: mistake.map(|mistake| mistake.text),
            seat: mover,
            ..Annotation::of(transcript, &replay.state, assessment.as_ref(), winner, seat)
        });
        if must_stop() {
            break;
        }
    }
    Ok(annotations)
}

fn keeps_a_proven_win(assessment: &Assessment, mv: AnyMove) -> bool {
    assessment.value() == Some((1.0, true)) && assessment.advice().moves.contains(&mv)
}

impl Annotation {
    /// The value of a position for `seat`. The `winner` is known from an earlier position.
    fn of(
        transcript: &Transcript,
        state: &AnyState,
        assessment: Option<&Assessment>,
        winner: Option<usize>,
        seat: usize,
    ) -> Self {
        let Transcript { game, names, .. } = transcript;
        let chance = match winner {
            Some(winner) => Some(f64::from(winner == seat)),
            None => expected_payoff(game, state, assessment, seat),
        };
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
                _ if is_proven || winner.is_some() || mover.is_none() => "certain",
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
    let for_mover = assessment.and_then(Assessment::value).map(|(value, _)| value);
    if seat == mover && matches!(assessment, Some(Assessment::Expected(_))) {
        return for_mover;
    }
    if let Some(payoff) = for_mover.filter(|_| game.players() == 2 && range.sum.is_some()) {
        return Some(if seat == mover { payoff } else { 1.0 - payoff });
    }
    let mut estimates = vec![0.0; game.players()];
    game.evaluate(state, &mut estimates).then(|| range.normalise(estimates[seat].into()))
}
