//! Charts across a sweep: lines for one key, heat maps for more.

use itertools::Itertools;
use serde_json::{Value, json};

use super::chart::{self, MAX_LINES, Scores};
use super::heat::HeatScale;
use crate::core::payoffs::PayoffRange;
use crate::play::plan::{Plan, Point, show_value};
use crate::report::sentences;
use crate::stats::{Estimate, PointSummary, Standing, Summary, label};

const MAX_LENGTH_BARS: usize = 100;
/// The most cells in all the heat maps, unless that leaves fewer maps than a chart has lines.
const MAX_CELLS: usize = 50_000;

pub fn charts(plan: &Plan, summary: &Summary) -> Option<Value> {
    let ((key, _), outer) = plan.points[0].params.split_last()?;
    let first_label = row_label(&plan.points[0], outer.len());
    let first_row =
        plan.points.iter().take_while(|point| row_label(point, outer.len()) == first_label);
    let columns = first_row.filter_map(|point| swept_values(point).pop()).collect_vec();
    let maps = if outer.is_empty() { 0 } else { MAX_CELLS / plan.points.len() };
    let leaders = leaders(plan, summary, maps.max(MAX_LINES));

    let range = summary.payoff_range();
    let mut heat_maps = Vec::new();
    if !outer.is_empty() {
        for scores in &leaders {
            heat_maps.push(heat_map(plan, scores, range, outer.len(), columns.len()));
        }
    }
    let played = || summary.points.iter().filter(|point| point.games > 0);
    let lengths =
        played().take(MAX_LENGTH_BARS).map(|point| (label(&point.params), point.mean_length));
    Some(json!({
        "key": key,
        "best_points": sentences::best_points(summary).collect_vec(),
        "outer": outer.iter().map(|(key, _)| key).join(", "),
        "lines": if outer.is_empty() { chart::lines(key, &columns, &leaders, range) } else { None },
        "heat_maps": heat_maps,
        "agents_left_out": plan.agents.len() - leaders.len(),
        "columns": columns,
        "lengths": lengths.collect_vec(),
        "longest": played().map(|point| point.mean_length).fold(1.0, f64::max),
    }))
}

fn swept_values(point: &Point) -> Vec<String> {
    point.params.iter().map(|(_, value)| show_value(value)).collect()
}

/// The first `outer_keys` swept keys choose a heat map's row, and the last key chooses its column.
fn row_label(point: &Point, outer_keys: usize) -> String {
    swept_values(point)[..outer_keys].join(", ")
}

fn heat_map(
    plan: &Plan,
    (name, scores): &Scores,
    range: PayoffRange,
    outer_keys: usize,
    columns: usize,
) -> Value {
    let means = scores.iter().flatten().map(|score| score.mean);
    let heat = HeatScale::new(range, range.fair_share(plan.points[0].players), means);
    let mut rows = Vec::new();
    for (points, scores) in plan.points.chunks(columns).zip(scores.chunks(columns)) {
        let mut cells = Vec::new();
        for (point, score) in points.iter().zip(scores) {
            let mean = score.map(|score| score.mean);
            let fair = range.fair_share(point.players).unwrap_or(heat.middle);
            cells.push(json!({ "score": mean, "fair": fair }));
        }
        rows.push(json!({ "label": row_label(&points[0], outer_keys), "cells": cells }));
    }
    json!({ "name": name, "rows": rows, "heat": heat })
}

fn played<'a>(point: &'a PointSummary, name: &str) -> Option<&'a Standing> {
    point.standing(name).filter(|standing| standing.games > 0)
}

/// Returns the agents with the best mean rating, or else score, and their scores at each point.
fn leaders<'a>(plan: &'a Plan, summary: &Summary, count: usize) -> Vec<Scores<'a>> {
    let is_rated = summary.points.iter().all(PointSummary::is_rated);
    let rating = |name: &String| {
        let ratings = summary
            .points
            .iter()
            .filter_map(|point| played(point, name).filter(|own| !own.retired))
            .map(|own| if is_rated { own.elo } else { own.score })
            .collect_vec();
        if ratings.is_empty() {
            f64::MIN
        } else {
            ratings.iter().sum::<f64>() / ratings.len() as f64
        }
    };
    let rated = plan.agents.iter().map(|name| (name, rating(name)));
    let scores = |name: &String| {
        let score =
            |own: &Standing| Estimate { mean: own.score, low: own.score_low, high: own.score_high };
        summary.points.iter().map(|point| played(point, name).map(score)).collect()
    };
    rated
        .sorted_by(|a, b| b.1.total_cmp(&a.1))
        .take(count)
        .map(|(name, _)| (name, scores(name)))
        .collect()
}
