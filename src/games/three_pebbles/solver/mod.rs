//! Two-player Three Pebbles: its equilibrium, and how far any strategy can be exploited.
//!
//! A *state* is the pebbles of a round's first guesser and of its second. Its value is the
//! chance that this first guesser wins the game.

mod equilibrium;
mod exploit;
mod strategy;

use anyhow::{Result, ensure};

pub(crate) use equilibrium::Equilibrium;
pub(crate) use exploit::exploitability;
pub(crate) use strategy::{Round, Strategy};

use crate::games::ThreePebbles;

const MAX_PEBBLES: usize = 12;

/// The largest pile of a game that is small enough to solve.
pub(crate) fn solvable_pebbles(game: &ThreePebbles) -> Result<usize> {
    let (players, most) =
        (game.piles().len(), game.piles().iter().copied().max().unwrap_or(0).into());
    ensure!(players == 2, "Three Pebbles is solved for two players only, not {players}");
    ensure!(
        most <= MAX_PEBBLES,
        "Three Pebbles is solved up to the limit of {MAX_PEBBLES} pebbles, not {most}"
    );
    Ok(most)
}

/// Every state with up to `most` pebbles, each after those that it can lead to by a right guess.
fn states(most: usize) -> impl Iterator<Item = (usize, usize)> {
    itertools::iproduct!(1..=most, 1..=most)
        .filter(|(a, b)| b <= a)
        .flat_map(|(a, b)| [Some((a, b)), (a != b).then_some((b, a))])
        .flatten()
}
