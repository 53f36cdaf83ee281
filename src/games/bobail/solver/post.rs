//! Tells what was found of each position to the block whose positions can lead to it.
//!
//! A block's positions share the *waiter's* pawns, and all that can follow them has these pawns
//! as the *mover's*. So a finding goes to the block of its mover, with the board turned round.

use super::layout::{Layout, MIDDLE, mirror, rotate, squeeze};
use super::squares::{Positions, Squares, middle_squares, on_board};

/// Letters are sorted into bags for this many blocks each. Delivering them one bag at a time keeps
/// to a few pages of memory, which is several times as fast.
const BLOCKS_PER_BAG: usize = 64;

#[derive(Clone, Copy)]
pub struct Letter {
    pub block: u16,
    pub positions: Positions,
}

/// Every set of squares as the other player sees it, and the mirror image of that.
pub struct Turnings {
    rotated: Vec<Squares>,
    mirrored: Vec<Squares>,
}

impl Turnings {
    pub fn new() -> Self {
        let rotated = (0..=middle_squares(MIDDLE)).map(|squares| rotate(on_board(squares)));
        Self {
            rotated: rotated.clone().map(middle_squares).collect(),
            mirrored: rotated.map(mirror).map(middle_squares).collect(),
        }
    }
}

/// The letters of one thread.
pub struct Post<'a> {
    layout: &'a Layout,
    turnings: &'a Turnings,
    bags: Vec<Vec<Letter>>,
}

impl<'a> Post<'a> {
    pub fn new(layout: &'a Layout, turnings: &'a Turnings) -> Self {
        let bags = vec![Vec::new(); layout.waiters.len().div_ceil(BLOCKS_PER_BAG)];
        Self { layout, turnings, bags }
    }

    #[inline]
    pub fn send(&mut self, waiter: u32, mover: u32, squares: Squares) {
        let own = rotate(mover);
        let own_mirrored = mirror(own);
        // A table and a choice of values, since a branch here would be a toss of a coin.
        let is_mirrored = own_mirrored < own;
        let others = [rotate(waiter), mirror(rotate(waiter))];
        let squares = [&self.turnings.rotated, &self.turnings.mirrored]
            .map(|turned| turned[usize::from(squares)]);
        let side = usize::from(is_mirrored);
        self.address(own.min(own_mirrored), others[side], squares[side]);
        // A set that is its own mirror image hears of both.
        if own == own_mirrored {
            self.address(own, others[1], squares[1]);
        }
    }

    #[inline]
    fn address(&mut self, own: u32, other: u32, squares: Squares) {
        let block = self.layout.block_of(own);
        let pair = self.layout.rank(squeeze(other, own)) as u16;
        let letter = Letter { block: block as u16, positions: Positions { pair, squares } };
        self.bags[block / BLOCKS_PER_BAG].push(letter);
    }

    pub fn letters(&self) -> impl Iterator<Item = Letter> {
        self.bags.iter().flatten().copied()
    }
}
