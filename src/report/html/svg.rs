//! Draws the report's charts as SVG files, which stand alone.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::results::MAX_MATRIX;
use super::{GameSampler, PARTS, render, results, templates};
use crate::play::plan::Plan;
use crate::stats::Summary;

/// One of a report's charts.
#[derive(Clone, Debug, Serialize)]
#[doc(hidden)]
#[non_exhaustive]
pub struct Chart {
    /// A name that suits a file, such as `standings`. In a sweep it ends with the number of the
    /// point or the agent.
    pub name: String,
    /// The chart as the text of an SVG file.
    pub svg: String,
}

pub(crate) fn charts(
    plan: &Plan,
    summary: &Summary,
    sampler: Option<&GameSampler>,
) -> Result<Vec<Chart>> {
    let results = results(plan, summary, sampler);
    let sweep = &results["sweep"];
    // Each chart has a kind, perhaps a number, and the part of the results that it shows.
    let mut parts: Vec<(&str, Option<usize>, &Value)> = Vec::new();
    if !sweep["lines"].is_null() {
        parts.push(("sweep", None, &sweep["lines"]));
    }
    for (number, map) in (1..).zip(sweep["heat_maps"].as_array().into_iter().flatten()) {
        parts.push(("heat-map", Some(number), map));
    }
    for (number, point) in (1..).zip(results["points"].as_array().into_iter().flatten()) {
        let figures = &summary.points[number - 1];
        let ranked = figures.gaps.len() + 1;
        let kinds = [
            ("standings", true),
            ("head-to-head", (2..=MAX_MATRIX).contains(&ranked)),
            ("learning-curves", !point["curves"].is_null()),
            ("seats", figures.is_rated()),
            ("lengths", !point["commonest_length"].is_null()),
        ];
        let shown = kinds.into_iter().filter(|&(_, is_shown)| is_shown && figures.games > 0);
        parts.extend(shown.map(|(kind, _)| (kind, (!sweep.is_null()).then_some(number), point)));
    }
    let templates = templates(&[&PARTS])?;
    let draw = |(kind, number, data): (&str, Option<usize>, &Value)| {
        let content = json!({ "kind": kind, "data": data, "key": sweep["key"], "outer": sweep["outer"], "columns": sweep["columns"] });
        let mut svg = render(&templates, "svg.html", content)?;
        // XML has no way to write control characters.
        svg.retain(|letter| letter == '\n' || !letter.is_control());
        let name = number.map_or(kind.into(), |number| format!("{kind}-{number}"));
        Ok(Chart { name, svg: svg.trim().into() })
    };
    parts.into_iter().map(draw).collect()
}
