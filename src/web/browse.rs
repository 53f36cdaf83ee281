//! The pages of stored runs.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::extract::{Path, Query};
use axum::response::Response;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::{Value, json};

use super::App;
use super::game_key::GameKey;
use super::reply::{self, AppState, HttpError};
use super::run_index::{IndexedRun, MAX_RUNS};
use crate::ops::run_tail::RunTail;
use crate::ops::{FoundGame, GameResult, Games};
use crate::report::html;
use crate::runs::{self, StoredRun};
use crate::stats::{RunDescription, label};
use crate::util::error::Error;
use crate::util::observer::check_cancelled;
use crate::util::parallel::lock;

/// The longest time for which one request reads games. A page that needs more sends another
/// request.
const READING_TIME: Duration = Duration::from_millis(300);
const GAMES_PER_PAGE: usize = 50;

/// Adds the run's address and title, which every page of a run shows.
pub fn with_run(run: &IndexedRun, mut content: Value) -> Value {
    content["run"] = link(run);
    content
}

fn link(run: &IndexedRun) -> Value {
    json!({ "address": run.address(), "title": run.title() })
}

/// Makes the data of a page that follows a run, and adds what `progress.html` shows.
fn with_progress(
    app: &App,
    key: &str,
    content: impl FnOnce(&mut RunTail) -> Result<Value, HttpError>,
) -> Result<Value, HttpError> {
    let run = app.run_index.find(key)?;
    // The stamp is taken first, so that no change after it is missed.
    let stamp = runs::stamp(&run.folder);
    let tail = app.run_index.open(&run)?;
    let mut tail = lock(&tail);
    let mut content = content(&mut tail)?;
    content["stamp"] = stamp.into();
    content["status"] = tail.run().status()?.into();
    content["replaced"] = app.run_index.replaced_in(&run).iter().map(link).collect();
    Ok(with_run(&run, content))
}

pub async fn stamp(app: AppState, Path(key): Path<String>) -> Response {
    reply::data(app, move |app, _| Ok(runs::stamp(&app.run_index.find(&key)?.folder).into())).await
}

/// The key of each game by its number, for the links to it. A key needs the moves, which a list of
/// games does not read.
fn keys_of(run: &StoredRun, games: impl Iterator<Item = u64>) -> BTreeMap<u64, String> {
    let key = |number| {
        let record = run.jump_to(run.schedule.find(number)?).ok()??;
        Some((number, GameKey::of(&record, run).to_string()))
    };
    games.filter_map(key).collect()
}

pub async fn runs(app: AppState) -> Response {
    reply::run_page(app, "runs.html", |app, request| {
        let runs = app.run_index.runs();
        let card = |run: &IndexedRun| {
            check_cancelled(request)?;
            let stamp = runs::stamp(&run.folder);
            let error = |why| json!({ "error": format!("{why:#}") });
            let new = || (stamp.clone(), with_run(run, describe(run).unwrap_or_else(error)));
            Ok(app.run_cards.get_or_put(&run.name, |(old, _)| *old == stamp, new).1)
        };
        Ok(json!({
            "title": "runs",
            "root": app.run_index.root.display().to_string(),
            "runs": runs.iter().map(card).collect::<Result<Vec<_>, Error>>()?,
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
        "status": stored.status()?,
        "played": stored.games_played()?,
        "planned": (!plan.is_open_ended && plan.sprt.is_none()).then(|| stored.schedule.len()),
    }))
}

pub async fn standings(app: AppState, Path(key): Path<String>) -> Response {
    reply::run_page(app, "standings.html", move |app, _| {
        with_progress(app, &key, |tail| {
            let results = tail.standings(READING_TIME)?;
            Ok(json!({ "results": results, "share_read": tail.share_read }))
        })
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
    reply::run_page(app, "agent.html", move |app, _| {
        with_progress(app, &key, |tail| {
            let review = tail.review(&name, READING_TIME)?;
            let forfeits = review.forfeits.iter().flat_map(|group| {
                group.games.iter().copied().chain(group.examples.iter().map(|it| it.game))
            });
            let slowest = review.times.iter().flat_map(|times| &times.slowest).map(|it| it.game);
            Ok(json!({
                "title": name,
                "name": name,
                "feedback": html::feedback(&review),
                "game_keys": keys_of(tail.run(), forfeits.chain(slowest)),
                "share_read": tail.share_read,
            }))
        })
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
            let point = self.point.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            games = games.point(point.ok_or_else(|| Error::input("there is no such point"))?);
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
    reply::run_page(app, "games.html", move |app, _| {
        with_progress(app, &key, |tail| list_games(tail.run(), &form))
    })
    .await
}

fn list_games(stored: &StoredRun, form: &FilterForm) -> Result<Value, HttpError> {
    let points =
        stored.plan().points.iter().map(|point| label(&point.params.iter().cloned().collect()));
    let mut content = json!({
        "title": "games",
        "agents": stored.agents(),
        "points": points.collect_vec(),
        "choices": form,
        "games_per_page": GAMES_PER_PAGE,
        "missing_choice": form.missing_choice(),
    });
    if form.missing_choice().is_none() {
        let page = form.apply(Games::new(stored))?.page(form.from, GAMES_PER_PAGE, READING_TIME)?;
        let row = |game: &FoundGame| json!({ "game": game, "verdict": game.verdict });
        let numbers = page.games.iter().map(|game| game.record.number);
        content["rows"] = page.games.iter().map(row).collect();
        content["game_keys"] = json!(keys_of(stored, numbers));
        content["is_full"] = (page.games.len() == GAMES_PER_PAGE).into();
        content["next"] = page.next.into();
    }
    Ok(content)
}
