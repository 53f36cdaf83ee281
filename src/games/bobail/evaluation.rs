//! A quick estimate of who is winning.
//!
//! It adds up log-odds for each pawn, by its place relative to the bobail, and for the steps that
//! the bobail has. The weights are fitted to the solved table: see `solver/fit.rs`.

use super::position::{Phase, Position};
use super::square::{SIDE, Square, squares};

/// A case is a phase, and the bobail's distance from the mover's home.
pub(crate) const CASES: usize = 6;
pub(crate) const TRAITS: usize = 44;
pub(crate) const UNITS_PER_LOGIT: f32 = 32.0;

/// For each case: own pawns and their pawns, by row from the mover's home and 0, 1 or more
/// columns from the bobail; then 0 to 3 steps homeward, 0 to 2 sideways and 0 to 3 away; then
/// the bobail's distance from the side.
#[rustfmt::skip]
const WEIGHTS: [[i16; TRAITS]; CASES] = [
    [   3,   0, -31,   0, -23, -25,  -7,  17,  -3,  41,  30,  10,  11,   7,  -1,
        3,   1, -16,   0, -33, -23, -11,  -7,   0,  24,  14,  11,  26,  19,  19,
        6,   0,   0,   0, -28,   9,  24,   3,  -7,   7,   3,  10,  15, -20,],
    [ -22, -22, -16, -10,  -7, -12,   0,  22,  13,  21,  21,  15,  20,  18,  10,
      -18, -15,  -5, -37, -22, -14,   0,  10,  17,  15,  15,  24,  26,  29,  26,
      -36,   0,  22,  24,   9,   3,  -2,  13,  10,   3, -16, -11,  23,  -2,],
    [ -19, -25, -17, -14, -17, -15,  -3,  -6,  -8,   0,  27,  19,  21,  11,  10,
      -13, -12,  -4, -28, -26, -11, -31, -18,  -1,   0,   9,  20,  29,  22,  27,
      -25, -10,  14,  14,   8,  -2, -13,  19,   6, -10, -23, -23,  24,  -8,],
    [ -20, -13, -18,   0,  -4, -14,  19,  12,   9,  30,  28,  14,  14,  15,   8,
      -16,  -8,  -6,   0, -32, -18,  -4,   3,  15,  16,  29,  23,  22,  32,  24,
      -14,   2,  12,  16,  -5,   5,  16,   6,  21,   0, -12,  31, -21,   6,],
    [ -29, -22, -21, -11,  -8, -16,   0,  -6,  -9,  31,  23,  14,  24,  23,   8,
      -19, -16,  -5, -21, -26, -16,   0, -26,  -5,   7,  15,  18,  31,  36,  26,
       -9,  -7,   0,  16,  -4,   2,   3,  34,   6, -11, -28,  25, -21,  -4,],
    [ -35, -20, -26, -27, -15, -18,  -1,  -3,  -6,   0,  10,   6,  36,  16,   5,
      -16, -15,  -9, -40, -40, -18,  -2, -17,  -4,   0,  -8,   9,  43,  22,  17,
        0,   1, -12,  -5,   8,  -1, -23,  61,   2, -58, -21,  14, -29,  -1,],
];

impl Position {
    /// Calls `visit` with the case and each trait of a running game. Returns `false` instead if
    /// the mover can step home.
    #[inline]
    pub(crate) fn traits(&self, mut visit: impl FnMut(usize, usize)) -> bool {
        let rows_from_home = |square: Square| square.row().abs_diff(self.mover() * (SIDE - 1));
        let (distance, column) = (rows_from_home(self.bobail), self.bobail.column());
        let [up, sideways, down] = self.bobail.openings(self.empty()).by_row.map(usize::from);
        let (homeward, away) = if self.mover() == 0 { (up, down) } else { (down, up) };
        if self.phase == Phase::Bobail && distance == 1 && homeward > 0 {
            return false;
        }
        let case = 3 * usize::from(self.phase == Phase::Pawn) + distance.clamp(1, 3) - 1;
        for (first, pawns) in [(0, self.own), (15, self.other)] {
            for pawn in squares(pawns) {
                visit(
                    case,
                    first + 3 * rows_from_home(pawn) + pawn.column().abs_diff(column).min(2),
                );
            }
        }
        for other in [30 + homeward, 34 + sideways, 37 + away, 41 + column.min(SIDE - 1 - column)] {
            visit(case, other);
        }
        true
    }

    /// The mover's chance to win a running game.
    #[inline]
    pub(super) fn estimate(&self) -> f32 {
        let mut sum = 0;
        if !self.traits(|case, index| sum += WEIGHTS[case][index]) {
            return 1.0;
        }
        // Close to the logistic curve, but quicker and the same on every platform.
        let odds = f32::from(sum) / UNITS_PER_LOGIT;
        0.5 + 0.5 * odds / (3.0 + odds * odds).sqrt()
    }
}
