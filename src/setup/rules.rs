//! From a `[game]` table to a game: the last place where the game's type is known.

use std::any::{Any, type_name};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use toml::Table;

use super::loaded::{Loaded, PYTHON_GAMES};
use super::problem::Problem;
use super::registry::{self, Read, look_up_by_name, to_json};
use super::{inline, wrapping};
use crate::core::agent::{Agent, Factory};
use crate::core::erased::AnyGame;
use crate::core::game::{Game, validate};
use crate::core::solution::Solution;
use crate::play::batch::Batch;
use crate::play::lineup::{Lineup, TypedLineup};
use crate::play::plan::{Opening, Point};
use crate::play::record::Fixture;
use crate::play::record_checker::{RecordChecker, TypedChecker};
use crate::solve::solution_for_advice;
use crate::spec::{Compiled, Context, ErasedFactory, GenericSpec, Slot, collect_registrations};
use crate::util::error::{Error, ErrorKind, SpecError};
use crate::util::hand_in::check_is_no_hand_in;
use crate::util::observer::{Observer, Quiet};
use crate::util::text::excerpt;

/// A game type: its fields are the keys that a config's `[game]` table may set.
///
/// A type may take the name of a bundled one, which is then written `tournoi/NAME`.
///
/// ```
/// use serde::{Deserialize, Serialize};
/// use tournoi::{GameSpec, Rules, SpecError, games::ThreePebbles};
///
/// #[derive(Serialize, Deserialize)]
/// #[serde(deny_unknown_fields)]
/// struct Handicap {
///     extra: u8,
/// }
///
/// #[typetag::serde(name = "handicap")]
/// impl GameSpec for Handicap {
///     fn build(&self) -> Result<Rules, SpecError> {
///         SpecError::check_range("extra", self.extra, 0..=10)?;
///         Ok(Rules::new(ThreePebbles::new(&[3, 3 + usize::from(self.extra)])?))
///     }
/// }
/// ```
#[typetag::serialize(tag = "type")]
pub trait GameSpec: Any + Send + Sync {
    /// Checks the keys and makes the game.
    ///
    /// # Errors
    /// When a key's value cannot be used.
    fn build(&self) -> Result<Rules, SpecError>;

    /// Makes the game so that it starts from a position, for `tournoi analyze`.
    ///
    /// # Errors
    /// When the text is not a position, or the game has no notation for them.
    fn build_at(&self, _position: &str) -> Result<Rules, SpecError> {
        let why = "this game has no notation for positions; give the moves that lead there";
        Err(SpecError::caused_by("position", Error::new(ErrorKind::Unsupported, why)))
    }

    /// Makes a game whose keys name files, which are relative to `folder`.
    #[doc(hidden)]
    fn build_in(&self, _folder: &Path) -> Result<Rules, SpecError> {
        self.build()
    }

    /// Makes the game of a stored run, in this [version](Loaded::version). Nobody vouches for the
    /// keys, so no code that they name may be run.
    #[doc(hidden)]
    fn build_stored(&self, _version: Option<&str>) -> Result<Rules, SpecError> {
        self.build()
    }

    /// One line for `tournoi list`.
    fn about(&self) -> &'static str {
        ""
    }

    /// What the web app calls a key. Without this it shows the key's name.
    fn key_label(&self, _key: &str) -> Option<&'static str> {
        None
    }

    /// `#[typetag::serde]` writes this method, so an `impl` without it does not compile.
    #[doc(hidden)]
    fn typetag_deserialize(&self);
}

collect_registrations!(GameSpec);
look_up_by_name!(GameSpec);

pub(crate) type DynGameSpec = dyn GameSpec + Send + Sync;

type NewLineup = dyn Fn(&[ErasedFactory]) -> Box<dyn Lineup> + Send + Sync;

/// A game, with the runner and the bundled agents compiled for it.
///
/// ```
/// use tournoi::{Game, Quiet, Rules, Session};
///
/// let rules = Rules::parse("three-pebbles:players=3")?;
/// let agents = rules.agent("random", &Quiet)?;
/// let mut session = Session::new(rules.game().clone(), 1)?;
/// for seat in 0..rules.game().players() {
///     session.seat(seat, agents.make())?;
/// }
/// assert_eq!(session.advance()?, None);
/// # Ok::<(), tournoi::Error>(())
/// ```
#[derive(Clone)]
pub struct Rules {
    pub(crate) game: AnyGame,
    type_name: &'static str,
    /// The spec that the game was built from, unless it was given as a value.
    origin: Option<Arc<Read<DynGameSpec>>>,
    pub(crate) loaded: Option<Arc<Loaded>>,
    compiled: Compiled,
    new_lineup: Arc<NewLineup>,
    new_checker: Arc<dyn Fn() -> Box<dyn RecordChecker> + Send + Sync>,
    new_batch: fn(&AnyGame, usize, u64) -> Result<Batch, Error>,
}

