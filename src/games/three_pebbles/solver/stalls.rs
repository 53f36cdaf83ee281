//! The best response where too many stalled rounds in a row end the game, by backward induction
//! over the stalls that are left.

use rustc_hash::FxHashMap;

use super::round::info_set_of;
use crate::core::solution::Solution;
use crate::games::three_pebbles::{ThreePebbles, View};
use crate::solve::sequence_form::{SequenceForm, expected_value};

pub const PRECISION: f64 = 1e-13;
/// Delaying a win seems to cost nothing, but delaying it for ever is a draw. So the response is
/// computed as if each stall ended the game in a draw with this probability.
pub const STOP_PROBABILITY: f64 = 1e-9;

/// One round as the responding player faces it.
pub struct Situation<'a> {
    pub form: &'a SequenceForm,
    /// What each sequence earns from rounds that somebody wins.
    pub decided: Vec<f64>,
    pub stalls: Vec<Stall>,
}

/// After this sequence, nobody is right with this probability, and the `next` situation follows.
pub struct Stall {
    pub sequence: usize,
    pub probability: f64,
    pub next: usize,
}

/// The move in each information set of a round. Each list holds from so many stalls left upwards.
#[derive(Clone, Default)]
pub struct Plan(Vec<(u32, Vec<u16>)>);

impl Plan {
    fn moves(&self, stalls_left: u32) -> &[u16] {
        &self.0[self.0.partition_point(|&(from, _)| from <= stalls_left).max(1) - 1].1
    }
}

/// The best plan for each of some situations that follow each other by stalls, and its value.
pub fn respond(game: &ThreePebbles, situations: &[Situation]) -> (Vec<Plan>, Vec<f64>) {
    let mut plans = vec![Plan::default(); situations.len()];
    let values = induct(game, situations, 0, |place, left, values| {
        let (moves, value) = situations[place].form.best_response(values);
        let moves: Vec<_> = moves.into_iter().map(|mv| mv as u16).collect();
        if plans[place].0.last().is_none_or(|(_, last)| *last != moves) {
            plans[place].0.push((left, moves));
        }
        value
    });
    (plans, values)
}

/// The value of each situation to a player who follows its plan.
pub fn evaluate(game: &ThreePebbles, situations: &[Situation], plans: &[&Plan]) -> Vec<f64> {
    let last_change = plans.iter().flat_map(|plan| &plan.0).map(|&(from, _)| from).max();
    induct(game, situations, last_change.unwrap_or(0), |place, left, values| {
        let moves: Vec<_> = plans[place].moves(left).iter().map(|&mv| mv.into()).collect();
        expected_value(&situations[place].form.pure_realization_plan(&moves), &values)
    })
}

/// `play` takes a situation, the stalls left and the values of its sequences, and returns its value.
/// Beyond `least` stalls, the induction ends once the values have settled.
fn induct(
    game: &ThreePebbles,
    situations: &[Situation],
    least: u32,
    mut play: impl FnMut(usize, u32, Vec<f64>) -> f64,
) -> Vec<f64> {
    let draw = 1.0 / game.pebbles.len() as f64;
    let mut later = vec![draw; situations.len()];
    for left in 1..=game.max_stalled_rounds {
        let value = |(place, situation): (usize, &Situation)| {
            let mut values = situation.decided.clone();
            for &Stall { sequence, probability, next } in &situation.stalls {
                values[sequence] +=
                    probability * (later[next] + STOP_PROBABILITY * (draw - later[next]));
            }
            play(place, left, values)
        };
        let now: Vec<_> = situations.iter().enumerate().map(value).collect();
        let has_settled = now.iter().zip(&later).all(|(a, b)| (a - b).abs() < PRECISION);
        later = now;
        if has_settled && left >= least {
            break;
        }
    }
    later
}

/// A response with a plan for each round.
pub struct PlannedResponse {
    pub plans: Vec<Plan>,
    /// The place of each round's plan, by the `key` of any view in it.
    pub places: FxHashMap<u64, usize>,
    pub key: fn(&View) -> u64,
    pub max_stalled_rounds: u32,
}

impl Solution<ThreePebbles> for PlannedResponse {
    fn policy(&self, view: &View, legal: &[u16]) -> Option<Vec<f64>> {
        // An opening may lead to a round that the game's own start does not.
        let plan = self.places.get(&(self.key)(view)).map(|&place| &self.plans[place]);
        let left = self.max_stalled_rounds.saturating_sub(view.public.stalled);
        let best = plan.map(|plan| usize::from(plan.moves(left)[info_set_of(view)]));
        Some((0..legal.len()).map(|mv| f64::from(best.is_none_or(|best| best == mv))).collect())
    }
}
