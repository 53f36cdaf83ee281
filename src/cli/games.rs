//! `tournoi games`.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::terminal::{note, print};
use crate::ops::{FoundGame, GameResult, Games};
use crate::runs::StoredRun;
use crate::util::text::{command_line, count, printable};

/// List a run's stored games, or those of one agent with one result
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tournoi games results --agent alice --result loss")]
pub struct Args {
    /// A folder written by `run --out`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Only this agent's games
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only those against this agent
    #[arg(long, value_name = "NAME")]
    opponent: Option<String>,
    /// Only those with this result for the agent. A forfeit is also a loss
    #[arg(long, value_enum, ignore_case = true)]
    result: Option<ResultName>,
    /// Only those at this point of the sweep, from 1
    #[arg(long, value_name = "N")]
    point: Option<usize>,
    /// Print each game as a line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ResultName {
    Win,
    Draw,
    Loss,
    Forfeit,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let run = StoredRun::open(&self.folder)?;
        let digits = run.schedule.len().to_string().len();
        let has_sweep = run.plan().points.len() > 1;
        let mut found = 0;
        for game in self.filter(Games::new(&run)).find()? {
            let game = game?;
            print(if self.json {
                serde_json::to_string(&game)?
            } else {
                line(&game, digits, has_sweep)
            })?;
            found += 1;
        }
        let replay = command_line(["tournoi", "replay", &self.folder.to_string_lossy()]);
        note(&match found {
            0 => "No game matches.".into(),
            _ => format!("{}. To step through one: {replay} NUMBER", count(found, "game")),
        });
        Ok(())
    }

    fn filter<'a>(&self, mut games: Games<'a>) -> Games<'a> {
        if let Some(name) = &self.agent {
            games = games.agent(name);
        }
        if let Some(name) = &self.opponent {
            games = games.opponent(name);
        }
        if let Some(point) = self.point {
            games = games.point(point.wrapping_sub(1));
        }
        match self.result {
            Some(ResultName::Win) => games.result(GameResult::Win),
            Some(ResultName::Draw) => games.result(GameResult::Draw),
            Some(ResultName::Loss) => games.result(GameResult::Loss),
            Some(ResultName::Forfeit) => games.result(GameResult::Forfeit),
            None => games,
        }
    }
}

fn line(
    FoundGame { record, result, verdict }: &FoundGame,
    digits: usize,
    has_sweep: bool,
) -> String {
    let mut cells = vec![format!("{:digits$}", record.number)];
    if has_sweep {
        cells.push(format!("point {}", record.point + 1));
    }
    cells.extend(result.map(|result| format!("{result:7}")));
    cells.extend([record.seats.join(" v "), format!("length {}", record.length), verdict.clone()]);
    printable(&cells.into_iter().join("  "))
}
