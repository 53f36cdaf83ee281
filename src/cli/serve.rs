//! `tournoi serve`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::progress::Progress;
use super::terminal::{Terminal, note, print, warn};
use crate::setup::config::Config;
use crate::web::{Lobby, Server};

/// Play in the browser, and look through the runs in a folder
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tournoi serve\n  tournoi serve --config bot.toml\n  tournoi serve results --agent mine=python:file=mine.py"
)]
pub struct Args {
    /// The folder whose runs are shown, at any depth up to five
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "P", default_value_t = 8064)]
    port: u16,
    /// Also offer this config's game, and its agents as opponents. Repeatable
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Also offer this opponent, written `type:key=value` as for `play`. Repeatable
    #[arg(long, value_name = "[NAME=]AGENT")]
    agent: Vec<String>,
    /// Also offer this game: one with keys that are not numbers, or a Python file, whose stored
    /// games are then shown in full. Repeatable
    #[arg(long)]
    game: Vec<String>,
    /// Answer the other users of this machine too
    #[arg(long)]
    any_user: bool,
}

impl Args {
    pub fn run(mut self) -> Result<()> {
        // Other commands take a config in this place.
        if self.folder.is_file() {
            self.config.push(std::mem::replace(&mut self.folder, ".".into()));
        }
        let configs = self.config.iter().map(Config::open).collect::<Result<_, _>>()?;
        let terminal = Arc::new(Terminal::default());
        let lobby = Lobby::new(&self.game, &self.agent, configs, terminal, &Progress::default())?;
        for warning in lobby.warnings() {
            warn(&warning);
        }
        let server = Server::bind(&self.folder, self.port, lobby)?;
        print(format!("http://127.0.0.1:{}/", server.port))?;
        note("Open that address in a browser. Ctrl-C ends the server.");
        Ok(server.run(self.any_user)?)
    }
}
