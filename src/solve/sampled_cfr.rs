//! Monte Carlo counterfactual regret minimization, or MCCFR (Lanctot et al., 2009), for games whose
//! tree cannot be listed.
//!
//! One seat at a time explores by moving at random, while the others follow their strategies. At
//! some of its turns every move is tried, and the game is played to the end by all seats'
//! strategies. The exploring policy never changes, so the regrets need no importance weights. That
//! idea is from ESCHER (McAleer et al., 2023), which estimates a move's value with a learnt
//! function where this file uses a playout.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cache::{PolicyTable, quantise};
use super::sequence_form::{expected_value, normalise};
use crate::core::rng::Rng;
use crate::util::error::Error;
use crate::util::observer::{Observer, Task};

/// Information sets beyond this number are played at random, which limits the memory used.
const MAX_INFO_SETS: usize = 1_000_000;
/// In a long game, regrets are updated at only this many of the exploring seat's turns.
const TURNS_LEARNT: usize = 4;

type Weights = SmallVec<[f64; 8]>;

/// A point where a seat must move. `key` names its information set, and is computed only from what
/// that seat knows.
#[derive(Clone, Copy)]
pub struct DecisionPoint {
    pub seat: usize,
    pub key: u64,
    pub moves: usize,
}

/// The part of a game that sampling needs. A move is an index below the decision point's `moves`.
pub trait SampledGame {
    type Node: Clone;

    fn players(&self) -> usize;
    fn start(&self, rng: &mut Rng) -> Result<Self::Node, Error>;
    /// The next decision, or `None` once the game is over.
    fn decision_point(&self, node: &Self::Node) -> Option<DecisionPoint>;
    fn play(&self, node: &mut Self::Node, mv: usize, rng: &mut Rng) -> Result<(), Error>;
    fn payoff(&self, node: &Self::Node, seat: usize) -> f64;
}

struct InfoSetStats {
    regrets: Weights,
    strategy_sums: Weights,
}

struct Mccfr<'a, S> {
    game: &'a S,
    stats: FxHashMap<u64, InfoSetStats>,
    rng: Rng,
    moves: u64,
}

/// Learns from games with this many `moves` in total, and returns the average strategy.
pub fn solve<S: SampledGame>(
    game: &S,
    moves: u64,
    observer: &dyn Observer,
) -> Result<PolicyTable, Error> {
    let task = Task::begin(observer, "sampled moves", Some(moves));
    let mut mccfr = Mccfr { game, stats: FxHashMap::default(), rng: Rng::new(0), moves: 0 };
    let mut reported = 0;
    for episode in 1.. {
        // Later episodes have more weight, because they are played better.
        mccfr.explore(episode % game.players(), episode as f64)?;
        if mccfr.moves >= moves.min(reported + 10_000) {
            task.advance(mccfr.moves - std::mem::replace(&mut reported, mccfr.moves))?;
        }
        if mccfr.moves >= moves {
            break;
        }
    }
    let average = |(key, InfoSetStats { regrets, strategy_sums }): (u64, InfoSetStats)| {
        let mut weights =
            if strategy_sums.iter().any(|&sum| sum > 0.0) { strategy_sums } else { regrets };
        normalise(&mut weights);
        (key, quantise(&weights))
    };
    Ok(mccfr.stats.into_iter().map(average).collect())
}

impl<S: SampledGame> Mccfr<'_, S> {
    fn policy(&mut self, decision: DecisionPoint) -> Weights {
        self.moves += 1;
        let stats =
            self.stats.get(&decision.key).filter(|stats| stats.regrets.len() == decision.moves);
        let mut policy = stats.map_or_else(
            || Weights::from_elem(0.0, decision.moves),
            |stats| Weights::from_slice(&stats.regrets),
        );
        normalise(&mut policy);
        policy
    }

    fn stats_mut(&mut self, decision: DecisionPoint) -> Option<&mut InfoSetStats> {
        if self.stats.len() >= MAX_INFO_SETS {
            return self.stats.get_mut(&decision.key);
        }
        let zeros = || Weights::from_elem(0.0, decision.moves);
        Some(
            self.stats
                .entry(decision.key)
                .or_insert_with(|| InfoSetStats { regrets: zeros(), strategy_sums: zeros() }),
        )
    }

    fn explore(&mut self, explorer: usize, weight: f64) -> Result<(), Error> {
        let mut node = self.game.start(&mut self.rng)?;
        let mut turns = Vec::new();
        self.moves += 1;
        while let Some(decision) = self.game.decision_point(&node) {
            let policy = self.policy(decision);
            let mv = if decision.seat == explorer {
                turns.push((decision, node.clone()));
                self.rng.below(decision.moves)
            } else {
                if let Some(stats) = self.stats_mut(decision) {
                    stats
                        .strategy_sums
                        .iter_mut()
                        .zip(&policy)
                        .for_each(|(sum, chance)| *sum += weight * chance);
                }
                self.rng.weighted(&policy)
            };
            self.game.play(&mut node, mv, &mut self.rng)?;
        }
        let weight = weight * (turns.len() as f64 / TURNS_LEARNT as f64).max(1.0);
        self.rng.shuffle(&mut turns);
        turns
            .iter()
            .take(TURNS_LEARNT)
            .try_for_each(|(decision, node)| self.update_regrets(*decision, node, weight))
    }

    fn update_regrets(
        &mut self,
        decision: DecisionPoint,
        node: &S::Node,
        weight: f64,
    ) -> Result<(), Error> {
        // Every move is played out with the same random numbers (common random numbers), so the
        // differences between the moves are less noisy.
        let common_rng = Rng::new(self.rng.bits());
        let mut values = Weights::new();
        for mv in 0..decision.moves {
            let mut rng = common_rng.clone();
            let mut node = node.clone();
            self.game.play(&mut node, mv, &mut rng)?;
            while let Some(next) = self.game.decision_point(&node) {
                let mv = rng.weighted(&self.policy(next));
                self.game.play(&mut node, mv, &mut rng)?;
            }
            values.push(self.game.payoff(&node, decision.seat));
        }
        let expected = expected_value(&self.policy(decision), &values);
        if let Some(stats) = self.stats_mut(decision) {
            stats
                .regrets
                .iter_mut()
                .zip(values)
                .for_each(|(regret, value)| *regret += weight * (value - expected));
        }
        Ok(())
    }
}
