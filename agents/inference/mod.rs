//! `inference`: reads the other hands at Three Pebbles from the guesses, by Bayes' rule, and names
//! the likeliest total that is still free.

mod guesser;
mod opponent;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::core::agent::{Agent, Fault, Turn};
use crate::core::erased::AnyGame;
use crate::core::series::Briefing;
use crate::games::three_pebbles::{ThreePebbles, View, add_hand};
use crate::spec::{AgentSpec, Slot};
use crate::util::error::SpecError;
use guesser::Guesser;
use opponent::Opponent;

/// With more pebbles than this in play, the total is close enough to normal to go by its mean.
const MAX_EXACT: usize = 200;
/// How often the better of the two extreme hands is held.
const BETTER_HAND: f64 = 0.75;
/// Among bluffers, a guess that is a whole pile from the middle counts as e to this power less likely.
const CAUTION: f64 = 0.4;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inference {}

#[typetag::serde(name = "tournoi/inference")]
impl AgentSpec for Inference {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        slot.fill::<ThreePebbles>(InferencePlayer::default());
        Ok(())
    }

    fn about(&self) -> &'static str {
        "Reads the other hands at Three Pebbles from the guesses, at a table of any size"
    }

    fn plays(&self, game: &AnyGame) -> Option<bool> {
        Some(game.downcast::<ThreePebbles>().is_some())
    }
}

#[derive(Clone, Default)]
struct InferencePlayer {
    /// The id of the player at each seat.
    ids: Vec<usize>,
    /// What has been learnt of each opponent, by id.
    opponents: BTreeMap<usize, Opponent>,
    /// The view at this agent's last guess. It is kept until the hands of that round are shown.
    unrevealed: Option<View>,
}

impl InferencePlayer {
    fn id(&self, seat: usize) -> usize {
        self.ids.get(seat).copied().unwrap_or(seat + 1)
    }

    /// Learns from the previous round, if `view` is the first view to show it.
    fn observe(&mut self, view: &View) {
        let Some(before) = self.unrevealed.take() else { return };
        let Some(shown) = view.round_after(&before) else { return };
        let mut guesser = Guesser::first(&before);
        for seat in seats_in_order(&before) {
            let (hand, guess) = (shown.hands[seat].into(), shown.guesses[seat].into());
            if seat != view.seat() {
                self.opponents.entry(self.id(seat)).or_default().learn(&guesser, hand, guess);
            }
            guesser.pass_on(&before, guess);
        }
    }

    /// For each opponent, the probability of each hand.
    fn hands(&self, view: &View, table: &Opponent) -> Vec<Vec<f64>> {
        let stranger = Opponent::default();
        let (mut guesser, mut guesses) = (Guesser::first(view), view.guesses());
        let mut hands = Vec::new();
        for seat in seats_in_order(view).filter(|&seat| seat != view.seat()) {
            let opponent = self.opponents.get(&self.id(seat)).unwrap_or(&stranger);
            hands.push(match guesses.next() {
                Some(guess) => {
                    let chances = opponent.hands_after(&guesser, guess.into(), table);
                    guesser.pass_on(view, guess.into());
                    chances
                }
                None => opponent.hands(view.pebbles()[seat].into(), table),
            });
        }
        hands
    }

    /// A number for each total of the other hands, which is larger where that is likelier.
    fn likelihoods(&self, view: &View, table: &Opponent) -> Vec<f64> {
        let hands = self.hands(view, table);
        let most: usize = hands.iter().map(|chances| chances.len() - 1).sum();
        if most > MAX_EXACT {
            let weighted = hands.iter().flat_map(|chances| chances.iter().zip(0..));
            let mean: f64 = weighted.map(|(chance, hand)| chance * f64::from(hand)).sum();
            return (0..=most).map(|total| 1.0 / (1.0 + (total as f64 - mean).abs())).collect();
        }
        hands.iter().fold(vec![1.0], |totals, chances| add_hand(&totals, chances))
    }
}

fn seats_in_order(view: &View) -> impl Iterator<Item = usize> + use<> {
    let players = view.pebbles().len();
    (0..players).cycle().skip(view.starter()).take(players)
}

impl Agent<ThreePebbles> for InferencePlayer {
    fn begin(&mut self, briefing: Briefing) {
        self.ids = briefing.ids.into();
        self.unrevealed = None;
    }

    fn choose(&mut self, turn: Turn<ThreePebbles>) -> Result<u16, Fault> {
        let Turn { view, legal, rng, .. } = turn;
        self.observe(view);
        let table = Opponent::together(self.opponents.values());
        let Some(hand) = view.hand() else {
            // All the pebbles or none put the total where those who guess the middle do not look.
            // Most players round down, so all is usually the better, but it must not be certain.
            let holds_all = (rng.fraction() < BETTER_HAND) != table.leans_high();
            return Ok(if holds_all { legal[legal.len() - 1] } else { legal[0] });
        };
        self.unrevealed = Some(*view);
        let likelihoods = self.likelihoods(view, &table);
        // A table that hides its hands will read those of others, so the first guess stays nearer the middle.
        let caution = if view.seat() == view.starter() { CAUTION * table.bluffs() } else { 0.0 };
        let middle = view.pebbles().iter().copied().map(f64::from).sum::<f64>() / 2.0;
        let pile = f64::from(view.pebbles()[view.seat()]);
        let likelihood = |guess: &u16| {
            let others = guess.checked_sub(hand.into());
            let chance = others.and_then(|others| likelihoods.get(usize::from(others)));
            chance.unwrap_or(&0.0) * libm::exp(-caution * (f64::from(*guess) - middle).abs() / pile)
        };
        let best = legal.iter().map(likelihood).fold(0.0, f64::max);
        Ok(rng.pick(
            &legal.iter().copied().filter(|guess| likelihood(guess) >= 0.999 * best).collect_vec(),
        ))
    }

    fn see_end(&mut self, view: &View) {
        self.observe(view);
    }
}
