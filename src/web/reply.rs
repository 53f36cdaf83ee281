//! Turns an operation's result into an HTTP response.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde_json::{Value, json};
use tokio::runtime::Handle;

use super::{App, PAGES};
use crate::core::referee::guard_rules;
use crate::report::html::{self, PARTS};
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Canceller, check_cancelled};

pub type AppState = State<Arc<App>>;

/// Why a request does not get the content that it asked for.
#[derive(Clone)]
pub enum HttpError {
    Failed(StatusCode, String),
    /// The content is at this address.
    Moved(String),
}

impl HttpError {
    pub fn not_found(message: impl ToString) -> Self {
        Self::Failed(StatusCode::NOT_FOUND, message.to_string())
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
        Self::Failed(status, error.to_string())
    }
}

impl From<anyhow::Error> for HttpError {
    fn from(error: anyhow::Error) -> Self {
        Error::new(ErrorKind::Data, format!("{error:#}")).into()
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        match self.clone() {
            Self::Failed(status, message) => {
                (status, axum::Extension(self), message).into_response()
            }
            Self::Moved(address) => Redirect::to(&address).into_response(),
        }
    }
}

/// The server drops a request's future when the browser stops waiting for it.
struct CancelOnDrop(Canceller);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Runs `work` on one of these threads, because operations block.
async fn run_blocking<T: Send + 'static>(
    threads: &Handle,
    work: impl FnOnce(&Canceller) -> Result<T, HttpError> + Send + 'static,
) -> Result<T, HttpError> {
    let request = Canceller::default();
    let _guard = CancelOnDrop(request.clone());
    let guarded = move || {
        check_cancelled(&request)?;
        guard_rules(|| work(&request)).map_err(Error::from)?
    };
    let outcome = threads.spawn_blocking(guarded).await;
    outcome.unwrap_or_else(|panic| Err(Error::new(ErrorKind::Game, panic).into()))
}

/// Responds with the template, filled with the data from `content`.
pub async fn page(
    app: AppState,
    template: &'static str,
    content: impl FnOnce(&App, &Canceller) -> Result<Value, HttpError> + Send + 'static,
) -> Response {
    page_on(&Handle::current(), app, template, content).await
}

/// Like [`page`], for a page that reads whole runs.
pub async fn run_page(
    app: AppState,
    template: &'static str,
    content: impl FnOnce(&App, &Canceller) -> Result<Value, HttpError> + Send + 'static,
) -> Response {
    page_on(&app.run_reader.handle().clone(), app, template, content).await
}

async fn page_on(
    threads: &Handle,
    State(app): AppState,
    template: &'static str,
    content: impl FnOnce(&App, &Canceller) -> Result<Value, HttpError> + Send + 'static,
) -> Response {
    let render = move |request: &_| {
        Ok(Html(html::render(&app.templates, template, content(&app, request)?)?))
    };
    run_blocking(threads, render).await.into_response()
}

/// Responds with JSON for a script.
pub async fn data(
    State(app): AppState,
    content: impl FnOnce(&App, &Canceller) -> Result<Value, HttpError> + Send + 'static,
) -> Response {
    let work = move |request: &_| content(&app, request).map(Json);
    run_blocking(&Handle::current(), work).await.into_response()
}

pub async fn script(Path(name): Path<String>) -> Response {
    let mut files = PAGES.files().chain(PARTS.files());
    match files.find(|file| name.ends_with(".js") && file.path().as_os_str() == &*name) {
        Some(file) => ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], file.contents())
            .into_response(),
        None => no_such_page().await,
    }
}

pub async fn no_such_page() -> Response {
    HttpError::not_found("there is no such page").into_response()
}

/// Shows an error as a page to a person, while a script gets plain text.
pub async fn error_pages(State(app): AppState, request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|kinds| kinds.to_str().ok());
    let is_for_a_person = accepted.is_some_and(|kinds| kinds.contains("text/html"));
    let path = request.uri().path().to_owned();
    let response = next.run(request).await;
    let status = response.status();
    if !is_for_a_person || !(status.is_client_error() || status.is_server_error()) {
        return response;
    }
    let message = match response.extensions().get() {
        Some(HttpError::Failed(_, message)) => message,
        _ => "this address is mistyped or cut short",
    };
    let run = path.strip_prefix("/runs/").and_then(|rest| rest.split_once('/'));
    let content = json!({
        "title": if status.is_client_error() { "Nothing to show" } else { "Something went wrong" },
        "message": message,
        "run_address": run.map(|(key, _)| format!("/runs/{key}")),
    });
    let page = html::render(&app.templates, "error.html", content).unwrap_or_default();
    (status, Html(page)).into_response()
}
