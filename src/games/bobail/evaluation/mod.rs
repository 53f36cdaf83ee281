//! The evaluation function: a fast estimate of who is winning. It uses small neural networks, which
//! `fit/` trains on the solved tables.

#[cfg(feature = "tools")]
pub(super) mod fit;
mod inputs;
mod network;

use std::sync::LazyLock;

use super::Position;
use inputs::{Inputs, NETWORK_COUNT};
use network::Network;

static NETWORKS: LazyLock<Vec<Network>> = LazyLock::new(|| {
    let bytes = include_bytes!("weights.bin");
    bytes.chunks(bytes.len() / NETWORK_COUNT).map(Network::from_bytes).collect()
});

/// The mover's estimated chance to win. The game must not be over.
#[inline]
pub(super) fn chance_to_win(position: &Position) -> f32 {
    if position.can_step_home() {
        return 1.0;
    }
    let inputs = Inputs::of(position);
    let odds = NETWORKS[inputs.network_index()].log_odds(inputs.active());
    // This curve is close to the logistic function, but is faster and the same on every platform.
    0.5 + 0.5 * odds / (3.0 + odds * odds).sqrt()
}
