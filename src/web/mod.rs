//! `tournoi serve`: a local web app that calls the operations.
//!
//! Pages are made on the server from `pages/` and the report's parts. Small scripts keep
//! them up to date, and turn clicks into moves.

mod browse;
mod live_game;
mod lobby;
mod lru_cache;
mod origin_check;
mod play;
mod reply;
mod run_index;
mod viewer;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use include_dir::{Dir, include_dir};
use minijinja::Environment;

pub(crate) use lobby::Lobby;

use crate::report::html;
use crate::solve::Coach;
use crate::util::error::{Error, ErrorKind, OrKind};
use live_game::LiveGame;
use lru_cache::LruCache;
use run_index::RunIndex;

static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/pages");

const MAX_REQUEST_BYTES: usize = 4096;
const MAX_REQUESTS_AT_ONCE: usize = 8;
const MAX_LIVE_GAMES: usize = 64;
const MAX_COACHES: usize = 4;

struct App {
    templates: Environment<'static>,
    run_index: RunIndex,
    lobby: Lobby,
    live_games: LruCache<LiveGame>,
    /// The coach for each game, with the game's rules as the key.
    coaches: LruCache<Coach>,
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
            lobby,
            live_games: LruCache::new(MAX_LIVE_GAMES),
            coaches: LruCache::new(MAX_COACHES),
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
    pub fn run(self) -> std::io::Result<()> {
        let routes = Router::new()
            .route("/", get(play::lobby))
            .route("/scripts/{name}", get(reply::script))
            .route("/tables", post(play::open))
            .route("/tables/{id}", get(play::page))
            .route("/tables/{id}/state", get(play::state))
            .route("/tables/{id}/act", post(play::act))
            .route("/tables/{id}/hint", get(play::hint))
            .route("/tables/{id}/review", get(play::review))
            .route("/tables/{id}/review/insights", get(play::insights))
            .route("/runs", get(browse::runs))
            .route("/runs/{run}", get(browse::standings))
            .route("/runs/{run}/agent", get(browse::agent))
            .route("/runs/{run}/games", get(browse::games))
            .route("/runs/{run}/games/{number}", get(browse::game))
            .route("/runs/{run}/games/{number}/insights", get(browse::insights))
            .fallback(reply::no_such_page)
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
            .layer(axum::middleware::from_fn_with_state(self.port, origin_check::check))
            .with_state(Arc::new(self.app));
        self.listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime
            .worker_threads(1)
            .max_blocking_threads(MAX_REQUESTS_AT_ONCE)
            .thread_stack_size(8 << 20);
        let serve =
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await };
        runtime.enable_all().build()?.block_on(serve)
    }
}
