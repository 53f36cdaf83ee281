//! What each block knows about the successors of its positions.

use super::chunked_vec::ChunkedVec;
use super::outbox::Update;
use super::squares::{Positions, Squares};

/// Once one pair in this many has new wins, scanning the whole block is as fast as using a list.
const PAIRS_PER_LISTED_WIN: usize = 32;

/// The successors that are not yet known to be won by the waiter. A position is lost once no turn
/// leads to one of these.
pub struct Escapes {
    /// The bobail's squares, for each set of the mover's pawns.
    pub squares: Vec<Squares>,
    /// The escapes that the last pass removed. `None` means that any of them may have been removed.
    pub closed: Option<ChunkedVec<Positions>>,
}

impl Escapes {
    pub fn close(all: &mut [Self], Update { block, positions }: Update) {
        let Self { squares, closed } = &mut all[usize::from(block)];
        squares[usize::from(positions.pair)] &= !positions.squares;
        match closed {
            Some(list) if list.len() < squares.len() / PAIRS_PER_LISTED_WIN => list.push(positions),
            Some(_) => *closed = None,
            None => {}
        }
    }
}

/// The successors that the last pass found to be lost for the waiter. A turn that leads to one
/// wins.
#[derive(Default)]
pub struct Goals(pub ChunkedVec<Positions>);

impl Goals {
    pub fn none(blocks: usize) -> Vec<Self> {
        (0..blocks).map(|_| Self::default()).collect()
    }

    pub fn add(all: &mut [Self], Update { block, positions }: Update) {
        all[usize::from(block)].0.push(positions);
    }
}
