//! The exact best response to an agent that heeds the last round and its own seat, for two players.

use std::hash::BuildHasher;

use itertools::{Itertools, iproduct};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::round::{RoundTree, info_set_of, piles_of, position_of, sequences_of, size};
use super::rounds::key_of;
use super::stalls::{self, Plan, PlannedResponse, Situation, Stall};
use crate::core::game::{Game, moves_of};
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::games::three_pebbles::{State, ThreePebbles, View};
use crate::solve::SolutionPlayer;
use crate::solve::examine::{Observation, Strategy, stated_policies};
use crate::solve::verify::{Claim, Verifier};
use crate::util::error::Error;

/// The most sequences in all rounds together, which admits four pebbles each.
const MAX_SEQUENCES: f64 = 16e6;

/// Packs the piles, the starter, the seat and the last round of a view.
fn key(view: &View) -> u64 {
    let last = view.last_round().into_iter().flat_map(|last| {
        last.hands
            .iter()
            .map(|&hand| hand.into())
            .chain(last.guesses.iter().map(|&guess| guess.into()))
    });
    let numbers =
        view.pebbles().iter().map(|&pile| pile.into()).chain([view.starter(), view.seat()]);
    numbers.chain(last).fold(1, |key, number: usize| key << 7 | number as u64)
}

/// The rounds with the same piles and the same starter end in the same ways.
struct Stage {
    tree: RoundTree,
    endings: Vec<Ending>,
}

struct Ending {
    /// The last sequence of each position.
    sequences: [usize; 2],
    right: Option<usize>,
    /// The next round, unless the game is over.
    next: Option<usize>,
}

/// Every round with every round that may come before it. A *place* is `round * 2 + position`.
struct RoundsWithPast {
    game: ThreePebbles,
    stages: Vec<Stage>,
    /// A state at the start of each round, as a real game reaches it, and its stage.
    rounds: Vec<(State, usize)>,
    places: FxHashMap<u64, usize>,
}

/// The grade of an agent that states its policy, if the game is small enough and bears it out.
pub fn grade(
    game: &ThreePebbles,
    exam: &Exam<ThreePebbles>,
    verifier: &mut Verifier<ThreePebbles>,
) -> Result<Option<BestResponse>, Error> {
    let Some(rounds) = RoundsWithPast::of(game) else { return Ok(None) };
    let tree = |place: usize| &rounds.stages[rounds.rounds[place / 2].1].tree;
    let parts =
        (0..2 * rounds.rounds.len()).map(|place| &tree(place).positions[place % 2]).collect_vec();
    let observe = |place: usize, info_set| {
        tree(place).observation_from(&rounds.game, rounds.rounds[place / 2].0, place % 2, info_set)
    };
    let Some(policies) = stated_policies(game, exam, &parts, observe)? else { return Ok(None) };
    let (score, response) = rounds.respond(game, &policies);
    let lookup = |_, seen: &Observation<ThreePebbles>| {
        let place = rounds.places[&key(&seen.view)];
        let policy = &policies[place][sequences_of(&seen.view)];
        // Moves are counted together wherever their policy is the same, or there would be too few.
        let bits = policy.iter().map(|chance| chance.to_bits()).collect_vec();
        (FxBuildHasher.hash_one((key_of(&seen.view), info_set_of(&seen.view), bits)), policy.into())
    };
    verifier.confirm(Claim {
        response: BestResponse { is_revised: true, ..BestResponse::exact(score) },
        player: SolutionPlayer::factory(Box::new(response)),
        scores: score..=score,
        lookup: &lookup,
    })
}

impl RoundsWithPast {
    fn of(game: &ThreePebbles) -> Option<Self> {
        let piles = game.pebbles.iter().map(|&pile| pile.into()).collect_vec();
        // The limit keeps every number of a key within its bits.
        if game.players() != 2 || size(&piles) * size(&piles) > MAX_SEQUENCES {
            return None;
        }
        // Stalls are counted later, so none may end the game here.
        let endless = ThreePebbles { max_stalled_rounds: u32::MAX, ..game.clone() };
        let mut rounds = Self {
            game: endless,
            stages: Vec::new(),
            rounds: Vec::new(),
            places: FxHashMap::default(),
        };
        for starter in game.starters() {
            rounds.add(game.clone().with_starter(starter).ok()?.start(&mut Rng::new(0)));
        }
        let mut stages = FxHashMap::default();
        let (mut round, mut sequences) = (0, 0.0);
        while let Some(&(state, _)) = rounds.rounds.get(round) {
            let piles = piles_of(&state.view);
            sequences += size(&piles);
            if sequences > MAX_SEQUENCES {
                return None;
            }
            rounds.rounds[round].1 =
                *stages.entry((piles.clone(), state.view.starter())).or_insert_with(|| {
                    let endings = rounds.endings(state);
                    rounds.stages.push(Stage { tree: RoundTree::new(piles), endings });
                    rounds.stages.len() - 1
                });
            round += 1;
        }
        Some(rounds)
    }

