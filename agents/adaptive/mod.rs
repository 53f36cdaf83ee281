//! `adaptive`: starts from the equilibrium of Three Pebbles, and exploits the habits that it sees.
//!
//! The method is opponent modelling. The agent keeps an `opponent_model` for each opponent. As long
//! as the equilibrium predicts their moves as well as the models do, it plays the equilibrium.
//! After that it plays the best `reply` to the models.

mod opponent_model;
mod reply;
mod round;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::core::agent::{Agent, Fault, Turn};
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::series::Briefing;
use crate::games::three_pebbles::{Phase, ThreePebbles, View};
use crate::spec::{AgentSpec, Slot};
use crate::util::error::SpecError;
use opponent_model::OpponentModel;
use reply::Reply;
use round::{EquilibriumPolicy, Round};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adaptive {}

#[typetag::serde(name = "tournoi/adaptive")]
impl AgentSpec for Adaptive {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        let Some(game) = slot.game().downcast::<ThreePebbles>() else { return Ok(()) };
        let is_solved = game.solver().is_some_and(|solver| solver.check().is_ok());
        let baseline = if is_solved { "tournoi/perfect" } else { "tournoi/cfr" };
        let baseline = slot.build_agent::<ThreePebbles>("type", baseline)?;
        let players = game.players();
        slot.fill_with::<ThreePebbles>(move || {
            Box::new(AdaptivePlayer {
                equilibrium: EquilibriumPolicy(baseline.make()),
                ids: (1..=players).collect(),
                opponents: BTreeMap::new(),
                unrevealed: None,
            })
        });
        Ok(())
    }

    fn about(&self) -> &'static str {
        "Plays Three Pebbles soundly, and exploits the habits that it sees in a series"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        Some(game.downcast::<ThreePebbles>().is_some())
    }
}

struct AdaptivePlayer {
    equilibrium: EquilibriumPolicy,
    /// The id of the player at each seat.
    ids: Vec<usize>,
    /// The model of each opponent, by id.
    opponents: BTreeMap<usize, OpponentModel>,
    /// The view at this agent's last guess. It is kept until the hands of that round are shown.
    unrevealed: Option<View>,
}

impl AdaptivePlayer {
    /// Learns from the previous round, if `view` is the first view to show it.
    fn observe(&mut self, view: &View) {
        let Some(before) = self.unrevealed.take() else { return };
        let players = view.pebbles().len();
        let Some(shown) = view.round_after(&before) else { return };
        let round = Round::of(&before);
        let mut guesses = Vec::new();
        for position in 0..players {
            let seat = (before.starter() + position) % players;
            if seat != view.seat() {
                let opponent = self.opponents.entry(self.ids[seat]).or_default();
                let hand = shown.hands[seat].into();
                opponent.learn(&round.hand_info_set(position), hand, &mut self.equilibrium);
                opponent.learn(
                    &round.guess_info_set(hand, &guesses),
                    shown.guesses[seat],
                    &mut self.equilibrium,
                );
            }
            guesses.push(shown.guesses[seat]);
        }
    }
}

impl Agent<ThreePebbles> for AdaptivePlayer {
    fn begin(&mut self, briefing: Briefing) {
        self.ids = briefing.ids.into();
    }

    fn choose(&mut self, turn: Turn<ThreePebbles>) -> Result<u16, Fault> {
        let view = turn.view;
        self.observe(view);
        if view.phase() == Phase::Guess {
            self.unrevealed = Some(*view);
        }
        let players = view.pebbles().len();
        let empty_model = OpponentModel::default();
        let at = |position| self.opponents.get(&self.ids[(view.starter() + position) % players]);
        let opponents: Vec<_> =
            (0..players).map(|position| at(position).unwrap_or(&empty_model)).collect();
        if opponents.iter().any(|opponent| opponent.has_habits())
            && let Some(best) =
                Reply::new(view, opponents, &mut self.equilibrium).best_moves(turn.legal)
        {
            return Ok(turn.rng.pick(&best));
        }
        self.equilibrium.0.choose(turn)
    }

    fn see_end(&mut self, view: &View) {
        self.observe(view);
    }
}
