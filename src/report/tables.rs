//! A summary as text tables.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use super::{elo, sentences};
use crate::core::payoffs::PayoffRange;
use crate::play::plan::show_value;
use crate::stats::{CurveStep, PointSummary, Standing, Summary, label};
use crate::util::grid::grid;
use crate::util::text::{count, percent, printable, thousands};

/// With more agents than this, the matrix is too wide for a terminal.
const MAX_MATRIX: usize = 30;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = vec![printable(&sentences::headline(self, true))];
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

/// The columns that a table of standings has.
#[derive(Clone, Copy)]
struct Columns {
    forfeits: bool,
    /// Wins and ratings say little about a general-sum game.
    wins_and_ratings: bool,
}

impl Columns {
    fn of(points: &[PointSummary]) -> Self {
        let mut standings = points.iter().flat_map(|point| &point.standings);
        Self {
            forfeits: standings.any(|standing| standing.forfeits > 0),
            wins_and_ratings: points.iter().any(|point| point.payoff_range.sum.is_some()),
        }
    }

    fn header<'a>(self) -> Vec<&'a str> {
        let mut header = vec!["agent", "games"];
        if self.wins_and_ratings {
            header.extend(["wins", "draws", "losses"]);
        }
        header.extend(self.forfeits.then_some("forfeits"));
        header.extend(["score", "95% interval"]);
        if self.wins_and_ratings {
            header.extend(["Elo", "95%"]);
        }
        header
    }

    fn cells(self, standing: &Standing, range: PayoffRange) -> Vec<String> {
        let mut cells = vec![standing.name.clone(), thousands(standing.games)];
        if self.wins_and_ratings {
            cells.extend([standing.wins, standing.draws, standing.losses].map(thousands));
        }
        cells.extend(self.forfeits.then(|| thousands(standing.forfeits)));
        if standing.games > 0 {
            cells.push(range.show(standing.score));
            cells.push(range.show_interval(standing.score_low, standing.score_high));
        }
        if standing.retired && self.wins_and_ratings {
            cells.push("retired".into());
        } else if standing.retired {
            cells[0] += " (retired)";
        } else if !standing.elo.is_nan() {
            cells.extend([elo(standing.elo), format!("±{:.0}", standing.elo_high - standing.elo)]);
        }
        cells.resize(self.header().len(), "-".into());
        cells
    }
}

/// A score in a matrix, whose title says if it is a percentage.
fn brief_score(score: f64, range: PayoffRange) -> String {
    if range.is_shares() { format!("{:.0}", 100.0 * score) } else { range.show(score) }
}

/// `place` serves for a summary that was stored without ranks.
fn rank_of(standing: &Standing, place: usize) -> String {
    if standing.games == 0 { "-".into() } else { standing.rank.unwrap_or(place).to_string() }
}

fn one_point(point: &PointSummary) -> Vec<String> {
    if point.games == 0 {
        return vec!["No game has been played.".into()];
    }
    [ranking(point), vec![curves(&point.standings, point.payoff_range), totals(point)]].concat()
}

/// The standings, the verdicts and the head-to-head matrix.
pub(crate) fn ranking(point: &PointSummary) -> Vec<String> {
    let columns = Columns::of(std::slice::from_ref(point));
    let rows = point.standings.iter().zip(1..).map(|(standing, rank)| {
        [vec![rank_of(standing, rank)], columns.cells(standing, point.payoff_range)].concat()
    });
    vec![
        grid(std::iter::once("#").chain(columns.header()), &[1], rows),
        printable(&sentences::gaps(point).join("\n")),
        matrix(point),
    ]
}

fn totals(point: &PointSummary) -> String {
    let length = format!("Mean length {:.2}", point.mean_length);
    if !point.payoff_range.is_shares() {
        return format!("{length}. Score by seat: {}.", by_seat(point));
    }
    let seats = (0..point.seat_wins.len()).map(|seat| seat_line(point, seat)).join("\n");
    format!("{length}, {}. Wins by seat:\n{seats}", count(point.draws, "draw"))
}

/// Each seat's wins, or in a game's own units its mean payoff.
fn by_seat(point: &PointSummary) -> String {
    if point.payoff_range.is_shares() {
        return point.seat_wins.iter().copied().map(thousands).join(" / ");
    }
    let show = |score: &Option<f64>| score.map_or("-".into(), |mean| point.payoff_range.show(mean));
    point.seat_scores.iter().map(show).join(" / ")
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
    let range = point.payoff_range;
    let cell = |score: &Option<f64>| score.map_or("-".into(), |score| brief_score(score, range));
    let title = if range.is_shares() { "head to head, %" } else { "head to head, score" };
    let row = |((standing, shares), place): ((&Standing, &Vec<_>), usize)| {
        [rank_of(standing, place), standing.name.clone()]
            .into_iter()
            .chain(shares.iter().take(agents).map(cell))
            .collect()
    };
    let header = ["#".into(), title.into()].into_iter().chain(
        point.standings.iter().zip(1..=agents).map(|(standing, place)| rank_of(standing, place)),
    );
    grid::<String>(
        header,
        &[1],
        point.standings.iter().zip(&point.head_to_head).zip(1..=agents).map(row),
    )
}

/// The agents' learning curves, if they play in series.
fn curves<'a>(standings: impl IntoIterator<Item = &'a Standing>, range: PayoffRange) -> String {
    let standings =
        standings.into_iter().filter(|standing| !standing.learning_curve.is_empty()).collect_vec();
    let Some(longest) =
        standings.iter().map(|standing| &standing.learning_curve).max_by_key(|curve| curve.len())
    else {
        return String::new();
    };
    let unit = if range.is_shares() { ", %" } else { "" };
    let header = std::iter::once(format!("score by game of the series{unit}"))
        .chain(longest.iter().map(step_label));
    let row = |standing: &&Standing| {
        let scores = standing.learning_curve.iter().map(|step| brief_score(step.score, range));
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
    let columns = Columns::of(&summary.points);
    let mut rows = Vec::new();
    for point in &summary.points {
        for (rank, standing) in point.standings.iter().enumerate() {
            let mut row = keys
                .iter()
                .map(|&key| point.params.get(key).map(show_value).unwrap_or_default())
                .collect_vec();
            row.extend(columns.cells(standing, point.payoff_range));
            row[keys.len()] +=
                if point.gaps.get(rank).is_some_and(|gap| gap.too_close) { " ~" } else { "" };
            if rank == 0 && point.games > 0 {
                row.extend([format!("{:.2}", point.mean_length), by_seat(point)]);
            }
            rows.push(row);
        }
    }
    let seats = if summary.payoff_range().is_shares() { "wins by seat" } else { "score by seat" };
    let header = [&keys[..], &columns.header(), &["mean length", seats]].concat();
    let any_close = summary.points.iter().flat_map(|point| &point.gaps).any(|gap| gap.too_close);
    let legend = if any_close { "~ too close to call against the next agent" } else { "" };
    let mut parts = vec![grid(&header, &[keys.len(), header.len() - 1], rows), legend.into()];
    for point in &summary.points {
        parts.push(titled_curves(&point.params, &point.standings, point.payoff_range));
    }
    parts
}

/// Like [`curves`], below the swept values of their point.
pub(super) fn titled_curves<'a>(
    params: &BTreeMap<String, serde_json::Value>,
    standings: impl IntoIterator<Item = &'a Standing>,
    range: PayoffRange,
) -> String {
    let curves = curves(standings, range);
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