impl Rules {
    /// Wraps a game, for [`GameSpec::build`] or an [operation](crate::ops).
    pub fn new<G: Game>(game: G) -> Self {
        let typed = game.clone();
        let new_lineup = move |factories: &[ErasedFactory]| -> Box<dyn Lineup> {
            let agents = factories
                .iter()
                .map(|factory| factory.for_game().expect("a factory is for its slot's game"));
            Box::new(TypedLineup { game: typed.clone(), factories: agents.collect() })
        };
        let checked = game.clone();
        Self {
            new_checker: Arc::new(move || Box::new(TypedChecker::new(checked.clone()))),
            game: AnyGame::new(game),
            type_name: type_name::<G>(),
            origin: None,
            loaded: None,
            compiled: crate::agents::compiled_for::<G>(),
            new_lineup: Arc::new(new_lineup),
            new_batch: |game, games, seed| match game.downcast::<G>() {
                Some(typed) => Batch::new(typed, games, seed),
                None => Batch::new(game, games, seed),
            },
        }
    }

    /// Compiles the generic agent type `S` for this game, whose type is `G`. Without this, a
    /// generic agent from outside Tournoi plays a game from outside through [`AnyGame`].
    #[must_use]
    pub fn compile<G: Game, S: GenericSpec>(mut self) -> Self {
        self.compiled.add::<G, S>();
        self
    }

    /// Says that the game's code was loaded at run time, and runs on one thread at a time.
    #[doc(hidden)]
    #[must_use]
    pub fn with_loaded(self, loaded: Loaded) -> Self {
        Self { loaded: Some(Arc::new(loaded)), ..self }
    }

    /// A registered game, from text such as `three-pebbles:players=3`.
    ///
    /// # Errors
    /// When the text is wrong.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::from_table(&inline::game_table(text)?, Path::new(""))
            .map_err(|problem| problem.typed_as(text))
    }

    /// The game.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// A registered agent for this game, from text such as `mcts:playouts=5000`.
    ///
    /// # Errors
    /// When the text is wrong, or the agent does not play this game.
    pub fn agent(&self, text: &str, observer: &dyn Observer) -> Result<Factory<AnyGame>, Error> {
        Ok(self.factory(text, observer)?.erased())
    }

    /// The exact solution, or else one that is close to an equilibrium, as hints use it. A game
    /// with secrets that is too large to list has none.
    ///
    /// # Errors
    /// When a game with nothing hidden is too large or has yet to be solved, or the work is cancelled.
    pub fn solution(
        &self,
        observer: &dyn Observer,
    ) -> Result<Option<Box<dyn Solution<AnyGame>>>, Error> {
        check_is_no_hand_in()?;
        solution_for_advice(&self.game, observer)
    }

    /// So many games, to be stepped together.
    ///
    /// # Errors
    /// When the game has no [encoding](Game::encoding), or there are no games or too many.
    pub fn batch(&self, games: usize, seed: u64) -> Result<Batch, Error> {
        (self.new_batch)(&self.game, games, seed)
    }

    /// Paths in the table are relative to `folder`.
    pub(crate) fn from_table(table: &Table, folder: &Path) -> Result<Self, Problem> {
        check_has_type(table.get("type").and_then(toml::Value::as_str))?;
        Self::from_spec(registry::read(table)?, |spec| spec.build_in(folder))
    }

    pub(crate) fn from_spec(
        origin: Read<DynGameSpec>,
        build: impl FnOnce(&DynGameSpec) -> Result<Self, SpecError>,
    ) -> Result<Self, Problem> {
        let rules = build(&*origin.spec)?;
        rules.validate()?;
        Ok(Self { origin: Some(Arc::new(origin)), ..rules })
    }

    /// The game of a stored run.
    pub(crate) fn stored(point: &Point) -> Result<Self, Error> {
        let lacking = |problem: Problem| {
            let message = format!("this program cannot build the run's game: {}", problem.message);
            Error::new(ErrorKind::Unsupported, message)
        };
        check_has_type(point.game["type"].as_str()).map_err(lacking)?;
        let origin = registry::read_stored(&point.game).map_err(lacking)?;
        let build = |spec: &DynGameSpec| spec.build_stored(point.game_version.as_deref());
        let rules = Self::from_spec(origin, build).map_err(lacking)?;
        if rules.game.players() != point.players {
            return Err(Error::new(ErrorKind::Data, "the run's game has another number of seats"));
        }
        Ok(rules)
    }

    pub(crate) fn validate(&self) -> Result<(), Problem> {
        validate(&self.game).map_err(|why| Problem::at("type", why))
    }

    /// The same game from another position.
    pub(crate) fn at(&self, position: &str) -> Result<Self, Error> {
        let blame = |error: Error| error.during(format!("position `{}`", excerpt(position)));
        let Some(origin) = &self.origin else {
            return Err(blame(Error::new(
                ErrorKind::Unsupported,
                "only a registered game reads positions",
            )));
        };
        let rules = origin
            .spec
            .build_at(position)
            .map_err(|why| blame(Error::new(why.kind, why.message)))?;
        // The game's own account of itself has the new start, which the old table lacks.
        let origin = rules.game.spec().is_none().then(|| origin.clone());
        Ok(Self { origin, ..rules })
    }

    /// The game as a fixture begins it, which is from its opening's position if it has one.
    pub(crate) fn game_for(&self, fixture: &Fixture) -> Result<AnyGame, Error> {
        match fixture.opening.as_deref() {
            Some(Opening::Position(position)) => self.game_at(position),
            _ => Ok(self.game.clone()),
        }
    }

    /// Like [`game_for`](Self::game_for), for work that needs that game's own solution.
    pub(crate) fn for_fixture(&self, fixture: &Fixture) -> Result<Self, Error> {
        match fixture.opening.as_deref() {
            Some(Opening::Position(position)) => self.at(position),
            _ => Ok(self.clone()),
        }
    }

    /// The game from a position in its [notation](GameSpec::build_at). Its states are this game's too.
    ///
    /// # Errors
    /// When the text is not a position with as many seats.
    pub fn game_at(&self, position: &str) -> Result<AnyGame, Error> {
        let other = self.at(position)?;
        if other.type_name != self.type_name || other.game.players() != self.game.players() {
            let shown = excerpt(position);
            return Err(Error::input(format!(
                "`{shown}` is a position of another game, or has other seats"
            )));
        }
        Ok(other.game)
    }

    /// The `[game]` table with its defaults filled in, as bots are told it and run folders keep it.
    pub fn table(&self) -> Value {
        if let Some(loaded) = &self.loaded {
            return loaded.table.clone();
        }
        if let Some(origin) = &self.origin {
            return origin.table.clone();
        }
        let Some(table) = self.game.spec().and_then(|text| inline::table(&text).ok()) else {
            let path = self.type_name.split('<').next().unwrap_or_default();
            return json!({ "type": path.rsplit("::").next(), "players": self.game.players() });
        };
        registry::read::<DynGameSpec>(&table).map_or_else(|_| to_json(&table), |read| read.table)
    }

    pub(crate) fn version(&self) -> Option<String> {
        self.loaded.as_ref().map(|loaded| loaded.version.clone())
    }

    /// `table` is this game's [`table`](Self::table).
    pub(crate) fn slot<'a>(&'a self, table: &'a Value, context: &'a Context<'a>) -> Slot<'a> {
        Slot::new(&self.game, table, &self.compiled, context)
    }

    pub(crate) fn factory(
        &self,
        text: &str,
        observer: &dyn Observer,
    ) -> Result<ErasedFactory, Error> {
        let table = self.table();
        let context = Context::new(observer);
        wrapping::enter_text(text, &mut self.slot(&table, &context))
    }

    pub(crate) fn record_checker(&self) -> Box<dyn RecordChecker> {
        (self.new_checker)()
    }

    pub(crate) fn lineup(&self, factories: &[ErasedFactory]) -> Box<dyn Lineup> {
        (self.new_lineup)(factories)
    }
}

