//! Computes where each position is in the table (a perfect hash).
//!
//! The table holds positions at the start of a turn. The *mover* is about to move, and the other
//! player is the *waiter*, whose home is on the top row. A *block* has one set of the waiter's
//! pawns: the smaller of that set and its mirror image. A block is ordered by the bobail's free
//! middle square, and then by the mover's set. A *pair* is a block's set with one set of the
//! mover's pawns.
//!
//! Here a set of squares is a bitboard of 25 bits, row by row.

use std::ops::Range;

pub const SQUARES: u32 = 25;
pub const BOARD: u32 = (1 << SQUARES) - 1;
/// The rows where the bobail can stand while the game runs.
pub const MIDDLE: u32 = 0x7FFF << 5;
pub const BOTTOM_ROW: u32 = 0b11111 << 20;
const LOW_SQUARES: u32 = 13;
const LEFT_COLUMN: u32 = 0b00001_00001_00001_00001_00001;

static BINOMIALS: [[u32; 8]; 32] = {
    let mut table = [[0; 8]; 32];
    let mut index = 0;
    while index < 32 * 8 {
        let (n, k) = (index / 8, index % 8);
        table[n][k] = if k == 0 {
            1
        } else if n == 0 {
            0
        } else {
            table[n - 1][k - 1] + table[n - 1][k]
        };
        index += 1;
    }
    table
};

#[inline]
pub fn bits(mut set: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        first
    })
}

/// A set's index among the sets of its size, in numerical order (the combinatorial number system).
pub fn slow_rank(set: u32) -> usize {
    rank_from(set, 1)
}

/// What the squares of `set` add to a rank, if the lowest is the `first`-th of all.
fn rank_from(set: u32, first: u32) -> usize {
    let terms = bits(set).zip(first..).map(|(bit, nth)| BINOMIALS[bit as usize][nth as usize % 8]);
    terms.sum::<u32>() as usize
}

/// All sets of `size` among the first `squares`, in the order of [`slow_rank`]. Each is computed
/// from the one before by Gosper's hack.
pub fn sets(squares: u32, size: u32) -> Vec<u32> {
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | ((set ^ carried) >> 2) >> set.trailing_zeros())
    };
    std::iter::successors(Some((1 << size) - 1), next)
        .take_while(|&set| set < 1 << squares)
        .collect()
}

/// Removes the bits of `gaps` from `set`, and shifts the higher bits down to fill their places.
#[inline]
pub fn squeeze(mut set: u32, mut gaps: u32) -> u32 {
    while gaps != 0 {
        let below = (gaps & gaps.wrapping_neg()) - 1;
        set = set & below | set >> 1 & !below;
        gaps = (gaps & (gaps - 1)) >> 1;
    }
    set
}

/// The inverse of [`squeeze`].
#[inline]
pub fn spread(set: u32, gaps: u32) -> u32 {
    bits(gaps).fold(set, |set, gap| set & ((1 << gap) - 1) | (set >> gap) << gap << 1)
}

/// Swaps left and right.
#[inline]
pub fn mirror(set: u32) -> u32 {
    const C: u32 = LEFT_COLUMN;
    (set & C) << 4 | (set & C << 1) << 2 | set & C << 2 | (set & C << 3) >> 2 | (set & C << 4) >> 4
}

/// The board as the other player sees it.
#[inline]
pub fn rotate(set: u32) -> u32 {
    set.reverse_bits() >> (32 - SQUARES)
}

/// The squares next to any square of `set`. Some bits beyond the board may be set too.
#[inline]
pub fn neighbours(set: u32) -> u32 {
    let beside = (set & !(LEFT_COLUMN << 4)) << 1 | (set & !LEFT_COLUMN) >> 1;
    beside | (set | beside) << 5 | (set | beside) >> 5
}

pub struct Layout {
    pub pawns: u32,
    /// The waiter's pawns in each block.
    pub waiters: Vec<u32>,
    /// What the low and the high squares of a set of pawns add to its rank.
    low_ranks: Box<[u16; 1 << LOW_SQUARES]>,
    high_ranks: Box<[u16; 1 << LOW_SQUARES]>,
    /// The block of each set of pawns, by its rank.
    blocks: Vec<u16>,
    /// Where each block starts, and the last one ends.
    starts: Vec<usize>,
}

impl Layout {
    pub fn new(pawns: u32) -> Self {
        let all = sets(SQUARES, pawns);
        let waiters: Vec<_> = all.iter().copied().filter(|&set| set <= mirror(set)).collect();
        let blocks = all
            .iter()
            .map(|&set| waiters.partition_point(|&other| other < set.min(mirror(set))) as u16)
            .collect();
        let low_ranks = Box::new(std::array::from_fn(|low| slow_rank(low as u32) as u16));
        let high_ranks = Box::new(std::array::from_fn(|high| {
            let below = pawns.saturating_sub(high.count_ones());
            rank_from((high as u32) << LOW_SQUARES, below + 1) as u16
        }));
        let mut layout = Self { pawns, waiters, low_ranks, high_ranks, blocks, starts: vec![0] };
        for block in 0..layout.waiters.len() {
            let bobails = (MIDDLE & !layout.waiters[block]).count_ones() as usize;
            layout.starts.push(layout.starts[block] + bobails * layout.per_bobail());
        }
        layout
    }

    /// A faster [`slow_rank`], for a set with as many squares as a side has pawns.
    #[inline]
    pub fn rank(&self, set: u32) -> usize {
        let half = |set: u32| set as usize % (1 << LOW_SQUARES);
        usize::from(self.low_ranks[half(set)] + self.high_ranks[half(set >> LOW_SQUARES)])
    }

    /// The number of sets of the mover's pawns in a block, if the bobail is ignored.
    pub fn pairs_per_block(&self) -> usize {
        BINOMIALS[(SQUARES - self.pawns) as usize][self.pawns as usize] as usize
    }

    fn per_bobail(&self) -> usize {
        BINOMIALS[(SQUARES - self.pawns - 1) as usize][self.pawns as usize] as usize
    }

    pub fn positions(&self) -> usize {
        self.starts[self.waiters.len()]
    }

    pub fn range(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    /// The block of a set of pawns, which may be that of its mirror image.
    #[inline]
    pub fn block_of(&self, pawns: u32) -> usize {
        self.blocks[self.rank(pawns)] as usize
    }

    /// A position's block, and its place in it. `bobail` is a set of one square.
    pub fn locate(&self, waiter: u32, mover: u32, bobail: u32) -> (usize, usize) {
        let block = self.block_of(waiter);
        let [waiter, mover, bobail] = [waiter, mover, bobail]
            .map(|set| if self.waiters[block] == waiter { set } else { mirror(set) });
        let free_bobail = squeeze(bobail, waiter);
        (
            block,
            self.offset(
                squeeze(MIDDLE & !waiter, waiter),
                squeeze(mover, waiter),
                free_bobail.trailing_zeros(),
            ),
        )
    }

    /// An offset in a block. The sets and the square must already have the waiter's squares
    /// removed.
    #[inline]
    pub fn offset(&self, middle: u32, mover: u32, bobail: u32) -> usize {
        let below = (1 << bobail) - 1;
        (bobail - middle.trailing_zeros()) as usize * self.per_bobail()
            + self.rank(mover & below | mover >> 1 & !below)
    }
}
