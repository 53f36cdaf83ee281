//! Reasons to trust a summary less.

use itertools::Itertools;

use super::tally::TableTally;
use super::{PointSummary, Results, label};
use crate::play::plan::{Format, Seats};
use crate::util::text::count;

/// The most tables that the warnings name.
const MAX_TABLES: usize = 5;
const FEW_SERIES: u64 = 10;

fn separate_groups(point: &PointSummary) -> Option<String> {
    let groups = point.separate_groups.iter().map(|group| group.join(", ")).join("; ");
    (!groups.is_empty()).then(|| {
        format!("no game that counts links these groups, so there are no ratings: {groups}")
    })
}

impl Results<'_> {
    pub(super) fn warnings(&self, points: &[PointSummary]) -> Vec<String> {
        let counted = self.tallies.iter().filter(|tally| tally.retired().next().is_none());
        let mut repetitions = counted.filter_map(|tally| self.repetition(tally));
        let mut warnings = repetitions.by_ref().take(MAX_TABLES).collect_vec();
        if let more @ 1.. = repetitions.count() {
            warnings.push(format!("the same holds for {}", count(more as u64, "more table")));
        }
        if let Some(games) = self.unplayed() {
            warnings.push(format!("these results lack {} of the run", count(games, "game")));
        }
        warnings.extend(self.retirements());
        warnings.extend(points.iter().find_map(separate_groups));
        warnings.extend(self.seat_advantage());
        warnings.extend(self.few_series());
        warnings.extend(self.reused_openings());
        warnings
    }

    fn retirements(&self) -> impl Iterator<Item = String> {
        let retired = self.tallies.iter().flat_map(TableTally::retired).sorted().dedup();
        retired.map(|agent| {
            let name = &self.plan.agents[agent];
            format!("{name} was retired, so it ranks last, and its tables are left out of the others' figures")
        })
    }

    fn few_series(&self) -> Option<String> {
        let settings = &self.plan.settings;
        let tables = self
            .tallies
            .iter()
            .filter(|tally| tally.table.point == 0 && tally.table.agents[0] == 0);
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

    fn repetition(&self, tally: &TableTally) -> Option<String> {
        let distinct = tally.repetition.distinct()?;
        let agents = tally.table.agents.iter().map(|&agent| &self.plan.agents[agent]).join(" and ");
        let params = self.plan.points[tally.table.point].params.iter().cloned().collect();
        let place = if label(&params).is_empty() {
            String::new()
        } else {
            format!(" at {}", label(&params))
        };
        Some(format!(
            "{agents}{place} repeat the same games ({distinct} distinct in the first {}), so the \
             intervals are too narrow; set or raise `match.opening_moves`",
            tally.repetition.games,
        ))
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
            return Some(
                "seats are fixed, so scores and ratings include each seat's advantage".into(),
            );
        }
        let round = self.schedule.unbalanced_round(settings.games)?;
        Some(format!(
            "seats could not be balanced: some agents have one seat more often than another, \
             since `match.games` is not a multiple of {round}"
        ))
    }
}
