//! `perfect`: the equilibrium at two-player Three Pebbles, and the solved table at Bobail.

use std::sync::Arc;

use ndarray::s;
use serde::{Deserialize, Serialize};

use crate::core::agent::{Agent, Fault, Turn};
use crate::games::bobail::Move;
use crate::games::bobail::solver::Table;
use crate::games::three_pebbles::View;
use crate::games::three_pebbles::solver::{Equilibrium, solvable_pebbles};
use crate::games::{Bobail, ThreePebbles};
use crate::spec::{AgentSpec, Slot};
use crate::util::error::SpecError;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Perfect {}

#[typetag::serde(name = "perfect")]
impl AgentSpec for Perfect {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        let (context, blame) =
            (slot.context, |why: anyhow::Error| SpecError::new("type", format!("{why:#}")));
        if let Some(game) = slot.game().downcast::<ThreePebbles>() {
            let most = solvable_pebbles(game).map_err(blame)?;
            let equilibrium =
                context.shared(format!("equilibrium {most}"), || Equilibrium::solve(most));
            slot.fill::<ThreePebbles>(Mixer(equilibrium.map_err(blame)?));
        } else if let Some(game) = slot.game().downcast::<Bobail>() {
            let start = *game.first_state().position();
            let table = context
                .shared(format!("table {}", start.pawns_each()), || Table::for_position(&start));
            slot.fill::<Bobail>(Oracle(table.map_err(blame)?));
        }
        Ok(())
    }

    fn about(&self) -> &'static str {
        "Exact play; at Bobail it needs `tournoi solve bobail` first"
    }
}

#[derive(Clone)]
struct Mixer(Arc<Equilibrium>);

impl Mixer {
    fn weights(&self, view: &View, legal: &[u16]) -> Vec<f64> {
        let pile = |seat: usize| usize::from(view.pebbles()[seat]);
        let round = &self.0.strategy[&(pile(view.starter()), pile(1 - view.starter()))];
        let weight = |mv: usize| match (view.hand().map(usize::from), view.guesses().next()) {
            (None, _) if view.seat() == view.starter() => round.first.row(mv).sum(),
            (None, _) => round.second.slice(s![mv, 0, ..]).sum(),
            (Some(hand), None) => round.first[(hand, mv)],
            (Some(hand), Some(guess)) => round.second[(hand, guess.into(), mv)],
        };
        let weights: Vec<_> = legal.iter().map(|&mv| weight(mv.into())).collect();
        // A random opening may have dealt it a hand that it never holds.
        if weights.iter().sum::<f64>() > 0.0 { weights } else { vec![1.0; legal.len()] }
    }
}

impl Agent<ThreePebbles> for Mixer {
    fn choose(&mut self, turn: Turn<ThreePebbles>) -> Result<u16, Fault> {
        Ok(turn.legal[turn.rng.weighted(&self.weights(turn.view, turn.legal))])
    }

    fn policy(&mut self, turn: Turn<ThreePebbles>) -> Option<Vec<f64>> {
        Some(self.weights(turn.view, turn.legal))
    }
}

#[derive(Clone)]
struct Oracle(Arc<Table>);

impl Agent<Bobail> for Oracle {
    fn choose(&mut self, turn: Turn<Bobail>) -> Result<Move, Fault> {
        let moves =
            self.0.moves(turn.view.position()).map_err(|why| Fault::Abort(format!("{why:#}")))?;
        let equally_good = moves.partition_point(|(_, value)| *value == moves[0].1);
        Ok(turn.rng.pick(&moves[..equally_good]).0)
    }
}
