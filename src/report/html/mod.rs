//! `report.html`: one page that needs no network.

mod chart;
mod gallery;
mod shown_game;
mod sweep;

use anyhow::Result;
use itertools::Itertools;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

pub(crate) use gallery::Gallery;
pub(crate) use shown_game::Sample;

use super::review::{Review, show_ms};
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
    let detailed = summary.points.iter().take(MAX_DETAILED_POINTS).enumerate();
    let content = json!({
        "title": remarks::headline(summary),
        "headline": remarks::headline(summary),
        "warnings": summary.warnings.iter().chain(&sample.omission).collect_vec(),
        "sprt": remarks::sprt(summary).map(|text| text.replace('`', "")),
        "sweep": sweep::charts(plan, summary)?,
        "points": detailed.map(|(index, point)| section(point, gallery.histogram(index))).collect::<Result<Vec<_>>>()?,
        "points_left_out": summary.points.len().saturating_sub(MAX_DETAILED_POINTS),
        "games": sample.games,
        "omission": sample.omission,
    });
    render("report.html", content)
}

/// The page for one agent's author.
pub(crate) fn review_page(review: &Review, losses: &Sample) -> Result<String> {
    let standings =
        review.placings.iter().take(1).map(|placing| placing.standing.clone()).collect_vec();
    let content = json!({
        "title": format!("feedback for {}", review.agent),
        "headline": review.headline,
        "warnings": review.warnings.iter().chain(&losses.omission).collect_vec(),
        "placings": review.placing_sentences(),
        "curve": chart::curves(&standings)?,
        "times": review.time_sentence(),
        "games": losses.games,
        "review": review,
    });
    render("review.html", content)
}

fn render(page: &str, content: Value) -> Result<String> {
    let mut templates = Environment::new();
    templates.add_filter("percent", percent);
    templates.add_filter("elo", elo);
    templates.add_filter("thousands", thousands);
    templates.add_filter("milliseconds", show_ms);
    templates.add_template("head.html", include_str!("head.html"))?;
    templates.add_template("macros.html", include_str!("macros.html"))?;
    templates.add_template("report.html", include_str!("report.html"))?;
    templates.add_template("report.css", include_str!("report.css"))?;
    templates.add_template("review.html", include_str!("review.html"))?;
    templates.add_template("viewer.html", include_str!("viewer.html"))?;
    templates.add_template("viewer.js", include_str!("viewer.js"))?;
    Ok(without_bidi(&templates.get_template(page)?.render(Serde(content))?))
}

fn section(point: &PointSummary, lengths: Vec<(String, u64)>) -> Result<Value> {
    let bounds = point.standings.iter().flat_map(|agent| [agent.elo_low, agent.elo_high]);
    Ok(json!({
        "curves": chart::curves(&point.standings)?,
        "title": label(&point.params),
        "elo_reach": bounds.map(f64::abs).fold(1.0, f64::max),
        "gaps": remarks::gaps(point).collect_vec(),
        "seat_rates": point.seat_rates.iter().map(|rate| [rate.low, rate.mean, rate.high]).collect_vec(),
        "shows_matrix": (1..MAX_MATRIX).contains(&point.gaps.len()),
        "commonest_length": lengths.iter().map(|(_, games)| *games).max(),
        "lengths": lengths,
        "results": point,
    }))
}
