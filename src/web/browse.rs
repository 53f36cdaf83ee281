//! The pages of stored runs.

use std::time::Duration;

use axum::extract::{Path, Query};
use axum::response::Response;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::{Value, json};

use super::reply::{self, AppState, HttpError};
use super::run_index::{IndexedRun, MAX_RUNS};
use super::viewer::ViewerQuery;
use crate::ops::{FoundGame, GameResult, Games};
use crate::play::record::Record;
use crate::report::html;
use crate::report::html::shown_game::{self, ShownGame};
use crate::report::transcript::Transcript;
use crate::runs::StoredRun;
use crate::setup::rules::Rules;
use crate::stats::{RunDescription, label};
use crate::util::error::Error;
use crate::util::parallel::lock;

/// The longest time for which one request reads games. A page that needs more sends another
/// request.
const READING_TIME: Duration = Duration::from_millis(300);
const GAMES_PER_PAGE: usize = 50;

/// Adds the run's key and title, which every page of a run shows.
fn with_run(run: &IndexedRun, mut content: Value) -> Value {
    content["run"] = json!({ "key": run.key(), "title": run.title() });
    content
}

pub async fn runs(app: AppState) -> Response {
    reply::page(app, "runs.html", |app| {
        let runs = app.run_index.runs();
        let card = |run| {
            let error = |why| json!({ "error": format!("{why:#}") });
            with_run(run, describe(run).unwrap_or_else(error))
        };
        Ok(json!({
            "title": "runs",
            "root": app.run_index.root.display().to_string(),
            "runs": runs.iter().map(card).collect_vec(),
            "is_cut": runs.len() == MAX_RUNS,
        }))
    })
    .await
}

fn describe(run: &IndexedRun) -> anyhow::Result<Value> {
    let stored = StoredRun::open(&run.folder)?;
    let plan = stored.plan();
    Ok(json!({
        "game": RunDescription::of(plan).game,
        "agents": plan.agents,
        "played": stored.games_played()?,
        "planned": (!plan.is_open_ended && plan.sprt.is_none()).then(|| stored.schedule.len()),
    }))
}

pub async fn standings(app: AppState, Path(key): Path<String>) -> Response {
    reply::page(app, "standings.html", move |app| {
        let (run, tail) = app.run_index.find(&key)?;
        let standings = lock(&tail).standings(READING_TIME)?;
        let content = json!({
            "title": run.title(),
            "results": standings.results,
            "is_unfinished": standings.is_unfinished,
            "share_read": standings.share_read,
        });
        Ok(with_run(&run, content))
    })
    .await
}

#[derive(Deserialize)]
pub struct AgentQuery {
    name: String,
}

pub async fn agent(
    app: AppState,
    Path(key): Path<String>,
    Query(AgentQuery { name }): Query<AgentQuery>,
) -> Response {
    reply::page(app, "agent.html", move |app| {
        let (run, tail) = app.run_index.find(&key)?;
        let mut tail = lock(&tail);
        let review = tail.review(&name, READING_TIME)?;
        let content = json!({
            "title": name,
            "feedback": html::feedback(&review),
            "is_unfinished": !review.warnings.is_empty(),
            "share_read": tail.share_read,
        });
        Ok(with_run(&run, content))
    })
    .await
}

/// The filters of the page that lists games. A form sends an empty string for a filter that is not
/// set.
#[derive(Default, Deserialize, serde::Serialize)]
#[serde(default)]
pub struct FilterForm {
    agent: String,
    opponent: String,
    result: String,
    point: String,
    from: u64,
}

