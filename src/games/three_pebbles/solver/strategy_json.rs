//! A strategy as `tournoi solve --json` lists it.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::rounds::Rounds;
use crate::core::game::{Game, moves_of};
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::games::three_pebbles::ThreePebbles;
use crate::solve::examine::{EnumeratedGame, Observation, Strategy};

fn entry(Observation { view, legal, .. }: &Observation<ThreePebbles>, policy: &[f64]) -> Value {
    let total: f64 = policy.iter().sum();
    let chances = legal
        .iter()
        .zip(policy)
        .map(|(mv, weight)| (mv.to_string(), (weight / total * 1e5).round() / 1e5));
    let policy: BTreeMap<_, _> = chances.filter(|&(_, chance)| chance > 0.0).collect();
    json!({ "pebbles": view.pebbles(), "position": view.seat() + 1, "hand": view.hand(), "guesses": view.guesses().collect_vec(), "policy": policy })
}

/// Lists the information sets, from the first rounds on. The list is cut short so that the file
/// stays small enough to open.
pub fn strategy_json(rounds: &Rounds, policies: &Strategy) -> Vec<Value> {
    const MAX_ENTRIES: usize = 50_000;
    let info_sets = |place: usize| {
        let all = rounds.sequence_form(place).info_sets.iter().enumerate();
        all.map(move |(index, info_set)| {
            entry(&rounds.observation(place, index), &policies[place][info_set.sequences.clone()])
        })
    };
    let first_rounds_first = (0..rounds.trees.len())
        .rev()
        .flat_map(|round| round * rounds.players..(round + 1) * rounds.players);
    first_rounds_first.flat_map(info_sets).take(MAX_ENTRIES).collect()
}

/// The first guesser's part of the first round.
pub fn first_guesses(game: &ThreePebbles, solution: &dyn Solution<ThreePebbles>) -> Vec<Value> {
    let observation = |hand: Option<u16>| {
        let chance = &mut Rng::new(0);
        let game = ThreePebbles { starter: Some(0), ..game.clone() };
        let mut state = game.start(chance);
        for seat in (0..game.players()).filter(|_| hand.is_some()) {
            game.play(&mut state, hand.filter(|_| seat == 0).unwrap_or(0), chance);
        }
        Observation::<ThreePebbles> {
            seat: 0,
            view: game.view(&state, 0),
            legal: moves_of(&game, &state),
        }
    };
    let observations =
        std::iter::once(None).chain((0..=game.pebbles[0].into()).map(Some)).map(observation);
    observations
        .filter_map(|observation| {
            Some(entry(&observation, &solution.policy(&observation.view, &observation.legal)?))
        })
        .collect()
}
