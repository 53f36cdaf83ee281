//! A game's whole tree, reduced to each seat's sequence form and a list of terminal states.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::grader::ListedGame;
use super::info_set_key::{HistoryHash, TablePlayer, chain, view_key};
use super::strategy::table_of;
use super::{habits, tree_builder};
use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::{Game, moves_of};
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::solve::cfr::SequenceFormGame;
use crate::solve::examine::{EnumeratedGame, Observation, Strategy};
use crate::solve::sequence_form::{SequenceForm, expected_value};
use crate::util::error::Error;
use crate::util::observer::Observer;

pub const MAX_NODES: usize = 1_500_000;
pub const MAX_DEPTH: usize = 500;
const PROBES: u32 = 100;
/// For an agent that states no policy, each seat gets at most this many walks for each sample.
const MAX_WALKS_PER_SAMPLE: usize = 20;

/// The keys of one information set, and what the seat observes in it.
pub struct InfoSetLabel {
    pub key: u64,
    pub view_key: u64,
    pub observation: Arc<Observation<AnyGame>>,
}

pub(crate) struct GameTree {
    pub(super) seats: Vec<SequenceForm>,
    /// The labels, by seat and then by information set.
    pub(super) labels: Vec<Vec<InfoSetLabel>>,
    /// The index of each information set among those of its seat, by its key.
    pub(super) places: FxHashMap<u64, usize>,
    /// Each seat's last sequence, for one terminal state after another.
    pub(super) last_sequences: Vec<usize>,
    /// Each seat's normalised payoff times the probability that chance leads to that terminal
    /// state, in the order of `last_sequences`.
    pub(super) payoffs: Vec<f64>,
}

/// Estimates the decimal logarithm of the number of different move sequences, from random games
/// (Knuth's estimator, 1975).
pub(super) fn log10_tree_size(game: &AnyGame) -> f64 {
    let mut rng = Rng::new(0);
    let mut ways = 0.0;
    for _ in 0..PROBES {
        let mut state = game.start(&mut rng);
        let mut product = 1.0;
        for _ in 0..MAX_DEPTH {
            let legal = moves_of(game, &state);
            if legal.is_empty() {
                break;
            }
            product *= legal.len() as f64;
            game.play(&mut state, rng.pick(&legal), &mut rng);
        }
        ways += product / f64::from(PROBES);
    }
    libm::log10(ways.min(f64::MAX))
}

impl GameTree {
    pub fn seems_possible(game: &AnyGame) -> bool {
        log10_tree_size(game) < libm::log10(MAX_NODES as f64) + 1.0
    }

    /// Builds the tree. Returns `None` if the game is too large, or if its chance outcomes cannot
    /// be listed.
    pub fn of(game: &AnyGame, observer: &dyn Observer) -> Result<Option<Self>, Error> {
        if !Self::seems_possible(game) {
            return Ok(None);
        }
        tree_builder::build_tree(game, observer)
    }

    pub(super) fn info_sets(&self) -> usize {
        self.labels.iter().map(Vec::len).sum()
    }

    /// About how many numbers one pass over all seats touches.
    pub(super) fn size(&self) -> usize {
        self.payoffs.len() + self.seats.iter().map(SequenceForm::sequences).sum::<usize>()
    }

    /// Whether some view occurs in more than one information set, so that a player needs memory.
    pub(super) fn needs_memory(&self) -> bool {
        !self.labels.iter().flatten().map(|label| label.view_key).all_unique()
    }

    /// A hash that changes whenever the rules change, even if their name stays the same.
    pub(super) fn fingerprint(&self) -> u64 {
        let keys = self.labels.iter().flatten().map(|label| label.key);
        let sequences = self.last_sequences.iter().map(|&sequence| sequence as u64);
        keys.chain(sequences)
            .chain(self.payoffs.iter().map(|payoff| payoff.to_bits()))
            .fold(0, chain)
    }

    /// Each seat's expected payoff when all follow these policies.
    pub(super) fn seat_values(&self, policies: &Strategy) -> Vec<f64> {
        let plans = self.realization_plans(policies);
        let value =
            |(seat, plan): (usize, &Vec<f64>)| expected_value(plan, &self.values(seat, &plans));
        plans.iter().enumerate().map(value).collect()
    }

    /// Each seat's best move in each of its information sets, against these policies.
    fn best_moves(&self, policies: &Strategy) -> Vec<Vec<usize>> {
        let plans = self.realization_plans(policies);
        let seats = self.seats.iter().enumerate();
        seats.map(|(seat, form)| form.best_response(self.values(seat, &plans)).0).collect()
    }

    pub(super) fn realization_plans(&self, policies: &Strategy) -> Strategy {
        self.seats
            .iter()
            .zip(policies)
            .map(|(form, policy)| form.realization_plan(policy))
            .collect()
    }
}

impl SequenceFormGame for GameTree {
    fn seats(&self) -> &[SequenceForm] {
        &self.seats
    }

    fn values(&self, seat: usize, realization_plans: &[Vec<f64>]) -> Vec<f64> {
        let players = self.seats.len();
        let mut values = vec![0.0; self.seats[seat].sequences()];
        for (sequences, payoffs) in
            self.last_sequences.chunks_exact(players).zip(self.payoffs.chunks_exact(players))
        {
            let others = (0..players).filter(|&other| other != seat);
            let reach: f64 =
                others.map(|other| realization_plans[other][sequences[other]]).product();
            values[sequences[seat]] += reach * payoffs[seat];
        }
        values
    }
}

impl EnumeratedGame<AnyGame> for GameTree {
    fn parts(&self) -> Vec<&SequenceForm> {
        self.seats.iter().collect()
    }

    fn observation(&self, seat: usize, info_set: usize) -> Observation<AnyGame> {
        Observation::clone(&self.labels[seat][info_set].observation)
    }

    fn score(&self, believed: &Strategy, real: &Strategy) -> f64 {
        let [believed, real] = [believed, real].map(|policies| self.realization_plans(policies));
        let score = |(seat, form): (usize, &SequenceForm)| {
            let (moves, _) = form.best_response(self.values(seat, &believed));
            expected_value(&form.pure_realization_plan(&moves), &self.values(seat, &real))
        };
        self.seats.iter().enumerate().map(score).sum::<f64>() / self.seats.len() as f64
    }

    fn self_play_score(&self, policies: &Strategy) -> f64 {
        self.seat_values(policies).iter().sum::<f64>() / self.seats.len() as f64
    }

    fn treats_unseen_as_random(&self) -> bool {
        false
    }

    fn locate(
        &self,
        history: HistoryHash,
        seen: &Observation<AnyGame>,
    ) -> (u64, Option<(usize, usize)>) {
        let key = history.info_set(view_key(seen.seat, &seen.view));
        (key, self.places.get(&key).map(|&info_set| (seen.seat, info_set)))
    }
}

impl ListedGame for GameTree {
    fn walks(&self, samples: usize) -> usize {
        (self.info_sets() / self.seats.len()).clamp(1, MAX_WALKS_PER_SAMPLE) * samples
    }

    fn response_to(&self, policies: &Strategy) -> Factory<AnyGame> {
        let seats = self.seats.iter().zip(self.best_moves(policies));
        let plans = seats.map(|(form, moves)| form.pure_realization_plan(&moves)).collect_vec();
        TablePlayer::new(table_of(self, &plans), self.needs_memory()).factory()
    }

    fn habits(&self, policies: &Strategy, range: PayoffRange) -> Vec<String> {
        habits::most_costly(self, policies, &self.best_moves(policies), range)
    }
}
