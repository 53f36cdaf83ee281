//! The result of a tuning, and its text.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use crate::play::plan::show_value;
use crate::runs::{Confirmation, TuningState};
use crate::setup::config::{TuneRange, TuneTable, set_key};
use crate::setup::registry::to_json;
use crate::stats::gain::gain;
use crate::util::grid::grid;
use crate::util::text::{count, percent, printable};

const FORMAT: u32 = 1;

/// The best values that a tuning found, and what they gained in games that the search never saw.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    format: u32,
    /// The seed that repeats the tuning.
    pub seed: u64,
    /// The tuned agent's name.
    pub agent: String,
    /// The value of each key, named as in `[tune]`.
    pub best: BTreeMap<String, Value>,
    /// The config's own values. A value that is not set is `null`.
    pub own: BTreeMap<String, Value>,
    /// The Elo gain of the best values over the config's own.
    pub elo: f64,
    /// The lower end of the gain's 95% confidence interval.
    pub elo_low: f64,
    /// The upper end of the gain's 95% confidence interval.
    pub elo_high: f64,
    /// Whether the whole confidence interval is above 0.
    pub gained: bool,
    /// The agent's share of the payoffs with the best values.
    pub score: f64,
    /// The agent's share of the payoffs with the config's own values.
    pub own_score: f64,
    /// The number of games in the search.
    pub search_games: u64,
    /// The number of games in which the gain is measured.
    pub confirmation_games: u64,
    /// The number of games that the agent forfeited, in the search and in the confirmation.
    pub forfeits: u64,
    /// For each key, the lowest and the highest value at which the agent forfeited in the search.
    pub forfeited_between: BTreeMap<String, [Value; 2]>,
    /// The best values as lines for the agent's table.
    pub toml: String,
    /// Reasons to trust the figures less, each as a sentence.
    pub warnings: Vec<String>,
    #[serde(skip)]
    ranges: Vec<TuneRange>,
}

impl Tuning {
    pub(super) fn new(
        tuning_state: &TuningState,
        TuneTable { agent, ranges, .. }: &TuneTable,
        best: &[toml::Value],
    ) -> Self {
        let TuningState { plan, confirmation, .. } = tuning_state;
        let pairs = &confirmation.pairs;
        let spec = &plan.points[0].agents[*agent].spec;
        let names = || ranges.iter().map(|range| range.name.clone());
        let gain = gain(pairs, confirmation.block_games);
        let mut tuning = Self {
            format: FORMAT,
            seed: plan.seed,
            agent: plan.agents[*agent].clone(),
            best: names().zip(best.iter().map(to_json)).collect(),
            own: names().zip(ranges.iter().map(|range| range.value_in(spec).clone())).collect(),
            elo: gain.mean,
            elo_low: gain.low,
            elo_high: gain.high,
            gained: gain.low > 0.0,
            score: pairs.iter().map(|pair| pair.tuned).sum::<f64>() / pairs.len() as f64,
            own_score: pairs.iter().map(|pair| pair.own).sum::<f64>() / pairs.len() as f64,
            search_games: tuning_state.searched_games(),
            confirmation_games: confirmation.games(),
            forfeits: tuning_state
                .forfeits
                .by_trial
                .values()
                .sum::<u64>()
                .saturating_add(confirmation.forfeits)
                .saturating_add(confirmation.own_forfeits),
            forfeited_between: forfeited_between(tuning_state, ranges),
            toml: lines_to_paste(spec, ranges, best),
            warnings: Vec::new(),
            ranges: ranges.clone(),
        };
        tuning.warnings = tuning.forfeit_warnings(tuning_state);
        tuning.warnings.extend(tuning.find_warnings(confirmation));
        tuning
    }

    fn forfeit_warnings(&self, TuningState { forfeits, .. }: &TuningState) -> Vec<String> {
        let mut warnings = Vec::new();
        if let in_search @ 1.. = forfeits.by_trial.values().sum() {
            let span = |(key, [low, high]): (&String, &[Value; 2])| {
                format!("`{key}` from {low} to {high}")
            };
            warnings.push(format!(
                "in the search the agent forfeited {}, with {}",
                count(in_search, "game"),
                self.forfeited_between.iter().map(span).join(" and ")
            ));
        }
        for (name, &games) in &forfeits.by_rival {
            warnings.push(format!("its rival `{name}` forfeited {}", count(games, "game")));
        }
        warnings
    }

