//! `tournoi check`.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::load::ConfigArgs;
use super::progress::Progress;
use super::terminal::{Terminal, print, warn};
use crate::core::game::Game;
use crate::ops::{Check, Run};
use crate::util::text::{count, printable};

/// Validate a config, try out its Python game and its bots, and say how many games it would play
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    config: ConfigArgs,
    /// The trial games for each bot
    #[arg(long, value_name = "N", default_value_t = Check::USUAL_GAMES, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// Also check that it can be played in so many shards
    #[arg(long, value_name = "N")]
    shards: Option<usize>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let progress = Progress::default();
        let config = self.config.open()?;
        let tournament = config.prepare_with(Some(Arc::new(Terminal::default())), &progress)?;
        if let Some(count) = self.shards {
            Run::new(&tournament).shard(1, count).check_shard()?;
        }
        let checked = Check::new(&tournament).games(self.games).execute(&progress)?;
        if checked.game_conforms {
            print("The game passed the conformance checks.")?;
            // This shows a `view` that was forgotten or misspelt.
            if tournament.setups[0].rules.game().hides_nothing() {
                print("It has no secrets: every seat sees the whole state.")?;
            }
        }
        let mut failures = 0;
        for trial in &checked.trials {
            if trial.forfeit.is_some() {
                warn(&trial.to_string());
                failures += 1;
            } else {
                print(trial)?;
            }
        }
        ensure!(failures == 0, "{} failed a trial game", count(failures, "bot"));
        Ok(print(format!("{} is valid: {checked}.", printable(config.name())))?)
    }
}
