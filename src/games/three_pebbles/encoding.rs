//! Encodes Three Pebbles as arrays. The action of a move is its number.
//!
//! An observation has a part for each seat, beginning with the observer's: its pile, whether it
//! guesses first, and its guess. Then come the observer's hand and the phase. Each number is
//! one-hot encoded: it is a row of cells of which one is set.

use super::{Phase, State, ThreePebbles, View};
use crate::core::encoding::Encoding;

impl ThreePebbles {
    fn pile_cells(&self) -> usize {
        usize::from(self.pebbles.iter().copied().max().unwrap_or(0)) + 1
    }

    fn seat_cells(&self) -> usize {
        self.pile_cells() + 1 + self.actions()
    }
}

impl Encoding<Self> for ThreePebbles {
    #[inline]
    fn actions(&self) -> usize {
        self.pebbles.iter().map(|&pile| usize::from(pile)).sum::<usize>() + 1
    }

    #[inline]
    fn action(&self, _view: &View, mv: u16) -> usize {
        mv.into()
    }

    fn is_truncated(&self, state: &State) -> bool {
        state.view.public.winner().is_none()
    }

    fn shape(&self) -> Vec<usize> {
        vec![self.pebbles.len() * self.seat_cells() + self.pile_cells() + 1]
    }

    #[inline]
    fn observe(&self, view: &View, seat: usize, cells: &mut [u8]) {
        let players = self.pebbles.len();
        let pile_cells = self.pile_cells();
        let seat_cells = self.seat_cells();
        let part = |other: usize| (other + players - seat) % players * seat_cells;
        for (other, &pile) in view.pebbles().iter().enumerate() {
            cells[part(other) + usize::from(pile)] = 1;
        }
        cells[part(view.starter()) + pile_cells] = 1;
        for (guesser, guess) in (view.starter()..).zip(view.guesses()) {
            cells[part(guesser % players) + pile_cells + 1 + usize::from(guess)] = 1;
        }
        let own = &mut cells[players * seat_cells..];
        if let Some(hand) = view.hand() {
            own[usize::from(hand)] = 1;
        }
        own[pile_cells] = (view.phase() == Phase::Guess).into();
    }
}
