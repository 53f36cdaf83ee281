//! The `CONFIG` argument, and the options that go with playing one.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use crate::runs::StoredRun;
use crate::setup::config::Config;
use crate::setup::rules::Rules;
use crate::setup::tournament::Tournament;
use crate::spec::Console;
use crate::util::error::Error;
use crate::util::guard::MANIFEST;
use crate::util::observer::Observer;

#[derive(clap::Args)]
pub struct ConfigArgs {
    /// A TOML file, the name of a bundled config (see `tournoi list`), or a game for random play
    config: PathBuf,
    /// Override a key: game.KEY, agents.NAME.KEY or match.KEY. Repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, as in match.games=500")?;
    Ok((key.into(), value.into()))
}

impl ConfigArgs {
    pub fn open(&self) -> Result<Config, Error> {
        let config = Config::open(&self.config)?;
        Ok(self.set.iter().fold(config, |config, (key, value)| config.set(key, value)))
    }
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use [default: all cores, unless they would wait for Python]. Results do not depend on it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Gives the number to `work`, if one was chosen.
    pub fn apply<T>(&self, work: T, set_threads: fn(T, usize) -> T) -> T {
        match self.threads {
            Some(threads) => set_threads(work, threads.into()),
            None => work,
        }
    }
}

#[derive(clap::Args)]
pub struct TournamentArgs {
    #[command(flatten)]
    pub config: ConfigArgs,
    /// Use this seed instead of the config's
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub threads: Threads,
}

impl TournamentArgs {
    /// Opens the run, if the `CONFIG` argument names a run folder.
    pub fn stored_run(&self) -> Result<Option<StoredRun>, Error> {
        let ConfigArgs { config: path, set } = &self.config;
        if !path.join(MANIFEST).is_file() {
            return Ok(None);
        }
        if self.seed.is_some() || !set.is_empty() {
            return Err(Error::input(
                "a stored run has been played already, so `--seed` and `--set` cannot change it",
            ));
        }
        StoredRun::open(path).map(Some)
    }

    pub fn load(
        &self,
        console: Option<Arc<dyn Console>>,
        observer: &dyn Observer,
    ) -> Result<Tournament, Error> {
        let tournament = self.config.open()?.prepare_with(console, observer)?;
        let tournament = self.threads.apply(tournament, Tournament::with_threads);
        Ok(match self.seed {
            Some(seed) => tournament.with_seed(seed),
            None => tournament,
        })
    }
}

#[derive(clap::Args)]
pub struct GameFile {
    /// The file of the run's Python game. It is run only if it is named here
    #[arg(long, value_name = "FILE")]
    game: Option<String>,
}

impl GameFile {
    pub fn is_given(&self) -> bool {
        self.game.is_some()
    }

    /// Loads the file, if one is named, and checks that it has the run's game.
    pub fn load_for(&self, run: &StoredRun) -> Result<(), Error> {
        let Some(file) = &self.game else { return Ok(()) };
        // The file need not make a game without the run's keys.
        let failure = Rules::parse(file).err();
        Rules::stored(&run.plan().points[0]).map(drop).map_err(|why| failure.unwrap_or(why))
    }
}

/// Returns the words that this program was started with, without `--out` and its folder.
pub fn command_without_out(words: &[OsString]) -> Vec<String> {
    let words = words.iter().map(|word| word.to_string_lossy().into_owned());
    let mut words: Vec<_> = words.filter(|word| !word.starts_with("--out=")).collect();
    if let Some(flag) = words.iter().position(|word| word == "--out") {
        words.drain(flag..words.len().min(flag + 2));
    }
    words
}
