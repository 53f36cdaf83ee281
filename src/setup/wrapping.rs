//! Builds a spec's agent, whether for a config or for another agent to wrap.

use super::inline;
use super::problem::{Problem, no_such_agent};
use super::registry;
use crate::core::agent::Factory;
use crate::core::game::Game;
use crate::spec::{AgentSpec, DynAgentSpec, ErasedFactory, Slot};
use crate::util::error::{Error, ErrorKind, SpecError};
use crate::util::hand_in::check_is_no_hand_in;

/// This limit stops a type that wraps itself.
const MAX_DEPTH: usize = 16;

pub(super) fn enter(spec: &dyn AgentSpec, slot: &mut Slot) -> Result<ErasedFactory, SpecError> {
    let name = registry::plain_name(spec.typetag_name());
    if name == spec.typetag_name() {
        slot.info.is_users_code = true;
    } else {
        check_is_no_hand_in()?;
    }
    spec.build(slot)?;
    take_factory(slot, name)
}

pub(super) fn enter_text(text: &str, slot: &mut Slot) -> Result<ErasedFactory, Error> {
    let text = registry::spell_out(text, slot.game());
    let read = registry::read::<DynAgentSpec>(&inline::table(text)?);
    let read = read.map_err(|problem| problem.typed_as(text))?;
    enter(&*read.spec, slot).map_err(|why| Problem::from(why).typed_as(registry::plain_name(text)))
}

pub(super) fn take_factory(slot: &mut Slot, name: &str) -> Result<ErasedFactory, SpecError> {
    let refusal =
        || Error::new(ErrorKind::Unsupported, format!("`{name}` does not play this game"));
    slot.factory.take().ok_or_else(|| refusal().into())
}

impl Slot<'_> {
    /// Builds a registered agent for this one to wrap, from the text that its `key` holds. `G` is
    /// the game's type or [`AnyGame`](crate::AnyGame). The files that it reads count as this one's.
    ///
    /// ```
    /// use serde::{Deserialize, Serialize};
    /// use tournoi::{Agent, AgentSpec, AnyGame, AnyMove, Fault, Slot, SpecError, Turn};
    ///
    /// #[derive(Serialize, Deserialize)]
    /// struct Distracted {
    ///     agent: String,
    /// }
    ///
    /// struct Player(Box<dyn Agent<AnyGame>>);
    ///
    /// impl Agent<AnyGame> for Player {
    ///     fn choose(&mut self, turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
    ///         if turn.rng.below(10) == 0 {
    ///             return Ok(turn.rng.pick(turn.legal));
    ///         }
    ///         self.0.choose(turn)
    ///     }
    /// }
    ///
    /// #[typetag::serde(name = "distracted")]
    /// impl AgentSpec for Distracted {
    ///     fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
    ///         let inner = slot.build_agent::<AnyGame>("agent", &self.agent)?;
    ///         slot.fill_with::<AnyGame>(move || Box::new(Player(inner.make())));
    ///         Ok(())
    ///     }
    /// }
    ///
    /// tournoi::build_agent(&tournoi::games::Bobail::default(), "distracted:agent=mcts")?;
    /// # Ok::<(), tournoi::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the text is wrong, or that agent does not play this game.
    pub fn build_agent<G: Game>(&mut self, key: &str, text: &str) -> Result<Factory<G>, SpecError> {
        self.wrap(key, |inner| enter_text(text, inner))
    }

    /// Like [`build_agent`](Self::build_agent), for a key of the type `Box<dyn AgentSpec>`.
    ///
    /// # Errors
    /// When that spec cannot be built, or its agent does not play this game.
    pub fn build_spec<G: Game>(
        &mut self,
        key: &str,
        spec: &dyn AgentSpec,
    ) -> Result<Factory<G>, SpecError> {
        self.wrap(key, |inner| Ok(enter(spec, inner)?))
    }

    /// Builds another of the config's agents anew, by the name that `key` holds. Where none has
    /// that name, it is read as [`build_agent`](Self::build_agent) reads it.
    ///
    /// # Errors
    /// When there is no such agent, or it cannot be built.
    pub fn build_rival<G: Game>(&mut self, key: &str, name: &str) -> Result<Factory<G>, SpecError> {
        let Some(roster) = self.roster else { return self.build_agent(key, name) };
        match roster.names().iter().position(|other| other == name) {
            Some(agent) => self.wrap(key, |inner| roster.enter(agent, inner)),
            None if registry::is_known::<DynAgentSpec>(
                name.split(':').next().unwrap_or_default(),
            ) =>
            {
                self.build_agent(key, name)
            }
            None => Err(SpecError::new(key, no_such_agent(name, roster.names()))),
        }
    }

    fn wrap<G: Game>(
        &mut self,
        key: &str,
        build: impl FnOnce(&mut Slot) -> Result<ErasedFactory, Error>,
    ) -> Result<Factory<G>, SpecError> {
        if self.depth >= MAX_DEPTH {
            return Err(SpecError::new(
                key,
                format!("agents go round in a circle, or are wrapped more than {MAX_DEPTH} deep"),
            ));
        }
        let mut inner = self.inner();
        let factory = build(&mut inner).map_err(|why| SpecError::caused_by(key, why))?;
        self.info.include(inner.info);
        let refusal = || Error::new(ErrorKind::Unsupported, "this type does not play this game");
        factory.for_game().ok_or_else(|| refusal().into())
    }
}
