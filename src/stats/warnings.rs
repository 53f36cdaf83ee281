//! Reasons to trust a summary less.

use itertools::Itertools;

use super::tally::TableTally;
use super::{PointSummary, Results, Standing, label};
use crate::play::plan::{Format, Seats};
use crate::util::text::count;

/// The most tables that the warnings name.
const MAX_TABLES: usize = 5;
const FEW_SERIES: u64 = 10;

pub(super) const FIXED_SEATS: &str =
    "seats are fixed, so scores and ratings include each seat's advantage";

/// What is wrong with the ratings of some points.
pub(super) fn of_ratings(points: &[PointSummary], anchor: Option<&str>) -> Vec<String> {
    let mut warnings = Vec::new();
    let standings = points.iter().flat_map(|point| &point.standings);
    for name in standings.filter(|agent| agent.retired).map(|agent| &agent.name).unique() {
        warnings.push(format!(
            "{name} was retired, so it ranks last, and its tables are left out of the others' figures"
        ));
    }
    if let Some(point) = points.iter().find(|point| !point.separate_groups.is_empty()) {
        let groups = point.separate_groups.iter().map(|group| group.join(", ")).join("; ");
        warnings.push(format!(
            "no game that counts links these groups, so there are no ratings: {groups}"
        ));
    }
    let Some(anchor) = anchor else { return warnings };
    let lacks_anchor = |point: &PointSummary| {
        let is_rated = |agent: &Standing| !agent.elo.is_nan();
        point.standings.iter().any(is_rated) && !point.standing(anchor).is_some_and(is_rated)
    };
    if points.iter().any(lacks_anchor) {
        warnings.push(format!("where the anchor {anchor} has no rating, the ratings average 0"));
    }
    if points.iter().any(|point| point.is_anchor_unbounded) {
        warnings.push(format!(
            "the anchor {anchor} has won nothing or everything against the others, so they may be \
             much further from it than their ratings say; play more games, or choose a closer anchor"
        ));
    }
    warnings
}

/// Names the first tables whose games repeat each other. `place` says where a table is.
pub(super) fn of_repetitions<'a>(
    tallies: impl Iterator<Item = &'a TableTally<'a>>,
    names: &[String],
    place: impl Fn(&TableTally) -> String,
) -> Vec<String> {
    let repetition = |tally: &TableTally| {
        let distinct = tally.repetition.distinct()?;
        let agents = tally.table.agents.iter().map(|&agent| &names[agent]).join(" and ");
        Some(format!(
            "{agents}{} repeat the same games ({distinct} distinct in the first {}), so the \
             intervals are too narrow; set or raise `match.opening_moves`",
            place(tally),
            tally.repetition.games,
        ))
    };
    let mut repetitions = tallies.filter_map(repetition);
    let mut warnings = repetitions.by_ref().take(MAX_TABLES).collect_vec();
    if let more @ 1.. = repetitions.count() {
        warnings.push(format!("the same holds for {}", count(more as u64, "more table")));
    }
    warnings
}

impl Results<'_> {
    pub(super) fn warnings(&self, points: &[PointSummary]) -> Vec<String> {
        let place = |tally: &TableTally| match label(&points[tally.table.point].params) {
            values if values.is_empty() => values,
            values => format!(" at {values}"),
        };
        let names = &self.plan.agents;
        let counted = self
            .tallies
            .iter()
            .filter(|tally| points[tally.table.point].counts(tally.table, names));
        let mut warnings = of_repetitions(counted, names, place);
        if let Some(games) = self.unplayed() {
            warnings.push(format!("these results lack {} of the run", count(games, "game")));
        }
        warnings.extend(of_ratings(points, self.plan.settings.anchor.as_deref()));
        warnings.extend(self.seat_advantage());
        warnings.extend(self.few_series());
        warnings.extend(self.reused_openings());
        warnings
    }

    fn few_series(&self) -> Option<String> {
        let settings = &self.plan.settings;
        let first_agent = self.tallies[0].table.agents[0];
        let tables = self
            .tallies
            .iter()
            .filter(|tally| (tally.table.point, tally.table.agents[0]) == (0, first_agent));
        let series = tables.count() as u64 * settings.games.div_ceil(settings.series);
        (settings.series > 1 && series < FEW_SERIES && !self.is_decided()).then(|| {
            format!(
                "the games of a series may all go one way, so intervals count series, and the first \
                 agent plays only {series}; raise `match.games` to narrow them"
            )
        })
    }

    fn reused_openings(&self) -> Option<String> {
        let lines = self.plan.book.len() as u64;
        let cycles = self
            .tallies
            .iter()
            .map(|tally| tally.games.div_ceil(tally.table.seating.cycle()))
            .max()?;
        (lines > 0 && cycles > lines && self.plan.settings.opening_moves == 0).then(|| {
            format!(
                "a table needs {} and the file has {lines}, so they come round again; agents that \
                 never vary their play then repeat games, and their intervals are too narrow",
                count(cycles, "opening")
            )
        })
    }

    fn seat_advantage(&self) -> Option<String> {
        let settings = &self.plan.settings;
        if settings.format == Format::Single
            || self.plan.agents.len() == 1
            || self.is_decided()
            || self.plan.is_open_ended
        {
            return None;
        }
        if settings.seats == Seats::Fixed {
            return Some(FIXED_SEATS.into());
        }
        let round = self.schedule.unbalanced_round(settings.games)?;
        Some(format!(
            "seats could not be balanced: some agents have one seat more often than another, \
             since `match.games` is not a multiple of {round}"
        ))
    }
}
