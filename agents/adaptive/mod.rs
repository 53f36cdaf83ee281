//! `adaptive`: starts from the equilibrium of Three Pebbles, and exploits what it sees.
//!
//! It keeps a `rival` model of each opponent. As long as the equilibrium predicts their moves as
//! well as the models do, it plays the equilibrium. After that it plays the best `reply`.

mod reply;
mod rival;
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
use reply::Reply;
use rival::Rival;
use round::{Round, Theory};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adaptive {}

#[typetag::serde(name = "tournoi/adaptive")]
impl AgentSpec for Adaptive {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        let Some(game) = slot.game().downcast::<ThreePebbles>() else { return Ok(()) };
        let is_solved = game.solver().is_some_and(|solver| solver.check().is_ok());
        let sound = if is_solved { "tournoi/perfect" } else { "tournoi/cfr" };
        let sound = slot.build_agent::<ThreePebbles>("type", sound)?;
        let players = game.players();
        slot.fill_with::<ThreePebbles>(move || {
            Box::new(AdaptivePlayer {
                theory: Theory(sound.make()),
                ids: (1..=players).collect(),
                rivals: BTreeMap::new(),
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
    theory: Theory,
    /// By seat.
    ids: Vec<usize>,
    /// By id.
    rivals: BTreeMap<usize, Rival>,
    /// The view at its last guess, until the hands of that round have been shown.
    unrevealed: Option<View>,
}

impl AdaptivePlayer {
    /// Learns from the round before, if `view` is the first to show it.
    fn observe(&mut self, view: &View) {
        let Some(before) = self.unrevealed.take() else { return };
        let players = view.pebbles().len();
        let is_next =
            view.phase() == Phase::Hand && view.starter() == (before.starter() + 1) % players;
        let Some(shown) = view.last_round().filter(|_| is_next) else { return };
        let round = Round::of(&before);
        let mut guesses = Vec::new();
        for position in 0..players {
            let seat = (before.starter() + position) % players;
            if seat != view.seat() {
                let rival = self.rivals.entry(self.ids[seat]).or_default();
                let hand = shown.hands[seat].into();
                rival.learn(&round.hand_question(position), hand, &mut self.theory);
                rival.learn(
                    &round.guess_question(hand, &guesses),
                    shown.guesses[seat],
                    &mut self.theory,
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
        let stranger = Rival::default();
        let at = |position| self.rivals.get(&self.ids[(view.starter() + position) % players]);
        let rivals: Vec<_> =
            (0..players).map(|position| at(position).unwrap_or(&stranger)).collect();
        if rivals.iter().any(|rival| rival.has_habits())
            && let Some(best) = Reply::new(view, rivals, &mut self.theory).best_moves(turn.legal)
        {
            return Ok(turn.rng.pick(&best));
        }
        self.theory.0.choose(turn)
    }

    fn see_end(&mut self, view: &View) {
        self.observe(view);
    }
}
