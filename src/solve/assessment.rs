//! What is known of the moves of one position, and what to tell a person about them.

use itertools::Itertools;

use super::analyst::RankedMoves;
use super::expected_payoffs::ExpectedPayoffs;
use super::regrets::Regrets;
use super::sequence_form::normalise;
use super::valued_moves::ValuedMoves;
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::game::Game;
use crate::core::solution::Solution;
use crate::util::error::Error;
use crate::util::text::percent;

/// A move with a smaller probability is not worth naming.
fn rare(moves: usize) -> f64 {
    (0.5 / moves as f64).min(0.005)
}

pub(crate) enum Assessment {
    /// The exact value of each move.
    Exact(ValuedMoves<AnyMove>),
    /// What each move pays with best play, on average where there is chance.
    Expected(ExpectedPayoffs),
    /// The value that search finds for each move.
    Searched(RankedMoves),
    /// The probability of each move in an equilibrium or close to one, and its regret if the
    /// solution knows that.
    Mixed(Vec<(AnyMove, f64)>, Option<Regrets>),
    /// The move of a solution that gives no values, in a game with nothing hidden. Other moves may
    /// be as good.
    Recommended(Vec<(AnyMove, f64)>),
}

/// A hint, and the moves that it names.
pub(crate) struct Advice {
    pub text: String,
    pub moves: Vec<AnyMove>,
}

pub(crate) struct Mistake {
    pub is_proven: bool,
    pub text: String,
    /// The normalised payoff that it gives away, if moves have values.
    pub cost: Option<f64>,
    pub better: Vec<AnyMove>,
}

impl Assessment {
    /// What a solution says of a position, if anything.
    pub fn by_solution(
        game: &AnyGame,
        solution: &dyn Solution<AnyGame>,
        view: &AnyView,
        legal: &[AnyMove],
    ) -> Result<Option<Self>, Error> {
        if let Some(moves) = ValuedMoves::of(solution, view, legal)? {
            return Ok(Some(Self::Exact(moves)));
        }
        if let Some(moves) = ExpectedPayoffs::of(game, solution, view, legal) {
            return Ok(Some(Self::Expected(moves)));
        }
        let Some(mut weights) = solution.policy(view, legal) else { return Ok(None) };
        normalise(&mut weights);
        let policy = legal.iter().copied().zip(weights).collect();
        Ok(Some(if game.perfect_information() {
            Self::Recommended(policy)
        } else {
            Self::Mixed(policy, Regrets::of(game, solution, view, legal))
        }))
    }

    pub fn advice(&self) -> Advice {
        match self {
            Self::Exact(valued) => {
                let moves = valued.best_moves();
                let choices = moves.iter().join(" or ");
                let text = format!("With best play this is {}: play {choices}.", valued.best());
                Advice { text, moves }
            }
            Self::Expected(moves) => moves.advice(),
            Self::Searched(ranked) => ranked.advice(),
            Self::Mixed(policy, _) | Self::Recommended(policy) => advice_to_mix(policy),
        }
    }

    /// The normalised payoff that the mover can expect with best play, and whether that result is
    /// certain.
    pub fn value(&self) -> Option<(f64, bool)> {
        match self {
            Self::Exact(valued) => Some((valued.best().normalised(), true)),
            Self::Expected(moves) => Some((moves.normalised_best(), false)),
            Self::Searched(ranked) => Some((ranked.best().value, ranked.is_certain())),
            Self::Mixed(..) | Self::Recommended(_) => None,
        }
    }

    /// What to say of a move, if it is a mistake.
    pub fn mistake(&self, played: AnyMove) -> Option<Mistake> {
        match self {
            Self::Exact(valued) => {
                let value = valued.blunder(played)?;
                let better = valued.best_moves();
                let choices = better.iter().join(" or ");
                let text =
                    format!("A blunder: this is {value}, and {choices} was {}.", valued.best());
                let cost = Some(valued.best().normalised() - value.normalised());
                Some(Mistake { is_proven: true, text, cost, better })
            }
            Self::Expected(moves) => moves.mistake(played),
            Self::Searched(ranked) => ranked.mistake(played),
            Self::Mixed(_, Some(regrets)) => regrets.mistake(played),
            Self::Mixed(policy, None) => {
                let Advice { text, moves } = advice_to_mix(policy);
                (!moves.contains(&played)).then_some(Mistake {
                    is_proven: false,
                    text,
                    cost: None,
                    better: moves,
                })
            }
            Self::Recommended(_) => None,
        }
    }

    pub fn allows_a_mistake(&self) -> bool {
        match self {
            Self::Exact(valued) => valued.allows_a_blunder(),
            Self::Expected(moves) => moves.allows_a_mistake(),
            Self::Searched(ranked) => ranked.allows_a_mistake(),
            Self::Mixed(_, Some(regrets)) => regrets.allows_a_mistake(),
            Self::Mixed(policy, None) => {
                policy.iter().any(|&(_, probability)| probability < rare(policy.len()))
            }
            Self::Recommended(_) => false,
        }
    }
}

fn advice_to_mix(policy: &[(AnyMove, f64)]) -> Advice {
    let likely = policy.iter().filter(|&&(_, probability)| probability >= rare(policy.len()));
    let likely = likely.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
    let text = match &likely[..] {
        [(only, _)] => format!("A sound strategy plays {only}."),
        several => {
            let shares = several.iter().map(|(mv, share)| format!("{mv} ({})", percent(*share)));
            format!("A sound strategy picks at random from {}.", shares.format(", "))
        }
    };
    Advice { text, moves: likely.iter().map(|(mv, _)| *mv).collect() }
}
