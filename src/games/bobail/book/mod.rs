//! An opening book that proves that the first player wins, and needs no solved table.
//!
//! The book lists some positions that are lost for their mover, each with the number of turns that
//! the loss takes. Whatever the loser does in one of them, the winner can reach another that is
//! nearer the end, or has a win that a short search can find.

mod entries;
mod quick;
#[cfg(feature = "tools")]
pub(super) mod write;

use super::{Move, Phase, Position};
use crate::core::value::KnownWin;
use entries::Entries;

/// Wins within this many turns, counting both players, are left out of the book.
const QUICK_TURNS: u16 = 3;

static BOOK: Entries = Entries::new(include_bytes!("proof.bin"));

/// The quickest win that is known for the mover of a running game.
pub(super) fn known_win(position: &Position) -> Option<KnownWin<Move>> {
    quick::win_within(position, QUICK_TURNS).or_else(|| listed_win(position))
}

fn listed_win(position: &Position) -> Option<KnownWin<Move>> {
    let wins = turns_from(position).into_iter().filter_map(|turn| {
        Some(KnownWin::new(turn.first_move, BOOK.turns_to_lose(&turn.end)? + 1))
    });
    wins.min_by_key(|win| win.turns)
}

struct WholeTurn {
    first_move: Move,
    end: Position,
}

/// Each way to play the rest of this turn after which the game goes on.
fn turns_from(position: &Position) -> Vec<WholeTurn> {
    let mut moves = Vec::new();
    position.list_moves(&mut moves);
    let mut turns = Vec::new();
    for first_move in moves {
        let next = position.after(first_move);
        if next.winner().is_some() {
            continue;
        }
        match next.phase() {
            Phase::Bobail => turns.push(WholeTurn { first_move, end: next }),
            Phase::Pawn => {
                turns.extend(
                    turns_from(&next).into_iter().map(|rest| WholeTurn { first_move, ..rest }),
                );
            }
        }
    }
    turns
}
