//! `report.html`: one page that needs no network.

mod gallery;
mod sweep;

use anyhow::Result;
use itertools::Itertools;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

pub(crate) use gallery::{Gallery, Sample};

use super::{elo, remarks};
use crate::play::plan::Plan;
use crate::stats::{PointSummary, Summary, label};
use crate::util::text::{percent, thousands, without_bidi};

/// Later points of a sweep appear in its charts only.
const MAX_DETAILED_POINTS: usize = 100;
const MAX_MATRIX: usize = 40;

pub(crate) fn page(
    plan: &Plan,
    summary: &Summary,
    gallery: &Gallery,
    sample: &Sample,
) -> Result<String> {
    let mut templates = Environment::new();
    templates.add_filter("percent", percent);
    templates.add_filter("elo", elo);
    templates.add_filter("thousands", thousands);
    templates.add_template("report.html", include_str!("report.html"))?;
    templates.add_template("report.css", include_str!("report.css"))?;
    templates.add_template("viewer.js", include_str!("viewer.js"))?;
    let detailed = summary.points.iter().take(MAX_DETAILED_POINTS).enumerate();
    let content = json!({
        "headline": remarks::headline(summary),
        "warnings": summary.warnings.iter().chain(&sample.omission).collect_vec(),
        "sprt": remarks::sprt(summary).map(|text| text.replace('`', "")),
        "sweep": sweep::charts(plan, summary)?,
        "points": detailed.map(|(index, point)| section(point, gallery.histogram(index))).collect_vec(),
        "points_left_out": summary.points.len().saturating_sub(MAX_DETAILED_POINTS),
        "games": sample.games,
        "omission": sample.omission,
    });
    Ok(without_bidi(&templates.get_template("report.html")?.render(Serde(content))?))
}

fn section(point: &PointSummary, lengths: Vec<(String, u64)>) -> Value {
    let bounds = point.standings.iter().flat_map(|agent| [agent.elo_low, agent.elo_high]);
    json!({
        "title": label(&point.params),
        "elo_reach": bounds.map(f64::abs).fold(1.0, f64::max),
        "gaps": remarks::gaps(point).collect_vec(),
        "seat_rates": point.seat_rates.iter().map(|rate| [rate.low, rate.mean, rate.high]).collect_vec(),
        "shows_matrix": (1..MAX_MATRIX).contains(&point.gaps.len()),
        "commonest_length": lengths.iter().map(|(_, games)| *games).max(),
        "lengths": lengths,
        "results": point,
    })
}
