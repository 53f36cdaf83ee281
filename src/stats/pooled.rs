//! One ranking from the tables of several runs, and from games that were played elsewhere.

use itertools::Itertools;

use super::scale::ShareScale;
use super::summary::PointSummary;
use super::tally::TableTally;
use super::{Repetition, point, warnings};
use crate::play::record::Record;
use crate::play::schedule::{ScheduledTable, connected_groups};

/// A table of one game, whose agents have their places among those of all sources.
pub struct PooledTable {
    pub table: ScheduledTable,
    pub shares_openings: bool,
    pub has_moves: bool,
}

pub struct PooledResults<'a> {
    tallies: Vec<TableTally<'a>>,
}

pub struct PooledSummary {
    /// The results of each group of agents that no game links to another. The anchor's group comes
    /// first, or else the largest.
    pub groups: Vec<PointSummary>,
    pub warnings: Vec<String>,
}

impl<'a> PooledResults<'a> {
    pub fn new(tables: &'a [PooledTable]) -> Self {
        let scale = ShareScale::widest(tables.iter().map(|pooled| ShareScale::of(&pooled.table)));
        let tally = |pooled: &'a PooledTable| {
            let mut tally = TableTally::new(&pooled.table, pooled.shares_openings);
            tally.scale = scale.unwrap_or(tally.scale);
            // Series of different lengths make no one learning curve.
            tally.curves = None;
            if !pooled.has_moves {
                tally.repetition = Repetition::ignored();
            }
            tally
        };
        Self { tallies: tables.iter().map(tally).collect() }
    }

    pub fn add(&mut self, record: &Record) {
        self.tallies[record.fixture.id.table].add(record);
    }

    pub fn summary(&self, names: &[String], anchor: Option<&str>) -> PooledSummary {
        let played = self.tallies.iter().filter(|tally| tally.games > 0).collect_vec();
        let mut groups =
            connected_groups(names.len(), played.iter().map(|tally| &tally.table.agents));
        let has_anchor =
            |group: &[usize]| group.iter().any(|&agent| Some(&*names[agent]) == anchor);
        groups.sort_by_key(|group| std::cmp::Reverse((has_anchor(group), group.len())));
        let mut group_of = vec![0; names.len()];
        for (place, group) in groups.iter().enumerate() {
            group.iter().for_each(|&agent| group_of[agent] = place);
        }
        let by_group =
            played.iter().copied().into_group_map_by(|tally| group_of[tally.table.agents[0]]);
        let summarize = |(_, tallies): (usize, Vec<_>)| point::summarize(names, anchor, &tallies);
        let groups =
            by_group.into_iter().sorted_by_key(|(place, _)| *place).map(summarize).collect_vec();

        let counts =
            |tally: &&TableTally| groups.iter().all(|group| group.counts(tally.table, names));
        let counted = played.iter().copied().filter(counts);
        let mut warnings = warnings::of_repetitions(counted, names, |_| String::new());
        warnings.extend(warnings::of_ratings(&groups[..groups.len().min(1)], anchor));
        if played.iter().any(|tally| !tally.table.seating.rotates) {
            warnings.push(warnings::FIXED_SEATS.into());
        }
        PooledSummary { groups, warnings }
    }
}
