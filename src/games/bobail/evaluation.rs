//! A quick estimate of who is winning.
//!
//! It adds up log-odds for each pawn, by its place relative to the bobail, and for the steps that
//! the bobail has. The weights are fitted to the solved table: see `solve/bobail/fit.rs`.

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
const WEIGHTS: [[i16; TRAITS]; CASES] = [[0; TRAITS]; CASES];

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
