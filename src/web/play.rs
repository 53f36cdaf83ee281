//! The pages and requests of a game that is played in the browser.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Response;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::App;
use super::lobby::Order;
use super::recent;
use super::reply::{self, Refusal, Shared};
use super::table::{Action, Table};
use super::viewer::Viewpoint;
use crate::core::game::Game;
use crate::report::transcript::Transcript;
use crate::setup::rules::Rules;
use crate::util::error::{Error, ErrorKind};
use crate::util::parallel::lock;

impl App {
    fn table(&self, id: &str) -> Result<recent::Shared<Table>, Refusal> {
        let gone = "this game is gone: the server keeps the latest ones, and only while it runs";
        self.tables.get(id).ok_or_else(|| Refusal::not_found(gone))
    }

    /// Returns a game for review. A review shows every seat's hidden information, so the game must
    /// be over.
    fn finished_game(&self, id: &str) -> Result<(Rules, Transcript), Refusal> {
        let table = self.table(id)?;
        let table = lock(&table);
        if table.session.mover().is_some() {
            return Err(
                Error::new(ErrorKind::Conflict, "a game is reviewed once it is over").into()
            );
        }
        Ok((table.rules.clone(), table.transcript()))
    }
}

pub async fn lobby(app: Shared, Query(form): Query<BTreeMap<String, String>>) -> Response {
    reply::page(app, "lobby.html", move |app| Ok(app.lobby.page(&form))).await
}

pub async fn open(app: Shared, Json(order): Json<Order>) -> Response {
    reply::data(app, move |app| {
        let id = format!("{:032x}", rand::random::<u128>());
        app.tables.put(&id, Table::open(&app.lobby, order)?);
        Ok(json!({ "address": format!("/tables/{id}") }))
    })
    .await
}

pub async fn page(app: Shared, Path(id): Path<String>) -> Response {
    reply::page(app, "table.html", move |app| {
        let rules = lock(&*app.table(&id)?).rules.clone();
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
pub struct Privacy {
    #[serde(default)]
    alone: bool,
}

pub async fn state(
    app: Shared,
    Path(id): Path<String>,
    Query(privacy): Query<Privacy>,
) -> Response {
    reply::data(app, move |app| Ok(lock(&*app.table(&id)?).state(privacy.alone))).await
}

#[derive(Deserialize)]
pub struct Act {
    version: u64,
    #[serde(flatten)]
    action: Action,
}

pub async fn act(app: Shared, Path(id): Path<String>, Json(act): Json<Act>) -> Response {
    reply::data(app, move |app| {
        let table = app.table(&id)?;
        let mut table = lock(&table);
        table.act(act.action, act.version)?;
        Ok(table.state(false))
    })
    .await
}

pub async fn hint(app: Shared, Path(id): Path<String>) -> Response {
    reply::data(app, move |app| {
        let table = app.table(&id)?;
        let table = lock(&table);
        table.person_to_move()?;
        let coach = app.coach(&table.rules)?;
        let advice = lock(&coach).hint(table.session.game(), table.session.state())?;
        let moves = advice.moves.iter().map(ToString::to_string).collect_vec();
        Ok(json!({ "text": advice.text, "moves": moves }))
    })
    .await
}

pub async fn review(
    app: Shared,
    Path(id): Path<String>,
    Query(viewpoint): Query<Viewpoint>,
) -> Response {
    reply::page(app, "game.html", move |app| {
        let (_, transcript) = app.finished_game(&id)?;
        let mut content =
            viewpoint.page(&transcript, format!("Review: {}", transcript.names.join(" v ")))?;
        content["table"] = id.into();
        Ok(content)
    })
    .await
}

pub async fn insights(
    app: Shared,
    Path(id): Path<String>,
    Query(viewpoint): Query<Viewpoint>,
) -> Response {
    reply::data(app, move |app| {
        let (rules, transcript) = app.finished_game(&id)?;
        viewpoint.insights(app, &rules, &transcript)
    })
    .await
}
