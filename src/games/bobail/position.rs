//! The pieces on the board, and how they move.

use serde::Serialize;

use super::square::{BOARD, HOMES, SIDE, Square, around, packed, squares};
use crate::core::rng::Rng;

/// A step of the bobail or a slide of a pawn, written `A1-D1`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    /// Where the piece stands.
    pub from: Square,
    /// Where it stops.
    pub to: Square,
}

/// The piece that moves next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The first half of a turn.
    Bobail,
    /// The second half of a turn.
    Pawn,
}

/// The ways in which a position can end the game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Home,
    Trapped,
    NoPawnMove,
}

/// The pieces, the mover and the phase, written `11111/...../..B../...../22222 1 p`.
///
/// ```
/// use tournoi::games::bobail::Position;
///
/// let position: Position = "11.11/..B../1..../...../22222 1 b".parse()?;
/// assert_eq!(position.bobail().to_string(), "B3");
/// assert_eq!(position.after("B3-A3".parse()?).winner(), Some(0));
/// # Ok::<(), tournoi::games::bobail::NotationError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// The bitboards of the mover's pawns, and of the other seat's.
    pub(super) own: u64,
    pub(super) other: u64,
    pub(super) bobail: Square,
    pub(super) mover: u8,
    pub(super) phase: Phase,
}

impl Default for Position {
    /// The start of a game.
    fn default() -> Self {
        Self::opening(SIDE)
    }
}

impl Position {
    pub(super) fn new(pawns: [u64; 2], bobail: Square, mover: usize, phase: Phase) -> Self {
        Self { own: pawns[mover], other: pawns[1 - mover], bobail, mover: mover as u8, phase }
    }

    /// The start of a game with 1 to 5 pawns a side, placed symmetrically.
    pub(crate) fn opening(pawns: usize) -> Self {
        let columns: u64 = [0b00100, 0b01010, 0b01110, 0b11011, 0b11111][pawns - 1];
        Self::new(
            HOMES.map(|home| columns << home.trailing_zeros()),
            Square::at(2, 2),
            0,
            Phase::Pawn,
        )
    }

    /// The squares of a seat's pawns, row by row.
    #[inline]
    pub fn pawns(&self, seat: usize) -> impl Iterator<Item = Square> + use<> {
        squares(self.pawn_set(seat))
    }

    /// How many pawns each side has.
    pub(crate) fn pawns_each(&self) -> u32 {
        self.own.count_ones()
    }

    /// The bobail's square.
    #[inline]
    pub fn bobail(&self) -> Square {
        self.bobail
    }

    /// The seat whose turn it is, from 0.
    #[inline]
    #[doc(alias = "side_to_move")]
    pub fn mover(&self) -> usize {
        usize::from(self.mover & 1)
    }

    /// The piece that moves next.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The seat that has won, if any.
    #[inline]
    pub fn winner(&self) -> Option<usize> {
        self.ending().map(|ending| match ending {
            Ending::Home => usize::from(self.bobail.is_in(HOMES[1])),
            Ending::Trapped | Ending::NoPawnMove => 1 - self.mover(),
        })
    }

    /// A key that differs for any two positions. Each set of pawns takes 25 bits, and the rest take
    /// seven.
    #[inline]
    pub(super) fn key(&self) -> u64 {
        let pawns = packed(self.own) << 25 | packed(self.other);
        let bobail = u64::from(packed(self.bobail.bit()).trailing_zeros());
        pawns << 7 | bobail << 2 | (self.mover() as u64) << 1 | u64::from(self.phase == Phase::Pawn)
    }

    /// The position after a legal move.
    #[inline]
    #[must_use]
    #[doc(alias = "make_move")]
    pub fn after(&self, mv: Move) -> Self {
        match self.phase {
            Phase::Bobail => Self { bobail: mv.to, phase: Phase::Pawn, ..*self },
            Phase::Pawn => Self {
                own: self.other,
                other: self.own ^ mv.from.bit() ^ mv.to.bit(),
                bobail: self.bobail,
                mover: self.mover ^ 1,
                phase: Phase::Bobail,
            },
        }
    }

    #[inline]
    pub(super) fn pawn_set(&self, seat: usize) -> u64 {
        if seat == self.mover() { self.own } else { self.other }
    }

    /// The seat whose pawn stands on `square`.
    pub(super) fn owner(&self, square: Square) -> Option<usize> {
        (0..2).find(|&seat| square.is_in(self.pawn_set(seat)))
    }

    #[inline]
    pub(super) fn empty(&self) -> u64 {
        BOARD ^ self.own ^ self.other ^ self.bobail.bit()
    }

    #[inline]
    pub(super) fn ending(&self) -> Option<Ending> {
        let (pieces, stuck) = match self.phase {
            Phase::Bobail => (self.bobail.bit(), Ending::Trapped),
            Phase::Pawn => (self.own, Ending::NoPawnMove),
        };
        if self.is_bobail_home() {
            Some(Ending::Home)
        } else {
            (around(pieces) & self.empty() == 0).then_some(stuck)
        }
    }

    /// The position with left and right swapped.
    pub(super) fn mirrored(&self) -> Self {
        let mirror = |square: Square| Square::at(square.row(), SIDE - 1 - square.column());
        let [own, other] =
            [self.own, self.other].map(|set| squares(set).map(|pawn| mirror(pawn).bit()).sum());
        Self { own, other, bobail: mirror(self.bobail), ..*self }
    }

    #[inline]
    pub(super) fn is_bobail_home(&self) -> bool {
        self.bobail.is_in(HOMES[0] | HOMES[1])
    }

    /// Whether the mover wins with the next move, by a step of the bobail.
    #[inline]
    pub(super) fn can_step_home(&self) -> bool {
        let steps = around(self.bobail.bit()) & self.empty();
        self.phase == Phase::Bobail && steps & HOMES[self.mover()] != 0
    }

    #[inline]
    pub(crate) fn list_moves(&self, moves: &mut Vec<Move>) {
        let empty = self.empty();
        if self.phase == Phase::Bobail {
            let from = self.bobail;
            moves.extend(squares(around(from.bit()) & empty).map(|to| Move { from, to }));
            return;
        }
        for from in squares(self.own) {
            let open = from.open_directions(empty);
            let directions = open.directions[..open.count.into()].iter();
            moves.extend(
                directions.map(|&direction| Move { from, to: from.slide(direction, empty) }),
            );
        }
    }

    /// Picks a move without listing them all.
    #[inline]
    pub(super) fn random_move(&self, rng: &mut Rng) -> Move {
        let empty = self.empty();
        if self.phase == Phase::Bobail {
            let (from, open) = (self.bobail, self.bobail.open_directions(empty));
            return Move { from, to: from.step(open.directions[rng.below(open.count.into()) & 7]) };
        }
        // `pawns` holds each pawn, and the number of slides that the pawns before it have.
        let (mut pawns, mut slides) = ([(self.bobail, u8::MAX); SIDE], 0);
        for (entry, from) in pawns.iter_mut().zip(squares(self.own)) {
            *entry = (from, slides);
            slides += from.open_directions(empty).count;
        }
        let pick = rng.below(slides.into()) as u8;
        let (from, before) =
            pawns[pawns[1..].iter().filter(|&&(_, before)| before <= pick).count()];
        Move {
            from,
            to: from.slide(
                from.open_directions(empty).directions[usize::from(pick - before) & 7],
                empty,
            ),
        }
    }
}
