//! `tournoi replay`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::coach::blunder;
use super::terminal::{BOLD, Terminal, is_interactive, note, print};
use crate::games::Bobail;
use crate::games::bobail::solver::Table;
use crate::play::record::Record;
use crate::play::replay::{Replay, seat_names};
use crate::play::schedule::{Schedule, Shard};
use crate::runs::{Manifest, Reader};
use crate::setup::registry;
use crate::spec::console::Console;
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
        let manifest = Manifest::read(&self.folder)?;
        let (plan, schedule) = (&manifest.plan, manifest.schedule());
        let record = self.find(&manifest, &schedule)?;
        let game =
            registry::stored_game(&plan.points[schedule.tables[record.fixture.id.table].point])?;
        let names = seat_names(&record.fixture.names(&plan.agents));
        let mut replay =
            Replay::new(&game, &record.fixture, names.iter().map(String::as_str).collect());
        let table = game
            .downcast::<Bobail>()
            .map(|game| Table::if_solved(game.first_state().position()))
            .transpose()?;
        let table = table.and_then(|table| {
            table
                .map_err(|command| note(&format!("To have blunders marked, first run {command}.")))
                .ok()
        });
        let broken = || format!("game {} does not follow the rules", self.number);

        print(format!("{BOLD}Game {}: {}{BOLD:#}", self.number, names.join(" v ")))?;
        replay.draw().map(print).transpose()?;
        let mut steps = !self.all && is_interactive();
        for (text, number) in record.moves.iter().zip(1..) {
            let mv =
                replay.read(text).with_context(|| format!("move {number}")).with_context(broken)?;
            let opening = if number <= record.fixture.opening_moves { " (opening)" } else { "" };
            let mark = table
                .as_ref()
                .map(|table| blunder(table, &replay.state, mv))
                .transpose()?
                .flatten();
            print(format!("{number}.{opening} {}", replay.tell(mv)))?;
            mark.map(|mark| print(format!("   {BOLD}{mark}{BOLD:#}"))).transpose()?;
            if let Some(board) = replay.draw().filter(|_| !replay.is_mid_turn()) {
                print(format!("\n{board}"))?;
                if steps && replay.mover().is_some() {
                    let answer =
                        Terminal::default().ask("Enter to go on, `a` for all the rest: ", false);
                    steps = answer.is_some_and(|answer| answer.trim().is_empty());
                }
            }
        }
        replay.verify(&record).with_context(broken)?;
        print(format!("\n{BOLD}{}{BOLD:#}", printable(&record.verdict(&replay.names))))?;
        Ok(print(format!(
            "Verified: {} and the result follow the rules.",
            count(record.moves.len() as u64, "move")
        ))?)
    }

    fn find(&self, manifest: &Manifest, schedule: &Schedule) -> Result<Record> {
        let (number, folder) = (self.number, self.folder.display());
        if !(1..=schedule.len()).contains(&number) {
            bail!("there is no game {number}: the run has games 1 to {}", schedule.len());
        }
        let mut reader = Reader::open(&self.folder)?;
        for id in schedule.games() {
            let shard = Shard::of(id, manifest.shard.count);
            if shard == manifest.shard && !reader.advance()? {
                break;
            }
            if id.number == number && shard != manifest.shard {
                bail!(
                    "game {number} is in shard {shard}, and {folder} is shard {}",
                    manifest.shard
                );
            } else if id.number == number {
                return reader.record(id, &manifest.plan, schedule, true);
            }
        }
        bail!("game {number} has not been played in {folder}")
    }
}
