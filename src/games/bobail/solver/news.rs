//! What each block has heard of the positions that can follow its own.

use super::pile::Pile;
use super::post::Letter;
use super::squares::{Positions, Squares};

/// Once one pair in this many has new wins, looking at all of a block is no slower.
const CROWDED: usize = 32;

/// Where the waiter has yet to win. A position is lost once no turn leads to one of these.
pub struct Escapes {
    /// For each of the mover's sets.
    pub squares: Vec<Squares>,
    /// Those that the last pass closed, unless it may be any.
    pub closed: Option<Pile<Positions>>,
}

impl Escapes {
    pub fn close(all: &mut [Self], Letter { block, positions }: Letter) {
        let Self { squares, closed } = &mut all[usize::from(block)];
        squares[usize::from(positions.pair)] &= !positions.squares;
        match closed {
            Some(pile) if pile.len() < squares.len() / CROWDED => pile.push(positions),
            Some(_) => *closed = None,
            None => {}
        }
    }
}

/// Where the last pass found that the waiter loses. A turn that leads there wins.
#[derive(Default)]
pub struct Goals(pub Pile<Positions>);

impl Goals {
    pub fn none(blocks: usize) -> Vec<Self> {
        (0..blocks).map(|_| Self::default()).collect()
    }

    pub fn add(all: &mut [Self], Letter { block, positions }: Letter) {
        all[usize::from(block)].0.push(positions);
    }
}
