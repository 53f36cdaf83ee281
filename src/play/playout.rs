//! Random play to the end of a game, which the search agents share.

use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::util::error::{Error, ErrorKind};

/// The most playouts that one decision may ask for.
pub(crate) const MAX_PLAYOUTS: u32 = 1_000_000_000;

/// After this many moves, even a full playout takes the game's evaluation. Large games of Three
/// Pebbles last millions of moves.
pub(crate) const HORIZON: u32 = 4096;

/// Whether the game has an estimate of its start, and so presumably of other positions.
pub(crate) fn has_evaluation<G: Game>(game: &G) -> bool {
    game.evaluate(&game.start(&mut Rng::new(0)), &mut vec![0.0; game.players()])
}

/// Refuses a game at which the agent of this name could not look ahead.
pub(crate) fn check_can_search(game: &impl Game, agent: &str) -> Result<(), Error> {
    if game.can_sample() {
        return Ok(());
    }
    let why = format!(
        "`{agent}` does not play this game: a search needs a state that fits its view, and the game cannot `sample` one"
    );
    Err(Error::new(ErrorKind::Unsupported, why))
}

/// The buffers of a playout, so that none allocates.
#[derive(Clone)]
pub(crate) struct Playout<G: Game> {
    pub moves: Vec<G::Move>,
    /// The last result, normalised.
    pub payoffs: Vec<f32>,
    pub range: PayoffRange,
}

impl<G: Game> Playout<G> {
    pub fn new(game: &G) -> Self {
        Self { moves: Vec::new(), payoffs: vec![0.0; game.players()], range: PayoffRange::of(game) }
    }

    /// Plays at random until the game ends, or until it can be evaluated after `cutoff` moves,
    /// and leaves the result in `payoffs`. Returns whether the game was over already.
    #[inline]
    pub fn run(&mut self, game: &G, mut state: G::State, cutoff: u32, rng: &mut Rng) -> bool {
        let mut played = 0_u64;
        while game.mover(&state).is_some() {
            if played >= cutoff.into() && game.evaluate(&state, &mut self.payoffs) {
                if !game.payoff_range().is_shares() {
                    for payoff in &mut self.payoffs {
                        *payoff = self.range.normalise((*payoff).into()) as f32;
                    }
                }
                return false;
            }
            played += 1;
            let mv = game.random_move(&state, &mut self.moves, rng);
            game.play(&mut state, mv, rng);
        }
        for (seat, payoff) in self.payoffs.iter_mut().enumerate() {
            *payoff = self.range.normalise(game.payoff(&state, seat)) as f32;
        }
        played == 0
    }
}