/// Says what is missing if the type is one that only the Python package has.
fn check_has_type(name: Option<&str>) -> Result<(), Problem> {
    match name {
        Some(name) if PYTHON_GAMES.contains(&name) && !registry::is_known::<DynGameSpec>(name) => {
            let why = format!(
                "games of the type `{name}` need the Python package: install its wheel, \
                 and use its `tournoi` command"
            );
            Err(Problem { kind: ErrorKind::Unsupported, ..Problem::at("type", why) })
        }
        _ => Ok(()),
    }
}

/// Builds a registered agent for `game`, from text such as `mcts:playouts=5000`.
///
/// ```
/// use tournoi::{Game, Rng, Turn, games::Bobail};
///
/// let game = Bobail::default();
/// let mut agent = tournoi::build_agent(&game, "mcts:playouts=200")?;
///
/// let mut rng = Rng::new(1);
/// let state = game.start(&mut rng);
/// let mut legal = Vec::new();
/// game.legal_moves(&state, &mut legal);
/// let mv = agent.choose(Turn::new(&game, 0, &game.view(&state, 0), &legal, &mut rng))?;
/// assert!(legal.contains(&mv));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// When the text is wrong, or the agent does not play this game.
pub fn build_agent<G: Game>(game: &G, text: &str) -> Result<Box<dyn Agent<G>>, Error> {
    Ok(agents_for(game, text)?.make())
}

pub(crate) fn agents_for<G: Game>(game: &G, text: &str) -> Result<Factory<G>, Error> {
    let factory = Rules::new(game.clone()).factory(text, &Quiet)?;
    Ok(factory.for_game().expect("a factory is for its slot's game"))
}
