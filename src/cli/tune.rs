//! `tournoi tune`.

use std::path::PathBuf;

use anyhow::Result;

use super::interrupt;
use super::load::TournamentArgs;
use super::progress::Progress;
use super::terminal::{note, print, print_json, warn};
use crate::ops::Tune;

/// Search for the best values of an agent's keys, and confirm them on fresh games
#[derive(clap::Args)]
#[command(after_help = r#"The config gives a budget, and a range for each key:

  [tune]
  games = 4000
  "agents.deep.exploration" = { min = 0.01, max = 50, log = true }

Example:
  tournoi tune tuning"#)]
pub struct Args {
    #[command(flatten)]
    tournament: TournamentArgs,
    /// Keep the results in this folder; running again resumes, or spends a larger budget
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let config = self.tournament.config.open()?;
        let mut tune = self.tournament.threads.apply(Tune::new(&config), Tune::threads);
        if let Some(seed) = self.tournament.seed {
            tune = tune.seed(seed);
        }
        if let Some(folder) = &self.out {
            tune = tune.folder(folder);
        }
        interrupt::defer();
        let outcome = tune.execute(&Progress::default());
        if interrupt::was_signalled() {
            note(match self.out {
                Some(_) => "\nInterrupted. Run the same command again to resume.",
                None => "\nInterrupted. With `--out DIR`, a tuning can be resumed.",
            });
        }
        let tuning = outcome?;
        tuning.warnings.iter().for_each(|warning| warn(warning));
        if self.json {
            return print_json(&tuning);
        }
        Ok(print(tuning)?)
    }
}
