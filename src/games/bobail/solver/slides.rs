//! Generates the mover's slides within one block, for all squares of the bobail at once.
//!
//! The bobail matters to a slide only as a blocker, so one look-up serves all 15 of its squares.
//! The work is grouped by *subsets*, which are the mover's sets with one pawn removed. One sweep
//! along each line then serves every square that this pawn could stand on.
//!
//! The mover's pawns are given as *free* squares: those without a pawn of the waiter, numbered
//! without gaps. The numbering of the mover's sets is then the same in every block.

use itertools::{Itertools, iproduct};

use super::layout::{BOARD, Layout, SQUARES, bits, sets, slow_rank, squeeze};
use super::squares::{Positions, Squares, middle_squares};

/// The number of subsets that are swept at once, in vector registers.
const LANES: usize = 16;
/// A value for each free square in each lane of a vector register.
type Grid = [[Squares; LANES]; 32];
/// This size has room for every set of five pawns. It is a power of two so that no index needs a
/// bounds check.
const SLOTS: usize = 1 << 14;
/// This number stands for the edge of the board, or for a pawn of the waiter.
const NO_SQUARE: u8 = 31;

/// The numbering of the mover's sets.
pub struct MoverSets {
    pub sets: Vec<u32>,
    pawns: usize,
    /// For each set and each of its pawns: the rank of the other pawns.
    subsets_of: Vec<[u16; 5]>,
    subsets: Vec<u32>,
    /// For each subset and each free square: the set with a pawn added there, or 0 if the square
    /// already has one.
    completions: Vec<[u16; 24]>,
}

impl MoverSets {
    pub fn new(layout: &Layout) -> Self {
        let free = SQUARES - layout.pawns;
        let subsets_of = |&set: &u32| {
            let mut subsets = [0; 5];
            for (subset, pawn) in subsets.iter_mut().zip(bits(set)) {
                *subset = slow_rank(set ^ 1 << pawn) as u16;
            }
            subsets
        };
        let complete = |&subset: &u32| {
            let mut completions = [0; 24];
            for square in bits(!subset & ((1 << free) - 1)) {
                completions[square as usize] = layout.rank(subset | 1 << square) as u16;
            }
            completions
        };
        let whole = sets(free, layout.pawns);
        let subsets = sets(free, layout.pawns - 1);
        Self {
            pawns: layout.pawns as usize,
            subsets_of: whole.iter().map(subsets_of).collect(),
            completions: subsets.iter().map(complete).collect(),
            sets: whole,
            subsets,
        }
    }

    /// The subsets of any of these sets.
    fn subsets<'a>(&self, sets: impl Iterator<Item = &'a Positions>) -> Vec<usize> {
        let mut marks = vec![false; self.subsets.len()];
        for set in sets {
            for &subset in &self.subsets_of[usize::from(set.pair)][..self.pawns] {
                marks[usize::from(subset)] = true;
            }
        }
        // Writing every index, and advancing only past the marked ones, needs no branch.
        let mut subsets = vec![0; marks.len()];
        let mut kept = 0;
        for (subset, is_marked) in marks.into_iter().enumerate() {
            subsets[kept] = subset;
            kept += usize::from(is_marked);
        }
        subsets.truncate(kept);
        subsets
    }
}

/// The slides that one set of the waiter's pawns allows.
pub struct Slides {
    steps: Box<[Step]>,
}

/// A pawn's first step from one free square to the next.
struct Step {
    from: u8,
    to: u8,
    /// The free square behind `to`. If there is none, a line's sweep begins here.
    behind: u8,
    /// The bobail's squares for which the step is possible: all but `from` and `to`.
    passable: Squares,
    /// The bobail's squares for which the slide ends on `to`, even with no pawn behind it.
    ending: Squares,
}

impl Slides {
    pub fn new(waiter: u32) -> Self {
        let directions = iproduct!(-1..=1, -1..=1).filter(|&direction| direction != (0, 0));
        let steps = iproduct!(directions, bits(BOARD & !waiter))
            .flat_map(|(direction, end)| steps_to(end as i32, direction, waiter));
        Self { steps: steps.collect() }
    }

