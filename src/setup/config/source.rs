//! A config's text, where it came from, and the line of each mistake in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::extra_agents::{ExtraAgent, ExtraAgentSource};
use super::extras::ConfigExtras;
use super::limits::MAX_MIB;
use super::overrides::Override;
use super::prepare::prepare;
use super::tuning_round::TuningRound;
use crate::agents::BASELINE;
use crate::setup::inline;
use crate::setup::problem::Problem;
use crate::setup::registry::{self, bundled_name};
use crate::setup::rules::{DynGameSpec, Rules};
use crate::setup::tournament::Tournament;
use crate::spec::{Console, Context, DynAgentSpec, Params, Slot};
use crate::util::error::{Error, ErrorKind, OrKind, SpecError};
use crate::util::guard::{FileKind, MANIFEST};
use crate::util::observer::{Observer, Quiet};
use crate::util::text::{excerpt, suggest};
use crate::util::{bundle, files};

/// A config that has been found, but not yet checked.
///
/// ```
/// use tournoi::{Config, Quiet};
///
/// let tournament = Config::open("round-robin")?.prepare(&Quiet)?;
/// assert!(tournament.agents().len() > 2);
/// # Ok::<(), tournoi::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Config {
    name: String,
    text: String,
    origin: ConfigOrigin,
    overrides: Vec<Override>,
    extra_agents: Vec<ExtraAgent>,
}

#[derive(Clone, Debug)]
enum ConfigOrigin {
    Text,
    File(PathBuf),
    Bundled,
    BareGame,
}

impl Tournament {
    /// Reads a config from text. Its paths are relative to the working folder.
    ///
    /// # Errors
    /// When the config is wrong; the message gives the line and the key.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Config::from_toml(text).prepare(&Quiet)
    }

    /// Reads a config file. Its paths are relative to its folder.
    ///
    /// # Errors
    /// When the file cannot be read or is wrong; the message gives the line and the key.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Config::from_file(path)?.prepare(&Quiet)
    }
}

impl Config {
    /// Finds a config as the command line does: a file, or else the name of a bundled config, or
    /// else a game, which stands for 2,000 games between random players.
    ///
    /// # Errors
    /// When `name` is none of these.
    pub fn open(name: impl AsRef<Path>) -> Result<Self, Error> {
        let path = name.as_ref();
        let name = path.to_string_lossy();
        if inline::python_file(&name).is_some() {
            return Self::random_play(&name);
        }
        if path.exists() && !path.is_dir() {
            return Self::from_file(path);
        }
        if let Some((name, text)) = bundle::configs().find(|(bundled, _)| *bundled == name) {
            return Ok(Self::new(name, text, ConfigOrigin::Bundled));
        }
        let has_keys = name.contains(':') && name.contains('=');
        let is_game = registry::is_known::<DynGameSpec>(&name);
        if has_keys || is_game || Rules::parse(&name).is_ok() {
            return Self::random_play(&name);
        }
        if path.join(MANIFEST).is_file() {
            return Err(Error::input(format!(
                "{name} is a run folder; give the config that it was played from"
            )));
        }
        let games = registry::types::<DynGameSpec>();
        let games = games.iter().map(|kind| kind.name.as_str());
        let hint = suggest(&name, games.chain(bundle::configs().map(|(name, _)| name as &str)));
        Err(Error::input(format!("`{name}` is neither a config file nor a bundled config; {hint}")))
    }

