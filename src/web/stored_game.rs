//! The page of one stored game, and its review.

use axum::extract::{Path, Query};
use axum::response::Response;
use serde_json::json;

use super::App;
use super::browse::with_run;
use super::game_key::GameKey;
use super::reply::{self, AppState, HttpError};
use super::run_index::IndexedRun;
use super::viewer::ViewerQuery;
use crate::play::record::Record;
use crate::report::html::shown_game::{self, ShownGame};
use crate::report::transcript::Transcript;
use crate::runs::{Incident, StoredRun};
use crate::util::parallel::lock;

/// The run's key and the game's number.
type GamePath = Path<(String, u64)>;

/// Finds the game that an address names, and passes it to `show`. If the address lacks the game's
/// key, or the game has another number or folder by now, the browser is sent to its own address.
fn with_game<T>(
    app: &App,
    Path((run_key, number)): &GamePath,
    query: &ViewerQuery,
    suffix: &str,
    show: impl FnOnce(&IndexedRun, &StoredRun, Record) -> Result<T, HttpError>,
) -> Result<T, HttpError> {
    let run = app.run_index.find(run_key)?;
    let tail = app.run_index.open(&run)?;
    let tail = lock(&tail);
    let stored = tail.run();
    let moved = |run: &IndexedRun, record: &Record, key: &GameKey| {
        let (number, rest) = (record.fixture.id.number, query.seat_and_move());
        HttpError::Moved(format!("{}/games/{number}{suffix}?id={key}{rest}", run.address()))
    };
    let numbered = stored.schedule.find(*number).map_or(Ok(None), |id| stored.jump_to(id))?;
    let Some(text) = &query.id else {
        let not_found = || HttpError::not_found(format!("this folder holds no game {number}"));
        let record = numbered.ok_or_else(not_found)?;
        return Err(moved(&run, &record, &GameKey::of(&record, stored)));
    };
    let key = GameKey::parse(text)
        .ok_or_else(|| HttpError::not_found("this address is mistyped or cut short"))?;
    if let Some(record) = numbered.filter(|record| GameKey::of(record, stored) == key) {
        return show(&run, stored, record);
    }
    if let Some(record) = key.find_in(stored)? {
        return Err(moved(&run, &record, &key));
    }
    for replaced in app.run_index.replaced_in(&run) {
        if let Some(record) = key.find_in(&StoredRun::open(&replaced.folder)?)? {
            return Err(moved(&replaced, &record, &key));
        }
    }
    Err(HttpError::not_found("this game is neither in the run nor among its replaced games"))
}

fn standard_error(run: &IndexedRun, stored: &StoredRun, record: &Record) -> Option<String> {
    let own = Incident::of(record, stored.agents())?;
    let incidents = Incident::read_all(&run.folder);
    let matching = incidents.filter(|other| (other.game, &other.cause) == (own.game, &own.cause));
    Some(matching.last()?.stderr)
}

pub async fn page(app: AppState, path: GamePath, Query(query): Query<ViewerQuery>) -> Response {
    reply::page(app, "game.html", move |app, _| {
        with_game(app, &path, &query, "", |run, stored, record| {
            let (plan, schedule) = (stored.plan(), &stored.schedule);
            let mut content = match stored.rules_of(&record) {
                Ok(rules) => {
                    let transcript = Transcript::of(&record, &rules, stored.agents())?;
                    let title = shown_game::title(&record, &transcript.names, plan, schedule);
                    query.page(&transcript, title)?
                }
                Err(why) => {
                    let game = ShownGame::without_rules(&record, plan, schedule);
                    json!({ "title": game.title, "games": [game], "omission": why.to_string() })
                }
            };
            content["number"] = record.fixture.id.number.into();
            content["id"] = GameKey::of(&record, stored).to_string().into();
            content["stderr"] = standard_error(run, stored, &record).into();
            content["is_replaced"] = stored.is_set_aside().into();
            Ok(with_run(run, content))
        })
    })
    .await
}

pub async fn insights(app: AppState, path: GamePath, Query(query): Query<ViewerQuery>) -> Response {
    reply::data(app, move |app, request| {
        // The review is made afterwards, so that the run's other pages need not wait for it.
        let (name, rules, transcript) =
            with_game(app, &path, &query, "/insights", |run, stored, record| {
                let rules = stored.rules_of(&record)?;
                let transcript = Transcript::of(&record, &rules, stored.agents())?;
                let name = format!("{} {}", run.key(), GameKey::of(&record, stored));
                Ok((name, rules.for_fixture(&record.fixture)?, transcript))
            })?;
        query.insights(app, &name, &rules, &transcript, request)
    })
    .await
}
