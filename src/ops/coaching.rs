//! Sets up the coach for a person's hints and reviews, and sums up a review.

use itertools::Itertools;

use crate::agents::{COACHING_NODES, analyst};
use crate::setup::rules::Rules;
use crate::solve::Coach;
use crate::util::error::Error;
use crate::util::observer::Observer;

pub(crate) fn coach_for(rules: &Rules, observer: &dyn Observer) -> Result<Coach, Error> {
    let analyst = analyst(rules.game(), COACHING_NODES, |text| rules.agent(text, observer))?;
    Coach::open(rules.game(), analyst, observer)
}

/// Who made how many mistakes, in a sentence. Each of `seats` made one.
pub(crate) fn tally(seats: impl Iterator<Item = usize>, names: &[String]) -> String {
    let counts = seats.counts();
    if counts.is_empty() {
        return "No mistake was found.".into();
    }
    let each = counts.iter().sorted().map(|(&seat, count)| format!("{} {count}", names[seat]));
    format!("Mistakes: {}.", each.format(", "))
}
