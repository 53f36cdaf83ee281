//! Finds the agent's habits that a best response gains most from, at a game whose tree is listed.
//!
//! The whole gain of the response is a sum over its information sets. Each term is what its move
//! there earns beyond the agent's own policy, if the agent's strategy is followed afterwards.

use itertools::Itertools;

use super::game_tree::GameTree;
use crate::core::erased::AnyGame;
use crate::core::payoffs::PayoffRange;
use crate::solve::cfr::SequenceFormGame;
use crate::solve::examine::{Observation, Strategy};
use crate::solve::sequence_form::{InfoSet, expected_value};
use crate::util::text::{percent, printable};

pub const MAX_HABITS: usize = 5;
pub const NEGLIGIBLE: f64 = 1e-4;

/// Describes the most costly habits, the worst first. `responses` holds each seat's best moves
/// against the agent's `policies`.
pub fn most_costly(
    tree: &GameTree,
    policies: &Strategy,
    responses: &[Vec<usize>],
    range: PayoffRange,
) -> Vec<String> {
    let realization_plans = tree.realization_plans(policies);
    let mut gains = Vec::new();
    for (seat, form) in tree.seats().iter().enumerate() {
        let mut values = tree.values(seat, &realization_plans);
        let reach = form.pure_realization_plan(&responses[seat]);
        for (place, InfoSet { parent, sequences }) in form.info_sets.iter().enumerate().rev() {
            let own =
                expected_value(&policies[seat][sequences.clone()], &values[sequences.clone()]);
            let gain = reach[*parent] * (values[sequences.start + responses[seat][place]] - own)
                / realization_plans.len() as f64;
            values[*parent] += own;
            if gain > NEGLIGIBLE {
                gains.push((gain * range.width(), seat, place));
            }
        }
    }
    let describe = |(gain, seat, place): (f64, usize, usize)| {
        let best = responses[seat][place];
        let share = policies[seat][tree.seats()[seat].info_sets[place].sequences.start + best];
        describe(&tree.labels[seat][place].observation, best, share, gain)
    };
    gains.into_iter().k_largest_by(MAX_HABITS, |a, b| a.0.total_cmp(&b.0)).map(describe).collect()
}

/// The agent makes the `best` move with the probability `share`.
pub fn describe(seen: &Observation<AnyGame>, best: usize, share: f64, gain: f64) -> String {
    printable(&format!(
        "at seat {}, seeing {}, it plays `{}` {} of the time, where always doing so gains {gain:.4}",
        seen.seat + 1,
        serde_json::to_string(&seen.view).unwrap_or_default(),
        seen.legal[best],
        percent(share),
    ))
}
