//! `tournoi solve`.

use anyhow::Result;

use super::load::Threads;
use super::progress::Progress;
use super::terminal::{print, print_json};
use crate::ops::Solve;
use crate::setup::rules::Rules;

/// Compute a game's solution: exactly where that can be done, and otherwise by CFR
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tournoi solve three-pebbles pebbles=5\n  tournoi solve three-pebbles players=3\n  tournoi solve bobail\n  tournoi solve bobail pawns=3\n\n\
                        A large solution is kept in TOURNOI_DATA, or else in your data folder."
)]
pub struct Args {
    /// The game, or the Python file that has it
    game: String,
    /// The game's keys
    #[arg(value_name = "KEY=VALUE")]
    keys: Vec<String>,
    #[command(flatten)]
    threads: Threads,
    /// Where the solution is approximate: how many times the usual budget to spend
    #[arg(long, value_name = "TIMES", default_value_t = 1.0)]
    effort: f64,
    /// Likewise: the exploitability that is good enough, in the game's units
    #[arg(long, value_name = "PAYOFF")]
    target: Option<f64>,
    /// Print the solution as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let separator = if self.game.contains(':') { ',' } else { ':' };
        let rules = Rules::parse(&format!("{}{separator}{}", self.game, self.keys.join(",")))?;
        let mut solve = self.threads.apply(Solve::new(&rules), Solve::threads).effort(self.effort);
        if let Some(target) = self.target {
            solve = solve.target(target);
        }
        let account = solve.execute(&Progress::default())?;
        if self.json {
            return print_json(&account);
        }
        Ok(print(account.text)?)
    }
}
