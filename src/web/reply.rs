//! Turns an operation's result into an HTTP response.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use serde_json::{Value, json};

use super::{App, PAGES};
use crate::core::referee::guard_rules;
use crate::report::html::{self, PARTS};
use crate::util::error::{Error, ErrorKind};

pub type AppState = State<Arc<App>>;

pub struct HttpError {
    status: StatusCode,
    message: String,
}

impl HttpError {
    pub fn not_found(message: impl ToString) -> Self {
        Self { status: StatusCode::NOT_FOUND, message: message.to_string() }
    }
}

impl From<Error> for HttpError {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Input | ErrorKind::Unsupported | ErrorKind::Unsolved => {
                StatusCode::BAD_REQUEST
            }
            ErrorKind::Conflict => StatusCode::CONFLICT,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self { status, message: error.to_string() }
    }
}

impl From<anyhow::Error> for HttpError {
    fn from(error: anyhow::Error) -> Self {
        Error::new(ErrorKind::Data, format!("{error:#}")).into()
    }
}

/// Runs `work` on a separate thread, because operations block.
async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, HttpError> + Send + 'static,
) -> Result<T, HttpError> {
    let guarded = || guard_rules(work).map_err(Error::from)?;
    let outcome = tokio::task::spawn_blocking(guarded).await;
    outcome.unwrap_or_else(|panic| Err(Error::new(ErrorKind::Game, panic).into()))
}

/// Responds with the template, filled with the data from `content`, or else with an error page.
pub async fn page(
    State(app): AppState,
    template: &'static str,
    content: impl FnOnce(&App) -> Result<Value, HttpError> + Send + 'static,
) -> Response {
    let own = app.clone();
    match run_blocking(move || Ok(html::render(&own.templates, template, content(&own)?)?)).await {
        Ok(page) => Html(page).into_response(),
        Err(HttpError { status, message }) => {
            let content = json!({ "title": status.canonical_reason(), "message": message });
            (status, Html(html::render(&app.templates, "error.html", content).unwrap_or_default()))
                .into_response()
        }
    }
}

/// Responds with JSON for a script, or else with the error as plain text.
pub async fn data(
    State(app): AppState,
    content: impl FnOnce(&App) -> Result<Value, HttpError> + Send + 'static,
) -> Response {
    match run_blocking(move || content(&app)).await {
        Ok(data) => Json(data).into_response(),
        Err(HttpError { status, message }) => (status, message).into_response(),
    }
}

pub async fn script(app: AppState, Path(name): Path<String>) -> Response {
    let mut files = PAGES.files().chain(PARTS.files());
    match files.find(|file| name.ends_with(".js") && file.path().as_os_str() == &*name) {
        Some(file) => ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], file.contents())
            .into_response(),
        None => no_such_page(app).await,
    }
}

pub async fn no_such_page(app: AppState) -> Response {
    page(app, "", |_| Err(HttpError::not_found("there is no such page"))).await
}
