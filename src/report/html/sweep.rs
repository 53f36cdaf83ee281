//! Charts across a sweep: lines for one key, heat maps for more.

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::chart::{COLOURS, legend, lines};
use crate::play::plan::{Plan, show_value};
use crate::stats::{Estimate, Standing, Summary, label};

const MAX_LENGTH_BARS: usize = 100;

pub fn charts(plan: &Plan, summary: &Summary) -> Result<Option<Value>> {
    let Some(((key, _), outer)) = plan.points[0].params.split_last() else { return Ok(None) };
    let values = |point: usize| {
        plan.points[point].params.iter().map(|(_, value)| show_value(value)).collect_vec()
    };
    let columns = (0..plan.points.len())
        .take_while(|&point| values(point)[..outer.len()] == values(0)[..outer.len()]);
    let columns = columns.filter_map(|point| values(point).pop()).collect_vec();
    let series = |name: &String| -> Vec<&Standing> {
        summary
            .points
            .iter()
            .filter_map(|point| point.standings.iter().find(|agent| agent.name == *name))
            .collect()
    };
    let agents = plan.agents.iter().take(COLOURS.len()).map(series).collect_vec();

    let heat_map = |scores: &Vec<&Standing>| {
        let row = |(index, scores): (usize, &[&Standing])| {
            json!({
                "label": values(index * columns.len())[..outer.len()].join(", "),
                "scores": scores.iter().map(|agent| agent.score).collect_vec(),
            })
        };
        json!({
            "name": scores[0].name,
            "rows": scores.chunks(columns.len()).enumerate().map(row).collect_vec(),
        })
    };
    let lengths = summary
        .points
        .iter()
        .filter(|point| point.games > 0)
        .take(MAX_LENGTH_BARS)
        .map(|point| (label(&point.params), point.mean_length));
    let has_scores = agents.iter().flatten().any(|agent| agent.games > 0);
    let score = |agent: &&Standing| {
        (agent.games > 0).then_some(Estimate {
            mean: agent.score,
            low: agent.score_low,
            high: agent.score_high,
        })
    };
    let scores = agents.iter().map(|points| points.iter().map(score).collect()).collect_vec();
    let lines =
        if outer.is_empty() && has_scores { Some(lines(key, &columns, &scores)?) } else { None };
    Ok(Some(json!({
        "key": key,
        "outer": outer.iter().map(|(key, _)| key).join(", "),
        "lines": lines,
        "legend": legend(&plan.agents),
        "heat_maps": agents.iter().filter(|_| !outer.is_empty()).map(heat_map).collect_vec(),
        "agents_left_out": plan.agents.len() - agents.len(),
        "columns": columns,
        "lengths": lengths.collect_vec(),
        "longest": summary.points.iter().map(|point| point.mean_length).fold(1.0, f64::max),
    })))
}
