//! One game type that stands for all others.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use dyn_clone::DynClone;
use serde::Serialize;

use super::AnyMove;
use crate::core::features::{Decision, Features};
use crate::core::game::{Game, moves_of};
use crate::core::presentation::Presentation;
use crate::core::rng::Rng;

/// Whatever game the config names, behind virtual calls.
///
/// An agent that implements `Agent<G>` for every `G` is registered once, as an agent for
/// `AnyGame`, and then plays games that were written after it.
#[derive(Clone)]
pub struct AnyGame(Arc<dyn ErasedGame>);

/// The state of an [`AnyGame`].
#[derive(Clone)]
pub struct AnyState(Box<dyn ErasedState>);

/// A view of an [`AnyGame`]. It serializes as the real view does.
#[derive(Clone, Debug)]
pub struct AnyView(Arc<dyn ErasedView>);

impl AnyGame {
    pub(crate) fn new<G: Game>(game: G) -> Self {
        Self(Arc::new(Typed(game)))
    }

    /// The real game, if it is a `G`.
    pub fn downcast<G: Game>(&self) -> Option<&G> {
        (&*self.0 as &dyn Any).downcast_ref::<Typed<G>>().map(|typed| &typed.0)
    }
}

trait ErasedState: Any + DynClone + Send {}
impl<S: Any + Clone + Send> ErasedState for S {}
dyn_clone::clone_trait_object!(ErasedState);

impl AnyState {
    pub(crate) fn typed<S: Any>(&self) -> &S {
        (&*self.0 as &dyn Any).downcast_ref().expect("a state of another game")
    }

    fn typed_mut<S: Any>(&mut self) -> &mut S {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect("a state of another game")
    }
}

trait ErasedView: Any + Debug + erased_serde::Serialize + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<V: Any + Debug + PartialEq + Serialize + Send + Sync> ErasedView for V {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl AnyView {
    pub(crate) fn new<G: Game>(view: G::View) -> Self {
        Self(Arc::new(view))
    }

    pub(crate) fn typed<V: Any>(&self) -> &V {
        (&*self.0 as &dyn Any).downcast_ref().expect("a view of another game")
    }
}

impl PartialEq for AnyView {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Serialize for AnyView {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        erased_serde::serialize(&*self.0, serializer)
    }
}

struct Typed<G>(G);

/// Lists each method once: its erased signature, and how the typed game answers it.
macro_rules! forward {
    ($(fn $name:ident($game:ident $(, $arg:ident: $type:ty)*) -> $result:ty $body:block)*) => {
        trait ErasedGame: Any + Send + Sync + Presentation<AnyGame> + Features<AnyGame> {
            fn has_features(&self) -> bool;
            $(fn $name(&self $(, $arg: $type)*) -> $result;)*
        }

        impl<G: Game> ErasedGame for Typed<G> {
            fn has_features(&self) -> bool {
                self.0.features().is_some()
            }

            $(fn $name(&self $(, $arg: $type)*) -> $result {
                let $game = &self.0;
                $body
            })*
        }

        impl Game for AnyGame {
            type State = AnyState;
            type View = AnyView;
            type Move = AnyMove;

            $(fn $name(&self $(, $arg: $type)*) -> $result {
                self.0.$name($($arg),*)
            })*

            fn presentation(&self) -> &dyn Presentation<Self> {
                &*self.0
            }

            fn features(&self) -> Option<&dyn Features<Self>> {
                self.0.has_features().then_some(&*self.0)
            }
        }
    };
}

forward! {
    fn players(game) -> usize { game.players() }
    fn start(game, chance: &mut Rng) -> AnyState { AnyState(Box::new(game.start(chance))) }
    fn mover(game, state: &AnyState) -> Option<usize> { game.mover(state.typed()) }
    fn legal_moves(game, state: &AnyState, moves: &mut Vec<AnyMove>) -> () {
        moves.extend(moves_of(game, state.typed()).into_iter().map(AnyMove::new));
    }
    fn play(game, state: &mut AnyState, mv: AnyMove, chance: &mut Rng) -> () {
        game.play(state.typed_mut(), mv.typed(), chance);
    }
    fn payoff(game, state: &AnyState, seat: usize) -> f64 { game.payoff(state.typed(), seat) }
    fn view(game, state: &AnyState, seat: usize) -> AnyView {
        AnyView::new::<G>(game.view(state.typed(), seat))
    }
    fn sample(game, view: &AnyView, rng: &mut Rng) -> AnyState {
        AnyState(Box::new(game.sample(view.typed(), rng)))
    }
    fn perfect_information(game) -> bool { game.perfect_information() }
    fn next_move_is_secret(game, state: &AnyState) -> bool {
        game.next_move_is_secret(state.typed())
    }
    fn length(game, state: &AnyState) -> Option<u64> { game.length(state.typed()) }
    fn ending(game, state: &AnyState) -> &'static str { game.ending(state.typed()) }
    fn random_move(game, state: &AnyState, _buffer: &mut Vec<AnyMove>, rng: &mut Rng) -> AnyMove {
        AnyMove::new(game.random_move(state.typed(), &mut Vec::new(), rng))
    }
    fn evaluate(game, state: &AnyState, payoffs: &mut [f32]) -> bool {
        game.evaluate(state.typed(), payoffs)
    }
}

impl<G: Game> Presentation<AnyGame> for Typed<G> {
    fn help(&self) -> String {
        self.0.presentation().help()
    }

    fn draw(&self, state: &AnyState, recent: &[AnyMove], names: &[&str]) -> Option<String> {
        let recent: Vec<G::Move> = recent.iter().map(|mv| mv.typed()).collect();
        self.0.presentation().draw(state.typed(), &recent, names)
    }

    fn narrate(
        &self,
        before: &AnyState,
        mv: AnyMove,
        after: &AnyState,
        names: &[&str],
    ) -> Option<String> {
        self.0.presentation().narrate(before.typed(), mv.typed(), after.typed(), names)
    }

    fn prompt(&self, view: &AnyView) -> String {
        self.0.presentation().prompt(view.typed())
    }

    fn reminder(&self, view: &AnyView) -> Option<String> {
        self.0.presentation().reminder(view.typed())
    }

    fn interpret(&self, view: &AnyView, text: &str) -> Result<AnyMove, String> {
        self.0.presentation().interpret(view.typed(), text).map(AnyMove::new)
    }
}

impl<G: Game> Typed<G> {
    fn features(&self) -> &dyn Features<G> {
        self.0.features().expect("only games with features hand them out")
    }
}

impl<G: Game> Features<AnyGame> for Typed<G> {
    fn rules(&self) -> String {
        self.features().rules()
    }

    fn names(&self) -> &'static [&'static str] {
        self.features().names()
    }

    fn decisions(&self) -> &'static [Decision] {
        self.features().decisions()
    }

    fn decision(&self, view: &AnyView) -> usize {
        self.features().decision(view.typed())
    }

    fn describe_move(&self, view: &AnyView, mv: AnyMove, row: &mut [i32]) {
        self.features().describe_move(view.typed(), mv.typed(), row);
    }

    fn describe_view(&self, view: &AnyView, row: &mut [i32]) {
        self.features().describe_view(view.typed(), row);
    }

    fn label(&self, mv: AnyMove) -> i32 {
        self.features().label(mv.typed())
    }

    fn truth(&self, state: &AnyState) -> Option<i32> {
        self.features().truth(state.typed())
    }
}
