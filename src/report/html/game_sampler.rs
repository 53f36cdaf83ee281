//! Collects the data that the page needs besides the summary: the games' lengths, and a sample of
//! whole games.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::ShownGames;
use crate::play::plan::Plan;
use crate::play::record::Record;
use crate::play::schedule::Schedule;
use crate::util::text::without_quotes;

const SPREAD_GAMES: usize = 12;
const MAX_FORFEITS: usize = 30;
const MAX_BARS: u64 = 16;

pub(crate) struct GameSampler<'a> {
    schedule: &'a Schedule,
    /// The number of games of each length, for each point.
    lengths: Vec<BTreeMap<u64, u64>>,
    sample: Vec<Record>,
    /// For each agent, whether the sample has one of its losses.
    has_loss: Vec<bool>,
    /// The agent and the cause of each forfeit in the sample.
    forfeits: BTreeSet<(usize, String)>,
}

impl<'a> GameSampler<'a> {
    pub fn new(plan: &Plan, schedule: &'a Schedule) -> Self {
        Self {
            schedule,
            lengths: vec![BTreeMap::new(); plan.points.len()],
            sample: Vec::new(),
            has_loss: vec![false; plan.agents.len()],
            forfeits: BTreeSet::new(),
        }
    }

    /// Whether this game belongs in the sample. The sample has a loss and a forfeit of each agent,
    /// some further kinds of forfeit, and the first games of tables that are spread over the run.
    fn wants(&self, record: &Record) -> bool {
        let id = record.fixture.id;
        let tables = self.schedule.tables.len();
        let is_spread = id.table.is_multiple_of(tables.div_ceil(SPREAD_GAMES))
            && id.ordinal < (SPREAD_GAMES / tables).max(1) as u64;
        is_spread
            || losers(record).any(|agent| !self.has_loss[agent])
            || self.new_forfeit(record).is_some()
    }

    fn new_forfeit(&self, record: &Record) -> Option<(usize, String)> {
        let forfeit = record.forfeit.as_ref()?;
        let kind = (record.fixture.seats[forfeit.seat], without_quotes(&forfeit.reason));
        let is_new_cause = self.forfeits.iter().all(|(_, cause)| *cause != kind.1);
        let room = if is_new_cause { 2 * MAX_FORFEITS } else { MAX_FORFEITS };
        let is_new_agent = self.forfeits.iter().all(|(agent, _)| *agent != kind.0);
        (is_new_agent || self.forfeits.len() < room && !self.forfeits.contains(&kind))
            .then_some(kind)
    }

    pub fn add(&mut self, record: &Record) {
        let id = record.fixture.id;
        // Lengths are rounded to eight significant bits. That limits the memory, and is still more
        // precise than any bar.
        let dropped = (record.length | 1).ilog2().saturating_sub(7);
        *self.lengths[self.schedule.point_of(id)]
            .entry(record.length >> dropped << dropped)
            .or_default() += 1;
        if record.moves.len() <= ShownGames::MAX_MOVES && self.wants(record) {
            losers(record).for_each(|agent| self.has_loss[agent] = true);
            self.forfeits.extend(self.new_forfeit(record));
            self.sample.push(record.clone());
        }
    }

    /// Returns a label and a number of games for each bar. The last bar includes the rare, very
    /// long games.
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

    pub fn games(&self, plan: &Plan) -> ShownGames {
        ShownGames::of(&self.sample, None, plan, self.schedule)
    }
}

/// Returns the agents that lost. There are none if the game was drawn or forfeited.
fn losers(record: &Record) -> impl Iterator<Item = usize> {
    let seats = &record.fixture.seats;
    let winner = record.outcome.winner.filter(|_| record.forfeit.is_none()).map(|seat| seats[seat]);
    seats.iter().copied().filter(move |&agent| winner.is_some_and(|winner| winner != agent))
}
