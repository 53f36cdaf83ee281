//! Reasons to trust a summary less.

use itertools::Itertools;

use super::tally::Tally;
use super::{Results, label};
use crate::play::plan::{Format, Seats};
use crate::util::text::count;

/// The most tables that are named.
const MAX_TABLES: usize = 5;

impl Results<'_> {
    pub(super) fn warnings(&self) -> Vec<String> {
        let mut repetitions = self.tallies.iter().filter_map(|tally| self.repetition(tally));
        let mut warnings = repetitions.by_ref().take(MAX_TABLES).collect_vec();
        if let more @ 1.. = repetitions.count() {
            warnings.push(format!("the same holds for {}", count(more as u64, "more table")));
        }
        if let Some(games) = self.unplayed() {
            warnings.push(format!("these results lack {} of the run", count(games, "game")));
        }
        warnings.extend(self.seat_advantage());
        warnings
    }

    fn repetition(&self, tally: &Tally) -> Option<String> {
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
        if settings.format == Format::Single || self.plan.agents.len() == 1 || self.is_decided() {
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
