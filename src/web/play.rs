//! The pages and requests of a game that is played in the browser.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Response;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::App;
use super::live_game::{Action, LiveGame};
use super::lobby::Order;
use super::lru_cache;
use super::reply::{self, AppState, HttpError};
use super::viewer::ViewerQuery;
use crate::core::game::Game;
use crate::report::transcript::Transcript;
use crate::setup::rules::Rules;
use crate::util::error::{Error, ErrorKind};
use crate::util::parallel::lock;

impl App {
    fn live_game(&self, id: &str) -> Result<lru_cache::Shared<LiveGame>, HttpError> {
        let gone = "this game is gone: the server keeps the latest ones, and only while it runs";
        self.live_games.get(id).ok_or_else(|| HttpError::not_found(gone))
    }

    /// Returns a game for review. A review shows every seat's hidden information, so the game must
    /// be over.
    fn finished_game(&self, id: &str) -> Result<(Rules, Transcript), HttpError> {
        let live_game = self.live_game(id)?;
        let live_game = lock(&live_game);
        if live_game.session.mover().is_some() {
            return Err(
                Error::new(ErrorKind::Conflict, "a game is reviewed once it is over").into()
            );
        }
        Ok((live_game.rules.clone(), live_game.transcript()))
    }
}

pub async fn lobby(app: AppState, Query(form): Query<BTreeMap<String, String>>) -> Response {
    reply::page(app, "lobby.html", move |app| Ok(app.lobby.page(&form))).await
}

pub async fn open(app: AppState, Json(order): Json<Order>) -> Response {
    reply::data(app, move |app| {
        let id = format!("{:032x}", rand::random::<u128>());
        app.live_games.put(&id, LiveGame::open(&app.lobby, order)?);
        Ok(json!({ "address": format!("/tables/{id}") }))
    })
    .await
}

pub async fn page(app: AppState, Path(id): Path<String>) -> Response {
    reply::page(app, "table.html", move |app| {
        let rules = lock(&*app.live_game(&id)?).rules.clone();
        let presentation = rules.game().presentation();
        Ok(json!({
            "title": "play",
            "rules": presentation.rules_in_brief(),
            "styles": [presentation.picture_style()],
        }))
    })
    .await
}

#[derive(Deserialize)]
pub struct StateQuery {
    #[serde(default)]
    alone: bool,
}

pub async fn state(
    app: AppState,
    Path(id): Path<String>,
    Query(query): Query<StateQuery>,
) -> Response {
    reply::data(app, move |app| Ok(lock(&*app.live_game(&id)?).state(query.alone))).await
}

#[derive(Deserialize)]
pub struct Act {
    version: u64,
    #[serde(flatten)]
    action: Action,
}

pub async fn act(app: AppState, Path(id): Path<String>, Json(act): Json<Act>) -> Response {
    reply::data(app, move |app| {
        let live_game = app.live_game(&id)?;
        let mut live_game = lock(&live_game);
        live_game.act(act.action, act.version)?;
        Ok(live_game.state(false))
    })
    .await
}

pub async fn hint(app: AppState, Path(id): Path<String>) -> Response {
    reply::data(app, move |app| {
        let live_game = app.live_game(&id)?;
        let live_game = lock(&live_game);
        live_game.person_to_move()?;
        let coach = app.coach(&live_game.rules)?;
        let advice = lock(&coach).hint(live_game.session.game(), live_game.session.state())?;
        let moves = advice.moves.iter().map(ToString::to_string).collect_vec();
        Ok(json!({ "text": advice.text, "moves": moves }))
    })
    .await
}

pub async fn review(
    app: AppState,
    Path(id): Path<String>,
    Query(query): Query<ViewerQuery>,
) -> Response {
    reply::page(app, "game.html", move |app| {
        let (_, transcript) = app.finished_game(&id)?;
        let mut content =
            query.page(&transcript, format!("Review: {}", transcript.names.join(" v ")))?;
        content["table"] = id.into();
        Ok(content)
    })
    .await
}

pub async fn insights(
    app: AppState,
    Path(id): Path<String>,
    Query(query): Query<ViewerQuery>,
) -> Response {
    reply::data(app, move |app| {
        let (rules, transcript) = app.finished_game(&id)?;
        query.insights(app, &rules, &transcript)
    })
    .await
}
