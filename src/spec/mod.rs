//! The bridge from a config's `[[agents]]` table to an agent.
//!
//! typetag cannot register generic types, so what it registers is a plain spec, which puts its
//! agent in a [`Slot`].

mod console;
mod context;
mod dependencies;
mod erased_factory;
mod hand_in;
mod registration;
mod slot;

use std::any::Any;

pub(crate) use console::Console;
pub(crate) use context::Context;
pub(crate) use erased_factory::{Compiled, ErasedFactory};
pub(crate) use hand_in::HandIn;
pub(crate) use registration::{ReadSpec, Registration, collect_registrations};
pub(crate) use slot::{AgentInfo, Roster};
pub use slot::{Params, Slot};

use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::util::error::SpecError;

/// An agent type: its fields are the keys that a config may set.
///
/// A type may take the name of a bundled one, which is then written `tournoi/NAME`.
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
#[typetag::serialize(tag = "type")]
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

    /// Whether this type plays `game`, if that is known without building it. The menu of
    /// `tournoi play` builds the others to find out, so answer here if building is slow.
    fn plays(&self, _game: &AnyGame) -> Option<bool> {
        None
    }

    /// `#[typetag::serde]` writes this method, so an `impl` without it does not compile.
    #[doc(hidden)]
    fn typetag_deserialize(&self);
}

collect_registrations!(AgentSpec);

pub(crate) type DynAgentSpec = dyn AgentSpec + Send + Sync;

/// A spec whose agent plays every game, and is worth compiling for each.
///
/// Search through [`AnyGame`] costs a virtual call for each step and an allocation for each state.
/// With this trait, [`Slot::compile`] gives the agent the game's real type instead.
///
/// ```
/// use serde::{Deserialize, Serialize};
/// use tournoi::{Agent, AgentSpec, Fault, Game, GenericSpec, Slot, SpecError, Turn};
///
/// #[derive(Clone, Serialize, Deserialize)]
/// struct LastMove {}
///
/// impl<G: Game> Agent<G> for LastMove {
///     fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
///         Ok(turn.legal[turn.legal.len() - 1])
///     }
/// }
///
/// impl GenericSpec for LastMove {
///     fn build_for<G: Game>(&self, _game: &G, slot: &mut Slot) -> Result<(), SpecError> {
///         slot.fill::<G>(self.clone());
///         Ok(())
///     }
/// }
///
/// #[typetag::serde(name = "last-move")]
/// impl AgentSpec for LastMove {
///     fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
///         slot.compile(self)
///     }
/// }
/// ```
pub trait GenericSpec: 'static {
    /// Checks the keys and [fills](Slot::fill) the slot with an agent for `G`.
    ///
    /// # Errors
    /// When a key's value cannot be used.
    fn build_for<G: Game>(&self, game: &G, slot: &mut Slot<'_>) -> Result<(), SpecError>;
}
