//! A summary as text tables.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use super::{elo, sentences};
use crate::play::plan::show_value;
use crate::stats::{CurveStep, PointSummary, Standing, Summary, label};
use crate::util::grid::grid;
use crate::util::text::{count, percent, printable, thousands};

/// With more agents than this, the matrix is too wide for a terminal.
const MAX_MATRIX: usize = 30;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = vec![printable(&sentences::headline(self))];
        match &self.points[..] {
            [point] if point.params.is_empty() => parts.extend(one_point(point)),
            _ => parts.extend(sweep(self)),
        }
        parts.extend(sentences::best_points(self).map(|text| printable(&text)));
        parts.extend(sentences::sprt(self).as_deref().map(printable));
        parts.retain(|part| !part.is_empty());
        f.write_str(&parts.join("\n\n"))
    }
}

fn has_forfeits(point: &PointSummary) -> bool {
    point.standings.iter().any(|standing| standing.forfeits > 0)
}

fn standing_header(forfeits: bool) -> impl Iterator<Item = &'static str> {
    let counts = ["agent", "games", "wins", "draws", "losses"]
        .into_iter()
        .chain(forfeits.then_some("forfeits"));
    counts.chain(["score", "95% interval", "Elo", "95%"])
}

fn standing_cells(standing: &Standing, forfeits: bool) -> Vec<String> {
    let counts = [standing.games, standing.wins, standing.draws, standing.losses];
    let counts = counts.into_iter().chain(forfeits.then_some(standing.forfeits)).map(thousands);
    let mut estimates = [
        percent(standing.score),
        format!("{:.1}–{}", 100.0 * standing.score_low, percent(standing.score_high)),
        elo(standing.elo),
        format!("±{:.0}", standing.elo_high - standing.elo),
    ];
    if standing.games == 0 {
        estimates.fill("-".into());
    } else if standing.retired {
        estimates[2..].clone_from_slice(&["retired".into(), "-".into()]);
    }
    std::iter::once(standing.name.clone()).chain(counts).chain(estimates).collect()
}

/// `place` serves for a summary that was stored without ranks.
fn rank_of(standing: &Standing, place: usize) -> String {
    if standing.games == 0 { "-".into() } else { standing.rank.unwrap_or(place).to_string() }
}

fn one_point(point: &PointSummary) -> Vec<String> {
    if point.games == 0 {
        return vec!["No game has been played.".into()];
    }
    let forfeits = has_forfeits(point);
    let ranked = point.standings.iter().zip(1..);
    let rows = ranked.map(|(standing, rank)| {
        [vec![rank_of(standing, rank)], standing_cells(standing, forfeits)].concat()
    });
    let standings = grid(std::iter::once("#").chain(standing_header(forfeits)), &[1], rows);

    let seats = (0..point.seat_wins.len()).map(|seat| seat_line(point, seat)).join("\n");
    let totals = format!(
        "Mean length {:.2}, {}. Wins by seat:\n{seats}",
        point.mean_length,
        count(point.draws, "draw")
    );
    vec![
        standings,
        printable(&sentences::gaps(point).join("\n")),
        matrix(point),
        curves(&point.standings),
        totals,
    ]
}

fn seat_line(point: &PointSummary, seat: usize) -> String {
    let wins = format!("  seat {}: {}", seat + 1, thousands(point.seat_wins[seat]));
    let Some(rate) = point.seat_rates.get(seat) else { return wins };
    format!("{wins} ({}, {:.1}–{})", percent(rate.mean), 100.0 * rate.low, percent(rate.high))
}

fn matrix(point: &PointSummary) -> String {
    let agents = point.gaps.len() + 1;
    if !(2..=MAX_MATRIX).contains(&agents) {
        return String::new();
    }
    let cell =
        |share: &Option<f64>| share.map_or("-".into(), |share| format!("{:.0}", 100.0 * share));
    let row = |((standing, shares), place): ((&Standing, &Vec<_>), usize)| {
        [rank_of(standing, place), standing.name.clone()]
            .into_iter()
            .chain(shares.iter().take(agents).map(cell))
            .collect()
    };
    let header = ["#".into(), "head to head, %".into()].into_iter().chain(
        point.standings.iter().zip(1..=agents).map(|(standing, place)| rank_of(standing, place)),
    );
    grid::<String>(
        header,
        &[1],
        point.standings.iter().zip(&point.head_to_head).zip(1..=agents).map(row),
    )
}

