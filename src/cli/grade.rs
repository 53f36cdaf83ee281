//! `tournoi grade`.

use anyhow::Result;

use super::load::Games;
use super::progress::Progress;
use super::terminal::{print, print_json};
use crate::ops::Grade;

/// Measure a config's agents against exact play
#[derive(clap::Args)]
#[command(
    after_help = "At a game with secrets, this is how often an opponent who knows the agent's strategy would win.\n\
                        Where nothing is hidden, the config's games are played and each agent's blunders are counted."
)]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// How often to watch each situation, where an agent cannot state its strategy
    #[arg(long, value_name = "N", default_value_t = Grade::DEFAULT_SAMPLES, value_parser = clap::value_parser!(u32).range(100..=10_000_000))]
    samples: u32,
    /// Print the grades as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let progress = Progress::default();
        let tournament = self.games.load(None, &progress)?;
        let grades = Grade::new(&tournament).samples(self.samples).execute(&progress)?;
        if self.json {
            // Through a value, the fields come in the order of their names.
            return print_json(&serde_json::to_value(grades)?);
        }
        Ok(print(grades)?)
    }
}
