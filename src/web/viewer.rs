//! The page of one game, stored or just played, and its review.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::reply::HttpError;
use crate::core::game::Game;
use crate::ops::annotations::{Annotation, annotate};
use crate::ops::coaching::{coach_for, tally};
use crate::report::html::direction::with_marks;
use crate::report::html::shown_game::ShownGame;
use crate::report::transcript::{FrameOptions, Transcript};
use crate::setup::rules::Rules;
use crate::solve::Coach;
use crate::util::error::Error;
use crate::util::observer::Observer;
use crate::util::parallel::lock;

/// The most frames on one page. A longer game is shown in parts.
const MAX_FRAMES: usize = 500;
/// The longest time for which one request reviews moves. A page that needs more sends another.
const REVIEWING_TIME: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
pub struct ViewerQuery {
    /// A stored game's [key](super::game_key::GameKey).
    pub id: Option<String>,
    /// The seat whose view is shown, from 1. With `None`, the page shows only public information.
    seat: Option<usize>,
    /// The first move to show.
    #[serde(default)]
    from: usize,
}

impl ViewerQuery {
    /// The rest of an address that shows the same.
    pub fn seat_and_move(&self) -> String {
        let seat = self.seat.map(|seat| format!("&seat={seat}"));
        let from = (self.from > 0).then(|| format!("&from={}", self.from));
        seat.into_iter().chain(from).collect()
    }

    fn viewer(&self, transcript: &Transcript) -> Result<Option<usize>, HttpError> {
        let has_seat = self.seat.is_none_or(|seat| (1..=transcript.names.len()).contains(&seat));
        if !has_seat || self.from > transcript.moves.len() {
            return Err(HttpError::not_found("this game has no such seat or move"));
        }
        Ok(self.seat.map(|seat| seat - 1))
    }

    /// Returns the data that `game.html` shows.
    pub fn page(&self, transcript: &Transcript, title: String) -> Result<Value, HttpError> {
        let options = FrameOptions { viewer: self.viewer(transcript)?, has_pictures: true };
        let end = self.from + MAX_FRAMES;
        let goes_on = end <= transcript.moves.len();
        let frames = transcript.frames(self.from..end, options);
        let verdict = transcript.verdict.clone().filter(|_| !goes_on);
        Ok(json!({
            "title": title,
            "games": [ShownGame { title: title.clone(), number: None, first: self.from, frames, verdict }],
            "styles": [transcript.game.presentation().picture_style()],
            "names": transcript.names,
            "seat": self.seat,
            "first": self.from,
            "earlier": (self.from > 0).then(|| self.from.saturating_sub(MAX_FRAMES)),
            "later": goes_on.then_some(end),
        }))
    }

    /// Goes on with the review of the game that `name` stands for, and returns all of it so far.
    pub fn insights(
        &self,
        app: &App,
        name: &str,
        rules: &Rules,
        transcript: &Transcript,
        request: &dyn Observer,
    ) -> Result<Value, HttpError> {
        let seat = self.viewer(transcript)?.unwrap_or(0);
        let coach = app.coach(rules, request)?;
        let key = format!("{name} {seat} {}", self.from);
        let insights = app.reviews.get_or_put(&key, |_| true, Default::default);
        let mut insights = lock(&insights);
        let moves = transcript.moves.len();
        let rest = self.from + insights.len()..(self.from + MAX_FRAMES).min(moves + 1);
        if !rest.is_empty() && !request.is_cancelled() {
            let deadline = Instant::now() + REVIEWING_TIME;
            let must_stop = || request.is_cancelled() || Instant::now() > deadline;
            for own in annotate(&coach, transcript, rest.clone(), seat, must_stop)? {
                insights.push(Annotation { value: own.value.map(with_marks), ..own });
            }
        }
        let end = self.from + insights.len();
        let scope = if insights.len() == moves + 1 {
            String::new()
        } else {
            let last = end.saturating_sub(1);
            format!("Only moves {} to {last} of {moves} are counted here. ", self.from.max(1))
        };
        let with_mistakes = insights.iter().filter(|insight| insight.mistake.is_some());
        let tally = tally(with_mistakes.map(|insight| insight.seat), &transcript.names);
        Ok(json!({
            "insights": *insights,
            "tally": with_marks(format!("{scope}{tally} {}", coach.method(rules.game()))),
            "is_complete": end >= rest.end,
        }))
    }
}

impl App {
    pub(super) fn coach(&self, rules: &Rules, request: &dyn Observer) -> Result<Coach, Error> {
        let key = format!("{} {:?}", rules.table(), rules.version());
        let rules = rules.clone();
        self.coaches.get(&key, "the advice", request, move |observer| coach_for(&rules, observer))
    }
}
