//! Seats an agent for a typed game at the erased one, and the reverse.

use std::any::Any;

use super::{AnyGame, AnyMove, AnyView};
use crate::core::agent::{Agent, Factory, Fault, MoveTime, Reasoning, Turn};
use crate::core::game::Game;
use crate::core::series::{Briefing, SeriesLabel};

/// Agents for `G` out of agents for its erased twin.
pub(crate) fn for_typed_game<G: Game>(erased: AnyGame, agents: Factory<AnyGame>) -> Factory<G> {
    Factory::new(move || {
        Box::new(Bridge::<G, AnyGame> {
            game: erased.clone(),
            agent: agents.make(),
            view: |view| AnyView::new::<G>(view.clone()),
            inward: AnyMove::new,
            outward: AnyMove::typed,
        })
    })
}

/// Agents for the erased twin of `G` out of agents for `G`, whose search stays monomorphized.
pub(crate) fn for_any_game<G: Game>(typed: G, agents: Factory<G>) -> Factory<AnyGame> {
    if let Some(erased) = (&agents as &dyn Any).downcast_ref::<Factory<AnyGame>>() {
        return erased.clone();
    }
    Factory::new(move || {
        Box::new(Bridge::<AnyGame, G> {
            game: typed.clone(),
            agent: agents.make(),
            view: |view| view.typed::<G::View>().clone(),
            inward: AnyMove::typed,
            outward: AnyMove::new,
        })
    })
}

struct Bridge<Outer: Game, Inner: Game> {
    game: Inner,
    agent: Box<dyn Agent<Inner>>,
    view: fn(&Outer::View) -> Inner::View,
    inward: fn(Outer::Move) -> Inner::Move,
    outward: fn(Inner::Move) -> Outer::Move,
}

impl<Outer: Game, Inner: Game> Bridge<Outer, Inner> {
    fn ask<T>(
        &mut self,
        turn: Turn<Outer>,
        question: impl FnOnce(&mut dyn Agent<Inner>, Turn<Inner>) -> T,
    ) -> T {
        let view = (self.view)(turn.view);
        let legal: Vec<_> = turn.legal.iter().copied().map(self.inward).collect();
        let inner = Turn::new(&self.game, turn.seat, &view, &legal, turn.rng);
        question(&mut *self.agent, inner.observed_by(turn.observer))
    }
}

impl<Outer: Game, Inner: Game> Agent<Outer> for Bridge<Outer, Inner> {
    fn choose(&mut self, turn: Turn<Outer>) -> Result<Outer::Move, Fault> {
        self.ask(turn, |agent, turn| agent.choose(turn)).map(self.outward)
    }

    fn finish(&mut self, payoffs: &[f64]) {
        self.agent.finish(payoffs);
    }

    fn begin(&mut self, briefing: Briefing) {
        self.agent.begin(briefing);
    }

    fn see_end(&mut self, view: &Outer::View) {
        self.agent.see_end(&(self.view)(view));
    }

    fn end_series(&mut self, label: SeriesLabel) -> Result<(), Fault> {
        self.agent.end_series(label)
    }

    fn last_move_time(&self) -> Option<MoveTime> {
        self.agent.last_move_time()
    }

    fn explain(&self) -> Option<Reasoning<Outer::Move>> {
        self.agent.explain().map(|reasoning| reasoning.map(self.outward))
    }

    fn policy(&mut self, turn: Turn<Outer>) -> Option<Vec<f64>> {
        self.ask(turn, |agent, turn| agent.policy(turn))
    }
}