/// The agents' learning curves, if they play in series.
fn curves<'a>(standings: impl IntoIterator<Item = &'a Standing>) -> String {
    let standings =
        standings.into_iter().filter(|standing| !standing.learning_curve.is_empty()).collect_vec();
    let Some(longest) =
        standings.iter().map(|standing| &standing.learning_curve).max_by_key(|curve| curve.len())
    else {
        return String::new();
    };
    let header = std::iter::once("score by game of the series, %".into())
        .chain(longest.iter().map(step_label));
    let row = |standing: &&Standing| {
        let scores =
            standing.learning_curve.iter().map(|step| format!("{:.0}", 100.0 * step.score));
        std::iter::once(standing.name.clone()).chain(scores).collect()
    };
    grid(header, &[0], standings.iter().map(row))
}

pub(super) fn step_label(step: &CurveStep) -> String {
    if step.first == step.last {
        step.first.to_string()
    } else {
        format!("{}–{}", step.first, step.last)
    }
}

fn sweep(summary: &Summary) -> Vec<String> {
    let keys: Vec<&str> = match &summary.background {
        Some(background) => background.swept_keys.iter().map(String::as_str).collect(),
        None => summary
            .points
            .iter()
            .flat_map(|point| point.params.keys())
            .map(String::as_str)
            .unique()
            .collect(),
    };
    let forfeits = summary.points.iter().any(has_forfeits);
    let mut rows = Vec::new();
    for point in &summary.points {
        for (rank, standing) in point.standings.iter().enumerate() {
            let mut row = keys
                .iter()
                .map(|&key| point.params.get(key).map(show_value).unwrap_or_default())
                .collect_vec();
            row.extend(standing_cells(standing, forfeits));
            row[keys.len()] +=
                if point.gaps.get(rank).is_some_and(|gap| gap.too_close) { " ~" } else { "" };
            if rank == 0 && point.games > 0 {
                let seats = point.seat_wins.iter().copied().map(thousands).join(" / ");
                row.extend([format!("{:.2}", point.mean_length), seats]);
            }
            rows.push(row);
        }
    }
    let header = keys.iter().copied().chain(standing_header(forfeits).map(|name| name as &str));
    let header = header.chain(["mean length", "wins by seat"]).collect_vec();
    let any_close = summary.points.iter().flat_map(|point| &point.gaps).any(|gap| gap.too_close);
    let legend = if any_close { "~ too close to call against the next agent" } else { "" };
    let mut parts = vec![grid(&header, &[keys.len(), header.len() - 1], rows), legend.into()];
    parts.extend(summary.points.iter().map(|point| titled_curves(&point.params, &point.standings)));
    parts
}

/// Like [`curves`], below the swept values of their point.
pub(super) fn titled_curves<'a>(
    params: &BTreeMap<String, serde_json::Value>,
    standings: impl IntoIterator<Item = &'a Standing>,
) -> String {
    let curves = curves(standings);
    if curves.is_empty() || params.is_empty() {
        return curves;
    }
    format!("{}\n{curves}", printable(&label(params)))
}

/// Each agent's mean time for a move, as the range over the sweep's points.
pub(crate) fn timing(summary: &Summary) -> Option<String> {
    let standings = || summary.points.iter().flat_map(|point| &point.standings);
    let range = |name: &String| {
        let times = standings()
            .filter(|standing| standing.name == *name)
            .filter_map(|standing| standing.time_per_move);
        let (least, most) = times.minmax().into_option()?;
        Some(if least == most {
            format!("{name} {most:.1?}")
        } else {
            format!("{name} {least:.1?} to {most:.1?}")
        })
    };
    let ranges = summary.background.as_ref()?.agents.iter().filter_map(range).join(", ");
    (!ranges.is_empty()).then(|| format!("Time per move: {ranges}."))
}
