//! A quick estimate of who is winning, by small neural networks that `fit/` learns from the
//! solved tables.

#[cfg(feature = "tools")]
pub(super) mod fit;
mod inputs;
mod network;

use std::sync::LazyLock;

use super::Position;
use inputs::{CASES, Inputs};
use network::Network;

static NETWORKS: LazyLock<Vec<Network>> = LazyLock::new(|| {
    let bytes = include_bytes!("weights.bin");
    bytes.chunks(bytes.len() / CASES).map(Network::from_bytes).collect()
});

/// Of the mover, in a running game.
#[inline]
pub(super) fn chance_to_win(position: &Position) -> f32 {
    if position.can_step_home() {
        return 1.0;
    }
    let inputs = Inputs::of(position);
    let odds = NETWORKS[inputs.case()].log_odds(inputs.active());
    // Close to the logistic curve, but quicker and the same on every platform.
    0.5 + 0.5 * odds / (3.0 + odds * odds).sqrt()
}
