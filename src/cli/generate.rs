//! `tournoi generate`.

use std::path::PathBuf;

use anyhow::Result;

use super::load::Games;
use super::progress::Progress;
use super::terminal::note;
use crate::ops::{Generate, Generated};
use crate::util::text::count;

/// Write training data from a config's games
#[derive(clap::Args)]
#[command(after_help = "CONFIG may also be a game, for 2,000 games between random players:\n  \
                        tournoi generate three-pebbles:players=5,pebbles=2 --out data.csv")]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// The CSV file to write
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    /// Label rows with this agent's moves, instead of with hindsight
    #[arg(long, value_name = "NAME")]
    teacher: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let progress = Progress::default();
        let tournament = self.games.load(None, &progress)?;
        let mut generate = Generate::new(&tournament, &self.out);
        if let Some(name) = &self.teacher {
            generate = generate.teacher(name);
        }
        let Generated { rows, games, .. } = generate.execute(&progress)?;
        note(&format!(
            "Wrote {} from {} to {}.",
            count(rows, "row"),
            count(games, "game"),
            self.out.display()
        ));
        Ok(())
    }
}
