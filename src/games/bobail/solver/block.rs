//! One block of the table: which of its positions are open, and which of those a pass decides.

use super::backlog::Backlog;
use super::layout::{BOARD, BOTTOM_ROW, Layout, MIDDLE, bits, neighbours, spread, squeeze};
use super::news::{Escapes, Goals};
use super::pile::Pile;
use super::post::Post;
use super::slides::{Movers, Slides};
use super::squares::{Positions, Squares, middle_squares, next_to, on_board};
use crate::core::value::ExactValue;

pub struct Block {
    pub number: usize,
    pub backlog: Backlog,
    waiter: u32,
    slides: Slides,
    /// For each of the mover's sets, the bobail's squares that have no value yet.
    open: Vec<Squares>,
}

impl Block {
    pub fn new(layout: &Layout, movers: &Movers, number: usize, checksum: u32) -> Self {
        let waiter = layout.waiters[number];
        let free = |&set: &u32| middle_squares(!waiter & !spread(set, waiter));
        Self {
            number,
            backlog: Backlog::new(number, checksum),
            waiter,
            slides: Slides::new(waiter),
            open: movers.sets.iter().map(free).collect(),
        }
    }

    /// Before any pass, no position is won.
    pub fn first_escapes(&self) -> Escapes {
        Escapes { squares: self.open.clone(), closed: None }
    }

    /// The open positions that are lost in so many turns.
    pub fn losses(&self, movers: &Movers, escapes: &Escapes, turns: u16) -> Vec<Positions> {
        if turns == 0 {
            return self.open_among(self.steps_to(movers, BOARD).map(|free| !free));
        }
        let Some(closed) = &escapes.closed else {
            let safe = self.slides.reach_all(movers, &escapes.squares);
            let cornered = safe.into_iter().map(|safe| !next_to(safe));
            if turns == 1 {
                let homeward = self.steps_to(movers, BOTTOM_ROW);
                return self.open_among(cornered.zip(homeward).map(|(lost, won)| lost & !won));
            }
            return self.open_among(cornered);
        };
        let mut suspects = self.leading_to(movers, closed);
        if !suspects.is_empty() {
            let safe = self.slides.reach(movers, suspects.iter(), &escapes.squares);
            for Positions { pair, squares } in &mut suspects {
                *squares &= !next_to(safe[usize::from(*pair)]);
            }
            suspects.retain(|positions| positions.squares != 0);
        }
        suspects
    }

    /// The open positions with a turn that leads to one of the `goals`.
    pub fn wins(&self, movers: &Movers, Goals(goals): &Goals) -> Vec<Positions> {
        self.leading_to(movers, goals)
    }

    pub fn wins_by_a_step_home(&self, movers: &Movers) -> Vec<Positions> {
        self.open_among(self.steps_to(movers, BOTTOM_ROW))
    }

    /// Takes the positions off the open ones, and tells those that can lead to them.
    #[inline]
    pub fn close(&mut self, movers: &Movers, positions: Positions, post: Option<&mut Post>) {
        let pair = usize::from(positions.pair);
        self.open[pair] &= !positions.squares;
        if let Some(post) = post {
            post.send(self.waiter, spread(movers.sets[pair], self.waiter), positions.squares);
        }
    }

    /// Gives the positions their value in the table.
    #[inline]
    pub fn record(
        &mut self,
        layout: &Layout,
        movers: &Movers,
        found: &[Positions],
        value: ExactValue,
    ) {
        let places = self.places();
        for positions in found {
            let mover = movers.sets[usize::from(positions.pair)];
            for square in bits(positions.squares.into()) {
                self.backlog.add(layout, places.offset(layout, mover, square), value);
            }
        }
    }

    /// The positions whose offsets in the block pass a test.
    pub fn select(
        &self,
        layout: &Layout,
        movers: &Movers,
        test: impl Fn(usize) -> bool,
    ) -> Vec<Positions> {
        let places = self.places();
        self.open_among(self.open.iter().zip(&movers.sets).map(|(&open, &mover)| {
            let passes = |&square: &u32| test(places.offset(layout, mover, square));
            bits(open.into()).filter(passes).fold(0, |squares, square| squares | 1 << square)
        }))
    }

    fn places(&self) -> Places {
        let closed_up =
            |square: usize| squeeze(on_board(1 << square), self.waiter).trailing_zeros();
        Places {
            middle: squeeze(MIDDLE & !self.waiter, self.waiter),
            bobails: std::array::from_fn(closed_up),
        }
    }

    fn leading_to(&self, movers: &Movers, targets: &Pile<Positions>) -> Vec<Positions> {
        if targets.is_empty() {
            return Vec::new();
        }
        let mut goals = vec![0; self.open.len()];
        for positions in targets.iter() {
            goals[usize::from(positions.pair)] |= positions.squares;
        }
        let reached = self.slides.reach(movers, targets.iter(), &goals);
        self.open_among(reached.into_iter().map(next_to))
    }

    /// For each pair, where the bobail can step to one of `targets`.
    fn steps_to(&self, movers: &Movers, targets: u32) -> impl Iterator<Item = Squares> {
        let pawns = movers.sets.iter().map(|&set| self.waiter | spread(set, self.waiter));
        pawns.map(move |pawns| middle_squares(neighbours(targets & !pawns)))
    }

    /// The open positions among the squares that are given for each pair.
    #[inline]
    fn open_among(&self, squares: impl Iterator<Item = Squares>) -> Vec<Positions> {
        // No loop branches on a single pair, so that all run in vector registers.
        let mut chosen: Vec<_> = squares.collect();
        chosen.iter_mut().zip(&self.open).for_each(|(squares, open)| *squares &= open);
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

/// The middle squares, once the waiter's pawns are squeezed out.
struct Places {
    middle: u32,
    bobails: [u32; 15],
}

impl Places {
    #[inline]
    fn offset(&self, layout: &Layout, mover: u32, square: u32) -> usize {
        layout.offset(self.middle, mover, self.bobails[square as usize])
    }
}
