//! A game's moves, and the frames that show them on a page.

use std::ops::Range;

use anstream::adapter::strip_str;
use itertools::Itertools;
use minijinja::HtmlEscape;
use serde::Serialize;

use crate::core::erased::{AnyGame, AnyMove};
use crate::core::game::Game;
use crate::play::record::Record;
use crate::play::replay::{Replayer, seat_names};
use crate::setup::rules::Rules;

pub(crate) const FIRST_STORY: &str = "The game begins.";

pub(crate) struct Transcript {
    pub game: AnyGame,
    pub chance_seed: u64,
    pub opening: u32,
    pub names: Vec<String>,
    pub moves: Vec<AnyMove>,
    /// The result in a sentence, once the game is over.
    pub verdict: Option<String>,
}

/// The game after some move. The first frame is its start.
#[derive(Default, Serialize)]
pub(crate) struct Frame {
    pub story: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub opening: bool,
    /// The spots of the move, unless it is secret.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spots: Vec<String>,
    /// The picture of the position, as HTML.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    /// A text drawing, used if there is no picture. It is absent while the previous drawing is
    /// still valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawing: Option<String>,
    /// The view that the viewer's seat would be sent, as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<String>,
}

/// The options that decide what the frames show.
#[derive(Clone, Copy)]
pub(crate) struct FrameOptions {
    /// The seat whose view is shown. With `None`, the frames hold no hidden information.
    pub viewer: Option<usize>,
    pub has_pictures: bool,
}

impl Transcript {
    pub fn of(record: &Record, rules: &Rules, agents: &[String]) -> anyhow::Result<Self> {
        let fixture = &record.fixture;
        let game = rules.game_for(fixture)?;
        let names = seat_names(&fixture.names(agents));
        let mut replay = Replayer::new(&game, fixture, Vec::new());
        let mut moves = Vec::new();
        for text in record.moves.iter() {
            let mv = replay.read(text)?;
            replay.play(mv);
            moves.push(mv);
        }
        let verdict = Some(record.verdict(&names.iter().map(String::as_str).collect_vec()));
        Ok(Self {
            game,
            chance_seed: fixture.chance_seed,
            opening: fixture.opening_length(),
            names,
            moves,
            verdict,
        })
    }

    /// Replays the first `moves` moves of the game.
    pub fn after(&self, moves: usize) -> Replayer<'_> {
        let names = self.names.iter().map(String::as_str).collect();
        let mut replay = Replayer::seeded(&self.game, self.chance_seed, self.opening, names);
        self.moves.iter().take(moves).for_each(|&mv| replay.play(mv));
        replay
    }

    /// Returns the frames in `range`, which may go past the last frame. Frame `n` follows move `n`.
    pub fn frames(&self, range: Range<usize>, options: FrameOptions) -> Vec<Frame> {
        let mut replay = self.after(range.start.saturating_sub(1));
        let mut frames = Vec::new();
        if range.start == 0 {
            frames.push(Frame { story: FIRST_STORY.into(), ..self.frame(&replay, options) });
        }
        for &mv in
            self.moves.iter().take(range.end.saturating_sub(1)).skip(range.start.saturating_sub(1))
        {
            let opening = replay.is_opening(mv);
            let is_secret = self.game.next_move_is_secret(&replay.state);
            let is_own_secret = is_secret && replay.mover() == options.viewer;
            let spots = if is_secret { Vec::new() } else { self.game.presentation().spots(mv) };
            let mut story = strip_str(&replay.tell(mv)).to_string();
            if is_own_secret {
                story += &format!(" It is {mv}.");
            }
            frames.push(Frame { story, opening, spots, ..self.frame(&replay, options) });
        }
        frames
    }

    fn frame(
        &self,
        replay: &Replayer,
        FrameOptions { viewer, has_pictures }: FrameOptions,
    ) -> Frame {
        let picture = if has_pictures { self.picture(replay, viewer) } else { None };
        let drawing = if picture.is_none() { replay.draw() } else { None };
        let view = viewer
            .and_then(|seat| serde_json::to_string(&self.game.view(&replay.state, seat)).ok());
        Frame {
            picture,
            drawing: drawing.map(|text| strip_str(&text).to_string()),
            view,
            ..Frame::default()
        }
    }

    fn picture(&self, replay: &Replayer, viewer: Option<usize>) -> Option<String> {
        let names = self.names.iter().map(|name| HtmlEscape(name).to_string()).collect_vec();
        let names = names.iter().map(String::as_str).collect_vec();
        self.game.presentation().picture(&replay.state, viewer, &replay.recent, &names)
    }
}
