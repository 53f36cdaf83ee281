//! Turns specs into a game and its agents: the last place where the game's type is known.

mod games;

use std::any::Any;

use anyhow::{Context, ensure};

use crate::agents::flat_mc::FlatMc;
use crate::agents::learner::{AnyModel, Knn, NaiveBayes, Svm, Tree};
use crate::agents::mcts::Mcts;
use crate::agents::random::Random;
use crate::core::agent::{Agent, Factory, Fault};
use crate::core::erased::{AnyGame, for_any_game};
use crate::core::game::Game;
use crate::play::plan::Point;
use crate::play::record::{Fixture, Record};
use crate::play::runner::{self, Notes, Player};
use crate::spec::{AgentSpec, GenericSpec, Slot};
use crate::util::error::SpecError;

/// A game type: its fields are the keys that a config's `[game]` table may set.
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
#[typetag::serde(tag = "type")]
pub trait GameSpec: Send + Sync {
    /// Checks the keys and makes the game.
    ///
    /// # Errors
    /// When a key's value cannot be used.
    fn build(&self) -> Result<Rules, SpecError>;

    /// One line for `tournoi list`.
    fn about(&self) -> &'static str {
        ""
    }
}

/// A game, with the runner and the bundled agents compiled for it.
pub struct Rules {
    pub(crate) game: AnyGame,
    pub(crate) lineup: Box<dyn Lineup>,
}

impl Rules {
    /// Wraps a game for [`GameSpec::build`].
    pub fn new<G: Game>(game: G) -> Self {
        let lineup = Box::new(TypedLineup { game: game.clone(), agents: Vec::new() });
        Self { game: AnyGame::new(game), lineup }
    }
}

/// The game of a stored run.
pub(crate) fn stored_game(point: &Point) -> anyhow::Result<AnyGame> {
    let spec: Box<dyn GameSpec> = serde_json::from_value(point.game.clone())
        .context("this program cannot build the run's game")?;
    let game = spec.build()?.game;
    ensure!(game.players() == point.players, "the run's game has another number of seats");
    Ok(game)
}

/// The agents that have been entered for a game, in order.
pub(crate) trait Lineup: Send + Sync {
    fn enter(&mut self, spec: &dyn AgentSpec, slot: &mut Slot) -> Result<(), SpecError>;
    fn play(&self, fixture: Fixture, notes: Notes) -> Result<Record, Fault>;
    fn agent(&self, index: usize) -> Box<dyn Agent<AnyGame>>;
}

struct TypedLineup<G: Game> {
    game: G,
    agents: Vec<Player<G>>,
}

impl<G: Game> Lineup for TypedLineup<G> {
    fn enter(&mut self, spec: &dyn AgentSpec, slot: &mut Slot) -> Result<(), SpecError> {
        let is_random = (spec as &dyn Any).is::<Random>();
        self.agents.push(Player { agents: build(&self.game, spec, slot)?, is_random });
        Ok(())
    }

    fn play(&self, fixture: Fixture, notes: Notes) -> Result<Record, Fault> {
        runner::play(&self.game, &self.agents, fixture, notes)
    }

    fn agent(&self, index: usize) -> Box<dyn Agent<AnyGame>> {
        for_any_game(self.game.clone(), self.agents[index].agents.clone())()
    }
}

/// Builds the agents that `spec` describes. Those whose speed matters are compiled for `G`; any
/// other agent for all games reaches it through [`AnyGame`].
pub(crate) fn build<G: Game>(
    game: &G,
    spec: &dyn AgentSpec,
    slot: &mut Slot,
) -> Result<Factory<G>, SpecError> {
    macro_rules! compiled_for_game {
        ($($type:ty),*) => {
            $(if let Some(spec) = (spec as &dyn Any).downcast_ref::<$type>() {
                spec.build_for(game, slot)
            } else)* {
                spec.build(slot)
            }
        };
    }
    compiled_for_game!(Random, FlatMc, Mcts, Tree, NaiveBayes, Knn, Svm, AnyModel)?;
    let name = spec.typetag_name();
    slot.take().ok_or_else(|| SpecError::new("type", format!("`{name}` does not play this game")))
}
