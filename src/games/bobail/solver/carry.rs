//! Between passes: what was found of each position is told to the positions that can lead to it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::layout::{Layout, mirror, rank, rotate, spread, squeeze};
use super::slides::{Flags, Movers};

/// Writes to `heard` from many threads. No two write one word, but their words interleave.
pub struct Carrier<'a> {
    layout: &'a Layout,
    movers: &'a Movers,
    heard: &'a [AtomicU32],
    heard_news: &'a [AtomicBool],
}

impl<'a> Carrier<'a> {
    pub fn new(
        layout: &'a Layout,
        movers: &'a Movers,
        heard: &'a mut [u32],
        heard_news: &'a [AtomicBool],
    ) -> Self {
        // SAFETY: `AtomicU32` has the size and alignment of `u32`, and the borrow is exclusive.
        let heard = unsafe { &*(std::ptr::from_mut(heard) as *const [AtomicU32]) };
        Self { layout, movers, heard, heard_news }
    }

    /// Passes on the news in one block of `found`, turning the board round for the other player.
    pub fn carry(&self, block: usize, found: &mut [u32]) {
        let waiter = self.layout.waiters[block];
        let other = rotate(waiter);
        let mirrored = mirror(other);
        for (flags, &mover) in found.iter_mut().zip(&self.movers.sets) {
            if *flags & Flags::NEWS == 0 {
                continue;
            }
            *flags ^= Flags::NEWS;
            let own = rotate(spread(mover, waiter));
            let target = self.layout.block_of(own);
            let turned = Flags(*flags).map(rotate);
            // A set that is its own mirror image takes both.
            self.tell(target, own, other, turned);
            self.tell(target, mirror(own), mirrored, turned.map(mirror));
            // Reading first keeps the threads from fighting over the cache line.
            if !self.heard_news[target].load(Relaxed) {
                self.heard_news[target].store(true, Relaxed);
            }
        }
    }

    #[inline]
    fn tell(&self, block: usize, own: u32, other: u32, flags: Flags) {
        if own == self.layout.waiters[block] {
            let place = block * self.layout.pairs_per_block() + rank(squeeze(other, own));
            self.heard[place].store(flags.0 | Flags::NEWS, Relaxed);
        }
    }
}
