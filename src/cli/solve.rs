//! `tournoi solve`.

use anyhow::Result;

use super::load::Threads;
use super::progress::Progress;
use super::terminal::{print, print_json};
use crate::ops::Solve;
use crate::setup::rules::Rules;

/// Compute a game's exact solution
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tournoi solve three-pebbles pebbles=5\n  tournoi solve bobail\n  tournoi solve bobail pawns=3\n\n\
                        A large solution is kept in TOURNOI_DATA, or else in your data folder."
)]
pub struct Args {
    /// A game that has a solver
    game: String,
    /// The game's keys
    #[arg(value_name = "KEY=VALUE")]
    keys: Vec<String>,
    #[command(flatten)]
    threads: Threads,
    /// Print the solution as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let separator = if self.game.contains(':') { ',' } else { ':' };
        let rules = Rules::parse(&format!("{}{separator}{}", self.game, self.keys.join(",")))?;
        let account =
            Solve::new(&rules).threads(self.threads.count()).execute(&Progress::default())?;
        if self.json {
            return print_json(&account);
        }
        Ok(print(account.text)?)
    }
}
