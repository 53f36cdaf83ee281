//! Agents and specs whose game is known only at run time.

use std::any::Any;
use std::sync::Arc;

use super::{GenericSpec, Slot};
use crate::core::agent::Factory;
use crate::core::erased::{AnyGame, for_any_game, for_typed_game};
use crate::core::game::Game;
use crate::util::error::SpecError;

/// Agents for one game, which can be had for its real type or for its erased one.
#[derive(Clone)]
pub(crate) struct ErasedFactory {
    game: AnyGame,
    /// The `Factory<G>` as it was offered.
    original: Arc<dyn Any + Send + Sync>,
    erased: Factory<AnyGame>,
}

impl ErasedFactory {
    /// `None` if the agents are for another game.
    pub fn new<G: Game>(game: &AnyGame, agents: Factory<G>) -> Option<Self> {
        let erased = match (&agents as &dyn Any).downcast_ref::<Factory<AnyGame>>() {
            Some(erased) => erased.clone(),
            None => for_any_game(game.downcast::<G>()?.clone(), agents.clone()),
        };
        Some(Self { game: game.clone(), original: Arc::new(agents), erased })
    }

    /// `None` if `G` is another game.
    pub fn for_game<G: Game>(&self) -> Option<Factory<G>> {
        for ready in [&*self.original as &dyn Any, &self.erased] {
            if let Some(agents) = ready.downcast_ref::<Factory<G>>() {
                return Some(agents.clone());
            }
        }
        self.game.downcast::<G>()?;
        Some(for_typed_game(self.game.clone(), self.erased.clone()))
    }

    pub fn erased(&self) -> Factory<AnyGame> {
        self.erased.clone()
    }
}

/// Calls [`GenericSpec::build_for`], unless the spec or the slot's game is of another type.
type Build = fn(&dyn Any, &mut Slot) -> Option<Result<(), SpecError>>;

/// The generic specs that have been compiled for one game.
#[derive(Clone, Default)]
pub(crate) struct Compiled(Vec<Build>);

impl Compiled {
    pub fn add<G: Game, S: GenericSpec>(&mut self) {
        self.0.push(|spec, slot| {
            let game = slot.game().downcast::<G>()?;
            Some(spec.downcast_ref::<S>()?.build_for(game, slot))
        });
    }

    /// `None` if `spec` has not been compiled for the slot's game.
    pub fn build<S: GenericSpec>(
        &self,
        spec: &S,
        slot: &mut Slot,
    ) -> Option<Result<(), SpecError>> {
        self.0.iter().find_map(|build| build(spec, slot))
    }
}
