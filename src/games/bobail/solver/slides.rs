//! The mover's slides within one block, for all squares of the bobail at once.
//!
//! The bobail matters to a slide only as a blocker. So one word holds a pair of pawn sets' flags
//! for all 15 of its squares. Slides are followed by *rests*, which are sets with one pawn
//! lifted: a sweep along each line serves every square that this pawn could stand on.
//!
//! The mover's pawns are given in *free* squares: those that the waiter leaves, closed up. Their
//! numbering is then the same in every block.

use itertools::{Itertools, iproduct};

use super::layout::{BOARD, MIDDLE, SQUARES, bits, rank, sets, squeeze};

/// The bobail's squares where the player to move has won, and those where they have lost.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Flags(pub u32);

impl Flags {
    /// A spare bit, set while others have yet to hear of a change.
    pub const NEWS: u32 = 1 << 15;

    #[inline]
    pub fn new(won: u32, lost: u32) -> Self {
        Self((won & MIDDLE) << 11 | (lost & MIDDLE) >> 5)
    }

    #[inline]
    pub fn won(self) -> u32 {
        self.0 >> 11 & MIDDLE
    }

    #[inline]
    pub fn lost(self) -> u32 {
        self.0 << 5 & MIDDLE
    }

    #[inline]
    pub fn map(self, symmetry: fn(u32) -> u32) -> Self {
        Self::new(symmetry(self.won()), symmetry(self.lost()))
    }
}

/// How many rests are swept at once, in vector registers.
const LANES: usize = 8;
type Lanes = [u32; LANES];

/// Room for every set of five pawns and one more, which stands for no set.
const SLOTS: usize = 1 << 14;
const NO_SET: u16 = SLOTS as u16 - 1;

/// The numbering of the mover's sets.
pub struct Movers {
    pub sets: Vec<u32>,
    pawns: usize,
    /// For each set and each of its pawns: the rank of the other pawns.
    rests_of: Vec<[u16; 5]>,
    rests: Vec<u32>,
    /// For each rest and each free square: the set with a pawn added there.
    completions: Vec<[u16; 24]>,
}

impl Movers {
    pub fn new(pawns: u32) -> Self {
        let free = SQUARES - pawns;
        let rests_of = |&set: &u32| {
            let mut rests = [0; 5];
            rests
                .iter_mut()
                .zip(bits(set))
                .for_each(|(rest, pawn)| *rest = rank(set ^ 1 << pawn) as u16);
            rests
        };
        let complete = |&rest: &u32| {
            let is_open = |square: usize| square < free as usize && rest >> square & 1 == 0;
            std::array::from_fn(|square| {
                if is_open(square) { rank(rest | 1 << square) as u16 } else { NO_SET }
            })
        };
        let (sets, rests) = (sets(free, pawns), sets(free, pawns - 1));
        Self {
            pawns: pawns as usize,
            rests_of: sets.iter().map(rests_of).collect(),
            completions: rests.iter().map(complete).collect(),
            sets,
            rests,
        }
    }

    /// The rests of any of these sets.
    fn rests(&self, sets: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut marks = vec![false; self.rests.len()];
        for set in sets {
            self.rests_of[set][..self.pawns]
                .iter()
                .for_each(|&rest| marks[usize::from(rest)] = true);
        }
        marks.into_iter().positions(|is_marked| is_marked).collect()
    }

    /// The sets that differ from any of these in one pawn at most.
    pub fn near(&self, sets: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let mut marks = vec![false; SLOTS];
        for rest in self.rests(sets) {
            self.completions[rest].iter().for_each(|&set| marks[usize::from(set) % SLOTS] = true);
        }
        marks.into_iter().take(self.sets.len()).positions(|is_marked| is_marked)
    }

