//! The legal moves of one position in a game of chance, ranked by what they pay on average.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::assessment::{Advice, Mistake};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::payoffs::PayoffRange;
use crate::core::solution::Solution;
use crate::util::grid::grid;

/// A move is a mistake if it gives up more than this share of the payoffs' range.
pub const MISTAKE: f64 = 0.005;
pub const TIE: f64 = 1e-9;

/// A list of at least one move, the best first, with payoffs in the game's units.
pub(crate) struct ExpectedPayoffs {
    moves: Vec<(AnyMove, f64)>,
    range: PayoffRange,
}

impl ExpectedPayoffs {
    pub fn of(
        game: &AnyGame,
        solution: &dyn Solution<AnyGame>,
        view: &AnyView,
        legal: &[AnyMove],
    ) -> Option<Self> {
        let valued = legal.iter().map(|&mv| Some((mv, solution.expected_payoff(view, mv)?)));
        let mut moves: Vec<_> = valued.collect::<Option<_>>()?;
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        (!moves.is_empty()).then(|| Self { moves, range: PayoffRange::of(game) })
    }

    pub fn best(&self) -> f64 {
        self.moves[0].1
    }

    pub fn normalised_best(&self) -> f64 {
        self.range.normalise(self.best())
    }

    fn loss(&self, payoff: f64) -> f64 {
        (self.best() - payoff) / self.range.width()
    }

    /// The position's value in words.
    pub fn worth(&self) -> String {
        format!("worth {}", self.range.show(self.best()))
    }

    pub fn advice(&self) -> Advice {
        let best = self.moves.iter().take_while(|&&(_, payoff)| self.loss(payoff) < TIE);
        let moves = best.map(|&(mv, _)| mv).collect_vec();
        let text =
            format!("With best play this is {}: play {}.", self.worth(), moves.iter().join(" or "));
        Advice { text, moves }
    }

    pub fn mistake(&self, played: AnyMove) -> Option<Mistake> {
        let &(_, payoff) = self.moves.iter().find(|(mv, _)| *mv == played)?;
        let (left, better) = (self.range.show(payoff), self.moves[0].0);
        let text = format!("A mistake: this leaves {left}, and {better} was {}.", self.worth());
        let cost = self.loss(payoff);
        (cost > MISTAKE).then(|| Mistake {
            is_proven: true,
            text,
            cost: Some(cost),
            better: self.advice().moves,
        })
    }

    pub fn allows_a_mistake(&self) -> bool {
        self.moves.iter().any(|&(_, payoff)| self.loss(payoff) > MISTAKE)
    }

    pub fn by_name(&self) -> BTreeMap<String, f64> {
        self.moves.iter().map(|(mv, payoff)| (mv.to_string(), *payoff)).collect()
    }

    pub fn grid(&self) -> String {
        let rows =
            self.moves.iter().map(|(mv, payoff)| vec![mv.to_string(), format!("{payoff:.6}")]);
        grid(["move", "expected payoff"], &[0], rows)
    }
}
