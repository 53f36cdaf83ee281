//! Where a best response gains, at a game that is listed.
//!
//! Its whole gain is a sum over its situations: what its move there earns beyond the agent's own
//! mix, if the agent's strategy is followed afterwards.

use itertools::Itertools;

use super::listing::Listing;
use crate::solve::cfr::Listed;
use crate::solve::choices::{Situation, worth};
use crate::solve::examine::{Question, Strategy};
use crate::util::text::{percent, printable};

const MAX_HABITS: usize = 5;
const NEGLIGIBLE: f64 = 1e-4;

/// `responses` are each seat's best moves against the agent's `policies`.
pub fn dearest(listing: &Listing, policies: &Strategy, responses: &[Vec<usize>]) -> Vec<String> {
    let plans = listing.plans(policies);
    let mut gains = Vec::new();
    for (seat, choices) in listing.seats().iter().enumerate() {
        let mut values = listing.values(seat, &plans);
        let reach = choices.pure_plan(&responses[seat]);
        for (place, Situation { parent, sequences }) in choices.situations.iter().enumerate().rev()
        {
            let own = worth(&policies[seat][sequences.clone()], &values[sequences.clone()]);
            let gain = reach[*parent] * (values[sequences.start + responses[seat][place]] - own)
                / plans.len() as f64;
            values[*parent] += own;
            if gain > NEGLIGIBLE {
                gains.push((gain, seat, place));
            }
        }
    }
    let describe = |(gain, seat, place): (f64, usize, usize)| {
        let Question { view, legal, .. } = &*listing.labels[seat][place].question;
        let best = responses[seat][place];
        let share = policies[seat][listing.seats()[seat].situations[place].sequences.start + best];
        printable(&format!(
            "at seat {}, seeing {}, it plays `{}` {} of the time, where always doing so gains {gain:.4}",
            seat + 1,
            serde_json::to_string(view).unwrap_or_default(),
            legal[best],
            percent(share),
        ))
    };
    gains.into_iter().k_largest_by(MAX_HABITS, |a, b| a.0.total_cmp(&b.0)).map(describe).collect()
}
