//! What each move of one position gives up against an equilibrium, in a game with secrets.

use itertools::Itertools;

use super::assessment::Mistake;
use super::expected_payoffs::{MISTAKE, TIE};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::payoffs::PayoffRange;
use crate::core::solution::Solution;

pub(crate) struct Regrets {
    /// The legal moves with their normalised regrets.
    moves: Vec<(AnyMove, f64)>,
    range: PayoffRange,
}

impl Regrets {
    pub fn of(
        game: &AnyGame,
        solution: &dyn Solution<AnyGame>,
        view: &AnyView,
        legal: &[AnyMove],
    ) -> Option<Self> {
        let range = PayoffRange::of(game);
        let regrets =
            solution.regrets(view, legal)?.into_iter().map(|regret| regret / range.width());
        Some(Self { moves: legal.iter().copied().zip(regrets).collect(), range })
    }

    pub fn allows_a_mistake(&self) -> bool {
        self.moves.iter().any(|&(_, regret)| regret > MISTAKE)
    }

    pub fn mistake(&self, played: AnyMove) -> Option<Mistake> {
        let &(_, cost) =
            self.moves.iter().find(|&&(mv, regret)| mv == played && regret > MISTAKE)?;
        let best = self.moves.iter().filter(|&&(_, regret)| regret < TIE);
        let better = best.map(|&(mv, _)| mv).collect_vec();
        let text = format!(
            "A mistake: against sound play it gives up {}, and {} was better.",
            self.range.show(cost * self.range.width()),
            better.iter().join(" or ")
        );
        Some(Mistake { is_proven: true, text, cost: Some(cost), better })
    }
}
