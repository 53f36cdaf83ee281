//! One agent's results, for its author. Nothing in them comes from another agent's output.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::elo;
use crate::runs::{AgentTimes, Incident};
use crate::stats::{Standing, label};
use crate::util::grid::grid;
use crate::util::text::{count, milliseconds, percent, printable, thousands};

/// The terminal shows this many slow moves, and the page all that are kept.
const SLOW_MOVES: usize = 5;

/// How one agent did in a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// Its name.
    pub agent: String,
    /// The game, the format, the number of games and the seed.
    #[serde(skip)]
    pub(crate) headline: String,
    /// For each point of the sweep where it has played.
    pub placings: Vec<Placing>,
    /// Its results at the tables that it shared with each other agent, the worst first.
    pub opponents: Vec<Balance>,
    /// Its results from each seat, named by its number from 1.
    pub seats: Vec<Balance>,
    /// Its forfeits by cause, the commonest first.
    pub forfeits: Vec<ForfeitGroup>,
    /// Its move times, if any were kept.
    pub times: Option<AgentTimes>,
    /// The numbers of some lost games, against different opponents where possible.
    pub losses: Vec<u64>,
    /// Reasons to trust the figures less.
    pub warnings: Vec<String>,
    /// The page that was written for its author, if any.
    #[serde(skip)]
    pub page: Option<PathBuf>,
}

/// An agent's place in one point's standings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Placing {
    /// The swept keys and their values here.
    pub params: BTreeMap<String, Value>,
    /// From 1.
    pub rank: usize,
    /// The number of agents that are ranked.
    pub out_of: usize,
    /// Its score and rating.
    #[serde(flatten)]
    pub standing: Standing,
}

/// Results at some of an agent's seats.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// What these have in common: an opponent, or a seat.
    pub name: String,
    /// The seats that won.
    pub wins: u64,
    /// The seats that shared a game which nobody won.
    pub draws: u64,
    /// The others.
    pub losses: u64,
    /// The mean payoff.
    pub score: f64,
}

/// The forfeits that have one cause.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ForfeitGroup {
    /// The cause, without whatever it quotes.
    pub cause: String,
    /// How many there were.
    pub count: u64,
    /// The numbers of the first few.
    pub games: Vec<u64>,
    /// A few whose standard error ends differently.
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
            format!(
                "Rank {rank} of {out_of}{place}: score {} ({:.1}–{}), Elo {} ±{:.0}.",
                percent(standing.score),
                100.0 * standing.score_low,
                percent(standing.score_high),
                elo(standing.elo),
                standing.elo_high - standing.elo,
            )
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
            parts.push("It has not played yet.".into());
        }
        parts.push(printable(&self.placing_sentences().join("\n")));
        parts.push(super::tables::curves(
            self.placings.iter().take(1).map(|placing| &placing.standing),
        ));
        parts.push(balances("against", &self.opponents));
        parts.push(balances("seat", &self.seats));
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

fn balances(title: &str, balances: &[Balance]) -> String {
    if balances.is_empty() {
        return String::new();
    }
    let row = |balance: &Balance| {
        let counts = [balance.games(), balance.wins, balance.draws, balance.losses].map(thousands);
        [vec![balance.name.clone()], counts.into(), vec![percent(balance.score)]].concat()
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
