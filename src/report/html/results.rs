//! Turns a summary into the data that `results.html` shows.

use itertools::Itertools;
use serde_json::{Value, json};

use super::heat::HeatScale;
use super::{GameSampler, chart, sweep};
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::play::plan::{Plan, Point};
use crate::report::sentences;
use crate::setup::rules::Rules;
use crate::stats::{PointSummary, Summary, Verdict, label};

/// The number of points that get their own section. Later points of a sweep appear only in its
/// charts.
const MAX_DETAILED_POINTS: usize = 100;
pub(super) const MAX_MATRIX: usize = 40;

/// Returns the data for `results.html`. Without a sampler there is no chart of the games' lengths.
pub(crate) fn results(plan: &Plan, summary: &Summary, sampler: Option<&GameSampler>) -> Value {
    let section = |(index, (point, results))| {
        section(point, results, sampler.map(|sampler| sampler.histogram(index)).unwrap_or_default())
    };
    let detailed = plan.points.iter().zip(&summary.points).take(MAX_DETAILED_POINTS).enumerate();
    json!({
        "headline": headline(plan, summary),
        "warnings": summary.warnings,
        "sprt": sprt(plan, summary),
        "sweep": sweep::charts(plan, summary),
        "unit": plan.points.iter().take(MAX_DETAILED_POINTS).map(length_unit).unique().join(" or "),
        "points": detailed.map(section).collect_vec(),
        "points_left_out": summary.points.len().saturating_sub(MAX_DETAILED_POINTS),
        "max_matrix": MAX_MATRIX,
    })
}

/// A class's ranking is shown to its students, who could use the seed in a resubmission.
pub(super) fn headline(plan: &Plan, summary: &Summary) -> String {
    sentences::headline(summary, plan.hand_ins.is_empty())
}

fn section(point: &Point, results: &PointSummary, lengths: Vec<(String, u64)>) -> Value {
    let bounds = results.standings.iter().flat_map(|agent| [agent.elo_low, agent.elo_high]);
    let reach = bounds.map(f64::abs).fold(1.0, f64::max);
    let step = if reach < 100.0 { 10.0 } else { 50.0 };
    let range = results.payoff_range;
    let ranked = results.standings.iter().filter(|agent| agent.games > 0 && !agent.retired);
    let scores = ranked.flat_map(|agent| [agent.score_low, agent.score_high]);
    let even = if range.is_shares() { Some(0.5) } else { range.fair_share(point.players) };
    let beside_each = results.head_to_head.iter().flatten().flatten().copied();
    json!({
        "title": label(&results.params),
        "decimals": range.decimals(),
        "is_rated": results.is_rated(),
        "score_bounds": scores.minmax().into_option(),
        "heat": HeatScale::new(range, even, beside_each),
        "curves": chart::curves(&results.standings, range),
        "elo_reach": (reach / step).ceil() * step,
        "gaps": sentences::gaps(results).collect_vec(),
        "seat_rates": results.seat_rates.iter().map(|rate| [rate.low, rate.mean, rate.high]).collect_vec(),
        "commonest_length": lengths.iter().map(|(_, games)| *games).max(),
        "lengths": lengths,
        "unit": length_unit(point),
        "results": results,
    })
}

fn length_unit(point: &Point) -> &'static str {
    const UNKNOWN: &str = "the game's own unit";
    let Ok(rules) = Rules::stored(point) else { return UNKNOWN };
    let game = rules.game();
    let counts_moves = game.length(&game.start(&mut Rng::new(0))).is_none();
    game.presentation().length_unit().unwrap_or(if counts_moves { "moves" } else { UNKNOWN })
}

fn sprt(plan: &Plan, summary: &Summary) -> Option<Value> {
    let test = summary.sprt.as_ref()?;
    Some(json!({
        "verdict": sentences::sprt(summary)?.lines().next()?,
        "is_decided": test.verdict != Verdict::Undecided,
        "agents": plan.agents,
        "games": summary.points[0].games,
        "cap": plan.settings.games,
        "place": ((test.llr - test.lower) / (test.upper - test.lower)).clamp(0.0, 1.0),
        "test": test,
    }))
}
