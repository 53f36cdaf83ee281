//! The page of one game, stored or just played, and its review.

use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::lru_cache::Shared;
use super::reply::HttpError;
use crate::core::game::Game;
use crate::ops::annotations::annotate;
use crate::ops::coaching::{coach_for, tally};
use crate::report::html::shown_game::ShownGame;
use crate::report::transcript::{FrameOptions, Transcript};
use crate::setup::rules::Rules;
use crate::solve::Coach;
use crate::util::error::Error;
use crate::util::observer::Quiet;
use crate::util::parallel::lock;

/// The most frames on one page. A longer game is shown in parts.
const MAX_FRAMES: usize = 500;

#[derive(Clone, Copy, Deserialize)]
pub struct ViewerQuery {
    /// The seat whose view is shown, from 1. With `None`, the page shows only public information.
    seat: Option<usize>,
    /// The first move to show.
    #[serde(default)]
    from: usize,
}

impl ViewerQuery {
    fn viewer(self, transcript: &Transcript) -> Result<Option<usize>, HttpError> {
        let has_seat = self.seat.is_none_or(|seat| (1..=transcript.names.len()).contains(&seat));
        if !has_seat || self.from > transcript.moves.len() {
            return Err(HttpError::not_found("this game has no such seat or move"));
        }
        Ok(self.seat.map(|seat| seat - 1))
    }

    /// Returns the data that `game.html` shows.
    pub fn page(self, transcript: &Transcript, title: String) -> Result<Value, HttpError> {
        let options = FrameOptions { viewer: self.viewer(transcript)?, has_pictures: true };
        let end = self.from + MAX_FRAMES;
        let goes_on = end <= transcript.moves.len();
        let frames = transcript.frames(self.from..end, options);
        let verdict = transcript.verdict.clone().filter(|_| !goes_on);
        Ok(json!({
            "title": title,
            "games": [ShownGame { title: title.clone(), first: self.from, frames, verdict }],
            "styles": [transcript.game.presentation().picture_style()],
            "names": transcript.names,
            "seat": self.seat,
            "first": self.from,
            "earlier": (self.from > 0).then(|| self.from.saturating_sub(MAX_FRAMES)),
            "later": goes_on.then_some(end),
        }))
    }

    pub fn insights(
        self,
        app: &App,
        rules: &Rules,
        transcript: &Transcript,
    ) -> Result<Value, HttpError> {
        let seat = self.viewer(transcript)?.unwrap_or(0);
        let coach = app.coach(rules)?;
        let coach = lock(&coach);
        let insights = annotate(&coach, transcript, self.from, MAX_FRAMES, seat)?;
        let with_mistakes = insights.iter().filter(|insight| insight.mistake.is_some());
        let tally = format!(
            "{} {}",
            tally(with_mistakes.map(|insight| insight.seat), &transcript.names),
            coach.method(rules.game())
        );
        Ok(json!({ "insights": insights, "tally": tally }))
    }
}

impl App {
    pub(super) fn coach(&self, rules: &Rules) -> Result<Shared<Coach>, Error> {
        let key = format!("{} {:?}", rules.table(), rules.version());
        self.coaches.get_or(&key, || coach_for(rules, &Quiet))
    }
}
