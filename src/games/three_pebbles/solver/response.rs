//! The best response to a strategy, by policy iteration (Howard, 1960) over the rounds.
//!
//! The response is computed against the strategy that it believes in, and is scored against the
//! real one. The difference shows how much of its advantage came from noise in the samples.

use itertools::Itertools;

use super::round::{RoundPayoffs, info_set_of};
use super::rounds::{RoundPolicy, RoundValue, Rounds, key_of, solve_cycle};
use super::stalls::{self, PRECISION, Plan, PlannedResponse, STOP_PROBABILITY, Situation, Stall};
use crate::core::agent::Factory;
use crate::games::three_pebbles::ThreePebbles;
use crate::solve::SolutionPlayer;
use crate::solve::examine::{EnumeratedGame, Observation, Strategy};
use crate::solve::general::HistoryHash;
use crate::solve::sequence_form::{SequenceForm, expected_value};

const MAX_IMPROVEMENTS: usize = 100;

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

    /// The moves of the best response, by place and then by information set.
    fn respond(&self, policies: &Strategy) -> Vec<Vec<usize>> {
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
        moves
    }

    /// The agents that play the best response.
    pub fn response_to(&self, policies: &Strategy) -> Factory<ThreePebbles> {
        if self.game.has_low_stall_limit() {
            return SolutionPlayer::factory(Box::new(PlannedResponse {
                plans: self.plans(policies),
                places: self.keys().zip(0..).collect(),
                key: key_of,
                max_stalled_rounds: self.game.max_stalled_rounds,
            }));
        }
        let moves = self.respond(policies).into_iter().enumerate();
        let own = moves.map(|(place, moves)| self.sequence_form(place).pure_policy(&moves));
        SolutionPlayer::factory(Box::new(RoundPolicy(self.table(own))))
    }

    /// The best response at each place, where the limit on stalls matters.
    fn plans(&self, policies: &Strategy) -> Vec<Plan> {
        let mut plans = vec![Plan::default(); self.places()];
        self.within_stall_limit(policies, |cycle, situations| {
            let (own, values) = stalls::respond(self.game, situations);
            cycle.iter().zip(own).for_each(|(&place, plan)| plans[place] = plan);
            values
        });
        plans
    }

    /// Each place's chance to win, which `solve` gives for the situations of a cycle of places.
    fn within_stall_limit(
        &self,
        policies: &Strategy,
        mut solve: impl FnMut(&[usize], &[Situation]) -> Vec<f64>,
    ) -> Vec<f64> {
        let mut chances = vec![0.0; self.places()];
        for cycle in self.stall_cycles() {
            let situation = |(number, &place): (usize, &usize)| {
                let SequenceValues { decided, stalls } =
                    self.sequence_values_against(place, policies, &chances);
                let next = (number + 1) % cycle.len();
                let stalls = stalls.into_iter().enumerate().map(|(sequence, probability)| Stall {
                    sequence,
                    probability,
                    next,
                });
                Situation { form: self.sequence_form(place), decided, stalls: stalls.collect() }
            };
            let values = solve(&cycle, &cycle.iter().enumerate().map(situation).collect_vec());
            cycle.iter().zip(values).for_each(|(&place, value)| chances[place] = value);
        }
        chances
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
        if self.game.has_low_stall_limit() {
            let plans = self.plans(believed);
            return self.mean(&self.within_stall_limit(real, |cycle, situations| {
                stalls::evaluate(
                    self.game,
                    situations,
                    &cycle.iter().map(|&place| &plans[place]).collect_vec(),
                )
            }));
        }
        let moves = self.respond(believed);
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

    fn locate(
        &self,
        _: HistoryHash,
        seen: &Observation<ThreePebbles>,
    ) -> (u64, Option<(usize, usize)>) {
        let (place, info_set) = (self.place_of(&seen.view), info_set_of(&seen.view));
        ((place as u64) << 32 | info_set as u64, Some((place, info_set)))
    }
}