    fn find_warnings(&self, confirmation: &Confirmation) -> Vec<String> {
        let mut warnings = Vec::new();
        for (forfeits, whose) in
            [(confirmation.forfeits, "the best"), (confirmation.own_forfeits, "the config's own")]
        {
            if forfeits > 0 {
                warnings.push(format!(
                    "with {whose} values the agent forfeited {}",
                    count(forfeits, "game")
                ));
            }
        }
        if confirmation.is_repetitive {
            warnings.push(
                "the games mostly repeat each other, so the gain holds only for those few; \
                 set `match.opening_moves`"
                    .into(),
            );
        }
        if self.score.min(self.own_score) > 0.97 || self.score.max(self.own_score) < 0.03 {
            warnings.push(
                "nearly all games go one way, whatever the values; choose closer rivals".into(),
            );
        }
        for range in
            self.ranges.iter().filter(|range| range.is_whole && range.max - range.min < 2.0)
        {
            warnings.push(format!(
                "only two values of `{}` were tried; for fractions, write `min = {:.1}`",
                range.key, range.min
            ));
        }
        warnings
    }

    fn verdict(&self) -> String {
        let figures = format!(
            "{:+.0} Elo (95%: {:+.0} to {:+.0}), with a score of {} against {}",
            self.elo,
            self.elo_low,
            self.elo_high,
            percent(self.score),
            percent(self.own_score)
        );
        if self.gained {
            format!(
                "The best values gain {figures}.\nPut them in the table of {}:\n\n{}",
                self.agent, self.toml
            )
        } else if self.best == self.own {
            "Nothing was gained: the best values found are the config's own.".into()
        } else if self.elo_high < 0.0 {
            format!(
                "Nothing was gained: the values found are worse than the config's own.\nThey make {figures}. Keep your own."
            )
        } else {
            format!(
                "Nothing was gained that these games can show.\nThe values found make {figures}.\n\
                 Keep your own, or raise `tune.games`. To try them anyway:\n\n{}",
                self.toml
            )
        }
    }
}

fn forfeited_between(state: &TuningState, ranges: &[TuneRange]) -> BTreeMap<String, [Value; 2]> {
    let span = |(index, range): (usize, &TuneRange)| {
        let places = state.forfeits.by_trial.keys().map(|&trial| state.trials[trial].place[index]);
        let (low, high) = places.minmax().into_option()?;
        Some((range.name.clone(), [low, high].map(|place| to_json(&range.value_at(place)))))
    };
    ranges.iter().enumerate().filter_map(span).collect()
}

/// Writes the best values as TOML. An inner table is written whole, because TOML does not allow
/// adding to an inline table.
fn lines_to_paste(spec: &Value, ranges: &[TuneRange], best: &[toml::Value]) -> String {
    let mut table = toml::Table::new();
    for (range, value) in ranges.iter().zip(best) {
        if let Some((outer, _)) = range.key.split_once('.')
            && let Ok(inner) = toml::Table::try_from(&spec[outer])
        {
            table.entry(outer).or_insert(inner.into());
        }
        set_key(&mut table, &range.key, value.clone());
    }
    table.iter().map(|(key, value)| format!("{key} = {value}")).join("\n")
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let headline = format!(
            "Tuned {} in {}, and confirmed in {}, seed {}",
            self.agent,
            count(self.search_games, "game"),
            count(self.confirmation_games, "fresh one"),
            self.seed
        );
        let row = |range: &TuneRange| {
            let own = &self.own[&range.name];
            vec![
                range.key.clone(),
                format!(
                    "{} to {}{}",
                    range.min,
                    range.max,
                    if range.is_whole { ", whole numbers" } else { "" }
                ),
                if own.is_null() { "unset".into() } else { show_value(own) },
                show_value(&self.best[&range.name]),
            ]
        };
        let table = grid(["key", "range", "own", "best"], &[0, 1], self.ranges.iter().map(row));
        write!(f, "{}\n\n{table}\n\n{}", printable(&headline), printable(&self.verdict()))
    }
}
