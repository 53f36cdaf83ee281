//! `tournoi analyze`.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Serialize;

use super::coach::{signed_values, value_grid};
use super::terminal::{note, print, print_json};
use crate::core::agent::{Candidate, Turn};
use crate::core::game::{Game, moves_of, perft};
use crate::core::rng::Rng;
use crate::games::Bobail;
use crate::games::bobail::solver::{Table, Value};
use crate::games::bobail::{Move, Position};
use crate::play::runner::ask;
use crate::setup::config::inline;
use crate::util::grid::grid;
use crate::util::text::{count, excerpt, thousands};

/// Look at a position: its legal moves, an agent's choice and why, and exact values
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tournoi analyze bobail start --agent mcts:playouts=100000")]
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
    /// Ask an agent, written `type` or `type:key=value,key=value`
    #[arg(long)]
    agent: Option<String>,
    /// The agent's seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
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
    #[serde(flatten)]
    choice: Option<Choice>,
    /// Of the position and of each move, once there is a table.
    value: Option<i32>,
    values: Option<BTreeMap<String, i32>>,
}

#[derive(Serialize)]
struct Choice {
    #[serde(rename = "move")]
    mv: String,
    playouts: u64,
    candidates: Vec<Candidate<String>>,
    line: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let position: Position = match self.position.as_str() {
            "start" => Position::default(),
            text => text.parse().with_context(|| format!("position `{}`", excerpt(text)))?,
        };
        let game = Bobail::default().with_start(position);
        let (state, legal) = (game.first_state(), moves_of(&game, &game.first_state()));
        let choice = self
            .agent
            .as_ref()
            .map(|agent| self.consult(agent, &game, &legal))
            .transpose()?
            .flatten();
        let exact = match Table::if_solved(&position)? {
            _ if legal.is_empty() => Vec::new(),
            Ok(table) => table.moves(&position)?,
            Err(command) => {
                note(&format!("For exact values, first run {command}."));
                Vec::new()
            }
        };

        let findings = Findings {
            position: position.to_string(),
            legal: legal.iter().map(ToString::to_string).collect(),
            winner: position.winner().map(|seat| seat + 1),
            perft: self.perft.map(|depth| perft(&game, &state, depth.into())),
            choice,
            value: exact.first().map(|(_, value)| value.signed()),
            values: (!exact.is_empty()).then(|| signed_values(&exact)),
        };
        if self.json {
            return print_json(&findings);
        }
        let mut parts =
            Vec::from_iter(game.presentation().draw(&state, &[], &["player 1", "player 2"]));
        parts.push(match findings.winner {
            Some(seat) => format!("Player {seat} has won: {}.", game.ending(&state)),
            None => format!(
                "Player {} to move: {}",
                position.mover() + 1,
                findings.legal.iter().format(" ")
            ),
        });
        parts.extend(
            self.perft.zip(findings.perft).map(|(depth, count)| format!("perft {depth}: {count}")),
        );
        parts.extend(findings.choice.as_ref().map(describe_choice));
        parts.extend(describe_values(&exact));
        Ok(print(parts.join("\n\n"))?)
    }

    /// `None` if the game is over.
    fn consult(&self, agent: &str, game: &Bobail, legal: &[Move]) -> Result<Option<Choice>> {
        let (mut agent, state) = (
            inline::agents(game, &serde_json::json!({ "type": "bobail" }), agent)?(),
            game.first_state(),
        );
        let Some(seat) = game.mover(&state) else { return Ok(None) };
        let mv = ask(&mut *agent, Turn::new(game, seat, &state, legal, &mut Rng::new(self.seed)))
            .context("the agent gave no move")?;
        let (playouts, candidates, line) = agent
            .explain()
            .map(|why| why.map(|mv| mv.to_string()))
            .map_or_else(Default::default, |why| (why.playouts, why.candidates, why.line));
        Ok(Some(Choice { mv: mv.to_string(), playouts, candidates, line }))
    }
}

fn describe_choice(choice: &Choice) -> String {
    if choice.candidates.is_empty() {
        return format!("The agent plays {}.", choice.mv);
    }
    let row = |candidate: &Candidate<String>| {
        let proven = if candidate.proven { "proven" } else { "" };
        vec![
            candidate.mv.clone(),
            thousands(candidate.visits),
            format!("{:.3}", candidate.value),
            proven.into(),
        ]
    };
    let table = grid(["move", "visits", "value", ""], &[0], choice.candidates.iter().map(row));
    let line = if choice.line.is_empty() {
        String::new()
    } else {
        format!("\nMain line: {}", choice.line.join(" "))
    };
    format!(
        "The agent plays {} after {}.\n{table}{line}",
        choice.mv,
        count(choice.playouts, "playout")
    )
}

fn describe_values(exact: &[(Move, Value)]) -> Option<String> {
    Some(format!("With best play this is {}.\n{}", exact.first()?.1, value_grid(exact)))
}