    /// Returns the number of the round that begins at `state`.
    fn add(&mut self, state: State) -> usize {
        if let Some(place) = self.places.get(&key(&state.view)) {
            return place / 2;
        }
        for view in [0, 1].map(|seat| self.game.view(&state, seat)) {
            self.places.insert(key(&view), 2 * self.rounds.len() + position_of(&view));
        }
        self.rounds.push((state, 0));
        self.rounds.len() - 1
    }

    fn endings(&mut self, start: State) -> Vec<Ending> {
        let mut lines = vec![(start, [0; 2])];
        for position in [0, 1, 0, 1] {
            let game = &self.game;
            let longer = |(state, mut sequences): (State, [usize; 2])| {
                sequences_of(&state.view).zip(moves_of(game, &state)).map(move |(sequence, mv)| {
                    let mut next = state;
                    game.play(&mut next, mv, &mut Rng::new(0));
                    sequences[position] = sequence;
                    (next, sequences)
                })
            };
            lines = lines.into_iter().flat_map(longer).collect();
        }
        let ending = |(state, sequences): (State, _)| {
            let seat = |position: usize| (start.view.starter() + position) % 2;
            let right = (0..2)
                .find(|&own| state.view.pebbles()[seat(own)] < start.view.pebbles()[seat(own)]);
            Ending { sequences, right, next: (!state.view.public.over).then(|| self.add(state)) }
        };
        lines.into_iter().map(ending).collect()
    }

    /// The best response to a policy for each place, and its score.
    fn respond(&self, game: &ThreePebbles, policies: &Strategy) -> (f64, PlannedResponse) {
        // Most rounds of a stage are played alike, and then need only one plan.
        let likeness = |&place: &usize| {
            let policy = policies[place ^ 1].iter().map(|chance| chance.to_bits()).collect_vec();
            (self.rounds[place / 2].1, place % 2, policy)
        };
        let in_play = |&place: &usize| self.rounds[place / 2].0.view.public.in_play;
        let mut firsts = FxHashMap::default();
        let mut examples = Vec::new();
        let mut plan_of = vec![0; policies.len()];
        for place in (0..policies.len()).sorted_by_key(in_play) {
            plan_of[place] = *firsts.entry(likeness(&place)).or_insert_with(|| {
                examples.push(place);
                examples.len() - 1
            });
        }

        let (mut plans, mut values): (Vec<Plan>, Vec<f64>) = (Vec::new(), Vec::new());
        for level in examples.chunk_by(|a, b| in_play(a) == in_play(b)) {
            let situation = |&place: &usize| self.situation(place, policies, &plan_of, &values);
            let (own_plans, own_values) =
                stalls::respond(game, &level.iter().map(situation).collect_vec());
            plans.extend(own_plans);
            values.extend(own_values);
        }
        let starts =
            iproduct!(0..game.starters().len(), 0..2).map(|(round, position)| 2 * round + position);
        let score = starts.map(|place| values[plan_of[place]]).sum::<f64>()
            / (2 * game.starters().len()) as f64;
        let places = self.places.iter().map(|(&key, &place)| (key, plan_of[place])).collect();
        (score, PlannedResponse { plans, places, key, max_stalled_rounds: game.max_stalled_rounds })
    }

    /// `values` holds those of all plans with fewer pebbles in play.
    fn situation(
        &self,
        place: usize,
        policies: &Strategy,
        plan_of: &[usize],
        values: &[f64],
    ) -> Situation<'_> {
        let Stage { tree, endings } = &self.stages[self.rounds[place / 2].1];
        let (own, other) = (place % 2, 1 - place % 2);
        let chances = tree.positions[other].realization_plan(&policies[place ^ 1]);
        let form = &tree.positions[own];
        let mut situation =
            Situation { form, decided: vec![0.0; form.sequences()], stalls: Vec::new() };
        for &Ending { sequences, right, next } in endings {
            let (sequence, probability) = (sequences[own], chances[sequences[other]]);
            // The players change positions from one round to the next.
            match (right, next.map(|round| plan_of[2 * round + other])) {
                _ if probability == 0.0 => {}
                (None, Some(next)) => situation.stalls.push(Stall {
                    sequence,
                    probability,
                    next: next - values.len(),
                }),
                (_, Some(next)) => situation.decided[sequence] += probability * values[next],
                (_, None) => {
                    situation.decided[sequence] += probability * f64::from(right == Some(own))
                }
            }
        }
        situation
    }
}
