//! Charts across a sweep: lines for one key, heat maps for more.

use anyhow::Result;
use itertools::Itertools;
use plotters::prelude::*;
use serde_json::{Value, json};

use crate::play::plan::{Plan, show_value};
use crate::stats::{Standing, Summary, label};

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];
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
    let legend = plan
        .agents
        .iter()
        .zip(COLOURS)
        .map(|(name, RGBColor(r, g, b))| (name, format!("rgb({r},{g},{b})")));
    let lengths = summary
        .points
        .iter()
        .filter(|point| point.games > 0)
        .take(MAX_LENGTH_BARS)
        .map(|point| (label(&point.params), point.mean_length));
    let has_scores = agents.iter().flatten().any(|agent| agent.games > 0);
    let lines =
        if outer.is_empty() && has_scores { Some(lines(key, &columns, &agents)?) } else { None };
    Ok(Some(json!({
        "key": key,
        "outer": outer.iter().map(|(key, _)| key).join(", "),
        "lines": lines,
        "legend": legend.collect_vec(),
        "heat_maps": agents.iter().filter(|_| !outer.is_empty()).map(heat_map).collect_vec(),
        "agents_left_out": plan.agents.len() - agents.len(),
        "columns": columns,
        "lengths": lengths.collect_vec(),
        "longest": summary.points.iter().map(|point| point.mean_length).fold(1.0, f64::max),
    })))
}

/// Each agent's score with its interval, as SVG. plotters escapes the text.
fn lines(key: &str, values: &[String], agents: &[Vec<&Standing>]) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (520, 340)).into_drawing_area();
    let all = || agents.iter().flatten();
    let low = all().map(|agent| agent.score_low).fold(1.0, f64::min);
    let high = all().map(|agent| agent.score_high).fold(0.0, f64::max);
    let mut chart = ChartBuilder::on(&area)
        .margin(10)
        .x_label_area_size(48)
        .y_label_area_size(64)
        .build_cartesian_2d(
            -0.5..values.len() as f64 - 0.5,
            (low - 0.02).max(0.0)..(high + 0.02).min(1.0),
        )?;
    let value_at = |x: &f64| {
        values
            .get(x.round() as usize)
            .filter(|_| (x - x.round()).abs() < 1e-6)
            .cloned()
            .unwrap_or_default()
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 18))
        .x_labels(values.len().clamp(3, 10))
        .x_label_formatter(&value_at)
        .x_desc(key)
        .y_labels(6)
        .y_label_formatter(&|score| format!("{}%", (1000.0 * score).round() / 10.0))
        .draw()?;
    for (scores, colour) in agents.iter().zip(COLOURS) {
        let placed = || {
            scores
                .iter()
                .enumerate()
                .filter(|(_, agent)| agent.games > 0)
                .map(|(x, agent)| (x as f64, agent))
        };
        chart.draw_series(LineSeries::new(
            placed().map(|(x, agent)| (x, agent.score)),
            colour.stroke_width(2),
        ))?;
        let bar = |(x, agent): (f64, &&Standing)| {
            ErrorBar::new_vertical(
                x,
                agent.score_low,
                agent.score,
                agent.score_high,
                colour.filled(),
                7,
            )
        };
        chart.draw_series(placed().map(bar))?;
    }
    drop((chart, area));
    Ok(svg)
}
