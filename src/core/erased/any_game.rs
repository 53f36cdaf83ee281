//! One game type that stands for all others.

use std::any::Any;
use std::sync::Arc;

use super::{AnyMove, AnyState, AnyView};
use crate::core::encoding::Encoding;
use crate::core::features::Features;
use crate::core::game::{Game, USUAL_MOVES, perft};
use crate::core::payoffs::PayoffRange;
use crate::core::presentation::Presentation;
use crate::core::rng::Rng;
use crate::core::solution::Solver;
use crate::core::value::KnownWin;

/// Whatever game the config names, behind virtual calls.
///
/// An agent that implements `Agent<G>` for every `G` is registered once, as an agent for
/// `AnyGame`, and then plays games that were written after it.
#[derive(Clone)]
pub struct AnyGame(Arc<dyn ErasedGame>);

impl AnyGame {
    /// Erases the type of `game`. A game that is erased already stays as it is.
    pub fn new<G: Game>(game: G) -> Self {
        match (&game as &dyn Any).downcast_ref::<Self>() {
            Some(erased) => erased.clone(),
            None => Self(Arc::new(Typed(game))),
        }
    }

    /// The number of sequences of exactly `depth` moves, counted at the real game's speed.
    pub(crate) fn perft(&self, state: &AnyState, depth: usize) -> u64 {
        self.0.perft(state, depth)
    }

    /// The real game, if it is a `G`.
    pub fn downcast<G: Game>(&self) -> Option<&G> {
        (&*self.0 as &dyn Any).downcast_ref::<Typed<G>>().map(|typed| &typed.0)
    }
}

pub(super) struct Typed<G>(pub G);

/// Lists each method once: its erased signature, and how the typed game answers it.
macro_rules! forward {
    ($(fn $name:ident($game:ident $(, $arg:ident: $type:ty)*) -> $result:ty $body:block)*) => {
        trait ErasedGame: Any + Send + Sync + Presentation<AnyGame> + Features<AnyGame> + Encoding<AnyGame> + Solver<AnyGame> {
            fn has_features(&self) -> bool;
            fn has_encoding(&self) -> bool;
            fn has_solver(&self) -> bool;
            fn perft(&self, state: &AnyState, depth: usize) -> u64;
            $(fn $name(&self $(, $arg: $type)*) -> $result;)*
        }

        impl<G: Game> ErasedGame for Typed<G> {
            fn has_features(&self) -> bool {
                self.0.features().is_some()
            }

            fn has_encoding(&self) -> bool {
                self.0.encoding().is_some()
            }

            fn has_solver(&self) -> bool {
                self.0.solver().is_some()
            }

            fn perft(&self, state: &AnyState, depth: usize) -> u64 {
                perft(&self.0, state.typed(), depth)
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

            fn encoding(&self) -> Option<&dyn Encoding<Self>> {
                self.0.has_encoding().then_some(&*self.0)
            }

            fn solver(&self) -> Option<&dyn Solver<Self>> {
                self.0.has_solver().then_some(&*self.0)
            }
        }
    };
}

forward! {
    fn players(game) -> usize { game.players() }
    fn start(game, chance: &mut Rng) -> AnyState { AnyState::new::<G>(game.start(chance)) }
    fn mover(game, state: &AnyState) -> Option<usize> { game.mover(state.typed()) }
    fn legal_moves(game, state: &AnyState, moves: &mut Vec<AnyMove>) -> () {
        let mut typed = Vec::with_capacity(USUAL_MOVES);
        if game.mover(state.typed()).is_some() {
            game.legal_moves(state.typed(), &mut typed);
        }
        moves.extend(typed.into_iter().map(AnyMove::new));
    }
    fn play(game, state: &mut AnyState, mv: AnyMove, chance: &mut Rng) -> () {
        game.play(state.typed_mut(), mv.typed(), chance);
    }
    fn payoff(game, state: &AnyState, seat: usize) -> f64 { game.payoff(state.typed(), seat) }
    fn view(game, state: &AnyState, seat: usize) -> AnyView {
        AnyView::new::<G>(game.view(state.typed(), seat))
    }
    fn sample(game, view: &AnyView, rng: &mut Rng) -> AnyState {
        AnyState::new::<G>(game.sample(view.typed(), rng))
    }
    fn sample_likely(game, view: &AnyView, rng: &mut Rng) -> AnyState {
        AnyState::new::<G>(game.sample_likely(view.typed(), rng))
    }
    fn can_sample(game) -> bool { game.can_sample() }
    fn payoff_range(game) -> PayoffRange { game.payoff_range() }
    fn perfect_information(game) -> bool { game.perfect_information() }
    fn hides_nothing(game) -> bool { game.hides_nothing() }
    fn next_move_is_secret(game, state: &AnyState) -> bool {
        game.next_move_is_secret(state.typed())
    }
    fn winner(game, state: &AnyState) -> Option<usize> { game.winner(state.typed()) }
    fn position_key(game, state: &AnyState) -> Option<u64> { game.position_key(state.typed()) }
    fn evaluation_revision(game) -> u32 { game.evaluation_revision() }
    fn known_win(game, state: &AnyState) -> Option<KnownWin<AnyMove>> {
        game.known_win(state.typed()).map(|win| KnownWin::new(AnyMove::new(win.mv), win.turns))
    }
    fn spec(game) -> Option<String> { game.spec() }
    fn length(game, state: &AnyState) -> Option<u64> { game.length(state.typed()) }
    fn ending(game, state: &AnyState) -> &'static str { game.ending(state.typed()) }
    fn random_move(game, state: &AnyState, _buffer: &mut Vec<AnyMove>, rng: &mut Rng) -> AnyMove {
        AnyMove::new(game.random_move(state.typed(), &mut Vec::new(), rng))
    }
    fn random_choice(game, view: &AnyView, _buffer: &mut Vec<AnyMove>, rng: &mut Rng) -> AnyMove {
        AnyMove::new(game.random_choice(view.typed(), &mut Vec::new(), rng))
    }
    fn evaluate(game, state: &AnyState, payoffs: &mut [f32]) -> bool {
        game.evaluate(state.typed(), payoffs)
    }
}
