//! What the page needs beyond the summary: how long games were, and a few whole ones.

use std::collections::BTreeMap;

use anstream::adapter::strip_str;
use itertools::Itertools;
use serde::Serialize;

use crate::play::plan::Plan;
use crate::play::record::{GameId, Record};
use crate::play::replay::{Retrace, seat_names};
use crate::play::schedule::Schedule;
use crate::setup::rules::Rules;

const MAX_GAMES: usize = 24;
const MAX_MOVES: usize = 400;
const MAX_BARS: u64 = 16;

pub(crate) struct Gallery<'a> {
    schedule: &'a Schedule,
    /// For each point, the games of each length.
    lengths: Vec<BTreeMap<u64, u64>>,
    sample: Vec<Record>,
}

#[derive(Default)]
pub(crate) struct Sample {
    pub games: Vec<ShownGame>,
    pub omission: Option<String>,
}

#[derive(Serialize)]
pub struct ShownGame {
    title: String,
    frames: Vec<Frame>,
}

#[derive(Serialize)]
struct Frame {
    story: String,
    /// Absent where the last one still holds.
    board: Option<String>,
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
        if self.shows(id) && record.moves.len() <= MAX_MOVES {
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

    /// The games of the sample that this program can follow, and why it cannot follow the others.
    pub fn games(&self, plan: &Plan) -> Sample {
        let mut sample = Sample::default();
        for record in &self.sample {
            match self.show(plan, record) {
                Ok(game) => sample.games.push(game),
                Err(why) => sample.omission = Some(format!("sample games are left out: {why:#}")),
            }
        }
        sample
    }

    fn show(&self, plan: &Plan, record: &Record) -> anyhow::Result<ShownGame> {
        let id = record.fixture.id;
        let game =
            Rules::stored(&plan.points[self.schedule.point_of(id)])?.game_for(&record.fixture)?;
        let names = seat_names(&record.fixture.names(&plan.agents));
        let mut replay =
            Retrace::new(&game, &record.fixture, names.iter().map(String::as_str).collect());
        let frame = |story: String, replay: &Retrace| Frame {
            story: strip_str(&story).to_string(),
            board: replay.draw().map(|board| strip_str(&board).to_string()),
        };
        let mut frames = vec![frame("The game begins.".into(), &replay)];
        for text in record.moves.iter() {
            let story = replay.tell(replay.read(text)?);
            frames.push(frame(story, &replay));
        }
        frames.push(Frame { story: record.verdict(&replay.names), board: None });
        Ok(ShownGame { title: format!("Game {}: {}", id.number, names.join(" v ")), frames })
    }
}
