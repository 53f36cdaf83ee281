//! The pages of stored runs.

use std::time::Duration;

use axum::extract::{Path, Query};
use axum::response::Response;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::{Value, json};

use super::App;
use super::reply::{self, Refusal, Shared};
use super::shelf::{MAX_RUNS, Shelved};
use super::viewer::Viewpoint;
use crate::ops::{FoundGame, GameResult, Games};
use crate::report::html::{self, shown_game};
use crate::report::transcript::Transcript;
use crate::runs::StoredRun;
use crate::setup::rules::Rules;
use crate::stats::{Background, label};
use crate::util::error::Error;
use crate::util::parallel::lock;

/// The longest time for which one request reads games. A page that needs more sends another
/// request.
const READING_TIME: Duration = Duration::from_millis(300);
const GAMES_PER_PAGE: usize = 50;

/// Adds the run's key and title, which every page of a run shows.
fn of_run(run: &Shelved, mut content: Value) -> Value {
    content["run"] = json!({ "key": run.key(), "title": run.title() });
    content
}

pub async fn runs(app: Shared) -> Response {
    reply::page(app, "runs.html", |app| {
        let runs = app.shelf.runs();
        let card = |run| {
            let damage = |why| json!({ "error": format!("{why:#}") });
            of_run(run, describe(run).unwrap_or_else(damage))
        };
        Ok(json!({
            "title": "runs",
            "root": app.shelf.root.display().to_string(),
            "runs": runs.iter().map(card).collect_vec(),
            "is_cut": runs.len() == MAX_RUNS,
        }))
    })
    .await
}

fn describe(run: &Shelved) -> anyhow::Result<Value> {
    let stored = StoredRun::open(&run.folder)?;
    let plan = stored.plan();
    Ok(json!({
        "game": Background::of(plan).game,
        "agents": plan.agents,
        "played": stored.games_played()?,
        "planned": (!plan.is_open_ended && plan.sprt.is_none()).then(|| stored.schedule.len()),
    }))
}

pub async fn standings(app: Shared, Path(key): Path<String>) -> Response {
    reply::page(app, "standings.html", move |app| {
        let (run, follower) = app.shelf.find(&key)?;
        let standings = lock(&follower).standings(READING_TIME)?;
        let content = json!({
            "title": run.title(),
            "results": standings.results,
            "is_unfinished": standings.is_unfinished,
            "share_read": standings.share_read,
        });
        Ok(of_run(&run, content))
    })
    .await
}

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

pub async fn agent(
    app: Shared,
    Path(key): Path<String>,
    Query(Named { name }): Query<Named>,
) -> Response {
    reply::page(app, "agent.html", move |app| {
        let (run, follower) = app.shelf.find(&key)?;
        let mut follower = lock(&follower);
        let review = follower.review(&name, READING_TIME)?;
        let content = json!({
            "title": name,
            "feedback": html::feedback(&review),
            "is_unfinished": !review.warnings.is_empty(),
            "share_read": follower.share_read,
        });
        Ok(of_run(&run, content))
    })
    .await
}

/// The filters of the page that lists games. A form sends an empty string for a filter that is not
/// set.
#[derive(Default, Deserialize, serde::Serialize)]
#[serde(default)]
pub struct Choices {
    agent: String,
    opponent: String,
    result: String,
    point: String,
    from: u64,
}

impl Choices {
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
    fn lack(&self) -> Option<&'static str> {
        let is_somebodys = ["win", "loss"].contains(&self.result.as_str());
        (is_somebodys && self.agent.is_empty())
            .then_some("Choose the agent whose wins or losses you want.")
    }
}

pub async fn games(
    app: Shared,
    Path(key): Path<String>,
    Query(choices): Query<Choices>,
) -> Response {
    reply::page(app, "games.html", move |app| {
        let (run, follower) = app.shelf.find(&key)?;
        let follower = lock(&follower);
        let stored = follower.run();
        let points =
            stored.plan().points.iter().map(|point| label(&point.params.iter().cloned().collect()));
        let mut content = json!({
            "title": format!("games of {}", run.title()),
            "agents": stored.agents(),
            "points": points.collect_vec(),
            "choices": choices,
            "lack": choices.lack(),
        });
        if choices.lack().is_none() {
            let page = choices.apply(Games::new(stored))?.page(
                choices.from,
                GAMES_PER_PAGE,
                READING_TIME,
            )?;
            let row = |game: &FoundGame| json!({ "game": game, "verdict": game.verdict });
            content["rows"] = page.games.iter().map(row).collect();
            content["is_full"] = (page.games.len() == GAMES_PER_PAGE).into();
            content["next"] = page.next.into();
        }
        Ok(of_run(&run, content))
    })
    .await
}

struct Opened {
    run: Shelved,
    rules: Rules,
    transcript: Transcript,
    title: String,
}

fn open_game(app: &App, key: &str, number: u64) -> Result<Opened, Refusal> {
    let (run, follower) = app.shelf.find(key)?;
    let follower = lock(&follower);
    let stored = follower.run();
    let record = stored.schedule.find(number).map_or(Ok(None), |id| stored.jump_to(id))?;
    let record =
        record.ok_or_else(|| Refusal::not_found(format!("this folder holds no game {number}")))?;
    let rules = Rules::stored(&stored.plan().points[stored.schedule.point_of(record.fixture.id)])?;
    let transcript = Transcript::of(&record, &rules, stored.agents())?;
    let title = shown_game::title(&record, &transcript.names, stored.plan(), &stored.schedule);
    Ok(Opened { run, rules: rules.for_fixture(&record.fixture)?, transcript, title })
}

pub async fn game(
    app: Shared,
    Path((key, number)): Path<(String, u64)>,
    Query(viewpoint): Query<Viewpoint>,
) -> Response {
    reply::page(app, "game.html", move |app| {
        let Opened { run, transcript, title, .. } = open_game(app, &key, number)?;
        let mut content = viewpoint.page(&transcript, title)?;
        content["number"] = number.into();
        Ok(of_run(&run, content))
    })
    .await
}

pub async fn insights(
    app: Shared,
    Path((key, number)): Path<(String, u64)>,
    Query(viewpoint): Query<Viewpoint>,
) -> Response {
    reply::data(app, move |app| {
        let Opened { rules, transcript, .. } = open_game(app, &key, number)?;
        viewpoint.insights(app, &rules, &transcript)
    })
    .await
}
