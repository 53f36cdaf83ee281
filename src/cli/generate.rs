//! `tournoi generate`.

use std::path::PathBuf;

use anyhow::Result;

use super::load::TournamentArgs;
use super::progress::Progress;
use super::terminal::note;
use crate::ops::{Generate, Generated};
use crate::util::text::count;

/// Write training data from a config's games, or from a stored run's
#[derive(clap::Args)]
#[command(
    after_help = "CONFIG may also be a run folder, or a game for 2,000 games between random players:\n  \
                        tournoi generate results --teacher alice --out data.csv\n  \
                        tournoi generate three-pebbles:players=5,pebbles=2 --out data.csv"
)]
pub struct Args {
    #[command(flatten)]
    tournament: TournamentArgs,
    /// The CSV file to write
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    /// Label rows with this agent's moves, instead of with hindsight
    #[arg(long, value_name = "NAME")]
    teacher: Option<String>,
    /// Also write the game's second set of features
    #[arg(long)]
    extra_features: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let progress = Progress::default();
        match self.tournament.stored_run()? {
            Some(run) => self.write(Generate::from_run(&run, &self.out), &progress),
            None => self.write(
                Generate::new(&self.tournament.load(None, &progress)?, &self.out),
                &progress,
            ),
        }
    }

    fn write(&self, mut generate: Generate, progress: &Progress) -> Result<()> {
        if let Some(name) = &self.teacher {
            generate = generate.teacher(name);
        }
        if self.extra_features {
            generate = generate.extra_features();
        }
        let Generated { rows, games, .. } = generate.execute(progress)?;
        note(&format!(
            "Wrote {} from {} to {}.",
            count(rows, "row"),
            count(games, "game"),
            self.out.display()
        ));
        Ok(())
    }
}
