//! Shows a game as it is played.

use std::time::Duration;

use super::terminal::{BOLD, Players, Terminal};
use crate::core::agent::Fault;
use crate::ops::Scene;
use crate::util::parallel::lock;
use crate::util::text::{count, printable};

/// Shows a scene, and pauses for `delay` before an agent's turn.
pub fn show(scene: Scene, terminal: &Terminal, delay: Duration) -> Result<(), Fault> {
    match scene {
        Scene::Start { names, people, .. } => *lock(&terminal.players) = Players { names, people },
        Scene::Board { drawing, mover } => {
            terminal.show(format!("\n{drawing}"))?;
            if mover.is_some_and(|seat| !lock(&terminal.players).people.contains(&seat)) {
                std::thread::sleep(delay);
            }
        }
        Scene::Move { story, .. } => terminal.show(story)?,
        Scene::Position { .. } | Scene::Review { .. } => {}
        Scene::Undo { moves: 0 } => terminal.show("There is no move that can be taken back.")?,
        Scene::Undo { moves } => terminal.show(format!("Took back {}.", count(moves, "move")))?,
        Scene::End { verdict } => {
            terminal.show(format!("\n{BOLD}{}{BOLD:#}\n", printable(&verdict)))?
        }
    }
    Ok(())
}