    /// A config file. Its paths are relative to its folder.
    ///
    /// # Errors
    /// When the file cannot be read.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = files::read_utf8(path, MAX_MIB).or_kind(ErrorKind::Input);
        let text = text.map_err(|error| FileKind::Config.explain(path, error))?;
        Ok(Self::new(&path.display().to_string(), &text, ConfigOrigin::File(path.into())))
    }

    /// A config as text. Its paths are relative to the working folder.
    pub fn from_toml(text: &str) -> Self {
        Self::new("config", text, ConfigOrigin::Text)
    }

    /// The same config with another value for `key`, which is named as in `[sweep]`, or as
    /// `match.KEY`, `sprt.KEY`, `sweep.KEY`, `tune.KEY` or `seed`. The value is TOML, or else plain text.
    #[must_use]
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.overrides.push(Override::new(key, value));
        self
    }

    /// The same config with one more registered agent, from text such as `mcts:playouts=5000`.
    #[must_use]
    pub fn with_agent(mut self, name: &str, text: &str) -> Self {
        self.extra_agents
            .push(ExtraAgent { name: name.into(), source: ExtraAgentSource::Text(text.into()) });
        self
    }

    /// The same config with one more agent that needs no registration. `build` does what
    /// [`AgentSpec::build`](crate::AgentSpec::build) would.
    #[must_use]
    pub fn with_agent_built(
        mut self,
        name: &str,
        build: impl Fn(&mut Slot) -> Result<(), SpecError> + Send + Sync + 'static,
    ) -> Self {
        self.extra_agents.push(ExtraAgent {
            name: name.into(),
            source: ExtraAgentSource::Built(Arc::new(build), None),
        });
        self
    }

    /// Like [`with_agent_built`](Self::with_agent_built), for an agent whose keys can be set, swept
    /// and tuned. `build` is given those that have been, and the others have their `defaults`.
    #[must_use]
    #[doc(hidden)]
    pub fn with_agent_taking_keys(
        mut self,
        name: &str,
        defaults: Params,
        build: impl Fn(Params, &mut Slot) -> Result<(), SpecError> + Send + Sync + 'static,
    ) -> Self {
        let build = move |slot: &mut Slot| build(std::mem::take(&mut slot.params), slot);
        let source = ExtraAgentSource::Built(Arc::new(build), Some(defaults));
        self.extra_agents.push(ExtraAgent { name: name.into(), source });
        self
    }

    /// The name that messages use for this config.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Checks the config and builds its agents, which may take a while if they must learn first.
    ///
    /// # Errors
    /// When the config is wrong; the message gives the line and the key.
    pub fn prepare(&self, observer: &dyn Observer) -> Result<Tournament, Error> {
        self.prepare_with(None, observer)
    }

    /// Like [`prepare`](Self::prepare). With a console, people may take part.
    pub(crate) fn prepare_with(
        &self,
        console: Option<Arc<dyn Console>>,
        observer: &dyn Observer,
    ) -> Result<Tournament, Error> {
        self.build(console, None, observer)
    }

    pub(crate) fn prepare_trials(
        &self,
        trials: TuningRound,
        observer: &dyn Observer,
    ) -> Result<Tournament, Error> {
        self.build(None, Some(trials), observer)
    }

    fn build(
        &self,
        console: Option<Arc<dyn Console>>,
        trials: Option<TuningRound>,
        observer: &dyn Observer,
    ) -> Result<Tournament, Error> {
        let (mut table, seed) = self.parse()?;
        let mut context = Context::new(observer);
        context.console = console;
        let mut unpacked = None;
        match &self.origin {
            ConfigOrigin::File(path) => {
                context.folder = path.parent().unwrap_or(Path::new("")).into();
                context.file = Some(path.clone());
                context.inputs.get_mut().insert(path.clone());
            }
            ConfigOrigin::Bundled if bundle::config_with_bots(&self.name).len() > 1 => {
                let failure =
                    |why| Error::new(ErrorKind::Io, why).during("cannot unpack the bundled bots");
                context.folder =
                    unpacked.insert(bundle::unpack_configs().map_err(failure)?).path().into();
            }
            ConfigOrigin::Bundled | ConfigOrigin::Text | ConfigOrigin::BareGame => {}
        }
        let seed = seed.filter(|_| self.overrides.iter().all(|setting| setting.key != "seed"));
        let mut extras = ConfigExtras {
            seed,
            trials,
            overrides: self.overrides.clone(),
            ..ConfigExtras::default()
        };
        self.extra_agents.iter().try_for_each(|extra| extra.add_to(&mut table, &mut extras))?;
        let tournament =
            prepare(&table, &extras, &context).map_err(|problem| self.explain(&problem))?;
        Ok(Tournament {
            config: self.text_with_overrides(),
            is_bare_game: matches!(self.origin, ConfigOrigin::BareGame)
                && self.overrides.iter().all(|setting| setting.key != "match.games"),
            _unpacked: unpacked,
            ..tournament
        })
    }

    fn new(name: &str, text: &str, origin: ConfigOrigin) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            origin,
            overrides: Vec::new(),
            extra_agents: Vec::new(),
        }
    }

    fn text_with_overrides(&self) -> String {
        let comments = self.overrides.iter().map(|setting| format!("\n# {setting}"));
        std::iter::once(self.text.clone()).chain(comments).collect()
    }

    fn random_play(game: &str) -> Result<Self, Error> {
        Rules::parse(game)?;
        let table = toml::Value::from(inline::game_table(game)?);
        let bundled = bundled_name(BASELINE);
        let is_taken = registry::types::<DynAgentSpec>().iter().any(|kind| kind.name == bundled);
        let agent = if is_taken { &bundled } else { BASELINE };
        let text = format!(
            "seed = 1\ngame = {table}\nmatch.games = 2000\nagents = [{{ type = '{agent}' }}]\n"
        );
        Ok(Self::new(game, &text, ConfigOrigin::BareGame))
    }

    /// The table and the seed. The seed is read separately, as it may be too large for TOML's
    /// signed integers.
    fn parse(&self) -> Result<(toml::Table, Option<u64>), Error> {
        let syntax_error = |why: toml::de::Error| {
            let error =
                Error::input(self.message_at(why.span().map(|span| span.start), why.message()));
            match &self.origin {
                ConfigOrigin::File(path) => FileKind::Config.explain(path, error),
                _ => error,
            }
        };
        let mut root = DeTable::parse(&self.text).map_err(syntax_error)?;
        let seed = root.get_ref().get("seed").and_then(|seed| seed.get_ref().as_integer());
        let seed = seed.and_then(|seed| u64::from_str_radix(seed.as_str(), seed.radix()).ok());
        if seed.is_some() {
            root.get_mut().remove("seed");
        }
        Ok((
            toml::Table::deserialize(toml::de::Deserializer::from(root)).map_err(syntax_error)?,
            seed,
        ))
    }

    fn explain(&self, problem: &Problem) -> Error {
        if let Some(setting) = self.overrides.iter().rfind(|setting| setting.caused(problem)) {
            return Error::new(problem.kind, format!("{setting}: {}", problem.message));
        }
        if let Some(extra) = self.extra_agents.iter().find(|extra| extra.caused(problem)) {
            return problem.typed_as(&extra.name);
        }
        Error::new(problem.kind, self.message_at(self.locate(&problem.path), &problem.with_keys()))
    }

    /// The byte offset of the deepest part of `path` that the text holds.
    fn locate(&self, path: &[String]) -> Option<usize> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let mut value = &root;
        let mut offset = None;
        for key in path {
            let index = key.parse::<usize>().ok();
            let Some(inner) = value.get(key.as_str()).or_else(|| value.get(index?)) else { break };
            value = inner.get_ref();
            offset = Some(inner.span().start);
        }
        offset
    }

    fn message_at(&self, offset: Option<usize>, message: &str) -> String {
        let Some(offset) = offset else { return format!("{}: {message}", self.name) };
        let index = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let line = excerpt(self.text.lines().nth(index).unwrap_or_default());
        let number = index + 1;
        format!("{}:{number}: {message}\n  line {number} | {line}", self.name)
    }
}
