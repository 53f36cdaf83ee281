//! What the solved table has to say to a person: values, hints and blunders.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use crate::core::erased::{AnyGame, AnyMove, AnyState, AnyView};
use crate::games::Bobail;
use crate::games::bobail::solver::{Table, Value};
use crate::games::bobail::{Move, Position, State};
use crate::util::grid::grid;

/// The best value, and the moves that reach it.
fn best(table: &Table, position: &Position) -> Result<(Value, String)> {
    let moves: Vec<(Move, Value)> = table.moves(position)?;
    let best = moves.first().map_or(Value::Draw, |&(_, value)| value);
    Ok((best, moves.iter().filter(|(_, value)| *value == best).map(|(mv, _)| mv).join(" or ")))
}

/// Moves with their values, in columns.
pub fn value_grid(moves: &[(Move, Value)]) -> String {
    let rows = moves.iter().map(|(mv, value)| vec![mv.to_string(), value.to_string()]);
    grid(["move", "value"], &[0, 1], rows)
}

/// Moves with their values, as the JSON has them.
pub fn signed_values(moves: &[(Move, Value)]) -> BTreeMap<String, i32> {
    moves.iter().map(|(mv, value)| (mv.to_string(), value.signed())).collect()
}

pub fn hint(game: &AnyGame, view: &AnyView) -> String {
    if game.downcast::<Bobail>().is_none() {
        return "Only Bobail has hints.".into();
    }
    let position = view.typed::<State>().position();
    match Table::for_position(position).and_then(|table| best(&table, position)) {
        Ok((value, moves)) => format!("With best play this is {value}: play {moves}."),
        Err(why) => format!("No hint: {why:#}."),
    }
}

/// What to say of a Bobail move, if it gives the result away.
pub fn blunder(table: &Table, state: &AnyState, mv: AnyMove) -> Result<Option<String>> {
    let position = state.typed::<State>().position();
    let ((best, moves), played) =
        (best(table, position)?, table.value_of_move(position, mv.typed())?);
    Ok(played
        .gives_away(best)
        .then(|| format!("?? A blunder: this is {played}, and {moves} was {best}.")))
}
