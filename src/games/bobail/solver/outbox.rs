//! Sends each newly decided position to the block that holds its predecessors.
//!
//! A block's positions share the *waiter's* pawns, and all their successors have these pawns as the
//! *mover's*. So an update goes to the block of its mover, with the board rotated.

use super::layout::{Layout, MIDDLE, mirror, rotate, squeeze};
use super::squares::{Positions, Squares, middle_squares, on_board};

/// Updates are sorted into buckets for this many blocks each. Applying one bucket at a time touches
/// only a few pages of memory, which is several times as fast.
const BLOCKS_PER_BUCKET: usize = 64;

#[derive(Clone, Copy)]
pub struct Update {
    pub block: u16,
    pub positions: Positions,
}

/// Lookup tables with every set of squares as the other player sees it, and with its mirror image.
pub struct Symmetries {
    rotated: Vec<Squares>,
    mirrored: Vec<Squares>,
}

impl Symmetries {
    pub fn new() -> Self {
        let rotated = (0..=middle_squares(MIDDLE)).map(|squares| rotate(on_board(squares)));
        Self {
            rotated: rotated.clone().map(middle_squares).collect(),
            mirrored: rotated.map(mirror).map(middle_squares).collect(),
        }
    }
}

/// The updates that one thread has yet to deliver.
pub struct Outbox<'a> {
    layout: &'a Layout,
    symmetries: &'a Symmetries,
    buckets: Vec<Vec<Update>>,
}

impl<'a> Outbox<'a> {
    pub fn new(layout: &'a Layout, symmetries: &'a Symmetries) -> Self {
        let buckets = vec![Vec::new(); layout.waiters.len().div_ceil(BLOCKS_PER_BUCKET)];
        Self { layout, symmetries, buckets }
    }

    #[inline]
    pub fn send(&mut self, waiter: u32, mover: u32, squares: Squares) {
        let own = rotate(mover);
        let own_mirrored = mirror(own);
        // Both versions are computed and one is picked by index, because a branch here would be
        // unpredictable.
        let is_mirrored = own_mirrored < own;
        let others = [rotate(waiter), mirror(rotate(waiter))];
        let squares = [&self.symmetries.rotated, &self.symmetries.mirrored]
            .map(|turned| turned[usize::from(squares)]);
        let side = usize::from(is_mirrored);
        self.push_update(own.min(own_mirrored), others[side], squares[side]);
        // A set that is its own mirror image gets both versions.
        if own == own_mirrored {
            self.push_update(own, others[1], squares[1]);
        }
    }

    #[inline]
    fn push_update(&mut self, own: u32, other: u32, squares: Squares) {
        let block = self.layout.block_of(own);
        let pair = self.layout.rank(squeeze(other, own)) as u16;
        let update = Update { block: block as u16, positions: Positions { pair, squares } };
        self.buckets[block / BLOCKS_PER_BUCKET].push(update);
    }

    pub fn updates(&self) -> impl Iterator<Item = Update> {
        self.buckets.iter().flatten().copied()
    }
}
