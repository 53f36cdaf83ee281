//! A tournament that is described in code. It becomes a config, and is checked as one.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use toml::{Table, Value};

use super::config::agent_table::VALUE_TYPE;
use super::config::extras::{AgentValue, ConfigExtras};
use super::config::prepare::prepare;
use super::problem::{Problem, no_such_agent};
use super::registry::{Read, to_json};
use super::rules::{GameSpec, Rules};
use super::tournament::Tournament;
use super::{inline, wrapping};
use crate::core::agent::Agent;
use crate::core::game::Game;
use crate::play::plan::{Format, Seats, Sprt};
use crate::spec::{AgentSpec, Console, Context, Slot};
use crate::util::error::Error;
use crate::util::observer::{Observer, Quiet};

/// Builds a [`Tournament`]. The methods are named after a config's keys and have their defaults.
/// Any mistake is reported at the end.
///
/// Before a stored run goes on, each agent that is given as a value plays its stored games again.
/// If it plays differently, the run is refused.
///
/// ```
/// use tournoi::{Agent, Fault, Game, Tournament, Turn, games::Bobail};
///
/// #[derive(Clone)]
/// struct FirstMove;
///
/// impl<G: Game> Agent<G> for FirstMove {
///     fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
///         Ok(turn.legal[0])
///     }
/// }
///
/// let tournament = Tournament::builder()
///     .game_value(Bobail::default())
///     .agent_value::<Bobail>("first", FirstMove)
///     .agent("search", "mcts")
///     .sweep("agents.search.playouts", [10, 100])
///     .games(20)
///     .seed(7)
///     .build()?;
/// assert_eq!(tournament.run()?.points[1].standings[0].name, "search");
/// # Ok::<(), tournoi::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct TournamentBuilder {
    config: Table,
    agents: Vec<Table>,
    extras: ConfigExtras,
    /// What errors call the game and each agent.
    game_label: Option<String>,
    agent_labels: Vec<String>,
    console: Option<Arc<dyn Console>>,
    error: Option<Error>,
}

impl Tournament {
    /// Starts a tournament that is described in code.
    pub fn builder() -> TournamentBuilder {
        TournamentBuilder::default()
    }
}

impl TournamentBuilder {
    /// A registered game, as text such as `three-pebbles:players=3`.
    pub fn game(mut self, text: &str) -> Self {
        let table = self.keep_error(inline::game_table(text));
        self.config.insert("game".into(), table.into());
        self.extras.game = None;
        self.game_label = Some(text.into());
        self
    }

    /// A game, as its spec.
    pub fn game_spec(mut self, spec: impl GameSpec) -> Self {
        let name = spec.typetag_name();
        let table = to_json(&spec as &dyn GameSpec);
        match Rules::from_spec(Read { spec: Box::new(spec), table }, |spec| spec.build()) {
            Ok(rules) => self.rules(rules),
            Err(problem) => {
                self.error.get_or_insert(problem.typed_as(name));
                self
            }
        }
    }

    /// A game that needs no registration. Bots and run folders know it by [`Game::spec`].
    pub fn game_value(self, game: impl Game) -> Self {
        self.rules(Rules::new(game))
    }

