//! The bridge from a config's `[[agents]]` table to an agent.
//!
//! typetag cannot register generic types, so what it registers is a plain spec, which puts its
//! agent in a [`Slot`].

pub(crate) mod console;
pub(crate) mod context;

use std::any::{Any, TypeId};
use std::sync::Arc;

use crate::core::agent::{Agent, Factory};
use crate::core::erased::{AnyGame, for_typed_game};
use crate::core::game::Game;
use crate::spec::context::Context;
use crate::util::error::SpecError;

/// An agent type: its fields are the keys that a config may set.
///
/// ```
/// use serde::{Deserialize, Serialize};
/// use tournoi::{Agent, AgentSpec, AnyGame, Fault, Game, Slot, SpecError, Turn};
///
/// #[derive(Clone, Serialize, Deserialize)]
/// #[serde(deny_unknown_fields)]
/// struct FirstMove {}
///
/// impl<G: Game> Agent<G> for FirstMove {
///     fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
///         Ok(turn.legal[0])
///     }
/// }
///
/// #[typetag::serde(name = "first-move")]
/// impl AgentSpec for FirstMove {
///     fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
///         slot.fill::<AnyGame>(self.clone());
///         Ok(())
///     }
/// }
/// ```
#[typetag::serde(tag = "type")]
pub trait AgentSpec: Any + Send + Sync {
    /// Checks the keys and [fills](Slot::fill) the slot. A slot left empty means that this type
    /// does not play the config's game.
    ///
    /// # Errors
    /// When a key's value cannot be used.
    fn build(&self, slot: &mut Slot<'_>) -> Result<(), SpecError>;

    /// One line for `tournoi list`.
    fn about(&self) -> &'static str {
        ""
    }
}

/// The place for one agent in a run, which knows the game that will be played.
pub struct Slot<'a> {
    game: &'a AnyGame,
    agents: Option<Box<dyn Any>>,
    pub(crate) context: &'a Context,
    /// The `[game]` table, with its defaults filled in.
    pub(crate) rules: &'a serde_json::Value,
    /// Checksums of the files that the agent's play depends on.
    pub(crate) checksums: Vec<String>,
    pub(crate) is_person: bool,
}

impl<'a> Slot<'a> {
    pub(crate) fn new(
        game: &'a AnyGame,
        rules: &'a serde_json::Value,
        context: &'a Context,
    ) -> Self {
        Self { game, agents: None, context, rules, checksums: Vec::new(), is_person: false }
    }

    /// The game that will be played; [`AnyGame::downcast`] gives its rules.
    pub fn game(&self) -> &'a AnyGame {
        self.game
    }

    /// Offers an agent for the game `G`, or for every game if `G` is [`AnyGame`]. The first offer
    /// that fits is taken, and each seat of each game gets a clone of it.
    pub fn fill<G: Game>(&mut self, agent: impl Agent<G> + Clone + Sync + 'static) {
        let fits =
            TypeId::of::<G>() == TypeId::of::<AnyGame>() || self.game.downcast::<G>().is_some();
        if fits && self.agents.is_none() {
            let agents: Factory<G> = Arc::new(move || Box::new(agent.clone()));
            self.agents = Some(Box::new(agents));
        }
    }

    pub(crate) fn take<G: Game>(&mut self) -> Option<Factory<G>> {
        match self.agents.take()?.downcast() {
            Ok(typed) => Some(*typed),
            Err(erased) => Some(for_typed_game(self.game.clone(), *erased.downcast().ok()?)),
        }
    }
}

/// A spec whose agent is generic, which lets the registry compile it for each game.
pub(crate) trait GenericSpec {
    fn build_for<G: Game>(&self, game: &G, slot: &mut Slot) -> Result<(), SpecError>;
}