    /// For each of `wanted`, the flags that any slide leads to: as `lost`, the bobail's squares
    /// where one leaves the waiter lost, and as `won`, where one leaves the waiter short of a win.
    /// `after` holds the waiter's flags for each set.
    pub fn outlooks(
        &self,
        waiter: u32,
        wanted: impl Iterator<Item = usize>,
        after: &[u32],
    ) -> Vec<u32> {
        let (steps, free) = (steps(waiter), SQUARES as usize - self.pawns);
        let (flip_won, mut targets, mut outlooks) =
            (Flags::new(MIDDLE, 0).0, vec![0; SLOTS], vec![0; SLOTS]);
        targets.iter_mut().zip(after).for_each(|(target, flags)| *target = flags ^ flip_won);
        for batch in self.rests(wanted).chunks(LANES) {
            let (mut landed, mut rests) = ([[0; LANES]; 32], [0; LANES]);
            for (lane, &rest) in batch.iter().enumerate() {
                rests[lane] = self.rests[rest];
                for (landed, &set) in landed.iter_mut().zip(&self.completions[rest][..free]) {
                    landed[lane] = targets[usize::from(set) % SLOTS];
                }
            }
            let reached = sweep(&steps, &landed, rests);
            for (lane, &rest) in batch.iter().enumerate() {
                for (reached, &set) in reached.iter().zip(&self.completions[rest][..free]) {
                    outlooks[usize::from(set) % SLOTS] |= reached[lane];
                }
            }
        }
        outlooks
    }
}

/// A pawn's first step from one free square to the next.
struct Step {
    from: usize,
    to: usize,
    /// The free square behind `to`, as a set. If there is none, a line's sweep begins here.
    behind: u32,
    /// The flags for which the step is possible: the bobail is not on `to`.
    passable: u32,
    /// Those for which the slide ends on `to`, even with no pawn behind it.
    ending: u32,
}

/// Every step that the waiter's pawns allow, each line from its far end back.
fn steps(waiter: u32) -> Vec<Step> {
    let (either, free) =
        (|squares| Flags::new(squares, squares).0, |square| squeeze(square, waiter));
    let mut steps = Vec::new();
    for ((down, right), end) in
        iproduct!(iproduct!(-1..=1, -1..=1).filter(|&step| step != (0, 0)), bits(BOARD & !waiter))
    {
        // Empty where the edge or the waiter is.
        let square = |back: i32| {
            let (row, column) = (end as i32 / 5 - back * down, end as i32 % 5 - back * right);
            if (0..5).contains(&row) && (0..5).contains(&column) {
                1 << (5 * row + column) & !waiter
            } else {
                0
            }
        };
        for back in (1..).take_while(|&back| square(-1) == 0 && square(back) != 0) {
            let (from, to, behind) = (square(back), square(back - 1), square(back - 2));
            steps.push(Step {
                from: free(from).trailing_zeros() as usize,
                to: free(to).trailing_zeros() as usize,
                behind: free(behind),
                passable: either(!to),
                ending: either(if behind == 0 { MIDDLE } else { behind }),
            });
        }
    }
    steps
}

/// For a pawn on each free square, the union of the flags where its slides land. A slide either
/// ends after its first step, or goes on as the slide from there does.
fn sweep(steps: &[Step], landed: &[Lanes; 32], rests: Lanes) -> [Lanes; 32] {
    let mask = |holds: bool| u32::from(holds).wrapping_neg();
    let (mut reached, mut onward) = ([[0; LANES]; 32], [0; LANES]);
    for step in steps {
        let (goes_on, to) = (mask(step.behind != 0), 1 << (step.to % 32));
        let (landed, reached) = (&landed[step.to % 32], &mut reached[step.from % 32]);
        for lane in 0..LANES {
            let ends = step.ending | mask(rests[lane] & step.behind != 0);
            onward[lane] = (onward[lane] & goes_on | landed[lane] & ends)
                & step.passable
                & mask(rests[lane] & to == 0);
            reached[lane] |= onward[lane];
        }
    }
    reached
}