    /// A game, with whatever has been [compiled](Rules::compile) for it.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.config.insert("game".into(), placeholder(&rules.table()).into());
        self.extras.game = Some(rules);
        self.game_label = None;
        self
    }

    /// Adds a registered agent, as text such as `mcts:playouts=5000`.
    pub fn agent(mut self, name: &str, text: &str) -> Self {
        let table = self.keep_error(inline::table(text));
        self.add_agent(name, text, table)
    }

    /// Adds an agent, as its spec.
    pub fn agent_spec(self, name: &str, spec: impl AgentSpec) -> Self {
        let table = to_json(&spec as &dyn AgentSpec);
        let enter = Box::new(move |slot: &mut Slot| wrapping::enter(&spec, slot));
        self.add_value(name, AgentValue { table, defaults: None, enter })
    }

    /// Adds an agent that needs no registration. Each seat of each game gets a clone of it. `G` is
    /// the game's type, or [`AnyGame`](crate::AnyGame).
    pub fn agent_value<G: Game>(
        self,
        name: &str,
        agent: impl Agent<G> + Clone + Sync + 'static,
    ) -> Self {
        self.agent_factory::<G>(name, move || Box::new(agent.clone()))
    }

    /// Like [`agent_value`](Self::agent_value), but each seat of each game gets an agent from `make`.
    pub fn agent_factory<G: Game>(
        self,
        name: &str,
        make: impl Fn() -> Box<dyn Agent<G>> + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        let build = move |slot: &mut Slot| {
            let make = make.clone();
            slot.fill_with::<G>(move || make());
            Ok(())
        };
        self.add_value(name, AgentValue::unregistered(name, Arc::new(build)))
    }

    /// States a version for the agent of this name, as [`Slot::state_version`] does.
    pub fn agent_version(mut self, name: &str, version: &str) -> Self {
        self.extras.versions.insert(name.into(), version.into());
        self
    }

    /// The source of all randomness. Without it, one is drawn.
    pub fn seed(mut self, seed: u64) -> Self {
        self.extras.seed = Some(seed);
        self
    }

    /// The games at each table.
    pub fn games(self, games: u64) -> Self {
        self.set("match", "games", games.min(i64::MAX as u64))
    }

    /// Which tables there are.
    pub fn format(self, format: Format) -> Self {
        self.set("match", "format", format)
    }

    /// At how many tables each agent sits, if the format is [`Format::Sampled`].
    pub fn tables(self, tables: usize) -> Self {
        self.set("match", "tables", tables.min(i32::MAX as usize))
    }

    /// The agent whose Elo is 0. Otherwise the ratings average 0.
    pub fn anchor(self, name: &str) -> Self {
        self.set("match", "anchor", name)
    }

    /// Whether agents change seats.
    pub fn seats(self, seats: Seats) -> Self {
        self.set("match", "seats", seats)
    }

    /// The random moves that begin each game.
    pub fn opening_moves(self, moves: u32) -> Self {
        self.set("match", "opening_moves", moves)
    }

    /// A file with a position or a list of moves on each line, for games to begin with.
    pub fn openings(self, path: impl AsRef<Path>) -> Self {
        self.set("match", "openings", path.as_ref())
    }

    /// The games at a table through which agents keep their memory.
    pub fn series(self, games: u64) -> Self {
        self.set("match", "series", games.min(i64::MAX as u64))
    }

    /// The agent that takes the seats that are left over.
    pub fn fill(self, name: &str) -> Self {
        self.set("match", "fill", name)
    }

    /// Stops as soon as this test is decided.
    pub fn sprt(mut self, sprt: Sprt) -> Self {
        let table = self.keep_error(Table::try_from(sprt).map_err(Error::input));
        self.config.insert("sprt".into(), table.into());
        self
    }

    /// Plays everything again for each of these values of `game.KEY` or `agents.NAME.KEY`.
    pub fn sweep<T: Serialize>(self, key: &str, values: impl IntoIterator<Item = T>) -> Self {
        self.set("sweep", key, Vec::from_iter(values))
    }

    /// Lets people take part.
    pub(crate) fn console(self, console: Arc<dyn Console>) -> Self {
        Self { console: Some(console), ..self }
    }

    /// Checks everything, and builds the agents.
    ///
    /// # Errors
    /// The first mistake, with the key that it is about.
    pub fn build(self) -> Result<Tournament, Error> {
        self.prepare(&Quiet)
    }

    /// Like [`build`](Self::build), with the progress of agents that are slow to build.
    ///
    /// # Errors
    /// The first mistake, with the key that it is about.
    pub fn prepare(mut self, observer: &dyn Observer) -> Result<Tournament, Error> {
        if let Some(error) = self.error {
            return Err(error);
        }
        self.config.insert("agents".into(), self.agents.clone().into());
        let mut context = Context::new(observer);
        context.console = self.console.clone();
        let prepared = prepare(&self.config, &self.extras, &context);
        let mut tournament = prepared.map_err(|problem| self.explain(&problem))?;
        let agents = tournament.agents();
        if let Some(name) = self.extras.versions.keys().find(|name| !agents.contains(name)) {
            return Err(Error::input(no_such_agent(name, agents)).during("agent_version"));
        }
        tournament.config = self.config.to_string();
        Ok(tournament)
    }

    fn add_agent(mut self, name: &str, label: &str, mut table: Table) -> Self {
        table.entry("name").or_insert(name.into());
        self.agents.push(table);
        self.agent_labels.push(label.into());
        self
    }

    fn add_value(mut self, name: &str, value: AgentValue) -> Self {
        let table = placeholder(&value.table);
        self.extras.agents.insert(self.agents.len(), value);
        self.add_agent(name, name, table)
    }

    fn set(mut self, section: &str, key: &str, value: impl Serialize) -> Self {
        let value = Value::try_from(value).map_err(|why| Error::input(why).during(key));
        if let Some(value) = self.keep_error(value.map(Some))
            && let Value::Table(section) = self.config.entry(section).or_insert(Table::new().into())
        {
            section.insert(key.into(), value);
        }
        self
    }

    fn keep_error<T: Default>(&mut self, result: Result<T, Error>) -> T {
        result.unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            T::default()
        })
    }

    fn explain(&self, problem: &Problem) -> Error {
        let label = match &problem.path[..] {
            [section, ..] if section == "game" => self.game_label.as_ref(),
            [section, place, ..] if section == "agents" => {
                place.parse().ok().and_then(|place: usize| self.agent_labels.get(place))
            }
            _ => None,
        };
        match label {
            Some(label) => problem.typed_as(label),
            None => Error::new(problem.kind, problem.with_keys()),
        }
    }
}

/// The table that holds a value's place in the config.
fn placeholder(table: &serde_json::Value) -> Table {
    Table::from_iter([("type".into(), table["type"].as_str().unwrap_or(VALUE_TYPE).into())])
}
