//! What a spec is given to build its agent with.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Compiled, Context, ErasedFactory, GenericSpec, HandIn};
use crate::core::agent::{Agent, Factory};
use crate::core::erased::AnyGame;
use crate::core::evidence::Evidence;
use crate::core::game::Game;
use crate::util::error::{Error, ErrorKind, OrKind, SpecError};
use crate::util::files;
use crate::util::observer::Observer;

const MAX_FILE_MIB: u64 = 1024;

/// The keys that a config gives to an agent, with their values.
pub type Params = serde_json::Map<String, serde_json::Value>;

/// The place for one agent in a run, which knows the game that will be played.
pub struct Slot<'a> {
    game: &'a AnyGame,
    rules: &'a serde_json::Value,
    compiled: &'a Compiled,
    pub(crate) context: &'a Context<'a>,
    /// How many agents this one is wrapped in.
    pub(crate) depth: usize,
    pub(crate) roster: Option<&'a dyn Roster>,
    pub(crate) hand_in: Option<HandIn>,
    /// The keys that the config gives to an agent that has no spec.
    pub(crate) params: Params,
    pub(crate) factory: Option<ErasedFactory>,
    pub(crate) info: AgentInfo,
}

/// The agents of the config, at the slot's point of the sweep.
pub(crate) trait Roster {
    fn names(&self) -> &[String];
    fn enter(&self, agent: usize, slot: &mut Slot) -> Result<ErasedFactory, Error>;
}

/// What a spec has said of its agent.
#[derive(Clone, Default)]
pub(crate) struct AgentInfo {
    /// The checksums of the files that the agent's play depends on.
    pub checksums: Vec<String>,
    /// The checksums among those that are of a model trained on the spot.
    pub derived: Vec<String>,
    /// The file that each checksum is of, where that is known.
    pub sources: BTreeMap<String, String>,
    /// The revision of the game's evaluation or of a solver, if the agent's play rests on that.
    pub revision: u32,
    pub evidence: Evidence,
    /// Whether any of the agent's code is the user's, and runs in this process.
    pub is_users_code: bool,
    pub is_bot: bool,
    pub sandboxes: Vec<Arc<ShowsPath>>,
    pub is_person: bool,
    pub wants_trial: bool,
    pub retire_after: Option<u32>,
    /// Whether the agent is generic, but had to be built for the erased game.
    pub is_uncompiled: bool,
}

/// Says whether a bot can read a canonical path from its sandbox.
pub(crate) type ShowsPath = dyn Fn(&Path) -> bool + Send + Sync;

impl AgentInfo {
    /// Whether the agent must play its stored games again, to show that it has not changed.
    pub fn is_replayed(&self) -> bool {
        self.is_users_code && !self.is_bot && !self.is_person && self.evidence.version.is_none()
    }

    /// Adds what is known of an agent that this one wraps.
    pub fn include(&mut self, inner: Self) {
        self.checksums.extend(inner.checksums);
        self.derived.extend(inner.derived);
        self.sources.extend(inner.sources);
        self.revision = self.revision.max(inner.revision);
        self.evidence.include(inner.evidence);
        self.is_users_code |= inner.is_users_code;
        self.is_bot |= inner.is_bot;
        self.sandboxes.extend(inner.sandboxes);
        self.is_person |= inner.is_person;
        self.wants_trial |= inner.wants_trial;
        self.retire_after = self.retire_after.or(inner.retire_after);
        self.is_uncompiled |= inner.is_uncompiled;
    }
}

struct Loaded<T> {
    value: Arc<T>,
    checksum: String,
}

impl<'a> Slot<'a> {
    pub(crate) fn new(
        game: &'a AnyGame,
        rules: &'a serde_json::Value,
        compiled: &'a Compiled,
        context: &'a Context<'a>,
    ) -> Self {
        Self {
            game,
            rules,
            compiled,
            context,
            depth: 0,
            roster: None,
            hand_in: None,
            params: Params::new(),
            factory: None,
            info: AgentInfo::default(),
        }
    }

    /// An empty slot for an agent that this one wraps.
    pub(crate) fn inner(&self) -> Self {
        Self {
            depth: self.depth + 1,
            roster: self.roster,
            hand_in: self.hand_in.clone(),
            ..Self::new(self.game, self.rules, self.compiled, self.context)
        }
    }

