//! What the page needs beyond the summary: how long games were, and a few whole ones.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Sample;
use crate::play::plan::Plan;
use crate::play::record::{GameId, Record};
use crate::play::schedule::Schedule;

const MAX_GAMES: usize = 24;
const MAX_BARS: u64 = 16;

pub(crate) struct Gallery<'a> {
    schedule: &'a Schedule,
    /// For each point, the games of each length.
    lengths: Vec<BTreeMap<u64, u64>>,
    sample: Vec<Record>,
}

impl<'a> Gallery<'a> {
    pub fn new(plan: &Plan, schedule: &'a Schedule) -> Self {
        Self { schedule, lengths: vec![BTreeMap::new(); plan.points.len()], sample: Vec::new() }
    }

    /// The sample is the first games of tables that are spread over the run.
    pub fn shows(&self, id: GameId) -> bool {
        let tables = self.schedule.tables.len();
        id.table.is_multiple_of(tables.div_ceil(MAX_GAMES))
            && id.ordinal < (MAX_GAMES / tables).max(1) as u64
    }

    pub fn add(&mut self, record: &Record) {
        let id = record.fixture.id;
        // Eight significant bits bound the memory, and are finer than any bar.
        let dropped = (record.length | 1).ilog2().saturating_sub(7);
        *self.lengths[self.schedule.point_of(id)]
            .entry(record.length >> dropped << dropped)
            .or_default() += 1;
        if self.shows(id) && record.moves.len() <= Sample::MAX_MOVES {
            self.sample.push(record.clone());
        }
    }

    /// A label and a number of games for each bar. The last bar takes the long tail.
    pub(super) fn histogram(&self, point: usize) -> Vec<(String, u64)> {
        let lengths = &self.lengths[point];
        let Some((&shortest, &longest)) = lengths.keys().minmax().into_option() else {
            return Vec::new();
        };
        let (total, mut seen) = (lengths.values().sum::<u64>(), 0);
        let usual = lengths.iter().find(|&(_, games)| {
            seen += games;
            seen >= total - total / 100
        });
        let span = usual.map_or(longest, |(&length, _)| length) - shortest + 1;
        let (width, end) = (span.div_ceil(MAX_BARS), shortest + span);
        let bar = |from: u64| {
            let to = if from + width >= end { longest } else { from + width - 1 };
            let label = if from == to { from.to_string() } else { format!("{from}–{to}") };
            (label, lengths.range(from..=to).map(|(_, games)| games).sum())
        };
        (shortest..end).step_by(width as usize).map(bar).collect()
    }

    pub fn games(&self, plan: &Plan) -> Sample {
        Sample::of(&self.sample, plan, self.schedule)
    }
}
