//! The best response to a strategy, by policy iteration (Howard, 1960) over the rounds.
//!
//! The response is computed against the strategy that it believes in, and is scored against the
//! real one. The difference shows how much of its advantage came from noise in the samples.

use itertools::Itertools;

use super::round::RoundPayoffs;
use super::rounds::{RoundValue, Rounds, solve_cycle};
use crate::games::three_pebbles::ThreePebbles;
use crate::solve::examine::{EnumeratedGame, Observation, Strategy};
use crate::solve::sequence_form::{SequenceForm, expected_value};

const PRECISION: f64 = 1e-13;
const MAX_IMPROVEMENTS: usize = 100;
/// Delaying a win seems to cost nothing, but delaying it for ever is a draw. So the response is
/// computed as if each stall ended the game in a draw with this probability.
const STOP_PROBABILITY: f64 = 1e-9;

pub struct Response {
    pub score: f64,
    /// The moves of the response, by place and then by information set.
    pub moves: Vec<Vec<usize>>,
}

/// For each sequence of a place, what it earns from rounds that somebody wins, and its probability
/// of a stall.
pub struct SequenceValues {
    decided: Vec<f64>,
    stalls: Vec<f64>,
}

impl SequenceValues {
    pub fn round_value(&self, realization_plan: &[f64]) -> RoundValue {
        RoundValue {
            decided: expected_value(realization_plan, &self.decided),
            stalls: expected_value(realization_plan, &self.stalls),
        }
    }

    fn values(&self, stall: f64) -> Vec<f64> {
        self.decided
            .iter()
            .zip(&self.stalls)
            .map(|(decided, stalls)| decided + stall * stalls)
            .collect()
    }
}

impl Rounds<'_> {
    pub fn sequence_form(&self, place: usize) -> &SequenceForm {
        &self.trees[place / self.players].positions[place % self.players]
    }

    /// The values of a place's sequences. `realization_plans` holds the strategies of all positions
    /// in its round.
    pub fn sequence_values(
        &self,
        place: usize,
        realization_plans: &[Vec<f64>],
        chances: &[f64],
    ) -> SequenceValues {
        let values = |payoffs| {
            self.trees[place / self.players].values(
                place % self.players,
                realization_plans,
                &payoffs,
            )
        };
        SequenceValues {
            decided: values(self.payoffs(place, chances)),
            stalls: values(RoundPayoffs { right: vec![0.0; self.players], stall: 1.0 }),
        }
    }

    fn sequence_values_against(
        &self,
        place: usize,
        policies: &Strategy,
        chances: &[f64],
    ) -> SequenceValues {
        let first = place - place % self.players;
        let realization_plans = (first..first + self.players)
            .map(|other| self.sequence_form(other).realization_plan(&policies[other]))
            .collect_vec();
        self.sequence_values(place, &realization_plans, chances)
    }

    /// Lists each cycle of places once, those with fewer pebbles first.
    fn stall_cycles(&self) -> impl Iterator<Item = Vec<usize>> {
        (0..self.places())
            .map(|place| self.stall_cycle(place))
            .filter(|stall_cycle| stall_cycle.iter().min() == stall_cycle.first())
    }

    /// Each place's chance to win, for a player who follows `own_plan` while the others follow
    /// `policies`.
    pub fn evaluate(&self, policies: &Strategy, own_plan: impl Fn(usize) -> Vec<f64>) -> Vec<f64> {
        let mut chances = vec![0.0; self.places()];
        for stall_cycle in self.stall_cycles() {
            let round_value = |&place: &usize| {
                self.sequence_values_against(place, policies, &chances)
                    .round_value(&own_plan(place))
            };
            let round_values = stall_cycle.iter().map(round_value).collect_vec();
            stall_cycle
                .iter()
                .zip(solve_cycle(&round_values))
                .for_each(|(&place, chance)| chances[place] = chance);
        }
        chances
    }

    pub fn respond(&self, policies: &Strategy) -> Response {
        let mut chances = vec![0.0; self.places()];
        let mut moves = vec![Vec::new(); self.places()];
        let draw = 1.0 / self.players as f64;
        for stall_cycle in self.stall_cycles() {
            let cycle_values = stall_cycle
                .iter()
                .map(|&place| self.sequence_values_against(place, policies, &chances))
                .collect_vec();
            for _ in 0..MAX_IMPROVEMENTS {
                let mut round_values = Vec::new();
                for ((&place, &next), sequence_values) in
                    stall_cycle.iter().zip(stall_cycle.iter().cycle().skip(1)).zip(&cycle_values)
                {
                    let stall = chances[next] + STOP_PROBABILITY * (draw - chances[next]);
                    moves[place] =
                        self.sequence_form(place).best_response(sequence_values.values(stall)).0;
                    round_values.push(sequence_values.round_value(
                        &self.sequence_form(place).pure_realization_plan(&moves[place]),
                    ));
                }
                let mut change = 0.0;
                for (&place, chance) in stall_cycle.iter().zip(solve_cycle(&round_values)) {
                    change += (std::mem::replace(&mut chances[place], chance) - chance).abs();
                }
                if change < PRECISION {
                    break;
                }
            }
        }
        Response { score: self.mean(&chances), moves }
    }

    fn mean(&self, chances: &[f64]) -> f64 {
        self.by_seat(chances).iter().sum::<f64>() / self.players as f64
    }
}

impl EnumeratedGame<ThreePebbles> for Rounds<'_> {
    fn parts(&self) -> Vec<&SequenceForm> {
        (0..self.places()).map(|place| self.sequence_form(place)).collect()
    }

    fn observation(&self, place: usize, info_set: usize) -> Observation<ThreePebbles> {
        self.trees[place / self.players].observation(place % self.players, info_set)
    }

    fn score(&self, believed: &Strategy, real: &Strategy) -> f64 {
        let moves = self.respond(believed).moves;
        self.mean(
            &self.evaluate(real, |place| {
                self.sequence_form(place).pure_realization_plan(&moves[place])
            }),
        )
    }

    fn self_play_score(&self, _policies: &Strategy) -> f64 {
        1.0 / self.players as f64
    }

    fn treats_unseen_as_random(&self) -> bool {
        true
    }
}
