//! `tournoi analyze`.

use anyhow::Result;

use super::progress::Progress;
use super::terminal::{print, print_json};
use crate::ops::Analyze;
use crate::setup::rules::Rules;

const START: &str = "start";

/// Look at a position: its legal moves, an agent's choice and why, and exact values
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tournoi analyze bobail start --agent mcts:playouts=100000\n  \
                        tournoi analyze three-pebbles --moves 2,0 --agent mcts"
)]
pub struct Args {
    /// The game, as `type` or `type:key=value,key=value`
    game: String,
    /// In the game's notation, such as "11111/...../..B../...../22222 1 p", or `start`
    #[arg(default_value = START)]
    position: String,
    /// Play these moves first
    #[arg(long, value_name = "M,M", value_delimiter = ',')]
    moves: Vec<String>,
    /// Count the sequences of exactly N moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(Analyze::MAX_PERFT)))]
    perft: Option<u8>,
    /// Ask an agent, written `type` or `type:key=value,key=value`
    #[arg(long)]
    agent: Option<String>,
    /// The seed of the agent and of chance
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let rules = Rules::parse(&self.game)?;
        let mut analyze = Analyze::new(&rules).moves(self.moves).seed(self.seed);
        if self.position != START {
            analyze = analyze.position(&self.position);
        }
        if let Some(depth) = self.perft {
            analyze = analyze.perft(depth);
        }
        if let Some(agent) = &self.agent {
            analyze = analyze.agent(agent);
        }
        let analysis = analyze.execute(&Progress::default())?;
        if self.json {
            return print_json(&analysis);
        }
        Ok(print(analysis)?)
    }
}
