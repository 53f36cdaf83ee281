//! `tournoi rate`.

use std::path::PathBuf;

use anyhow::Result;

use super::progress::Progress;
use super::terminal::{print, print_json, warn};
use crate::ops::Rate;

/// Fit one ranking to several run folders of one game, and to results in CSV files
#[derive(clap::Args)]
#[command(
    after_help = "A CSV file has a row for each seat of each game, with the columns game, agent and payoff, and\n\
                  optionally seat.\n\nExample:\n  tournoi rate runs/v1 runs/v2 club.csv --anchor random"
)]
pub struct Args {
    /// Run folders and CSV files
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// The agent whose Elo is 0 [default: the runs' `match.anchor`]
    #[arg(long, value_name = "NAME")]
    anchor: Option<String>,
    /// Print the ratings as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut rate = Rate::new(&self.sources);
        if let Some(anchor) = &self.anchor {
            rate = rate.anchor(anchor);
        }
        let ratings = rate.execute(&Progress::default())?;
        let printed = if self.json { print_json(&ratings) } else { Ok(print(&ratings)?) };
        ratings.warnings.iter().for_each(|warning| warn(warning));
        printed
    }
}
