//! Squares, and sets of squares as bitboards.
//!
//! A set is a `u64` with six bits for each row and a margin all round. So a step in any direction
//! is a shift, and a step off the board lands on a bit that is never empty.

/// The number of squares along each side of the board.
pub(crate) const SIDE: usize = 5;
const STRIDE: usize = SIDE + 1;
const A1: usize = STRIDE + 1;

/// What each of the eight steps adds to a square's bit number.
pub(super) const DIRECTIONS: [i8; 8] = [-7, -6, -5, -1, 1, 5, 6, 7];

pub(super) const BOARD: u64 = row(0) | row(1) | row(2) | row(3) | row(4);

/// Each seat's home row.
pub(super) const HOMES: [u64; 2] = [row(0), row(SIDE - 1)];

pub(super) const fn row(row: usize) -> u64 {
    0b11111 << (A1 + STRIDE * row)
}

/// A set as 25 bits, without its margins.
#[inline]
pub(super) fn packed(set: u64) -> u64 {
    (0..SIDE).map(|index| (set & row(index)) >> (A1 + index)).sum()
}

/// The squares of `set` and their neighbours. Some bits of the margin may be set too.
#[inline]
pub(super) const fn around(set: u64) -> u64 {
    let wide = set | set << 1 | set >> 1;
    wide | wide << STRIDE | wide >> STRIDE
}

#[inline]
pub(super) fn squares(mut set: u64) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| Square(set.trailing_zeros() as u8));
        set &= set.wrapping_sub(1);
        first
    })
}

/// One of the 25 squares. It is written as its row's letter and its column's number: `C3`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The square at `row` and `column`, both from 0, if it is on the board.
    pub const fn new(row: usize, column: usize) -> Option<Self> {
        if row < SIDE && column < SIDE { Some(Self::at(row, column)) } else { None }
    }

    pub(crate) const fn at(row: usize, column: usize) -> Self {
        Self((A1 + STRIDE * row + column) as u8)
    }

    pub(super) const CODES: usize = 64;

    /// A number below [`CODES`](Self::CODES), for tables.
    #[inline]
    pub(super) const fn code(self) -> usize {
        self.0 as usize % Self::CODES
    }

    /// The row, from 0 for row A to 4 for row E.
    #[inline]
    pub const fn row(self) -> usize {
        (self.0 as usize - A1) / STRIDE
    }

    /// The column, from 0 on the left to 4 on the right.
    #[inline]
    pub const fn column(self) -> usize {
        (self.0 as usize - A1) % STRIDE
    }

    #[inline]
    pub(super) const fn bit(self) -> u64 {
        1 << (self.0 & 63)
    }

    /// The next square in a direction, which may be in the margin.
    #[inline]
    pub(super) const fn step(self, direction: i8) -> Self {
        Self(self.0.wrapping_add_signed(direction))
    }

    #[inline]
    pub(super) const fn is_in(self, set: u64) -> bool {
        set >> (self.0 & 63) & 1 != 0
    }

    /// Where a pawn on this square stops when it slides over `empty` squares.
    #[inline]
    pub(super) fn slide(self, direction: i8, empty: u64) -> Self {
        // The steps are counted without a branch, which the processor would mispredict in random
        // play.
        let is_open = |steps: i8| i8::from(self.step(steps * direction).is_in(empty));
        self.step(direction * is_open(1) * (1 + is_open(2) * (1 + is_open(3) * (1 + is_open(4)))))
    }

    /// The directions in which this square's neighbour is in `set`.
    #[inline]
    pub(super) fn open_directions(self, set: u64) -> &'static DirectionList {
        let window = set >> (self.0.wrapping_sub(A1 as u8) & 63);
        &DIRECTION_LISTS[(window & 0b111
            | window >> 3 & 0b1000
            | window >> 4 & 0b1_0000
            | window >> 7 & 0b1110_0000) as usize]
    }
}

/// Some of the eight directions, as a list.
#[derive(Clone, Copy)]
pub(super) struct DirectionList {
    pub count: u8,
    pub directions: [i8; 8],
    /// How many of the directions lead up, sideways and down.
    pub by_row: [u8; 3],
}

static DIRECTION_LISTS: [DirectionList; 256] = {
    let mut table = [DirectionList { count: 0, directions: [0; 8], by_row: [0; 3] }; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (mask, bit) = (index / 8, index % 8);
        if mask >> bit & 1 == 1 {
            table[mask].directions[table[mask].count as usize] = DIRECTIONS[bit];
            table[mask].count += 1;
            table[mask].by_row[(bit >= 3) as usize + (bit >= 5) as usize] += 1;
        }
        index += 1;
    }
    table
};
