//! `tournoi serve`: a local web app that calls the operations.
//!
//! Pages are made on the server from `pages/` and the report's parts. Small scripts keep
//! them up to date, and turn clicks into moves.

mod browse;
mod game_key;
mod game_options;
mod live_game;
mod lobby;
mod lru_cache;
mod opponents;
mod origin_check;
mod play;
mod preparations;
mod reply;
mod run_index;
mod stored_game;
mod user_check;
mod viewer;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use include_dir::{Dir, include_dir};
use minijinja::Environment;
use tokio::runtime::{Builder, Runtime};

pub(crate) use lobby::Lobby;

use crate::ops::annotations::Annotation;
use crate::report::html;
use crate::solve::Coach;
use crate::util::error::{Error, ErrorKind, OrKind};
use live_game::LiveGame;
use lru_cache::{LruCache, Shared};
use preparations::Preparations;
use run_index::RunIndex;

static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/pages");

const MAX_REQUEST_BYTES: usize = 16 << 10;
/// A request that waits holds a thread, so there must be many more than a browser can occupy.
const MAX_REQUESTS_AT_ONCE: usize = 256;
const STACK_BYTES: usize = 8 << 20;
const MAX_LIVE_GAMES: usize = 64;
const MAX_COACHES: usize = 4;
const MAX_REVIEWS: usize = 16;

struct App {
    templates: Environment<'static>,
    run_index: RunIndex,
    /// The one thread that reads whole runs. Each further thread would keep as much memory again.
    run_reader: Runtime,
    /// Each run's entry in the list of runs, with the folder's stamp at that time.
    run_cards: LruCache<(String, serde_json::Value)>,
    lobby: Lobby,
    live_games: LruCache<Shared<LiveGame>>,
    /// The coach for each game, with the game's rules as the key.
    coaches: Preparations<Coach>,
    /// The annotations that have been made so far for a page of a game.
    reviews: LruCache<Shared<Vec<Annotation>>>,
}

pub(crate) struct Server {
    listener: TcpListener,
    pub port: u16,
    app: App,
}

impl Server {
    /// Listens on loopback only. Port 0 picks a free one.
    pub fn bind(folder: &Path, port: u16, lobby: Lobby) -> Result<Self, Error> {
        let app = App {
            templates: html::templates(&[&html::PARTS, &PAGES]).or_kind(ErrorKind::Data)?,
            run_index: RunIndex::new(folder)?,
            run_reader: Builder::new_current_thread()
                .max_blocking_threads(1)
                .thread_keep_alive(Duration::MAX)
                .thread_stack_size(STACK_BYTES)
                .build()
                .map_err(|why| Error::new(ErrorKind::Io, why))?,
            run_cards: LruCache::new(run_index::MAX_RUNS),
            lobby,
            live_games: LruCache::new(MAX_LIVE_GAMES),
            coaches: Preparations::new(MAX_COACHES),
            reviews: LruCache::new(MAX_REVIEWS),
        };
        let bind_error = |why: std::io::Error| {
            let cause = if why.kind() == std::io::ErrorKind::AddrInUse {
                "it is in use".into()
            } else {
                why.to_string()
            };
            let advice = "choose another with `--port`, or a free one with `--port 0`";
            Error::new(ErrorKind::Io, format!("cannot listen on port {port}: {cause}; {advice}"))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(bind_error)?;
        Ok(Self { port: listener.local_addr().map_err(bind_error)?.port(), listener, app })
    }

    /// Serves until the process ends.
    pub fn run(self, answers_any_user: bool) -> std::io::Result<()> {
        let app = Arc::new(self.app);
        let mut routes = Router::new()
            .route("/", get(play::lobby))
            .route("/scripts/{name}", get(reply::script))
            .route("/progress", get(play::progress))
            .route("/tables", post(play::open))
            .route("/tables/{id}", get(play::page))
            .route("/tables/{id}/state", get(play::state))
            .route("/tables/{id}/act", post(play::act))
            .route("/tables/{id}/hint", get(play::hint))
            .route("/tables/{id}/explain", post(play::explain))
            .route("/tables/{id}/review", get(play::review))
            .route("/tables/{id}/review/insights", get(play::insights))
            .route("/runs", get(browse::runs))
            .route("/runs/{run}", get(browse::standings))
            .route("/runs/{run}/agent", get(browse::agent))
            .route("/runs/{run}/games", get(browse::games))
            .route("/runs/{run}/stamp", get(browse::stamp))
            .route("/runs/{run}/games/{number}", get(stored_game::page))
            .route("/runs/{run}/games/{number}/insights", get(stored_game::insights))
            .fallback(reply::no_such_page)
            .layer(axum::middleware::from_fn_with_state(app.clone(), reply::error_pages))
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
            .layer(axum::middleware::from_fn_with_state(self.port, origin_check::check))
            .with_state(app);
        if !answers_any_user {
            routes = routes.layer(axum::middleware::from_fn(user_check::check));
        }
        let routes = routes.into_make_service_with_connect_info::<user_check::Client>();
        self.listener.set_nonblocking(true)?;
        let mut runtime = Builder::new_multi_thread();
        runtime
            .worker_threads(1)
            .max_blocking_threads(MAX_REQUESTS_AT_ONCE)
            .thread_stack_size(STACK_BYTES);
        let serve =
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await };
        runtime.enable_all().build()?.block_on(serve)
    }
}
