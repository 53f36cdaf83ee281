//! `tournoi replay`.

use std::path::PathBuf;

use anyhow::Result;

use super::progress::Progress;
use super::terminal::{BOLD, Terminal, is_interactive, print};
use crate::core::agent::Fault;
use crate::ops::{Replay, Scene};
use crate::runs::StoredRun;
use crate::spec::Console;
use crate::util::text::{count, printable};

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
}

impl Args {
    pub fn run(self) -> Result<()> {
        let run = StoredRun::open(&self.folder)?;
        let mut pager = Pager { pauses: !self.all && is_interactive(), has_moved: false };
        let replay = Replay::new(&run, self.number).on_scene(|scene| pager.show(scene));
        let moves = replay.verify(&Progress::default())?.moves.len();
        Ok(print(format!(
            "Verified: {} and the result follow the rules.",
            count(moves as u64, "move")
        ))?)
    }
}

struct Pager {
    pauses: bool,
    has_moved: bool,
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
                if self.pauses && mover.is_some() {
                    let answer =
                        Terminal::default().ask("Enter to go on, `a` for all the rest: ", false);
                    self.pauses = answer.is_some_and(|answer| answer.trim().is_empty());
                }
            }
            Scene::Move { number, is_opening, story, blunder } => {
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
