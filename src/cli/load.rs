//! The `CONFIG` argument, and the options that go with playing one.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::terminal::note;
use crate::setup::config::{Seed, Source, draw_seed, inline};
use crate::setup::tournament::Tournament;
use crate::spec::console::Console;
use crate::spec::context::Context;
use crate::util::bundle;
use crate::util::parallel::all_cores;
use crate::util::text::suggest;

#[derive(clap::Args)]
pub struct Config {
    /// A TOML file, the name of a bundled config (see `tournoi list`), or a game for random play
    pub config: PathBuf,
}

impl Config {
    pub fn open(&self) -> Result<(Source, Context)> {
        let (path, name) = (&self.config, self.config.to_string_lossy());
        if path.exists() && !path.is_dir() {
            return Ok((Source::read(path)?, Context::beside(path)));
        }
        if let Some((name, text)) = bundle::configs().find(|(bundled, _)| *bundled == name) {
            return Ok((Source { name: name.into(), text: text.into() }, Context::bundled()));
        }
        if name.contains(':') && name.contains('=') || inline::game(&name).is_ok() {
            return Ok((random_play(&name)?, Context::default()));
        }
        let hint = suggest(&name, bundle::configs().map(|(name, _)| name));
        bail!("`{name}` is neither a config file nor a bundled config; {hint}")
    }
}

/// The config that a bare game stands for.
fn random_play(game: &str) -> Result<Source> {
    inline::game(game)?;
    let table = toml::Value::from(inline::table(game)?);
    let text =
        format!("seed = 1\ngame = {table}\nmatch.games = 2000\nagents = [{{ type = 'random' }}]\n");
    Ok(Source { name: game.into(), text })
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use [default: all cores]. Results do not depend on it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.map_or_else(all_cores, usize::from)
    }
}

#[derive(clap::Args)]
pub struct Games {
    #[command(flatten)]
    pub config: Config,
    /// Use this seed instead of the config's
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub threads: Threads,
}

pub struct Loaded {
    pub tournament: Tournament,
    pub source: Source,
    /// Whether neither the config, the command line nor a stored run gave a seed.
    pub seed_was_drawn: bool,
}

impl Games {
    pub fn load(
        &self,
        console: Option<Arc<dyn Console>>,
        stored_seed: Option<u64>,
    ) -> Result<Loaded> {
        let (source, context) = self.config.open()?;
        let context = context.with_console(console);
        let drawn = draw_seed();
        let seed = Seed { forced: self.seed, fallback: stored_seed.or(Some(drawn)) };
        let tournament = source.prepare(&context, seed)?.with_threads(self.threads.count());
        let seed_was_drawn = tournament.plan.seed == drawn;
        Ok(Loaded { tournament, source, seed_was_drawn })
    }
}

impl Loaded {
    pub fn announce_seed(&self) {
        if self.seed_was_drawn {
            note(&format!(
                "No seed was given; `--seed {}` repeats this run.",
                self.tournament.plan.seed
            ));
        }
    }
}
