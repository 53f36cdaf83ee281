//! `tournoi replay`.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::load::GameFile;
use super::progress::Progress;
use super::terminal::{BOLD, Terminal, is_interactive, note, print, print_json, warn};
use crate::core::agent::Fault;
use crate::core::game::Game;
use crate::ops::{Replay, Scene};
use crate::play::plan::show_spec;
use crate::play::record::Record;
use crate::play::replay::seat_names;
use crate::runs::StoredRun;
use crate::setup::rules::Rules;
use crate::spec::Console;
use crate::util::error::ErrorKind;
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
    /// Also show the moves that were secret
    #[arg(long)]
    secrets: bool,
    #[command(flatten)]
    game: GameFile,
    /// Print the game as JSON, or with --review the verdict on each move
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let run = StoredRun::open(&self.folder)?;
        self.game.load_for(&run)?;
        if self.json {
            let (replay, progress) = (Replay::new(&run, self.number), Progress::default());
            return if self.review {
                print_json(&replay.judge(&progress)?)
            } else {
                print_json(&replay.execute(&progress)?)
            };
        }
        let record = run.record(self.number, &Progress::default())?;
        let point = &run.plan().points[run.schedule.point_of(record.fixture.id)];
        let rules = match Rules::stored(point) {
            Err(why) if why.kind() == ErrorKind::Unsupported && !self.review => {
                warn(&format!("the game is not verified: {why}"));
                return print_unverified(&record, run.agents());
            }
            built => built?,
        };
        let mut pager = Pager {
            pauses: !self.all && is_interactive(),
            moves: record.moves.iter().filter(|_| self.secrets).map(printable).collect(),
            ..Pager::default()
        };
        let mut replay = Replay::new(&run, self.number).on_scene(|scene| pager.show(scene));
        if self.review {
            replay = replay.review();
        }
        replay.verify(&Progress::default())?;
        let game = show_spec(&point.game);
        if pager.has_positions {
            note(&format!(
                "To study a position: {} 'POSITION'",
                command_line(["tournoi", "analyze", &game])
            ));
        } else if rules.game.perfect_information() {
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

/// Shows what the folder itself says of a game.
fn print_unverified(record: &Record, agents: &[String]) -> Result<()> {
    let names = seat_names(&record.fixture.names(agents));
    print(format!("{BOLD}Game {}: {}{BOLD:#}", record.fixture.id.number, names.join(" v ")))?;
    for (mv, number) in record.moves.iter().zip(1..) {
        print(format!("{number}. {}", printable(mv)))?;
    }
    let verdict = record.verdict(&names.iter().map(String::as_str).collect_vec());
    Ok(print(format!("\n{BOLD}{}{BOLD:#}", printable(&verdict)))?)
}

#[derive(Default)]
struct Pager {
    /// Every move, if the secret ones are to be shown too.
    moves: Vec<String>,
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
                let mv = self.moves.get(number as usize - 1).map(|mv| format!(" [{mv}]"));
                print(format!("{number}.{opening} {story}{}", mv.unwrap_or_default()))?;
                if let Some(blunder) = blunder {
                    print(format!("   {BOLD}?? {blunder}{BOLD:#}"))?;
                }
            }
            Scene::End { verdict } => print(format!("\n{BOLD}{}{BOLD:#}", printable(&verdict)))?,
        }
        Ok(())
    }
}
