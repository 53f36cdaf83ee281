//! Whole games, as frames for a page's viewer.

use anstream::adapter::strip_str;
use serde::Serialize;

use crate::play::plan::Plan;
use crate::play::record::Record;
use crate::play::replay::{Retrace, seat_names};
use crate::play::schedule::Schedule;
use crate::setup::rules::Rules;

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

impl Sample {
    pub const MAX_MOVES: usize = 400;

    /// The games that this program can follow, and why it cannot follow the others.
    pub fn of(records: &[Record], plan: &Plan, schedule: &Schedule) -> Self {
        let mut sample = Self::default();
        for record in records {
            match show(record, plan, schedule) {
                Ok(game) => sample.games.push(game),
                Err(why) => sample.omission = Some(format!("sample games are left out: {why:#}")),
            }
        }
        sample
    }
}

fn show(record: &Record, plan: &Plan, schedule: &Schedule) -> anyhow::Result<ShownGame> {
    let id = record.fixture.id;
    let game = Rules::stored(&plan.points[schedule.point_of(id)])?.game_for(&record.fixture)?;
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
