//! What a run consists of, as plain data: enough to schedule its games and to judge them.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::schedule::Samples;
use crate::core::evidence::Evidence;
use crate::core::payoffs::PayoffRange;
use crate::util::frozen_json;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan<E = Arc<Entrant>> {
    /// A run folder keeps this beside the plan.
    #[serde(skip)]
    pub edition: Edition,
    pub seed: u64,
    #[serde(rename = "match")]
    pub settings: Match,
    pub sprt: Option<Sprt>,
    /// The agents' names, in the config's order.
    pub agents: Vec<String>,
    /// The agents that `each` has entered, by their names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hand_ins: BTreeMap<String, Author>,
    pub points: Vec<Point<E>>,
    /// The tables that have been drawn, if the format is `sampled`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub samples: Samples,
    /// The lines of `match.openings`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub book: Vec<Arc<Opening>>,
    /// Whether people play for as long as they like, so that no game is ever missing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_open_ended: bool,
}

/// Who a hand-in is from, as far as `tournoi collect` has found out.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Author {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

impl Author {
    /// The id, if the name is only that of a repository, which ends with its owner's login.
    pub fn login(&self) -> Option<&str> {
        let name = self.name.as_ref()?;
        self.id.as_deref().filter(|id| name.ends_with(&format!("-{id}")))
    }
}

/// How a game begins: from a position, or with some moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Opening {
    Position(String),
    Moves(Vec<String>),
}

/// The rules of seeds, seating, forfeits and working folders. A stored run keeps those that it began
/// with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edition {
    /// An unfinished cycle starts with the order listed, and an offender's other seats share in
    /// its forfeit.
    First = 1,
    /// A name with its accents apart from their letters has other seeds than the same name composed,
    /// and every bot runs in the config's folder.
    Second = 2,
    #[default]
    Third = 3,
}

/// The `[match]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Match {
    pub format: Format,
    pub games: u64,
    pub seats: Seats,
    pub opening_moves: u32,
    pub fill: Option<String>,
    #[serde(skip_serializing_if = "is_one")]
    pub series: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openings: Option<String>,
    /// The least number of tables for each agent in a sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tables: Option<usize>,
    /// The agents that may leave out the points where they cannot play. A folder keeps instead which
    /// those are.
    #[serde(skip_serializing)]
    pub sit_out: Vec<String>,
    /// The agent whose Elo is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<String>,
}

fn is_one(number: &u64) -> bool {
    *number == 1
}

impl Default for Match {
    fn default() -> Self {
        Self {
            format: Format::RoundRobin,
            games: 100,
            seats: Seats::Rotate,
            opening_moves: 0,
            fill: None,
            series: 1,
            openings: None,
            tables: None,
            sit_out: Vec::new(),
            anchor: None,
        }
    }
}

/// Which tables a tournament has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// One game, with the agents seated as listed.
    Single,
    /// A table for each combination of agents.
    RoundRobin,
    /// Only the tables with the first agent.
    Gauntlet,
    /// A balanced sample of a round robin's tables.
    Sampled,
}

/// Whether agents change seats from game to game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Seats {
    /// Every order in turn.
    Rotate,
    /// The order listed.
    Fixed,
}

/// The `[sprt]` table: is the first agent `elo0` or `elo1` stronger than the second?
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sprt {
    /// The lead under H0, in logistic Elo.
    pub elo0: f64,
    /// The lead under H1.
    pub elo1: f64,
    /// The risk of wrongly accepting H1.
    pub alpha: f64,
    /// The risk of wrongly accepting H0.
    pub beta: f64,
}

impl Sprt {
    /// A test between two leads, with the usual risks of 5%.
    pub fn new(elo0: f64, elo1: f64) -> Self {
        Self { elo0, elo1, ..Self::default() }
    }
}

impl Default for Sprt {
    fn default() -> Self {
        Self { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05 }
    }
}