impl FilterForm {
    fn apply<'a>(&self, mut games: Games<'a>) -> Result<Games<'a>, Error> {
        if !self.agent.is_empty() {
            games = games.agent(&self.agent);
        }
        if !self.opponent.is_empty() {
            games = games.opponent(&self.opponent);
        }
        if !self.result.is_empty() {
            let result = GameResult::deserialize(self.result.as_str().into_deserializer());
            games = games.result(result.map_err(|why: serde::de::value::Error| Error::input(why))?);
        }
        if !self.point.is_empty() {
            games = games.point(self.point.parse::<usize>().unwrap_or(0).wrapping_sub(1));
        }
        Ok(games)
    }

    /// Returns a message if the user must still choose a filter.
    fn missing_choice(&self) -> Option<&'static str> {
        let needs_agent = ["win", "loss"].contains(&self.result.as_str());
        (needs_agent && self.agent.is_empty())
            .then_some("Choose the agent whose wins or losses you want.")
    }
}

pub async fn games(
    app: AppState,
    Path(key): Path<String>,
    Query(form): Query<FilterForm>,
) -> Response {
    reply::page(app, "games.html", move |app| {
        let (run, tail) = app.run_index.find(&key)?;
        let tail = lock(&tail);
        let stored = tail.run();
        let points =
            stored.plan().points.iter().map(|point| label(&point.params.iter().cloned().collect()));
        let mut content = json!({
            "title": format!("games of {}", run.title()),
            "agents": stored.agents(),
            "points": points.collect_vec(),
            "choices": form,
            "lack": form.missing_choice(),
        });
        if form.missing_choice().is_none() {
            let page =
                form.apply(Games::new(stored))?.page(form.from, GAMES_PER_PAGE, READING_TIME)?;
            let row = |game: &FoundGame| json!({ "game": game, "verdict": game.verdict });
            content["rows"] = page.games.iter().map(row).collect();
            content["is_full"] = (page.games.len() == GAMES_PER_PAGE).into();
            content["next"] = page.next.into();
        }
        Ok(with_run(&run, content))
    })
    .await
}

fn find_game(stored: &StoredRun, number: u64) -> Result<Record, HttpError> {
    let record = stored.schedule.find(number).map_or(Ok(None), |id| stored.jump_to(id))?;
    record.ok_or_else(|| HttpError::not_found(format!("this folder holds no game {number}")))
}

fn rules_of(stored: &StoredRun, record: &Record) -> Result<Rules, Error> {
    Rules::stored(&stored.plan().points[stored.schedule.point_of(record.fixture.id)])
}

pub async fn game(
    app: AppState,
    Path((key, number)): Path<(String, u64)>,
    Query(query): Query<ViewerQuery>,
) -> Response {
    reply::page(app, "game.html", move |app| {
        let (run, tail) = app.run_index.find(&key)?;
        let tail = lock(&tail);
        let stored = tail.run();
        let record = find_game(stored, number)?;
        let mut content = match rules_of(stored, &record) {
            Ok(rules) => {
                let transcript = Transcript::of(&record, &rules, stored.agents())?;
                let title = shown_game::title(&record, &transcript.names, stored.plan(), &stored.schedule);
                query.page(&transcript, title)?
            }
            Err(why) => {
                let game = ShownGame::without_rules(&record, stored.plan(), &stored.schedule);
                json!({ "title": game.title, "games": [game], "styles": [], "omission": why.to_string() })
            }
        };
        content["number"] = number.into();
        Ok(with_run(&run, content))
    })
    .await
}

pub async fn insights(
    app: AppState,
    Path((key, number)): Path<(String, u64)>,
    Query(query): Query<ViewerQuery>,
) -> Response {
    reply::data(app, move |app| {
        let (_, tail) = app.run_index.find(&key)?;
        let tail = lock(&tail);
        let record = find_game(tail.run(), number)?;
        let rules = rules_of(tail.run(), &record)?;
        let transcript = Transcript::of(&record, &rules, tail.run().agents())?;
        // The run's other pages need not wait for the review.
        drop(tail);
        let rules = rules.for_fixture(&record.fixture)?;
        query.insights(app, &rules, &transcript)
    })
    .await
}
