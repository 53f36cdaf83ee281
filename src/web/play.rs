//! The pages and requests of a game that is played in the browser.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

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
    /// be over. The game's version is returned too, since an undo can lead to another end.
    fn finished_game(&self, id: &str) -> Result<(Rules, Transcript, u64), HttpError> {
        let live_game = self.live_game(id)?;
        let live_game = lock(&live_game);
        if live_game.session.mover().is_some() {
            return Err(
                Error::new(ErrorKind::Conflict, "a game is reviewed once it is over").into()
            );
        }
        Ok((live_game.rules.clone(), live_game.transcript(), live_game.version))
    }
}

pub async fn lobby(app: AppState, Query(form): Query<BTreeMap<String, String>>) -> Response {
    reply::page(app, "lobby.html", move |app, _| Ok(app.lobby.page(&form))).await
}

/// A sentence on each piece of slow work that is under way.
pub async fn progress(app: AppState) -> Response {
    reply::data(app, |app, _| {
        Ok([app.lobby.opponents.progress(), app.coaches.progress()].concat().into())
    })
    .await
}

pub async fn open(app: AppState, Json(order): Json<Order>) -> Response {
    reply::data(app, move |app, request| {
        let id = format!("{:032x}", rand::random::<u128>());
        app.live_games.put(&id, Arc::new(Mutex::new(LiveGame::open(&app.lobby, &order, request)?)));
        Ok(json!({ "address": format!("/tables/{id}") }))
    })
    .await
}

pub async fn page(app: AppState, Path(id): Path<String>) -> Response {
    reply::page(app, "table.html", move |app, _| {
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

pub async fn state(app: AppState, Path(id): Path<String>) -> Response {
    reply::data(app, move |app, _| {
        let live_game = app.live_game(&id)?;
        let mut live_game = lock(&live_game);
        live_game.hide_secrets();
        Ok(live_game.state())
    })
    .await
}

#[derive(Deserialize)]
pub struct Act {
    version: u64,
    #[serde(flatten)]
    action: Action,
}

pub async fn act(app: AppState, Path(id): Path<String>, Json(act): Json<Act>) -> Response {
    reply::data(app, move |app, _| {
        let live_game = app.live_game(&id)?;
        let mut live_game = lock(&live_game);
        live_game.act(act.action, act.version)?;
        Ok(live_game.state())
    })
    .await
}

/// Says why the spots that a person has clicked begin no move.
pub async fn explain(
    app: AppState,
    Path(id): Path<String>,
    Json(spots): Json<Vec<String>>,
) -> Response {
    reply::data(app, move |app, _| {
        let live_game = app.live_game(&id)?;
        let live_game = lock(&live_game);
        let view = live_game.session.view(live_game.person_asked()?);
        Ok(live_game.session.game().presentation().explain_clicks(&view, &spots).into())
    })
    .await
}

pub async fn hint(app: AppState, Path(id): Path<String>) -> Response {
    reply::data(app, move |app, request| {
        let live_game = app.live_game(&id)?;
        let live_game = lock(&live_game);
        live_game.person_asked()?;
        let (rules, state) = (live_game.rules.clone(), live_game.session.state().clone());
        // The game may go on while the coach is prepared.
        drop(live_game);
        let advice = app.coach(&rules, request)?.hint(rules.game(), &state)?;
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
    reply::page(app, "game.html", move |app, _| {
        let (_, transcript, _) = app.finished_game(&id)?;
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
    reply::data(app, move |app, request| {
        let (rules, transcript, version) = app.finished_game(&id)?;
        query.insights(app, &format!("{id} {version}"), &rules, &transcript, request)
    })
    .await
}
