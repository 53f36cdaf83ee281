//! Shows a game as it is played.

use std::time::Duration;

use super::terminal::{BOLD, Terminal};
use crate::core::agent::Fault;
use crate::play::record::{GameId, Record};
use crate::play::replay::{Replay, seat_names};
use crate::setup::tournament::Tournament;
use crate::util::parallel::lock;
use crate::util::text::printable;

/// Plays one game on the terminal, pausing for `delay` wherever there is something new to see.
pub fn watch(
    tournament: &Tournament,
    id: GameId,
    terminal: &Terminal,
    delay: Duration,
) -> Result<Record, Fault> {
    let fixture = tournament.schedule.fixture(id);
    let names = seat_names(&fixture.names(&tournament.plan.agents));
    let is_person = |seat: usize| tournament.people[fixture.seats[seat]];
    let people = (0..names.len()).filter(|&seat| is_person(seat)).count();
    *lock(&terminal.table) = (names.clone(), people > 1);

    let game = &tournament.rules_of(id).game;
    let mut replay = Replay::new(game, &fixture, names.iter().map(String::as_str).collect());
    let draw = |replay: &Replay| {
        // A person sees the board before each of their moves; agents show theirs turn by turn.
        let due = replay.mover().is_none_or(is_person) || !replay.is_mid_turn();
        let Some(board) = replay.draw().filter(|_| due) else { return Ok(()) };
        terminal.show(format!("\n{board}"))?;
        if replay.mover().is_some_and(|seat| !is_person(seat)) {
            std::thread::sleep(delay);
        }
        Ok(())
    };
    draw(&replay)?;
    let record = tournament.play(
        id,
        Some(&mut |mv| {
            terminal.show(replay.tell(mv))?;
            draw(&replay)
        }),
    )?;
    terminal.show(format!("\n{BOLD}{}{BOLD:#}\n", printable(&record.verdict(&replay.names))))?;
    Ok(record)
}
