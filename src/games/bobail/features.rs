//! The features of Bobail that classifiers learn from: the board after a move, seen by the mover.

use super::square::{HOMES, SIDE, around, row};
use super::{Bobail, Move, Phase, State};
use crate::core::features::{Decision, Features};

impl Features<Self> for Bobail {
    fn rules(&self) -> String {
        "bobail".into()
    }

    fn names(&self) -> &'static [&'static str] {
        &[
            "result",
            "rows_from_home",
            "own_goals",
            "their_goals",
            "steps_homeward",
            "steps_sideways",
            "steps_away",
            "own_home_pawns",
            "their_home_pawns",
        ]
    }

    fn decisions(&self) -> &'static [Decision] {
        const { &[Decision::rate_moves("bobail"), Decision::rate_moves("pawn")] }
    }

    fn decision(&self, view: &State) -> usize {
        usize::from(view.position.phase() == Phase::Pawn)
    }

    fn describe_move(&self, view: &State, mv: Move, features: &mut [i32]) {
        let (seat, after) = (view.position.mover(), view.position.after(mv));
        let (own_home, their_home) = (HOMES[seat], HOMES[1 - seat]);
        let steps = around(after.bobail().bit()) & after.empty();
        let level = row(after.bobail().row());
        let above = (1 << level.trailing_zeros()) - 1;
        let homeward = if seat == 0 { above } else { !above ^ level };
        let count = |set: u64| set.count_ones() as i32;
        features.copy_from_slice(&[
            after.winner().map_or(0, |winner| if winner == seat { 1 } else { -1 }),
            after.bobail().row().abs_diff(seat * (SIDE - 1)) as i32,
            count(steps & own_home),
            count(steps & their_home),
            count(steps & homeward),
            count(steps & level),
            count(steps & !homeward & !level),
            count(after.pawn_set(seat) & own_home),
            count(after.pawn_set(1 - seat) & their_home),
        ]);
    }
}
