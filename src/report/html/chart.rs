//! Scores with their intervals, as lines.

use anyhow::Result;
use itertools::Itertools;
use plotters::prelude::*;
use serde_json::{Value, json};

use crate::report::tables::places;
use crate::stats::{CurveStep, Estimate, Standing};

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];

/// Each name with its colour.
pub fn legend<'a>(names: impl IntoIterator<Item = &'a String>) -> Value {
    let entry = |(name, RGBColor(r, g, b))| json!([name, format!("rgb({r},{g},{b})")]);
    names.into_iter().zip(COLOURS).map(entry).collect()
}

/// The first agents' learning curves, if they play in series.
pub fn curves(standings: &[Standing]) -> Result<Option<Value>> {
    let shown = standings.iter().filter(|agent| !agent.learning_curve.is_empty());
    let shown = shown.take(COLOURS.len()).collect_vec();
    let Some(first) = shown.first() else { return Ok(None) };
    let score = |step: &CurveStep| {
        Some(Estimate { mean: step.score, low: step.score_low, high: step.score_high })
    };
    let scores =
        shown.iter().map(|agent| agent.learning_curve.iter().map(score).collect()).collect_vec();
    let steps = first.learning_curve.iter().map(places).collect_vec();
    let lines = lines("game of the series", &steps, &scores)?;
    Ok(Some(json!({ "lines": lines, "legend": legend(shown.iter().map(|agent| &agent.name)) })))
}

/// Each agent's score with its interval, as SVG. plotters escapes the text.
pub fn lines(key: &str, values: &[String], agents: &[Vec<Option<Estimate>>]) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (520, 340)).into_drawing_area();
    let all = || agents.iter().flatten().flatten();
    let low = all().map(|agent| agent.low).fold(1.0, f64::min);
    let high = all().map(|agent| agent.high).fold(0.0, f64::max);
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
        let placed =
            || scores.iter().enumerate().filter_map(|(x, &agent)| Some((x as f64, agent?)));
        chart.draw_series(LineSeries::new(
            placed().map(|(x, agent)| (x, agent.mean)),
            colour.stroke_width(2),
        ))?;
        let bar = |(x, agent): (f64, Estimate)| {
            ErrorBar::new_vertical(x, agent.low, agent.mean, agent.high, colour.filled(), 7)
        };
        chart.draw_series(placed().map(bar))?;
    }
    drop((chart, area));
    Ok(svg)
}
