//! A game as arrays, for reinforcement learning.

use super::game::Game;

/// Numbers a game's moves, and writes its views as cells that are 0 or 1.
///
/// ```
/// use tournoi::{Game, Rng, games::Bobail};
///
/// let game = Bobail::default();
/// let encoding = game.encoding().ok_or("no encoding")?;
/// let view = game.view(&game.start(&mut Rng::new(0)), 0);
/// let mut cells = vec![0; encoding.shape().iter().product()];
/// encoding.observe(&view, 0, &mut cells);
/// assert_eq!(cells.iter().sum::<u8>(), 11);
/// assert!(encoding.action(&view, "A1-D1".parse()?) < encoding.actions());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Encoding<G: Game> {
    /// How many actions there are, legal or not.
    fn actions(&self) -> usize;

    /// The action that stands for a legal move. No two moves of one position may share one.
    fn action(&self, view: &G::View, mv: G::Move) -> usize;

    /// The dimensions of an observation, the last one varying fastest.
    fn shape(&self) -> Vec<usize>;

    /// Sets some of the `cells`, which are all 0, to show `seat`'s view. A learner does best if
    /// alike situations look alike from every seat.
    fn observe(&self, view: &G::View, seat: usize, cells: &mut [u8]);

    /// Whether a finished game was cut short by a limit that no observation shows.
    fn is_truncated(&self, _state: &G::State) -> bool {
        false
    }
}