/// One combination of the swept values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point<E = Arc<Entrant>> {
    /// The swept keys with their values, in the order of the `[sweep]` table.
    pub params: Vec<(String, Value)>,
    /// The `[game]` table with its defaults filled in.
    pub game: Value,
    /// A checksum of the rules, if their code is loaded at run time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_version: Option<String>,
    pub players: usize,
    #[serde(default, skip_serializing_if = "PayoffRange::is_shares")]
    pub payoff_range: PayoffRange,
    /// The agents, in the config's order. Points share an agent that is the same at them.
    pub agents: Vec<E>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    /// The agent's table with its defaults filled in.
    pub spec: Value,
    /// The checksums of the models and scripts that the agent plays with.
    pub checksums: Vec<String>,
    /// The revision of the game's evaluation that the agent plays with.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub evaluation: u32,
    /// Whether the agent cannot play at this point, and has no tables there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sits_out: bool,
    /// Folders of formats 1 and 2 have no evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// The checksums among those that are of what Tournoi made itself, from the rules alone.
    #[serde(skip)]
    pub derived: Vec<String>,
    /// The file that each checksum is of, where that is known.
    #[serde(skip)]
    pub sources: BTreeMap<String, String>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl<E> Plan<E> {
    pub fn with_points<F>(&self, points: Vec<Point<F>>) -> Plan<F> {
        let Self { edition, seed, sprt, is_open_ended, .. } = *self;
        Plan {
            edition,
            seed,
            settings: self.settings.clone(),
            sprt,
            agents: self.agents.clone(),
            hand_ins: self.hand_ins.clone(),
            points,
            samples: self.samples.clone(),
            book: self.book.clone(),
            is_open_ended,
        }
    }
}

impl<E> Point<E> {
    pub fn with_agents<F>(&self, agents: Vec<F>) -> Point<F> {
        Point {
            params: self.params.clone(),
            game: self.game.clone(),
            game_version: self.game_version.clone(),
            players: self.players,
            payoff_range: self.payoff_range,
            agents,
        }
    }
}

impl Plan {
    /// The places of the agents that play at a point.
    pub fn playing_at(&self, point: &Point) -> Vec<usize> {
        let sitting_out: Vec<_> = point.sitting_out().collect();
        (0..self.agents.len()).filter(|agent| !sitting_out.contains(agent)).collect()
    }
}

impl Point {
    pub fn sitting_out(&self) -> impl Iterator<Item = usize> {
        self.agents.iter().positions(|agent| agent.sits_out)
    }

    /// The same text for the same swept values, in whichever order their keys come.
    pub fn identity(&self) -> String {
        let params: BTreeMap<_, _> = self.params.iter().cloned().collect();
        frozen_json::to_string(&frozen_json::sorted(&params))
    }
}

/// The agent that a key such as `agents.deep.playouts` belongs to, and the rest of that key. Both
/// may hold dots, so the longest name wins.
pub(crate) fn owner<'a>(key: &'a str, agents: &[String]) -> Option<(usize, &'a str)> {
    let after =
        |name: &String| key.strip_prefix("agents.")?.strip_prefix(name.as_str())?.strip_prefix('.');
    let owners = agents.iter().enumerate().filter_map(|(index, name)| Some((index, after(name)?)));
    owners.min_by_key(|(_, rest)| rest.len())
}

/// A value as people read it: strings lose their quotes.
pub(crate) fn show_value(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A game or agent as the command line writes it: `type:key=value,key=value`.
pub(crate) fn show_spec(spec: &Value) -> String {
    let is_set =
        |value: &Value| !value.is_null() && value.as_object().is_none_or(|table| !table.is_empty());
    let show = |value: &Value| match toml::Value::try_from(value) {
        Ok(table) if value.is_object() => table.to_string(),
        _ => show_value(value),
    };
    let keys = spec.as_object().into_iter().flatten();
    let keys = keys.filter(|(key, value)| *key != "type" && is_set(value));
    let keys: Vec<_> = keys.map(|(key, value)| format!("{key}={}", show(value))).collect();
    let colon = if keys.is_empty() { "" } else { ":" };
    format!("{}{colon}{}", show_value(&spec["type"]), keys.join(","))
}
