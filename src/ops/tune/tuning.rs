//! The result of a tuning, and its text.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use crate::core::payoffs::PayoffRange;
use crate::play::plan::show_value;
use crate::runs::{Confirmation, TuningState};
use crate::setup::config::{TuneRange, TuneTable, set_key};
use crate::setup::registry::to_json;
use crate::stats::Estimate;
use crate::stats::gain::{PairedScores, gain, gain_in_score};
use crate::util::grid::grid;
use crate::util::text::{count, printable};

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
    /// The Elo gain of the best values over the config's own. It is NaN where payoffs are in the
    /// game's own units.
    pub elo: f64,
    /// The lower end of the gain's 95% confidence interval.
    pub elo_low: f64,
    /// The upper end of the gain's 95% confidence interval.
    pub elo_high: f64,
    /// The gain in score.
    pub gain: f64,
    /// The lower end of that gain's 95% confidence interval.
    pub gain_low: f64,
    /// The upper end of that gain's 95% confidence interval.
    pub gain_high: f64,
    /// Whether the whole confidence interval is above 0: that of the Elo, if there is one.
    pub gained: bool,
    /// The agent's share of the payoffs with the best values, or its mean payoff in the game's own
    /// units.
    pub score: f64,
    /// The same with the config's own values.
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
    #[serde(skip)]
    payoff_range: PayoffRange,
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
        let payoff_range = plan.points[0].payoff_range;
        let in_score = gain_in_score(pairs, confirmation.block_games);
        let in_elo = payoff_range.is_shares().then(|| gain(pairs, confirmation.block_games));
        let elo = in_elo.unwrap_or(Estimate::UNKNOWN);
        let mean = |score: fn(&PairedScores) -> f64| {
            payoff_range.in_units(pairs.iter().map(score).sum::<f64>() / pairs.len() as f64)
        };
        let mut tuning = Self {
            format: FORMAT,
            seed: plan.seed,
            agent: plan.agents[*agent].clone(),
            best: names().zip(best.iter().map(to_json)).collect(),
            own: names().zip(ranges.iter().map(|range| range.value_in(spec).clone())).collect(),
            elo: elo.mean,
            elo_low: elo.low,
            elo_high: elo.high,
            gain: in_score.mean * payoff_range.width(),
            gain_low: in_score.low * payoff_range.width(),
            gain_high: in_score.high * payoff_range.width(),
            gained: in_elo.unwrap_or(in_score).low > 0.0,
            score: mean(|pair| pair.tuned),
            own_score: mean(|pair| pair.own),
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
            payoff_range,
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
        let is_one_sided =
            self.score.min(self.own_score) > 0.97 || self.score.max(self.own_score) < 0.03;
        if self.payoff_range.is_shares() && is_one_sided {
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
        let range = self.payoff_range;
        let (gain, highest) = if range.is_shares() {
            let Self { elo, elo_low, elo_high, .. } = *self;
            (format!("{elo:+.0} Elo (95%: {elo_low:+.0} to {elo_high:+.0})"), elo_high)
        } else {
            let interval = range.show_interval(self.gain_low, self.gain_high);
            (format!("{} a game (95%: {interval})", range.show(self.gain)), self.gain_high)
        };
        let [score, own_score] = [self.score, self.own_score].map(|score| range.show(score));
        let figures = format!("{gain}, with a score of {score} against {own_score}");
        if self.gained {
            format!(
                "The best values gain {figures}.\nPut them in the table of {}:\n\n{}",
                self.agent, self.toml
            )
        } else if self.best == self.own {
            "Nothing was gained: the best values found are the config's own.".into()
        } else if highest < 0.0 {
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