    /// For each set of the mover's, the bobail's squares with which some slide leads to one of
    /// the `goals` of another set.
    pub fn reach_all(&self, movers: &MoverSets, goals: &[Squares]) -> Vec<Squares> {
        self.reach_by(movers, &(0..movers.subsets.len()).collect_vec(), goals)
    }

    /// Works like `reach_all`, but may skip the slides that neither start nor end at one of `sets`.
    pub fn reach<'a>(
        &self,
        movers: &MoverSets,
        sets: impl Iterator<Item = &'a Positions>,
        goals: &[Squares],
    ) -> Vec<Squares> {
        self.reach_by(movers, &movers.subsets(sets), goals)
    }

    fn reach_by(&self, movers: &MoverSets, subsets: &[usize], goals: &[Squares]) -> Vec<Squares> {
        let free = SQUARES as usize - movers.pawns;
        let mut targets = [0; SLOTS];
        targets[..goals.len()].copy_from_slice(goals);
        let mut reached_by_set = [0; SLOTS];
        let mut goals = Grid::default();
        for batch in subsets.chunks(LANES) {
            let mut taken = Grid::default();
            for (lane, &subset) in batch.iter().enumerate() {
                for (goals, &set) in goals.iter_mut().zip(&movers.completions[subset][..free]) {
                    goals[lane] = targets[usize::from(set) % SLOTS];
                }
                for pawn in bits(movers.subsets[subset]) {
                    taken[pawn as usize][lane] = Squares::MAX;
                }
            }
            let reached = self.sweep(&goals, &taken);
            for (lane, &subset) in batch.iter().enumerate() {
                for (reached, &set) in reached.iter().zip(&movers.completions[subset][..free]) {
                    reached_by_set[usize::from(set) % SLOTS] |= reached[lane];
                }
            }
        }
        reached_by_set[..movers.sets.len()].to_vec()
    }

    /// For a pawn on each free square, the union of the goals where its slides land. A slide
    /// either ends after its first step, or goes on as the slide from there does.
    fn sweep(&self, goals: &Grid, taken: &Grid) -> Grid {
        let mut reached = Grid::default();
        let mut onward = [0; LANES];
        for step in &self.steps {
            let goes_on = if step.behind == NO_SQUARE { 0 } else { Squares::MAX };
            let [from, to, behind] =
                [step.from, step.to, step.behind].map(|square| usize::from(square % 32));
            for lane in 0..LANES {
                let ends = step.ending | taken[behind][lane];
                let beyond = onward[lane] & goes_on | goals[to][lane] & ends;
                onward[lane] = beyond & step.passable & !taken[to][lane];
                reached[from][lane] |= onward[lane] & !taken[from][lane];
            }
        }
        reached
    }
}

/// The steps of the line that ends on `end`, from that end backwards. There are none if the line
/// continues past `end`.
fn steps_to(end: i32, (down, right): (i32, i32), waiter: u32) -> impl Iterator<Item = Step> {
    // `square` returns a set of one square, or the empty set at the edge or at a pawn of the
    // waiter.
    let square = move |back: i32| {
        let row = end / 5 - back * down;
        let column = end % 5 - back * right;
        let is_on_board = (0..5).contains(&row) && (0..5).contains(&column);
        if is_on_board { 1 << (5 * row + column) & !waiter } else { 0 }
    };
    let free = move |square: u32| (squeeze(square, waiter).trailing_zeros() as u8).min(NO_SQUARE);
    let lengths = (1..).take_while(move |&back| square(-1) == 0 && square(back) != 0);
    lengths.map(move |back| Step {
        from: free(square(back)),
        to: free(square(back - 1)),
        behind: free(square(back - 2)),
        passable: !middle_squares(square(back) | square(back - 1)),
        ending: if back == 1 { Squares::MAX } else { middle_squares(square(back - 2)) },
    })
}
