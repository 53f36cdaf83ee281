//! Finds the wins that are only a few turns away, by a depth-limited AND/OR search of every move.

use crate::core::value::KnownWin;
use crate::games::bobail::square::around;
use crate::games::bobail::{Move, Phase, Position};

/// The mover's quickest win, if it takes at most this many turns, counting both players.
pub fn win_within(position: &Position, turns: u16) -> Option<KnownWin<Move>> {
    let mut prover = Prover { winner: position.mover(), moves: Vec::new() };
    let mut moves = Vec::new();
    position.list_moves(&mut moves);
    (1..=turns).find_map(|turns| {
        let mv = *moves.iter().find(|&&mv| prover.wins_after(position, mv, turns))?;
        Some(KnownWin::new(mv, turns))
    })
}

struct Prover {
    winner: usize,
    /// A stack with the moves of every position on the current path, one list after another.
    moves: Vec<Move>,
}

impl Prover {
    fn wins_after(&mut self, position: &Position, mv: Move, turns: u16) -> bool {
        let next = position.after(mv);
        if let Some(winner) = next.winner() {
            return winner == self.winner;
        }
        let turns_left = turns - u16::from(position.phase() == Phase::Pawn);
        turns_left > 0 && self.wins(&next, turns_left)
    }

    fn wins(&mut self, position: &Position, turns: u16) -> bool {
        let is_winners_move = position.mover() == self.winner;
        if position.can_step_home() {
            return is_winners_move;
        }
        let is_last_move = turns == 1 && position.phase() == Phase::Pawn;
        if is_last_move && !(is_winners_move && may_be_trapped(position)) {
            return false;
        }
        let first = self.moves.len();
        position.list_moves(&mut self.moves);
        let mut places = first..self.moves.len();
        let leads_to_win = |place| self.wins_after(position, self.moves[place], turns);
        let wins =
            if is_winners_move { places.any(leads_to_win) } else { places.all(leads_to_win) };
        self.moves.truncate(first);
        wins
    }
}

/// Whether one slide might trap the bobail. A slide blocks at most one of its neighbouring squares.
fn may_be_trapped(position: &Position) -> bool {
    (around(position.bobail().bit()) & position.empty()).count_ones() <= 1
}
