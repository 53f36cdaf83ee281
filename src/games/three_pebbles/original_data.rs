//! The data sets of the Python program at github.com/HandyS11/ThreePebbles.
//!
//! A row is a round of a two-player game, with the pebbles left after it. The short layout holds
//! one hand: player 1's if they won the round, and otherwise player 2's. So only its won rounds
//! give a total.

use anyhow::Result;

use super::ThreePebbles;
use crate::core::features::Features;
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::learn::dataset::{ForeignLayout, Row, RowLabeller, RowSink, stored_rules};
use crate::util::csv_table::CsvTable;

pub(crate) const ORIGINAL_LAYOUT: ForeignLayout = ForeignLayout { columns: &COLUMNS, read };

const COLUMNS: [&str; 5] =
    ["nbCaillouxJ1", "nbCaillouxJ2", "choixJ1", "predictionJ1", "predictionJ2"];

/// Each row is checked against the row before it, so a wrong order can cause any of the errors.
const ORDER_HINT: &str =
    "In this layout the rows must be in the order played: was the file sorted or filtered?";

struct Columns {
    left: [usize; 2],
    first_hand: usize,
    second_hand: Option<usize>,
    guesses: [usize; 2],
    winner: Option<usize>,
}

/// A round whose hands are both known.
struct RecordedRound {
    pebbles: [u16; 2],
    starter: usize,
    hands: [u16; 2],
    guesses: [u16; 2],
    /// The only seat whose guess is learnt from, if the layout has only won rounds. The loser's
    /// rows would teach that the total is always the winner's guess.
    only_guesser: Option<usize>,
}

fn read(mut table: CsvTable, sink: &mut dyn RowSink) -> Result<Vec<String>> {
    let [left_1, left_2, first_hand, guess_1, guess_2] = COLUMNS.map(|name| table.column(name));
    let columns = Columns {
        left: [left_1?, left_2?],
        first_hand: first_hand?,
        second_hand: table.column("choixJ2").ok(),
        guesses: [guess_1?, guess_2?],
        winner: table.column("winnerRound").ok(),
    };
    for number in 1.. {
        if !table.advance()? {
            break;
        }
        // A round takes a pebble from one side at most.
        let start = pair(&table, columns.left)?.into_iter().max().unwrap_or(0);
        let game = ThreePebbles::new(&[start.into(); 2])
            .map_err(|why| table.error_at(columns.left[0], format!("{why}. {ORDER_HINT}")))?;
        let (mut pebbles, mut rounds) = ([start; 2], Vec::new());
        for starter in [0, 1].into_iter().cycle() {
            rounds.extend(read_round(&table, &columns, pebbles, starter)?);
            pebbles = pair(&table, columns.left)?;
            if pebbles.contains(&0) || !table.advance()? {
                break;
            }
        }
        let (rules, winner) =
            (stored_rules(&game.rules()), pebbles.iter().position(|&left| left == 0));
        for round in rounds {
            for row in round.rows(winner)? {
                sink.add(&rules, number, row)?;
            }
        }
    }
    Ok(ThreePebbles::new(&[1, 1])?.names().iter().map(ToString::to_string).collect())
}

fn pair(table: &CsvTable, columns: [usize; 2]) -> Result<[u16; 2]> {
    Ok([table.number(columns[0])?, table.number(columns[1])?])
}

fn read_round(
    table: &CsvTable,
    columns: &Columns,
    pebbles: [u16; 2],
    starter: usize,
) -> Result<Option<RecordedRound>> {
    let check = |holds: bool, column, why: &str| {
        if holds { Ok(()) } else { Err(table.error_at(column, format!("{why}. {ORDER_HINT}"))) }
    };
    let (left, guesses) = (pair(table, columns.left)?, pair(table, columns.guesses)?);
    let winner = (0..2).find(|&seat| left[seat] != pebbles[seat]);
    for seat in 0..2 {
        let follows = left[seat] == pebbles[seat] - u16::from(winner == Some(seat));
        check(follows, columns.left[seat], "this count does not follow from the row before")?;
        check(
            guesses[seat] <= pebbles[0] + pebbles[1],
            columns.guesses[seat],
            "more than the pebbles in play",
        )?;
    }
    if let Some(column) = columns.winner {
        let agrees = table.number::<usize>(column)? == winner.map_or(0, |seat| seat + 1);
        check(agrees, column, "this is not the player whose count fell")?;
    }

    const TOO_MANY: &str = "more than the player's pebbles";
    const WRONG_TOTAL: &str = "the hands cannot add up to the winning guess";
    let shown: u16 = table.number(columns.first_hand)?;
    let (holder, other_column) = match columns.second_hand {
        Some(column) => (0, column),
        None => (usize::from(winner != Some(0)), columns.first_hand),
    };
    check(shown <= pebbles[holder], columns.first_hand, TOO_MANY)?;
    let other = if let Some(column) = columns.second_hand {
        table.number(column)?
    } else {
        let Some(seat) = winner else { return Ok(None) };
        guesses[seat].wrapping_sub(shown)
    };
    check(
        other <= pebbles[1 - holder],
        other_column,
        if columns.second_hand.is_some() { TOO_MANY } else { WRONG_TOTAL },
    )?;
    check(winner.is_none_or(|seat| guesses[seat] == shown + other), other_column, WRONG_TOTAL)?;
    let hands = if holder == 0 { [shown, other] } else { [other, shown] };
    Ok(Some(RecordedRound {
        pebbles,
        starter,
        hands,
        guesses,
        only_guesser: winner.filter(|_| columns.second_hand.is_none()),
    }))
}

impl RecordedRound {
    /// Plays the round again, so that its rows are exactly those that `generate` would write.
    fn rows(&self, game_winner: Option<usize>) -> Result<Vec<Row>> {
        let game = ThreePebbles::new(&self.pebbles.map(usize::from))?.with_starter(self.starter)?;
        let (mut labeller, mut chance) = (RowLabeller::new(&game, &game), Rng::new(0));
        let mut state = game.start(&mut chance);
        for (moves, only) in [(self.hands, None), (self.guesses, self.only_guesser)] {
            for seat in [self.starter, 1 - self.starter] {
                if only.is_none_or(|only| only == seat) {
                    labeller.add_by_hindsight(&state, seat, moves[seat]);
                }
                game.play(&mut state, moves[seat], &mut chance);
            }
        }
        Ok(labeller.take_rows(game_winner).collect())
    }
}