    /// The game that will be played; [`AnyGame::downcast`] gives its real type.
    pub fn game(&self) -> &'a AnyGame {
        self.game
    }

    /// The `[game]` table at this point of the sweep, with its defaults filled in.
    pub fn rules(&self) -> &'a serde_json::Value {
        self.rules
    }

    /// Offers an agent for the game `G`, or for every game if `G` is [`AnyGame`]. The first offer
    /// that fits is taken, and each seat of each game gets a clone of it.
    pub fn fill<G: Game>(&mut self, agent: impl Agent<G> + Clone + Sync + 'static) {
        self.fill_with::<G>(move || Box::new(agent.clone()));
    }

    /// Like [`fill`](Self::fill), but each seat of each game gets an agent from `make`.
    pub fn fill_with<G: Game>(
        &mut self,
        make: impl Fn() -> Box<dyn Agent<G>> + Send + Sync + 'static,
    ) {
        if self.factory.is_none() {
            self.factory = ErasedFactory::new(self.game, Factory::new(make));
        }
    }

    /// Where a path in the config leads: it is relative to the config's folder.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.context.folder.join(path);
        self.context.inputs.borrow_mut().insert(path.clone());
        path
    }

    /// The config's folder as a canonical path.
    pub(crate) fn absolute_folder(&self) -> PathBuf {
        let folder = Path::new(".").join(&self.context.folder);
        folder.canonicalize().unwrap_or(folder)
    }

    /// Reads the file that the config's `key` names, and parses it once however many agents and
    /// points ask for it as a `T`. A run is not resumed after the file has changed.
    ///
    /// # Errors
    /// When the file cannot be read or parsed, or is larger than 1 GiB.
    pub fn load<T: Any + Send + Sync, E: Display>(
        &mut self,
        key: &str,
        path: impl AsRef<Path>,
        parse: impl FnOnce(&[u8]) -> Result<T, E>,
    ) -> Result<Arc<T>, SpecError> {
        let name = path.as_ref().display().to_string();
        let path = self.path(path);
        let read = || {
            let bytes = files::read_bytes(&path, MAX_FILE_MIB).or_kind(ErrorKind::Data)?;
            match parse(&bytes) {
                Ok(value) => {
                    Ok(Loaded { value: Arc::new(value), checksum: files::checksum(&bytes) })
                }
                Err(why) => Err(Error::new(ErrorKind::Data, why).during(path.display())),
            }
        };
        let loaded = self.shared(&format!("{key} {}", path.display()), read);
        let loaded = loaded.map_err(|why| SpecError::caused_by(key, why))?;
        self.depend_on_file(name, loaded.checksum.clone());
        Ok(loaded.value.clone())
    }

    /// Like [`load`](Self::load), for text. A byte-order mark is dropped.
    ///
    /// # Errors
    /// When the file cannot be read or parsed, or is larger than 1 GiB.
    pub fn load_text<T: Any + Send + Sync, E: Display>(
        &mut self,
        key: &str,
        path: impl AsRef<Path>,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Arc<T>, SpecError> {
        self.load(key, path, |bytes| parse(&files::decode(bytes)))
    }

    /// Names a version of something else that the agent's play depends on, such as a checksum. It
    /// is stored with a run, which is not resumed after it has changed.
    pub fn depend_on(&mut self, version: impl Into<String>) {
        self.info.checksums.push(version.into());
    }

    /// Says that the agent's play rests on the game's [evaluation](Game::evaluate). A run that was
    /// stored under another [revision](Game::evaluation_revision) of it is resumed with a notice.
    pub fn rely_on_evaluation(&mut self) {
        self.info.revision = self.game.evaluation_revision();
    }

    pub(crate) fn depend_on_file(&mut self, name: String, checksum: String) {
        self.depend_on(&checksum);
        self.info.sources.insert(checksum, name);
    }

    /// Something costly, made once for all agents and points that ask for a `T` by this `key`. If
    /// it depends on the [rules](Self::rules), put them in the key.
    ///
    /// # Errors
    /// Those of `make`.
    pub fn shared<T: Any + Send + Sync, E>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        self.context.shared(key, make)
    }

    /// Takes the progress of a slow build, and may cancel it.
    pub fn observer(&self) -> &'a dyn Observer {
        self.context.observer
    }

    /// Has the agent lose its remaining games unplayed, once it has forfeited so many in a row. It
    /// then ranks last, and its tables are left out of the other agents' figures.
    pub fn retire_after(&mut self, forfeits: u32) {
        self.info.retire_after = Some(forfeits.max(1));
    }

    /// Has the agent treated as a bot: `tournoi check` tries it out, and all its moves are timed.
    pub fn request_trial(&mut self) {
        self.info.wants_trial = true;
    }

    pub(crate) fn compile_for_other_game<S: GenericSpec>(
        &mut self,
        spec: &S,
    ) -> Result<(), SpecError> {
        if let Some(built) = self.compiled.build(spec, self) {
            return built;
        }
        // An earlier offer for the game's own type stands.
        self.info.is_uncompiled |= self.factory.is_none();
        spec.build_for(self.game, self)
    }
}
