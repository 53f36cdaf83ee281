//! The text that all reports of an approximate solution share.

use itertools::Itertools;

use super::cache::Checkpoint;
use crate::core::payoffs::PayoffRange;
use crate::util::grid::grid;
use crate::util::text::thousands;

pub const MULTIPLAYER_CAVEAT: &str = "With three or more players this is what one seat gains alone, while all others keep to the strategy.\n\
    It promises nothing against players who differ from it or who act together.";

/// Formats checkpoints as a table. Each row has at least three times the iterations of the row
/// before it, and the last checkpoint is always shown.
pub fn progress(checkpoints: &[Checkpoint]) -> String {
    let mut due = 0;
    let mut rows = Vec::new();
    for (place, &Checkpoint { iterations, exploitability }) in checkpoints.iter().enumerate() {
        if iterations >= due || place + 1 == checkpoints.len() {
            due = 3 * iterations;
            rows.push(vec![thousands(iterations), format!("{:.6}", exploitability.max(0.0))]);
        }
    }
    grid(["iterations", "exploitability"], &[], rows)
}

pub fn result(values: &[f64], exploitability: f64, range: PayoffRange) -> String {
    let seats =
        values.iter().zip(1..).map(|(value, seat)| format!("{value:.6} to seat {seat}")).join(", ");
    let meaning = if values.len() > 2 { format!("\n{MULTIPLAYER_CAVEAT}") } else { String::new() };
    let gain = exploitability.max(0.0);
    if range.sum.is_none() {
        return format!(
            "The strategy pays {seats}.\nA seat gains {gain:.6} on average by a best response: that is the exploitability.\n\
             A general-sum game may have other equilibria that pay differently, and CFR may miss them all."
        );
    }
    format!(
        "The value is {seats}.\nA best response gains {gain:.6} over its fair share: that is the exploitability.{meaning}"
    )
}
