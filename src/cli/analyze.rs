//! `tournoi analyze`.

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Serialize;

use super::terminal::{print, print_json};
use crate::game::{Game, moves_of, perft};
use crate::games::Bobail;
use crate::games::bobail::Position;
use crate::text::excerpt;

/// Look at a position: its legal moves and move counts
#[derive(clap::Args)]
pub struct Args {
    /// The game
    #[arg(value_parser = ["bobail"])]
    game: String,
    /// Such as "11111/...../..B../...../22222 1 p", or `start`
    #[arg(default_value = "start")]
    position: String,
    /// Count the sequences of exactly N moves, a turn being two
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=12))]
    perft: Option<u8>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Findings {
    position: String,
    legal: Vec<String>,
    winner: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    perft: Option<u64>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let position: Position = match self.position.as_str() {
            "start" => Position::default(),
            text => text.parse().with_context(|| format!("position `{}`", excerpt(text)))?,
        };
        let game = Bobail::default().with_start(position);
        let state = game.first_state();
        let findings = Findings {
            position: position.to_string(),
            legal: moves_of(&game, &state).iter().map(ToString::to_string).collect(),
            winner: position.winner().map(|seat| seat + 1),
            perft: self.perft.map(|depth| perft(&game, &state, depth.into())),
        };
        if self.json {
            return print_json(&findings);
        }
        let mut lines =
            Vec::from_iter(game.presentation().draw(&state, &[], &["player 1", "player 2"]));
        lines.push(match findings.winner {
            Some(seat) => format!("Player {seat} has won: {}.", game.ending(&state)),
            None => format!(
                "Player {} to move: {}",
                position.mover() + 1,
                findings.legal.iter().format(" ")
            ),
        });
        lines.extend(
            self.perft.zip(findings.perft).map(|(depth, count)| format!("perft {depth}: {count}")),
        );
        Ok(print(lines.join("\n"))?)
    }
}
