//! Prepares whole games for the viewer in a page.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::core::game::Game;
use crate::play::plan::Plan;
use crate::play::record::Record;
use crate::play::replay::seat_names;
use crate::play::schedule::Schedule;
use crate::report::transcript::{FIRST_STORY, Frame, FrameOptions, Transcript};
use crate::setup::rules::Rules;
use crate::stats::label;

/// Once the pictures take this many bytes, further games are drawn in text.
const MAX_PICTURE_BYTES: usize = 6 << 20;

#[derive(Default)]
pub(crate) struct ShownGames {
    pub games: Vec<ShownGame>,
    /// The CSS of the games' pictures.
    pub styles: BTreeSet<&'static str>,
    pub omission: Option<String>,
    /// The number of games that are left out because they have more than `MAX_MOVES`.
    pub too_long: u64,
    picture_bytes: usize,
}

#[derive(Serialize)]
pub(crate) struct ShownGame {
    pub title: String,
    /// The game's number in its run, if it may be shown.
    pub number: Option<u64>,
    /// The number of the first frame's move.
    pub first: usize,
    pub frames: Vec<Frame>,
    /// The result in a sentence, if the frames reach the end of the game.
    pub verdict: Option<String>,
}

impl ShownGame {
    /// The moves as they are stored, for a game whose rules are not at hand.
    pub fn without_rules(record: &Record, plan: &Plan, schedule: &Schedule) -> Self {
        let names = seat_names(&record.fixture.names(&plan.agents));
        let stories = std::iter::once(FIRST_STORY).chain(record.moves.iter());
        Self {
            title: title(record, &names, plan, schedule),
            number: Some(record.fixture.id.number),
            first: 0,
            frames: stories
                .map(|story| Frame { story: story.into(), ..Frame::default() })
                .collect(),
            verdict: Some(record.verdict(&Vec::from_iter(names.iter().map(String::as_str)))),
        }
    }
}

impl ShownGames {
    pub const MAX_MOVES: usize = 400;

    /// Prepares the games that this program can replay. `omission` says why it cannot replay the
    /// others. The games show the secrets of the agent `seen_by`, and no others.
    pub fn of(
        records: &[Record],
        seen_by: Option<usize>,
        plan: &Plan,
        schedule: &Schedule,
    ) -> Self {
        let mut sample = Self::default();
        for record in records {
            if let Err(why) = sample.add(record, seen_by, plan, schedule) {
                sample.omission = Some(format!("sample games are left out: {why:#}"));
            }
        }
        sample
    }

    /// Takes the games' numbers out of their titles. The schedule follows the order of the agents,
    /// so a number would tell who is behind an alias.
    pub fn hide_numbers(&mut self) {
        for game in &mut self.games {
            game.number = None;
            game.title = game.title.split_once(": ").unwrap_or_default().1.into();
        }
        self.games.sort_by(|a, b| a.title.cmp(&b.title));
    }

    fn add(
        &mut self,
        record: &Record,
        seen_by: Option<usize>,
        plan: &Plan,
        schedule: &Schedule,
    ) -> anyhow::Result<()> {
        let rules = Rules::stored(&plan.points[schedule.point_of(record.fixture.id)])?;
        let transcript = Transcript::of(record, &rules, &plan.agents)?;
        let seat = record.fixture.seats.iter().position(|&agent| Some(agent) == seen_by);
        let viewer = seat.filter(|_| !transcript.game.hides_nothing());
        let options = FrameOptions { viewer, has_pictures: self.picture_bytes < MAX_PICTURE_BYTES };
        let frames = transcript.frames(0..usize::MAX, options);
        self.picture_bytes +=
            frames.iter().flat_map(|frame| &frame.picture).map(String::len).sum::<usize>();
        self.styles.insert(rules.game().presentation().picture_style());
        let title = title(record, &transcript.names, plan, schedule);
        let number = Some(record.fixture.id.number);
        self.games.push(ShownGame { title, number, first: 0, frames, verdict: transcript.verdict });
        Ok(())
    }
}

/// Returns a game's title, which names the players, the result and the point.
pub(crate) fn title(record: &Record, names: &[String], plan: &Plan, schedule: &Schedule) -> String {
    let id = record.fixture.id;
    let result = if let Some(forfeit) = &record.forfeit {
        format!("{} forfeits", names[forfeit.seat])
    } else {
        record.outcome.describe(record.fixture.payoff_range, names).replace("A draw", "a draw")
    };
    let point = label(&plan.points[schedule.point_of(id)].params.iter().cloned().collect());
    let place = if point.is_empty() { point } else { format!(", at {point}") };
    format!("Game {}: {}; {result}{place}", id.number, names.join(" v "))
}
