//! One block of the table: which of its positions are undecided, and which of those a pass decides.

use super::chunked_vec::ChunkedVec;
use super::layout::{BOARD, BOTTOM_ROW, Layout, MIDDLE, bits, neighbours, spread, squeeze};
use super::outbox::Outbox;
use super::slides::{MoverSets, Slides};
use super::squares::{Positions, Squares, middle_squares, next_to, on_board};
use super::successors::{Escapes, Goals};
use super::write_buffer::WriteBuffer;
use crate::core::value::ExactValue;

pub struct Block {
    pub number: usize,
    pub write_buffer: WriteBuffer,
    waiter: u32,
    slides: Slides,
    /// For each set of the mover's pawns, the bobail's squares that have no value yet.
    undecided: Vec<Squares>,
}

impl Block {
    pub fn new(layout: &Layout, movers: &MoverSets, number: usize, checksum: u32) -> Self {
        let waiter = layout.waiters[number];
        let free = |&set: &u32| middle_squares(!waiter & !spread(set, waiter));
        Self {
            number,
            write_buffer: WriteBuffer::new(number, checksum),
            waiter,
            slides: Slides::new(waiter),
            undecided: movers.sets.iter().map(free).collect(),
        }
    }

    /// Before any pass, no position is won.
    pub fn first_escapes(&self) -> Escapes {
        Escapes { squares: self.undecided.clone(), closed: None }
    }

    /// The undecided positions that are lost in this many turns.
    pub fn losses(&self, movers: &MoverSets, escapes: &Escapes, turns: u16) -> Vec<Positions> {
        if turns == 0 {
            return self.undecided_among(self.steps_to(movers, BOARD).map(|free| !free));
        }
        let Some(closed) = &escapes.closed else {
            let safe = self.slides.reach_all(movers, &escapes.squares);
            let without_escape = safe.into_iter().map(|safe| !next_to(safe));
            if turns == 1 {
                let homeward = self.steps_to(movers, BOTTOM_ROW);
                return self
                    .undecided_among(without_escape.zip(homeward).map(|(lost, won)| lost & !won));
            }
            return self.undecided_among(without_escape);
        };
        let mut candidates = self.leading_to(movers, closed);
        if !candidates.is_empty() {
            let safe = self.slides.reach(movers, candidates.iter(), &escapes.squares);
            for Positions { pair, squares } in &mut candidates {
                *squares &= !next_to(safe[usize::from(*pair)]);
            }
            candidates.retain(|positions| positions.squares != 0);
        }
        candidates
    }

    /// The undecided positions with a turn that leads to one of the `goals`.
    pub fn wins(&self, movers: &MoverSets, Goals(goals): &Goals) -> Vec<Positions> {
        self.leading_to(movers, goals)
    }

    pub fn wins_by_a_step_home(&self, movers: &MoverSets) -> Vec<Positions> {
        self.undecided_among(self.steps_to(movers, BOTTOM_ROW))
    }

    /// Marks the positions as decided, and sends an update to the block of their predecessors.
    #[inline]
    pub fn close(&mut self, movers: &MoverSets, positions: Positions, outbox: Option<&mut Outbox>) {
        let pair = usize::from(positions.pair);
        self.undecided[pair] &= !positions.squares;
        if let Some(outbox) = outbox {
            outbox.send(self.waiter, spread(movers.sets[pair], self.waiter), positions.squares);
        }
    }

    /// Gives the positions their value in the table.
    #[inline]
    pub fn record(
        &mut self,
        layout: &Layout,
        movers: &MoverSets,
        found: &[Positions],
        value: ExactValue,
    ) {
        let places = self.places();
        for positions in found {
            let mover = movers.sets[usize::from(positions.pair)];
            for square in bits(positions.squares.into()) {
                self.write_buffer.add(layout, places.offset(layout, mover, square), value);
            }
        }
    }

    /// The positions whose offsets in the block pass a test.
    pub fn select(
        &self,
        layout: &Layout,
        movers: &MoverSets,
        test: impl Fn(usize) -> bool,
    ) -> Vec<Positions> {
        let places = self.places();
        self.undecided_among(self.undecided.iter().zip(&movers.sets).map(|(&undecided, &mover)| {
            let passes = |&square: &u32| test(places.offset(layout, mover, square));
            bits(undecided.into()).filter(passes).fold(0, |squares, square| squares | 1 << square)
        }))
    }

    fn places(&self) -> SqueezedSquares {
        let closed_up =
            |square: usize| squeeze(on_board(1 << square), self.waiter).trailing_zeros();
        SqueezedSquares {
            middle: squeeze(MIDDLE & !self.waiter, self.waiter),
            bobails: std::array::from_fn(closed_up),
        }
    }

    fn leading_to(&self, movers: &MoverSets, targets: &ChunkedVec<Positions>) -> Vec<Positions> {
        if targets.is_empty() {
            return Vec::new();
        }
        let mut goals = vec![0; self.undecided.len()];
        for positions in targets.iter() {
            goals[usize::from(positions.pair)] |= positions.squares;
        }
        let reached = self.slides.reach(movers, targets.iter(), &goals);
        self.undecided_among(reached.into_iter().map(next_to))
    }

    /// For each pair, the squares from which the bobail can step to one of `targets`.
    fn steps_to(&self, movers: &MoverSets, targets: u32) -> impl Iterator<Item = Squares> {
        let pawns = movers.sets.iter().map(|&set| self.waiter | spread(set, self.waiter));
        pawns.map(move |pawns| middle_squares(neighbours(targets & !pawns)))
    }

    /// The undecided positions among the squares that are given for each pair.
    #[inline]
    fn undecided_among(&self, squares: impl Iterator<Item = Squares>) -> Vec<Positions> {
        // No loop branches on a single pair, so that all the loops can use vector registers.
        let mut chosen: Vec<_> = squares.collect();
        chosen
            .iter_mut()
            .zip(&self.undecided)
            .for_each(|(squares, undecided)| *squares &= undecided);
        let mut found = Vec::new();
        for (run, first) in chosen.chunks(32).zip((0..).step_by(32)) {
            if run.iter().fold(0, |any, squares| any | squares) == 0 {
                continue;
            }
            let marks =
                run.iter().rev().fold(0, |marks, &squares| marks << 1 | u32::from(squares != 0));
            let positions = |place: u32| Positions {
                pair: (first + place) as u16,
                squares: run[place as usize],
            };
            found.extend(bits(marks).map(positions));
        }
        found
    }
}

/// The middle squares, numbered with the squares of the waiter's pawns removed.
struct SqueezedSquares {
    middle: u32,
    bobails: [u32; 15],
}

impl SqueezedSquares {
    #[inline]
    fn offset(&self, layout: &Layout, mover: u32, square: u32) -> usize {
        layout.offset(self.middle, mover, self.bobails[square as usize])
    }
}
