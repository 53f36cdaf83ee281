//! The legal moves of one position, ranked by their exact values.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;

use crate::core::game::Game;
use crate::core::solution::Solution;
use crate::core::value::ExactValue;
use crate::util::error::Error;
use crate::util::grid::grid;

/// A list of at least one move, the best first. Moves of equal value keep their order.
pub(crate) struct ValuedMoves<M>(Vec<(M, ExactValue)>);

impl<M: Copy + PartialEq + Display> ValuedMoves<M> {
    /// Ranks the moves. Returns `None` if there is no move, or if the solution has no values.
    pub fn of<G: Game<Move = M>>(
        solution: &dyn Solution<G>,
        view: &G::View,
        legal: &[M],
    ) -> Result<Option<Self>, Error> {
        let mut moves = Vec::with_capacity(legal.len());
        for &mv in legal {
            let Some(value) = solution.value(view, mv)? else { return Ok(None) };
            moves.push((mv, value));
        }
        moves.sort_by_key(|&(_, value)| Reverse(value));
        Ok((!moves.is_empty()).then_some(Self(moves)))
    }

    /// The value of the position.
    pub fn best(&self) -> ExactValue {
        self.0[0].1
    }

    pub fn best_moves(&self) -> Vec<M> {
        self.0.iter().take_while(|(_, value)| *value == self.best()).map(|&(mv, _)| mv).collect()
    }

    /// The value of `played`, if that move leads to a worse result than the best move does.
    pub fn blunder(&self, played: M) -> Option<ExactValue> {
        let &(_, value) = self.0.iter().find(|(mv, _)| *mv == played)?;
        value.gives_away(self.best()).then_some(value)
    }

    pub fn allows_a_blunder(&self) -> bool {
        self.0.iter().any(|(_, value)| value.gives_away(self.best()))
    }

    pub fn by_name(&self) -> BTreeMap<String, ExactValue> {
        self.0.iter().map(|(mv, value)| (mv.to_string(), *value)).collect()
    }

    pub fn grid(&self) -> String {
        let rows = self.0.iter().map(|(mv, value)| vec![mv.to_string(), value.to_string()]);
        grid(["move", "value"], &[0, 1], rows)
    }
}
