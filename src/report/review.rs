//! One agent's results, for its author. They contain nothing from another agent's output.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::elo;
use super::tables::titled_curves;
use crate::core::payoffs::PayoffRange;
use crate::runs::{AgentTimes, Incident};
use crate::stats::{Standing, label};
use crate::util::grid::grid;
use crate::util::text::{count, milliseconds, printable, thousands};

/// The terminal shows this many slow moves. The page shows all that are stored.
const SLOW_MOVES: usize = 5;

/// How one agent did in a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The agent's name.
    pub agent: String,
    /// The game, the format and the number of games.
    #[serde(skip)]
    pub(crate) headline: String,
    #[serde(skip)]
    pub(crate) payoff_range: PayoffRange,
    /// The agent's place at each point of the sweep where it has played.
    pub placings: Vec<Placing>,
    /// The agent's results at the tables that it shared with each other agent, the worst first.
    pub opponents: Vec<Balance>,
    /// The agent's results from each seat. A seat is named by its number, from 1.
    pub seats: Vec<Balance>,
    /// The agent's forfeits by cause, the most common first.
    pub forfeits: Vec<ForfeitGroup>,
    /// The agent's move times, if any were kept.
    pub times: Option<AgentTimes>,
    /// The numbers of some lost games, against different opponents where possible.
    pub losses: Vec<u64>,
    /// Reasons to trust the figures less.
    pub warnings: Vec<String>,
    /// The page that was written for the agent's author, if any.
    #[serde(skip)]
    pub page: Option<PathBuf>,
}

/// An agent's place in one point's standings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[doc(alias = "rank")]
pub struct Placing {
    /// The swept keys and their values at this point.
    pub params: BTreeMap<String, Value>,
    /// The agent's rank, from 1.
    // The JSON has this field from `standing`.
    #[serde(skip)]
    pub rank: usize,
    /// The number of agents that are ranked.
    pub out_of: usize,
    /// The agent's score and rating.
    #[serde(flatten)]
    pub standing: Standing,
}

/// An agent's wins, draws and losses against one opponent, or from one seat.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
#[doc(alias = "win-draw-loss record")]
pub struct Balance {
    /// The opponent's name, or the seat's number.
    pub name: String,
    /// The number of the agent's seats that won.
    pub wins: u64,
    /// The number of the agent's seats that got a share of a game which nobody won.
    pub draws: u64,
    /// The number of the agent's seats that neither won nor drew.
    pub losses: u64,
    /// The mean payoff.
    pub score: f64,
}

/// The forfeits that have one cause.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ForfeitGroup {
    /// The cause, without any text that it quotes.
    pub cause: String,
    /// The number of forfeits with this cause.
    pub count: u64,
    /// The numbers of the first few games with this cause.
    pub games: Vec<u64>,
    /// A few examples, each with a different last line of standard error.
    pub examples: Vec<Incident>,
}

impl Balance {
    pub(crate) fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

impl Review {
    pub(super) fn placing_sentences(&self) -> Vec<String> {
        let sentence = |Placing { params, rank, out_of, standing }: &Placing| {
            let place =
                if params.is_empty() { String::new() } else { format!(" at {}", label(params)) };
            if standing.retired {
                return format!(
                    "Rank {rank} of {out_of}{place}: retired after too many forfeits in a row."
                );
            }
            let score = self.payoff_range.show(standing.score);
            let interval = self.payoff_range.show_interval(standing.score_low, standing.score_high);
            let rating = if standing.elo.is_nan() {
                String::new()
            } else {
                format!(", Elo {} ±{:.0}", elo(standing.elo), standing.elo_high - standing.elo)
            };
            format!("Rank {rank} of {out_of}{place}: score {score} ({interval}){rating}.")
        };
        self.placings.iter().map(sentence).collect()
    }

    pub(super) fn time_sentence(&self) -> Option<String> {
        let times = self.times.as_ref()?;
        let mean = show_ms(times.total_ms / times.moves.max(1) as f64);
        let limit = times.limit_ms.map_or(String::new(), |ms| format!(", of {ms} ms allowed"));
        let startup =
            times.startup_ms.map(|ms| format!(" Starting took up to {} more.", show_ms(ms)));
        Some(format!(
            "{} took {mean} on average{limit}.{}",
            count(times.moves, "timed move"),
            startup.unwrap_or_default()
        ))
    }
}

pub(super) fn show_ms(ms: f64) -> String {
    milliseconds(Duration::try_from_secs_f64(ms / 1e3).unwrap_or_default())
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = vec![printable(&format!("{} in {}", self.agent, self.headline))];
        if self.placings.is_empty() {
            parts.push("It has no games that count yet.".into());
        }
        parts.push(printable(&self.placing_sentences().join("\n")));
        let range = self.payoff_range;
        for placing in &self.placings {
            parts.push(titled_curves(&placing.params, [&placing.standing], range));
        }
        parts.push(balances("against", &self.opponents, range));
        parts.push(balances("seat", &self.seats, range));
        parts.extend(self.forfeits.iter().map(|group| printable(&group.to_string())));
        if let Some((sentence, times)) = self.time_sentence().zip(self.times.as_ref()) {
            let slowest = times.slowest.iter().take(SLOW_MOVES);
            let rows =
                slowest.map(|mv| vec![show_ms(mv.ms), mv.game.to_string(), mv.number.to_string()]);
            parts.push(format!(
                "{sentence}\n{}",
                grid(["slowest moves", "game", "move"], &[], rows)
            ));
        }
        if !self.losses.is_empty() {
            parts.push(format!(
                "Losses to step through: games {}.",
                self.losses.iter().format(", ")
            ));
        }
        parts.retain(|part| !part.is_empty());
        f.write_str(&parts.join("\n\n"))
    }
}

fn balances(title: &str, balances: &[Balance], range: PayoffRange) -> String {
    if balances.is_empty() {
        return String::new();
    }
    let row = |balance: &Balance| {
        let counts = [balance.games(), balance.wins, balance.draws, balance.losses].map(thousands);
        [vec![balance.name.clone()], counts.into(), vec![range.show(balance.score)]].concat()
    };
    grid([title, "games", "wins", "draws", "losses", "score"], &[0], balances.iter().map(row))
}

impl fmt::Display for ForfeitGroup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let more = if self.count > self.games.len() as u64 { ", …" } else { "" };
        let games = self.games.iter().format(", ");
        write!(f, "{}: {} (games {games}{more})", count(self.count, "forfeit"), self.cause)?;
        for Incident { game, cause, view, stderr, .. } in &self.examples {
            write!(f, "\n  Game {game}: {cause}")?;
            if let Some(view) = view {
                write!(f, "\n  Its last view: {view}")?;
            }
            stderr.lines().try_for_each(|line| write!(f, "\n  | {line}"))?;
        }
        Ok(())
    }
}
