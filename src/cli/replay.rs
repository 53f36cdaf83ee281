//! `tournoi replay`.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::progress::Progress;
use super::terminal::{BOLD, Terminal, is_interactive, note, print};
use crate::core::agent::Fault;
use crate::core::game::Game;
use crate::ops::{Replay, Scene};
use crate::play::plan::show_spec;
use crate::runs::StoredRun;
use crate::setup::rules::Rules;
use crate::spec::Console;
use crate::util::text::{command_line, count, printable};

/// Step through a stored game, and verify it against the rules
#[derive(clap::Args)]
pub struct Args {
    /// A folder written by `run --out`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's number, from 1
    #[arg(value_name = "GAME_NUMBER")]
    number: u64,
    /// Print the whole game at once, even on a terminal
    #[arg(long)]
    all: bool,
    /// Mark the mistakes and name the better moves, by search if the game is not solved
    #[arg(long)]
    review: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let run = StoredRun::open(&self.folder)?;
        let mut pager = Pager { pauses: !self.all && is_interactive(), ..Pager::default() };
        let mut replay = Replay::new(&run, self.number).on_scene(|scene| pager.show(scene));
        if self.review {
            replay = replay.review();
        }
        let record = replay.verify(&Progress::default())?;
        let point = &run.plan().points[run.schedule.point_of(record.fixture.id)];
        let game = show_spec(&point.game);
        if pager.has_positions {
            note(&format!(
                "To study a position: {} 'POSITION'",
                command_line(["tournoi", "analyze", &game])
            ));
        } else if Rules::stored(point)?.game.perfect_information() {
            let moves = format!("--moves={}", record.moves.iter().join(","));
            let command = command_line(["tournoi", "analyze", &game, &moves]);
            note(&format!("To study a position, cut the moves short in: {command}"));
        }
        let moves = record.moves.len();
        Ok(print(format!(
            "Verified: {} and the result follow the rules.",
            count(moves as u64, "move")
        ))?)
    }
}

#[derive(Default)]
struct Pager {
    pauses: bool,
    has_moved: bool,
    is_at_a_board: bool,
    has_positions: bool,
}

impl Pager {
    fn show(&mut self, scene: Scene) -> Result<(), Fault> {
        match scene {
            Scene::Start { number, names, .. } => {
                print(format!("{BOLD}Game {number}: {}{BOLD:#}", names.join(" v ")))?
            }
            Scene::Board { drawing, .. } if !self.has_moved => print(drawing)?,
            Scene::Board { drawing, mover } => {
                print(format!("\n{drawing}"))?;
                self.is_at_a_board = mover.is_some();
            }
            Scene::Position { text } => {
                self.has_positions = true;
                print(format!("Position: {}", printable(&text)))?;
            }
            Scene::Undo { .. } => {}
            Scene::Review { text } => print(text)?,
            Scene::Move { number, is_opening, story, blunder } => {
                if std::mem::take(&mut self.is_at_a_board) && self.pauses {
                    let answer =
                        Terminal::default().ask("Enter to go on, `a` for all the rest: ", false);
                    self.pauses = answer.is_some_and(|answer| answer.trim().is_empty());
                }
                self.has_moved = true;
                let opening = if is_opening { " (opening)" } else { "" };
                print(format!("{number}.{opening} {story}"))?;
                if let Some(blunder) = blunder {
                    print(format!("   {BOLD}?? {blunder}{BOLD:#}"))?;
                }
            }
            Scene::End { verdict } => print(format!("\n{BOLD}{}{BOLD:#}", printable(&verdict)))?,
        }
        Ok(())
    }
}
